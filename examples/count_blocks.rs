//! Makes each kernel count how often its basic blocks run: `cargo run --example count_blocks FILE`
//!
//! Each kernel gets one more parameter, which points to a `.u64` for each block. It needs sm_20 or later.

use ptx_instructions::{Diagnostic, Instruction, Module, Parameter, Type, parse};
use ptx_passes::{TreeEdits, add_parameter, flow::Graph};
use ptx_quote::statements;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: count_blocks FILE")?;
    print!("{}", counting(parse(&std::fs::read_to_string(path)?)?)?);
    Ok(())
}

pub fn counting(mut module: Module<Instruction>) -> Result<Module<Instruction>, Diagnostic> {
    let (resolution, mut edits) = (module.resolve(), TreeEdits::new(&module));
    // Without `.address_size`, ptxas compiles for 64 bits.
    let ty = if module.address_size() == Some(32) { Type::U32 } else { Type::U64 };
    let mut parameters = Vec::new();
    for kernel in module.kernels() {
        let (graph, mut edits) = (Graph::new(kernel, &resolution), edits.body(kernel));
        let (counts, base) = (edits.name("counts")?, edits.register(ty));
        edits.insert_at_start(statements!("ld.param.#ty #base, [#counts];")?);
        for block in graph.blocks() {
            let Some((first, _)) = graph.instructions(block).next() else { continue };
            let offset = 8 * block.index();
            edits.insert_before(first, statements!("red.add.u64 [#base+#offset], 1;")?);
        }
        parameters.push((kernel.name.clone(), Parameter::new(ty, counts)));
    }
    for (kernel, parameter) in parameters {
        add_parameter(&mut module, &kernel, parameter)?;
    }
    edits.apply(&mut module).map(|()| module)
}
