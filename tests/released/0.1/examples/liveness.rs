//! Prints the most registers that each kernel has live at one time.
//!
//! `cargo run --example liveness examples/saxpy.ptx`

use std::collections::{HashMap, HashSet};
use std::error::Error;

use ptx_instructions::{
    Function, InstructionSet, ListedTarget, Names, Resolution, Statement, Symbol, parse,
};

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
    let statements: Vec<_> = resolution.statements(function).collect();
    let predecessors = predecessors(&statements);

    let mut readers: HashMap<Symbol<'_>, Vec<usize>> = HashMap::new();
    let mut overwrites = HashSet::new();
    for (at, &(statement, names)) in statements.iter().enumerate() {
        let Some(instruction) = statement.as_instruction() else { continue };
        instruction
            .registers_read(names)
            .for_each(|register| readers.entry(register).or_default().push(at));
        // Under a guard, the old value may survive.
        if instruction.guard.is_none() {
            overwrites.extend(instruction.registers_written(names).map(|register| (at, register)));
        }
    }

    // A register is live on every path back from a read, as far as a write.
    let mut live = vec![0; statements.len()];
    let mut last_counted = vec![None; statements.len()];
    for (register, mut work) in readers {
        while let Some(at) = work.pop() {
            if last_counted[at].replace(register) != Some(register) {
                live[at] += 1;
                work.extend(
                    predecessors[at]
                        .iter()
                        .filter(|&&before| !overwrites.contains(&(before, register))),
                );
            }
        }
    }
    live.into_iter().max().unwrap_or(0)
}

/// For each statement, those that can run just before it.
fn predecessors<I: InstructionSet>(statements: &[(&Statement<I>, Names<'_>)]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); statements.len() + 1];
    let mut labels = HashMap::new();
    let mut jumps = Vec::new();
    for (at, &(statement, names)) in statements.iter().enumerate() {
        match statement {
            Statement::Label(label) => {
                labels.extend(names.lookup(&label.name).map(|label| (label, at)))
            }
            Statement::Instruction(instruction) => {
                for target in instruction.targets().filter_map(|name| names.lookup(&name)) {
                    let listed = target.targets().into_iter().flat_map(|list| &list.targets);
                    let listed =
                        listed.flat_map(ListedTarget::names).map_while(|name| names.lookup(&name));
                    jumps.extend(listed.chain([target]).map(|label| (at, label)));
                }
            }
            _ => {}
        }
        if statement.as_instruction().is_none_or(|instruction| instruction.falls_through()) {
            predecessors[at + 1].push(at);
        }
    }
    for (from, target) in jumps {
        if let Some(&to) = labels.get(&target) {
            predecessors[to].push(from);
        }
    }
    predecessors
}
