//! Parsing one module on all cores.
//!
//! The text is cut before lines that look like the start of an item, and each piece is read on its own. Such a line
//! may stand in a comment or in a body, so that is only a guess. One parser then goes through the module. It takes
//! a piece's items if it arrives exactly at its start, in the state that was assumed. It reads all else itself, and
//! so every error.

use std::sync::{Mutex, PoisonError};

use logos::Logos;

use super::cursor::Parser;
use super::module::{Items, Recovered, items_as};
use super::recovery::Recovery;
use crate::InstructionSet;
use crate::diagnostic::Diagnostic;
use crate::isa::Version;
use crate::text::{Kind, Span};
use crate::threads::on_all_cores;
use crate::tree::{Item, Name};

/// What [`parse_recovering_as`](crate::parse_recovering_as) gives, with a large text shared among all cores.
pub fn parse_in_parallel_as<I: InstructionSet + Send>(source: &str) -> Recovered<I> {
    const PIECE_BYTES: usize = 1 << 19;
    parse_in_pieces(source, PIECE_BYTES).0
}

/// For the tests, which need small pieces: the result, and how many pieces were taken.
pub fn parse_in_pieces<I: InstructionSet + Send>(
    source: &str,
    bytes: usize,
) -> (Recovered<I>, usize) {
    let mut whole =
        Whole { rest: items_as(source).recovering(), items: Vec::new(), diagnostics: Vec::new() };
    let cuts = cuts(whole.rest.parser.lexer.source(), bytes);
    whole.read_to(cuts[0]);
    let assumed = whole.rest.parser.context();

    let pieces = Mutex::new(Vec::from_iter(cuts[1..].iter().map(|_| None)));
    on_all_cores(cuts.len() - 1, &|numbers| {
        for number in numbers {
            let piece = Piece::<I>::read(source, &cuts[number..], &assumed);
            pieces.lock().unwrap_or_else(PoisonError::into_inner)[number] = piece;
        }
    });

    let mut taken = 0;
    for (piece, cut) in
        pieces.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().zip(cuts.windows(2))
    {
        let parser = &whole.rest.parser;
        if let Some(Piece { items, last }) = piece
            && whole.rest.is_before_item(cut[0])
            && parser.context() == assumed
        {
            whole.items.extend(items);
            whole.rest.parser.seek(cut[1]);
            whole.rest.parser.last = last;
            taken += 1;
        }
        whole.read_to(cut[1]);
    }
    whole.read_to(usize::MAX);
    (Recovered { module: whole.items.into_iter().collect(), diagnostics: whole.diagnostics }, taken)
}

/// The first start of an item, further ones at least `bytes` apart, and the end of the text.
fn cuts(text: &str, bytes: usize) -> Vec<usize> {
    const FIRST_WORDS: [&str; 5] = [".visible", ".weak", ".entry", ".func", ".section"];
    let next = |from: usize| {
        let breaks = (from..text.len()).filter(|at| text.as_bytes()[*at] == b'\n');
        let mut lines = breaks.map(|at| text[at + 1..].trim_start_matches([' ', '\t']));
        let found = lines.find(|line| FIRST_WORDS.iter().any(|word| line.starts_with(word)))?;
        Some(text.len() - found.len())
    };
    std::iter::successors(next(0), |cut| next(cut + bytes)).chain([text.len()]).collect()
}

/// The parser that goes through all of the module, and what it has so far.
struct Whole<'a, I> {
    rest: Items<'a, I>,
    items: Vec<Item<I>>,
    diagnostics: Vec<Diagnostic>,
}

impl<I: InstructionSet> Whole<'_, I> {
    fn read_to(&mut self, end: usize) {
        while !self.rest.has_reached(end) {
            match self.rest.next() {
                Some(Ok(item)) => self.items.push(item),
                Some(Err(diagnostic)) => self.diagnostics.push(diagnostic),
                None => break,
            }
        }
    }
}

struct Piece<I> {
    items: Vec<Item<I>>,
    /// Its last token.
    last: Span,
}

impl<I: InstructionSet> Piece<I> {
    /// The items between the first two cuts, if they end there, have no diagnostic and leave the context as it was.
    fn read(source: &str, cuts: &[usize], context: &Context) -> Option<Self> {
        // The parser looks a few tokens ahead. A wrong guess must not cost it the whole text.
        let visible = &source[..cuts[2.min(cuts.len() - 1)]];
        let mut rest = Items::after_header(Parser::within(visible, cuts[0], context));
        let mut items = Vec::new();
        while !rest.has_reached(cuts[1]) {
            items.push(rest.step().ok()??);
        }
        let is_quiet = rest.parser.recovery.as_ref()?.diagnostics.is_empty();
        let is_sound =
            is_quiet && rest.is_before_item(cuts[1]) && rest.parser.context() == *context;
        is_sound.then_some(Self { items, last: rest.parser.last })
    }
}

/// All that earlier items tell the parser about the later ones that have no error.
#[derive(PartialEq)]
struct Context {
    version: Option<Version>,
    target: Option<Name>,
    specials_shadowed: bool,
}

impl<'a> Parser<'a> {
    fn context(&self) -> Context {
        Context {
            version: self.version,
            target: self.target.clone(),
            specials_shadowed: self.specials_shadowed,
        }
    }

    fn within(source: &'a str, start: usize, context: &Context) -> Self {
        let mut parser = Self {
            source,
            lexer: Kind::lexer(source),
            version: context.version,
            target: context.target.clone(),
            specials_shadowed: context.specials_shadowed,
            recovery: Some(Recovery::of_warnings()),
            ..Self::new("")
        };
        parser.seek(start);
        parser
    }
}
