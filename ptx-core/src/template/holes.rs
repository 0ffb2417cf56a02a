//! What a check knows about the holes in the text that it judges.

use crate::isa::target::Target;
use crate::isa::{Type, Version};
use crate::resolve::{Names, Source};
use crate::text::{Span, Spanned};
use crate::tree::Name;

/// What is known about the text that will fill a hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Hole {
    /// Whatever can stand there: an operand or a part of one, a name, a value of a directive, a parameter, or a run
    /// of statements or items.
    Any,
    /// Any number of operands, names, values or parameters, with commas between them.
    List,
    /// A register, of this type if that is known.
    Register(Option<Type>),
    /// The same, and it must not be written.
    Input(Option<Type>),
    /// An integer of unknown value. Within a word, it stands for the word's digits.
    Integer,
    /// The name of a register, a variable, a function or a label.
    Name,
    /// One word with its dot. Among the modifiers of an instruction it may also be absent.
    Modifier,
    /// Any number of modifiers.
    Modifiers,
    /// A guard with its `@`, or none.
    Guard,
    /// A run of statements, or of items.
    Statements,
}

/// A hole, and the text that stands in for it.
#[derive(Clone, Copy)]
pub(crate) struct Opening {
    pub(crate) hole: Hole,
    pub(crate) span: Span,
    /// Whether that text is a name, which is the same wherever the hole stands.
    pub(crate) is_name: bool,
}

/// What a template is checked for. What is not given is whatever suits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Setting {
    pub(crate) version: Option<Version>,
    pub(crate) target: Option<Target>,
    pub(crate) long_addresses: bool,
    /// Whether an instruction that no declaration knows is a fault, though the set would keep it.
    pub(crate) refuses_unknown: bool,
}

pub(crate) struct Holes<'t> {
    pub(crate) text: &'t str,
    /// In the order of the text.
    pub(crate) openings: &'t [Opening],
    /// Whether every name that an instruction may use is declared in the text.
    pub(crate) is_closed: bool,
    /// Whether no signature or declaration has a hole other than a name.
    pub(crate) has_fixed_declarations: bool,
    pub(crate) setting: &'t Setting,
}

impl<'t> Holes<'t> {
    /// Those that lie in this part of the text.
    pub(crate) fn within(&self, span: Span) -> &'t [Opening] {
        let first =
            self.openings.partition_point(|each| each.span.range().end <= span.range().start);
        let count = self.openings[first..]
            .partition_point(|each| each.span.range().start < span.range().end);
        &self.openings[first..first + count]
    }

    /// The hole that is all of this node.
    pub(crate) fn exactly(&self, node: &impl Spanned) -> Option<Hole> {
        let only = self.within(node.span()).first()?;
        (only.span.range() == node.span().range()).then_some(only.hole)
    }

    /// Whether nothing is known of what this name stands for.
    pub(crate) fn is_open(&self, name: &Name, names: Names<'_>) -> bool {
        let varies = |span| self.within(span).iter().any(|each| !each.is_name);
        let Some(symbol) = names.lookup(name) else {
            return !self.is_closed || !self.within(name.span()).is_empty();
        };
        varies(name.span())
            || match symbol.entry.source {
                Source::Variable(declaration, _) => varies(declaration.span),
                Source::Parameter(parameter, _) => varies(parameter.span),
                _ => false,
            }
    }
}
