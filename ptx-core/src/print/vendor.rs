//! A vendor's directives, and operands that have a syntax of their own.

use super::printer::{Printer, Unparse};
use crate::tree::{DirectiveValue, Piece, Tokens, VendorDirective, Word};

/// Without the `;` that it has as an item or a statement.
impl Unparse for VendorDirective {
    fn unparse(&self, out: &mut Printer) {
        out.push(&self.word);
        out.push(if self.values.is_empty() { "" } else { " " });
        out.list(&self.values);
    }
}

impl Unparse for DirectiveValue {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::Constant(constant) => constant.unparse(out),
            Self::String(string) => string.unparse(out),
            Self::Name(name) => out.push(name),
            Self::Word(word) => out.push(word),
            Self::Tokens(tokens) => tokens.unparse(out),
        }
    }
}

impl Unparse for Word {
    fn unparse(&self, out: &mut Printer) {
        out.push(self);
    }
}

impl Unparse for Tokens {
    fn unparse(&self, out: &mut Printer) {
        let mut last = None;
        for piece in &self.pieces {
            if last.replace(piece).is_some_and(|last| !may_touch(last, piece)) {
                out.push(" ");
            }
            out.push(piece.text());
        }
    }
}

/// Whether two tokens stay two without a blank.
fn may_touch(first: &Piece, second: &Piece) -> bool {
    let is_bracket = |text: &str| matches!(text, "[" | "]" | "(" | ")" | "{" | "}");
    match (first.text(), second.text()) {
        (",", _) => false,
        (_, ",") | (":", _) => true,
        ("-", after) if after.starts_with(|c: char| c.is_ascii_digit()) => true,
        (before, ":") => !before.starts_with('.'),
        (_, after) if matches!(first, Piece::Name(_)) && after.starts_with('.') => {
            !after[1..].starts_with(|c: char| c.is_ascii_digit())
        }
        (before, after) => is_bracket(before) || is_bracket(after),
    }
}
