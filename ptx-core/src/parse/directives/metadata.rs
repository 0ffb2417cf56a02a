//! The metadata section.

use crate::diagnostic::Result;
use crate::parse::cursor::Parser;
use crate::text::Kind;
use crate::tree::{Metadata, MetadataSection, MetadataValue};

impl Parser<'_> {
    pub(crate) fn metadata_section(&mut self) -> Result<MetadataSection> {
        let start = self.bump();
        self.expect(Kind::OpenBrace, "`{`")?;
        let has_domain = self.eat_word(".metadata_domain");
        let domain = has_domain.then(|| self.number32("the number of a domain")).transpose()?;
        let mut elements = Vec::new();
        while self.text() == ".metadata" {
            elements.push(self.metadata()?);
        }
        let span = start.to(self.expect(Kind::CloseBrace, "`.metadata` or `}`")?);
        Ok(MetadataSection { domain, elements, span })
    }

    fn metadata(&mut self) -> Result<Metadata> {
        let start = self.bump();
        let index = self.number32("the index of the element")?;
        self.expect(Kind::OpenBrace, "`{`")?;
        let name = self.string("a name in quotes")?;
        self.expect(Kind::Comma, "`,` and a value")?;
        let values = self.commas(Self::metadata_value)?;
        let span = start.to(self.expect(Kind::CloseBrace, "`,` or `}`")?);
        Ok(Metadata { index, name, values, span })
    }

    fn metadata_value(&mut self) -> Result<MetadataValue> {
        Ok(if self.eat_word(".metadata_index") {
            MetadataValue::Index(self.number32("the index of an element")?)
        } else if self.eat_word(".metadata_label") {
            MetadataValue::Label(self.string("a label in quotes")?)
        } else if self.kind == Kind::Directive {
            MetadataValue::Integer(self.declared_type()?, self.number32("an integer")?)
        } else {
            MetadataValue::String(self.string("a string, or a type and an integer")?)
        })
    }
}
