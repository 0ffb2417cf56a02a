//! Tree to text.

mod debug;
mod expr;
mod function;
mod instruction;
mod module;
mod operand;
mod statement;
mod token;
mod variable;

use std::fmt;

pub use instruction::print_instruction;
pub use token::{Token, TokenKind};

use crate::declaration::FormCache;
use crate::{
    Address, Block, Expr, Float, Function, FunctionDirective, Guard, Guarded, Initializer,
    InstructionSet, Integer, Item, List, Module, Name, Operand, Parameter, Statement, Statements,
    Storage, VariableDeclaration, Vector,
};

/// A node that can be written as PTX. The nodes of this library also implement `Display` with it.
pub trait Unparse {
    /// Appends the node's text.
    fn unparse(&self, out: &mut Printer);

    /// The node as PTX text.
    fn to_text(&self) -> String {
        let mut out = Printer::default();
        self.unparse(&mut out);
        out.finish()
    }

    /// The node as PTX tokens, with each modifier on its own.
    fn to_tokens(&self) -> Vec<Token> {
        token::tokens(&self.to_text())
    }
}

/// The text that [`Unparse`] nodes write to.
#[derive(Default)]
pub struct Printer {
    text: String,
    forms: FormCache<Box<str>>,
    /// The blocks that are open.
    depth: usize,
}

impl Printer {
    /// Appends text as it is.
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// The text written so far.
    pub fn finish(self) -> String {
        self.text
    }

    /// Appends nodes with `, ` between them.
    fn list<T: Unparse>(&mut self, nodes: &[T]) {
        for (index, node) in nodes.iter().enumerate() {
            if index > 0 {
                self.push(", ");
            }
            node.unparse(self);
        }
    }

    fn number(&mut self, value: u64) {
        self.push(itoa::Buffer::new().format(value));
    }

    /// Appends `text` and then a number.
    fn numbered(&mut self, text: &str, value: impl Into<u64>) {
        self.push(text);
        self.number(value.into());
    }

    /// Appends a number between two texts, if there is one.
    fn enclosed(&mut self, before: &str, value: Option<impl Into<u64>>, after: &str) {
        if let Some(value) = value {
            self.numbered(before, value);
            self.push(after);
        }
    }

    /// Starts a line with this many tabs.
    fn line(&mut self, depth: usize) {
        self.text.push('\n');
        for _ in 0..depth {
            self.text.push('\t');
        }
    }

    fn format(&mut self, text: fmt::Arguments<'_>) {
        fmt::Write::write_fmt(&mut self.text, text).expect("writing to a string cannot fail");
    }
}

impl fmt::Debug for Printer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Printer").field("text", &self.text).finish_non_exhaustive()
    }
}

impl<T: Unparse + ?Sized> Unparse for Box<T> {
    fn unparse(&self, out: &mut Printer) {
        T::unparse(self, out);
    }
}

/// `Display` for any node. The generated impls call this.
pub fn display(node: &impl Unparse, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.pad(&node.to_text())
}

/// Implements `Display` through [`Unparse`].
macro_rules! display {
    ($($node:ident $(<$set:ident>)?),*) => {$(
        impl$(<$set: InstructionSet>)? fmt::Display for $node$(<$set>)? {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                display(self, f)
            }
        }
    )*};
}

display!(Address, Expr, Float, Guard, Guarded<I>, Integer, List, Name, Operand, Vector);
display!(FunctionDirective, Initializer, Parameter, Storage, VariableDeclaration);
display!(Block<I>, Function<I>, Item<I>, Module<I>, Statement<I>, Statements<I>);
