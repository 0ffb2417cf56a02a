//! What every instruction offers, standard or not.

mod effect;
mod syntax;
mod unknown;

pub use effect::{Access, Flow, Memory, Role};
pub use syntax::Syntax;
pub use unknown::Unknown;

use std::fmt::{Debug, Display};
use std::hash::Hash;

use crate::declaration::Member;
use crate::diagnostic::Code;
use crate::parse::parse_whole;
use crate::{Diagnostic, Parse, Spanned, Unparse};

/// An instruction set: an enum marked `#[ptx]`, or a single declared struct.
///
/// Only `#[ptx]` implements it. Its methods answer from the instruction's declaration, so they work
/// alike for NVIDIA's instructions and a vendor's.
pub trait InstructionSet: Member + Parse + Unparse + Spanned + Clone + Debug + Display + Eq + Hash {
    /// The declarations of the set, in order of priority.
    fn syntax() -> impl Iterator<Item = Syntax> {
        Self::__set().index().entries.iter().map(|entry| Syntax(entry.declaration))
    }

    /// Applies the parser's rules to a value that was built or changed in code.
    ///
    /// # Errors
    /// Its text would be refused, or would read back as another value.
    fn validate(&self) -> Result<(), Diagnostic> {
        let text = self.to_text();
        match parse_whole::<Self>(&text) {
            Ok(read) if read == *self => Ok(()),
            Ok(_) => {
                let message = format!("`{text}` would read back as another instruction");
                Err(Diagnostic::error(Code::IllegalCombination, self.span(), message))
            }
            Err(error) => Err(error.moved_to(self.span())),
        }
    }
}
