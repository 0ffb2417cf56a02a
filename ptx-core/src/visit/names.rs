//! The visitors that many passes need: every name, and every span.

use std::marker::PhantomData;

use super::visitors::{Node, Visit, VisitMut};
use crate::InstructionSet;
use crate::declaration::Unknown;
use crate::diagnostic::Diagnostic;
use crate::text::Span;
use crate::tree::{Initializer, Name, VendorDirective};

/// Calls `visit` on each name within the node, declarations and uses alike. To learn what the names stand for,
/// use [`Resolution::for_each_occurrence`](crate::Resolution::for_each_occurrence).
///
/// A node without instructions does not tell the set, so name one: `for_each_name::<Instruction>(..)`.
pub fn for_each_name<I: InstructionSet>(node: &impl Node<I>, mut visit: impl FnMut(&Name)) {
    struct Reader<'v, I>(&'v mut dyn FnMut(&Name), PhantomData<I>);

    impl<I: InstructionSet> Visit for Reader<'_, I> {
        type Set = I;

        fn visit_name(&mut self, name: &Name) {
            (self.0)(name);
        }

        fn visits_numbers(&self) -> bool {
            false
        }
    }

    node.visit_children(&mut Reader(&mut visit, PhantomData));
}

/// Gives every node within this one the same span.
pub(crate) fn respan<I: InstructionSet>(node: &mut impl Node<I>, to: Span) {
    struct Respan<I>(Span, PhantomData<I>);

    impl<I: InstructionSet> VisitMut for Respan<I> {
        type Set = I;

        fn visit_span(&mut self, span: &mut Span) {
            *span = self.0;
        }

        /// A type that does not take its own operand back keeps it as it was.
        fn refused(&mut self, _: Diagnostic) {}
    }

    node.visit_children_mut(&mut Respan(to, PhantomData));
}

fn names_in(node: &impl Node<Unknown>) -> std::vec::IntoIter<Name> {
    let mut names = Vec::new();
    for_each_name(node, |name| names.push(name.clone()));
    names.into_iter()
}

impl Initializer {
    /// The functions and variables whose addresses it holds, in the order written.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        names_in(self)
    }
}

impl VendorDirective {
    /// The names among its values.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        names_in(self)
    }
}
