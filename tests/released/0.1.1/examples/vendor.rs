//! Adds an instruction to PTX, reads a kernel that uses it, and lowers that to NVIDIA's PTX.
//!
//! `cargo run --example vendor`

use ptx_instructions::{Block, Diagnostic, FreshNames, Instruction, Module, Type, parse_as, ptx};
use ptx_quote::statements;

/// Goes the fraction `t` of the way from `a` to `b`.
#[ptx("acme.lerp.type d, a, b, t;  .type: Type = { .f32, .f64 };  d, a, b, t: .type;")]
pub struct Lerp;

/// NVIDIA's instructions and ours.
#[ptx]
pub enum Acme {
    /// `acme.lerp`.
    Lerp(Box<Lerp>),
    /// All the rest.
    #[ptx(flatten)]
    Standard(Instruction),
}

const KERNEL: &str = "
.version 8.0
.target sm_80
.address_size 64

.visible .entry blend(.param .u64 pair, .param .f32 weight)
{
    .reg .pred %p;
    .reg .f32 %f<3>;
    .reg .b64 %rd;
    ld.param.u64 %rd, [pair];
    ld.param.f32 %f2, [weight];
    ld.v2.f32 {%f0, %f1}, [%rd];
    setp.gt.f32 %p, %f2, 0.0;
    @%p acme.lerp.f32 %f0, %f0, %f1, %f2;
    st.f32 [%rd], %f0;
    ret;
}";

fn main() -> Result<(), Diagnostic> {
    print!("{}", lowered()?);
    Ok(())
}

pub fn lowered() -> Result<Module<Instruction>, Diagnostic> {
    let module = parse_as::<Acme>(KERNEL)?;
    let gap = FreshNames::new(&module).name("%gap")?;
    // `lower` puts the guard of an instruction on all that replace it.
    module.lower(|instruction| match instruction {
        Acme::Standard(standard) => Ok(standard.into()),
        Acme::Lerp(lerp) => {
            let Lerp { ty, d, a, b, t, .. } = *lerp;
            let steps =
                statements!(".reg .#ty #gap; sub.#ty #gap, #b, #a; fma.rn.#ty #d, #t, #gap, #a;")?;
            Ok(Block::from(steps).into())
        }
    })
}
