//! A declaration with its words bound: its fields, and the slots of each line.

use super::names::field_name;
use super::sets::{Set, resolve};
use crate::notation::{Line, Notation, Result, Shape, Word};

#[derive(Default)]
pub(crate) struct Model {
    pub(crate) sets: Vec<Set>,
    pub(crate) modifiers: Vec<Modifier>,
    pub(crate) operands: Vec<Operand>,
    /// For each line: its slots, and how many of them are the name.
    pub(crate) heads: Vec<(Vec<Slot>, usize)>,
}

/// A modifier field.
pub(crate) struct Modifier {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) required: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Kind {
    Set(usize),
    /// A literal, and how often it stands earlier on the line.
    Flag(Word, usize),
}

/// An operand field.
pub(crate) struct Operand {
    pub(crate) name: String,
    /// As the notation spells it.
    pub(crate) label: Word,
    /// The shape that it has on every line, or else `Value`.
    pub(crate) shape: Shape,
    pub(crate) required: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Slot {
    pub(crate) field: Option<usize>,
    /// Empty for all the words of the field's type.
    pub(crate) words: Vec<Word>,
    pub(crate) group: usize,
}

/// A field that the user wrote.
pub(crate) struct Written {
    pub(crate) name: String,
    pub(crate) is_bool: bool,
}

impl Written {
    /// Whether it is the field that would be generated with this name.
    pub(crate) fn is(&self, name: &str) -> bool {
        self.name == name || (name == "ty" && self.name == "type")
    }
}

impl Model {
    pub(crate) fn new(notation: &Notation, written: Option<&[Written]>) -> Result<Self> {
        let mut model = Self { sets: resolve(&notation.sets)?, ..Self::default() };
        model.bind_operands(&notation.lines);
        model.bind_heads(notation, written)?;
        model.validate(notation, written.is_some())?;
        Ok(model)
    }

    fn bind_operands(&mut self, lines: &[Line]) {
        for piece in lines.iter().flat_map(|line| &line.pieces) {
            let Some(label) = piece.name() else { continue };
            match self.operands.iter_mut().find(|operand| operand.label == label) {
                Some(operand) if operand.shape == piece.shape => {}
                Some(operand) => operand.shape = Shape::Value,
                None => {
                    let requires = |line: &Line| {
                        line.pieces
                            .iter()
                            .any(|piece| piece.name() == Some(label) && piece.groups == 0)
                    };
                    let (name, required) = (field_name(label), lines.iter().all(requires));
                    self.operands.push(Operand {
                        name,
                        label: label.clone(),
                        shape: piece.shape,
                        required,
                    });
                }
            }
        }
    }

    pub(crate) fn set(&self, name: &str) -> Option<usize> {
        self.sets.iter().position(|set| set.name == name)
    }

    /// The modifier field that holds the set of this name.
    pub(crate) fn field_of_set(&self, name: &str) -> Option<usize> {
        let kind = Kind::Set(self.set(name)?);
        self.modifiers.iter().position(|modifier| modifier.kind == kind)
    }

    pub(crate) fn operand(&self, label: &str) -> Option<usize> {
        self.operands.iter().position(|operand| operand.label == label)
    }

    /// These words, with each name of a set replaced by its values.
    pub(crate) fn expand(&self, words: &[Word]) -> Vec<Word> {
        let values = |word: &Word| self.set(word).and_then(|set| self.sets[set].values.clone());
        words.iter().flat_map(|word| values(word).unwrap_or_else(|| vec![word.clone()])).collect()
    }

    /// The words that a field may hold, or `None` if only its Rust type knows.
    pub(crate) fn words<'a>(&'a self, modifier: &'a Modifier) -> Option<&'a [Word]> {
        match &modifier.kind {
            Kind::Set(set) => self.sets[*set].values.as_deref(),
            Kind::Flag(word, _) => Some(std::slice::from_ref(word)),
        }
    }
}
