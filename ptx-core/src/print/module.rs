//! Modules and their items.

use super::printer::{Printer, Unparse};
use crate::isa::{Modifier, Version};
use crate::tree::{
    AddressSize, Alias, Item, MetadataSection, MetadataValue, Module, Pragma, StringLiteral,
    TargetDirective, VersionDirective,
};

impl<I: Unparse> Unparse for Module<I> {
    fn unparse(&self, out: &mut Printer) {
        let mut previous: Option<&Item<I>> = None;
        for item in &self.items {
            if previous.is_some_and(|previous| stands_apart(previous, item)) {
                out.push("\n");
            }
            item.unparse(out);
            out.push("\n");
            previous = Some(item);
        }
    }
}

/// Whether an empty line goes between two items. One-line items of a kind stay together.
fn stands_apart<I>(first: &Item<I>, second: &Item<I>) -> bool {
    match (first, second) {
        (Item::LineMarker(_), _) | (_, Item::Target(_) | Item::AddressSize(_)) => false,
        (Item::Function(_) | Item::Section(_), _) => true,
        _ => std::mem::discriminant(first) != std::mem::discriminant(second),
    }
}

impl<I: Unparse> Unparse for Item<I> {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::Version(directive) => directive.unparse(out),
            Self::Target(target) => target.unparse(out),
            Self::AddressSize(size) => size.unparse(out),
            Self::Variables(declaration) => declaration.unparse(out),
            Self::Function(function) => function.unparse(out),
            Self::Alias(alias) => alias.unparse(out),
            Self::Pragma(pragma) => pragma.unparse(out),
            Self::File(file) => file.unparse(out),
            Self::Section(section) => section.unparse(out),
            Self::Dwarf(dwarf) => dwarf.unparse(out),
            Self::IntermediateSource(source) => source.unparse(out),
            Self::Metadata(section) => section.unparse(out),
            Self::LineMarker(marker) => marker.unparse(out),
            Self::Vendor(directive) => {
                directive.unparse(out);
                out.push(";");
            }
        }
    }
}

impl Unparse for VersionDirective {
    fn unparse(&self, out: &mut Printer) {
        out.push(".version ");
        self.version.unparse(out);
    }
}

impl Unparse for Version {
    fn unparse(&self, out: &mut Printer) {
        out.numbered("", self.major);
        out.numbered(".", self.minor);
    }
}

impl Unparse for AddressSize {
    fn unparse(&self, out: &mut Printer) {
        out.numbered(".address_size ", self.bits);
    }
}

impl Unparse for TargetDirective {
    fn unparse(&self, out: &mut Printer) {
        out.push(".target ");
        out.list(&self.names);
    }
}

impl Unparse for Alias {
    fn unparse(&self, out: &mut Printer) {
        out.format(format_args!(".alias {}, {};", self.alias.as_str(), self.aliasee.as_str()));
    }
}

impl Unparse for Pragma {
    fn unparse(&self, out: &mut Printer) {
        out.push(".pragma ");
        out.list(&self.strings);
        out.push(";");
    }
}

impl Unparse for StringLiteral {
    fn unparse(&self, out: &mut Printer) {
        out.push("\"");
        out.push(self);
        out.push("\"");
    }
}

impl Unparse for MetadataSection {
    fn unparse(&self, out: &mut Printer) {
        out.push(".metadata_section\n{");
        if let Some(domain) = self.domain {
            out.numbered("\n\t.metadata_domain ", domain);
        }
        for element in &self.elements {
            out.numbered("\n\t.metadata ", element.index);
            out.push(" { ");
            element.name.unparse(out);
            out.push(", ");
            out.list(&element.values);
            out.push(" }");
        }
        out.push("\n}");
    }
}

impl Unparse for MetadataValue {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::String(string) => string.unparse(out),
            Self::Integer(ty, value) => out.format(format_args!("{} {value}", ty.word())),
            Self::Index(index) => out.numbered(".metadata_index ", *index),
            Self::Label(label) => {
                out.push(".metadata_label ");
                label.unparse(out);
            }
        }
    }
}
