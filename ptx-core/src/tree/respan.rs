//! Giving one span to all of a node, for code that takes the place of other code.

use super::debug::{DebugAddress, DebugSymbol, Inlined, LineMarker, Loc};
use super::expr::{Binary, Conditional, Expr, Float, Integer, Parenthesized, Unary};
use super::function::{Alias, DirectiveKind, Function, FunctionDirective, Parameter, Pointer};
use super::guarded::Guard;
use super::header::TargetDirective;
use super::initializer::{
    Field, FieldList, FieldValue, Initializer, InitializerList, Masked, SymbolAddress,
};
use super::label::Label;
use super::name::Name;
use super::operand::{Address, Component, List, Negated, Offset, Operand, Vector};
use super::packed::Packed;
use super::statement::{CallPrototype, ListedTarget, Pragma, Statement, TargetList};
use super::text::{Mark, SectionName, StringLiteral, Word};
use super::tokens::{Piece, Tokens};
use super::variable::{
    Align, Attribute, AttributeList, Qualifier, Storage, Variable, VariableDeclaration,
};
use super::vendor_directive::{DirectiveValue, VendorDirective};
use crate::span::Span;

pub(crate) trait Respan {
    fn respan(&mut self, to: Span);
}

macro_rules! respan {
    (texts $($node:ident),*) => {$(
        impl Respan for $node {
            fn respan(&mut self, to: Span) {
                self.move_to(to);
            }
        }
    )*};
    (lists $($list:ty),*) => {$(
        impl<T: Respan> Respan for $list {
            fn respan(&mut self, to: Span) {
                self.iter_mut().for_each(|each| each.respan(to));
            }
        }
    )*};
    (structs $($node:ident: $($field:ident)*;)*) => {$(
        impl Respan for $node {
            fn respan(&mut self, to: Span) {
                self.span = to;
                $(self.$field.respan(to);)*
            }
        }
    )*};
    (enums $($node:ident: $($variant:ident)*;)*) => {$(
        impl Respan for $node {
            fn respan(&mut self, to: Span) {
                match self {
                    $(Self::$variant(inner) => inner.respan(to),)*
                }
            }
        }
    )*};
}

respan!(texts Mark, Name, SectionName, StringLiteral, Word);
respan!(lists[T], Option<T>, Vec<T>);

respan! { structs
    Address: array base offset;
    Alias: alias aliasee;
    Align: ;
    Attribute: ;
    AttributeList: attributes;
    Binary: left right;
    CallPrototype: label returns params directives;
    Component: register selector;
    Conditional: condition then otherwise;
    DebugAddress: base;
    Field: name value;
    FieldList: fields;
    Float: ;
    FunctionDirective: kind;
    Guard: predicate;
    InitializerList: elements;
    Inlined: function_name;
    Integer: ;
    Label: name;
    LineMarker: path;
    List: elements;
    ListedTarget: name;
    Loc: inlined;
    Masked: mask value;
    Negated: operand;
    Offset: base offset;
    Parameter: storage pointer name;
    Parenthesized: inner;
    Pointer: ;
    Pragma: strings;
    Storage: leading qualifiers vendor_space vendor_type;
    SymbolAddress: name offset;
    TargetDirective: names;
    TargetList: label targets;
    Tokens: pieces;
    Unary: operand;
    Variable: name initializer;
    VariableDeclaration: storage variables;
    Vector: elements;
    VendorDirective: word values;
}

respan! { enums
    DebugSymbol: Name Section;
    DirectiveValue: Constant String Name Word;
    Expr: Integer Float WarpSize Unary Binary Conditional Parenthesized;
    FieldValue: Constant Word;
    Initializer: Constant Address Masked List Fields;
    Operand: Name Constant Sink Component Offset Not Minus Address Vector List Tokens;
    Piece: Name Mark;
    Qualifier: Align Attributes;
}

impl Respan for Span {
    fn respan(&mut self, to: Span) {
        *self = to;
    }
}

impl<T: Respan + ?Sized> Respan for Box<T> {
    fn respan(&mut self, to: Span) {
        T::respan(self, to);
    }
}

impl Respan for Packed<Initializer> {
    fn respan(&mut self, to: Span) {
        let mut elements = Vec::from_iter(self.iter().map(|each| each.into_owned()));
        elements.respan(to);
        *self = Self::from_iter(elements);
    }
}

impl Respan for DirectiveKind {
    fn respan(&mut self, to: Span) {
        match self {
            Self::Pragma(strings) => strings.respan(to),
            Self::Vendor(directive) => directive.respan(to),
            _ => {}
        }
    }
}

/// All but the instruction within a [`Guarded`](crate::Guarded), of which a tree knows nothing.
impl<I> Respan for Statement<I> {
    fn respan(&mut self, to: Span) {
        match self {
            Self::Instruction(guarded) => {
                guarded.span = to;
                guarded.guard.respan(to);
            }
            Self::Block(block) => {
                block.span = to;
                block.statements.respan(to);
            }
            Self::Prototype(function) => {
                let Function { attributes, returns, name, params, directives, span, .. } =
                    &mut **function;
                let parts: [&mut dyn Respan; 6] =
                    [attributes, returns, name, params, directives, span];
                parts.into_iter().for_each(|part| part.respan(to));
            }
            Self::Label(label) => label.respan(to),
            Self::Variables(declaration) => declaration.respan(to),
            Self::Loc(loc) | Self::LocIntermediate(loc) => loc.respan(to),
            Self::Pragma(pragma) => pragma.respan(to),
            Self::BranchTargets(list) | Self::CallTargets(list) => list.respan(to),
            Self::CallPrototype(prototype) => prototype.respan(to),
            Self::Alias(alias) => alias.respan(to),
            Self::Target(target) => target.respan(to),
            Self::LineMarker(marker) => marker.respan(to),
            Self::Vendor(directive) => directive.respan(to),
        }
    }
}
