//! What a kernel takes its parameters for. LLVM declares a float as `.b32`, so the declaration does not always say.

use std::collections::{HashMap, HashSet};

use ptx_instructions::vendor::Erased;
use ptx_instructions::{Access, Function, Resolution, Statement, Symbol, Type};

/// The kinds of number that instructions read a value as, once it has been loaded and moved as bits.
#[derive(Default)]
pub struct Usage {
    pub floats: HashSet<Type>,
    pub is_integer: bool,
}

/// Each register and parameter, with the types that it is read as and the registers that its bits go to.
type Readings<'r> = HashMap<Symbol<'r>, (Vec<Type>, Vec<Symbol<'r>>)>;

/// One for each parameter. The order of the statements plays no part.
pub fn of_parameters(kernel: &Function<Erased>, resolution: &Resolution<'_, Erased>) -> Vec<Usage> {
    let readings = readings(kernel, resolution);
    let by_name: HashMap<_, _> = readings
        .keys()
        .filter(|symbol| !symbol.is_register())
        .map(|symbol| (symbol.to_string(), *symbol))
        .collect();
    let usage = |name: Option<&str>| {
        let (mut usage, mut seen) = (Usage::default(), HashSet::new());
        let mut waiting = Vec::from_iter(name.and_then(|name| by_name.get(name)));
        while let Some(symbol) = waiting.pop() {
            let Some((types, copies)) = readings.get(symbol).filter(|_| seen.insert(symbol)) else {
                continue;
            };
            usage.is_integer |= types.iter().any(|ty| ty.is_integer());
            usage.floats.extend(
                types.iter().filter(|ty| ty.is_float()).map(|ty| ty.element().unwrap_or(*ty)),
            );
            waiting.extend(copies);
        }
        usage
    };
    kernel.params().iter().map(|parameter| usage(parameter.name.as_deref())).collect()
}

fn readings<'r>(
    kernel: &'r Function<Erased>,
    resolution: &'r Resolution<'_, Erased>,
) -> Readings<'r> {
    let mut readings = Readings::new();
    for (statement, names) in resolution.statements(kernel) {
        let Statement::Instruction(instruction) = statement else { continue };
        let results: Vec<_> = instruction.registers_written(names).collect();
        let mut accesses = instruction.memory_accesses().peekable();
        if accesses.peek().is_some() {
            // The type of a load or a store says little, since compilers move floats as `.u32`.
            let loaded = accesses
                .filter(|access| access.kind == Access::Load)
                .filter_map(|access| names.lookup(&access.address.base?));
            for variable in loaded.filter(|symbol| !symbol.is_register()) {
                readings.entry(variable).or_default().1.extend(&results);
            }
            continue;
        }
        for operand in instruction.operands().filter(|operand| operand.role().reads()) {
            for register in operand
                .names()
                .filter_map(|name| names.lookup(name))
                .filter(|symbol| symbol.is_register())
            {
                let (types, copies) = readings.entry(register).or_default();
                match operand.ty() {
                    Some(ty) if ty.is_float() || ty.is_integer() => types.push(ty),
                    Some(Type::Pred) | None => {}
                    Some(_) => copies.extend(&results),
                }
            }
        }
    }
    readings
}
