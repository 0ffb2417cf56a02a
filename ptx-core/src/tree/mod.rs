//! The syntax tree. It keeps what was written, and expands nothing.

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
    IntermediateSource, LineMarker, Loc, Section, SectionLine, SourcePosition,
};
pub use expr::{
    Binary, BinaryOp, Conditional, Expr, Float, FloatFormat, Integer, Parenthesized, Radix, Unary,
    UnaryOp,
};
pub(crate) use extent::{Extent, align_up};
pub use function::{
    Alias, DirectiveKind, Function, FunctionDirective, FunctionKind, Language, Parameter, Pointer,
};
pub use guarded::{Guard, Guarded};
pub use header::{AddressSize, TargetDirective, VersionDirective};
pub use initializer::{
    Field, FieldList, FieldValue, Initializer, InitializerList, Masked, SymbolAddress,
};
pub use label::Label;
pub use metadata::{Metadata, MetadataSection, MetadataValue};
pub use module::{Item, Module};
pub use name::Name;
pub(crate) use name::{is_keyword, split_number};
pub use operand::{Address, Component, List, Negated, Offset, Operand, Vector};
pub use packed::Packed;
pub(crate) use packing::Pack;
pub use statement::{
    Block, CallPrototype, ListedTarget, Pragma, Statement, Statements, TargetList,
};
pub use storage_word::StorageWord;
#[cfg(feature = "serde")]
pub use stored::Versioned;
pub(crate) use text::Mark;
pub use text::{SectionName, SourceText, StringLiteral, Word};
pub(crate) use tokens::Piece;
pub use tokens::Tokens;
pub use value::Value;
pub use variable::{
    Align, Attribute, AttributeKind, AttributeList, Dimension, Linkage, Qualifier, Storage,
    Variable, VariableDeclaration,
};
pub use vendor_directive::{DirectiveValue, VendorDirective};
