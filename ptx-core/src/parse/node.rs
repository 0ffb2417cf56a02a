//! The trait of the nodes that can be read, and reading one from a whole text.

use super::cursor::Parser;
use crate::declaration::{Member, OperandType};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::span::Spanned;
use crate::tree::{
    Address, Block, Expr, Function, Guarded, Initializer, Item, Module, Name, Operand, Parameter,
    Statement, Statements, VariableDeclaration,
};

/// A node that can be read from PTX text. The nodes of this library also implement `FromStr`, which
/// reads one that makes up a whole text.
pub trait Parse: Sized {
    /// Reads the node that starts at the parser's position. Call it through [`Parser::parse`], which
    /// adds line and column to an error.
    ///
    /// # Errors
    /// The text there is not such a node.
    fn parse(parser: &mut Parser<'_>) -> Result<Self>;
}

impl Parser<'_> {
    /// Reads the next node.
    ///
    /// # Errors
    /// The text at this position is not a `T`.
    pub fn parse<T: Parse>(&mut self) -> Result<T> {
        self.within_size_limit()
            .and_then(|()| T::parse(self))
            .map_err(|error| error.located(self.source))
    }
}

/// Reads a text that holds one node and nothing else.
pub fn parse_whole<T: Parse>(source: &str) -> Result<T> {
    let mut parser = Parser::new(source);
    let node = parser.parse()?;
    if !parser.is_empty() {
        return Err(parser.unexpected("the end of the text").located(source));
    }
    if let Some(&line) = parser.hash_lines.front() {
        let message = "a line that starts with `#` can only stand in a module or a block";
        return Err(Diagnostic::error(Code::Preprocessor, line, message).located(source));
    }
    Ok(node)
}

impl Parse for Name {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.name("a name")
    }
}

impl Parse for Expr {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.expr()
    }
}

impl Parse for Operand {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.operand()
    }
}

impl Parse for Address {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let operand = parser.operand()?;
        let span = operand.span();
        Self::from_operand(operand)
            .ok_or_else(|| Diagnostic::error(Code::Syntax, span, "expected an address in brackets"))
    }
}

impl<I: Member> Parse for Guarded<I> {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let start = parser.span;
        let guard = parser.guard()?;
        let head = parser.head()?;
        let instruction = parser.instruction(head)?;
        Ok(Self { guard, instruction, span: parser.since(start) })
    }
}

/// Implements `FromStr` through [`Parse`].
macro_rules! from_str {
    ($($node:ident $(<$set:ident>)?),*) => {$(
        impl$(<$set: Member>)? std::str::FromStr for $node$(<$set>)? {
            type Err = Diagnostic;

            fn from_str(source: &str) -> Result<Self> {
                parse_whole(source)
            }
        }
    )*};
}

from_str!(Address, Expr, Initializer, Operand, Parameter, VariableDeclaration);
from_str!(Block<I>, Function<I>, Guarded<I>, Item<I>, Module<I>, Statement<I>, Statements<I>);
