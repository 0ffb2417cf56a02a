//! What the output of the macros refers to, and the tables that `ptx-tools` exports. Nothing here is part of the API.

#![allow(missing_docs, missing_debug_implementations)]

pub use crate::declaration::Punctuation;
pub use crate::declaration::directive::{DirectiveField, DirectiveTable, Standing, Unread, judge};
pub use crate::declaration::extension::Extension;
#[cfg(feature = "serde")]
pub use crate::declaration::flattening::{Flattening, Tagged, deserialize_set};
pub use crate::declaration::glue::{Declared, DeclaredMut, Extends, Member, Node, NodeMut};
pub use crate::declaration::matched::{Match, required};
pub use crate::declaration::operand_type::Stored;
#[cfg(feature = "serde")]
pub use crate::declaration::serde::{deserialize, deserialize_modifier, serialize};
pub use crate::declaration::set::{Contents, Set, Variant, VendorRegister};
pub use crate::declaration::table::*;
pub use crate::declaration::target_group::{count_targets, split_targets};
pub use crate::declaration::word_check::unknown_word;
pub use crate::isa::directive::{Directive, Home, STANDARD as DIRECTIVES};
pub use crate::isa::special::{STANDARD as SPECIAL_REGISTERS, SpecialRegister};
pub use crate::isa::target::{KNOWN as TARGETS, VendorTarget};
pub use crate::lexer::count_tokens;
pub use crate::matcher::{Form, Place, Spec};
pub use crate::parse::{deeper, parse_both_ways, parse_instruction, parse_whole, repeated};
pub use crate::print::{display, print_instruction};
pub use crate::template::quoted::*;
pub use core::option::Option::{None, Some};
pub use ptx_macros::{
    ParseInInstructions, SpannedInInstructions, UnparseInInstructions, manual_pages,
    ptx_in_instructions,
};
#[cfg(feature = "serde")]
pub use serde;

pub type Parsed<T> = Result<T, crate::diagnostic::Diagnostic>;

// A `cfg` in the macro's output would test the user's features, not this crate's.

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __ptx_if_serde {
    ({ $($with_serde:tt)* } $($always:tt)*) => { $($with_serde)* $($always)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __ptx_if_serde {
    ({ $($with_serde:tt)* } $($always:tt)*) => { $($always)* };
}

pub use __ptx_if_serde as if_serde;
