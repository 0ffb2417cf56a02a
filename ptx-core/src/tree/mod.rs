//! The rarer nodes of the syntax tree. The common ones, such as [`Module`] and [`Operand`], are at the crate's root.
//!
//! The tree keeps what was written, and expands nothing.

mod constructors;
mod data_width;
mod debug;
mod expr;
mod extent;
mod function;
mod guarded;
mod header;
mod initializer;
mod label;
mod metadata;
mod module;
mod name;
mod operand;
mod operand_names;
mod packable;
mod packed;
mod packing;
mod statement;
mod storage_word;
#[cfg(feature = "serde")]
pub(crate) mod stored;
mod text;
mod tokens;
mod value;
mod variable;
mod vendor_directive;
mod walk;

pub use data_width::DataWidth;
pub use debug::{
    CodeBlock, Data, DataValue, DebugAddress, DebugSymbol, Dwarf, DwarfLine, File, Inlined,
    IntermediateSource, LineMarker, Section, SectionLine, SourcePosition,
};
pub use expr::{Binary, BinaryOp, Conditional, FloatFormat, Parenthesized, Radix, Unary, UnaryOp};
pub(crate) use extent::{Extent, align_up};
pub use function::{Alias, Language, Pointer};
pub use header::{AddressSize, TargetDirective, VersionDirective};
pub use initializer::{Field, FieldList, FieldValue, InitializerList, Masked, SymbolAddress};
pub use metadata::{Metadata, MetadataSection, MetadataValue};
pub(crate) use name::{is_keyword, split_number};
pub use operand::Negated;
pub(crate) use packing::Pack;
pub use statement::CallPrototype;
pub(crate) use text::Mark;
pub use text::{SectionName, SourceText, Word};
pub(crate) use tokens::Piece;
pub use tokens::Tokens;
pub use value::Value;
pub use variable::{Align, Attribute, AttributeKind, AttributeList, Dimension, Qualifier};
pub use vendor_directive::DirectiveValue;

/// The nodes that are public at the root.
pub(crate) mod common {
    pub use super::debug::Loc;
    pub use super::expr::{Expr, Float, Integer};
    pub use super::function::{
        DirectiveKind, Function, FunctionDirective, FunctionKind, Parameter,
    };
    pub use super::guarded::{Guard, Guarded};
    pub use super::initializer::Initializer;
    pub use super::label::Label;
    pub use super::module::{Item, Module};
    pub use super::name::Name;
    pub use super::operand::{Address, Component, List, Offset, Operand, Vector};
    pub use super::packed::Packed;
    pub use super::statement::{Block, ListedTarget, Pragma, Statement, Statements, TargetList};
    pub use super::storage_word::StorageWord;
    #[cfg(feature = "serde")]
    pub use super::stored::Versioned;
    pub use super::text::StringLiteral;
    pub use super::variable::{Linkage, Storage, Variable, VariableDeclaration};
    pub use super::vendor_directive::VendorDirective;
}
pub(crate) use common::*;
