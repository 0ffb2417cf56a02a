//! A vendor's directives, and operands that have a syntax of their own.

use crate::declaration::Arg;
use crate::declaration::directives::table::Standing;
use crate::diagnostic::Result;
use crate::parse::cursor::Parser;
use crate::text::{Kind, Span, words};
use crate::tree::{
    DirectiveValue, Mark, Name, Operand, Piece, Tokens, VendorDirective, Word, is_keyword,
};

impl Parser<'_> {
    pub(crate) fn starts_vendor_directive(&self) -> bool {
        self.set.is_some_and(|set| set.directive(self.text()).is_some())
    }

    pub(crate) fn vendor_directive(&mut self, place: Standing) -> Result<Box<VendorDirective>> {
        let table = self.set.and_then(|set| set.directive(self.text()));
        let table = table.ok_or_else(|| self.unexpected("a directive"))?;
        table.allows(place, self.span)?;
        let start = self.bump();
        let has_values = match self.kind {
            Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::End => false,
            _ => self.home(self.text()).is_none(),
        };
        let value = |parser: &mut Self| {
            if table.has_own_syntax {
                parser.tokens(true).map(DirectiveValue::Tokens)
            } else {
                parser.directive_value()
            }
        };
        let values = if has_values { self.commas(value)? } else { Vec::new() };
        let word = Word::at(table.word, start)?;
        let mut directive = VendorDirective { word, values, span: self.since(start) };
        let tokens = (table.judge)(&directive)?;
        if table.has_own_syntax {
            directive.values = tokens;
        }
        if matches!(place, Standing::Module | Standing::Body) {
            directive.span = start.to(self.semicolon("`,` or `;`")?);
        }
        Ok(Box::new(directive))
    }

    fn directive_value(&mut self) -> Result<DirectiveValue> {
        Ok(match self.kind {
            Kind::String => DirectiveValue::String(self.string("a string")?),
            Kind::Directive => DirectiveValue::Word(Word::at(self.text(), self.bump())?),
            Kind::Name if !is_keyword(self.text()) => DirectiveValue::Name(self.name("a name")?),
            _ => DirectiveValue::Constant(self.expr()?),
        })
    }

    /// An operand of PTX's own shapes if it is one, and else its tokens.
    pub(crate) fn arg_or_tokens(&mut self, lists: bool) -> Result<()> {
        let (start, before) = (self.span, self.args.len());
        if self.arg(lists).is_ok() && matches!(self.kind, Kind::Comma | Kind::Semicolon) {
            return Ok(());
        }
        self.args.truncate(before);
        self.seek(start.range().start);
        let operand = Operand::Tokens(self.tokens(false)?);
        self.args.push(Arg::plain(operand));
        Ok(())
    }

    /// The tokens up to the end of an operand, or of the value of a directive.
    pub(crate) fn tokens(&mut self, in_directive: bool) -> Result<Box<Tokens>> {
        let (start, mut depth, mut pieces) = (self.span, 0, Vec::new());
        while let Some(inside) = Tokens::depth_after(depth, self.text()) {
            if in_directive
                && depth == 0
                && (self.kind == Kind::OpenBrace || self.home(self.text()).is_some())
            {
                break;
            }
            let mut at = self.span.range().start;
            let mut piece = |text: &str| {
                at += text.len();
                let span = Span::new(at - text.len()..at);
                match Name::new(text) {
                    Ok(_) => Ok(Piece::Name(Name::lexed(text, span))),
                    Err(_) => Mark::at(text, span).map(Piece::Mark),
                }
            };
            match self.kind {
                Kind::Invalid | Kind::OpenComment => return Err(self.unexpected("an operand")),
                Kind::Dotted => words(self.text())
                    .try_for_each(|word| piece(word).map(|each| pieces.push(each)))?,
                _ => pieces.push(piece(self.text())?),
            }
            depth = inside;
            self.bump();
        }
        match (depth, pieces.len()) {
            (0, 0) => Err(self.unexpected("an operand")),
            (0, _) => Ok(Box::new(Tokens { pieces, parts: Vec::new(), span: self.since(start) })),
            _ => Err(self.unexpected("a closing bracket")),
        }
    }
}
