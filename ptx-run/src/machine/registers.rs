//! A warp's registers, laid out lane by lane so that the host's vector instructions work on them.

use std::ops::{Index, IndexMut};

use super::lanes::each_lane;
use crate::hazards::undefined::Taint;
use crate::program::operands::Slot;

pub(crate) type Row = [u64; 32];

/// No vector of a row straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned(Row);

/// A row for each slot.
#[derive(Clone, Default)]
pub(crate) struct Rows(Vec<Aligned>);

impl Rows {
    pub(crate) fn zeroed(count: usize) -> Self {
        Self(vec![Aligned([0; 32]); count])
    }

    /// A new slot with this value in every lane.
    pub(crate) fn push(&mut self, value: u64) -> Slot {
        self.0.push(Aligned([value; 32]));
        Slot(self.0.len() as u32 - 1)
    }
}

impl Index<Slot> for Rows {
    type Output = Row;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Row {
        &self.0[slot.index()].0
    }
}

impl IndexMut<Slot> for Rows {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut Row {
        &mut self.0[slot.index()].0
    }
}

pub(crate) struct Registers {
    pub(crate) rows: Rows,
    /// Empty if undefined values are not followed.
    pub(crate) taints: Vec<Taint>,
}

impl Registers {
    #[inline(always)]
    pub(crate) fn true_lanes(&self, slot: Slot) -> u32 {
        lanes_where(&self.rows[slot], |value| value & 1 != 0)
    }
}

/// Runs `work` with the widest vector instructions that the host has and that pay.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

#[inline(always)]
pub(crate) fn lanes_where(row: &Row, test: impl Fn(u64) -> bool) -> u32 {
    let mut lanes = 0;
    for (lane, value) in row.iter().enumerate() {
        lanes |= u64::from(test(*value)) << lane;
    }
    lanes as u32
}

/// Copies these lanes of a row.
#[inline(always)]
pub(crate) fn blend(row: &mut Row, lanes: u32, values: &Row) {
    if lanes == u32::MAX {
        *row = *values;
        return;
    }
    for lane in 0..32 {
        row[lane] ^= (row[lane] ^ values[lane]) & (u64::from(lanes) >> lane & 1).wrapping_neg();
    }
}

/// Computes all 32 lanes, which is quicker than choosing, and keeps the results of `lanes`.
#[inline(always)]
pub(crate) fn map<const M: usize, const N: usize>(
    rows: &mut Rows,
    lanes: u32,
    destinations: [Slot; M],
    sources: [Slot; N],
    compute: &impl Fn([u64; N]) -> [u64; M],
) {
    vectorised(
        #[inline(always)]
        || {
            let (mut results, mut inputs) = ([[0; 32]; M], [&rows[Slot::ZERO]; N]);
            for at in 0..N {
                inputs[at] = &rows[sources[at]];
            }
            for lane in 0..32 {
                let mut values = [0; N];
                for at in 0..N {
                    values[at] = inputs[at][lane];
                }
                for (row, result) in results.iter_mut().zip(compute(values)) {
                    row[lane] = result;
                }
            }
            for (slot, values) in destinations.iter().zip(&results) {
                blend(&mut rows[*slot], lanes, values);
            }
        },
    );
}

/// The same for one lane at a time.
pub(crate) fn map_each<const N: usize>(
    rows: &mut Rows,
    lanes: u32,
    destination: Slot,
    sources: [Slot; N],
    compute: &dyn Fn([u64; N]) -> u64,
) {
    for lane in each_lane(lanes) {
        rows[destination][lane] = compute(sources.map(|slot| rows[slot][lane]));
    }
}
