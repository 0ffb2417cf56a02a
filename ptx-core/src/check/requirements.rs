//! The reverse of the gate check: the versions and targets under which a module would pass it.

use std::cell::RefCell;

use super::checker::Checker;
use super::needs::{Feature, Needs};
use crate::isa::Version;
use crate::isa::gate::{Gate, Platform};
use crate::isa::target::{Target, VendorTarget};
use crate::query::InstructionSet;
use crate::resolve::Resolution;
use crate::tree::Module;

/// The ISA versions and targets that have everything a module uses. [`Module::requirements`] makes one.
#[derive(Clone, Debug)]
pub struct Requirements {
    targets: Vec<(Target, Version)>,
    version_cause: Option<Feature>,
    target_cause: Option<Feature>,
}

impl Requirements {
    /// The lowest version that will do on some target. `None` if no target has all that the module uses.
    pub fn version(&self) -> Option<Version> {
        self.targets.iter().map(|(_, version)| *version).min()
    }

    /// Each target that will do, with the lowest version for it: NVIDIA's from the oldest, then a vendor's.
    pub fn targets(&self) -> impl Iterator<Item = (&str, Version)> {
        self.targets.iter().map(|(target, version)| (target.name(), *version))
    }

    /// The lowest version that will do on this target, if any does.
    pub fn version_on(&self, target: &Target) -> Option<Version> {
        self.targets.iter().find(|(known, _)| known == target).map(|(_, version)| *version)
    }

    pub(crate) fn causes_mut(&mut self) -> impl Iterator<Item = &mut Feature> {
        self.version_cause.iter_mut().chain(&mut self.target_cause)
    }

    /// What rules out a lower version, if anything does.
    pub fn version_cause(&self) -> Option<&Feature> {
        self.version_cause.as_ref()
    }

    /// What rules out the most targets, if anything rules out one.
    pub fn target_cause(&self) -> Option<&Feature> {
        self.target_cause.as_ref()
    }
}

impl<I: InstructionSet> Module<I> {
    /// The lowest version and the targets that the module needs, whatever its header says. A statement
    /// with another fault may not be counted, so [check](Module::check) the module first.
    ///
    /// ```
    /// use ptx_instructions::{Version, parse};
    ///
    /// let needed = parse(".version 9.0 .target sm_80 .entry k() { wgmma.fence.sync.aligned; }")?.requirements();
    /// assert!(needed.targets().eq([("sm_90a", Version::new(8, 0))]));
    /// assert_eq!(needed.target_cause().unwrap().name, "wgmma.fence");
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    pub fn requirements(&self) -> Requirements {
        let resolution = self.resolve();
        Checker { uses: Some(RefCell::default()), ..Checker::of(self) }.requirements(&resolution)
    }
}

impl<'m> Checker<'m> {
    pub(crate) fn requirements<I: InstructionSet>(
        mut self,
        resolution: &'m Resolution<'m, I>,
    ) -> Requirements {
        self.run(resolution);
        Requirements::new(self.uses.unwrap_or_default().into_inner(), &self.index.targets)
    }
}

impl Requirements {
    fn new(Needs { first: uses, .. }: Needs, vendors: &[&'static VendorTarget]) -> Self {
        let all: Vec<_> = Target::listed(vendors).collect();
        // For each use and target, a bit for each version that has it.
        let versions = |need: Gate, target: &Target| {
            let meets =
                |version| Platform { version: Some(version), target: Some(target) }.meets(need);
            bits(|version| version >= target.since() && meets(version))
        };
        let row = |need: Gate| all.iter().map(|target| versions(need, target)).collect();
        let table: Vec<Vec<u128>> = uses.iter().map(|(need, _)| row(*need)).collect();
        let lowest = |bits: u128| Version::all().nth(bits.trailing_zeros() as usize);

        let targets = all.iter().enumerate().filter_map(|(column, target)| {
            let own = bits(|version| version >= target.since());
            let common = table.iter().fold(own, |common, row| common & row[column]);
            Some((target.clone(), lowest(common)?))
        });
        let targets: Vec<_> = targets.collect();
        let usable = |column: &usize| targets.iter().any(|(target, _)| *target == all[*column]);
        let rows = || table.iter().zip(&uses).rev();

        // A version that the usable targets need anyway is blamed on what forces those targets.
        let own_lowest = |row: &[u128]| lowest(row.iter().fold(0, |any, bits| any | bits));
        let usable_lowest = |row: &[u128]| {
            lowest((0..row.len()).filter(usable).fold(0, |any, column| any | row[column]))
        };
        let version_cause = rows()
            .filter(|(row, _)| own_lowest(row) > Some(Version::FIRST))
            .max_by_key(|(row, _)| (usable_lowest(row), own_lowest(row)));
        let ruled_out = |row: &[u128]| row.iter().filter(|bits| **bits == 0).count();
        let target_cause =
            rows().filter(|(row, _)| ruled_out(row) > 0).max_by_key(|(row, _)| ruled_out(row));
        let feature = |(_, (_, feature)): (_, &(Gate, Feature))| feature.clone();
        let [version_cause, target_cause] =
            [version_cause, target_cause].map(|cause| cause.map(feature));
        Self { targets, version_cause, target_cause }
    }
}

fn bits(holds: impl Fn(Version) -> bool) -> u128 {
    Version::all()
        .enumerate()
        .fold(0, |bits, (index, version)| bits | u128::from(holds(version)) << index)
}
