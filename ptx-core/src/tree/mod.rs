//! The rarer nodes of the syntax tree. The common ones, such as [`Module`] and [`Operand`], are at the crate's root.
//!
//! The tree keeps what was written, and expands nothing.

mod constructors;
pub(crate) mod directives;
mod module;
mod name;
pub(crate) mod operands;
pub(crate) mod packed;
mod statement;
#[cfg(feature = "serde")]
pub(crate) mod stored;
mod text;
mod walk;
mod words;

pub use directives::debug::{
    CodeBlock, Data, DataValue, DataWidth, DebugAddress, DebugSymbol, Dwarf, DwarfLine, File,
    Inlined, IntermediateSource, LineMarker, Section, SectionLine, SourcePosition,
};
pub(crate) use directives::extent::{Extent, align_up};
pub use directives::function::{Alias, Language, Pointer};
pub use directives::initializer::{
    Field, FieldList, FieldValue, InitializerList, Masked, SymbolAddress,
};
pub use directives::variable::{
    Align, Attribute, AttributeKind, AttributeList, Dimension, Qualifier,
};
pub use module::{
    AddressSize, Metadata, MetadataSection, MetadataValue, TargetDirective, VersionDirective,
};
pub(crate) use name::{is_keyword, split_number};
pub use operands::expr::{
    Binary, BinaryOp, Conditional, FloatFormat, Parenthesized, Unary, UnaryOp,
};
pub(crate) use operands::integer::Literal;
pub use operands::integer::Radix;
pub use operands::operand::Negated;
pub use operands::tokens::Tokens;
pub(crate) use operands::tokens::{Part, Piece};
pub use operands::value::Value;
pub(crate) use packed::encoding::Pack;
pub use statement::{CallPrototype, DirectiveValue};
pub(crate) use text::Mark;
pub use text::{SectionName, SourceText, Word};
pub(crate) use words::words;

/// The nodes that are public at the root.
pub(crate) mod common {
    pub use super::directives::debug::Loc;
    pub use super::directives::function::{
        DirectiveKind, Function, FunctionDirective, FunctionKind, Parameter,
    };
    pub use super::directives::initializer::Initializer;
    pub use super::directives::variable::{
        Linkage, Storage, StorageWord, Variable, VariableDeclaration,
    };
    pub use super::module::{Item, Module};
    pub use super::name::Name;
    pub use super::operands::expr::{Expr, Float};
    pub use super::operands::integer::Integer;
    pub use super::operands::operand::{Address, Component, List, Offset, Operand, Vector};
    pub use super::packed::list::Packed;
    pub use super::statement::{
        Block, Guard, Guarded, Label, ListedTarget, Pragma, Statement, Statements, TargetList,
        VendorDirective,
    };
    #[cfg(feature = "serde")]
    pub use super::stored::Versioned;
    pub use super::text::StringLiteral;
}
pub(crate) use common::*;
