//! Reading the text of a template, whose instructions are judged only once its holes are known.

use std::fmt;
use std::marker::PhantomData;

use crate::InstructionSet;
use crate::declaration::sets::contents::Contents;
use crate::declaration::sets::index::Set;
use crate::declaration::{Match, Member, Node, NodeMut, Unknown};
use crate::diagnostic::Result;
use crate::parse::cursor::Parser;
use crate::parse::{Parse, parse_instruction};
use crate::print::{Printer, Unparse};
use crate::text::{Span, Spanned};

/// An instruction with an opcode of the set `I`, as it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Draft<I>(Unknown, PhantomData<I>);

impl<I: InstructionSet> InstructionSet for Draft<I> {}

impl<I: InstructionSet> Parse for Draft<I> {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parse_instruction(parser)
    }
}

impl<I> Unparse for Draft<I> {
    fn unparse(&self, out: &mut Printer) {
        self.0.unparse(out);
    }
}

impl<I> fmt::Display for Draft<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<I> Spanned for Draft<I> {
    fn span(&self) -> Span {
        self.0.span()
    }
}

impl<I: InstructionSet> Member for Draft<I> {
    const __CONTENTS: &'static Contents = I::__CONTENTS;

    fn __set() -> &'static Set {
        I::__set()
    }

    fn __build(path: &[u16], found: &mut Match<'_>) -> Self {
        Self(Unknown::__build(path, found), PhantomData)
    }

    fn __node(&self) -> Node<'_> {
        self.0.__node()
    }

    fn __node_mut(&mut self) -> NodeMut<'_> {
        self.0.__node_mut()
    }
}
