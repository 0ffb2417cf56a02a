//! Operands, read by their shape alone. The instruction's declaration judges them afterwards.

use super::cursor::Parser;
use crate::declaration::{Arg, Punctuation};
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::text::{Kind, Span, Spanned, is_token};
use crate::tree::{
    Address, Component, Expr, List, Name, Negated, Offset, Operand, Vector, is_keyword,
};

/// What `[` starts.
enum Bracket {
    Address(Operand),
    /// `[name,`: the first of several operands in brackets.
    First(Name),
}

impl Parser<'_> {
    /// One operand as a reader counts them, flattened onto `self.args`: `d|p` and `[a, b]` give two each.
    /// With `lists`, parentheses hold a list as in `call`, not an expression.
    pub(super) fn arg(&mut self, lists: bool) -> Result<()> {
        let operand = match self.kind {
            Kind::OpenBracket => match self.bracket(None)? {
                Bracket::Address(address) => address,
                Bracket::First(name) => return self.bracketed(name),
            },
            Kind::OpenParen if lists => self.list()?,
            _ => self.operand()?,
        };
        self.args.push(Arg::plain(operand));
        if self.eat(Kind::Pipe) {
            let operand = self.operand()?;
            self.args.push(Arg { operand, punctuation: Punctuation::Pipe });
        }
        Ok(())
    }

    fn bracketed(&mut self, first: Name) -> Result<()> {
        self.args
            .push(Arg { operand: Operand::Name(first), punctuation: Punctuation::OpenBracket });
        self.expect(Kind::Comma, "`,`")?;
        loop {
            let operand = self.operand()?;
            if self.eat(Kind::CloseBracket) {
                self.args.push(Arg { operand, punctuation: Punctuation::CloseBracket });
                return Ok(());
            }
            self.args.push(Arg::plain(operand));
            self.expect(Kind::Comma, "`,` or `]`")?;
        }
    }

    pub(super) fn operand(&mut self) -> Result<Operand> {
        match self.kind {
            Kind::Name if !is_keyword(self.text()) => {
                let name = Name::lexed(self.text(), self.bump());
                match self.kind {
                    Kind::Comma | Kind::Semicolon => Ok(Operand::Name(name)),
                    _ => self.after_name(name),
                }
            }
            Kind::OpenBrace => self.vector(),
            Kind::OpenBracket => self.address(None),
            _ => self.scalar(),
        }
    }

    fn after_name(&mut self, name: Name) -> Result<Operand> {
        match self.kind {
            Kind::Plus => {
                self.bump();
                let offset = self.integer_expr()?;
                let span = self.since(name.span());
                Ok(Operand::Offset(Box::new(Offset { base: name, offset, span })))
            }
            Kind::Minus => Err(self.minus_offset(&name, "", "")),
            Kind::OpenBracket => self.address(Some(name)),
            _ => Ok(self.spaced_component(name)),
        }
    }

    /// What may stand in a vector or a list: a register, a constant or the sink.
    fn scalar(&mut self) -> Result<Operand> {
        match self.kind {
            Kind::Name if !is_keyword(self.text()) => {
                let name = Name::lexed(self.text(), self.bump());
                Ok(self.spaced_component(name))
            }
            Kind::Dotted => self.component(),
            Kind::Sink => Ok(Operand::Sink(self.bump())),
            Kind::Bang | Kind::Minus if self.register_follows() => {
                let negate = if self.kind == Kind::Bang { Operand::Not } else { Operand::Minus };
                let start = self.bump();
                let operand = self.scalar()?;
                Ok(negate(Box::new(Negated { operand, span: self.since(start) })))
            }
            Kind::Integer | Kind::Decimal | Kind::Single | Kind::Double => self.constant(),
            Kind::Plus | Kind::Minus | Kind::Bang | Kind::Tilde | Kind::OpenParen => {
                self.constant()
            }
            _ if self.text() == "WARP_SZ" => self.constant(),
            _ => Err(self.unexpected("an operand")),
        }
    }

    fn constant(&mut self) -> Result<Operand> {
        self.expr().map(Operand::Constant)
    }

    fn register_follows(&self) -> bool {
        if self.lexer.remainder().starts_with(|c: char| c.is_ascii_digit()) {
            return false;
        }
        let mut ahead = self.lexer.clone();
        matches!(ahead.next(), Some(Ok(Kind::Name | Kind::Dotted))) && !is_keyword(ahead.slice())
    }

    /// `%tid.x`, which the lexer gives as one token.
    fn component(&mut self) -> Result<Operand> {
        let text = self.text();
        let (register, selector) = text.split_once('.').unwrap_or((text, ""));
        if is_keyword(register) || !is_selector(selector) {
            return Err(self.no_name("an operand"));
        }
        let span = self.bump();
        let bytes = span.range();
        let register = Name::lexed(register, Span::new(bytes.start..bytes.start + register.len()));
        let selector = Name::lexed(selector, Span::new(bytes.end - selector.len()..bytes.end));
        Ok(Operand::Component(Box::new(Component { register, selector, span })))
    }

    /// `%tid .x`, or else the name alone. A directive on the next line means a missing `;`.
    fn spaced_component(&mut self, register: Name) -> Operand {
        if self.kind != Kind::Directive {
            return Operand::Name(register);
        }
        let selector = &self.text()[1..];
        if !is_selector(selector) || (self.starts_line() && selector.len() > 1) {
            return Operand::Name(register);
        }
        let bytes = self.bump().range();
        let selector = Name::lexed(selector, Span::new(bytes.start + 1..bytes.end));
        let span = self.since(register.span());
        Operand::Component(Box::new(Component { register, selector, span }))
    }

    fn vector(&mut self) -> Result<Operand> {
        let start = self.bump();
        let elements = self.scalars()?;
        let span = start.to(self.expect(Kind::CloseBrace, "`,` or `}`")?);
        Ok(Vector { elements, span }.into())
    }

    pub(super) fn list(&mut self) -> Result<Operand> {
        let start = self.bump();
        let elements = if self.kind == Kind::CloseParen { Box::default() } else { self.scalars()? };
        let span = start.to(self.expect(Kind::CloseParen, "`,` or `)`")?);
        Ok(List { elements, span }.into())
    }

    fn scalars(&mut self) -> Result<Box<[Operand]>> {
        let mut elements = Vec::with_capacity(4);
        loop {
            elements.push(self.scalar()?);
            if !self.eat(Kind::Comma) {
                return Ok(elements.into_boxed_slice());
            }
        }
    }

    fn address(&mut self, array: Option<Name>) -> Result<Operand> {
        match self.bracket(array)? {
            Bracket::Address(address) => Ok(address),
            Bracket::First(_) => Err(self.unexpected("`]`")),
        }
    }

    fn bracket(&mut self, array: Option<Name>) -> Result<Bracket> {
        let start = array.span().join(self.bump());
        let (base, offset): (Option<Name>, Option<Expr>) = match self.kind {
            Kind::Name if !is_keyword(self.text()) => {
                let base = Name::lexed(self.text(), self.bump());
                match self.kind {
                    Kind::Comma => return Ok(Bracket::First(base)),
                    Kind::Minus => return Err(self.minus_offset(&base, "[", "]")),
                    _ => {
                        (Some(base), self.eat(Kind::Plus).then(|| self.integer_expr()).transpose()?)
                    }
                }
            }
            Kind::CloseBracket | Kind::OpenBracket | Kind::Dotted => {
                return Err(self.no_name("a register, a variable or a constant address"));
            }
            _ => (None, Some(self.integer_expr()?)),
        };
        self.expect(Kind::CloseBracket, "`]`")?;
        let unified = self.kind == Kind::Directive && self.eat_word(".unified");
        let (array, span) = (array.map(Box::new), self.since(start));
        Ok(Bracket::Address(Address { array, base, offset, unified, span }.into()))
    }

    #[cold]
    fn minus_offset(&mut self, base: &Name, open: &str, close: &str) -> Diagnostic {
        let span = self.bump();
        if self.kind == Kind::Name && !is_keyword(self.text()) {
            let message = format!("{} cannot be subtracted here", clipped(self.text()));
            return Diagnostic::error(Code::Syntax, span, message)
                .with_help("compute the difference with `sub` first, and use its register");
        }
        let amount = if self.kind == Kind::Integer { self.text() } else { "n" };
        let (base, amount) = (clipped(base), clipped(amount));
        let message = format!("an offset is always added; write {open}{base}+-{amount}{close}");
        let error = Diagnostic::error(Code::Syntax, span, message);
        if self.kind == Kind::Integer { error.with_fix(span, "+-") } else { error }
    }
}

fn is_selector(word: &str) -> bool {
    matches!(word, "x" | "y" | "z" | "w") || (is_token(word, Kind::Name) && !is_keyword(word))
}
