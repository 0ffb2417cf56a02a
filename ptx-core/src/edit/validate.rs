//! Checking that a tree built or changed in code is one that the parser could have made.

use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::parse::{Parse, parse_whole};
use crate::print::Unparse;
use crate::query::InstructionSet;
use crate::text::Spanned;
use crate::tree::{Function, Module, Statement};

macro_rules! validate {
    ($($node:ident),*) => {$(
        impl<I: InstructionSet> $node<I> {
            /// Applies the parser's rules to a tree that was built or changed in code. Names and types
            /// are left to [`Module::check`].
            ///
            /// # Errors
            /// Its text would be refused, or would read back as another tree.
            pub fn validate(&self) -> Result<(), Diagnostic> {
                validate(self, |read| self.walk().zip(read.walk()).find(differ).map(|(ours, _)| ours))
            }
        }
    )*};
}

validate!(Function, Module);

fn differ<I: PartialEq>(pair: &(&Statement<I>, &Statement<I>)) -> bool {
    !matches!(pair, (Statement::Block(_), Statement::Block(_))) && pair.0 != pair.1
}

/// A built node has no span, so the errors quote its text.
fn validate<'a, T, I>(
    node: &T,
    culprit: impl FnOnce(&T) -> Option<&'a Statement<I>>,
) -> Result<(), Diagnostic>
where
    T: Parse + Unparse + Spanned + PartialEq,
    I: InstructionSet + 'a,
{
    let text = node.to_text();
    let read = parse_whole::<T>(&text).map_err(|error| {
        let line = text.lines().nth(error.line().unwrap_or(1) - 1).unwrap_or_default();
        error.quoting(line.trim()).moved_to(node.span())
    })?;
    if read == *node {
        return Ok(());
    }
    let (span, what) = match culprit(&read) {
        Some(statement) => (statement.span(), format!("`{}`", clipped(statement.to_text().trim()))),
        None => (node.span(), "a declaration or a directive".to_owned()),
    };
    let message = format!("{what} would read back as something else");
    Err(Diagnostic::error(Code::NoRoundTrip, span, message))
}
