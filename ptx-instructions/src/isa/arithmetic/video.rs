//! Video instructions: integer arithmetic on bytes and halves that selectors pick from registers.

use crate::isa::{Clamp, Op};
use crate::{Comparison, Fields, Operand, Type, ptx};

/// Computes on one part of `a` and one of `b`, then combines the result with `c` or merges it in.
#[ptx{"
    opcode.dtype.atype.btype{.sat}     d, a{.asel}, b{.bsel};
    opcode.dtype.atype.btype{.sat}.op  d, a{.asel}, b{.bsel}, c;
    opcode.dtype.atype.btype{.sat}     d{.dsel}, a{.asel}, b{.bsel}, c;

    opcode = { vadd, vsub, vabsdiff, vmin, vmax };
    .dtype = .atype = .btype: Type = { .u32, .s32 };
    .op: Op = { .add, .min, .max };
    .dsel = .asel = .bsel = { .b[0-3], .h[0-1] };

    d, c: .dtype;
    a: .atype;
    b: .btype;
    since 2.0 sm_20;
    effects: none;
    example vadd.s32.u32.s32.sat %r1, %r2.b0, %r3.h1;
"}]
#[non_exhaustive]
pub struct Vop;

/// Shifts a part of `a` by a part of `b`, then combines the result with `c` or merges it in.
#[ptx{"
    opcode.dtype.atype.btype{.sat}.mode     d, a{.asel}, b{.bsel};
    opcode.dtype.atype.btype{.sat}.mode.op  d, a{.asel}, b{.bsel}, c;
    opcode.dtype.atype.btype{.sat}.mode     d{.dsel}, a{.asel}, b{.bsel}, c;

    opcode = { vshl, vshr };
    .dtype = .atype: Type = { .u32, .s32 };
    .btype: Type = { .u32 };
    .mode: Clamp = { .clamp, .wrap };
    .op: Op = { .add, .min, .max };
    .dsel = .asel = .bsel = { .b[0-3], .h[0-1] };

    d, c: .dtype;
    a: .atype;
    b: .btype;
    since 2.0 sm_20;
    effects: none;
    example vshr.u32.u32.u32.clamp.add %r1, %r2, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Vshift;

/// Multiplies a part of `a` by a part of `b` and adds `c`.
#[ptx{"
    vmad.dtype.atype.btype{.sat}{.scale}     d, {-}a{.asel}, {-}b{.bsel}, {-}c;
    vmad.dtype.atype.btype.po{.sat}{.scale}  d, a{.asel}, b{.bsel}, c;

    .dtype = .atype = .btype: Type = { .u32, .s32 };
    .scale = { .shr7, .shr15 };
    .asel = .bsel = { .b[0-3], .h[0-1] };

    d, c: .dtype;
    a: .atype;
    b: .btype;
    // Either the product or `c` may be negated.
    where c is negated & a is negated needs b is negated;
    where c is negated & b is negated needs a is negated;
    since 2.0 sm_20;
    effects: none;
    example vmad.s32.s32.u32.sat %r1, %r2.h0, %r3.h1, -%r4;
"}]
#[non_exhaustive]
pub struct Vmad;

/// Compares a part of `a` with a part of `b`, then combines the result with `c` or merges it in.
#[ptx{"
    vset.atype.btype.cmp     d, a{.asel}, b{.bsel};
    vset.atype.btype.cmp.op  d, a{.asel}, b{.bsel}, c;
    vset.atype.btype.cmp     d{.dsel}, a{.asel}, b{.bsel}, c;

    .atype = .btype: Type = { .u32, .s32 };
    .cmp: Comparison = { .eq, .ne, .lt, .le, .gt, .ge };
    .op: Op = { .add, .min, .max };
    .dsel = .asel = .bsel = { .b[0-3], .h[0-1] };

    d, c: .u32;
    a: .atype;
    b: .btype;
    since 2.0 sm_20;
    effects: none;
    example vset.s32.u32.lt %r1, %r2.b1, %r3;
