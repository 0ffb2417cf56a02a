//! The metadata section.

use rustc_hash::FxHashSet;

use crate::check::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::gate::since;
use crate::text::Spanned;
use crate::tree::{Metadata, MetadataSection, MetadataValue};

impl Checker<'_> {
    pub(crate) fn metadata(&mut self, section: &MetadataSection) -> Result<()> {
        let fault = |code, span, message: String| Err(Diagnostic::error(code, span, message));
        if std::mem::replace(&mut self.module.has_metadata, true) {
            let message = "a module has only one .metadata_section".to_owned();
            return fault(Code::Redeclared, section.span, message);
        }
        match section.domain {
            Some(1) => self.require(since!(9, 5, "sm_107f"), ".metadata_domain", section.span)?,
            Some(other) if !self.is_from_the_future() => {
                let message = format!("the only .metadata_domain is 1, not {other}");
                return fault(Code::BadValue, section.span, message);
            }
            _ => {}
        }
        let (mut indices, mut labels) = (FxHashSet::default(), FxHashSet::default());
        for Metadata { index, values, span, .. } in &section.elements {
            for value in values {
                match value {
                    MetadataValue::Index(other) if !indices.contains(other) => {
                        let message = format!("no earlier .metadata has the index {other}");
                        return fault(Code::Undeclared, *span, message);
                    }
                    MetadataValue::Label(label) if !labels.insert(label.as_str()) => {
                        let message = format!("the label {} is already defined", clipped(label));
                        return fault(Code::Redeclared, label.span(), message);
                    }
                    _ => {}
                }
            }
            if !indices.insert(index) {
                let message = format!("the metadata index {index} is already in use");
                return fault(Code::Redeclared, *span, message);
            }
        }
        Ok(())
    }
}
