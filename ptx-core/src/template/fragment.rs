//! The parts of a template.

use super::holes::Hole;
use crate::text::Span;

/// What the whole of a template is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// One instruction, with or without a guard.
    Instruction,
    /// A part of a body.
    Statements,
    /// One kernel or function.
    Function,
    /// A part of a module, after its header.
    Items,
    /// A module. Unless it has holes outside its instructions, every name must be declared.
    Module,
}

#[derive(Clone, Debug)]
pub(super) struct Fragment {
    /// For a hole, what its author calls it.
    pub(super) text: String,
    pub(super) hole: Option<Hole>,
    /// Where it stands in the author's file.
    pub(super) span: Span,
}
