//! Declarations of registers and variables.

use super::function::bad_declaration;
use super::keyword::Home;
use crate::declaration::table::StandIn;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::{Modifier, Space, Type, VectorWidth, special};
use crate::parse::cursor::Parser;
use crate::parse::parse_trait::Parse;
use crate::text::{Kind, Span, Spanned, words};
use crate::tree::{
    Align, Attribute, AttributeKind, AttributeList, Dimension, Linkage, Name, Qualifier, Storage,
    StorageWord, Variable, VariableDeclaration, Word, is_keyword,
};

const SPACES: [Space; 7] = [
    Space::Reg,
    Space::Param,
    Space::Global,
    Space::Local,
    Space::Shared,
    Space::Const,
    Space::Tex,
];

impl Parse for VariableDeclaration {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.variables()
    }
}

impl Parser<'_> {
    /// Whether a declaration starts here, given that no other statement does.
    pub(crate) fn starts_variables(&self) -> bool {
        self.home(self.text()) == Some(Home::Either)
    }

    pub(crate) fn variables(&mut self) -> Result<VariableDeclaration> {
        let start = self.span;
        let linkage = self.linkage();
        let storage = self.storage("a state space such as `.global`")?;
        if let Some(linkage) = linkage.filter(|_| self.depth > 0) {
            let message = format!("a variable in a function cannot be `{}`", linkage.word());
            return Err(bad_declaration(start, message));
        }
        let variables = self.commas(Self::variable)?;
        let span = start.to(self.semicolon("`,` or `;`")?);
        Ok(VariableDeclaration { linkage, storage, variables, span })
    }

    pub(crate) fn linkage(&mut self) -> Option<Linkage> {
        let linkage = Linkage::from_word(self.text())?;
        self.bump();
        Some(linkage)
    }

    pub(crate) fn storage(&mut self, expected: &str) -> Result<Storage> {
        let start = self.span;
        let leading = self.qualifiers()?;
        let space = match self.eat_one_of(&SPACES) {
            Some(space) => space.into(),
            None => match self.stand_in(self.text()) {
                Some(StandIn::Space(like)) => self.vendor_word(like)?,
                _ => return Err(self.bad_directive(expected)),
            },
        };
        let bank = self.bank(Some(space.like()))?;
        let qualifiers = self.qualifiers()?;
        let vector = self.eat_one_of(&[VectorWidth::V2, VectorWidth::V4]);
        let ty = match self.stand_in(self.text()) {
            Some(StandIn::Type(like)) => self.vendor_word(like)?,
            _ => self.declared_type()?.into(),
        };
        Ok(Storage { leading, space, bank, qualifiers, vector, ty, span: self.since(start) })
    }

    fn vendor_word<T>(&mut self, like: T) -> Result<StorageWord<T>> {
        Ok(StorageWord::Vendor { word: Box::new(Word::at(self.text(), self.bump())?), like })
    }

    /// Consumes the current token if it is the word of one of these.
    pub(crate) fn eat_one_of<T: Modifier + Copy>(&mut self, values: &[T]) -> Option<T> {
        values.iter().copied().find(|value| self.eat_word(value.word()))
    }

    /// The `[2]` of `.const[2]`, which is one token to ptxas.
    pub(crate) fn bank(&mut self, space: Option<Space>) -> Result<Option<u32>> {
        if self.kind != Kind::OpenBracket || space != Some(Space::Const) || !self.is_adjacent() {
            return Ok(None);
        }
        let start = self.bump();
        let bank = self.number32("the number of a bank")?;
        let span = start.to(self.expect(Kind::CloseBracket, "`]`")?);
        if bank > 10 || self.source[span.range()] != format!("[{bank}]") {
            let message = "a constant bank is written [0] to [10]";
            return Err(Diagnostic::error(Code::BadValue, span, message));
        }
        Ok(Some(bank))
    }

    pub(crate) fn declared_type(&mut self) -> Result<Type> {
        let ty = Type::declarable(self.text()).ok_or_else(|| self.no_type())?;
        self.bump();
        Ok(ty)
    }

    #[cold]
    fn no_type(&self) -> Diagnostic {
        let word = self.text();
        if let Some(ty) = Type::from_word(word) {
            let message =
                format!("{word} is only a type of instructions; nothing is declared with it");
            let error = bad_declaration(self.span, message);
            return match ty.bits() {
                bits @ 8..=128 => error.with_help(format!("write .b{bits}")),
                _ => error,
            };
        }
        let length = word.strip_prefix(".v").and_then(|length| length.parse::<u8>().ok());
        if length.is_some_and(|length| length != 2 && length != 4) {
            let message = format!("a declared vector is .v2 or .v4, not {}", clipped(word));
            return bad_declaration(self.span, message);
        }
        let error = self.unexpected("a type such as `.b32`");
        match self.kind {
            Kind::Directive => error.suggesting(word, &mut Type::DECLARABLE.iter().map(Type::word)),
            _ => error,
        }
    }

    fn qualifiers(&mut self) -> Result<Vec<Qualifier>> {
        let mut qualifiers = Vec::new();
        loop {
            let qualifier = match self.text() {
                ".align" => Qualifier::Align(self.align()?),
                ".attribute" => Qualifier::Attributes(self.attributes()?),
                _ => return Ok(qualifiers),
            };
            if qualifiers.is_empty() {
                qualifiers.reserve_exact(1);
            }
            qualifiers.push(qualifier);
        }
    }

    pub(crate) fn align(&mut self) -> Result<Align> {
        let start = self.bump();
        let bytes = self.number32("the alignment in bytes")?;
        if !bytes.is_power_of_two() {
            let message = format!("an alignment is a power of two, not {bytes}");
            return Err(Diagnostic::error(Code::BadValue, self.last, message));
        }
        Ok(Align { bytes, span: self.since(start) })
    }

    pub(crate) fn attributes(&mut self) -> Result<AttributeList> {
        let start = self.bump();
        self.expect(Kind::OpenParen, "`(`")?;
        let attributes = self.commas(Self::attribute)?;
        let span = start.to(self.expect(Kind::CloseParen, "`,` or `)`")?);
        Ok(AttributeList { attributes, span })
    }

    pub(crate) fn attribute(&mut self) -> Result<Attribute> {
        let start = self.span;
        let kind = if self.eat_word(".managed") {
            AttributeKind::Managed
        } else if self.eat_word(".unified") {
            self.expect(Kind::OpenParen, "`(`")?;
            let upper = self.number("the upper half of a UUID")?;
            self.expect(Kind::Comma, "`,`")?;
            let lower = self.number("the lower half of a UUID")?;
            self.expect(Kind::CloseParen, "`)`")?;
            AttributeKind::Unified(upper, lower)
        } else {
            return Err(self.unexpected("`.managed` or `.unified`"));
        };
        Ok(Attribute { kind, span: self.since(start) })
    }

    pub(crate) fn variable(&mut self) -> Result<Variable> {
        let name = self.name("the name of a variable")?;
        let count = self.range()?;
        self.declare(&name, count.is_some());
        if count.is_some() && matches!(self.kind, Kind::OpenBracket | Kind::Assign) {
            let message = "a range of names cannot be an array or have an initial value";
            return Err(bad_declaration(self.span, message));
        }
        let mut dimensions = Vec::new();
        while self.kind == Kind::OpenBracket {
            let (start, dimension) = (self.span, self.dimension()?);
            if dimension == Dimension::Unsized && !dimensions.is_empty() {
                let message = "only the first dimension of an array can go without a size";
                return Err(bad_declaration(self.since(start), message));
            }
            dimensions.push(dimension);
        }
        dimensions.shrink_to_fit();
        let initializer =
            self.eat(Kind::Assign).then(|| self.initializer(0).map(Box::new)).transpose()?;
        Ok(Variable { span: self.since(name.span()), name, count, dimensions, initializer })
    }

    /// The `<4>` of `%r<4>`.
    pub(crate) fn range(&mut self) -> Result<Option<u32>> {
        if !self.eat(Kind::Less) {
            return Ok(None);
        }
        let count = self.number32("the number of names")?;
        self.expect(Kind::Greater, "`>`")?;
        Ok(Some(count))
    }

    pub(crate) fn dimension(&mut self) -> Result<Dimension> {
        self.bump();
        let dimension = match self.text() {
            "]" => Dimension::Unsized,
            "WARP_SZ" => {
                self.bump();
                Dimension::WarpSize
            }
            _ => Dimension::Sized(self.number("the size of the array")?),
        };
        self.expect(Kind::CloseBracket, "`]`")?;
        Ok(dimension)
    }

    /// A name that a directive may follow without a blank, which the lexer takes for one dotted token.
    pub(crate) fn name_before_directive(&mut self, expected: &str) -> Result<Name> {
        let mut words = words(self.text());
        match (self.kind, words.next(), words.next()) {
            (Kind::Dotted, Some(name), Some(next))
                if self.home(next).is_some() && !is_keyword(name) =>
            {
                let start = self.span.range().start;
                self.seek(start + name.len());
                Ok(Name::lexed(name, Span::new(start..start + name.len())))
            }
            _ => self.name(expected),
        }
    }

    /// Notes when a declared name, or one of the range with this prefix, hides a special register.
    pub(crate) fn declare(&mut self, name: &str, is_range: bool) {
        if !is_range {
            self.specials_shadowed |= special::find(name).is_some();
        } else if name == "%pm" || (name.len() > 3 && name.starts_with('%')) {
            // Every run of special registers starts at 0, and the only other number is the 64 of `%clock64`.
            let is_special = |number| special::find(&format!("{name}{number}")).is_some();
            self.specials_shadowed |= [0, 4, 64].into_iter().any(is_special);
        }
    }
}
