//! How many registers hold one thread's share of a matrix.

use super::{Matrix, Shape};
use crate::{Fields, Type};

const WARP: u32 = 32;

/// The registers of each thread when `threads` share a matrix evenly, with `bits` to an element.
fn registers(fields: &Fields<'_>, matrix: Matrix, bits: u32, threads: u32) -> u32 {
    let Some(shape) = fields.modifier::<Shape>("shape") else { return 0 };
    let sparse = fields.has(".sp") || fields.has(".sp::ordered_metadata");
    let elements = match matrix {
        Matrix::A if sparse => shape.m() * shape.k() / 2,
        Matrix::A => shape.m() * shape.k(),
        Matrix::B => shape.k() * shape.n(),
        Matrix::C | Matrix::D => shape.m() * shape.n(),
    };
    elements * bits / threads / bits.max(32)
}

/// The width of the elements of a matrix that is multiplied or accumulated.
fn element_bits(fields: &Fields<'_>, matrix: Matrix) -> u32 {
    let field = match matrix {
        Matrix::A => "atype",
        Matrix::B => "btype",
        Matrix::C => "ctype",
        Matrix::D => "dtype",
    };
    // `wmma.mma` leaves the type of half-precision inputs unsaid.
    match fields.modifier(field).unwrap_or(Type::F16) {
        // Four-bit floats are padded to a byte where they can be mixed with wider ones.
        Type::E2m1 if fields.has(".kind::f8f6f4") || fields.has(".kind::mxf8f6f4") => 8,
        ty => ty.bits(),
    }
}

fn mma(fields: &Fields<'_>, matrix: Matrix) -> u32 {
    // A warp runs four of the smallest half-precision multiplications at once.
    let threads = if fields.has(".m8n8k4") && fields.has(".f16") { WARP / 4 } else { WARP };
    registers(fields, matrix, element_bits(fields, matrix), threads)
}

fn wmma(fields: &Fields<'_>, matrix: Matrix, bits: u32) -> u32 {
    match matrix {
        // Half-precision inputs are held with repeats, in a fragment of one size for all shapes.
        Matrix::A | Matrix::B if bits == 16 && !fields.has(".bf16") => 8,
        _ => registers(fields, matrix, bits, WARP),
    }
}

pub(super) fn mma_a(fields: &Fields<'_>) -> u32 {
    mma(fields, Matrix::A)
}

pub(super) fn mma_b(fields: &Fields<'_>) -> u32 {
    mma(fields, Matrix::B)
}

pub(super) fn mma_c(fields: &Fields<'_>) -> u32 {
    mma(fields, Matrix::C)
}

pub(super) fn mma_d(fields: &Fields<'_>) -> u32 {
    mma(fields, Matrix::D)
}

pub(super) fn wmma_a(fields: &Fields<'_>) -> u32 {
    wmma(fields, Matrix::A, element_bits(fields, Matrix::A))
}

pub(super) fn wmma_b(fields: &Fields<'_>) -> u32 {
    wmma(fields, Matrix::B, element_bits(fields, Matrix::B))
}

/// The fragment that `wmma.load` or `wmma.store` moves.
pub(super) fn wmma_moved(fields: &Fields<'_>) -> u32 {
    let bits = fields.modifier("ty").map_or(0, Type::bits);
    wmma(fields, fields.modifier("matrix").unwrap_or(Matrix::D), bits)
}

pub(super) fn wgmma_d(fields: &Fields<'_>) -> u32 {
    registers(fields, Matrix::D, element_bits(fields, Matrix::D), 4 * WARP)
}
