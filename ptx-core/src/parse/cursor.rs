//! The parser's state, and its view of the tokens: one at a time.

use logos::{Lexer, Logos};

use super::instruction::Matcher;
use crate::diagnostic::{Code, Result, clipped};
use crate::lexer::Kind;
use crate::tree::is_keyword;
use crate::{Diagnostic, Name, Span};

/// A position in PTX text, from which [`Parse`](crate::Parse) nodes are read one after another.
///
/// ```
/// use ptx_core::{Parser, ptx};
///
/// #[ptx("acme.wait n;")]
/// pub struct Wait;
///
/// let mut parser = Parser::new("acme.wait 1; acme.wait 2;");
/// let (_, second): (Wait, Wait) = (parser.parse()?, parser.parse()?);
/// assert_eq!(second.n.as_integer(), Some(2));
/// assert!(parser.is_empty());
/// # Ok::<(), ptx_core::Diagnostic>(())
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
    pub(super) hash_lines: Vec<Span>,
    /// Whether a declaration has taken the name of a special register, so that spelling no longer tells.
    pub(super) specials_shadowed: bool,
    pub(super) matcher: Matcher<'a>,
}

impl<'a> Parser<'a> {
    /// A parser at the start of `source`. It passes over a byte order mark and trailing NULs.
    pub fn new(source: &'a str) -> Self {
        let mut lexer = Kind::lexer(source.trim_end_matches('\0'));
        if source.starts_with('\u{feff}') {
            lexer.bump('\u{feff}'.len_utf8());
        }
        let mut parser = Self {
            source,
            lexer,
            kind: Kind::End,
            span: Span::default(),
            last: Span::default(),
            hash_lines: Vec::new(),
            specials_shadowed: false,
            matcher: Matcher::default(),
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
            self.hash_lines.push(self.span);
        }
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
    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.text() == word && self.eat(self.kind)
    }

    #[inline]
    pub(super) fn expect(&mut self, kind: Kind, expected: &str) -> Result<Span> {
        if self.kind == kind { Ok(self.bump()) } else { Err(self.unexpected(expected)) }
    }

    /// From `start` to the last token consumed.
    #[inline]
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.last)
    }

    #[inline]
    pub(super) fn name(&mut self, expected: &str) -> Result<Name> {
        let text = self.text();
        if self.kind != Kind::Name || is_keyword(text) {
            return Err(self.unexpected(expected));
        }
        Ok(Name::lexed(text, self.bump()))
    }

    /// The error for finding the current token where `expected` should stand.
    #[cold]
    pub(super) fn unexpected(&self, expected: &str) -> Diagnostic {
        let rest = self.lexer.source().get(self.span.range().start..).unwrap_or_default();
        let (code, message) = match rest.chars().next() {
            None => {
                let message = format!("expected {expected}, found the end of the text");
                return Diagnostic::error(Code::Syntax, self.last, message);
            }
            Some('/') if rest.starts_with("/*") => {
                (Code::Unterminated, "this comment has no closing `*/`".to_owned())
            }
            Some('"') if self.kind == Kind::Invalid => {
                (Code::Unterminated, "this string has no closing quote".to_owned())
            }
            Some(c) if self.kind == Kind::Invalid && c.is_ascii_graphic() => {
                (Code::BadCharacter, format!("expected {expected}, found a stray `{c}`"))
            }
            Some(c) if self.kind == Kind::Invalid => {
                let message = format!("the character U+{:04X} cannot stand here", u32::from(c));
                (Code::BadCharacter, message)
            }
            Some(_) => (Code::Syntax, format!("expected {expected}, found `{}`", clipped(self.text()))),
        };
        // The lexer may have given up far into a comment or a string, or within a character.
        let start = self.span.range().start;
        let span = match rest.chars().next().filter(|_| self.kind == Kind::Invalid) {
            Some(first) => Span::new(start..start + first.len_utf8()),
            None => self.span,
        };
        Diagnostic::error(code, span, message)
    }

    /// Consumes the `;` that ends a statement. When the next token is on a later line, the error
    /// points at the place where the `;` belongs.
    #[inline]
    pub(super) fn semicolon(&mut self, expected: &str) -> Result<Span> {
        if self.kind == Kind::Semicolon { Ok(self.bump()) } else { Err(self.no_semicolon(expected)) }
    }

    #[cold]
    fn no_semicolon(&self, expected: &str) -> Diagnostic {
        if self.starts_line() || matches!(self.kind, Kind::End | Kind::CloseBrace) {
            return missing_semicolon(self.last);
        }
        self.unexpected(expected)
    }

    /// Whether a line break stands between the last token and the current one.
    pub(super) fn starts_line(&self) -> bool {
        let between = self.source.get(self.last.range().end..self.span.range().start);
        between.is_some_and(|text| text.contains('\n'))
    }
}

pub(super) fn missing_semicolon(after: Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, after, "missing `;` at the end of this statement")
}

impl std::fmt::Debug for Parser<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Parser").field("at", &self.span).finish_non_exhaustive()
    }
}
