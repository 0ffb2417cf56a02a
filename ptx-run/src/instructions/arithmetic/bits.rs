//! Counting, finding and moving bits.

use crate::instructions::prelude::*;

list!(Popc Clz Bfind Fns Brev Bfe Bfi Szext Bmsk Prmt);

impl Execute for Popc {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let int = Int::of(self.ty);
        step.each(&self.d, [&self.a], move |[a]| (a & int.mask).count_ones().into())
    }
}

impl Execute for Clz {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let int = Int::of(self.ty);
        step.each(&self.d, [&self.a], move |[a]| {
            ((a & int.mask).leading_zeros() + int.bits - 64).into()
        })
    }
}

impl Execute for Bfind {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (int, shiftamt) = (Int::of(self.ty), self.shiftamt);
        step.each(&self.d, [&self.a], move |[a]| {
            let highest = int.value(a).max(!int.value(a)).checked_ilog2();
            highest.map_or(u32::MAX, |bit| if shiftamt { int.bits - 1 - bit } else { bit }).into()
        })
    }
}

impl Execute for Fns {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let base = step.input(&self.base)?;
        step.unspecified_if([base], |[base]| base as u32 > 31);
        step.each(&self.d, [&self.mask, &self.base, &self.offset], |[mask, base, offset]| {
            let (base, offset, is_set) = (base as u32, offset as i32, |bit: &u32| {
                (mask as u32).unbounded_shr(*bit) & 1 != 0
            });
            let found = match offset {
                0 => Some(base).filter(is_set),
                1.. => (base..32).filter(is_set).nth(offset as usize - 1),
                _ => {
                    (0..=base.min(31)).rev().filter(is_set).nth(offset.unsigned_abs() as usize - 1)
                }
            };
            found.unwrap_or(u32::MAX).into()
        })
    }
}

impl Execute for Brev {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let unused = 64 - self.ty.bits();
        step.each(&self.d, [&self.a], move |[a]| a.reverse_bits() >> unused)
    }
}

/// The manual takes the low byte of a position and a length, and GPUs do not always.
fn field(step: &mut Decoder<'_>, position: &Operand, length: &Operand) -> Decoded<()> {
    let sources = step.slots([position, length])?;
    step.unspecified_if(sources, |[position, length]| (position | length) as u32 > 255);
    Ok(())
}

impl Execute for Bfe {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let int = Int::of(self.ty);
        field(step, &self.b, &self.c)?;
        step.each(&self.d, [&self.a, &self.b, &self.c], move |[a, position, length]| {
            match length as u8 {
                0 => 0,
                length => Int::new(length.min(64).into(), int.is_signed())
                    .extend((int.value(a) >> (position as u8).min(64)) as u64),
            }
        })
    }
}

impl Execute for Bfi {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        field(step, &self.c, &self.d)?;
        step.spread = Spread::All;
        step.each(&self.f, [&self.a, &self.b, &self.c, &self.d], |[a, b, position, length]| {
            let [mask, moved] = [low_bits((length as u8).into()), a]
                .map(|bits| bits.unbounded_shl((position as u8).into()));
            b & !mask | moved & mask
        })
    }
}

/// A position or a length of 0 to 32.
fn amount(mode: Clamp, bits: u64) -> u32 {
    if mode == Clamp::Clamp { (bits as u32).min(32) } else { bits as u32 % 32 }
}

impl Execute for Szext {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let Self { mode, ty, .. } = *self;
        step.each(&self.d, [&self.a, &self.b], move |[a, b]| match amount(mode, b) {
            0 => 0,
            bits => Int::new(bits, ty.is_signed()).extend(a),
        })
    }
}

impl Execute for Bmsk {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let mode = self.mode;
        step.each(&self.d, [&self.a, &self.b], move |[a, b]| {
            low_bits(amount(mode, b)) << amount(mode, a)
        })
    }
}

impl Execute for Prmt {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let mode = self.mode;
        step.spread = Spread::All;
        step.each(&self.d, [&self.a, &self.b, &self.c], move |[a, b, c]| {
            let (bytes, choice) = (b << 32 | a & low_bits(32), c % 4);
            (0..4).fold(0, |all, at| {
                let source = match mode {
                    None => c >> (4 * at) & 0xF,
                    Some(PrmtMode::F4e) => choice + at,
                    Some(PrmtMode::B4e) => (choice + 8 - at) % 8,
                    Some(PrmtMode::Rc8) => choice,
                    Some(PrmtMode::Ecl) => choice.max(at),
                    Some(PrmtMode::Ecr) => choice.min(at),
                    Some(_) => 2 * (choice % 2) + at % 2,
                };
                let byte = (bytes >> (source % 8 * 8)) as i8;
                all | u64::from(if source < 8 { byte } else { byte >> 7 } as u8) << (8 * at)
            })
        })
    }
}
