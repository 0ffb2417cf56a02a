//! NVIDIA's architectures, and which features each one has.

use super::version::Version;

/// NVIDIA's targets, each with the first ISA version in which ptxas takes it.
pub(crate) const KNOWN: &[(&str, Version)] = &{
    const fn since(name: &str, major: u32, minor: u32) -> (&str, Version) {
        (name, Version::new(major, minor))
    }
    [
        since("sm_10", 1, 0),
        since("sm_11", 1, 0),
        since("sm_12", 1, 2),
        since("sm_13", 1, 2),
        since("sm_20", 2, 0),
        since("sm_21", 2, 0),
        since("sm_30", 3, 0),
        since("sm_32", 4, 0),
        since("sm_35", 3, 1),
        since("sm_37", 4, 1),
        since("sm_50", 4, 0),
        since("sm_52", 4, 1),
        since("sm_53", 4, 2),
        since("sm_60", 5, 0),
        since("sm_61", 5, 0),
        since("sm_62", 5, 0),
        since("sm_70", 5, 1),
        since("sm_72", 6, 1),
        since("sm_75", 6, 3),
        since("sm_80", 7, 0),
        since("sm_82", 6, 2),
        since("sm_86", 7, 1),
        since("sm_87", 7, 4),
        since("sm_88", 9, 0),
        since("sm_89", 7, 8),
        since("sm_90", 7, 8),
        since("sm_90a", 8, 0),
        since("sm_100", 8, 6),
        since("sm_100f", 8, 8),
        since("sm_100a", 8, 6),
        since("sm_101", 8, 6),
        since("sm_101f", 8, 8),
        since("sm_101a", 8, 6),
        since("sm_103", 8, 8),
        since("sm_103f", 8, 8),
        since("sm_103a", 8, 8),
        since("sm_107", 9, 4),
        since("sm_107f", 9, 4),
        since("sm_107a", 9, 4),
        since("sm_110", 9, 0),
        since("sm_110f", 9, 0),
        since("sm_110a", 9, 0),
        since("sm_120", 8, 7),
        since("sm_120f", 8, 8),
        since("sm_120a", 8, 7),
        since("sm_121", 8, 8),
        since("sm_121f", 8, 8),
        since("sm_121a", 8, 8),
    ]
};

/// ptxas takes these, but no manual lists them, so they are never suggested.
pub(crate) const UNLISTED: [&str; 2] = ["sm_21", "sm_82"];

/// One of NVIDIA's architectures, known to this release or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arch {
    pub(crate) number: u32,
    pub(super) suffix: Suffix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Suffix {
    None,
    Family,
    Specific,
}

impl Arch {
    /// `sm_90a`, or its synonym `compute_90a`.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let rest = name.strip_prefix("sm_").or_else(|| name.strip_prefix("compute_"))?;
        let (digits, suffix) = match rest.split_at_checked(rest.len().checked_sub(1)?)? {
            (digits, "a") => (digits, Suffix::Specific),
            (digits, "f") => (digits, Suffix::Family),
            _ => (rest, Suffix::None),
        };
        Some(Self { number: digits.parse().ok()?, suffix })
    }

    /// The first version that has it, if this release knows it.
    pub(crate) fn since(self) -> Option<Version> {
        KNOWN.iter().find(|(name, _)| Self::parse(name) == Some(self)).map(|(_, since)| *since)
    }

    /// ISA 9.0 renamed sm_101 to sm_110.
    pub(super) fn chip(self) -> u32 {
        if self.number == 101 { 110 } else { self.number }
    }

    /// Whether ptxas compiles a module with this `.target` for it.
    pub(crate) fn runs(self, target: Self) -> bool {
        match target.suffix {
            Suffix::None => self.chip() >= target.number,
            Suffix::Family => Self { suffix: Suffix::Family, ..self }.has(target),
            Suffix::Specific => self.has(target),
        }
    }

    pub(super) fn has(self, wanted: Self) -> bool {
        let (chip, first) = (self.chip(), wanted.chip());
        match wanted.suffix {
            Suffix::None => chip >= first,
            Suffix::Family => {
                self.suffix != Suffix::None && chip / 10 == first / 10 && chip >= first
            }
            Suffix::Specific => self.suffix == Suffix::Specific && chip == first,
        }
    }
}
