//! The format in which trees are stored, where it is not just that of their types: the envelope, the way from each
//! older format to the current one, and `Storage`.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Error, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::isa::{Space, Type, VectorWidth};
use crate::text::Span;
use crate::tree::{self, Qualifier, StorageWord, Word};

/// Changes a stored module from one format version to the next.
pub type Migration = fn(&mut Value);

/// The first leads from version 1 to 2. A change to the tree or to an instruction that old JSON does not survive
/// appends one here, and keeps a sample of the old format in `tests/data`.
const MIGRATIONS: &[Migration] = &[];

/// A module together with the version of the format that it is stored in. This is what
/// `ptx-tools ast --json` writes: `{"format_version": 1, "module": ...}`.
///
/// Serialise a `Versioned<&Module<I>>`, and deserialise a `Versioned<Module<I>>`. That reads every earlier format
/// version too, and fails on a later one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Versioned<M> {
    format_version: u32,
    /// The module.
    pub module: M,
}

impl<M> Versioned<M> {
    /// The module in the current format.
    pub fn new(module: M) -> Self {
        Self { format_version: MIGRATIONS.len() as u32 + 1, module }
    }
}

impl<'de, M: Deserialize<'de>> Deserialize<'de> for Versioned<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_migrating(deserializer, MIGRATIONS).map(Self::new)
    }
}

/// Reads the module in an envelope, as a release with these migrations does.
pub fn read_migrating<'de, M: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
    migrations: &[Migration],
) -> Result<M, D::Error> {
    let envelope = Envelope(migrations, PhantomData);
    deserializer.deserialize_struct("Versioned", &["format_version", "module"], envelope)
}

struct Envelope<'m, M>(&'m [Migration], PhantomData<M>);

impl<'de, M: Deserialize<'de>> Envelope<'_, M> {
    /// The migrations that a tree of this version needs.
    fn steps<E: Error>(&self, version: u32) -> Result<&[Migration], E> {
        (version as usize).checked_sub(1).and_then(|done| self.0.get(done..)).ok_or_else(|| {
            let current = self.0.len() + 1;
            E::custom(format!(
                "the tree has format version {version}, and this release reads version {current}"
            ))
        })
    }

    fn migrated<E: Error>(&self, version: u32, mut module: Value) -> Result<M, E> {
        self.steps::<E>(version)?.iter().for_each(|migrate| migrate(&mut module));
        M::deserialize(module).map_err(E::custom)
    }
}

impl<'de, M: Deserialize<'de>> de::Visitor<'de> for Envelope<'_, M> {
    type Value = M;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a format_version and a module")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<M, A::Error> {
        let version =
            fields.next_element()?.ok_or_else(|| Error::missing_field("format_version"))?;
        if self.steps::<A::Error>(version)?.is_empty() {
            return fields.next_element()?.ok_or_else(|| Error::missing_field("module"));
        }
        let module = fields.next_element()?.ok_or_else(|| Error::missing_field("module"))?;
        self.migrated(version, module)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<M, A::Error> {
        let (mut version, mut current, mut raw) = (None, None, None);
        while let Some(key) = fields.next_key::<String>()? {
            let steps = version.map(|version| self.steps::<A::Error>(version)).transpose()?;
            match key.as_str() {
                "format_version" => version = Some(fields.next_value()?),
                // The usual case needs no copy of the whole tree.
                "module" if steps.is_some_and(<[_]>::is_empty) => {
                    current = Some(fields.next_value()?)
                }
                "module" => raw = Some(fields.next_value()?),
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        let version = version.ok_or_else(|| Error::missing_field("format_version"))?;
        match current {
            Some(module) => Ok(module),
            None => self.migrated(version, raw.ok_or_else(|| Error::missing_field("module"))?),
        }
    }
}

/// A `Storage` as it is stored: with the stand-in and the word of a vendor under two keys.
#[derive(Serialize, Deserialize)]
pub(crate) struct Storage {
    #[serde(default)]
    leading: Vec<Qualifier>,
    space: Space,
    bank: Option<u32>,
    #[serde(default)]
    qualifiers: Vec<Qualifier>,
    vector: Option<VectorWidth>,
    ty: Type,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    vendor_space: Option<Word>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    vendor_type: Option<Word>,
    span: Span,
}

impl From<tree::Storage> for Storage {
    fn from(storage: tree::Storage) -> Self {
        let tree::Storage { leading, space, bank, qualifiers, vector, ty, span } = storage;
        let (vendor_space, vendor_type) = (space.vendor().cloned(), ty.vendor().cloned());
        let (space, ty) = (space.like(), ty.like());
        Self { leading, space, bank, qualifiers, vector, ty, vendor_space, vendor_type, span }
    }
}

impl From<Storage> for tree::Storage {
    fn from(stored: Storage) -> Self {
        let Storage { leading, bank, qualifiers, vector, span, .. } = stored;
        let (space, ty) =
            (joined(stored.space, stored.vendor_space), joined(stored.ty, stored.vendor_type));
        Self { leading, space, bank, qualifiers, vector, ty, span }
    }
}

fn joined<T: Copy>(like: T, word: Option<Word>) -> StorageWord<T> {
    word.map_or(like.into(), |word| StorageWord::Vendor { word: Box::new(word), like })
}
