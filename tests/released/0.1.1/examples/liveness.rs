//! Prints the most registers that each kernel has live at one time.
//!
//! `cargo run --example liveness examples/saxpy.ptx`

use std::error::Error;

use ptx_instructions::{Function, InstructionSet, Resolution, parse};
use ptx_passes::flow::{Graph, Liveness, Registers};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: liveness FILE")?;
    let module = parse(&std::fs::read_to_string(path)?)?;
    let resolution = module.resolve();
    for kernel in module.kernels() {
        println!("{}: {} live registers", kernel.name, peak(kernel, &resolution));
    }
    Ok(())
}

/// The most registers that hold, between two statements, a value that may still be read.
pub fn peak<I: InstructionSet>(function: &Function<I>, resolution: &Resolution<'_, I>) -> usize {
    let graph = Graph::new(function, resolution);
    Liveness::new(&graph, &Registers::new(&graph)).peak()
}
