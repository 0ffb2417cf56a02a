//! The traits that join a generated struct to the tables: filling its fields, and reading them back.

use std::borrow::Cow;

use super::Set;
use super::form::{Arg, Position};
use super::table::{Declaration, Filter, MAX_FIELDS, Values};
use crate::{Modifier, Operand, OperandType, Span, Unknown};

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
    Declared(&'a mut dyn Declared),
    Unknown(&'a mut Unknown),
}

/// The fields of a declared struct, by their index in its tables.
pub trait Declared {
    fn declaration(&self) -> &'static Declaration;

    fn whole_span(&self) -> Span;

    /// Stores the modifier fields, and returns a bit for each operand field that is present.
    fn describe(&self, values: &mut Values) -> u32;

    fn operand(&self, field: u8) -> Option<&dyn Stored>;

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
    Name(&'a crate::Name),
    Address(&'a crate::Address),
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

impl Filter {
    pub const fn of<T: OperandType>() -> Option<Self> {
        Some(Self { expected: T::EXPECTED, accepts: |operand| T::from_operand(operand.clone()).is_some() })
    }
}

/// The entry of [`Values`] for a modifier.
#[inline]
pub fn value_of<M: Modifier>(modifier: Option<&M>) -> u16 {
    modifier.map_or(0, |modifier| modifier.index() as u16 + 1)
}

/// A statement that matched a form, for a struct to take its fields from.
pub struct Match<'a> {
    pub(crate) head: &'a str,
    pub(crate) values: &'a Values,
    pub(crate) positions: &'a [Option<Position>; MAX_FIELDS],
    pub(crate) args: &'a mut [Arg],
    pub(crate) span: Span,
}

impl Match<'_> {
    #[inline]
    pub fn span(&self) -> Span {
        self.span
    }

    #[inline]
    pub fn flag(&self, field: usize) -> bool {
        self.values[field] != 0
    }

    #[inline]
    pub fn optional_modifier<M: Modifier>(&self, field: usize) -> Option<M> {
        M::from_index(usize::from(self.values[field].checked_sub(1)?))
    }

    #[inline(never)]
    pub fn modifier<M: Modifier>(&self, field: usize) -> M {
        self.optional_modifier(field).expect("every line has this modifier")
    }

    #[inline(never)]
    pub fn optional_operand<T: OperandType>(&mut self, field: usize) -> Option<T> {
        T::from_operand(self.take(field)?)
    }

    #[inline(never)]
    pub fn operand<T: OperandType>(&mut self, field: usize) -> T {
        self.take(field).and_then(T::from_operand).expect("every line has this operand, and it fits")
    }

    #[inline]
    fn take(&mut self, field: usize) -> Option<Operand> {
        let position = self.positions[field]?;
        let operand = match (position.element, &mut self.args[usize::from(position.arg)].operand) {
            (Some((index, _)), Operand::Vector(vector)) => &mut vector.elements[usize::from(index)],
            (_, operand) => operand,
        };
        Some(std::mem::replace(operand, Operand::Sink(Span::default())))
    }
}
