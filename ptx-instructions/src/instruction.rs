//! The standard instruction set.

use crate::isa::*;
use crate::ptx;

/// An instruction of NVIDIA's ISA. Each variant holds the struct of the same name from [`isa`](crate::isa).
#[ptx]
#[non_exhaustive]
pub enum Instruction {
    // Arithmetic, comparison, logic and conversion

    // Control flow, stack, video and the rest
    Exit(Box<Exit>),

    // Loads, stores, atomics and caches

    // Barriers, fences and warp collectives

    // Asynchronous copies, multimem and fabric

    // Textures and surfaces

    // Matrices
}

#[cfg(target_pointer_width = "64")]
const _: () = assert!(size_of::<Instruction>() <= 16);
