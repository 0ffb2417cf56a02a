//! The head of a syntax line.

use super::mistake::Result;
use super::operands::{Piece, pieces};
use super::patterns::choices;
use super::scanner::Scanner;
use super::word::{Word, is_word_character};

pub(crate) struct Line {
    pub(crate) text: String,
    /// The part of `text` between the head and the `;`.
    pub(crate) operands: String,
    /// The opcode, then the modifiers.
    pub(crate) parts: Vec<Part>,
    /// The number of parts before a blank, if there is one.
    pub(crate) name_length: Option<usize>,
    pub(crate) pieces: Vec<Piece>,
    /// Whether the next statement stands beside it, with no line break between them.
    pub(crate) is_followed_at_once: bool,
}

/// One word of the head, or a choice of several.
pub(crate) struct Part {
    pub(crate) choices: Vec<Word>,
    /// 0 if it is required. Optional parts of one group stand together.
    pub(crate) group: usize,
    /// Whether it was written `<.x>`, and so must be a set.
    pub(crate) angled: bool,
}

pub(super) fn line(scanner: &mut Scanner<'_>) -> Result<Line> {
    // Every instruction may have a guard, which the manual shows on some.
    if scanner.eat("@") {
        scanner.eat("{!}");
        scanner.name();
        scanner.blanks();
    }
    if !scanner.rest.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return Err(scanner.expected("an opcode, a set or a fact"));
    }
    let opcode = scanner.take_word(is_word_character);
    let mut parts = vec![Part { choices: vec![opcode], group: 0, angled: false }];
    let mut name_length = None;
    while (scanner.sees(".") && !opens_set(scanner)) || scanner.sees("<") || opens_modifier(scanner)
    {
        // A line break only wraps a long head.
        let blanks = scanner.blanks();
        if !blanks.is_empty() && !blanks.contains('\n') {
            name_length.get_or_insert(parts.len());
        }
        let group = parts.len();
        if scanner.eat("<") {
            parts.push(Part { choices: vec![scanner.dotted()?], group, angled: true });
            scanner.expect(">")?;
        } else if scanner.eat("{") {
            optional(scanner, group, &mut parts)?;
        } else {
            parts.push(Part { choices: choices(scanner)?, group: 0, angled: false });
        }
    }
    if scanner.rest.starts_with(" ;") {
        name_length.get_or_insert(parts.len());
    }
    if parts.len() >= 64 {
        return Err(scanner.fault("a line has at most 63 words in its head"));
    }
    if !scanner.rest.is_empty()
        && !scanner.rest.starts_with(|c: char| c.is_whitespace() || c == ';')
    {
        return Err(
            scanner.expected("a modifier such as `.x` or `{.x}`, or a blank before the operands")
        );
    }
    let head = scanner.read().len();
    let pieces = pieces(scanner)?;
    let operands = scanner.read()[head..].trim().to_owned();
    Ok(Line {
        text: format!("{};", scanner.read()),
        operands,
        parts,
        name_length,
        pieces,
        is_followed_at_once: false,
    })
}

/// Whether a set follows a line that has no operands and lacks its `;`.
fn opens_set(scanner: &Scanner<'_>) -> bool {
    let mut ahead = scanner.clone();
    scanner.at_line_break() && ahead.dotted().is_ok() && ahead.sees("=")
}

fn opens_modifier(scanner: &Scanner<'_>) -> bool {
    let mut ahead = scanner.clone();
    ahead.eat("{") && ahead.sees(".")
}

/// The inside of `{.x}`, `{.x.y}` or `{.x, .y}`.
fn optional(scanner: &mut Scanner<'_>, group: usize, parts: &mut Vec<Part>) -> Result<()> {
    while scanner.sees(".") {
        parts.push(Part { choices: scanner.list(choices)?.concat(), group, angled: false });
    }
    if opens_modifier(scanner) {
        return Err(scanner.fault("expected `}` before the next `{`; optional modifiers do not nest, so write `{.a}{.b}` and `where .b needs .a`"));
    }
    scanner.expect("}")
}
