//! The syntax tree. It keeps what was written, and expands nothing.

mod debug;
mod expr;
mod function;
mod guarded;
mod initializer;
mod metadata;
mod module;
mod name;
mod operand;
mod operand_type;
mod packed;
mod packing;
mod statement;
mod text;
mod variable;
#[cfg(feature = "serde")]
mod versioned;

pub use debug::{
    CodeBlock, Data, DataValue, DataWidth, DebugAddress, DebugSymbol, Dwarf, DwarfLine, File,
    Inlined, IntermediateSource, LineMarker, Loc, Section, SectionLine, SourcePosition,
};
pub use expr::{
    Binary, BinaryOp, Conditional, Expr, Float, FloatFormat, Integer, Parenthesized, Radix, Unary,
    UnaryOp,
};
pub use function::{
    Alias, DirectiveKind, Function, FunctionDirective, FunctionKind, Language, Parameter, Pointer,
};
pub use guarded::{Guard, Guarded};
pub use initializer::{
    Field, FieldList, FieldValue, Initializer, InitializerList, Masked, SymbolAddress,
};
pub use metadata::{Metadata, MetadataSection, MetadataValue};
pub use module::{AddressSize, Item, Module, TargetDirective, VersionDirective};
pub use name::Name;
pub(crate) use name::is_keyword;
pub use operand::{Address, Component, List, Negated, Offset, Operand, Vector};
pub use operand_type::OperandType;
pub use packed::Packed;
pub use statement::{
    Block, CallPrototype, Label, ListedTarget, Pragma, Statement, Statements, TargetList,
};
pub(crate) use text::source_end;
pub use text::{SectionName, SourceText, StringLiteral};
pub use variable::{
    Align, Attribute, AttributeKind, AttributeList, Dimension, Linkage, Qualifier, Storage,
    Variable, VariableDeclaration,
};
#[cfg(feature = "serde")]
pub use versioned::Versioned;