"}]
#[non_exhaustive]
pub struct Vset;

/// Computes on two pairs of halves, then adds the results to `c` or merges them in.
#[ptx{"
    opcode.dtype.atype.btype{.sat}  d{.mask}, a{.asel}, b{.bsel}, c;
    opcode.dtype.atype.btype.op     d{.mask}, a{.asel}, b{.bsel}, c;

    opcode = { vadd2, vsub2, vavrg2, vabsdiff2, vmin2, vmax2 };
    .dtype = .atype = .btype: Type = { .u32, .s32 };
    .op: Op = { .add };
    .mask = { .h0, .h1, .h10 };
    .asel = .bsel = { .h[0-3][0-3] };

    d, c: .dtype reg;
    a: .atype reg;
    b: .btype reg;
    where has_no_component();
    since 3.0 sm_30;
    effects: none;
    example vadd2.u32.u32.u32.sat %r1.h0, %r2.h10, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Vop2;

/// Compares two pairs of halves, then adds the results to `c` or merges them in.
#[ptx{"
    vset2.atype.btype.cmp{.op} d{.mask}, a{.asel}, b{.bsel}, c;

    .atype = .btype: Type = { .u32, .s32 };
    .cmp: Comparison = { .eq, .ne, .lt, .le, .gt, .ge };
    .op: Op = { .add };
    .mask = { .h0, .h1, .h10 };
    .asel = .bsel = { .h[0-3][0-3] };

    d, c: .u32 reg;
    a: .atype reg;
    b: .btype reg;
    where has_no_component();
    since 3.0 sm_30;
    effects: none;
    example vset2.u32.u32.ne.add %r1, %r2, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Vset2;

/// Computes on four pairs of bytes, then adds the results to `c` or merges them in.
#[ptx{"
    opcode.dtype.atype.btype{.sat}  d{.mask}, a{.asel}, b{.bsel}, c;
    opcode.dtype.atype.btype.op     d{.mask}, a{.asel}, b{.bsel}, c;

    opcode = { vadd4, vsub4, vavrg4, vabsdiff4, vmin4, vmax4 };
    .dtype = .atype = .btype: Type = { .u32, .s32 };
    .op: Op = { .add };
    .mask = { .b0, .b1, .b10, .b2, .b20, .b21, .b210,
              .b3, .b30, .b31, .b310, .b32, .b320, .b321, .b3210 };
    .asel = .bsel = { .b[0-7][0-7][0-7][0-7] };

    d, c: .dtype reg;
    a: .atype reg;
    b: .btype reg;
    where has_no_component();
    since 3.0 sm_30;
    effects: none;
    example vadd4.u32.u32.u32.sat %r1.b10, %r2.b3210, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Vop4;

/// Compares four pairs of bytes, then adds the results to `c` or merges them in.
#[ptx{"
    vset4.atype.btype.cmp{.op} d{.mask}, a{.asel}, b{.bsel}, c;

    .atype = .btype: Type = { .u32, .s32 };
    .cmp: Comparison = { .eq, .ne, .lt, .le, .gt, .ge };
    .op: Op = { .add };
    .mask = { .b0, .b1, .b10, .b2, .b20, .b21, .b210,
              .b3, .b30, .b31, .b310, .b32, .b320, .b321, .b3210 };
    .asel = .bsel = { .b[0-7][0-7][0-7][0-7] };

    d, c: .u32 reg;
    a: .atype reg;
    b: .btype reg;
    where has_no_component();
    since 3.0 sm_30;
    effects: none;
    example vset4.u32.u32.ne.add %r1, %r2, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Vset4;

/// In the SIMD instructions ptxas takes every suffix for a selector, even the `.x` of a vector register.
fn has_no_component(fields: &Fields<'_>) -> Result<(), String> {
    for field in ["d", "a", "b", "c"] {
        if let Some(Operand::Component(part)) = fields.operand(field).as_deref()
            && part.lane().is_some()
        {
            return Err(format!("`{field}` cannot be a component of a vector register"));
        }
    }
    Ok(())
}
