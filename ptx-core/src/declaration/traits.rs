//! The traits that join a generated struct to the tables: filling its fields, and reading them back.

use std::any::Any;
use std::borrow::Cow;

use super::arg::Arg;
use super::matched::Match;
use super::operand_type::Stored;
use super::sets::contents::Contents;
use super::sets::extension::{Added, Addition};
use super::sets::index::Set;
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
pub trait Member: Spanned + Clone + 'static {
    const __CONTENTS: &'static Contents;

    /// Whether it is one struct whose `Serialize` only reads its table.
    const __IS_STORED_BY_TABLE: bool = false;

    fn __set() -> &'static Set;

    /// `path` holds the variant to take in each enum on the way down to the struct.
    fn __build(path: &[u16], found: &mut Match<'_>) -> Self;

    fn __node(&self) -> Node<'_>;

    fn __node_mut(&mut self) -> NodeMut<'_>;

    /// The struct within all enums and wrappers.
    #[inline]
    fn __into_struct(self) -> Box<dyn Any> {
        Box::new(self)
    }

    /// The instruction outside all enums. It keeps the box that it is in.
    #[inline]
    fn __into_leaf(self) -> Box<dyn Leaf> {
        Box::new(self)
    }

    /// The reverse of `__into_struct`, along a path as for `__build`.
    #[inline]
    fn __from_struct(path: &[u16], inner: Box<dyn Any>) -> Self {
        let mut this: Self =
            *inner.downcast().expect("the path leads to the struct of this declaration");
        if let NodeMut::Declared(node) = this.__node_mut() {
            node.set_added(Added::from_path(path));
        }
        this
    }
}

impl<T: Member> Member for Box<T> {
    const __CONTENTS: &'static Contents = T::__CONTENTS;
    const __IS_STORED_BY_TABLE: bool = T::__IS_STORED_BY_TABLE;

    fn __into_struct(self) -> Box<dyn Any> {
        T::__into_struct(*self)
    }

    fn __into_leaf(self) -> Box<dyn Leaf> {
        self as Box<T>
    }

    fn __from_struct(path: &[u16], inner: Box<dyn Any>) -> Self {
        Self::new(T::__from_struct(path, inner))
    }

    fn __set() -> &'static Set {
        T::__set()
    }

    // Inlined, the largest struct would set the cost of a set's `match` for all.
    #[inline(never)]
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

/// A member of any type, in a box.
pub trait Leaf {
    fn node(&self) -> Node<'_>;
    fn node_mut(&mut self) -> NodeMut<'_>;
    fn cloned(&self) -> Box<dyn Leaf>;
}

impl<T: Member> Leaf for T {
    fn node(&self) -> Node<'_> {
        self.__node()
    }

    fn node_mut(&mut self) -> NodeMut<'_> {
        self.__node_mut()
    }

    fn cloned(&self) -> Box<dyn Leaf> {
        Box::new(self.clone())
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
pub trait Extends: 'static {
    fn addition(&self) -> Addition;
    fn base(&self) -> &dyn Declared;
}

impl<T: Extends> Declared for T {
    fn declaration(&self) -> &'static Declaration {
        self.addition().applied_to(self.base().declaration())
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
pub trait Declared: Any {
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

    /// Gives what it held before.
    fn set_added(&mut self, _: Added) -> Added {
        Added::default()
    }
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
    const __CONTENTS: &'static Contents = &Contents::Unknown;

    fn __set() -> &'static Set {
        static SET: Set = Set::new(Unknown::__CONTENTS);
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
