//! A `Storage` as it is stored: with the stand-in and the word of a vendor under two keys.

use serde::{Deserialize, Serialize};

use crate::isa::{Space, Type, VectorWidth};
use crate::text::Span;
use crate::tree;
use crate::tree::{Qualifier, StorageWord, Word};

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
