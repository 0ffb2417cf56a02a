//! The places of a file that have an `asm` statement, and what was read there.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;
use std::ops::Range;

use super::statement::Statement;
use super::text::budget::Exhausted;
use super::text::token::{Kind, Token};

/// Why a statement was not checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Text,
    Operands,
    Unclosed,
    Dropped,
    Quoted,
    FreeText,
    Foreign,
    Limit,
}

impl Skip {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Text => "its text is not known without running the compiler or the program",
            Self::Operands => {
                "its operands are not known without running the compiler or the program"
            }
            Self::Unclosed => "its brackets do not pair up",
            Self::Dropped => "the preprocessor drops it",
            Self::Quoted => "it is source code within a string",
            Self::FreeText => "a \"C\" operand stands for more than whole modifiers",
            Self::Foreign => "it does not look like PTX",
            Self::Limit => "the macros or names that make it are beyond the limit of expansion",
        }
    }
}

impl From<Exhausted> for Skip {
    fn from(_: Exhausted) -> Self {
        Self::Limit
    }
}

pub type Reading = Result<Statement, Skip>;

pub struct Site {
    pub keyword: Range<usize>,
    /// One for each use of the macro that it is in, and for each way in which the conditions can go.
    pub statements: Vec<Statement>,
    /// Why there is none, or why some are missing.
    pub skip: Option<Skip>,
}

#[derive(Default)]
pub struct Sites {
    /// By where they start.
    pub all: BTreeMap<usize, Site>,
    /// The whole of each statement, and of each use of a macro that makes one.
    pub extents: Vec<Range<usize>>,
    /// For the hash of each statement, its position in its site.
    seen: HashMap<u64, usize>,
}

impl Sites {
    pub fn add(&mut self, keyword: Range<usize>, reading: Reading) {
        let empty = || Site { keyword: keyword.clone(), statements: Vec::new(), skip: None };
        let site = self.all.entry(keyword.start).or_insert_with(empty);
        let statement = match reading {
            Ok(statement) => Statement { keyword, ..statement },
            Err(skip) => {
                if skip == Skip::Limit || matches!(site.skip, None | Some(Skip::Dropped)) {
                    site.skip = Some(skip);
                }
                return;
            }
        };
        let Statement { keyword, text, pieces, operands, is_volatile, clobbers_memory, .. } =
            &statement;
        let all =
            (keyword, text, pieces, operands, is_volatile, clobbers_memory, statement.faults.len());
        let hash = self.seen.hasher().hash_one(all);
        let position = *self.seen.entry(hash).or_insert(site.statements.len());
        match site.statements.get_mut(position) {
            Some(same) => same.is_built |= statement.is_built,
            None => site.statements.push(statement),
        }
    }

    /// Counts the statements of C++ in the strings among the tokens, which a program compiles as it runs.
    pub fn add_quoted(&mut self, tokens: &[Token<'_>]) {
        for token in tokens.iter().filter(|token| token.kind == Kind::String) {
            for (at, word) in token.text.match_indices("asm") {
                let rest = token.text[at + word.len()..].trim_start_matches([' ', '_']);
                let rest =
                    rest.strip_prefix("volatile").unwrap_or(rest).trim_start_matches([' ', '_']);
                let is_call = rest.strip_prefix('(').is_some_and(|rest| {
                    rest.trim_start().trim_start_matches('\\').starts_with('"')
                });
                if is_call {
                    let start = token.place.start + at;
                    self.add(start..start + word.len(), Err(Skip::Quoted));
                }
            }
        }
    }
}
