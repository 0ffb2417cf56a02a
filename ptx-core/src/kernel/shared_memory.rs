//! The layout of a kernel's shared memory.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::shared_users::{SharedUsers, Variable};
use crate::InstructionSet;
use crate::resolve::{Resolution, Symbol};
use crate::tree::{Extent, Name, align_up};

/// A kernel's static bytes, and whether it has dynamic shared memory.
pub(super) type SharedMemory = (u64, bool);

impl SharedUsers<'_> {
    /// The shared memory of each of these kernels.
    pub(super) fn shared_memory(&self, kernels: &[&Name]) -> Vec<SharedMemory> {
        let mut memory = vec![SharedMemory::default(); kernels.len()];
        self.each_batch(kernels, &mut |batch, reached| {
            // Kernels that reach the same variables, and are aligned alike before them, grow alike.
            let period = batch.iter().map(|(_, extent)| self.align(*extent)).fold(1, u32::max);
            let mut growth = FxHashMap::default();
            for &(kernel, bits) in reached {
                let (end, has_dynamic) = &mut memory[kernel];
                let start = *end % u64::from(period);
                let (bytes, is_dynamic) = *growth.entry((bits, start)).or_insert_with(|| {
                    let is_dynamic = chosen(batch, bits).any(|(_, extent)| extent.is_unsized());
                    let end = chosen(batch, bits)
                        .fold(start, |end, (_, extent)| self.place(end, extent).end);
                    (if end == u64::MAX { end } else { end - start }, is_dynamic)
                });
                *end = end.saturating_add(bytes);
                *has_dynamic |= is_dynamic;
            }
        });
        memory.iter_mut().for_each(|(end, _)| *end = align_up(*end, self.dynamic_align));
        memory
    }

    fn align(&self, extent: Extent) -> u32 {
        if extent.is_unsized() { self.dynamic_align } else { extent.align }
    }

    /// The bytes of a variable that follows `end`.
    fn place(&self, end: u64, extent: Extent) -> Range<u64> {
        let offset = align_up(end, self.align(extent));
        offset..offset.saturating_add(extent.size())
    }
}

impl<I: InstructionSet> Resolution<'_, I> {
    /// For each of the module's [kernels](crate::Module::kernels), its shared variables with their offsets, as
    /// ptxas lays them out for a whole program. Those of the functions that it can reach are among them, and
    /// dynamic arrays come last. From sm_90 on, ptxas puts 1 KiB of its own before offset 0.
    pub fn shared_offsets(&self) -> Vec<Vec<(Symbol<'_>, u64)>> {
        let kernels: Vec<_> = self.module.kernels().map(|kernel| &kernel.name).collect();
        let mut offsets = vec![Vec::new(); kernels.len()];
        let mut ends = vec![0; kernels.len()];
        let users = SharedUsers::new(self);
        users.each_batch(&kernels, &mut |batch, reached| {
            for &(kernel, bits) in reached {
                for (variable, extent) in chosen(batch, bits) {
                    let bytes = users.place(ends[kernel], extent);
                    offsets[kernel].push((variable, bytes.start));
                    ends[kernel] = bytes.end;
                }
            }
        });
        offsets
    }
}

/// The variables whose bits are set.
fn chosen<'r>(batch: &[Variable<'r>], bits: u64) -> impl Iterator<Item = Variable<'r>> {
    batch.iter().enumerate().filter(move |(bit, _)| bits >> bit & 1 != 0).map(|(_, each)| *each)
}
