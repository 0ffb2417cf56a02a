//! Loads and stores.

use crate::hazards::order::level;
use crate::instructions::prelude::*;

list!(Ld Ldu St StBulk);

/// The access to one element, which for 128 bits is one half, and what it orders unless it is weak.
pub(super) fn access_of(
    kind: Kind,
    pointer: Pointer,
    ty: Type,
    sem: Option<Sem>,
    scope: Option<Scope>,
) -> (Access, Option<Sem>) {
    let sem = sem.filter(|sem| *sem != Sem::Weak);
    let strength = sem.map_or(0, |_| level(scope.unwrap_or(Scope::Sys)) as u32 + 1);
    (
        Access { kind, strength, ..Access::read(pointer.memory(), ty.bits().min(64) as usize / 8) },
        sem,
    )
}

/// Fails if a register of 128 bits stands for a narrower element.
pub(super) fn counted(
    slots: Vec<Slot>,
    ty: Type,
    elements: Option<ptx_instructions::VectorWidth>,
) -> Decoded<Vec<Slot>> {
    let count = (elements.map_or(1, |vec| vec.elements()) * ty.bits().div_ceil(64)) as usize;
    refuse([(slots.len() > count, "a register of 128 bits for a narrower value")])?;
    Ok(if slots.len() < count { vec![slots[0]; count] } else { slots })
}

fn load(
    step: &mut Decoder<'_>,
    from: Pointer,
    ty: Type,
    (access, sem): (Access, Option<Sem>),
    slots: Vec<Slot>,
) -> Meaning {
    let (int, is_parameter) = (Int::of(ty), from.is_fixed && from.space == Some(Space::ParamEntry));
    let signed = Some(int).filter(|int| int.is_signed());
    step.spread = Spread::Own;
    match sem {
        Some(sem) => step.run(move |warp| {
            let addresses = warp.addresses(from)?;
            warp.strongly(access, sem, &addresses, &mut |warp| {
                warp.load_vector(access, from, &slots, signed).map(|()| 0)
            })
        }),
        None => step.run(move |warp| match slots[..] {
            [slot] if is_parameter && warp.load_parameter(from, int, slot) => Ok(()),
            _ => warp.load_vector(access, from, &slots, signed),
        }),
    }
}

impl Execute for Ld {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (from, slots) =
            (step.address(&self.a)?, counted(step.outputs(&self.d)?, self.ty, self.vec)?);
        if self.space.is_some_and(|space| space.base() == Space::Param)
            && self.ty.bits() == 8
            && self.vec.is_some()
        {
            // That is how nvcc passes the padding of a struct, which it then stores with the rest.
            let (access, signed) = (Access::read(from.memory(), 1), Some(Int::of(self.ty)));
            return step.run(move |warp| {
                warp.load_vector(access, from, &slots, signed)
                    .map(|()| slots.iter().for_each(|slot| warp.mark(*slot, 0)))
            });
        }
        // `.cv` fetches again each time, as `.volatile` does.
        let sem = self.sem.or(self.cop.filter(|cop| *cop == CacheOp::Cv).map(|_| Sem::Volatile));
        load(step, from, self.ty, access_of(Kind::Read, from, self.ty, sem, self.scope), slots)
    }
}

impl Execute for Ldu {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (from, slots) =
            (step.address(&self.a)?, counted(step.outputs(&self.d)?, self.ty, self.vec)?);
        load(step, from, self.ty, access_of(Kind::Read, from, self.ty, None, None), slots)
    }
}

impl Execute for St {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (to, slots) =
            (step.address(&self.a)?, counted(step.inputs(&self.b)?, self.ty, self.vec)?);
        match access_of(Kind::Write, to, self.ty, self.sem, self.scope) {
            (access, None) => step.run(move |warp| warp.store_vector(access, to, &slots)),
            (access, Some(sem)) => step.run(move |warp| {
                let addresses = warp.addresses(to)?;
                warp.strongly(access, sem, &addresses, &mut |warp| {
                    warp.store_vector(access, to, &slots).map(|()| 0)
                })
            }),
        }
    }
}

impl Execute for StBulk {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (to, size) = (step.address(&self.a)?, step.input(&self.size)?);
        step.run(move |warp| {
            let addresses = warp.addresses(to)?;
            alone(warp, |warp, lane| {
                let mut offsets = (0..setting(warp, size, lane)? & low_bits(32)).step_by(8);
                offsets.try_for_each(|at| {
                    warp.write_bytes(
                        Access::write(to.memory(), 8),
                        addresses[lane].wrapping_add(at),
                        &[0; 8],
                        false,
                    )
                })
            })
        })
    }
}
