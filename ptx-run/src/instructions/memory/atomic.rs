//! Atomic updates.

use ptx_instructions::VectorWidth;

use super::load_store::{access_of, counted};
use crate::instructions::arithmetic::Extreme;
use crate::instructions::prelude::*;
use crate::machine::registers::{Row, blend};

list!(Atom Red);

/// What an atomic operation or a reduction makes of a value.
#[derive(Clone, Copy)]
pub(in crate::instructions) struct Update {
    op: Op,
    pub(super) ty: Type,
    int: Int,
    float: Option<Float>,
    /// Whether it flushes subnormal numbers where the memory is global.
    flushes: bool,
}

impl Update {
    pub(in crate::instructions) fn new(op: Op, ty: Type, noftz: bool) -> Self {
        Self { op, ty, int: Int::of(ty), float: Float::of(ty), flushes: ty == Type::F32 && !noftz }
    }

    pub(in crate::instructions) fn apply(self, old: u64, b: u64, c: u64, is_global: bool) -> u64 {
        let Self { op, int, .. } = self;
        if let Some(float) =
            self.float.map(|float| float.with(None, self.flushes && is_global, false))
        {
            let extreme = Extreme { is_max: op == Op::Max, ..Extreme::default() };
            let combine =
                |old, b| if op == Op::Add { float.add(old, b) } else { extreme.of(old, b) };
            return packed(self.ty.lanes(), int.bits, [old, b], |[old, b]| {
                float.write(combine(float.read(old), float.read(b)))
            });
        }
        let (left, right) = (int.key(old), int.key(b));
        match op {
            Op::And => old & b,
            Op::Or => old | b,
            Op::Xor => old ^ b,
            Op::Add => old.wrapping_add(b),
            Op::Inc if left >= right => 0,
            Op::Inc => old.wrapping_add(1),
            Op::Dec if left > 0 && left <= right => old - 1,
            Op::Min if left < right => old,
            Op::Max if left > right => old,
            Op::Cas if left == right => c,
            Op::Cas => old,
            _ => b,
        }
    }
}

/// An `atom`, or a `red`, whose results go nowhere.
struct Atomic {
    update: Update,
    access: Access,
    /// For each element: its result, its operand, and what a swap puts in.
    elements: Vec<[Slot; 3]>,
}

impl Atomic {
    fn describe(
        step: &mut Decoder<'_>,
        update: Update,
        (sem, scope, vec): (Option<Sem>, Option<Scope>, Option<VectorWidth>),
        a: Pointer,
        [d, b, c]: [Option<&Operand>; 3],
    ) -> Meaning {
        let (kind, sem) = (
            if update.op == Op::Cas { Kind::Swap } else { Kind::Update },
            sem.unwrap_or(Sem::Relaxed),
        );
        let (access, _) = access_of(kind, a, update.ty, Some(sem), scope.or(Some(Scope::Gpu)));
        let results =
            counted(d.map_or(Ok(vec![Slot::SINK]), |d| step.outputs(d))?, update.ty, vec)?;
        let [b, c] = [b, c].map(|source| {
            counted(
                source.map_or(Ok(vec![Slot::ZERO]), |source| step.inputs(source))?,
                update.ty,
                vec,
            )
        });
        let elements = results.into_iter().zip(b?).zip(c?).map(|((d, b), c)| [d, b, c]).collect();
        let atomic = Self { update, access, elements };
        step.spread = Spread::Own;
        step.run(move |warp| {
            let (addresses, size) = (warp.addresses(a)?, access.size * atomic.elements.len());
            warp.require_aligned(Access { size, align: size as u64, ..access }, &addresses)?;
            warp.strongly(access, sem, &addresses, &mut |warp| {
                if update.ty == Type::B128 {
                    atomic.run_wide(warp, &addresses)
                } else {
                    atomic.run(warp, &addresses)
                }
            })
        })
    }

    fn run(&self, warp: &mut Warp<'_>, addresses: &Row) -> Result<u32, Fault> {
        let (access, mut changed, mut results) = (self.access, 0, Vec::new());
        for (at, [d, b, c]) in (0..).zip(&self.elements) {
            let addresses = addresses.map(|address| address.wrapping_add(at * access.size as u64));
            let (b, c) = (
                warp.stored(access, &addresses, *b, &[])?.row,
                warp.stored(access, &addresses, *c, &[])?.row,
            );
            let (old, lanes) = warp.update(access, &addresses, &|lane, old| {
                self.update.apply(old, b[lane], c[lane], access.is_global(addresses[lane]))
            })?;
            results.extend((*d != Slot::SINK).then_some((*d, old)));
            changed |= lanes;
        }
        for (d, old) in results {
            blend(&mut warp.state.registers.rows[d], warp.active, &old.row);
            warp.mark(d, old.undefined);
        }
        Ok(changed)
    }

    /// An exchange or a swap of 128 bits, whose halves depend on each other.
    fn run_wide(&self, warp: &mut Warp<'_>, addresses: &Row) -> Result<u32, Fault> {
        let (mut changed, [low, high]) = (0, [self.elements[0], self.elements[1]]);
        alone(warp, |warp, lane| {
            let [b, c] = [1, 2].map(|at| {
                u128::from(warp.get(high[at], lane)) << 64 | u128::from(warp.get(low[at], lane))
            });
            let mut bytes = [0; 16];
            let is_undefined = warp.read_bytes(
                Access { kind: Kind::Read, ..self.access },
                addresses[lane],
                &mut bytes,
            )?;
            let old = u128::from_le_bytes(bytes);
            if self.update.op == Op::Exch || old == b {
                let new = if self.update.op == Op::Exch { b } else { c };
                warp.write_bytes(self.access, addresses[lane], &new.to_le_bytes(), false)?;
                changed |= u32::from(new != old) << lane;
            }
            for (d, half) in [(low[0], old), (high[0], old >> 64)] {
                warp.set(d, lane, half as u64);
                warp.mark(d, u32::from(is_undefined) << lane);
            }
            Ok(())
        })?;
        Ok(changed)
    }
}

impl Execute for Atom {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (update, a) = (Update::new(self.op, self.ty, self.noftz), step.address(&self.a)?);
        Atomic::describe(
            step,
            update,
            (self.sem, self.scope, self.vec),
            a,
            [Some(&self.d), Some(&self.b), self.c.as_ref()],
        )
    }
}

impl Execute for Red {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (update, a) = (Update::new(self.op, self.ty, self.noftz), step.address(&self.a)?);
        Atomic::describe(
            step,
            update,
            (self.sem, self.scope, self.vec),
            a,
            [None, Some(&self.b), None],
        )
    }
}
