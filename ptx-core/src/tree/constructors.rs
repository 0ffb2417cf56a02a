//! `new` for the nodes that are no more than their fields, and `From` for items and statements.

use crate::isa::Version;
use crate::tree::*;

/// Each node with its required fields, and then those that start empty.
macro_rules! constructors {
    ($($(#[$doc:meta])* $node:ident($($field:ident: $ty:ty),*) $($empty:ident)*;)*) => {$(
        impl $node {
            $(#[$doc])*
            /// The node with these fields, and nothing optional.
            pub fn new($($field: $ty),*) -> Self {
                Self { $($field,)* $($empty: Default::default(),)* }
            }
        }
    )*};
}

constructors! {
    AddressSize(bits: u32) span;
    /// `.alias alias, aliasee;`.
    Alias(alias: Name, aliasee: Name) span;
    Align(bytes: u32) span;
    AttributeList(attributes: Vec<Attribute>) span;
    Binary(left: Expr, op: BinaryOp, right: Expr) span;
    /// `label: .callprototype _;`.
    CallPrototype(label: Name) returns params directives span;
    CodeBlock(ir_name: StringLiteral, file: u32, source: SourceText) span;
    /// `register.selector`.
    Component(register: Name, selector: Name) span;
    Conditional(condition: Expr, then: Expr, otherwise: Expr) span;
    /// `.width value`.
    Data(width: DataWidth, value: DataValue) span;
    DebugAddress(base: DebugSymbol) offset span;
    Dwarf(line: DwarfLine) span;
    Field(name: Name, value: FieldValue) span;
    FieldList(fields: Vec<Field>) span;
    /// `.file index "path"`.
    File(index: u32, path: StringLiteral) timestamp size span;
    InitializerList(elements: Packed<Initializer>) span;
    Inlined(function_name: DebugAddress, at: SourcePosition) span;
    IntermediateSource(blocks: Vec<CodeBlock>) span;
    /// `name:`.
    Label(name: Name) span;
    LineMarker(line: u32, path: StringLiteral) keyword flags span;
    ListedTarget(name: Name) count span;
    Masked(mask: Integer, value: Initializer) span;
    Metadata(index: u32, name: StringLiteral, values: Vec<MetadataValue>) span;
    MetadataSection(elements: Vec<Metadata>) domain span;
    Parenthesized(inner: Expr) span;
    /// An empty section.
    Section(name: SectionName) lines span;
    SourcePosition(file: u32, line: u32, column: u32);
    /// `name`.
    SymbolAddress(name: Name) generic offset span;
    TargetDirective(names: Vec<Name>) span;
    Unary(op: UnaryOp, operand: Expr) span;
    VersionDirective(version: Version) span;
}

/// Each type that converts to the enum, with the variant that holds it.
macro_rules! variants_from {
    ($node:ident: $($source:ty => $variant:ident),*) => {$(
        impl<I> From<$source> for $node<I> {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

variants_from!(
    Item: VariableDeclaration => Variables, Function<I> => Function, Alias => Alias, Pragma => Pragma,
    File => File, Section => Section, VendorDirective => Vendor
);
variants_from!(
    Statement: Guarded<I> => Instruction, Label => Label, Block<I> => Block, VariableDeclaration => Variables,
    Loc => Loc, Pragma => Pragma, CallPrototype => CallPrototype, VendorDirective => Vendor
);
