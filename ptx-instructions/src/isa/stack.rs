//! The thread's stack.

use crate::{Fields, Type, ptx};

/// Reads the stack pointer.
#[ptx{"
    stacksave.type d;

    .type: Type = { .u32, .u64 };

    d: .type;
    since 7.3 sm_52;
    effects: reads(stack);
    example stacksave.u64 %rd1;
"}]
#[non_exhaustive]
pub struct Stacksave;

/// Sets the stack pointer to a value that `stacksave` read.
#[ptx{"
    stackrestore.type a;

    .type: Type = { .u32, .u64 };

    a: read .type reg;
    since 7.3 sm_52;
    effects: writes(stack);
    example stackrestore.u64 %rd1;
"}]
#[non_exhaustive]
pub struct Stackrestore;

/// Allocates `size` bytes on the stack and gives their local address.
#[ptx{"
    alloca.type ptr, size{, align};

    .type: Type = { .u32, .u64 };

    ptr, size: .type;
    align: .u32 const in 1..=8388608;
    where aligns_to_a_power_of_two();
    since 7.3 sm_52;
    effects: reads(stack) writes(stack);
    example alloca.u64 %rd1, %rd2, 16;
"}]
#[non_exhaustive]
pub struct Alloca;

fn aligns_to_a_power_of_two(fields: &Fields<'_>) -> Result<(), String> {
    match fields.operand("align").and_then(|align| align.as_integer()) {
        Some(align) if align.count_ones() != 1 => {
            Err(format!("the alignment must be a power of two, not {align}"))
        }
        _ => Ok(()),
    }
}
