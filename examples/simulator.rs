//! Declares an instruction, says what it computes, and shows that its lowering computes the same.
//!
//! `cargo run --example simulator`

use ptx_instructions::{
    Block, Diagnostic, FreshNames, Instruction, InstructionSet, Module, Statements, parse_as, ptx,
};
use ptx_quote::statements;
use ptx_run::{Decoder, Device, Execute, Launch, Meaning, Meanings};

/// The mean of two numbers, rounded down or `.up`.
#[ptx("acme.avg{.up}.u32 d, a, b;  d, a, b: .u32;  effects: none;")]
pub struct Average;

impl Execute for Average {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let extra = u64::from(self.up);
        step.binary(&self.d, [&self.a, &self.b], move |a: u32, b: u32| {
            (u64::from(a) + u64::from(b) + extra) / 2
        })
    }
}

/// NVIDIA's instructions and ours.
#[ptx]
pub enum Acme {
    /// `acme.avg`.
    Average(Average),
    /// All the rest.
    #[ptx(flatten)]
    Standard(Instruction),
}

/// Each thread replaces a pair with its two means.
const KERNEL: &str = "
.version 8.0
.target sm_80
.address_size 64

.visible .entry means(.param .u64 pairs)
{
    .reg .u32 a, b, down;
    .reg .u64 p;
    ld.param.u64 p, [pairs];
    mov.u32 a, %tid.x;
    mad.wide.u32 p, a, 8, p;
    ld.v2.u32 {a, b}, [p];
    acme.avg.u32 down, a, b;
    acme.avg.up.u32 b, a, b;
    st.v2.u32 [p], {down, b};
}";

fn main() -> Result<(), Diagnostic> {
    let mut random = fastrand::Rng::with_seed(1);
    let [simulated, lowered] = both_ways(&Vec::from_iter((0..2048).map(|_| random.u32(..))))?;
    assert_eq!(simulated, lowered);
    println!("the lowering agrees on {} results", lowered.len());
    Ok(())
}

pub fn both_ways(pairs: &[u32]) -> Result<[Vec<u32>; 2], Diagnostic> {
    let module = parse_as::<Acme>(KERNEL)?;
    Ok([run(module.clone(), pairs)?, run(lowered(module)?, pairs)?])
}

fn run<I: InstructionSet>(module: Module<I>, pairs: &[u32]) -> Result<Vec<u32>, Diagnostic> {
    let mut device = Device::with(Meanings::new().with::<Average>());
    let (kernel, buffer) = (device.load(module)?.kernel("means")?, device.upload(pairs)?);
    device.launch(&kernel, Launch::new(1, pairs.len() as u32 / 2), &[buffer.into()])?;
    device.read(buffer)
}

/// The sum could overflow, so it takes the common bits and half of those that differ.
fn lowered(module: Module<Acme>) -> Result<Module<Instruction>, Diagnostic> {
    let half = FreshNames::new(&module).name("%half")?;
    module.lower(|instruction| match instruction {
        Acme::Standard(standard) => Ok(standard.into()),
        Acme::Average(Average { up, d, a, b, .. }) => {
            let rest: Statements<Instruction> = match up {
                true => statements!("or.b32 #d, #a, #b; sub.u32 #d, #d, #half;")?,
                false => statements!("and.b32 #d, #a, #b; add.u32 #d, #d, #half;")?,
            };
            let first =
                statements!(".reg .u32 #half; xor.b32 #half, #a, #b; shr.u32 #half, #half, 1;")?;
            Ok(Block::from_iter(first.into_iter().chain(rest)).into())
        }
    })
}
