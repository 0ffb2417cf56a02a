//! Matrix multiplication into tensor memory.

use crate::isa::{CtaGroup, MmaKind, ScaleVector, Sparse};
use crate::ptx;

/// What a multiplication does with a buffer that keeps an input matrix for the next one.
#[ptx{"{
    .collector::a::fill, .collector::a::use, .collector::a::lastuse, .collector::a::discard,
    .collector::b::fill, .collector::b::use, .collector::b::lastuse, .collector::b::discard,
    .collector::b{0..=3}::fill, .collector::b{0..=3}::use,
    .collector::b{0..=3}::lastuse, .collector::b{0..=3}::discard
}"}]
#[non_exhaustive]
pub enum Collector {}

/// Starts `D = A * B + D`, with shapes and types given by the descriptor `idesc`.
#[ptx{"
    tcgen05.mma {.sparse}.cta_group.unscaled{.decompress}{.ashift}{.collector_a}{.collector_b}
        [d-tmem], a-desc, b-desc{, [sp-meta-tmem]}{, [b-meta-tmem]}, idesc
        {, disable-output-lane}, enable-input-d{, scale-input-d};
    tcgen05.mma {.sparse}.cta_group.unscaled{.decompress}{.ashift}{.collector_a}{.collector_b}
        [d-tmem], [a-tmem], b-desc{, [sp-meta-tmem]}{, [b-meta-tmem]}, idesc
        {, disable-output-lane}, enable-input-d{, scale-input-d};
    tcgen05.mma {.sparse}.cta_group.scaled.block_scale{.decompress}{.scale_vec}{.collector_a}{.collector_b}
        [d-tmem], a-desc, b-desc{, [sp-meta-tmem]}{, [b-meta-tmem]}, idesc,
        [scale-a-tmem], [scale-b-tmem], enable-input-d;
    tcgen05.mma {.sparse}.cta_group.scaled.block_scale{.decompress}{.scale_vec}{.collector_a}{.collector_b}
        [d-tmem], [a-tmem], b-desc{, [sp-meta-tmem]}{, [b-meta-tmem]}, idesc,
        [scale-a-tmem], [scale-b-tmem], enable-input-d;

    .sparse: Sparse         = { .sp };
    .cta_group: CtaGroup    = { .cta_group::1, .cta_group::2 };
    .kind: MmaKind          = { .unscaled, .scaled };
    .unscaled               = { .kind::f16, .kind::tf32, .kind::f8f6f4, .kind::i8 since sm_100a sm_110a, .kind::ti16 };
    .scaled                 = { .kind::mxf8f6f4, .kind::mxf4, .kind::mxf4nvf4 since 8.7 };
    .decompress             = { .decompress::lut::b };
    .scale_vec: ScaleVector = { .scale_vec::{1, 2, 4}X since tcgen05_chips!(), .block{16, 32} since 8.8 };
    .collector_a: Collector = { .collector::a::op };
    .collector_b: Collector = { .collector::b::op };
    ::op                    = { ::fill, ::use, ::lastuse, ::discard };

    // ptxas takes only untyped registers for these addresses.
    d-tmem, a-tmem, sp-meta-tmem, b-meta-tmem, scale-a-tmem, scale-b-tmem: load in tmem is .b32;
    d-tmem: atomic;
    d-tmem: store if enable-input-d in {0};
    a-tmem: atomic if .ashift;
    sp-meta-tmem: with .sparse;
    b-meta-tmem: with .decompress;
    a-desc, b-desc: .u64;
    idesc: .u32;
    disable-output-lane: .b32[4 * .cta_group];
    enable-input-d: .pred;
    scale-input-d: .u32 const in 0..=15;

    where .decompress needs .{kind::f8f6f4, kind::mxf8f6f4};
    where .decompress excludes .sparse | .ashift;
    where .ashift excludes a-desc | .{collector::a::fill, collector::a::use};
    // No target has both.
    where .kind::i8 excludes .collector_b;
    where scale-input-d needs .{kind::f16, kind::tf32, kind::ti16};
    where .sparse & .kind::ti16 & disable-output-lane excludes scale-input-d;
    where .kind::mxf8f6f4 excludes .{scale_vec::2X, scale_vec::4X, block16};
    where .kind::mxf4 excludes .{scale_vec::1X, scale_vec::4X, block16};
    where .kind::mxf4nvf4 needs .{scale_vec::2X, scale_vec::4X, block16, block32};
    // A last pair of register and constant is `enable-input-d, scale-input-d`.
    where disable-output-lane & enable-input-d is constant & !scale-input-d needs disable-output-lane is vector;
    where .cta_group is uniform;

    since 8.6 tcgen05_families!();
    since sm_100f if scale-input-d;
    since tcgen05_chips!() if .sparse & .{kind::mxf4, kind::mxf4nvf4};
    since 9.4 sm_107f if .kind::ti16 | .collector_b | .decompress;
    effects: starts(tcgen05) loads(.shared::cluster);
    effects: reads(other) writes(other) if .collector_a | .collector_b;
    example tcgen05.mma.cta_group::1.kind::f16 [%r1], %rd1, %rd2, %r2, %p1;
"}]
#[non_exhaustive]
pub struct Tcgen05Mma;

/// Starts `D = A * B + D` with B, the weights of a convolution, kept in place between multiplications.
#[ptx{"
    tcgen05.mma.ws {.sparse}.cta_group.kind{.collector_b}
        [d-tmem], a-desc, b-desc{, [sp-meta-tmem]}, idesc, enable-input-d{, zero-column-mask-desc};
    tcgen05.mma.ws {.sparse}.cta_group.kind{.collector_b}
        [d-tmem], [a-tmem], b-desc{, [sp-meta-tmem]}, idesc, enable-input-d{, zero-column-mask-desc};

    .sparse: Sparse         = { .sp };
    .cta_group: CtaGroup    = { .cta_group::1 };
    .kind: MmaKind          = { .kind::f16, .kind::tf32, .kind::f8f6f4, .kind::i8, .kind::ti16 };
    .collector_b: Collector = {
        .collector::b{0..=3}::fill, .collector::b{0..=3}::use,
        .collector::b{0..=3}::lastuse, .collector::b{0..=3}::discard
    };

    // ptxas takes only untyped registers for these addresses.
    d-tmem, a-tmem, sp-meta-tmem: load in tmem is .b32;
    d-tmem: atomic;
    d-tmem: store if enable-input-d in {0};
    sp-meta-tmem: with .sparse;
    a-desc, b-desc, zero-column-mask-desc: .u64;
    idesc: .u32;
    enable-input-d: .pred;

    where .cta_group is uniform;
    since 8.6 tcgen05_families!();
    since sm_100a sm_110a if .kind::i8;
    since 9.4 sm_107f if .kind::ti16;
    effects: starts(tcgen05) loads(.shared::cta) reads(other) writes(other);
    example tcgen05.mma.ws.cta_group::1.kind::f16 [%r1], %rd1, %rd2, %r2, %p1;
"}]
#[non_exhaustive]
pub struct Tcgen05MmaWs;
