//! Conditions, rules and numbers, evaluated on as much of an instruction as is known.

use std::borrow::Cow;

use crate::declaration::table::{Condition, Fields, Meaning, Number, Quality, Range, Test, Word};
use crate::isa::{Modifier, number_in};
use crate::tree::Operand;

impl<'a> Fields<'a> {
    /// The value of the modifier field of this name, if it is present.
    pub fn modifier<M: Modifier>(&self, field: &str) -> Option<M> {
        let index = self.declaration.modifiers.iter().position(|known| known.name == field)?;
        M::from_word(self.word(index as u8)?)
    }

    /// Whether some modifier field holds this word, such as `".sat"`.
    pub fn has(&self, word: &str) -> bool {
        (0..self.declaration.modifiers.len()).any(|field| self.word(field as u8) == Some(word))
    }

    /// The operand field of this name, if it is present. A rule sees the operands, but a length is
    /// worked out before them and gets `None`.
    pub fn operand(&self, field: &str) -> Option<Cow<'a, Operand>> {
        let index = self.declaration.operands.iter().position(|known| known.name == field)?;
        self.operands?(index as u8)
    }

    pub(crate) fn word(&self, field: u8) -> Option<&'static str> {
        self.declaration.word(self.values, field)
    }

    pub(crate) fn resolve(&self, word: Word) -> Option<&'static str> {
        match word {
            Word::Literal(word) => Some(word),
            Word::Field(field) => self.word(field),
        }
    }

    pub(crate) fn number(&self, number: &Number) -> u32 {
        match *number {
            Number::Literal(value) => value,
            Number::Field(field) => self.word(field).and_then(number_in).unwrap_or(1),
            Number::Call(function) => function(self),
            Number::Apply(left, op, right) => {
                let (left, right) = (self.number(left), self.number(right));
                match op {
                    '+' => left.saturating_add(right),
                    '-' => left.saturating_sub(right),
                    '*' => left.saturating_mul(right),
                    _ => left.div_ceil(right.max(1)),
                }
            }
        }
    }

    /// Whether the condition holds, or `None` if that depends on something not yet known.
    pub(crate) fn holds(&self, condition: &Condition) -> Option<bool> {
        match *condition {
            Condition::True => Some(true),
            Condition::Has(field) => Some(self.values[usize::from(field)] != 0),
            Condition::In(field, words) => {
                Some(self.word(field).is_some_and(|w| words.contains(&w)))
            }
            Condition::Same(a, b) => Some(self.word(a) == self.word(b)),
            Condition::Operand(field) => Some(self.present >> field & 1 != 0),
            Condition::Within(field, ranges) => self.ask(field, |operand| {
                Some(operand.as_integer().is_some_and(|value| Range::any_holds(ranges, value)))
            }),
            Condition::Is(field, quality) => self.ask(field, |operand| self.is(operand, quality)),
            Condition::IndependentTextures => Some(self.around?.has_independent_textures()),
            Condition::Not(inner) => self.holds(inner).map(|holds| !holds),
            Condition::All(parts) => settle(parts.iter().map(|part| self.holds(part)), false),
            Condition::Any(parts) => settle(parts.iter().map(|part| self.holds(part)), true),
        }
    }

    /// Whether the rule is kept, or `None` if that depends on something not yet known.
    pub(crate) fn keeps(&self, test: &Test) -> Option<bool> {
        let fails = |condition: &Condition| self.holds(condition).map(|holds| !holds);
        match test {
            Test::Always(a) => self.holds(a),
            Test::Needs(a, b) => settle([fails(a), self.holds(b)], true),
            Test::Excludes(a, b) => settle([fails(a), fails(b)], true),
            Test::Iff(a, b) => Some(self.holds(a)? == self.holds(b)?),
            Test::Uniform(_) => Some(true),
            Test::Call(function) => self.operands.map(|_| function(self).is_ok()),
        }
    }

    fn ask(&self, field: u8, question: impl Fn(&Operand) -> Option<bool>) -> Option<bool> {
        if self.present >> field & 1 == 0 {
            return Some(false);
        }
        question(&*self.operands?(field)?)
    }

    fn is(&self, operand: &Operand, quality: Quality) -> Option<bool> {
        let meaning = || self.around.map(|around| around.meaning(operand));
        Some(match quality {
            Quality::Constant => matches!(operand, Operand::Constant(_)),
            Quality::Vector => matches!(operand, Operand::Vector(_)),
            Quality::Sink => matches!(operand, Operand::Sink(_)),
            Quality::Negated => matches!(operand, Operand::Not(_) | Operand::Minus(_)),
            Quality::Selected => match operand {
                Operand::Minus(negated) => return self.is(&negated.operand, quality),
                _ => matches!(operand, Operand::Component(part) if part.lane().is_none()),
            },
            Quality::Unified => matches!(operand, Operand::Address(address) if address.unified),
            Quality::Register => matches!(meaning()?, Meaning::Register(_)),
            Quality::Variable => matches!(meaning()?, Meaning::Variable | Meaning::Opaque(_)),
            Quality::VectorRegister => self.around?.is_vector_register(operand),
            Quality::Function => matches!(meaning()?, Meaning::Function),
            Quality::Kernel => matches!(meaning()?, Meaning::Kernel),
            Quality::Type(word) => {
                matches!(meaning()?, Meaning::Register(ty) | Meaning::Opaque(ty) if ty.word() == word)
            }
        })
    }
}

/// Three-valued "or" when `decisive` is true, and "and" when it is false.
fn settle(answers: impl IntoIterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let mut result = Some(!decisive);
    for answer in answers {
        match answer {
            Some(answer) if answer == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}
