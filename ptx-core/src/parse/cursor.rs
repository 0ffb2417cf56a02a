//! The parser's state, and its view of the tokens: one at a time.

use std::collections::VecDeque;

use logos::{Lexer, Logos};

use super::explain::dot_in_name;
use super::recovery::Recovery;
use crate::declaration::Arg;
use crate::declaration::directives::standard;
use crate::declaration::sets::index::Index;
use crate::declaration::table::StandIn;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::{Modifier, Type, Version};
use crate::matcher::HeadCache;
use crate::text::{Kind, Span, words};
use crate::tree::{Name, is_keyword};

/// A position in PTX text, from which [`Parse`](crate::Parse) nodes are read one after another.
///
/// ```
/// use ptx_instructions::{Parser, isa::Mov};
///
/// let mut parser = Parser::new("mov.u32 %r1, 1; mov.u32 %r2, 2;");
/// let (_, second): (Mov, Mov) = (parser.parse()?, parser.parse()?);
/// assert_eq!(second.a.as_integer(), Some(2));
/// assert!(parser.is_empty());
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
pub struct Parser<'a> {
    /// The whole text. Spans count from its start.
    pub(super) source: &'a str,
    /// Stands just after the current token.
    pub(super) lexer: Lexer<'a, Kind>,
    /// The current token, not yet consumed.
    pub(super) kind: Kind,
    pub(super) span: Span,
    /// The last token consumed.
    pub(super) last: Span,
    /// Lines that start with `#`. They may stand between any two tokens, so they wait here for the
    /// end of the statement.
    pub(super) hash_lines: VecDeque<Span>,
    /// Whether a declaration has taken the name of a special register, so that spelling no longer tells.
    pub(super) specials_shadowed: bool,
    /// The module's `.version`, once it is read.
    pub(super) version: Option<Version>,
    /// The latest architecture of a `.target`.
    pub(super) target: Option<Name>,
    /// Whether an instruction that is accepted goes into the tree.
    pub(super) keeps_instructions: bool,
    /// Whether an instruction with a known opcode is kept as it is written, to be judged later.
    pub(super) keeps_drafts: bool,
    /// How much of the text the byte reader has taken. `None` leaves all of it to the tokens.
    pub(super) read_as_bytes: Option<usize>,
    pub(super) heads: HeadCache,
    /// The set whose vendors' words are known.
    pub(super) set: Option<&'static Index>,
    /// How many attempts, and how many derived nodes, are open.
    pub(super) attempts: u32,
    /// The error of the failed attempt that got furthest, and the byte that it reached.
    pub(super) furthest: Option<(usize, Diagnostic)>,
    /// The operands of the current instruction.
    pub(super) args: Vec<Arg>,
    /// The blocks that are open.
    pub(super) depth: u32,
    /// Present when the parser goes on after an error.
    pub(super) recovery: Option<Recovery>,
    /// Present when the text is that of an operand which is in a tree already.
    pub(super) origin: Option<Box<super::own_syntax::Origin>>,
}

impl<'a> Parser<'a> {
    /// How the opcode starts that stands in for a whole instruction in a template.
    pub(crate) const INSTRUCTION_HOLE: &'static str = "__ptx_instruction";

    /// A parser for a template, which leaves the instructions unjudged.
    pub(crate) fn of_drafts(source: &'a str) -> Self {
        Self { keeps_drafts: true, read_as_bytes: None, ..Self::new(source) }
    }

    /// The longest text that is read: 1 GiB. Parsing a longer one is an error.
    pub const MAX_BYTES: usize = 1 << 30;

