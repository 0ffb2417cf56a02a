//! `new` for the nodes that are no more than their fields.

use super::directives::debug::{
    CodeBlock, DebugAddress, DebugSymbol, Dwarf, DwarfLine, Inlined, IntermediateSource,
    LineMarker, SourcePosition,
};
use super::directives::header::{AddressSize, TargetDirective, VersionDirective};
use super::directives::initializer::{
    Field, FieldList, FieldValue, Initializer, InitializerList, Masked,
};
use super::directives::metadata::{Metadata, MetadataSection, MetadataValue};
use super::directives::variable::{Align, Attribute, AttributeList};
use super::name::Name;
use super::operands::expr::{
    Binary, BinaryOp, Conditional, Expr, Integer, Parenthesized, Unary, UnaryOp,
};
use super::packed::list::Packed;
use super::statement::ListedTarget;
use super::text::{SourceText, StringLiteral};
use crate::isa::Version;

/// Each node with its required fields, and then those that start empty.
macro_rules! constructors {
    ($($node:ident($($field:ident: $ty:ty),*) $($empty:ident)*;)*) => {$(
        impl $node {
            /// The node with these fields, and nothing optional.
            pub fn new($($field: $ty),*) -> Self {
                Self { $($field,)* $($empty: Default::default(),)* }
            }
        }
    )*};
}

constructors! {
    AddressSize(bits: u32) span;
    Align(bytes: u32) span;
    AttributeList(attributes: Vec<Attribute>) span;
    Binary(left: Expr, op: BinaryOp, right: Expr) span;
    CodeBlock(ir_name: StringLiteral, file: u32, source: SourceText) span;
    Conditional(condition: Expr, then: Expr, otherwise: Expr) span;
    DebugAddress(base: DebugSymbol) offset span;
    Dwarf(line: DwarfLine) span;
    Field(name: Name, value: FieldValue) span;
    FieldList(fields: Vec<Field>) span;
    InitializerList(elements: Packed<Initializer>) span;
    Inlined(function_name: DebugAddress, at: SourcePosition) span;
    IntermediateSource(blocks: Vec<CodeBlock>) span;
    LineMarker(line: u32, path: StringLiteral) keyword flags span;
    ListedTarget(name: Name) count span;
    Masked(mask: Integer, value: Initializer) span;
    Metadata(index: u32, name: StringLiteral, values: Vec<MetadataValue>) span;
    MetadataSection(elements: Vec<Metadata>) domain span;
    Parenthesized(inner: Expr) span;
    SourcePosition(file: u32, line: u32, column: u32);
    TargetDirective(names: Vec<Name>) span;
    Unary(op: UnaryOp, operand: Expr) span;
    VersionDirective(version: Version) span;
}
