//! Modules and their items.

use super::parts::{put, syntax};
use super::printer::{Printer, Unparse};
use crate::isa::{Modifier, Version};
use crate::tree::{
    AddressSize, Alias, Item, Metadata, MetadataSection, MetadataValue, Module, Pragma,
    StringLiteral, TargetDirective, VersionDirective,
};

impl<I: Unparse> Unparse for Module<I> {
    fn unparse(&self, out: &mut Printer) {
        let mut previous: Option<&Item<I>> = None;
        for item in &self.items {
            if previous.is_some_and(|previous| stands_apart(previous, item)) {
                out.push("\n");
            }
            put!(out, item, "\n");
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
            Self::Vendor(directive) => put!(out, directive, ";"),
        }
    }
}

syntax! {
    VersionDirective |directive| ".version ", directive.version;
    Version |version| version.major, ".", version.minor;
    TargetDirective |directive| ".target ", directive.names;
    AddressSize |size| ".address_size ", size.bits;
    Alias |pair| ".alias ", pair.alias, ", ", pair.aliasee, ";";
    Pragma |pragma| ".pragma ", pragma.strings, ";";
    StringLiteral |string| "\"", string.as_str(), "\"";
}

impl Unparse for MetadataSection {
    fn unparse(&self, out: &mut Printer) {
        out.push(".metadata_section\n{");
        out.enclosed("\n\t.metadata_domain ", self.domain, "");
        for Metadata { index, name, values, .. } in &self.elements {
            put!(out, "\n\t.metadata ", index, " { ", name, ", ", values, " }");
        }
        out.push("\n}");
    }
}

impl Unparse for MetadataValue {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::String(string) => string.unparse(out),
            Self::Integer(ty, value) => put!(out, ty.word(), " ", value),
            Self::Index(index) => put!(out, ".metadata_index ", index),
            Self::Label(label) => put!(out, ".metadata_label ", label),
        }
    }
}
