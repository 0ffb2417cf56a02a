//! The operands of an instruction as they are read, before a form gives them their fields.

use crate::text::Span;
use crate::tree::Operand;

/// An operand as the parser read it, in a flat list: `d|p, [a, b]` gives four.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Arg {
    pub operand: Operand,
    pub punctuation: Punctuation,
}

impl Arg {
    pub(crate) fn plain(operand: Operand) -> Self {
        Self { operand, punctuation: Punctuation::Comma }
    }

    /// Takes the operand, and leaves a sink.
    pub(crate) fn take(&mut self) -> Operand {
        std::mem::replace(&mut self.operand, Operand::Sink(Span::default()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Punctuation {
    /// Just a comma before it, unless it is the first.
    Comma,
    /// `|` before it.
    Pipe,
    /// `[` before it.
    OpenBracket,
    /// `]` after it.
    CloseBracket,
}

impl Punctuation {
    /// For each of these, whether it starts an operand as a reader counts them: `d|p` and `[a, b]` are one each.
    pub(crate) fn starts(all: impl Iterator<Item = Self>) -> impl Iterator<Item = bool> {
        all.scan(false, |inside, each| {
            let starts = !*inside && each != Self::Pipe;
            *inside = (*inside || each == Self::OpenBracket) && each != Self::CloseBracket;
            Some(starts)
        })
    }
}
