//! Products within one warp.

use super::fragment::{Fragment, Number, Table, sizes, whole_warp};
use crate::instructions::prelude::*;

list!(Mma WmmaMma);

/// The matrices d, a, b and c.
fn fragments(
    step: &mut Decoder<'_>,
    shape: Shape,
    [d, a, b, c]: [(&Operand, Number); 4],
) -> Decoded<[Fragment; 4]> {
    let mut source = |(operand, number), matrix| {
        Ok(Fragment::new(step.inputs(operand)?, number, matrix, sizes(shape)))
    };
    let (a, b, c) = (source(a, Matrix::A)?, source(b, Matrix::B)?, source(c, Matrix::C)?);
    Ok([Fragment::new(step.outputs(d.0)?, d.1, Matrix::D, sizes(shape)), a, b, c])
}

fn product(
    step: &mut Decoder<'_>,
    [d, a, b, c]: [Fragment; 4],
    op: Option<Op>,
    rounding: Option<Rounding>,
) -> Meaning {
    let double = float(Type::F64)?.with(rounding, false, false);
    whole_warp(step, move |warp| {
        let (mut sums, left, right) = (c.read(warp), a.read(warp), b.read(warp));
        match op {
            Some(Op::Xor) => sums.accumulate(&left, &right, |a, b, sum| sum + (a - b).abs()),
            _ if d.number.bits == 64 => {
                sums.accumulate(&left, &right, |a, b, sum| double.fma(a, b, sum))
            }
            _ => sums.accumulate(&left, &right, |a, b, sum| sum + a * b),
        }
        d.write(warp, sums);
        d.inherit(warp, Some(&c), Some([&left, &right]));
        Ok(())
    })
}

/// Volta's shape: four products at once, each in four lanes of the lower half of the warp and four of the upper.
fn four_products(
    step: &mut Decoder<'_>,
    [d, a, b, c]: [Fragment; 4],
    layouts: [Layout; 2],
) -> Meaning {
    let factor = |is_along_k: bool, lane: usize, at: usize| {
        if is_along_k { (lane / 16 * 4 + lane % 4, at) } else { (lane / 16 * 4 + at, lane % 4) }
    };
    let sum = |bits: u32, lane: usize, at: usize| match bits {
        16 => (lane / 16 * 4 + lane % 4, at),
        _ => (lane / 16 * 4 + (lane & 1) + (at & 2), (at & 5) + (lane & 2)),
    };
    whole_warp(step, move |warp| {
        for quad in 0..4 {
            let lanes = (0..8).map(move |at| at / 4 * 16 + 4 * quad + at % 4);
            let read = |from: &Fragment, place: &dyn Fn(usize, usize) -> (usize, usize)| {
                let mut table = Table::new(from.rows, from.columns);
                lanes.clone().for_each(|lane| {
                    from.elements(warp, lane)
                        .for_each(|(at, value)| *table.at(place(lane, at)) = value)
                });
                table
            };
            let (left, right) = (
                read(&a, &|lane, at| factor(layouts[0] == Layout::Row, lane, at)),
                read(&b, &|lane, at| factor(layouts[1] == Layout::Col, lane, at)),
            );
            let mut sums = read(&c, &|lane, at| sum(c.number.bits, lane, at));
            sums.accumulate(&left, &right, |a, b, sum| sum + a * b);
            lanes.for_each(|lane| d.set(warp, lane, |at| *sums.at(sum(d.number.bits, lane, at))));
        }
        d.inherit(warp, Some(&c), None);
        Ok(())
    })
}

impl Execute for Mma {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([(self.block_scale, "`.block_scale`")])?;
        let [a, b] = [self.atype, self.btype]
            .map(|ty| if self.kind.is_some() { Number::of(ty).padded() } else { Number::of(ty) });
        let all = fragments(
            step,
            self.shape,
            [
                (&self.d, Number::of(self.dtype).saturating(self.satfinite)),
                (&self.a, a),
                (&self.b, b),
                (&self.c, Number::of(self.ctype)),
            ],
        )?;
        match (self.shape, self.atype) {
            (Shape::M8n8k4, Type::F16) => four_products(step, all, [self.alayout, self.blayout]),
            _ => product(step, all, self.op, self.rnd),
        }
    }
}

impl Execute for WmmaMma {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([(self.satfinite && self.dtype != Type::S32, "`.satfinite` for floats")])?;
        let [a, b] = [self.atype, self.btype].map(|ty| Number::of(ty.unwrap_or(Type::F16)));
        let all = fragments(
            step,
            self.shape,
            [
                (&self.d, Number::of(self.dtype).saturating(self.satfinite)),
                (&self.a, a),
                (&self.b, b),
                (&self.c, Number::of(self.ctype)),
            ],
        )?;
        product(step, all, self.op, self.rnd)
    }
}
