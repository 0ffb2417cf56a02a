//! The whole of `ptx-tools` for a vendor's dialect: `cargo run --example acme_tools -- check examples/acme.ptx`

use ptx_instructions::{Instruction, StringLiteral, Type, VectorWidth, isa, ptx};

/// Converts to or from a 6-bit float, which takes a byte.
#[ptx(
    "
    cvt.rn.fp6.f32 d, a;
    cvt.rn.f32.fp6 d, a;

    type .fp6 = .b8;
    .dtype = .atype = { .fp6, .f32 };
    d: .dtype;
    a: .atype;
    since acme_v1;
    effects: none;
"
)]
pub struct CvtFp6;

/// Declares an access to scratch memory.
macro_rules! scratch_access {
    ($(#[$doc:meta])* $name:ident, $line:literal) => {
        $(#[$doc])*
        #[ptx($line, "
            space .scratch = .shared;
            .vec: VectorWidth = { .v2, .v4 };
            .type: Type = { .b{8, 16, 32, 64}, .u{8, 16, 32, 64}, .s{8, 16, 32, 64}, .f32, .f64 };
            value: .type[.vec] relaxed;
            a: .type[.vec] in .scratch;
            since acme_v1;
            effects: none;
        ")]
        pub struct $name;
    };
}

scratch_access!(
    /// Reads scratch memory.
    LdScratch, "ld.scratch{.vec}.type value, [a];  a: load;"
);
scratch_access!(
    /// Writes scratch memory.
    StScratch, "st.scratch{.vec}.type [a], value;  a: store;"
);

/// Every form of `ld`.
#[ptx]
pub enum Load {
    Scratch(LdScratch),
    Standard(isa::Ld),
}

/// A load that passes the caches by.
#[ptx("with .stream;  since acme_v1;")]
pub struct Stream(pub Load);

/// Names a bank of memory.
#[ptx(".acme_bank name, number;  in module;  since acme_v1;")]
pub struct Bank {
    pub name: StringLiteral,
    pub number: u32,
}

/// How urgently a kernel is scheduled.
#[ptx(".acme_priority level;  in kernel;  since acme_v1;")]
pub struct Priority {
    pub level: u32,
}

/// How often to unroll the next loop.
#[ptx(".acme_unroll times;  in body;  since acme_v1;")]
pub struct Unroll {
    pub times: u32,
}

/// NVIDIA's language and ours.
#[ptx(
    "
    target acme_v1 = sm_80;
    target acme_v2 = acme_v1;
    special %acme_lane: .u32 since acme_v2;
    type .fp6 = .b8 since acme_v1;
    space .scratch = .shared since acme_v1;
    directive Bank, Priority, Unroll;
"
)]
pub enum Acme {
    CvtFp6(Box<CvtFp6>),
    LdScratch(Box<LdScratch>),
    StScratch(Box<StScratch>),
    Stream(Box<Stream>),
    #[ptx(flatten)]
    Standard(Instruction),
}

fn main() -> std::process::ExitCode {
    ptx_tools::run::<Acme>()
}
