//! Prints a module without the instructions whose results nothing uses.
//!
//! `cargo run --example dead_code examples/saxpy.ptx`

use std::error::Error;

use ptx_instructions::{Diagnostic, Edits, parse};
use ptx_passes::flow::{Graph, Liveness, Registers};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: dead_code FILE")?;
    print!("{}", without_dead_code(std::fs::read_to_string(path)?)?);
    Ok(())
}

/// A removal can leave what fed it unused, so this repeats until nothing changes.
pub fn without_dead_code(mut text: String) -> Result<String, Diagnostic> {
    loop {
        let shorter = sweep(&text)?;
        if shorter == text {
            return Ok(text);
        }
        text = shorter;
    }
}

fn sweep(text: &str) -> Result<String, Diagnostic> {
    let module = parse(text)?;
    let (resolution, mut edits) = (module.resolve(), Edits::new(text));
    for function in module.functions() {
        let graph = Graph::new(function, &resolution);
        let registers = Registers::new(&graph);
        let liveness = Liveness::new(&graph, &registers);
        for block in graph.blocks() {
            let mut live = liveness.at_end(block).clone();
            for (at, instruction) in graph.instructions(block).rev() {
                let is_used = registers.written(at).iter().any(|each| live.contains(*each));
                if is_used || !instruction.is_removable() {
                    registers.step_back(at, &mut live);
                } else {
                    edits.remove(instruction);
                }
            }
        }
    }
    edits.apply()
}