    /// A parser at the start of `source`. It passes over a byte order mark and trailing NULs.
    pub fn new(source: &'a str) -> Self {
        let read = if source.len() > Self::MAX_BYTES { "" } else { source.trim_end_matches('\0') };
        let mut lexer = Kind::lexer(read);
        if read.starts_with('\u{feff}') {
            lexer.bump('\u{feff}'.len_utf8());
        }
        let mut parser = Self {
            source,
            lexer,
            kind: Kind::End,
            span: Span::default(),
            last: Span::default(),
            hash_lines: VecDeque::new(),
            specials_shadowed: false,
            version: None,
            target: None,
            keeps_instructions: true,
            keeps_drafts: false,
            read_as_bytes: Some(0),
            heads: HeadCache::default(),
            set: None,
            attempts: 0,
            furthest: None,
            args: Vec::new(),
            depth: 0,
            recovery: None,
            origin: None,
        };
        parser.bump();
        parser
    }

    /// Whether only blanks and comments are left.
    pub fn is_empty(&self) -> bool {
        self.kind == Kind::End
    }

    /// Consumes the current token, and returns its span.
    pub(super) fn bump(&mut self) -> Span {
        self.last = self.span;
        loop {
            self.kind = match self.lexer.next() {
                Some(Ok(kind)) => kind,
                Some(Err(())) => Kind::Invalid,
                None => Kind::End,
            };
            self.span = Span::of_token(self.lexer.span());
            if self.kind != Kind::Hash {
                return self.last;
            }
            self.hash_lines.push_back(self.span);
        }
    }

    /// Goes on from this byte, forwards or backwards. It counts as the end of the last token.
    pub(super) fn seek(&mut self, at: usize) {
        self.lexer = Kind::lexer(self.lexer.source());
        self.lexer.bump(at);
        let before = self.hash_lines.partition_point(|line| line.range().start < at);
        self.hash_lines.truncate(before);
        self.span = Span::of_token(self.span.range().start.min(at)..at);
        self.bump();
    }

    /// The tokens after the current one.
    pub(super) fn ahead(&self) -> impl Iterator<Item = (Kind, &'a str)> + use<'a> {
        let mut lexer = self.lexer.clone();
        std::iter::from_fn(move || Some((lexer.next()?.unwrap_or(Kind::Invalid), lexer.slice())))
            .filter(|(kind, _)| *kind != Kind::Hash)
    }

    /// The kind of the token after the current one.
    pub(super) fn next_kind(&self) -> Kind {
        self.ahead().next().map_or(Kind::End, |(kind, _)| kind)
    }

    /// Whether the current token follows the last without a blank.
    pub(super) fn is_adjacent(&self) -> bool {
        self.last.range().end == self.span.range().start
    }

    /// One or more nodes with commas between them.
    pub(super) fn commas<T>(
        &mut self,
        mut node: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut nodes = vec![node(self)?];
        while self.eat(Kind::Comma) {
            nodes.push(node(self)?);
        }
        nodes.shrink_to_fit();
        Ok(nodes)
    }

    pub(super) fn stand_in(&self, word: &str) -> Option<StandIn> {
        Some(self.set?.word(word)?.stand_in)
    }

    /// The bytes after the current token.
    pub(super) fn after(&self) -> &'a [u8] {
        self.lexer.remainder().as_bytes()
    }

