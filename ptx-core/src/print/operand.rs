//! Names and operands.

use super::parts::{put, syntax};
use super::printer::{Printer, Unparse};
use crate::tree::{Address, Component, List, Name, Offset, Operand, Vector};

syntax! {
    Name |name| name.as_str();
    Component |part| part.register, ".", part.selector;
    Offset |sum| sum.base, "+", sum.offset;
    Vector |vector| "{", vector.elements, "}";
    List |list| "(", list.elements, ")";
}

impl Unparse for Operand {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::Name(name) => out.push(name),
            Self::Constant(expr) => expr.unparse(out),
            Self::Sink(_) => out.push("_"),
            Self::Component(component) => component.unparse(out),
            Self::Offset(sum) => sum.unparse(out),
            Self::Not(negated) => put!(out, "!", negated.operand),
            Self::Minus(negated) => put!(out, "-", negated.operand),
            Self::Address(address) => address.unparse(out),
            Self::Vector(vector) => vector.unparse(out),
            Self::List(list) => list.unparse(out),
            Self::Tokens(tokens) => tokens.unparse(out),
        }
    }
}

impl Unparse for Address {
    fn unparse(&self, out: &mut Printer) {
        put!(out, self.array, "[", self.base);
        if self.base.is_some() && self.offset.is_some() {
            out.push("+");
        }
        put!(out, self.offset, if self.unified { "].unified" } else { "]" });
    }
}
