//! What an implementation of `Parse` is written with.

use logos::Logos;

use super::cursor::Parser;
use crate::diagnostic::{Code, Diagnostic, Result, one_of};
use crate::isa::Modifier;
use crate::print::{Token, tokens};
use crate::text::{Kind, Span, Spanned, TokenKind};

/// The most attempts and derived nodes within each other.
const MAX_DEPTH: u32 = 128;

impl<'a> Parser<'a> {
    /// The tokens from here on, without consuming any.
    pub fn lookahead(&self) -> impl Iterator<Item = Token> + use<'a> {
        // The text of one operand is short.
        let placed = self
            .origin
            .as_ref()
            .map(|_| self.tokens_ahead().map(|token| self.placed_token(token)).collect::<Vec<_>>());
        let plain = placed.is_none().then(|| self.tokens_ahead());
        placed.into_iter().flatten().chain(plain.into_iter().flatten())
    }

    fn placed_token(&self, token: Token) -> Token {
        Token { span: self.placed(token.span), ..token }
    }

    fn tokens_ahead(&self) -> impl Iterator<Item = Token> + use<'a> {
        let mut lexer = Kind::lexer(self.lexer.source());
        lexer.bump(self.span.range().start);
        tokens(lexer)
            .filter(|token| token.kind() != TokenKind::Raw || !token.as_str().starts_with('#'))
    }

    /// Whether the tokens of `text` come next, with any blanks and comments between them.
    pub fn peek(&self, text: &str) -> bool {
        self.ahead_as(text).is_some()
    }

    /// Consumes the tokens of `text` if they come next, and tells whether they did.
    pub fn skip(&mut self, text: &str) -> bool {
        self.ahead_as(text).map(|span| self.pass(span)).is_some()
    }

    /// Consumes the tokens of `text`, and gives their span.
    ///
    /// # Errors
    /// They do not come next.
    pub fn require(&mut self, text: &str) -> Result<Span> {
        let span =
            self.ahead_as(text).ok_or_else(|| self.expected(&format!("`{}`", text.trim())))?;
        self.pass(span);
        Ok(self.placed(span))
    }

    /// Consumes a word of the modifier enum `M`.
    ///
    /// # Errors
    /// None comes next.
    pub fn modifier<M: Modifier>(&mut self) -> Result<M> {
        let found = M::from_word(self.text()).ok_or_else(|| self.expected(&one_of(M::WORDS)))?;
        self.bump();
        Ok(found)
    }

    /// Runs `read`, and goes back to this position if it fails.
    ///
    /// # Errors
    /// That of the attempt that has got furthest so far. So of several alternatives, return the last one's.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let position =
            (self.lexer.clone(), self.kind, self.span, self.last, self.hash_lines.clone());
        let declared = (self.specials_shadowed, self.version, self.target.clone());
        let parts = self
            .origin
            .as_ref()
            .map_or((0, 0), |origin| (origin.parts.len(), origin.keywords.len()));
        deeper(self, read).map_err(|error| {
            if let Some(origin) = &mut self.origin {
                origin.parts.truncate(parts.0);
                origin.keywords.truncate(parts.1);
            }
            let error = self.or_further(error);
            (self.lexer, self.kind, self.span, self.last, self.hash_lines) = position;
            (self.specials_shadowed, self.version, self.target) = declared;
            error
        })
    }

    /// Runs `read`, and goes back to this position.
    pub(crate) fn peeking<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let position = (self.lexer.clone(), self.kind, self.span, self.last);
        let result = read(self);
        (self.lexer, self.kind, self.span, self.last) = position;
        result
    }

    /// The error "expected `what`, found ...", at the next token.
    pub fn expected(&self, what: &str) -> Diagnostic {
        self.unexpected(what)
    }

    /// The span of the next token.
    pub fn next_span(&self) -> Span {
        self.placed(self.span)
    }

    /// From `start` to the end of the last token that was consumed.
    pub fn span_from(&self, start: Span) -> Span {
        self.placed_from(start)
    }

    pub(super) fn token(&mut self) -> Result<Token> {
        let token = self.tokens_ahead().next().filter(|token| token.kind() != TokenKind::Raw);
        let token = token.ok_or_else(|| self.expected("a token"))?;
        self.pass(token.span());
        Ok(self.placed_token(token))
    }

    fn ahead_as(&self, text: &str) -> Option<Span> {
        let mut ahead = self.tokens_ahead();
        tokens(Kind::lexer(text)).try_fold(Span::default(), |span, wanted| {
            ahead.next().filter(|found| *found == wanted).map(|found| span.join(found.span()))
        })
    }

    /// It may end within a head such as `ld.global`, which is one token to the lexer.
    fn pass(&mut self, span: Span) {
        self.origin.iter_mut().for_each(|origin| origin.keywords.push(span));
        let end = span.range().end;
        while !self.is_empty() && self.span.range().end <= end {
            self.bump();
        }
        if self.span.range().start < end {
            self.seek(end);
        }
    }

    /// This error, which the parser has just met, or that of an attempt that got further.
    pub(super) fn or_further(&mut self, error: Diagnostic) -> Diagnostic {
        let at = if error.kind() == Code::UnknownOpcode { error.span() } else { self.span };
        let reached = at.range().start;
        let furthest = match self.furthest.take() {
            Some((before, further)) if before > reached || further.kind() == Code::Limit => {
                (before, further)
            }
            Some((before, other)) if before == reached => (reached, other.or(error)),
            _ => (reached, error),
        };
        self.furthest.insert(furthest).1.clone()
    }
}

/// Runs `read` within the limit that keeps a recursive grammar from overflowing the stack.
pub fn deeper<'a, T>(
    parser: &mut Parser<'a>,
    read: impl FnOnce(&mut Parser<'a>) -> Result<T>,
) -> Result<T> {
    if parser.attempts >= MAX_DEPTH {
        let message = format!("this is nested more than {MAX_DEPTH} deep");
        return Err(Diagnostic::error(Code::Limit, parser.span, message));
    }
    parser.attempts += 1;
    let node = read(parser);
    parser.attempts -= 1;
    node
}

/// The `Vec` field of a derived node: as many as there are, with `separator` between them.
pub fn repeated<'a, T>(
    parser: &mut Parser<'a>,
    separator: &str,
    read: impl Fn(&mut Parser<'a>) -> Result<T>,
) -> Vec<T> {
    let mut nodes = Vec::new();
    loop {
        let (start, separator) =
            (parser.span.range(), if nodes.is_empty() { "" } else { separator });
        match parser.attempt(|parser| parser.require(separator).and_then(|_| read(parser))) {
            Ok(node) if parser.span.range() != start => nodes.push(node),
            _ => return nodes,
        }
    }
}
