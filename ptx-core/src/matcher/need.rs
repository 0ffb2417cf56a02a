//! What a feature needs of the version and the target, and the words for a need that is not met.

use std::hash::{Hash, Hasher};

use super::form::Form;
use crate::declaration::table::{Fields, Gate, GateOption};
use crate::diagnostic::{Code, Diagnostic, one_of};
use crate::isa::Version;
use crate::isa::architecture::Arch;
use crate::isa::target::Target;
use crate::text::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// This version and this `sm_` number, or later ones.
    Since(Version, u32),
    /// A version before this one.
    Before(Version),
    /// A target before this `sm_` number.
    Below(u32),
    Gate(GateRef),
}

pub(crate) const fn since(major: u32, minor: u32, sm: u32) -> Need {
    Need::Since(Version::new(major, minor), sm)
}

pub(crate) const fn before(major: u32, minor: u32) -> Need {
    Need::Before(Version::new(major, minor))
}

/// A declaration's gate, compared by identity.
#[derive(Clone, Copy)]
pub(crate) struct GateRef(pub(crate) &'static Gate);

impl PartialEq for GateRef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for GateRef {}

impl Hash for GateRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// What a module is written for. What is missing or unknown is `None`, and meets every need.
#[derive(Clone, Copy)]
pub(crate) struct Platform<'a> {
    pub(crate) version: Option<Version>,
    pub(crate) target: Option<&'a Target>,
}

impl Platform<'_> {
    pub(crate) fn meets(self, need: Need) -> bool {
        match need {
            Need::Since(version, sm) => {
                self.reaches(Some(version)) && self.target.is_none_or(|own| own.number() >= sm)
            }
            Need::Before(version) => self.version.is_none_or(|own| own < version),
            Need::Below(sm) => self.target.is_none_or(|own| own.number() < sm),
            Need::Gate(GateRef(gate)) if gate.removed => {
                !gate.options.iter().any(|option| self.closes(option))
            }
            Need::Gate(GateRef(gate)) => gate.options.iter().any(|option| self.is_past(option)),
        }
    }

    /// Whether it has the form, as far as these fields tell which gates apply.
    pub(crate) fn has(self, form: &Form, fields: &Fields<'_>) -> bool {
        let mut gates = form.declaration.gates_of(form.line);
        gates.all(|gate| {
            fields.holds(&gate.when) != Some(true) || self.meets(Need::Gate(GateRef(gate)))
        })
    }

    fn reaches(self, version: Option<Version>) -> bool {
        self.version.is_none() || self.version >= version
    }

    fn is_among(self, option: &GateOption) -> bool {
        option.targets.is_empty()
            || self.target.is_none_or(|own| option.targets.iter().any(|name| own.has(name)))
    }

    /// Whether it has both the version and one of the targets.
    pub(crate) fn is_past(self, option: &GateOption) -> bool {
        self.reaches(option.version) && self.is_among(option)
    }

    fn closes(self, option: &GateOption) -> bool {
        self.version >= option.version
            && (option.targets.is_empty() || self.target.is_some())
            && self.is_among(option)
    }

    /// The error for a need that is not met.
    #[cold]
    pub(crate) fn refusal(self, need: Need, feature: &str, span: Span) -> Diagnostic {
        let own_version = self.version.unwrap_or(Version::LATEST);
        let own_target = self.target.map_or("", |target| target.name());
        let needs_version = |version: Version| {
            let message = format!(
                "{feature} needs PTX ISA {version} or later; this module has .version {own_version}"
            );
            Diagnostic::error(Code::NeedsVersion, span, message)
        };
        let needs_target = |targets: String, version: Option<Version>| {
            let message = format!("{feature} needs {targets}; this module targets {own_target}");
            let error = Diagnostic::error(Code::NeedsTarget, span, message);
            match version.filter(|version| *version > own_version) {
                Some(version) => {
                    error.with_help(format!("it also needs .version {version} or later"))
                }
                None => error,
            }
        };
        let removed = |version: Option<Version>, targets: &[&str]| {
            let when = version.map(|version| format!(" in PTX ISA {version}")).unwrap_or_default();
            let message = match targets {
                [] => {
                    format!("{feature} was removed{when}; this module has .version {own_version}")
                }
                _ => format!(
                    "{feature} was removed{when} for {}; this module has .version {own_version} and targets {own_target}",
                    describe(targets)
                ),
            };
            Diagnostic::error(Code::Removed, span, message)
        };
        match need {
            Need::Since(version, sm) if self.target.is_some_and(|own| own.number() < sm) => {
                needs_target(format!("sm_{sm} or later"), Some(version))
            }
            Need::Since(version, _) => needs_version(version),
            Need::Before(version) => removed(Some(version), &[]),
            Need::Below(sm) => {
                let message = format!(
                    "{feature} is only for targets before sm_{sm}; this module targets {own_target}"
                );
                Diagnostic::error(Code::BadDirective, span, message)
            }
            Need::Gate(GateRef(gate)) if gate.removed => {
                let option = gate.options.iter().find(|option| self.closes(option));
                option.map_or_else(
                    || removed(None, &[]),
                    |option| removed(option.version, option.targets),
                )
            }
            Need::Gate(GateRef(gate)) => {
                let open = gate.options.iter().filter(|option| self.is_among(option));
                open.filter_map(|option| option.version).min().map(needs_version).unwrap_or_else(
                    || {
                        let targets: Vec<_> = gate
                            .options
                            .iter()
                            .flat_map(|option| option.targets)
                            .copied()
                            .collect();
                        needs_target(
                            describe(&targets),
                            gate.options.iter().map(|option| option.version).min().flatten(),
                        )
                    },
                )
            }
        }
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
