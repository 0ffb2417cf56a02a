//! Products by four warps. Each computes its own 16 rows.

use super::descriptor::Factor;
use super::fragment::{Fragment, Number, Table, whole_warp};
use crate::instructions::prelude::*;

list!(WgmmaMmaAsync WgmmaCommitGroup WgmmaWaitGroup);

impl Execute for WgmmaMmaAsync {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let factor = |ty, scale: &Option<Operand>, trans: &Option<Operand>| {
            let [scale, trans] =
                [scale, trans].map(|each| each.as_ref().map_or(Ok(0), |each| step.constant(each)));
            Ok(Factor {
                number: Number::of(ty),
                is_negated: (scale? as i32) < 0,
                is_transposed: trans? != 0,
            })
        };
        let (left, right) = (
            factor(self.atype, &self.imm_scale_a, &self.imm_trans_a)?,
            factor(self.btype, &self.imm_scale_b, &self.imm_trans_b)?,
        );
        let sizes = [16, self.shape.n(), self.shape.k()];
        let d = Fragment::new(
            step.outputs(&self.d)?,
            Number::of(self.dtype).saturating(self.satfinite),
            Matrix::D,
            sizes,
        );
        let a = self
            .a
            .as_ref()
            .map(|a| Ok(Fragment::new(step.inputs(a)?, left.number, Matrix::A, sizes)))
            .transpose()?;
        let (a_desc, [b_desc, scale_d]) =
            (step.input_or_zero(&self.a_desc)?, step.slots([&self.b_desc, &self.scale_d])?);
        step.is_product = true;
        whole_warp(step, move |warp| {
            if warp.state.index / 4 * 4 + 4 > warp.grid.warps as usize {
                return Err(Fault::new(
                    Code::Divergence,
                    0,
                    "this needs a group of four warps, and the block ends within it",
                ));
            }
            let (by, first) =
                (By::Proxy(warp.agent(Engine::Products, 0)), warp.state.index % 4 * 16);
            let (a_desc, b_desc, adds) = (
                setting(warp, a_desc, 0)?,
                setting(warp, b_desc, 0)?,
                setting(warp, scale_d, 0)? & 1 != 0,
            );
            let left = match &a {
                Some(a) => left.signed(a.read(warp)),
                None => warp.only(1, |warp| left.read(warp, a_desc, first..first + 16, by))?,
            };
            let right = warp.only(1, |warp| right.read(warp, b_desc, 0..d.columns, by))?;
            let mut sums = if adds { d.read(warp) } else { Table::new(d.rows, d.columns) };
            sums.accumulate(&left, &right, |a, b, sum| sum + a * b);
            d.write(warp, sums);
            d.inherit(warp, adds.then_some(&d), Some([&left, &right]));
            warp.lend(&d.slots, a.as_ref().map_or(&[], |a| &a.slots));
            Ok(())
        })
    }
}

impl Execute for WgmmaCommitGroup {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        whole_warp(step, |warp| {
            warp.commit_products();
            Ok(())
        })
    }
}

impl Execute for WgmmaWaitGroup {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let left = step.constant(&self.n)?;
        whole_warp(step, move |warp| {
            warp.wait_for_products(left);
            Ok(())
        })
    }
}
