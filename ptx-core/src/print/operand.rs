//! Names and operands.

use super::printer::{Printer, Unparse};
use crate::tree::{Address, Component, List, Name, Offset, Operand, Vector};

impl Unparse for Name {
    fn unparse(&self, out: &mut Printer) {
        out.push(self);
    }
}

impl Unparse for Operand {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::Name(name) => out.push(name),
            Self::Constant(expr) => expr.unparse(out),
            Self::Sink(_) => out.push("_"),
            Self::Component(component) => component.unparse(out),
            Self::Offset(sum) => sum.unparse(out),
            Self::Not(negated) => {
                out.push("!");
                negated.operand.unparse(out);
            }
            Self::Minus(negated) => {
                out.push("-");
                negated.operand.unparse(out);
            }
            Self::Address(address) => address.unparse(out),
            Self::Vector(vector) => vector.unparse(out),
            Self::List(list) => list.unparse(out),
            Self::Tokens(tokens) => tokens.unparse(out),
        }
    }
}

impl Unparse for Component {
    fn unparse(&self, out: &mut Printer) {
        out.push(&self.register);
        out.push(".");
        out.push(&self.selector);
    }
}

impl Unparse for Offset {
    fn unparse(&self, out: &mut Printer) {
        out.push(&self.base);
        out.push("+");
        self.offset.unparse(out);
    }
}

impl Unparse for Address {
    fn unparse(&self, out: &mut Printer) {
        if let Some(array) = &self.array {
            out.push(array);
        }
        out.push("[");
        if let Some(base) = &self.base {
            out.push(base);
        }
        if let Some(offset) = &self.offset {
            if self.base.is_some() {
                out.push("+");
            }
            offset.unparse(out);
        }
        out.push(if self.unified { "].unified" } else { "]" });
    }
}

impl Unparse for Vector {
    fn unparse(&self, out: &mut Printer) {
        out.push("{");
        out.list(&self.elements);
        out.push("}");
    }
}

impl Unparse for List {
    fn unparse(&self, out: &mut Printer) {
        out.push("(");
        out.list(&self.elements);
        out.push(")");
    }
}
