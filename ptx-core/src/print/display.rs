//! `Display` for the nodes, by way of `Unparse`.

use std::fmt;

use super::printer::Unparse;
use crate::declaration::Unknown;
use crate::tree::{
    Address, Block, Expr, Float, Function, FunctionDirective, Guard, Guarded, Initializer, Integer,
    Item, List, Module, Name, Operand, Parameter, Statement, Statements, Storage,
    VariableDeclaration, Vector,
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
display!(Block<I>, Function<I>, Item<I>, Module<I>, Statement<I>, Statements<I>);
