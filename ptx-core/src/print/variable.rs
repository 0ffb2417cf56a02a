//! Declarations of variables, and their initial values.

use super::parts::put;
use super::printer::{Printer, Unparse};
use crate::isa::Modifier;
use crate::tree::{
    Attribute, AttributeKind, Dimension, Field, FieldValue, Initializer, Linkage, Qualifier,
    Storage, Variable, VariableDeclaration,
};

impl Unparse for VariableDeclaration {
    fn unparse(&self, out: &mut Printer) {
        out.linkage(self.linkage);
        put!(out, self.storage, " ", self.variables, ";");
    }
}

impl Unparse for Storage {
    fn unparse(&self, out: &mut Printer) {
        out.qualifiers(&self.leading);
        out.push(self.space.word());
        out.enclosed("[", self.bank, "]");
        out.push(" ");
        out.qualifiers(&self.qualifiers);
        if let Some(vector) = self.vector {
            put!(out, vector.word(), " ");
        }
        out.push(self.ty.word());
    }
}

impl Unparse for Attribute {
    fn unparse(&self, out: &mut Printer) {
        out.push(self.kind.word());
        if let AttributeKind::Unified(upper, lower) = self.kind {
            out.format(format_args!("(0x{upper:X}, 0x{lower:X})"));
        }
    }
}

impl Unparse for Variable {
    fn unparse(&self, out: &mut Printer) {
        out.push(&self.name);
        out.enclosed("<", self.count, ">");
        self.dimensions.iter().for_each(|dimension| out.dimension(*dimension));
        if let Some(initializer) = &self.initializer {
            put!(out, " = ", initializer);
        }
    }
}

impl Unparse for Initializer {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::Constant(constant) => constant.unparse(out),
            Self::Address(address) => {
                if address.generic {
                    put!(out, "generic(", address.name, ")");
                } else {
                    out.push(&address.name);
                }
                if let Some(offset) = &address.offset {
                    put!(out, "+", offset);
                }
            }
            Self::Masked(masked) => put!(out, masked.mask, "(", masked.value, ")"),
            Self::List(list) => put!(out, "{", list.elements, "}"),
            Self::Fields(list) => put!(out, "{ ", list.fields, " }"),
        }
    }
}

impl Unparse for Field {
    fn unparse(&self, out: &mut Printer) {
        match &self.value {
            FieldValue::Constant(constant) => put!(out, self.name, " = ", constant),
            FieldValue::Word(word) => put!(out, self.name, " = ", word),
        }
    }
}

impl Printer {
    /// Appends the linkage and a blank, if there is one.
    pub(super) fn linkage(&mut self, linkage: Option<Linkage>) {
        if let Some(linkage) = linkage {
            put!(self, linkage.word(), " ");
        }
    }

    /// Appends each qualifier and a blank.
    fn qualifiers(&mut self, qualifiers: &[Qualifier]) {
        for qualifier in qualifiers {
            match qualifier {
                Qualifier::Align(align) => put!(self, ".align ", align.bytes, " "),
                Qualifier::Attributes(list) => put!(self, ".attribute(", list.attributes, ") "),
            }
        }
    }

    pub(super) fn dimension(&mut self, dimension: Dimension) {
        match dimension {
            Dimension::Unsized => self.push("[]"),
            Dimension::Sized(length) => put!(self, "[", length, "]"),
            Dimension::WarpSize => self.push("[WARP_SZ]"),
        }
    }
}
