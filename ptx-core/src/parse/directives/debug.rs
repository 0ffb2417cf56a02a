//! Source positions, DWARF data and embedded source.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::parse::cursor::Parser;
use crate::text::{Kind, Span, Spanned, source_end};
use crate::tree::{
    CodeBlock, Data, DataValue, DataWidth, DebugAddress, DebugSymbol, Dwarf, DwarfLine, File,
    Inlined, Integer, IntermediateSource, Label, Loc, Packed, Section, SectionLine, SectionName,
    SourcePosition, SourceText,
};

impl Parser<'_> {
    pub(crate) fn file(&mut self) -> Result<Box<File>> {
        let start = self.bump();
        let index = self.number32("the index of the file")?;
        let path = self.string("a path in quotes")?;
        let timestamp = self.eat(Kind::Comma).then(|| self.number("a timestamp")).transpose()?;
        let size =
            self.eat(Kind::Comma).then(|| self.number("the size of the file")).transpose()?;
        Ok(Box::new(File { index, path, timestamp, size, span: self.since(start) }))
    }

    pub(crate) fn loc(&mut self, may_be_inlined: bool) -> Result<Loc> {
        let start = self.bump();
        let position = self.source_position()?;
        let inlined =
            (may_be_inlined && self.eat(Kind::Comma)).then(|| self.inlined()).transpose()?;
        Ok(Loc { position, inlined, span: self.since(start) })
    }

    fn source_position(&mut self) -> Result<SourcePosition> {
        Ok(SourcePosition {
            file: self.number32("the index of a file")?,
            line: self.number32("a line number")?,
            column: self.number32("a column number")?,
        })
    }

    fn inlined(&mut self) -> Result<Box<Inlined>> {
        let start = self.expect_word("function_name")?;
        let function_name = self.debug_address("a label")?;
        self.expect(Kind::Comma, "`, inlined_at`")?;
        self.expect_word("inlined_at")?;
        let at = self.source_position()?;
        Ok(Box::new(Inlined { function_name, at, span: self.since(start) }))
    }

    pub(crate) fn debug_address(&mut self, expected: &str) -> Result<DebugAddress> {
        let start = self.span;
        let base = match self.kind {
            Kind::Directive => DebugSymbol::Section(self.section_name()?),
            _ => DebugSymbol::Name(self.name(expected)?),
        };
        let offset = self.eat(Kind::Plus).then(|| self.integer("an offset")).transpose()?;
        let offset = offset.map(|offset| offset.magnitude);
        Ok(DebugAddress { base, offset, span: self.since(start) })
    }

    fn section_name(&mut self) -> Result<SectionName> {
        let text = self.text();
        let span = self.expect(Kind::Directive, "the name of a section, such as `.debug_info`")?;
        SectionName::at(text, span)
    }

    pub(crate) fn section(&mut self) -> Result<Box<Section>> {
        let start = self.bump();
        let name = self.section_name()?;
        let open = self.expect(Kind::OpenBrace, "`{`")?;
        let (mut lines, mut spare) = (Packed::default(), Packed::default());
        loop {
            self.plain_data(&mut lines, &mut spare);
            if self.eat(Kind::CloseBrace) {
                break;
            }
            let start = self.span;
            match self.section_line() {
                Ok(line) => lines.push(line),
                Err(_)
                    if self.span.range() == start.range()
                        && (self.is_empty() || self.starts_item()) =>
                {
                    self.unclosed(open)?;
                    break;
                }
                Err(error) => self.recover_line(error, start)?,
            }
        }
        lines.shrink_to_fit();
        Ok(Box::new(Section { name, lines, span: self.since(start) }))
    }

    fn section_line(&mut self) -> Result<SectionLine> {
        if self.kind != Kind::Name {
            return self.data().map(SectionLine::Data);
        }
        let name = self.name("a label")?;
        let span = name.span().to(self.expect(Kind::Colon, "`:` after the label")?);
        Ok(SectionLine::Label(Label { name, span }))
    }

    pub(crate) fn data(&mut self) -> Result<Data> {
        let Some(width) = DataWidth::from_word(self.text()) else {
            return Err(self.unexpected("`.b8`, `.b16`, `.b32` or `.b64`"));
        };
        let start = self.bump();
        let value = if matches!(self.kind, Kind::Integer | Kind::Minus) {
            let mut integers = Packed::from_iter([self.datum(width)?]);
            while self.eat(Kind::Comma) {
                integers.push(self.datum(width)?);
            }
            DataValue::Integers(integers)
        } else {
            self.symbolic_datum(width)?
        };
        Ok(Data { width, value, span: self.since(start) })
    }

    fn datum(&mut self, width: DataWidth) -> Result<Integer> {
        let integer = self.signed_integer()?;
        if !width.holds(integer.literal()) {
            let message = format!("{integer} does not fit in {}", width.word());
            return Err(Diagnostic::error(Code::BadValue, integer.span(), message));
        }
        Ok(integer)
    }

    fn symbolic_datum(&mut self, width: DataWidth) -> Result<DataValue> {
        let address = self.debug_address("an integer or a label")?;
        if width.bits() < 32 {
            let message = format!("an address does not fit in {}", width.word());
            return Err(Diagnostic::error(Code::BadValue, address.span, message));
        }
        Ok(match address {
            DebugAddress { base: DebugSymbol::Name(end), offset: None, .. }
                if self.eat(Kind::Minus) =>
            {
                DataValue::Difference(end, self.name("a label")?)
            }
            address => DataValue::Address(address),
        })
    }

    pub(crate) fn dwarf(&mut self) -> Result<Box<Dwarf>> {
        let start = self.bump();
        let line = if self.eat_word(".section") {
            let name = self.section_name()?;
            self.expect(Kind::Comma, "`,`")?;
            let flags = self.string("the section's flags in quotes")?;
            self.expect(Kind::Comma, "`,`")?;
            self.expect(Kind::At, "`@progbits`")?;
            if !(self.is_adjacent() && self.eat_word("progbits")) {
                return Err(self.unexpected("`@progbits`"));
            }
            DwarfLine::Section(name, flags)
        } else if self.next_kind() == Kind::Minus {
            self.bump();
            return Err(self.unexpected("an integer without a sign"));
        } else {
            DwarfLine::Data(self.data()?)
        };
        Ok(Box::new(Dwarf { line, span: self.since(start) }))
    }

    pub(crate) fn intermediate_source(&mut self) -> Result<IntermediateSource> {
        let start = self.bump();
        self.expect(Kind::OpenBrace, "`{`")?;
        let mut blocks = Vec::new();
        while self.text() == ".code_block" {
            blocks.push(self.code_block()?);
        }
        let span = start.to(self.expect(Kind::CloseBrace, "`.code_block` or `}`")?);
        Ok(IntermediateSource { blocks, span })
    }

    fn code_block(&mut self) -> Result<CodeBlock> {
        let start = self.bump();
        self.expect(Kind::OpenBrace, "`{`")?;
        self.key(".ir_name")?;
        let ir_name = self.string("the name of a language, in quotes")?;
        self.key(".sourceFileName")?;
        let file = self.number32("the index of a file")?;
        let source = self.source_text()?;
        let span = start.to(self.expect(Kind::CloseBrace, "`}`")?);
        Ok(CodeBlock { ir_name, file, source, span })
    }

    /// A word and its colon, which are one token to ptxas.
    fn key(&mut self, word: &str) -> Result<()> {
        self.expect_word(word)?;
        if self.is_adjacent() && self.eat(Kind::Colon) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`:` directly after `{word}`")))
    }

    /// The text is of another language, so the lexer never sees it.
    fn source_text(&mut self) -> Result<SourceText> {
        if self.text() != ".source_begin" {
            return Err(self.unexpected("`.source_begin`"));
        }
        let begin = self.span;
        let lines = self.lexer.remainder().trim_start_matches([' ', '\t', '\r']).strip_prefix('\n');
        let Some((lines, length)) = lines.and_then(|lines| Some((lines, source_end(lines)?)))
        else {
            let message =
                "embedded source stands on the lines between `.source_begin` and `.source_end`";
            return Err(self.fatal(Diagnostic::error(Code::Unterminated, begin, message)));
        };
        let start = self.lexer.source().len() - lines.len();
        let span = Span::new(start..start + length);
        self.seek(start + length);
        self.bump();
        SourceText::at(&self.free_text(&lines[..length], span), span)
    }
}
