//! Names, operands and constant expressions.

use super::parts::{put, syntax};
use super::printer::{Printer, Unparse};
use crate::tree::{
    Address, Component, Expr, Float, FloatFormat, Integer, List, Name, Offset, Operand, Radix,
    Vector,
};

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

const PREFIX: u8 = u8::MAX;

impl Unparse for Integer {
    fn unparse(&self, out: &mut Printer) {
        if self.is_negative() {
            out.push("-");
        }
        let digits = self.magnitude();
        match self.radix() {
            Radix::Decimal => out.number(digits),
            Radix::Hexadecimal => out.format(format_args!("0x{digits:X}")),
            Radix::Octal => out.format(format_args!("0{digits:o}")),
            Radix::Binary => out.format(format_args!("0b{digits:b}")),
        }
        if self.is_unsigned() {
            out.push("U");
        }
    }
}

impl Unparse for Float {
    fn unparse(&self, out: &mut Printer) {
        let value = self.value();
        match self.format {
            FloatFormat::Single => out.format(format_args!("0f{:08X}", self.bits)),
            // `Debug` gives the shortest text that reads back exactly, and never a bare integer.
            FloatFormat::Decimal if value.is_normal() || value == 0.0 => {
                out.format(format_args!("{value:?}"))
            }
            FloatFormat::Decimal | FloatFormat::Double => {
                out.format(format_args!("0d{:016X}", self.bits))
            }
        }
    }
}

impl Unparse for Expr {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::Integer(integer) => integer.unparse(out),
            Self::Float(float) => float.unparse(out),
            Self::WarpSize(_) => out.push("WARP_SZ"),
            Self::Unary(unary) => {
                out.push(unary.op.word());
                out.binding(&unary.operand, PREFIX);
            }
            Self::Binary(binary) => {
                let precedence = binary.op.precedence();
                out.binding(&binary.left, precedence);
                put!(out, " ", binary.op.word(), " ");
                out.binding(&binary.right, precedence + 1);
            }
            Self::Conditional(choice) => {
                out.binding(&choice.condition, 1);
                put!(out, " ? ", choice.then, " : ", choice.otherwise);
            }
            Self::Parenthesized(outer) => put!(out, "(", outer.inner, ")"),
        }
    }
}

impl Printer {
    /// Appends an expression so that it binds at least this tightly. A parsed tree has its own
    /// parentheses, but one changed in code may need more to keep its value.
    pub(crate) fn binding(&mut self, expr: &Expr, needed: u8) {
        let precedence = match expr {
            Expr::Binary(binary) => binary.op.precedence(),
            Expr::Conditional(_) => 0,
            _ => PREFIX,
        };
        if precedence < needed { put!(self, "(", expr, ")") } else { expr.unparse(self) }
    }
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Unparse for $ty {
            fn unparse(&self, out: &mut Printer) {
                Integer::from(*self).unparse(out);
            }
        }
    )*};
}

integers!(i32, i64, u32, u64);

macro_rules! narrow_integers {
    ($($ty:ty),*) => {$(
        impl Unparse for $ty {
            fn unparse(&self, out: &mut Printer) {
                i32::from(*self).unparse(out);
            }
        }
    )*};
}

narrow_integers!(i8, i16, u8, u16);
