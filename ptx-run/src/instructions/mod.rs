//! What NVIDIA's instructions compute: an `impl Execute` for each, in the families of their declarations.

/// Makes a file's `add`, which lists its instructions.
macro_rules! list {
    ($($instruction:ident)*) => {
        pub(in crate::instructions) fn add(meanings: crate::Meanings) -> crate::Meanings {
            meanings $(.with::<$instruction>())*
        }
    };
}

/// The same for a folder, from its files.
macro_rules! files {
    ($($file:ident)*) => {
        pub(crate) fn add(meanings: crate::Meanings) -> crate::Meanings {
            [$($file::add),*].iter().fold(meanings, |meanings, add| add(meanings))
        }
    };
}

mod arithmetic;
mod flow;
mod matrix;
mod memory;
mod mov;
mod threads;

files!(arithmetic flow matrix memory mov threads);

/// What every file here uses.
mod prelude {
    pub(super) use ptx_instructions::isa::*;
    pub(super) use ptx_instructions::{
        Code, Memory, Modifier, Operand, Rounding, Scope, Sem, Space, Type,
    };

    pub(super) use crate::hazards::clock::Engine;
    pub(super) use crate::hazards::undefined::Spread;
    pub(super) use crate::machine::access::{Access, By, Kind, Values};
    pub(super) use crate::number::float::Float;
    pub(super) use crate::number::int::Int;
    pub(super) use crate::number::{from_bytes, low_bits, packed};
    pub(super) use crate::{Decoder, Execute, Fault, Meaning, Pointer, Slot, Unsupported, Warp};

    pub(super) type Decoded<T> = Result<T, Unsupported>;

    /// Fails if the instruction has any of these, each of which comes with its name.
    pub(super) fn refuse<const N: usize>(parts: [(bool, &str); N]) -> Decoded<()> {
        parts
            .into_iter()
            .find(|(is_there, _)| *is_there)
            .map_or(Ok(()), |(_, name)| Unsupported::of(name))
    }

    pub(super) fn float(ty: Type) -> Decoded<Float> {
        Float::of(ty).map_or_else(|| Unsupported::of(ty), Ok)
    }

    /// Runs `each` for one lane after the other, as if it were alone.
    pub(super) fn alone(
        warp: &mut Warp<'_>,
        mut each: impl FnMut(&mut Warp<'_>, usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        warp.lanes().try_for_each(|lane| warp.only(1 << lane, |warp| each(warp, lane)))
    }

    /// The value of a lane that decides what an instruction does, and so must be defined.
    pub(super) fn setting(warp: &Warp<'_>, slot: Slot, lane: usize) -> Result<u64, Fault> {
        warp.require_defined(slot, "decides what this does").map(|()| warp.get(slot, lane))
    }
}
