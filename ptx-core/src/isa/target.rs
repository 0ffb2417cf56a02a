//! What stands in `.target`: a target, and its options.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::architecture::{Arch, KNOWN, Suffix, UNLISTED};
use super::version::Version;
use crate::InstructionSet;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::text::Span;

/// An architecture that this release knows, such as `sm_90a`, or a target that a vendor's set declares.
///
/// `FromStr` takes NVIDIA's, and [`Target::of`] a vendor's too. Targets are ordered from the oldest, with a vendor's
/// after NVIDIA's. `compute_90` equals `sm_90`, and `sm_101` stands beside `sm_110`, which is its later name.
///
/// ```
/// use ptx_instructions::{Target, Version};
///
/// let (hopper, ampere): (Target, Target) = ("sm_90a".parse()?, "sm_80".parse()?);
/// assert!(hopper > ampere && hopper.runs(&ampere) && !ampere.runs(&hopper));
/// assert_eq!((hopper.number(), hopper.since()), (90, Version::new(8, 0)));
/// assert!("sm_999".parse::<Target>().is_err());
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Target {
    name: String,
    archs: Vec<Arch>,
    /// A vendor's own name first, and then those that it includes.
    vendors: Vec<&'static str>,
}

impl Target {
    /// The target of this name in the set `I`.
    ///
    /// # Errors
    /// It is neither a known architecture nor a target that the set declares.
    pub fn of<I: InstructionSet>(name: &str) -> Result<Self> {
        Self::given(name, &I::__set().index().targets)
    }

    /// The targets of the set `I`: those that NVIDIA's manual lists from the oldest, and then a vendor's.
    pub fn all<I: InstructionSet>() -> impl Iterator<Item = Self> {
        Self::listed(&I::__set().index().targets)
    }

    pub(crate) fn listed(vendors: &[&'static VendorTarget]) -> impl Iterator<Item = Self> {
        let standard = KNOWN.iter().map(|(name, _)| *name).filter(|name| !UNLISTED.contains(name));
        standard
            .chain(vendors.iter().map(|vendor| vendor.name))
            .filter_map(|name| Self::named(name, vendors))
    }

    /// The target of this name, with all that a vendor's includes.
    pub(crate) fn named(name: &str, vendors: &[&'static VendorTarget]) -> Option<Self> {
        let mut target = Self { name: name.to_owned(), archs: Vec::new(), vendors: Vec::new() };
        let mut pending = vec![name];
        while let Some(name) = pending.pop() {
            match vendors.iter().find(|vendor| vendor.name == name) {
                Some(vendor) if target.vendors.contains(&vendor.name) => {}
                Some(vendor) => {
                    target.vendors.push(vendor.name);
                    pending.extend(vendor.includes);
                }
                None => {
                    target.archs.extend(Arch::parse(name).filter(|arch| arch.since().is_some()))
                }
            }
        }
        (!target.archs.is_empty() || !target.vendors.is_empty()).then_some(target)
    }

    fn given(name: &str, vendors: &[&'static VendorTarget]) -> Result<Self> {
        Self::named(name, vendors).ok_or_else(|| {
            let message = format!("{:?} is not an architecture such as sm_90", clipped(name));
            let standard = KNOWN.iter().rev().map(|(name, _)| *name);
            let mut known = standard.chain(vendors.iter().map(|each| each.name));
            Diagnostic::error(Code::UnknownTarget, Span::default(), message)
                .suggesting(name, &mut known)
        })
    }

    /// The name as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The highest `sm_` number whose features it has. That is 110 for `sm_101`.
    pub fn number(&self) -> u32 {
        self.archs.iter().map(|arch| arch.chip()).max().unwrap_or(10)
    }

    /// The first version in which a module can name it.
    pub fn since(&self) -> Version {
        self.own_arch().and_then(Arch::since).unwrap_or(Version::FIRST)
    }

    /// Whether it has features that later targets lack, as `sm_90a`, `sm_100f` and a vendor's do.
    pub fn is_specific(&self) -> bool {
        self.own_arch().is_none_or(|arch| arch.suffix != Suffix::None)
    }

    /// Whether a module with that `.target` can be compiled for this one.
    pub fn runs(&self, target: &Self) -> bool {
        target.vendors.iter().all(|vendor| self.vendors.contains(vendor))
            && target.archs.iter().all(|wanted| self.archs.iter().any(|arch| arch.runs(*wanted)))
    }

    /// Whether it is among the targets that a gate means by this name.
    pub(crate) fn has(&self, wanted: &str) -> bool {
        self.vendors.contains(&wanted)
            || Arch::parse(wanted)
                .is_some_and(|wanted| self.archs.iter().any(|arch| arch.has(wanted)))
    }

    fn own_arch(&self) -> Option<Arch> {
        self.archs.first().copied().filter(|_| self.vendors.is_empty())
    }

    fn key(&self) -> impl Ord + Hash {
        let own = self.own_arch().map(|arch| (arch.suffix, arch.number));
        (self.vendors.len(), self.number(), own, self.vendors.first().copied())
    }
}

impl std::str::FromStr for Target {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self> {
        Self::given(name, &[])
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl Ord for Target {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Target {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Target {}

impl Hash for Target {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// An option that stands beside the architecture in `.target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetOption {
    /// `texmode_independent`: samplers are apart from textures.
    TexmodeIndependent,
    /// `texmode_unified`, the default.
    TexmodeUnified,
    /// `map_f64_to_f32`.
    MapF64ToF32,
    /// `debug`: the module has debug sections, and is not optimised.
    Debug,
}

impl TargetOption {
    /// Every option.
    pub const ALL: &[Self] =
        &[Self::TexmodeIndependent, Self::TexmodeUnified, Self::MapF64ToF32, Self::Debug];

    /// The option as it is written.
    pub fn word(self) -> &'static str {
        ["texmode_independent", "texmode_unified", "map_f64_to_f32", "debug"][self as usize]
    }

    /// The option that is written like this.
    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|option| option.word() == word)
    }
}

/// A vendor's name for `.target`.
pub struct VendorTarget {
    /// As it stands in `.target`.
    pub name: &'static str,
    /// The targets whose features it has: NVIDIA's, or the vendor's earlier ones.
    pub includes: &'static [&'static str],
}
