//! Deserialising a set that flattens others. It also reads their variants, so that their stored trees open in it.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserializer;
use serde::de::value::{EnumAccessDeserializer, StringDeserializer};
use serde::de::{DeserializeSeed, EnumAccess, Error, VariantAccess, Visitor};
use serde_json::Value;

use crate::declaration::sets::contents::Variant;
use crate::declaration::sets::convert::into_place;
use crate::declaration::{Member, Node};
use crate::text::Spanned;

pub trait Flattening: Member + fmt::Display {
    const VARIANTS: &'static [&'static str];

    /// Reads the instruction in one of its variants.
    fn variant<'de, D: Deserializer<'de>>(number: usize, from: D) -> Result<Self, D::Error>;
}

pub fn deserialize_set<'de, T: Flattening, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    // The vendors' modifiers are known once the set is indexed.
    T::__set().index();
    let (name, is_named) = (T::__CONTENTS.path().1, from.is_human_readable());
    let read: T =
        from.deserialize_enum(name, T::VARIANTS, SetVisitor { is_named, set: PhantomData })?;
    // It may have another vendor's modifier too, and get its place in a set that flattens this one.
    if T::__set().index().path_of(read.__node()).is_none() {
        return Ok(read);
    }
    into_place(read)
        .ok_or_else(|| Error::custom(format!("{name} has no place for the stored instruction")))
}

struct SetVisitor<T> {
    /// Whether the format stores the names of variants, and not their numbers.
    is_named: bool,
    set: PhantomData<T>,
}

impl<'de, T: Flattening> Visitor<'de> for SetVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an instruction of {}", T::__CONTENTS.path().1)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<T, A::Error> {
        let (tag, data) = data.variant_seed(Tag(T::VARIANTS))?;
        let own = T::VARIANTS.iter().position(|name| *name == tag);
        let variants = T::__CONTENTS.variants().iter().enumerate();
        let holders: Vec<_> = variants
            .filter(|(_, each)| self.is_named && flattens(each, &tag))
            .map(|(at, _)| at)
            .collect();
        match (own, &holders[..]) {
            (None, []) => Err(Error::unknown_variant(&tag, T::VARIANTS)),
            (Some(own), []) => data.newtype_variant_seed(OwnVariant(own, PhantomData)),
            (None, [holder]) => T::variant(*holder, EnumAccessDeserializer::new(Tagged(tag, data))),
            _ => choose(&tag, own, &holders, &data.newtype_variant()?).map_err(Error::custom),
        }
    }
}

/// The instruction that is stored under a name which several variants have.
fn choose<T: Flattening>(
    tag: &str,
    own: Option<usize>,
    holders: &[usize],
    data: &Value,
) -> Result<T, String> {
    let tagged = serde_json::json!({ tag: data });
    let ways = own
        .map(|own| (own, data))
        .into_iter()
        .chain(holders.iter().map(|holder| (*holder, &tagged)));
    let (mut read, mut fault) = (Vec::new(), None);
    for (number, data) in ways {
        match T::variant(number, data) {
            Ok(instruction) => read.push((number, instruction)),
            Err(error) => fault = fault.or(Some(error.to_string())),
        }
    }
    // Several take it only if it was stored without its head. Its span may still tell.
    if read.iter().any(|(_, instruction)| fits_its_span(instruction)) {
        read.retain(|(_, instruction)| fits_its_span(instruction));
    }
    let mut read = read.into_iter();
    let (number, first) = read.next().ok_or_else(|| fault.unwrap_or_default())?;
    match read.find(|(_, other)| Some(number) != own && other.to_string() != first.to_string()) {
        Some((_, other)) => {
            Err(format!("the stored `{tag}` may be `{first}` or `{other}`; open it in its own set"))
        }
        None => Ok(first),
    }
}

/// Whether its head had room in the text before its operands.
fn fits_its_span<T: Flattening>(instruction: &T) -> bool {
    let Node::Declared(node) = instruction.__node() else { return true };
    let (text, whole) = (instruction.to_string(), instruction.span().range());
    let operands = (0..node.declaration().operands.len() as u8).filter_map(|field| node.get(field));
    let end = operands.map(|operand| operand.span().range().start).min().unwrap_or(whole.end);
    end > whole.start + text.find([' ', ';']).unwrap_or(0)
}

fn flattens(variant: &Variant, name: &str) -> bool {
    variant.flatten
        && variant
            .contents
            .variants()
            .iter()
            .any(|inner| inner.name == name || flattens(inner, name))
}

struct OwnVariant<T>(usize, PhantomData<T>);

impl<'de, T: Flattening> DeserializeSeed<'de> for OwnVariant<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        T::variant(self.0, from)
    }
}

/// A variant whose name has been read, for the flattened set to read again.
struct Tagged<A>(String, A);

impl<'de, A: VariantAccess<'de>> EnumAccess<'de> for Tagged<A> {
    type Error = A::Error;
    type Variant = A;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, A), A::Error> {
        Ok((seed.deserialize(StringDeserializer::new(self.0))?, self.1))
    }
}

/// Reads the name of a variant, which some formats store as its number.
struct Tag(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for Tag {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<String, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Tag {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a variant")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<String, E> {
        Ok(name.to_owned())
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(name).into_owned())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<String, E> {
        let name = usize::try_from(number).ok().and_then(|number| self.0.get(number));
        Ok(name.map_or_else(|| number.to_string(), |name| (*name).to_owned()))
    }
}
