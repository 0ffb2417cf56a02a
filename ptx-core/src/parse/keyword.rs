//! Which directive stands where, for messages and for finding the way after an error.

use super::cursor::Parser;
use crate::diagnostic::{Code, Diagnostic, clipped, nearest};
use crate::isa::{Modifier, Type};
use crate::lexer::Kind;

/// What a directive belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    Module,
    Body,
    /// The top level of a module, or a body.
    Either,
    /// A body, after a label.
    Labelled,
    /// Between the parameters and the body.
    Signature,
}

const DIRECTIVES: &[(Home, &[&str])] = &[
    (
        Home::Module,
        &[
            ".version",
            ".address_size",
            ".entry",
            ".file",
            ".section",
            ".nv_intermediate_source_section",
            ".metadata_section",
            "@@DWARF",
        ],
    ),
    (Home::Body, &[".loc", ".loc_intermediate"]),
    (
        Home::Either,
        &[
            ".target",
            ".func",
            ".alias",
            ".pragma",
            ".extern",
            ".visible",
            ".weak",
            ".common",
            ".align",
            ".attribute",
            ".reg",
            ".param",
            ".local",
            ".shared",
            ".global",
            ".const",
            ".tex",
        ],
    ),
    (Home::Labelled, &[".branchtargets", ".calltargets", ".callprototype"]),
    (
        Home::Signature,
        &[
            ".maxnreg",
            ".local_maxnreg",
            ".maxntid",
            ".reqntid",
            ".minnctapersm",
            ".maxnctapersm",
            ".reqnctapercluster",
            ".explicitcluster",
            ".maxclusterrank",
            ".blocksareclusters",
            ".minperctamemory",
            ".noreturn",
            ".abi_preserve",
            ".abi_preserve_control",
            ".language",
        ],
    ),
];

pub(super) fn home(word: &str) -> Option<Home> {
    DIRECTIVES.iter().find(|(_, words)| words.contains(&word)).map(|(home, _)| *home)
}

impl Parser<'_> {
    pub(super) fn starts_item(&self) -> bool {
        matches!(home(self.text()), Some(Home::Module | Home::Either))
    }

    /// The error for a token that is not `expected`, and that may be a directive astray or misspelt.
    #[cold]
    pub(super) fn bad_directive(&self, expected: &str) -> Diagnostic {
        let word = self.text();
        let misplaced =
            |rule: &str| Diagnostic::error(Code::Misplaced, self.span, format!("`{word}` {rule}"));
        match home(word) {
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
            None if Type::from_word(word).is_some() => {
                misplaced("needs a state space before it, such as `.reg`")
            }
            None if self.kind == Kind::Directive => {
                let known = DIRECTIVES.iter().flat_map(|(_, words)| words.iter().copied());
                let message = match nearest(word, &mut known.filter(|_| !self.is_flooded())) {
                    Some(meant) => format!("unknown directive {word}; did you mean {meant}?"),
                    None => format!("unknown directive {}", clipped(word)),
                };
                Diagnostic::error(Code::UnknownDirective, self.span, message)
            }
            _ => self.unexpected(expected),
        }
    }
}
