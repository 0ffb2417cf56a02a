//! The traits that join a generated struct to the tables: filling its fields, and reading them back.

use std::borrow::Cow;

use super::arg::Arg;
use super::extension::Extension;
use super::matched::Match;
use super::operand_type::Stored;
use super::set::{Contents, Set};
use super::table::{Declaration, MAX_FIELDS, Values};
use super::unknown::Unknown;
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::text::{Span, Spanned};
use crate::tree::Operand;

/// The plumbing of an instruction set. A declared struct is a set of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an instruction",
    label = "a variant of a `#[ptx]` set holds an instruction",
    note = "declare it with `#[ptx(\"...\")]`, or use another set"
)]
pub trait Member: Spanned + Sized {
    fn __set() -> &'static Set;

    /// `path` holds the variant to take in each enum on the way down to the struct.
    fn __build(path: &[u16], found: &mut Match<'_>) -> Self;

    fn __node(&self) -> Node<'_>;

    fn __node_mut(&mut self) -> NodeMut<'_>;
}

impl<T: Member> Member for Box<T> {
    fn __set() -> &'static Set {
        T::__set()
    }

    fn __build(path: &[u16], found: &mut Match<'_>) -> Self {
        Self::new(T::__build(path, found))
    }

    fn __node(&self) -> Node<'_> {
        T::__node(self)
    }

    fn __node_mut(&mut self) -> NodeMut<'_> {
        T::__node_mut(self)
    }
}

/// An instruction of any set, without its type.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Declared(&'a dyn Declared),
    Unknown(&'a Unknown),
}

impl Node<'_> {
    pub fn span(self) -> Span {
        match self {
            Self::Declared(node) => node.whole_span(),
            Self::Unknown(unknown) => Spanned::span(unknown),
        }
    }
}

pub enum NodeMut<'a> {
    Declared(&'a mut dyn DeclaredMut),
    Unknown(&'a mut Unknown),
}

/// A struct that adds a modifier to the instruction in it.
pub trait Extends {
    fn extension() -> &'static Extension;
    fn base(&self) -> &dyn Declared;
}

impl<T: Extends> Declared for T {
    fn declaration(&self) -> &'static Declaration {
        T::extension().applied_to(self.base().declaration())
    }

    fn whole_span(&self) -> Span {
        self.base().whole_span()
    }

    fn describe(&self, values: &mut Values) -> u32 {
        self.base().describe(values)
    }

    fn operand(&self, field: u8) -> Option<&dyn Stored> {
        self.base().operand(field)
    }
}

/// The fields of a declared struct, by their index in its tables.
pub trait Declared {
    fn declaration(&self) -> &'static Declaration;

    fn whole_span(&self) -> Span;

    /// Stores the modifier fields, and returns a bit for each operand field that is present.
    fn describe(&self, values: &mut Values) -> u32;

    fn operand(&self, field: u8) -> Option<&dyn Stored>;
}

/// A trait of its own, so that only programs that change operands compile it.
pub trait DeclaredMut: Declared {
    fn operand_mut(&mut self, field: u8) -> Option<&mut dyn Stored>;
    fn span_mut(&mut self) -> &mut Span;
}

impl dyn Declared + '_ {
    /// The modifier values, and a bit for each operand field that is present.
    pub(crate) fn key(&self) -> (Values, u32) {
        let mut values = [0; MAX_FIELDS];
        let present = self.describe(&mut values);
        (values, present)
    }

    pub(crate) fn get(&self, field: u8) -> Option<Cow<'_, Operand>> {
        self.operand(field).map(Stored::get)
    }
}

impl dyn DeclaredMut + '_ {
    /// Replaces the operand of a field that is present, unless the field's type cannot hold the new one.
    pub(crate) fn store(&mut self, field: u8, operand: Operand) -> Result<(), Diagnostic> {
        let name = self.declaration().operands[usize::from(field)].name;
        let stored = self.operand_mut(field).expect("the field is present");
        stored.set(operand.clone()).map_err(|expected| {
            let message =
                format!("`{name}` holds {expected}, not `{}`", clipped(&operand.to_string()));
            Diagnostic::error(Code::OperandKind, stored.get().span(), message)
        })
    }
}

impl Member for Unknown {
    fn __set() -> &'static Set {
        static SET: Set = Set::new(Contents::Unknown);
        &SET
    }

    fn __build(_: &[u16], found: &mut Match<'_>) -> Self {
        let args = found
            .args
            .iter_mut()
            .map(|arg| Arg { operand: arg.take(), punctuation: arg.punctuation });
        Self::new(found.head, args.collect(), found.span)
    }

    fn __node(&self) -> Node<'_> {
        Node::Unknown(self)
    }

    fn __node_mut(&mut self) -> NodeMut<'_> {
        NodeMut::Unknown(self)
    }
}
