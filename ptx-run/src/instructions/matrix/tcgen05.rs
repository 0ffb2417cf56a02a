//! Products into tensor memory, within one block.

use super::descriptor::{DEPTH, Factor};
use super::fragment::{Number, Table};
use super::tensor_memory::{cell, one_block};
use crate::instructions::prelude::*;
use crate::machine::lanes::each_lane;
use crate::machine::mbarrier::Mbarrier;
use crate::memory::windows::RANK_SHIFT;

list!(Tcgen05Mma Tcgen05Commit);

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
            table.undefined[row] = warp.read_bytes(
                Access::read(Memory::Tensor, 4).by(by),
                cell(warp, self.lane(start, row), start & 0xFFFF, u64::from(DEPTH) / 4)?,
                &mut bytes,
            )?;
            bytes.chunks(size).enumerate().for_each(|(k, element)| {
                *table.at((row, k)) = self.a.number.decode(from_bytes(element))
            });
        }
        Ok(self.a.signed(table))
    }

    /// Adds to a row of the result what was there, times `scale`, and stores it.
    fn store_row(
        &self,
        warp: &mut Warp<'_>,
        address: u64,
        (sums, is_spoilt): (&[f64], bool),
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
        warp.write_bytes(
            Access { kind: Kind::Write, ..access },
            address,
            &bytes,
            is_undefined || is_spoilt,
        )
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
                            (
                                sums.row(row),
                                left.undefined[row] || !right.undefined.contains(&false),
                            ),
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
