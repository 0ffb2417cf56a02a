//! A bound on the text that macros and names may stand for, which could else grow exponentially.

use super::token::Token;

/// How deep macros, their arguments and expressions may nest.
pub const DEEPEST: usize = 128;

/// The bytes that are left.
pub struct Budget(usize);

/// The budget is used up, or something nests too deep.
pub struct Exhausted;

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self(bytes)
    }

    /// For all the statements of a file.
    pub fn for_file(text: &str) -> Self {
        Self(text.len().saturating_mul(64).saturating_add(4 << 20))
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Exhausted> {
        let is_enough = bytes < self.0;
        self.0 = self.0.saturating_sub(bytes);
        if is_enough { Ok(()) } else { Err(Exhausted) }
    }

    /// Pays for reading or copying tokens.
    pub fn spend_on(&mut self, tokens: &[Token<'_>]) -> Result<(), Exhausted> {
        self.spend(1)?;
        tokens.iter().try_for_each(|token| self.spend(token.text.len() + 2))
    }
}
