//! What a feature needs of the version and the target, and the words for a need that is not met.

use super::architecture::Arch;
use super::target::Target;
use super::version::Version;
use crate::diagnostic::{Code, Diagnostic, one_of};
use crate::text::Span;

/// A `since` or an `until` of the notation. Instructions, directives, types and special registers all have these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    /// `until` rather than `since`.
    pub removed: bool,
    /// Any one of these opens a `since` gate, or closes an `until` gate.
    pub options: &'static [GateOption],
}

/// A version, and the targets on which it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GateOption {
    /// `None` for every version.
    pub version: Option<Version>,
    /// Any one of these. Empty for every target.
    pub targets: &'static [&'static str],
}

/// `since!(7, 8, "sm_90")` is the notation's `since 7.8 sm_90`.
macro_rules! since {
    ($major:literal, $minor:literal $(, $target:literal)?) => {
        $crate::isa::gate::Gate {
            removed: false,
            options: const {
                let version = Some($crate::isa::Version::new($major, $minor));
                &[$crate::isa::gate::GateOption { version, targets: &[$($target)?] }]
            },
        }
    };
}

/// `until!(2, 2)` is the notation's `until 2.2`, and `until!("sm_90")` its `until sm_90`.
macro_rules! until {
    ($major:literal, $minor:literal) => {
        $crate::isa::gate::Gate { removed: true, ..$crate::isa::gate::since!($major, $minor) }
    };
    ($target:literal) => {
        $crate::isa::gate::Gate {
            removed: true,
            options: &[$crate::isa::gate::GateOption { version: None, targets: &[$target] }],
        }
    };
}

pub(crate) use since;
pub(crate) use until;

/// What a module is written for. What is missing or unknown is `None`, and passes every gate.
#[derive(Clone, Copy)]
pub(crate) struct Platform<'a> {
    pub(crate) version: Option<Version>,
    pub(crate) target: Option<&'a Target>,
}

impl Platform<'_> {
    pub(crate) fn meets(self, gate: Gate) -> bool {
        if gate.removed {
            return !gate.options.iter().any(|option| self.closes(option));
        }
        gate.options.iter().any(|option| self.is_past(option))
    }

    fn is_among(self, option: &GateOption) -> bool {
        option.targets.is_empty()
            || self.target.is_none_or(|own| option.targets.iter().any(|name| own.has(name)))
    }

    /// Whether it has both the version and one of the targets.
    pub(crate) fn is_past(self, option: &GateOption) -> bool {
        (self.version.is_none() || self.version >= option.version) && self.is_among(option)
    }

    fn closes(self, option: &GateOption) -> bool {
        self.version >= option.version
            && (option.targets.is_empty() || self.target.is_some())
            && self.is_among(option)
    }

    /// The error for a gate that it does not pass.
    #[cold]
    pub(crate) fn refusal(self, gate: Gate, feature: &str, span: Span) -> Diagnostic {
        if let Some(option) = gate.options.iter().find(|option| gate.removed && self.closes(option))
        {
            return self.removal(option, feature, span);
        }
        let open = gate.options.iter().filter(|option| self.is_among(option));
        if let Some(version) = open.filter_map(|option| option.version).min() {
            return self.needs_version(version, feature, span);
        }
        let targets: Vec<_> =
            gate.options.iter().flat_map(|option| option.targets).copied().collect();
        let own = self.target.map_or("", Target::name);
        let message = format!("{feature} needs {}; this module targets {own}", describe(&targets));
        let error = Diagnostic::error(Code::NeedsTarget, span, message);
        match gate.options.iter().map(|option| option.version).min().flatten() {
            Some(version) if version > self.own_version() => {
                error.with_help(format!("it also needs .version {version} or later"))
            }
            _ => error,
        }
    }

    pub(crate) fn needs_version(self, version: Version, feature: &str, span: Span) -> Diagnostic {
        let own = self.own_version();
        let message =
            format!("{feature} needs PTX ISA {version} or later; this module has .version {own}");
        Diagnostic::error(Code::NeedsVersion, span, message)
    }

    pub(crate) fn removal(self, option: &GateOption, feature: &str, span: Span) -> Diagnostic {
        let when =
            option.version.map(|version| format!(" in PTX ISA {version}")).unwrap_or_default();
        let own = format!("this module has .version {}", self.own_version());
        let message = match self.target.filter(|_| !option.targets.is_empty()) {
            None => format!("{feature} was removed{when}; {own}"),
            Some(target) => {
                let targets = describe(option.targets);
                format!("{feature} was removed{when} for {targets}; {own} and targets {target}")
            }
        };
        Diagnostic::error(Code::Removed, span, message)
    }

    fn own_version(self) -> Version {
        self.version.unwrap_or(Version::LATEST)
    }
}

/// The targets of a gate, without those that another of them includes.
fn describe(targets: &[&str]) -> String {
    let includes = |wide: &str, narrow: &str| {
        Target::named(narrow, &[]).is_some_and(|narrow| narrow.has(wide))
    };
    let mut kept: Vec<&str> = Vec::new();
    for target in targets {
        if !kept.iter().any(|other| other == target || includes(other, target)) {
            kept.retain(|other| !includes(target, other));
            kept.push(target);
        }
    }
    one_of(kept.iter().map(|name| match Arch::parse(name) {
        Some(_) if name.ends_with('f') => format!("the {name} family"),
        Some(_) if !name.ends_with('a') => format!("{name} or later"),
        _ => (*name).to_owned(),
    }))
}
