//! The initial values of variables.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::parse::cursor::Parser;
use crate::parse::parse_trait::Parse;
use crate::text::{Kind, Span, Spanned};
use crate::tree::{
    Expr, Field, FieldList, FieldValue, Initializer, InitializerList, Integer, Masked, Packed,
    SymbolAddress, is_keyword,
};

/// The most braces around an initial value.
const MAX_DEPTH: u32 = 64;

impl Parse for Initializer {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.initializer(0)
    }
}

impl Parser<'_> {
    pub(crate) fn initializer(&mut self, depth: u32) -> Result<Initializer> {
        if self.kind == Kind::OpenBrace {
            return self.braces(depth + 1);
        }
        if self.at_name() || self.kind == Kind::Dotted {
            return self.symbol_address();
        }
        match self.expr()? {
            Expr::Integer(mask) if self.kind == Kind::OpenParen => self.masked(mask),
            constant => Ok(Initializer::Constant(constant)),
        }
    }

    fn at_name(&self) -> bool {
        self.kind == Kind::Name && !is_keyword(self.text())
    }

    fn braces(&mut self, depth: u32) -> Result<Initializer> {
        if depth > MAX_DEPTH {
            let message = format!("initial values are nested more than {MAX_DEPTH} deep");
            return Err(self.fatal(Diagnostic::error(Code::Limit, self.span, message)));
        }
        let start = self.bump();
        if self.kind == Kind::Name && self.next_kind() == Kind::Assign {
            return self.fields(start);
        }
        let mut elements = Packed::default();
        if self.kind != Kind::CloseBrace {
            elements.push(self.initializer(depth)?);
            while self.eat(Kind::Comma) {
                self.plain_elements(&mut elements);
                elements.push(self.initializer(depth)?);
            }
        }
        let span = start.to(self.expect(Kind::CloseBrace, "`,` or `}`")?);
        elements.shrink_to_fit();
        Ok(Initializer::List(Box::new(InitializerList { elements, span })))
    }

    fn fields(&mut self, start: Span) -> Result<Initializer> {
        let fields = self.commas(|parser| {
            let name = parser.name("the name of a field")?;
            parser.expect(Kind::Assign, "`=`")?;
            let value = if parser.at_name() {
                FieldValue::Word(parser.name("a value")?)
            } else {
                FieldValue::Constant(parser.expr()?)
            };
            Ok(Field { span: parser.since(name.span()), name, value })
        })?;
        let span = start.to(self.expect(Kind::CloseBrace, "`,` or `}`")?);
        Ok(Initializer::Fields(Box::new(FieldList { fields, span })))
    }

    fn symbol_address(&mut self) -> Result<Initializer> {
        let start = self.span;
        let mut name = self.name("a name")?;
        let generic = name == "generic" && self.eat(Kind::OpenParen);
        if generic {
            name = self.name("the name of a variable")?;
            self.expect(Kind::CloseParen, "`)`")?;
        }
        if self.kind == Kind::Minus && self.next_kind() == Kind::Name {
            let message = "an initial value cannot be the difference of two addresses";
            let error = Diagnostic::error(Code::Syntax, self.span, message);
            return Err(error.with_help("subtract them in a kernel, with `mov` and `sub`"));
        }
        if self.kind == Kind::Minus {
            let message = "an offset is always added; write a negative one as +-4";
            return Err(Diagnostic::error(Code::Syntax, self.span, message));
        }
        let offset = self.eat(Kind::Plus).then(|| self.integer_expr()).transpose()?;
        Ok(SymbolAddress { name, generic, offset, span: self.since(start) }.into())
    }

    /// From the `(` on.
    fn masked(&mut self, mask: Integer) -> Result<Initializer> {
        if mask.is_negative() || !(0..8).any(|byte| mask.magnitude() == 0xFF << (8 * byte)) {
            let message = "a mask picks one whole byte, as 0xFF or 0xFF00 does";
            return Err(Diagnostic::error(Code::BadValue, mask.span(), message));
        }
        self.bump();
        let value = if self.at_name() {
            self.symbol_address()?
        } else {
            Initializer::Constant(self.integer_expr()?)
        };
        let span = mask.span().to(self.expect(Kind::CloseParen, "`)`")?);
        Ok(Initializer::Masked(Box::new(Masked { mask, value, span })))
    }
}
