//! Declarations of variables, and their initial values.

use super::printer::{Printer, Unparse};
use crate::isa::Modifier;
use crate::tree::{
    Attribute, AttributeKind, Dimension, Field, FieldValue, Initializer, Linkage, Qualifier,
    Storage, Variable, VariableDeclaration,
};

impl Unparse for VariableDeclaration {
    fn unparse(&self, out: &mut Printer) {
        out.linkage(self.linkage);
        self.storage.unparse(out);
        out.push(" ");
        out.list(&self.variables);
        out.push(";");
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
            out.push(vector.word());
            out.push(" ");
        }
        out.push(self.ty.word());
    }
}

impl Unparse for Attribute {
    fn unparse(&self, out: &mut Printer) {
        match self.kind {
            AttributeKind::Managed => out.push(".managed"),
            AttributeKind::Unified(upper, lower) => {
                out.format(format_args!(".unified(0x{upper:X}, 0x{lower:X})"))
            }
        }
    }
}

impl Unparse for Variable {
    fn unparse(&self, out: &mut Printer) {
        out.push(&self.name);
        out.enclosed("<", self.count, ">");
        self.dimensions.iter().for_each(|dimension| out.dimension(*dimension));
        if let Some(initializer) = &self.initializer {
            out.push(" = ");
            initializer.unparse(out);
        }
    }
}

impl Unparse for Initializer {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::Constant(constant) => constant.unparse(out),
            Self::Address(address) => {
                out.push(if address.generic { "generic(" } else { "" });
                out.push(&address.name);
                out.push(if address.generic { ")" } else { "" });
                if let Some(offset) = &address.offset {
                    out.push("+");
                    offset.unparse(out);
                }
            }
            Self::Masked(masked) => {
                masked.mask.unparse(out);
                out.push("(");
                masked.value.unparse(out);
                out.push(")");
            }
            Self::List(list) => {
                out.push("{");
                let mut separator = "";
                list.elements.each(|element| {
                    out.push(std::mem::replace(&mut separator, ", "));
                    element.unparse(out);
                });
                out.push("}");
            }
            Self::Fields(list) => {
                out.push("{ ");
                out.list(&list.fields);
                out.push(" }");
            }
        }
    }
}

impl Unparse for Field {
    fn unparse(&self, out: &mut Printer) {
        out.push(&self.name);
        out.push(" = ");
        match &self.value {
            FieldValue::Constant(constant) => constant.unparse(out),
            FieldValue::Word(word) => out.push(word),
        }
    }
}

impl Printer {
    /// Appends the linkage and a blank, if there is one.
    pub(super) fn linkage(&mut self, linkage: Option<Linkage>) {
        if let Some(linkage) = linkage {
            self.push(linkage.word());
            self.push(" ");
        }
    }

    /// Appends each qualifier and a blank.
    fn qualifiers(&mut self, qualifiers: &[Qualifier]) {
        for qualifier in qualifiers {
            match qualifier {
                Qualifier::Align(align) => self.enclosed(".align ", Some(align.bytes), " "),
                Qualifier::Attributes(list) => self.attributes(&list.attributes),
            }
        }
    }

    /// Appends `.attribute(...)` and a blank.
    pub(super) fn attributes(&mut self, attributes: &[Attribute]) {
        self.push(".attribute(");
        self.list(attributes);
        self.push(") ");
    }

    pub(super) fn dimension(&mut self, dimension: Dimension) {
        match dimension {
            Dimension::Unsized => self.push("[]"),
            Dimension::Sized(length) => self.enclosed("[", Some(length), "]"),
            Dimension::WarpSize => self.push("[WARP_SZ]"),
        }
    }
}
