//! Tensor memory and its products, within one block.

use std::array::from_fn;

use ptx_instructions::Address;

use super::descriptor::{DEPTH, Factor};
use super::fragment::{Number, Table, collective, whole_warp};
use crate::instructions::prelude::*;
use crate::machine::lanes::each_lane;
use crate::machine::mbarrier::Mbarrier;
use crate::memory::windows::{RANK_SHIFT, TENSOR_BYTES};

list!(Tcgen05Alloc Tcgen05Dealloc Tcgen05Ld Tcgen05St Tcgen05Mma Tcgen05Commit);

const COLUMNS: u64 = 512;

fn one_block(group: CtaGroup) -> Decoded<()> {
    refuse([(group != CtaGroup::CtaGroup1, "`.cta_group::2`")])
}

/// Where a word lies in its region, if it and the `count` after it in its lane are allocated.
fn cell(warp: &Warp<'_>, row: u64, column: u64, count: u64) -> Result<u64, Fault> {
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
                warp.retry(u32::MAX);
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
                    let Values { row, undefined } = warp.stored(access, &addresses, *slot)?;
                    warp.write(
                        Access { kind: Kind::Write, ..access },
                        &addresses,
                        &Values { row: row.map(|value| value >> (part * bits)), undefined },
                    )?;
                }
            }
            if is_load {
                warp.state.registers.rows[slot.index()] = loaded.row;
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

/// What an instruction descriptor says.
struct Product {
    m: usize,
    n: usize,
    d: Number,
    a: Factor,
    b: Factor,
}

impl Product {
    fn decode(kind: MmaKind, bits: u64) -> Option<Self> {
        let field = |shift: u32, width: u32| (bits >> shift & low_bits(width)) as usize;
        let types: &[Type] = match kind {
            MmaKind::KindF16 => &[Type::F16, Type::Bf16],
            MmaKind::KindTf32 => &[Type::Tf32; 3],
            MmaKind::KindF8f6f4 => &[Type::E4m3, Type::E5m2],
            _ => &[Type::U8, Type::S8],
        };
        let factor = |at: u32| {
            Some(Factor {
                number: Number::of(*types.get(field(7 + 3 * at, 3))?),
                is_negated: field(13 + at, 1) != 0,
                is_transposed: field(15 + at, 1) != 0,
            })
        };
        let d = Number::of(*[Type::F16, Type::F32, Type::S32].get(field(4, 2))?)
            .saturating(field(3, 1) != 0);
        let product =
            Self { m: 16 * field(24, 5), n: 8 * field(17, 6), d, a: factor(0)?, b: factor(1)? };
        ([64, 128].contains(&product.m) && (8..=256).contains(&product.n) && field(2, 1) == 0)
            .then_some(product)
    }

    /// The lane of tensor memory that holds a row. With 64 rows, each warp's quarter is half used.
    fn lane(&self, start: u64, row: usize) -> u64 {
        (start >> 16 & 0xFFFF) + if self.m == 64 { row / 16 * 32 + row % 16 } else { row } as u64
    }

    fn left_from(&self, warp: &mut Warp<'_>, start: u64, by: By) -> Result<Table, Fault> {
        let (mut table, mut bytes, size) = (
            Table::new(self.m, self.a.depth()),
            [0; DEPTH as usize],
            self.a.number.bits as usize / 8,
        );
        for row in 0..self.m {
            warp.read_bytes(
                Access::read(Memory::Tensor, 4).by(by),
                cell(warp, self.lane(start, row), start & 0xFFFF, u64::from(DEPTH) / 4)?,
                &mut bytes,
            )?;
            bytes.chunks(size).enumerate().for_each(|(k, element)| {
                *table.at((row, k)) = self
                    .a
                    .number
                    .decode(element.iter().rev().fold(0, |all, byte| all << 8 | u64::from(*byte)))
            });
        }
        Ok(self.a.signed(table))
    }

    /// Adds to a row of the result what was there, times `scale`, and stores it.
    fn store_row(
        &self,
        warp: &mut Warp<'_>,
        address: u64,
        sums: &[f64],
        scale: Option<f64>,
        by: By,
    ) -> Result<(), Fault> {
        let (mut bytes, access) = (vec![0; 4 * self.n], Access::read(Memory::Tensor, 4).by(by));
        let is_undefined = scale.is_some() && warp.read_bytes(access, address, &mut bytes)?;
        for (word, sum) in bytes.as_chunks_mut().0.iter_mut().zip(sums) {
            let old =
                scale.map_or(0.0, |scale| scale * self.d.decode(u32::from_le_bytes(*word).into()));
            *word = (self.d.encode(sum + old) as u32).to_le_bytes();
        }
        warp.write_bytes(Access { kind: Kind::Write, ..access }, address, &bytes, is_undefined)
    }
}

impl Execute for Tcgen05Mma {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        one_block(self.cta_group)?;
        refuse([
            (self.sparse.is_some(), "`.sp`"),
            (self.block_scale, "`.block_scale`"),
            (self.ashift, "`.ashift`"),
            (self.decompress.is_some(), "`.decompress`"),
            (self.kind == MmaKind::KindTi16, "`.kind::ti16`"),
        ])?;
        let (kind, d, a_tmem) = (
            self.kind,
            step.address(&self.d_tmem)?,
            self.a_tmem.as_ref().map(|a| step.address(a)).transpose()?,
        );
        let (a_desc, [b_desc, idesc, adds]) = (
            step.input_or_zero(&self.a_desc)?,
            step.slots([&self.b_desc, &self.idesc, &self.enable_input_d])?,
        );
        let disabled =
            self.disable_output_lane.as_ref().map_or(Ok(Vec::new()), |mask| step.inputs(mask))?;
        let scale = 0.5_f64
            .powi(self.scale_input_d.as_ref().map_or(Ok(0), |scale| step.constant(scale))? as i32);
        step.run(move |warp| {
            alone(warp, |warp, lane| {
                let product =
                    Product::decode(kind, setting(warp, idesc, lane)?).ok_or_else(|| {
                        Fault::unsupported(
                            lane,
                            "the shape or the types of this instruction descriptor",
                        )
                    })?;
                let (agent, start, scale) = (
                    warp.agent(Engine::Products, lane),
                    warp.addresses(d)?[lane],
                    Some(scale).filter(|_| warp.get(adds, lane) & 1 != 0),
                );
                let left = match a_tmem {
                    Some(a) => {
                        product.left_from(warp, warp.addresses(a)?[lane], By::Agent(agent))?
                    }
                    None => product.a.read(
                        warp,
                        setting(warp, a_desc, lane)?,
                        0..product.m,
                        By::Proxy(agent),
                    )?,
                };
                let (right, mut sums) = (
                    product.b.read(
                        warp,
                        setting(warp, b_desc, lane)?,
                        0..product.n,
                        By::Proxy(agent),
                    )?,
                    Table::new(product.m, product.n),
                );
                sums.accumulate(&left, &right, |a, b, sum| sum + a * b);
                (0..product.m).try_for_each(|row| {
                    let place = product.lane(start, row);
                    match disabled
                        .get(place as usize / 32)
                        .is_some_and(|mask| warp.get(*mask, lane) >> (place % 32) & 1 != 0)
                    {
                        true => Ok(()),
                        false => product.store_row(
                            warp,
                            cell(warp, place, start & 0xFFFF, product.n as u64)?,
                            sums.row(row),
                            scale,
                            By::Agent(agent),
                        ),
                    }
                })
            })
        })
    }
}

impl Execute for Tcgen05Commit {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        one_block(self.cta_group)?;
        refuse([(self.sync_restrict.is_some(), "`.sync_restrict`")])?;
        let (mbar, blocks) = (
            step.address(&self.mbar)?,
            self.cta_mask.as_ref().map(|mask| step.input(mask)).transpose()?,
        );
        step.run(move |warp| {
            alone(warp, |warp, lane| {
                let (address, known) = (
                    warp.mbarrier_at(mbar.memory(), warp.addresses(mbar)?[lane])?,
                    warp.publish_with(warp.agent(Engine::Products, lane)),
                );
                each_lane(blocks.map_or(1, |mask| warp.get(mask, lane) as u16).into()).try_for_each(
                    |rank| {
                        let address = if blocks.is_some() {
                            (rank as u64 + 1) << RANK_SHIFT | address & low_bits(RANK_SHIFT)
                        } else {
                            address
                        };
                        warp.change_mbarrier(
                            address,
                            Mbarrier { pending: -1, ..Mbarrier::default() },
                            &known,
                        )
                        .map(drop)
                    },
                )
            })
        })
    }
}
