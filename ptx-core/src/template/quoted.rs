//! What the output of `ptx-quote` calls. Only nodes can fill a hole, and a node prints as text that is just itself.

#![allow(missing_docs)]

use std::marker::PhantomData;

use super::builder::Template;
use super::filled::Headless;
use super::fragment::Shape;
pub use super::parsed::Filling;
use crate::diagnostic::Diagnostic;
use crate::isa::{Modifier, Version};
use crate::parse::{Parse, parse_whole};
use crate::print::{Printer, Unparse};
use crate::query::InstructionSet;
use crate::text::{Span, Spanned};
use crate::tree::{
    Address, Block, Component, Expr, Float, Function, Guard, Guarded, Integer, Item, Label, List,
    Loc, Module, Name, Offset, Operand, Parameter, Pragma, Statement, Statements, StringLiteral,
    VariableDeclaration, Vector,
};

/// A value for a hole that takes a `Kind`. `Hole` is named like the variable, for the compiler's message.
/// `Via` is inferred. It keeps the impl for references apart from those for any modifier or instruction.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot fill the hole `#{Hole}`",
    label = "the hole takes `{Kind}`",
    note = "a hole takes nodes, never text; `Name::new` and `str::parse` make them"
)]
pub trait Fills<Kind, Hole, Via = ()> {
    fn fill(&self, out: &mut Printer);
}

#[diagnostic::do_not_recommend]
impl<K, H, V, T: Fills<K, H, V> + ?Sized> Fills<K, H, (V,)> for &T {
    fn fill(&self, out: &mut Printer) {
        T::fill(self, out);
    }
}

pub enum AnOperand {}
pub enum AName {}
pub enum AConstant {}
pub enum AModifier {}
pub enum AGuard {}
pub enum AParameter {}
pub enum AStringLiteral {}
pub enum AVersion {}
pub enum SomeStatements {}
pub enum SomeItems {}

impl Filling {
    /// The name of its type above.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Operand => "AnOperand",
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

macro_rules! fills {
    ($($kind:ty: $($node:ty $([$($generics:tt)*])?),* => |$value:ident, $out:ident| $print:expr;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl<H, $($($generics)*)?> Fills<$kind, H> for $node {
            fn fill(&self, $out: &mut Printer) {
                let $value = self;
                $print
            }
        }
    )*)*};
}

fills! {
    AnOperand: Name, Address, Vector, List, Component, Offset, Integer, Float, i32, u32, i64, u64 => |node, out| node.unparse(out);
    AnOperand: Expr, f32, f64, i8, u8, i16, u16, usize => |value, out| Fills::<AConstant, H>::fill(value, out);
    AnOperand: Operand => |operand, out| match operand {
        Operand::Constant(expr) => Fills::<AConstant, H>::fill(expr, out),
        other => other.unparse(out),
    };
    AConstant: Integer, Float, i32, u32, i64, u64 => |node, out| node.unparse(out);
    AConstant: i8, u8, i16, u16 => |value, out| i32::from(*value).unparse(out);
    AConstant: usize => |value, out| (*value as u64).unparse(out);
    AConstant: f32, f64 => |value, out| Float::from(*value).unparse(out);
    // It keeps its value beside an operator.
    AConstant: Expr => |expr, out| out.binding(expr, u8::MAX);
    AName: Name => |name, out| name.unparse(out);
    AModifier: M [M: Modifier] => |modifier, out| out.push(modifier.word());
    AGuard: Guard => |guard, out| guard.unparse(out);
    AGuard: Name => |name, out| Guard::when(name.clone()).unparse(out);
    AParameter: Parameter => |parameter, out| parameter.unparse(out);
    AStringLiteral: StringLiteral => |string, out| out.push(&format!("\"{}\"", string.as_str()));
    AVersion: Version => |version, out| out.push(&version.to_string());
    SomeStatements: I [I: InstructionSet], Guarded<I> [I: Unparse], Statement<I> [I: Unparse], Statements<I> [I: Unparse],
        Block<I> [I: Unparse], Label, Loc, Pragma, VariableDeclaration => |node, out| out.push(&format!("\n{}\n", node.to_text()));
    SomeItems: Item<I> [I: Unparse], Function<I> [I: Unparse], Pragma, VariableDeclaration => |node, out| out.push(&format!("\n{}\n", node.to_text()));
    AModifier: Option<T> [T: Fills<AModifier, H>] => |value, out| value.iter().for_each(|each| each.fill(out));
    AGuard: Option<T> [T: Fills<AGuard, H>] => |value, out| value.iter().for_each(|each| each.fill(out));
    AGuard: Box<Guard> => |guard, out| guard.unparse(out);
}

/// The text of a template, as it is being filled.
#[derive(Default)]
pub struct Quoted(Printer);

impl Quoted {
    pub fn text(mut self, text: &str) -> Self {
        self.0.push(text);
        self
    }

    pub fn hole<K, H, V>(mut self, _: PhantomData<(K, H)>, value: &impl Fills<K, H, V>) -> Self {
        value.fill(&mut self.0);
        self
    }

    pub fn list<K, H, V>(
        mut self,
        _: PhantomData<(K, H)>,
        values: impl Iterator<Item: Fills<K, H, V>>,
        separator: &str,
    ) -> Self {
        for (index, value) in values.enumerate() {
            self.0.push(if index > 0 { separator } else { "" });
            value.fill(&mut self.0);
        }
        self
    }

    pub fn instruction<I: InstructionSet>(self) -> Result<I, Diagnostic> {
        self.finish::<I, _>(Shape::Instruction)
    }

    pub fn guarded<I: InstructionSet>(self) -> Result<Guarded<I>, Diagnostic> {
        self.finish::<I, _>(Shape::Instruction)
    }

    pub fn statements<I: InstructionSet>(self) -> Result<Statements<I>, Diagnostic> {
        self.finish::<I, _>(Shape::Statements)
    }

    pub fn function<I: InstructionSet>(self) -> Result<Function<I>, Diagnostic> {
        self.finish::<I, _>(Shape::Function)
    }

    pub fn items<I: InstructionSet>(self) -> Result<Vec<Item<I>>, Diagnostic> {
        self.finish::<I, _>(Shape::Items).map(|Headless(module)| module.items)
    }

    pub fn module<I: InstructionSet>(self) -> Result<Module<I>, Diagnostic> {
        self.finish::<I, _>(Shape::Module)
    }

    /// Checks the text again, now that it has no holes, and reads it.
    fn finish<I: InstructionSet, T: Parse>(self, shape: Shape) -> Result<T, Diagnostic> {
        let text = self.0.finish();
        let faults = Template::new(shape).text(&text, Span::new(0..text.len())).check::<I>();
        let verdict =
            faults.into_iter().find(Diagnostic::is_error).map_or_else(|| parse_whole(&text), Err);
        verdict.map_err(|error| {
            let before = text.get(..error.span().range().start).unwrap_or_default();
            let line = before.rfind('\n').map_or(0, |at| at + 1);
            error
                .moved_to(Span::default())
                .quoting(text[line..].lines().next().unwrap_or_default().trim())
        })
    }
}
