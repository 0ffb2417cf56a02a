//! Allocating, loading and storing tensor memory.

use std::array::from_fn;

use ptx_instructions::Address;

use super::fragment::{collective, whole_warp};
use crate::instructions::prelude::*;
use crate::memory::windows::TENSOR_BYTES;

list!(Tcgen05Alloc Tcgen05Dealloc Tcgen05Ld Tcgen05St);

const COLUMNS: u64 = 512;

pub(super) fn one_block(group: CtaGroup) -> Decoded<()> {
    refuse([(group != CtaGroup::CtaGroup1, "`.cta_group::2`")])
}

/// Where a word lies in its region, if it and the `count` after it in its lane are allocated.
pub(super) fn cell(warp: &Warp<'_>, row: u64, column: u64, count: u64) -> Result<u64, Fault> {
    match warp.common.blocks[warp.state.rank]
        .columns
        .iter()
        .any(|own| own.start <= column && column + count <= own.end)
        && row < 128
    {
        true => Ok(4 * (row * COLUMNS + column)),
        false => Err(Fault::new(
            Code::OutOfBounds,
            warp.first(),
            format!("lane {row} of tensor memory has no allocated column {}", column + count - 1),
        )),
    }
}

impl Execute for Tcgen05Alloc {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        one_block(self.cta_group)?;
        let (to, count) = (step.address(&self.dst)?, step.input(&self.n_cols)?);
        collective(step, move |warp| {
            let (count, is_checked) = (setting(warp, count, 0)? & low_bits(32), warp.is_checked());
            if !(32..=COLUMNS).contains(&count) || !count.is_power_of_two() {
                return Err(Fault::new(
                    Code::Trap,
                    0,
                    format!("tensor memory comes in 32, 64, 128, 256 or 512 columns, not {count}"),
                ));
            }
            let block = warp.own_block();
            let is_free = |start: &u64| {
                block
                    .columns
                    .iter()
                    .all(|other| other.end <= *start || start + count <= other.start)
            };
            let Some(start) = (0..=COLUMNS - count).step_by(32).find(is_free) else {
                warp.retry(u32::MAX, "free columns of tensor memory");
                return Ok(());
            };
            block.columns.push(start..start + count);
            (4 * start..TENSOR_BYTES).step_by(4 * COLUMNS as usize).for_each(|at| {
                block.tensor.renew(at as usize..(at + 4 * count) as usize, is_checked)
            });
            warp.common.has_changed = true;
            warp.only(1, |warp| {
                warp.write_bytes(
                    Access::write(to.memory(), 4),
                    warp.addresses(to)?[0],
                    &(start as u32).to_le_bytes(),
                    false,
                )
            })
        })
    }
}

impl Execute for Tcgen05Dealloc {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        one_block(self.cta_group)?;
        let [start, count] = step.slots([&self.taddr, &self.n_cols])?;
        whole_warp(step, move |warp| {
            let (start, count) =
                (setting(warp, start, 0)? & 0xFFFF, setting(warp, count, 0)? & low_bits(32));
            let (freed, columns) = (start..start + count, &mut warp.own_block().columns);
            let Some(at) =
                columns.iter().position(|own| own.start <= freed.start && freed.end <= own.end)
            else {
                return Err(Fault::new(
                    Code::OutOfBounds,
                    0,
                    format!("columns {start} to {} of tensor memory are not allocated", freed.end),
                ));
            };
            let own = columns.swap_remove(at);
            columns.extend(
                [own.start..freed.start, freed.end..own.end]
                    .into_iter()
                    .filter(|rest| !rest.is_empty()),
            );
            warp.common.has_changed = true;
            Ok(())
        })
    }
}

/// A load or a store. With `is_packed`, a register holds the low halves of two columns.
fn transfer(
    step: &mut Decoder<'_>,
    (shape, is_packed): (TmemShape, bool),
    taddr: &Address,
    split: &Option<Operand>,
    slots: Vec<Slot>,
    is_load: bool,
) -> Meaning {
    let (pointer, split, parts) = (
        step.address(taddr)?,
        split.as_ref().map_or(Ok(0), |split| step.constant(split))? & 0xFFFF,
        1 + u64::from(is_packed),
    );
    let place = move |lane: u64, at: u64| match shape {
        TmemShape::_32x32b => (lane, parts * at),
        TmemShape::_16x32bx2 => (lane % 16, parts * at + lane / 16 * split),
        TmemShape::_16x64b => (lane / 4 + lane % 2 * 8, parts * (2 * at + lane / 2 % 2)),
        TmemShape::_16x128b => (lane / 4 + at % 2 * 8, parts * (at / 2 * 4 + lane % 4)),
        _ => (lane / 4 + at / 2 % 2 * 8, parts * (at / 4 * 8 + lane % 4 * 2 + at % 2)),
    };
    collective(step, move |warp| {
        let (start, own, bits) =
            (warp.addresses(pointer)?[0] & low_bits(32), warp.state.index as u64 % 4, 32 / parts);
        for (at, slot) in (0..).zip(&slots) {
            let mut addresses = [0; 32];
            for (lane, address) in (0..).zip(&mut addresses) {
                let (row, column) = place(lane, at);
                if (row + (start >> 16)) / 32 != own {
                    return Err(Fault::new(
                        Code::OutOfBounds,
                        lane as usize,
                        format!(
                            "this warp can reach only lanes {} to {} of tensor memory",
                            32 * own,
                            32 * own + 31
                        ),
                    ));
                }
                *address = cell(warp, row + (start >> 16), column + (start & 0xFFFF), parts)?;
            }
            let (mut loaded, access) = (
                Values { row: [0; 32], undefined: u32::MAX },
                Access::read(Memory::Tensor, bits as usize / 8),
            );
            for part in 0..parts {
                let addresses = addresses.map(|address| address + 4 * part);
                if is_load {
                    let Values { row, undefined } = warp.read(access, &addresses)?;
                    loaded = Values {
                        row: from_fn(|lane| loaded.row[lane] | row[lane] << (part * bits)),
                        undefined: loaded.undefined & undefined,
                    };
                } else {
                    let Values { row, undefined } = warp.stored(access, &addresses, *slot, &[])?;
                    warp.write(
                        Access { kind: Kind::Write, ..access },
                        &addresses,
                        &Values { row: row.map(|value| value >> (part * bits)), undefined },
                    )?;
                }
            }
            if is_load {
                warp.state.registers.rows[*slot] = loaded.row;
                warp.mark(*slot, loaded.undefined);
            }
        }
        Ok(())
    })
}

impl Execute for Tcgen05Ld {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let slots = step.outputs(&self.r)?;
        transfer(
            step,
            (self.shape, self.pack.is_some()),
            &self.taddr,
            &self.half_split_offset,
            slots,
            true,
        )
    }
}

impl Execute for Tcgen05St {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let slots = step.inputs(&self.r)?;
        transfer(
            step,
            (self.shape, self.unpack.is_some()),
            &self.taddr,
            &self.half_split_offset,
            slots,
            false,
        )
    }
}
