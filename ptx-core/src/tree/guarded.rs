//! An instruction as a statement: with its guard.

use ptx_macros::node;

use crate::text::Span;
use crate::tree::Name;

/// An instruction of the set `I`, with the guard before it.
#[node]
pub struct Guarded<I> {
    /// The predicate that the instruction runs under.
    pub guard: Option<Box<Guard>>,
    /// The instruction.
    #[visit(AcceptInstruction)]
    pub instruction: I,
    /// From the guard to the semicolon.
    pub span: Span,
}

impl<I> Guarded<I> {
    /// The instruction without a guard.
    pub fn new(instruction: impl Into<I>) -> Self {
        Self { guard: None, instruction: instruction.into(), span: Span::default() }
    }

    /// The same instruction under this guard.
    #[must_use]
    pub fn with_guard(self, guard: Guard) -> Self {
        Self { guard: Some(Box::new(guard)), ..self }
    }
}

/// `@p` or `@!p`.
#[node]
pub struct Guard {
    /// The predicate register.
    pub predicate: Name,
    /// Whether the instruction runs when the predicate is false.
    pub negated: bool,
    pub span: Span,
}

impl Guard {
    /// `@predicate`.
    pub fn when(predicate: Name) -> Self {
        Self { predicate, negated: false, span: Span::default() }
    }

    /// `@!predicate`.
    pub fn unless(predicate: Name) -> Self {
        Self { negated: true, ..Self::when(predicate) }
    }
}