    /// The text of the current token.
    #[inline]
    pub(super) fn text(&self) -> &'a str {
        self.lexer.slice()
    }

    #[inline]
    pub(super) fn eat(&mut self, kind: Kind) -> bool {
        let found = self.kind == kind;
        if found {
            self.bump();
        }
        found
    }

    /// Consumes the current token if it is this directive or word.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.text() == word && self.eat(self.kind)
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<Span> {
        if self.eat_word(word) { Ok(self.last) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    pub(super) fn expect(&mut self, kind: Kind, expected: &str) -> Result<Span> {
        if self.kind == kind { Ok(self.bump()) } else { Err(self.unexpected(expected)) }
    }

    /// From `start` to the last token consumed.
    #[inline]
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.last)
    }

    pub(super) fn name(&mut self, expected: &str) -> Result<Name> {
        let text = self.text();
        if self.kind != Kind::Name || is_keyword(text) {
            return Err(self.no_name(expected));
        }
        Ok(Name::lexed(text, self.bump()))
    }

    /// Like [`Parser::unexpected`], where a name could stand.
    #[cold]
    pub(super) fn no_name(&self, expected: &str) -> Diagnostic {
        let is_word =
            |word: &str| Type::from_word(word).is_some() || standard::named(word).is_some();
        // With a type or a directive among its words, it is no name but the next statement.
        match self.kind {
            Kind::Dotted if !self.text().starts_with('%') && !words(self.text()).any(is_word) => {
                dot_in_name(self.text(), self.span)
            }
            _ => self.unexpected(expected),
        }
    }

    /// The error for finding the current token where `expected` should stand.
    #[cold]
    pub(super) fn unexpected(&self, expected: &str) -> Diagnostic {
        let rest = self.lexer.source().get(self.span.range().start..).unwrap_or_default();
        let Some(first) = rest.chars().next() else {
            return Diagnostic::mismatch(Code::Syntax, self.last, expected, "the end of the text");
        };
        // The lexer may have given up far into a comment or a string, or within a character.
        let (start, is_invalid) = (self.span.range().start, self.kind == Kind::Invalid);
        let span = if is_invalid { Span::new(start..start + first.len_utf8()) } else { self.span };
        let bad = |message: &str| Diagnostic::error(Code::BadCharacter, span, message);
        let unterminated = |message: &str| Diagnostic::error(Code::Unterminated, span, message);
        let found = |code, what: String| {
            let quote = clipped(self.lexer.source().get(span.range()).unwrap_or_default());
            Diagnostic::mismatch(code, span, expected, &what).with_quote(&quote)
        };
        match first {
            '/' | '"' if self.is_unterminated() && rest.contains('\0') => {
                bad("a NUL byte cannot stand in a comment or a string")
            }
            '/' if rest.starts_with("/*") => unterminated("this comment has no closing `*/`"),
            '"' if is_invalid => unterminated("this string has no closing quote"),
            _ if is_invalid && first.is_ascii_graphic() => {
                found(Code::BadCharacter, format!("a stray `{first}`"))
            }
            char::REPLACEMENT_CHARACTER => bad("bytes that are not UTF-8 cannot stand here"),
            _ if is_invalid => {
                bad(&format!("the character U+{:04X} cannot stand here", u32::from(first)))
            }
            _ => found(Code::Syntax, format!("`{}`", clipped(self.text()))),
        }
    }

    /// Whether the current token opens a comment or a string that is never closed.
    pub(super) fn is_unterminated(&self) -> bool {
        let rest = self.lexer.source().get(self.span.range().start..).unwrap_or_default();
        rest.starts_with("/*") || (self.kind == Kind::Invalid && rest.starts_with('"'))
    }

    /// Consumes the `;` that ends a statement. When the next token is on a later line, the error
    /// points at the place where the `;` belongs.
    pub(super) fn semicolon(&mut self, expected: &str) -> Result<Span> {
        match self.kind {
            Kind::Semicolon => Ok(self.bump()),
            _ => Err(self.no_semicolon(expected)),
        }
    }

    #[cold]
    pub(super) fn no_semicolon(&self, expected: &str) -> Diagnostic {
        if self.starts_line() || matches!(self.kind, Kind::End | Kind::CloseBrace) {
            return missing_semicolon(self.last, self.kind);
        }
        self.unexpected(expected)
    }

    /// Whether a line break stands between the last token and the current one.
    pub(super) fn starts_line(&self) -> bool {
        let between = self.source.get(self.last.range().end..self.span.range().start);
        between.is_some_and(|text| text.contains('\n'))
    }
}

/// `next` is what follows. Unless that can start a statement, a comma may be missing instead.
pub(super) fn missing_semicolon(after: Span, next: Kind) -> Diagnostic {
    let error = Diagnostic::error(Code::Syntax, after, "missing `;` at the end of this statement");
    match next {
        Kind::Dotted | Kind::Directive | Kind::At | Kind::CloseBrace | Kind::End => {
            error.with_fix(Span::new(after.range().end..after.range().end), ";")
        }
        _ => error,
    }
}

impl std::fmt::Debug for Parser<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Parser").field("at", &self.span).finish_non_exhaustive()
    }
}
