//! What a kernel takes a parameter for. LLVM declares a float as `.b32`, so the declaration does not always say.

use std::collections::{HashMap, HashSet};

use ptx_instructions::vendor::Erased;
use ptx_instructions::{Access, Function, Guarded, Module, Name, Resolution, Symbol, Type};
use ptx_passes::flow::{Definition, Definitions, Graph, Registers, StatementId};

/// How many calls deep a value is followed, which also ends a recursion.
const MOST_CALLS: u32 = 64;

/// The kinds of number that instructions take a value for, once it has been moved as bits.
#[derive(Clone, Default)]
pub struct Usage {
    pub floats: HashSet<Type>,
    pub is_integer: bool,
}

/// One for each parameter of the kernel.
pub fn of_parameters(module: &Module<Erased>, kernel: &str) -> Vec<Usage> {
    let defined = module.functions().filter(|function| function.body.is_some());
    let functions = defined.map(|function| (function.name.as_str(), function)).collect();
    let resolution = &module.resolve();
    Program { resolution, functions, known: HashMap::new() }.usages(kernel, MOST_CALLS)
}

struct Program<'r> {
    resolution: &'r Resolution<'r, Erased>,
    /// Those that have not been looked at.
    functions: HashMap<&'r str, &'r Function<Erased>>,
    known: HashMap<&'r str, Vec<Usage>>,
}

impl Program<'_> {
    fn usages(&mut self, name: &str, calls_left: u32) -> Vec<Usage> {
        if calls_left > 0
            && let Some((name, function)) = self.functions.remove_entry(name)
        {
            let graph = Graph::new(function, self.resolution);
            let registers = Registers::new(&graph);
            let body = Body::new(&graph, &registers);
            let names = self.resolution.statements(function).next().map(|(_, names)| names);
            let mut callee = |name: &str| self.usages(name, calls_left - 1);
            let symbols = function.params().iter().map(|each| names?.lookup(each.name.as_ref()?));
            let usages = symbols.map(|symbol| {
                symbol.map(|symbol| body.follow(symbol, &mut callee)).unwrap_or_default()
            });
            let usages = usages.collect();
            self.known.insert(name, usages);
        }
        self.known.get(name).cloned().unwrap_or_default()
    }
}

/// A register or a variable that has the value, since this definition of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Holder<'r> {
    symbol: Symbol<'r>,
    since: Definition,
    /// If the value is in memory: its offset from the address that the symbol gives.
    offset: Option<i64>,
}

struct Body<'a, 'r> {
    graph: &'a Graph<'r, Erased>,
    registers: &'a Registers<'r>,
    definitions: Definitions<'a>,
    readers: HashMap<Symbol<'r>, Vec<(StatementId, &'r Guarded<Erased>)>>,
}

impl<'a, 'r> Body<'a, 'r> {
    fn new(graph: &'a Graph<'r, Erased>, registers: &'a Registers<'r>) -> Self {
        let mut readers: HashMap<_, Vec<_>> = HashMap::new();
        for (id, instruction) in graph.all_instructions() {
            for symbol in instruction.reads().filter_map(|name| graph.names(id).lookup(&name)) {
                readers.entry(symbol).or_default().push((id, instruction));
            }
        }
        Self { graph, registers, definitions: Definitions::new(graph, registers), readers }
    }

    /// Follows a parameter through registers, memory and calls, to each instruction that its bits reach.
    fn follow(&self, symbol: Symbol<'r>, callee: &mut dyn FnMut(&str) -> Vec<Usage>) -> Usage {
        let (mut usage, mut seen) = (Usage::default(), HashSet::new());
        let offset = (!symbol.is_register()).then_some(0);
        let mut waiting = vec![Holder { symbol, since: Definition::Entry, offset }];
        while let Some(holder) = waiting.pop() {
            if !seen.insert(holder) {
                continue;
            }
            for &(id, instruction) in self.readers.get(&holder.symbol).into_iter().flatten() {
                if !self.reaching(id, holder.symbol).contains(&holder.since) {
                    continue;
                }
                let names = self.graph.names(id);
                let Ok(Some(call)) = instruction.call(names) else {
                    waiting
                        .extend(self.step(id, instruction, holder, &mut usage).unwrap_or_default());
                    continue;
                };
                let is_whole = holder.offset == (!holder.symbol.is_register()).then_some(0);
                for (argument, there) in call.arguments.iter().zip(callee(&call.callee.to_string()))
                {
                    if is_whole
                        && argument.operand.as_name().and_then(|name| names.lookup(name))
                            == Some(holder.symbol)
                    {
                        usage.floats.extend(there.floats);
                        usage.is_integer |= there.is_integer;
                    }
                }
            }
        }
        usage
    }

    /// The address of a variable never changes.
    fn reaching(&self, id: StatementId, symbol: Symbol<'r>) -> Vec<Definition> {
        self.registers
            .id(symbol)
            .map_or(vec![Definition::Entry], |register| self.definitions.reaching(id, register))
    }

    /// Notes what an instruction makes of the holder, and gives those that hold the value through it.
    fn step(
        &self,
        id: StatementId,
        instruction: &Guarded<Erased>,
        holder: Holder<'r>,
        usage: &mut Usage,
    ) -> Option<Vec<Holder<'r>>> {
        let names = self.graph.names(id);
        let results = |offset| {
            let since = Definition::Statement(id);
            Some(
                instruction
                    .registers_written(names)
                    .map(|symbol| Holder { symbol, since, offset })
                    .collect(),
            )
        };
        let is_holder = |name: &Name| names.lookup(name) == Some(holder.symbol);
        let sources: Vec<_> =
            instruction.operands().filter(|operand| operand.role().reads()).collect();
        let ty = sources.iter().find(|operand| operand.names().any(is_holder))?.ty();
        let Some(access) = instruction.memory_accesses().next() else {
            return match holder.offset {
                // Only a copy or a conversion of an address keeps the offset.
                Some(offset) => results(Some(offset)).filter(|_| sources.len() == 1),
                None if usage.note(ty?) => None,
                None => results(None).filter(|_| ty != Some(Type::Pred)),
            };
        };
        let base = names.lookup(access.address.base.as_ref()?)?;
        let offset = access
            .address
            .offset
            .as_ref()
            .map_or(Some(0), |offset| offset.evaluate().ok()?.as_integer())?;
        let is_loaded =
            access.kind == Access::Load && base == holder.symbol && holder.offset == Some(offset);
        let is_stored = base != holder.symbol && holder.offset.is_none();
        // Compilers load and store floats as `.u32`, so there only a float type says anything.
        let ty = ty.filter(|ty| ty.is_float() || access.kind == Access::Atomic);
        if !(is_loaded || is_stored) || ty.is_some_and(|ty| usage.note(ty)) {
            return None;
        }
        if is_loaded {
            return results(None);
        }
        let at = |since| Holder { symbol: base, since, offset: Some(offset) };
        Some(self.reaching(id, base).into_iter().map(at).collect())
    }
}

impl Usage {
    /// Says whether the type is one of numbers, and not of bits.
    fn note(&mut self, ty: Type) -> bool {
        self.floats.extend(ty.is_float().then(|| ty.element().unwrap_or(ty)));
        self.is_integer |= ty.is_integer();
        ty.is_float() || ty.is_integer()
    }
}
