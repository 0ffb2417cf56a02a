//! What can fill a hole: only nodes, and a node prints as text that is just itself.

use super::Filling;
use crate::isa::{Modifier, Version};
use crate::print::{Printer, Unparse};
use crate::query::InstructionSet;
use crate::tree::{
    Address, Block, Component, Expr, Float, Function, Guard, Guarded, Integer, Item, Label, List,
    Loc, Name, Offset, Operand, Parameter, Pragma, Statement, Statements, StringLiteral,
    VariableDeclaration, Vector, VendorDirective,
};

/// A value for a hole that takes a `Kind`. `Hole` is named like the variable, for the compiler's message.
/// `Via` is inferred. It keeps the impl for references apart from those for any modifier or instruction.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot fill the hole `#{Hole}`",
    label = "the hole takes `{Kind}`",
    note = "a hole takes nodes, never text; `Name::new` and `str::parse` make them",
    note = "a hole names one variable; for a field such as `s.d`, write `#d` and pass `d = s.d` after the text"
)]
pub trait Fills<Kind, Hole, Via = ()> {
    fn fill(&self, variable: &str, out: &mut Printer);
}

#[diagnostic::do_not_recommend]
impl<K, H, V, T: Fills<K, H, V> + ?Sized> Fills<K, H, (V,)> for &T {
    fn fill(&self, variable: &str, out: &mut Printer) {
        T::fill(self, variable, out);
    }
}

pub enum AnOperand {}
pub enum AValueAndNoAddress {}
pub enum AName {}
pub enum AConstant {}
pub enum AModifier {}
pub enum AGuard {}
pub enum AParameter {}
pub enum AStringLiteral {}
pub enum AVersion {}
pub enum AnInstruction {}
pub enum ANode {}
pub enum SomeStatements {}
pub enum SomeItems {}

impl Filling {
    /// The name of its type above.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Operand => "AnOperand",
            Self::Value => "AValueAndNoAddress",
            Self::Instruction => "AnInstruction",
            Self::Node => "ANode",
            Self::Name => "AName",
            Self::Constant => "AConstant",
            Self::Modifier => "AModifier",
            Self::Guard => "AGuard",
            Self::Parameter => "AParameter",
            Self::String => "AStringLiteral",
            Self::Version => "AVersion",
            Self::Statements => "SomeStatements",
            Self::Items => "SomeItems",
        }
    }
}

/// For each list of kinds and each list of types: how such a value prints in such a hole.
macro_rules! fills {
    ($($($kind:ty),*: $nodes:tt => $print:expr;)*) => {$($(fills!(@ $kind, $nodes, $print);)*)*};
    (@ $kind:ty, [$($node:ty $(where [$($generics:tt)*])?),*], $print:expr) => {$(
        #[diagnostic::do_not_recommend]
        impl<H, $($($generics)*)?> Fills<$kind, H> for $node {
            fn fill(&self, _: &str, out: &mut Printer) {
                let print: fn(&Self, &mut Printer) = $print;
                print(self, out);
            }
        }
    )*};
}

fills! {
    AnOperand, ANode: [Address] => Unparse::unparse;
    AnOperand, AValueAndNoAddress, ANode: [Vector, List, Component, Offset] => Unparse::unparse;
    AnOperand, AValueAndNoAddress, ANode, AName: [Name] => Unparse::unparse;
    AnOperand, AValueAndNoAddress, ANode: [Operand] => |operand, out| match operand {
        Operand::Constant(expr) => out.binding(expr, u8::MAX),
        other => other.unparse(out),
    };
    AnOperand, AValueAndNoAddress, ANode, AConstant: [Integer, Float, i32, u32, i64, u64] => Unparse::unparse;
    AnOperand, AValueAndNoAddress, ANode, AConstant: [i8, u8, i16, u16] => |value, out| i32::from(*value).unparse(out);
    AnOperand, AValueAndNoAddress, ANode, AConstant: [usize] => |value, out| (*value as u64).unparse(out);
    AnOperand, AValueAndNoAddress, ANode, AConstant: [f32, f64] => |value, out| Float::from(*value).unparse(out);
    // It keeps its value beside an operator.
    AnOperand, AValueAndNoAddress, ANode, AConstant: [Expr] => |expr, out| out.binding(expr, u8::MAX);
    AModifier: [M where [M: Modifier]] => |modifier, out| out.push(modifier.word());
    AGuard: [Guard, Box<Guard>] => |guard, out| Guard::unparse(guard, out);
    AGuard: [Name] => |name, out| Guard::when(name.clone()).unparse(out);
    AParameter, ANode: [Parameter] => Unparse::unparse;
    AStringLiteral, ANode: [StringLiteral] => |string, out| out.push(&format!("\"{}\"", string.as_str()));
    AVersion, ANode: [Version] => |version, out| out.push(&version.to_string());
    AnInstruction, SomeStatements, ANode: [I where [I: InstructionSet]] => on_own_lines;
    SomeStatements, ANode: [Guarded<I> where [I: Unparse], Statement<I> where [I: Unparse], Statements<I> where [I: Unparse]] => on_own_lines;
    SomeStatements, ANode: [Block<I> where [I: Unparse], Label, Loc] => on_own_lines;
    SomeItems, ANode: [Item<I> where [I: Unparse], Function<I> where [I: Unparse]] => on_own_lines;
    SomeStatements, SomeItems, ANode: [Pragma, VariableDeclaration, VendorDirective] => on_own_lines;
}

fn on_own_lines(node: &impl Unparse, out: &mut Printer) {
    out.push(&format!("\n{}\n", node.to_text()));
}

/// The kinds of hole that may stay empty.
macro_rules! optional {
    ($($kind:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<H, V, T: Fills<$kind, H, V>> Fills<$kind, H, Option<V>> for Option<T> {
            fn fill(&self, variable: &str, out: &mut Printer) {
                self.iter().for_each(|each| each.fill(variable, out));
            }
        }
    )*};
}

optional!(AModifier, AGuard, SomeStatements, SomeItems, ANode);

/// A flag, whose word is the name of the variable.
#[diagnostic::do_not_recommend]
impl<H> Fills<AModifier, H, bool> for bool {
    fn fill(&self, variable: &str, out: &mut Printer) {
        if *self {
            out.push(&format!(".{variable}"));
        }
    }
}
