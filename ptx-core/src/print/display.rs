//! `Display` for the nodes, by way of `Unparse`.

use std::fmt;

use super::printer::Unparse;
use crate::declaration::Unknown;
use crate::tree::{
    Address, AddressSize, Alias, Attribute, Block, CallPrototype, Component, Data, DebugAddress,
    Dwarf, Expr, File, Float, Function, FunctionDirective, Guard, Guarded, Initializer, Integer,
    IntermediateSource, Item, Label, LineMarker, List, Loc, MetadataSection, Module, Name, Offset,
    Operand, Parameter, Pragma, Section, Statement, Statements, Storage, TargetDirective, Tokens,
    Variable, VariableDeclaration, Vector, VendorDirective, VersionDirective,
};

/// `Display` for any node. The generated impls call this.
pub fn display(node: &impl Unparse, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.pad(&node.to_text())
}

/// Implements `Display` through [`Unparse`].
macro_rules! display {
    ($($node:ident $(<$set:ident>)?),*) => {$(
        impl$(<$set: Unparse>)? fmt::Display for $node$(<$set>)? {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                display(self, f)
            }
        }
    )*};
}

display!(Address, Expr, Float, Guard, Guarded<I>, Integer, List, Name, Operand, Unknown, Vector);
display!(FunctionDirective, Initializer, Parameter, Storage, VariableDeclaration);
display!(AddressSize, Alias, Attribute, CallPrototype, Component, Label, Offset, Pragma, Tokens);
display!(Data, DebugAddress, Dwarf, File, IntermediateSource, LineMarker, Loc, MetadataSection);
display!(Section, TargetDirective, Variable, VendorDirective, VersionDirective);
display!(Block<I>, Function<I>, Item<I>, Module<I>, Statement<I>, Statements<I>);
