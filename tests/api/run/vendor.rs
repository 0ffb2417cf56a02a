//! A vendor's instructions, registers and modifiers.

use ptx_instructions::{Code, Instruction, parse_as, ptx};
use ptx_run::{Decoder, Device, Execute, Launch, Meaning, Meanings};

use super::program;
use crate::examples::programs::simulator;

#[ptx("zed.fetch d, [a];  d: .u32;  a: load .u32;")]
pub struct Fetch;

impl Execute for Fetch {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (from, into) = (step.address(&self.a)?, step.output(&self.d)?);
        step.run(move |warp| warp.load(from, 4, into))
    }
}

#[ptx("zed.bodd a, target;  a: read .u32;  target: label;  flow branch or next;")]
pub struct BranchIfOdd;

impl Execute for BranchIfOdd {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let a = step.input(&self.a)?;
        step.branch_if(&self.target, [a], |[a]| a % 2 == 1)
    }
}

#[ptx("zed.mystery;")]
pub struct Mystery;

#[ptx("special %zed_core: .u32;")]
pub enum Zed {
    Fetch(Fetch),
    BranchIfOdd(BranchIfOdd),
    Mystery(Mystery),
    #[ptx(flatten)]
    Standard(Instruction),
}

fn outcome(body: &str) -> Result<Vec<u32>, Code> {
    let meanings = Meanings::new().with::<Fetch>().with::<BranchIfOdd>();
    let mut device =
        Device::with(meanings.with_special("%zed_core", |thread, _| (100 + thread.lane).into()));
    let kernel =
        device.load(parse_as::<Zed>(&program("", body)).unwrap()).unwrap().kernel("k").unwrap();
    let buffer = device.upload(&[2_u32, 3]).unwrap();
    device.launch(&kernel, Launch::new(1, 2), &[buffer.into()]).map_err(|error| error.kind())?;
    Ok(device.read(buffer).unwrap())
}

#[test]
fn a_vendors_loads_branches_and_registers_run_and_are_checked() {
    let body =
        "zed.fetch a, [own]; zed.bodd a, end; mov.u32 a, %zed_core; st.u32 [own], a; end: ret;";
    assert_eq!(outcome(body), Ok(vec![100, 3]));
    assert_eq!(outcome("zed.fetch a, [own+4];"), Err(Code::OutOfBounds));
    assert_eq!(outcome("zed.bodd d, end; end: ret;"), Err(Code::Uninitialized));
    assert_eq!(outcome("zed.mystery;"), Err(Code::CannotRun));
}

#[test]
fn the_simulator_agrees_with_its_lowering() {
    let mut random = fastrand::Rng::with_seed(2);
    let pairs = Vec::from_iter(
        [u32::MAX, u32::MAX - 1].into_iter().chain((0..510).map(|_| random.u32(..))),
    );
    let [simulated, lowered] = simulator::both_ways(&pairs).unwrap();
    assert_eq!(simulated[..2], [u32::MAX - 1, u32::MAX]);
    assert_eq!(simulated, lowered);
}
