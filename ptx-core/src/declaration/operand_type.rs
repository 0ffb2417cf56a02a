//! The types that an operand field can have.

use std::borrow::Cow;

use super::matched::{Match, required};
use super::table::Filter;
use crate::tree::{Address, Expr, Integer, List, Name, Operand, Vector};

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
    note = "use `Operand`, `Name`, `Address`, `Expr`, `Integer` or `Vector`, or implement `OperandType`"
)]
pub trait OperandType: Sized {
    /// What the type holds, for error messages: "a name", "an address".
    const EXPECTED: &'static str;

    /// The value for this operand, or `None` if the type cannot hold it. The same operand must always
    /// get the same answer.
    fn from_operand(operand: Operand) -> Option<Self>;

    /// The operand to print and analyse.
    fn to_operand(&self) -> Cow<'_, Operand>;

    #[doc(hidden)]
    const __OWN_SYNTAX: bool = false;

    // The macro reaches a field's type only through this trait, so that rustc reports a wrong type once.

    #[doc(hidden)]
    const __FILTER: Option<Filter> = Some(Filter {
        expected: Self::EXPECTED,
        accepts: |operand| Self::from_operand(operand.clone()).is_some(),
        own_syntax: Self::__OWN_SYNTAX,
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
}

macro_rules! operand_types {
    ($($ty:ty, $expected:literal, $pattern:pat => $value:expr, $held:expr;)*) => {$(
        impl OperandType for $ty {
            const EXPECTED: &'static str = $expected;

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
    Name, "a name", Operand::Name(name) => name, |name| Held::Name(name);
    Expr, "a constant", Operand::Constant(expr) => expr, |_| Held::Made;
    Integer, "an integer literal", Operand::Constant(Expr::Integer(integer)) => integer, |_| Held::Made;
    Address, "an address", Operand::Address(address) => *address, |address| Held::Address(address);
    Vector, "a vector in braces", Operand::Vector(vector) => vector, |vector| Held::Operands(&vector.elements);
    List, "a list in parentheses", Operand::List(list) => list, |list| Held::Operands(&list.elements);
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
