//! Directives that are astray or misspelt.

use super::cursor::Parser;
use crate::diagnostic::{Code, Diagnostic, clipped, nearest};
use crate::isa::directive::{self, Home};
use crate::isa::{Modifier, Type};
use crate::text::Kind;

impl Parser<'_> {
    pub(super) fn starts_item(&self) -> bool {
        matches!(self.home(self.text()), Some(Home::Module | Home::Either))
    }

    /// The error for a token that is not `expected`, and that may be a directive astray or misspelt.
    #[cold]
    pub(super) fn bad_directive(&self, expected: &str) -> Diagnostic {
        let word = self.text();
        let misplaced =
            |rule: &str| Diagnostic::error(Code::Misplaced, self.span, format!("`{word}` {rule}"));
        match self.home(word) {
            Some(Home::Module) if self.depth > 0 => misplaced("cannot stand in a function"),
            Some(Home::Body) if self.depth == 0 => {
                misplaced("can only stand in the body of a function")
            }
            Some(Home::Labelled) => {
                misplaced("can only stand in the body of a function, after a label")
            }
            Some(Home::Signature) => {
                misplaced("can only stand between a function's parameters and its body")
            }
            None if Type::from_word(word).is_some() || self.stand_in(word).is_some() => {
                misplaced("needs a state space before it, such as `.reg`")
            }
            None if self.kind == Kind::Directive => {
                let vendors = self.set.into_iter().flat_map(|set| {
                    set.directives
                        .iter()
                        .map(|each| each.word)
                        .chain(set.words.iter().map(|each| each.word))
                });
                let known =
                    directive::STANDARD.iter().map(|directive| directive.word).chain(vendors);
                Diagnostic::error(
                    Code::UnknownDirective,
                    self.span,
                    format!("unknown directive {}", clipped(word)),
                )
                .meaning(nearest(word, &mut known.filter(|_| !self.is_flooded())))
            }
            _ => self.unexpected(expected),
        }
    }
}
