//! Where a directive can start something, and the errors for one that is astray or misspelt.

use crate::declaration::directives::standard;
use crate::declaration::directives::table::{DirectiveTable, Standing};
use crate::declaration::table::StandIn;
use crate::diagnostic::{Code, Diagnostic, clipped, nearest};
use crate::isa::{Modifier, Type};
use crate::parse::cursor::Parser;
use crate::text::Kind;

/// What a directive can start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    Module,
    Body,
    /// The top level of a module, or a body.
    Either,
    Labelled,
    Signature,
}

impl Parser<'_> {
    fn table(&self, word: &str) -> Option<&'static DirectiveTable> {
        self.set.and_then(|set| set.directive(word)).or_else(|| standard::named(word))
    }

    /// Where the directive or the state space of this word, NVIDIA's or a vendor's, can start something.
    pub(crate) fn home(&self, word: &str) -> Option<Home> {
        let Some(DirectiveTable { places, .. }) = self.table(word) else {
            return matches!(self.stand_in(word), Some(StandIn::Space(_))).then_some(Home::Either);
        };
        Some(match (places.contains(&Standing::Module), places.contains(&Standing::Body), places) {
            (true, true, _) => Home::Either,
            (true, false, _) => Home::Module,
            (false, true, _) => Home::Body,
            (.., [Standing::Labelled]) => Home::Labelled,
            (.., [Standing::Declaration]) => return None,
            _ => Home::Signature,
        })
    }

    pub(crate) fn starts_item(&self) -> bool {
        matches!(self.home(self.text()), Some(Home::Module | Home::Either))
    }

    /// The error for a token that is not `expected`, and that may be a directive astray or misspelt.
    #[cold]
    pub(crate) fn bad_directive(&self, expected: &str) -> Diagnostic {
        let word = self.text();
        let misplaced =
            |rule: &str| Diagnostic::error(Code::Misplaced, self.span, format!("`{word}` {rule}"));
        match self.home(word) {
            Some(Home::Module) if self.depth > 0 => misplaced("cannot stand in a function"),
            Some(Home::Body) if self.depth > 0 => self.unexpected(expected),
            Some(Home::Body | Home::Labelled | Home::Signature) => match self.table(word) {
                Some(table) => table.misplaced(self.span),
                None => self.unexpected(expected),
            },
            None if Type::from_word(word).is_some() || self.stand_in(word).is_some() => {
                misplaced("needs a state space before it, such as `.reg`")
            }
            None if self.kind == Kind::Directive => {
                let directives = self.set.iter().flat_map(|set| &set.directives);
                let words = self.set.iter().flat_map(|set| &set.words).map(|each| each.word);
                let standard = standard::STANDARD.iter().map(|directive| directive.word);
                let known = standard.chain(directives.map(|each| each.word)).chain(words);
                let message = format!("unknown directive {}", clipped(word));
                Diagnostic::error(Code::UnknownDirective, self.span, message)
                    .meaning(nearest(word, &mut known.filter(|_| !self.is_flooded())))
            }
            _ => self.unexpected(expected),
        }
    }
}
