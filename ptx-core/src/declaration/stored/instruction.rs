//! Serde for declared structs, from their tables: a map of the fields that are present.
//!
//! An absent modifier or operand is left out, so a tree stored before a field was added still reads. Two further
//! keys say which instruction it is, since two sets may give their variants the same name.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserializer, Serialize, Serializer};

use crate::declaration::arg::Arg;
use crate::declaration::matched::{Match, NO_SOURCES, Sources};
use crate::declaration::sets::extension::{Added, Addition};
use crate::declaration::table::{Declaration, Holds, MAX_FIELDS, OperandField, Shape, Values};
use crate::declaration::traits::{Declared, Member, Node};
use crate::isa::Modifier;
use crate::text::Span;
use crate::tree::Operand;

/// The key of the words that every head of its declaration has.
pub(super) const HEAD: &str = "$head";
/// The key of the modifiers that vendors have added.
pub(super) const WITH: &str = "$with";

/// The fixed words of its first line, and the operands that every line requires.
fn fixed_words(declaration: &'static Declaration) -> String {
    let line = &declaration.root().lines[0];
    let mut text: String =
        line.slots.iter().filter(|slot| slot.field.is_none()).map(|slot| slot.words[0]).collect();
    for piece in line.pieces {
        if let Holds::Field(field) = piece.holds
            && let OperandField { name, required: true, .. } =
                declaration.operands[usize::from(field)]
        {
            text.extend([" ", name]);
        }
    }
    text
}

pub fn serialize<S: Serializer>(node: &dyn Declared, serializer: S) -> Result<S::Ok, S::Error> {
    let declaration = node.declaration();
    let (values, present) = node.key();
    let modifiers = values.iter().filter(|value| **value != 0).count();
    let added: Vec<_> = declaration.additions().iter().map(|each| each.word()).collect();
    let length = modifiers + present.count_ones() as usize + 2 + usize::from(!added.is_empty());
    let mut map = serializer.serialize_map(Some(length))?;
    map.serialize_entry(HEAD, &fixed_words(declaration))?;
    if !added.is_empty() {
        map.serialize_entry(WITH, &added)?;
    }
    for (index, field) in (0..).zip(declaration.modifiers) {
        match declaration.word(&values, index) {
            Some(_) if field.flag => map.serialize_entry(field.name, &true)?,
            Some(word) => map.serialize_entry(field.name, word)?,
            None => {}
        }
    }
    for (index, field) in (0..).zip(declaration.operands) {
        if let Some(operand) = node.get(index) {
            map.serialize_entry(field.name, &*operand)?;
        }
    }
    map.serialize_entry("span", &node.whole_span())?;
    map.end()
}

/// A declared struct of any type.
pub struct ByTable<'a>(pub Node<'a>);

impl Serialize for ByTable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Node::Declared(node) => serialize(node, serializer),
            Node::Unknown(unknown) => unknown.serialize(serializer),
        }
    }
}

pub fn deserialize<'de, T: Member, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut read =
        deserializer.deserialize_map(Read::new(T::__set().index().entries[0].declaration))?;
    let Read { values, sources, args, span, added, .. } = &mut *read;
    Ok(T::__build(&[Added::of(added).0], &mut Match::new(values, sources, args, *span)))
}

pub fn deserialize_modifier<'de, M: Modifier, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<M, D::Error> {
    let word: Cow<'_, str> = serde::Deserialize::deserialize(deserializer)?;
    M::from_word(&word).ok_or_else(|| Error::unknown_variant(&word, M::WORDS))
}

/// The fields read so far.
struct Read {
    declaration: &'static Declaration,
    values: Values,
    sources: Sources,
    args: Vec<Arg>,
    span: Span,
    added: Vec<Addition>,
}

impl Read {
    fn new(declaration: &'static Declaration) -> Self {
        let (values, sources) = ([0; MAX_FIELDS], NO_SOURCES);
        Self {
            declaration,
            values,
            sources,
            args: Vec::new(),
            span: Span::default(),
            added: Vec::new(),
        }
    }

    fn add_operand<E: Error>(&mut self, index: usize, operand: Operand) -> Result<(), E> {
        let field = &self.declaration.operands[index];
        if usize::from(self.sources[index]) < self.args.len() {
            return Err(E::duplicate_field(field.name));
        }
        let is_always = |shape| {
            let mut pieces = self.declaration.lines.iter().flat_map(|line| line.pieces);
            pieces.all(|piece| piece.holds != Holds::Field(index as u8) || piece.shape == shape)
        };
        let expected = match &field.filter {
            Some(filter) => (!(filter.accepts)(&operand)).then_some(filter.expected),
            None if is_always(Shape::Address) && !matches!(operand, Operand::Address(_)) => {
                Some("an address")
            }
            None if is_always(Shape::List) && !matches!(operand, Operand::List(_)) => {
                Some("a list")
            }
            None => None,
        };
        if let Some(expected) = expected {
            return Err(E::custom(format!("`{}` must be {expected}", field.name)));
        }
        self.sources[index] = self.args.len() as u8;
        self.args.push(Arg::plain(operand));
        Ok(())
    }

    fn missing(&self) -> Option<&'static str> {
        let modifiers = self.declaration.modifiers.iter().zip(self.values);
        let operands = self.declaration.operands.iter().zip(self.sources);
        let modifiers = modifiers.filter(|(field, value)| field.required && *value == 0);
        let operands = operands
            .filter(|(field, source)| field.required && usize::from(*source) >= self.args.len());
        modifiers.map(|(field, _)| field.name).chain(operands.map(|(field, _)| field.name)).next()
    }
}

impl<'de> Visitor<'de> for Read {
    type Value = Box<Self>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the fields of {}", self.declaration.name)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Box<Self>, A::Error> {
        let Declaration { modifiers, operands, name, .. } = self.declaration;
        while let Some(key) = map.next_key::<String>()? {
            if let Some(index) = modifiers.iter().position(|field| field.name == key) {
                let field = &modifiers[index];
                self.values[index] = if field.flag {
                    map.next_value::<bool>()?.into()
                } else {
                    let word: String = map.next_value()?;
                    let position = field.words.iter().position(|known| *known == word);
                    position.ok_or_else(|| Error::unknown_variant(&word, field.words))? as u16 + 1
                };
            } else if let Some(index) = operands.iter().position(|field| field.name == key) {
                self.add_operand(index, map.next_value()?)?;
            } else if key == "span" {
                self.span = map.next_value()?;
            } else if key == HEAD {
                let (stored, own) = (map.next_value::<String>()?, fixed_words(self.declaration));
                if stored != own {
                    return Err(Error::custom(format!(
                        "the stored instruction is `{stored}`, and {name} is `{own}`"
                    )));
                }
            } else if key == WITH {
                for word in map.next_value::<Vec<String>>()? {
                    let found = Addition::find(self.declaration, &word)
                        .filter(|_| self.declaration.takes_additions);
                    self.added
                        .push(found.ok_or_else(|| {
                            Error::custom(format!("{name} does not take {word}"))
                        })?);
                }
            } else {
                return Err(Error::custom(format!("{name} has no field `{key}`")));
            }
        }
        match self.missing() {
            Some(field) => Err(Error::missing_field(field)),
            None => Ok(Box::new(self)),
        }
    }
}
