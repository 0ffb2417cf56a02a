//! Prints a module without the instructions whose results nothing uses.
//!
//! `cargo run --example dead_code examples/saxpy.ptx`

use std::error::Error;

use ptx_instructions::{Diagnostic, Edits, Guarded, Instruction, parse};
use ptx_passes::flow::{BlockId, Direction, Graph, Problem, RegisterSet, Registers, solve};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: dead_code FILE")?;
    print!("{}", without_dead_code(std::fs::read_to_string(path)?)?);
    Ok(())
}

pub fn without_dead_code(text: String) -> Result<String, Diagnostic> {
    let module = parse(&text)?;
    let (resolution, mut edits) = (module.resolve(), Edits::new(&text));
    for function in module.functions() {
        let graph = Graph::new(function, &resolution);
        let mut needed = Needed { graph: &graph, registers: &Registers::new(&graph) };
        let solution = solve(&graph, &mut needed);
        for block in graph.blocks() {
            needed.walk_back(block, &mut solution.at_end(block).clone(), |dead| {
                edits.remove(dead);
            });
        }
    }
    edits.apply()
}

/// Like liveness, but what only a dead instruction reads is not needed. So one solution finds whole chains.
struct Needed<'a, 'r> {
    graph: &'a Graph<'r, Instruction>,
    registers: &'a Registers<'r>,
}

impl Needed<'_, '_> {
    fn walk_back(
        &self,
        block: BlockId,
        needed: &mut RegisterSet,
        mut on_dead: impl FnMut(&Guarded<Instruction>),
    ) {
        for (at, instruction) in self.graph.instructions(block).rev() {
            let is_dead = instruction.is_removable()
                && !self.registers.written(at).iter().any(|each| needed.contains(*each));
            if is_dead { on_dead(instruction) } else { self.registers.step_back(at, needed) }
        }
    }
}

impl Problem for Needed<'_, '_> {
    type Fact = RegisterSet;

    const DIRECTION: Direction = Direction::Backward;

    fn bottom(&self) -> RegisterSet {
        RegisterSet::default()
    }

    fn boundary(&self) -> RegisterSet {
        self.registers.results().clone()
    }

    fn join(&self, needed: &mut RegisterSet, other: &RegisterSet) -> bool {
        needed.union(other)
    }

    fn transfer(&mut self, block: BlockId, needed: &mut RegisterSet) {
        self.walk_back(block, needed, |_| {});
    }
}
