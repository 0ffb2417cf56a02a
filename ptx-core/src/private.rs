//! What the output of the macros refers to, and the tables that the tests read. Nothing here is part of the API.

#![allow(missing_docs, missing_debug_implementations)]

pub use crate::declaration::Punctuation;
pub use crate::declaration::directives::table::{DirectiveTable, Standing};
pub use crate::declaration::matched::{Match, required};
pub use crate::declaration::operand_type::{Stored, kinds};
pub use crate::declaration::sets::contents::{Contents, Many, Variant, taken_word};
pub use crate::declaration::sets::convert::{
    Above, Below, Depth, Larger, Zero, hash_instruction, into_set, is_same_instruction,
};
pub use crate::declaration::sets::extension::{Added, Addition, Extension};
pub use crate::declaration::sets::index::Set;
#[cfg(feature = "serde")]
pub use crate::declaration::stored::extension::{deserialize_extended, serialize_extended};
#[cfg(feature = "serde")]
pub use crate::declaration::stored::instruction::{
    ByTable, deserialize, deserialize_modifier, serialize,
};
#[cfg(feature = "serde")]
pub use crate::declaration::stored::set::{Flattening, deserialize_set};
pub use crate::declaration::table::*;
pub use crate::declaration::target_group::{count_targets, split_targets};
pub use crate::declaration::traits::{Declared, DeclaredMut, Extends, Leaf, Member, Node, NodeMut};
pub use crate::declaration::word_check::unknown_word;
pub use crate::isa::special::SpecialRegister;
pub use crate::isa::target::VendorTarget;
pub use crate::matcher::{Form, Place, Spec};
pub use crate::parse::{
    deeper, parse_both_ways, parse_in_pieces, parse_instruction, parse_whole, repeated,
};
pub use crate::print::{display, print_instruction};
pub use crate::template::quoted::*;
pub use crate::text::token_kinds::count_tokens;
#[cfg(feature = "serde")]
pub use crate::tree::stored::{Migration, read_migrating};
pub use crate::vendor::directives::{DirectiveField, DirectivePart, Unread, judge, own_value};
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
