//! The traits that join a generated struct to the tables: filling its fields, and reading them back.

use std::borrow::Cow;

use super::plain::PlainOperand;
use super::table::{Declaration, MAX_FIELDS, Values};
use super::{Arg, Set};
use crate::{Address, Name, Operand, OperandType, Span, Unknown};

/// The plumbing of an instruction set. A declared struct is a set of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an instruction",
    label = "a variant of a `#[ptx]` set holds an instruction",
    note = "declare it with `#[ptx(\"...\")]`, or use another set"
)]
pub trait Member: Sized {
    fn __set() -> &'static Set;

    /// `path` holds the variant to take in each enum on the way down to the struct.
    fn __build(path: &[u16], found: &mut Match<'_>) -> Self;

    fn __node(&self) -> Node<'_>;

    fn __node_mut(&mut self) -> NodeMut<'_>;
}

impl<T: Member> Member for Box<T> {
    #[inline]
    fn __set() -> &'static Set {
        T::__set()
    }

    #[inline]
    fn __build(path: &[u16], found: &mut Match<'_>) -> Self {
        Self::new(T::__build(path, found))
    }

    #[inline]
    fn __node(&self) -> Node<'_> {
        T::__node(self)
    }

    #[inline]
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
    #[inline]
    pub fn span(self) -> Span {
        match self {
            Self::Declared(node) => node.whole_span(),
            Self::Unknown(unknown) => crate::Spanned::span(unknown),
        }
    }
}

pub enum NodeMut<'a> {
    Declared(&'a mut dyn DeclaredMut),
    Unknown(&'a mut Unknown),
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
}

impl dyn Declared + '_ {
    /// The modifier values, and a bit for each operand field that is present.
    #[inline]
    pub(crate) fn key(&self) -> (Values, u32) {
        let mut values = [0; MAX_FIELDS];
        let present = self.describe(&mut values);
        (values, present)
    }

    #[inline]
    pub(crate) fn get(&self, field: u8) -> Option<Cow<'_, Operand>> {
        self.operand(field).map(Stored::get)
    }
}

/// What an operand field holds, borrowed where [`Stored::get`] would clone.
pub enum Held<'a> {
    /// One operand, or the elements of a vector or a list.
    Operands(&'a [Operand]),
    Name(&'a Name),
    Address(&'a Address),
    /// Nothing that can be borrowed.
    Made,
}

/// An operand field of any type.
pub trait Stored {
    fn get(&self) -> Cow<'_, Operand>;

    fn held(&self) -> Held<'_>;

    /// Replaces the operand, or else says what the field's type holds.
    fn set(&mut self, operand: Operand) -> Result<(), &'static str>;
}

impl<T: OperandType> Stored for T {
    fn get(&self) -> Cow<'_, Operand> {
        self.to_operand()
    }

    fn held(&self) -> Held<'_> {
        self.__held()
    }

    fn set(&mut self, operand: Operand) -> Result<(), &'static str> {
        *self = T::from_operand(operand).ok_or(T::EXPECTED)?;
        Ok(())
    }
}

/// For each operand field, the index of its operand. An absent one has an index past the end.
pub type Sources = [u8; MAX_FIELDS];

pub(crate) const NO_SOURCES: Sources = [u8::MAX; MAX_FIELDS];

/// A statement that matched a form, for a struct to take its fields from.
pub struct Match<'a> {
    pub(crate) head: &'a str,
    pub(crate) values: &'a Values,
    pub(crate) sources: &'a Sources,
    /// Taking an operand leaves a sink.
    pub(crate) args: &'a mut [Arg],
    /// The operands of a plain instruction, which has no `args`, and the text that they stand in.
    pub(crate) plain: &'a [PlainOperand],
    pub(crate) source: &'a str,
    pub(crate) span: Span,
}

impl<'a> Match<'a> {
    #[inline]
    pub(crate) fn new(
        values: &'a Values,
        sources: &'a Sources,
        args: &'a mut [Arg],
        span: Span,
    ) -> Self {
        Self { head: "", values, sources, args, plain: &[], source: "", span }
    }

    #[inline]
    pub fn span(&self) -> Span {
        self.span
    }

    /// The index of a modifier's word, or an index past the end if it is absent.
    #[inline]
    pub fn word(&self, field: u8) -> usize {
        usize::from(self.values[usize::from(field) % MAX_FIELDS]).wrapping_sub(1)
    }

    #[inline]
    pub fn flag(&self, field: u8) -> bool {
        self.word(field) == 0
    }

    #[inline]
    fn position(&self, field: u8) -> usize {
        usize::from(self.sources[usize::from(field) % MAX_FIELDS])
    }

    #[inline]
    fn plain(&self, field: u8) -> Option<&'a PlainOperand> {
        self.plain.get(self.position(field))
    }
}

// These cannot unwind. So a struct needs no code to drop the fields that it has so far, and each can be
// made where it will stay.
#[allow(improper_ctypes_definitions)]
impl Match<'_> {
    #[inline(never)]
    pub(crate) extern "C" fn optional(&mut self, field: u8) -> Option<Operand> {
        if self.position(field) == usize::from(u8::MAX) { None } else { Some(self.operand(field)) }
    }

    #[inline(never)]
    pub(crate) extern "C" fn operand(&mut self, field: u8) -> Operand {
        match self.plain(field) {
            Some(PlainOperand::Name(span)) => match Name::short_at(self.source, *span) {
                Some(name) => Operand::Name(name),
                None => self.any_operand(field),
            },
            Some(PlainOperand::Integer(integer)) => Operand::Constant(integer.make(self.source)),
            _ => self.any_operand(field),
        }
    }

    #[inline(never)]
    extern "C" fn any_operand(&mut self, field: u8) -> Operand {
        match self.plain(field) {
            Some(plain) => plain.make(self.source),
            None => required(self.args.get_mut(self.position(field))).take(),
        }
    }

    /// Passing through an `Operand` would cost a box.
    #[inline(never)]
    pub(crate) extern "C" fn address(&mut self, field: u8) -> Address {
        match self.plain(field) {
            Some(PlainOperand::Address(address)) => address.make(self.source),
            _ => required(Address::from_operand(self.any_operand(field))),
        }
    }
}

/// The value of a field that every line has.
#[inline]
pub fn required<T>(value: Option<T>) -> T {
    value.unwrap_or_else(|| absent())
}

#[cold]
fn absent() -> ! {
    unreachable!("the matcher accepted a statement that a field cannot hold")
}
