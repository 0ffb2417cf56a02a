//! The directives that start a module.

use ptx_macros::node;

use crate::isa::{TargetOption, Version};
use crate::text::Span;
use crate::tree::Name;

/// `.version 9.0`.
#[node]
pub struct VersionDirective {
    /// The version of the ISA that the module is written in.
    pub version: Version,
    pub span: Span,
}

/// `.target sm_90, debug`.
#[node]
pub struct TargetDirective {
    /// Architectures and options, as written. A module's first name is an architecture.
    #[visit(AcceptWord)]
    pub names: Vec<Name>,
    pub span: Span,
}

impl TargetDirective {
    /// The names that are not options: as a rule just one, such as `sm_90`.
    pub fn architectures(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().filter(|name| TargetOption::from_word(name).is_none())
    }

    /// The name of this option, if the directive has it.
    pub fn option(&self, option: TargetOption) -> Option<&Name> {
        self.names.iter().find(|name| *name == option.word())
    }
}

/// `.address_size 64`.
#[node]
pub struct AddressSize {
    /// The width of an address: 32 or 64.
    pub bits: u32,
    pub span: Span,
}
