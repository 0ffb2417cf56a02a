//! What stands at the top level of a module.

use crate::InstructionSet;
use crate::declaration::directives::table::Standing;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::isa::{TargetOption, Version};
use crate::parse::cursor::Parser;
use crate::parse::parse_trait::Parse;
use crate::text::Kind;
use crate::tree::{
    AddressSize, Alias, Item, Metadata, MetadataSection, MetadataValue, Pragma, TargetDirective,
    VersionDirective,
};

impl<I: InstructionSet> Parse for Item<I> {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.set = Some(I::__set().index());
        match parser.leading_marker()? {
            Some(marker) => Ok(Self::LineMarker(marker)),
            None => parser.item(),
        }
    }
}

impl Parser<'_> {
    pub(crate) fn item<I: InstructionSet>(&mut self) -> Result<Item<I>> {
        Ok(match self.text() {
            ".version" => Item::Version(self.version()?),
            ".target" => Item::Target(self.target()?),
            ".address_size" => Item::AddressSize(self.address_size()?),
            ".alias" => Item::Alias(self.alias()?),
            ".pragma" => Item::Pragma(self.pragma()?),
            ".file" => Item::File(self.file()?),
            ".section" => Item::Section(self.section()?),
            "@@DWARF" => Item::Dwarf(self.dwarf()?),
            ".nv_intermediate_source_section" => {
                Item::IntermediateSource(self.intermediate_source()?)
            }
            ".metadata_section" => Item::Metadata(self.metadata_section()?),
            _ if self.starts_vendor_directive() => {
                Item::Vendor(self.vendor_directive(Standing::Module)?)
            }
            _ if self.starts_function() => Item::Function(Box::new(self.function()?)),
            _ if self.starts_item() => Item::Variables(Box::new(self.variables()?)),
            _ => return Err(self.no_item()),
        })
    }

    #[cold]
    fn no_item(&self) -> Diagnostic {
        let message = match self.kind {
            Kind::Name if self.next_kind() == Kind::Colon => {
                "a label can only stand in the body of a function"
            }
            Kind::Name if self.home(&format!(".{}", self.text())).is_some() => {
                let error = self.unexpected("a directive");
                return error.with_help(format!("write .{}", self.text()));
            }
            Kind::Name | Kind::Dotted | Kind::At => {
                "an instruction can only stand in the body of a function"
            }
            Kind::OpenBrace => "a block can only stand in the body of a function",
            Kind::CloseBrace => "this `}` closes nothing",
            _ => return self.bad_directive("a directive"),
        };
        Diagnostic::error(Code::Misplaced, self.span, message)
    }

    /// ptxas reads the directive and its number as one token, with only spaces and tabs between them.
    pub(crate) fn version(&mut self) -> Result<VersionDirective> {
        let start = self.bump();
        let between = &self.source[start.range().end..self.span.range().start];
        let Ok(version) = self.text().parse::<Version>() else {
            return Err(self.unexpected("a version such as 9.0"));
        };
        if !between.trim_matches([' ', '\t']).is_empty() {
            let message = "only spaces and tabs can stand between `.version` and its number";
            return Err(Diagnostic::error(Code::Header, self.span, message));
        }
        self.version = Some(version);
        Ok(VersionDirective { version, span: start.to(self.bump()) })
    }

    pub(crate) fn target(&mut self) -> Result<TargetDirective> {
        let start = self.bump();
        let names = self.commas(|parser| parser.name_before_directive("a target such as sm_90"))?;
        if TargetOption::from_word(self.text()).is_some() && !self.starts_line() {
            return Err(self.unexpected("`,`"));
        }
        let directive = TargetDirective { names, span: self.since(start) };
        self.target = directive.architectures().last().cloned().or(self.target.take());
        Ok(directive)
    }

    pub(crate) fn address_size(&mut self) -> Result<AddressSize> {
        let start = self.bump();
        let bits = self.number32("32 or 64")?;
        if !matches!(bits, 32 | 64) {
            let message = format!("an address has 32 or 64 bits, not {bits}");
            return Err(Diagnostic::error(Code::BadValue, self.last, message));
        }
        Ok(AddressSize { bits, span: self.since(start) })
    }

    pub(crate) fn alias(&mut self) -> Result<Box<Alias>> {
        let start = self.bump();
        let alias = self.name("the name of a function")?;
        self.expect(Kind::Comma, "`,`")?;
        let aliasee = self.name("the name of a function")?;
        Ok(Box::new(Alias { alias, aliasee, span: start.to(self.semicolon("`;`")?) }))
    }

    pub(crate) fn pragma(&mut self) -> Result<Pragma> {
        let start = self.bump();
        let strings = self.commas(|parser| parser.string("a string"))?;
        Ok(Pragma { strings, span: start.to(self.semicolon("`,` or `;`")?) })
    }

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
