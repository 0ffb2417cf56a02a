//! Matrices between memory and the registers of a warp.

use std::array::from_fn;

use ptx_instructions::Address;

use super::fragment::{Fragment, Number, collective, sizes, whole_warp};
use crate::instructions::prelude::*;
use crate::machine::registers::Row;

list!(Ldmatrix Stmatrix Movmatrix WmmaLoad WmmaStore);

/// Fills a register from parts of `bits` each. `place` gives a lane's part as an offset in bits from an address.
fn load(
    warp: &mut Warp<'_>,
    memory: Memory,
    slot: Slot,
    bits: u32,
    place: &dyn Fn(usize, usize) -> (u64, u64),
) -> Result<(), Fault> {
    let (mut row, mut undefined) = ([0; 32], u32::MAX);
    for part in 0..(32 / bits).max(1) {
        let places: [_; 32] = from_fn(|lane| place(lane, part as usize));
        let values = warp.read(
            Access::read(memory, bits.div_ceil(8) as usize),
            &places.map(|(address, offset)| address.wrapping_add(offset / 8)),
        )?;
        (0..32).for_each(|lane| {
            row[lane] |=
                (values.row[lane] >> (places[lane].1 % 8) & low_bits(bits)) << (part * bits)
        });
        undefined &= values.undefined;
    }
    warp.state.registers.rows[slot] = row;
    warp.mark(slot, undefined);
    Ok(())
}

/// The reverse, for whole bytes.
fn store(
    warp: &mut Warp<'_>,
    memory: Memory,
    slot: Slot,
    bits: u32,
    place: &dyn Fn(usize, usize) -> (u64, u64),
) -> Result<(), Fault> {
    (0..(32 / bits).max(1)).try_for_each(|part| {
        let (access, addresses) = (
            Access::write(memory, bits as usize / 8),
            from_fn(|lane| place(lane, part as usize))
                .map(|(address, offset)| address.wrapping_add(offset / 8)),
        );
        let Values { row, undefined } = warp.stored(access, &addresses, slot, &[])?;
        warp.write(
            access,
            &addresses,
            &Values { row: row.map(|value| value >> (part * bits)), undefined },
        )
    })
}

type Move =
    fn(&mut Warp<'_>, Memory, Slot, u32, &dyn Fn(usize, usize) -> (u64, u64)) -> Result<(), Fault>;

/// Matrices of 8 by 8, one to a register. Eight lanes give the addresses of the rows of each.
fn tiles(
    step: &mut Decoder<'_>,
    shape: TileShape,
    p: &Address,
    slots: Vec<Slot>,
    trans: bool,
    each: Move,
) -> Meaning {
    refuse([(shape != TileShape::M8n8, "a shape for elements of less than 16 bits")])?;
    let (pointer, givers) = (step.address(p)?, low_bits(8 * slots.len() as u32) as u32);
    collective(step, move |warp| {
        let rows: Row = warp.only(givers, |warp| {
            let rows = warp.addresses(pointer)?;
            warp.require_aligned(Access::read(pointer.memory(), 16), &rows).map(|()| rows)
        })?;
        slots.iter().zip(rows.chunks(8)).try_for_each(|(slot, rows)| match trans {
            false => each(warp, pointer.memory(), *slot, 32, &|lane, _| {
                (rows[lane / 4], 32 * (lane % 4) as u64)
            }),
            true => each(warp, pointer.memory(), *slot, 16, &|lane, part| {
                (rows[2 * (lane % 4) + part], 16 * (lane / 4) as u64)
            }),
        })
    })
}

impl Execute for Ldmatrix {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let slots = step.outputs(&self.r)?;
        tiles(step, self.shape, &self.p, slots, self.trans, load)
    }
}

impl Execute for Stmatrix {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let slots = step.inputs(&self.r)?;
        tiles(step, self.shape, &self.p, slots, self.trans, store)
    }
}

impl Execute for Movmatrix {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (a, d) = (step.input(&self.a)?, step.output(&self.d)?);
        whole_warp(step, move |warp| {
            let (old, is_undefined) = (*warp.row(a), warp.state.registers.undefined(a) == u32::MAX);
            let element =
                |row: usize, column: usize| old[4 * row + column / 2] >> (column % 2 * 16) & 0xFFFF;
            warp.state.registers.rows[d] = from_fn(|lane| {
                element(2 * (lane % 4) + 1, lane / 4) << 16 | element(2 * (lane % 4), lane / 4)
            });
            warp.mark(d, u32::from(is_undefined).wrapping_neg());
            Ok(())
        })
    }
}

/// A whole matrix of `wmma`. The manual leaves open which lane holds what, so it is as for `mma`.
fn whole(
    step: &mut Decoder<'_>,
    fragment: Fragment,
    layout: Layout,
    p: &Address,
    stride: Option<&Operand>,
    each: Move,
) -> Meaning {
    let (pointer, stride, bits) = (
        step.address(p)?,
        stride.map(|stride| step.input(stride)).transpose()?,
        fragment.number.bits,
    );
    let is_by_rows = (layout == Layout::Row) != (fragment.matrix == Matrix::B);
    let dense = if is_by_rows { fragment.columns } else { fragment.rows } as u64;
    collective(step, move |warp| {
        let (starts, stride) = (
            warp.addresses(pointer)?,
            stride.map_or(Ok(dense), |slot| setting(warp, slot, 0))? & low_bits(32),
        );
        fragment.slots.iter().enumerate().try_for_each(|(at, slot)| {
            each(warp, pointer.memory(), *slot, bits, &|lane, part| {
                let (row, column) = fragment.place(lane, at * fragment.per_register() + part);
                let (line, within) = if is_by_rows { (row, column) } else { (column, row) };
                (starts[lane], (line as u64 * stride + within as u64) * u64::from(bits))
            })
        })
    })
}

impl Execute for WmmaLoad {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let fragment = Fragment::new(
            step.outputs(&self.r)?,
            Number::of(self.ty),
            self.matrix,
            sizes(self.shape),
        );
        whole(step, fragment, self.layout, &self.p, self.stride.as_ref(), load)
    }
}

impl Execute for WmmaStore {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let fragment =
            Fragment::new(step.inputs(&self.r)?, Number::of(self.ty), Matrix::D, sizes(self.shape));
        whole(step, fragment, self.layout, &self.p, self.stride.as_ref(), store)
    }
}
