//! Fuses a float `mul` with an `add` that follows it at once: `cargo run --example fuse FILE`

use ptx_instructions::{Instruction::*, *};
use ptx_passes::{TreeEdits, flow::*};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: fuse FILE")?;
    print!("{}", fused(parse(&std::fs::read_to_string(path)?)?)?);
    Ok(())
}

pub fn fused(mut module: Module<Instruction>) -> Result<Module<Instruction>, Diagnostic> {
    // `fma.f32` came with sm_20.
    let is_older = |name: &Name| Target::of::<Instruction>(name).is_ok_and(|it| it.number() < 20);
    if module.targets().flat_map(|it| it.architectures()).any(is_older) {
        return Ok(module);
    }
    let (resolution, mut edits) = (module.resolve(), TreeEdits::new(&module));
    for graph in module.functions().map(|function| Graph::new(function, &resolution)) {
        let (registers, mut edits) = (Registers::new(&graph), edits.body(graph.function()));
        let (live, steps) = (Liveness::new(&graph, &registers), || graph.all_instructions());
        for ((first, mul), (at, add)) in steps().zip(steps().skip(1)) {
            let Some(fma) = fusion(mul, add) else { continue };
            let product = registers.overwritten(first);
            let is_spent =
                |it| registers.overwritten(at).contains(it) || !live.after(at).contains(*it);
            let is_same = |it: Name| graph.names(first).lookup(&it) == graph.names(at).lookup(&it);
            let is_near = graph.block_of(first) == graph.block_of(at)
                && mul.reads().chain(mul.writes()).all(is_same);
            if is_near && !product.is_empty() && product.iter().all(is_spent) {
                edits.remove(first);
                edits.replace(at, [fma.into()]);
            }
        }
    }
    edits.apply(&mut module).map(|()| module)
}

/// PTX allows it only if neither instruction has a rounding modifier.
fn fusion(first: &Guarded<Instruction>, second: &Guarded<Instruction>) -> Option<isa::Fma> {
    let (Mul(m), Add(a)) = (&first.instruction, &second.instruction) else { return None };
    let c = if a.a == m.d { &a.b } else { &a.a };
    let is_chained = (a.a == m.d) != (a.b == m.d) && m.d.as_name().is_some();
    let is_plain = second.guard.is_none() && !m.sat && m.rnd.or(a.rnd).is_none();
    let [d, x, y, c] = [&a.d, &m.a, &m.b, c].map(Operand::clone);
    let mut fma = isa::Fma::new(Rounding::Rn, m.ty, d, x, y, c);
    (fma.ftz, fma.sat) = (a.ftz, a.sat);
    let is_alike = (m.ty, m.ftz) == (a.ty, a.ftz) && m.ty.is_float();
    (is_chained && is_plain && is_alike && fma.validate().is_ok()).then_some(fma)
}
