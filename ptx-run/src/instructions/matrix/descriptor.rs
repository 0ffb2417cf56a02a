//! A factor in shared memory, as a descriptor of `wgmma` or `tcgen05` lays it out.

use std::ops::Range;

use super::fragment::{Number, Table};
use crate::Swizzle;
use crate::instructions::prelude::*;

/// Every product takes this many bytes along k.
pub(super) const DEPTH: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Factor {
    pub(super) number: Number,
    /// Whether m or n, and not k, runs along the bytes.
    pub(super) is_transposed: bool,
    pub(super) is_negated: bool,
}

impl Factor {
    pub(super) fn depth(self) -> usize {
        (8 * DEPTH / self.number.bits) as usize
    }

    pub(super) fn signed(self, mut table: Table) -> Table {
        table.values.iter_mut().filter(|_| self.is_negated).for_each(|value| *value = -*value);
        table
    }

    /// These rows, for the one lane that is active. Both kinds of descriptor have their swizzle in bits 62 and 63.
    pub(super) fn read(
        self,
        warp: &mut Warp<'_>,
        descriptor: u64,
        rows: Range<usize>,
        by: By,
    ) -> Result<Table, Fault> {
        if descriptor & (0xF << 49 | 1 << 61) != 0 {
            return Err(Fault::unsupported(
                warp.first(),
                "a descriptor with a base offset, an absolute address or atoms of 32 bytes",
            ));
        }
        let swizzle = [Swizzle::None, Swizzle::Bytes128, Swizzle::Bytes64, Swizzle::Bytes32]
            [(descriptor >> 62) as usize];
        let [start, leading, stride] =
            [0, 16, 32].map(|shift| (descriptor >> shift & 0x3FFF) as usize * 16);
        let (width, bits, mut table) = (
            swizzle.bytes() as usize,
            self.number.bits as usize,
            Table::new(rows.len(), self.depth()),
        );
        // Eight lines of one swizzle's width make an atom. These lie between atoms, along a line and across lines.
        let (along, across) = if self.is_transposed && swizzle == Swizzle::None {
            (stride, leading)
        } else {
            (leading, stride)
        };
        let (lines, elements) = if self.is_transposed {
            (0..self.depth(), rows.clone())
        } else {
            (rows.clone(), 0..self.depth())
        };
        for (line, first) in lines
            .flat_map(|line| elements.clone().step_by(128 / bits).map(move |first| (line, first)))
        {
            let (byte, count, mut bytes) =
                (first * bits / 8, (128 / bits).min(elements.end - first), [0; 16]);
            let address =
                start + line % 8 * width + line / 8 * across + byte % width + byte / width * along;
            let is_undefined = warp.read_bytes(
                Access::read(Memory::Space(Space::Shared), 16).by(by),
                swizzle.apply(address as u64),
                &mut bytes[..count * bits / 8],
            )?;
            for at in 0..count {
                let (row, k) =
                    if self.is_transposed { (first + at, line) } else { (line, first + at) };
                table.undefined[row - rows.start] |= is_undefined;
                *table.at((row - rows.start, k)) =
                    self.number.decode((u128::from_le_bytes(bytes) >> (at * bits)) as u64);
            }
        }
        Ok(self.signed(table))
    }
}
