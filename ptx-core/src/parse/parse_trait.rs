//! The trait of the nodes that can be read, and reading one from a whole text.

use super::cursor::Parser;
use crate::diagnostic::{Code, Diagnostic, Result};

/// A node that can be read from PTX text. The nodes of this library also implement `FromStr`, which
/// reads one that makes up a whole text.
///
/// Derive it, or implement it with the methods of [`Parser`]. The manual's page on deriving shows both.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no PTX syntax",
    note = "derive `Parse` for it; or for a modifier such as `Type`, put `#[parse(modifier)]` on the field"
)]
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
        let node = self.within_size_limit().and_then(|()| T::parse(self));
        // Finding the line takes a pass over the text, and most errors of an attempt are never shown.
        node.map_err(|error| {
            if self.attempts > 0 {
                error
            } else {
                self.or_further(error).located(self.lexer.source())
            }
        })
    }
}

/// Reads a text that holds one node and nothing else.
///
/// # Errors
/// The text is not a `T`, or goes on after one.
pub fn parse_whole<T: Parse>(source: &str) -> Result<T> {
    Parser::new(source).whole()
}

impl Parser<'_> {
    /// Reads a node that is all of the text.
    pub(crate) fn whole<T: Parse>(self) -> Result<T> {
        self.all(Self::parse)
    }

    pub(super) fn all<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let node = read(&mut self)?;
        if !self.is_empty() {
            return Err(self
                .or_further(self.unexpected("the end of the text"))
                .located(self.source));
        }
        if let Some(&line) = self.hash_lines.front() {
            let message = "a line that starts with `#` can only stand in a module or a block";
            return Err(Diagnostic::error(Code::Preprocessor, line, message).located(self.source));
        }
        Ok(node)
    }
}
