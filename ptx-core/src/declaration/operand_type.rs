//! The types that an operand field can have.

use std::borrow::Cow;

use super::matched::{Match, required};
use super::table::Filter;
use crate::tree::{Address, Expr, Integer, List, Name, Operand, Vector};

/// A bit for each shape of operand, for the check that a field can hold what its line takes.
pub mod kinds {
    pub const NAME: u8 = 1;
    pub const CONSTANT: u8 = 2;
    pub const VECTOR: u8 = 4;
    pub const ADDRESS: u8 = 8;
    pub const LIST: u8 = 16;
}

/// A type that an operand field of a `#[ptx]` struct can have.
///
/// ```
/// use std::borrow::Cow;
/// use ptx_instructions::{Operand, OperandType, ptx};
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// pub struct Lane(u8);
///
/// impl OperandType for Lane {
///     const EXPECTED: &'static str = "a lane number below 32";
///
///     fn from_operand(operand: Operand) -> Option<Self> {
///         operand.as_integer()?.try_into().ok().filter(|lane| *lane < 32).map(Lane)
///     }
///
///     fn to_operand(&self) -> Cow<'_, Operand> {
///         Cow::Owned(u32::from(self.0).into())
///     }
/// }
///
/// #[ptx("acme.wake lane;")]
/// pub struct Wake {
///     pub lane: Lane,
/// }
///
/// assert_eq!("acme.wake 7;".parse::<Wake>()?.lane, Lane(7));
/// assert!("acme.wake 32;".parse::<Wake>().is_err());
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an operand type",
    label = "this holds an operand",
    note = "use `Operand`, `Name`, `Address`, `Expr`, `Integer`, `Vector` or an integer such as `u32`, or implement `OperandType`"
)]
pub trait OperandType: Sized {
    /// What the type holds, for error messages: "a name", "an address".
    const EXPECTED: &'static str;

    /// The value for this operand, or `None` if the type cannot hold it. The same operand must always
    /// get the same answer.
    fn from_operand(operand: Operand) -> Option<Self>;

    /// The operand to print and analyse.
    fn to_operand(&self) -> Cow<'_, Operand>;

    /// The [`kinds`] of operand that it may hold.
    #[doc(hidden)]
    const __KINDS: u8 = u8::MAX;

    /// The text of an operand that has a syntax of its own.
    #[doc(hidden)]
    fn __text(&self) -> Option<&str> {
        None
    }

    // The macro reaches a field's type only through this trait, so that rustc reports a wrong type once.

    #[doc(hidden)]
    const __FILTER: Option<Filter> = Some(Filter {
        expected: Self::EXPECTED,
        accepts: |operand| Self::from_operand(operand.clone()).is_some(),
        own_syntax: false,
        fault: |_| None,
    });

    #[doc(hidden)]
    fn __take(found: &mut Match<'_>, field: u8) -> Option<Self> {
        Self::from_operand(found.optional(field)?)
    }

    #[doc(hidden)]
    fn __take_required(found: &mut Match<'_>, field: u8) -> Self {
        required(Self::__take(found, field))
    }

    #[doc(hidden)]
    fn __stored(&self) -> &dyn Stored {
        self
    }

    #[doc(hidden)]
    fn __stored_mut(&mut self) -> &mut dyn Stored {
        self
    }

    #[doc(hidden)]
    fn __as_operand(&self) -> Option<&Operand> {
        None
    }

    #[doc(hidden)]
    fn __held(&self) -> Held<'_> {
        match self.to_operand() {
            Cow::Borrowed(operand) => Held::Operands(std::slice::from_ref(operand)),
            Cow::Owned(_) => Held::Made,
        }
    }
}

impl OperandType for Operand {
    const EXPECTED: &'static str = "an operand";

    fn from_operand(operand: Operand) -> Option<Self> {
        Some(operand)
    }

    fn to_operand(&self) -> Cow<'_, Operand> {
        Cow::Borrowed(self)
    }

    fn __as_operand(&self) -> Option<&Operand> {
        Some(self)
    }
}

macro_rules! operand_types {
    ($($ty:ty, $kind:ident, $expected:literal, $pattern:pat => $value:expr, $held:expr;)*) => {$(
        impl OperandType for $ty {
            const EXPECTED: &'static str = $expected;
            const __KINDS: u8 = kinds::$kind;

            fn from_operand(operand: Operand) -> Option<Self> {
                match operand {
                    $pattern => Some($value),
                    _ => None,
                }
            }

            fn to_operand(&self) -> Cow<'_, Operand> {
                Cow::Owned(self.clone().into())
            }

            fn __held(&self) -> Held<'_> {
                let held: fn(&Self) -> Held<'_> = $held;
                held(self)
            }
        }
    )*};
}

operand_types! {
    Name, NAME, "a name", Operand::Name(name) => name, |name| Held::Name(name);
    Expr, CONSTANT, "a constant", Operand::Constant(expr) => expr, |_| Held::Made;
    Integer, CONSTANT, "an integer literal", Operand::Constant(Expr::Integer(integer)) => integer, |_| Held::Made;
    Address, ADDRESS, "an address", Operand::Address(address) => *address, |address| Held::Address(address);
    Vector, VECTOR, "a vector in braces", Operand::Vector(vector) => *vector, |vector| Held::Operands(&vector.elements);
    List, LIST, "a list in parentheses", Operand::List(list) => *list, |list| Held::Operands(&list.elements);
}

macro_rules! integers {
    ($($ty:ident as $wide:ty),*) => {$(
        /// The value of a constant, without its spelling or its span.
        impl OperandType for $ty {
            const EXPECTED: &'static str = concat!("a constant that fits a ", stringify!($ty));
            const __KINDS: u8 = kinds::CONSTANT;

            fn from_operand(operand: Operand) -> Option<Self> {
                (operand.as_integer()? as $wide).try_into().ok()
            }

            fn to_operand(&self) -> Cow<'_, Operand> {
                Cow::Owned(<$wide>::from(*self).into())
            }
        }
    )*};
}

integers!(
    u8 as i64, u16 as i64, u32 as i64, u64 as u64, i8 as i64, i16 as i64, i32 as i64, i64 as i64
);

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

    /// The field itself, if its type is `Operand`.
    fn as_operand(&self) -> Option<&Operand>;

    /// The text of an operand that has a syntax of its own.
    fn text(&self) -> Option<&str>;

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

    fn as_operand(&self) -> Option<&Operand> {
        self.__as_operand()
    }

    fn text(&self) -> Option<&str> {
        self.__text()
    }

    fn set(&mut self, operand: Operand) -> Result<(), &'static str> {
        *self = T::from_operand(operand).ok_or(T::EXPECTED)?;
        Ok(())
    }
}
