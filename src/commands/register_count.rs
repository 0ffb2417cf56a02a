//! How many registers a function needs.

use ptx_instructions::{Function, InstructionSet, Resolution};
use ptx_passes::flow::{Graph, Liveness, Registers};

/// How many it uses, and the most that are live at one time.
pub fn pressure<I: InstructionSet>(
    function: &Function<I>,
    resolution: &Resolution<'_, I>,
) -> (usize, usize) {
    let graph = Graph::new(function, resolution);
    let registers = Registers::new(&graph);
    let used = registers.all().filter_map(|each| registers.symbol(each)).count();
    (used, Liveness::new(&graph, &registers).peak())
}
