//! The directives that start a module.

use super::name::Name;
use crate::isa::Version;
use crate::span::{Span, Spanned};

/// `.version 9.0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct VersionDirective {
    /// The version of the ISA that the module is written in.
    pub version: Version,
    /// Where it stood in the source.
    pub span: Span,
}

/// `.target sm_90, debug`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TargetDirective {
    /// Architectures and options, as written. A module's first name is an architecture.
    pub names: Vec<Name>,
    /// Where it stood in the source.
    pub span: Span,
}

impl TargetDirective {
    pub(crate) const OPTIONS: [&str; 4] =
        ["debug", "texmode_unified", "texmode_independent", "map_f64_to_f32"];

    /// The names that are not options: as a rule just one, such as `sm_90`.
    pub fn architectures(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().filter(|name| !Self::is_option(name))
    }

    pub(crate) fn is_option(name: &str) -> bool {
        Self::OPTIONS.contains(&name)
    }
}

/// `.address_size 64`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct AddressSize {
    /// The width of an address: 32 or 64.
    pub bits: u32,
    /// Where it stood in the source.
    pub span: Span,
}
