//! Deserialising a set that flattens others.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{EnumAccessDeserializer, StringDeserializer};
use serde::de::{DeserializeSeed, EnumAccess, Error, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::declaration::set::{Contents, Set, Variant};
use crate::declaration::traits::Member;

/// A set that also reads the variants of the sets that it flattens, so that their stored trees open in it.
pub trait Flattening<'de>: Member {
    const NAME: &'static str;
    const VARIANTS: &'static [&'static str];

    /// Reads the instruction in one of its variants.
    fn variant<A: VariantAccess<'de>>(number: usize, data: Tagged<A>) -> Result<Self, A::Error>;
}

pub fn deserialize_set<'de, T: Flattening<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    from.deserialize_enum(T::NAME, T::VARIANTS, SetVisitor(PhantomData))
}

/// The data of a variant, with its name if that belongs to a flattened set.
pub struct Tagged<A>(Option<String>, A);

impl<'de, A: VariantAccess<'de>> Tagged<A> {
    pub fn own<T: Deserialize<'de>>(self) -> Result<T, A::Error> {
        self.1.newtype_variant()
    }

    pub fn flattened<T: Deserialize<'de>>(self) -> Result<T, A::Error> {
        match self.0 {
            Some(_) => T::deserialize(EnumAccessDeserializer::new(self)),
            None => self.own(),
        }
    }
}

impl<'de, A: VariantAccess<'de>> EnumAccess<'de> for Tagged<A> {
    type Error = A::Error;
    type Variant = A;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, A), A::Error> {
        Ok((seed.deserialize(StringDeserializer::new(self.0.unwrap_or_default()))?, self.1))
    }
}

struct SetVisitor<T>(PhantomData<T>);

impl<'de, T: Flattening<'de>> Visitor<'de> for SetVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an instruction of {}", T::NAME)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<T, A::Error> {
        let (tag, data) = data.variant_seed(Tag(T::VARIANTS))?;
        if let Some(own) = T::VARIANTS.iter().position(|name| *name == tag) {
            return T::variant(own, Tagged(None, data));
        }
        let holder = variants(T::__set()).iter().position(|variant| flattens(variant, &tag));
        let holder = holder.ok_or_else(|| Error::unknown_variant(&tag, T::VARIANTS))?;
        T::variant(holder, Tagged(Some(tag), data))
    }
}

fn variants(set: &'static Set) -> &'static [Variant] {
    match set.contents {
        Contents::Many { variants, .. } => variants,
        _ => &[],
    }
}

fn flattens(variant: &Variant, name: &str) -> bool {
    variant.flatten
        && variants((variant.set)()).iter().any(|inner| inner.name == name || flattens(inner, name))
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
