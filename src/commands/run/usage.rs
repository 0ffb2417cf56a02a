//! What a kernel takes a parameter for. LLVM declares a float as `.b32`, so the declaration does not always say.

use std::collections::{HashMap, HashSet};

use ptx_instructions::vendor::Erased;
use ptx_instructions::{Access, Argument, Guarded, Module, Name, Type};
use ptx_passes::flow::{Definition, Definitions, Graph, RegisterId, Registers, StatementId};

/// The kinds of number that instructions take a value for, once it has been loaded and moved as bits.
#[derive(Default)]
pub struct Usage {
    pub floats: HashSet<Type>,
    pub is_integer: bool,
}

/// What a name or a register has of the parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holds {
    Address,
    Value,
}

impl Usage {
    /// Follows the parameter from its name to each instruction that its bits reach, outside of memory and calls.
    pub fn of(module: &Module<Erased>, kernel: &str, parameter: &str) -> Self {
        let mut usage = Self::default();
        let Some(kernel) = module.kernels().find(|each| each.name == kernel) else { return usage };
        let resolution = module.resolve();
        let graph = Graph::new(kernel, &resolution);
        let registers = Registers::new(&graph);
        let definitions = Definitions::new(&graph, &registers);

        let mut readers: HashMap<RegisterId, Vec<_>> = HashMap::new();
        let mut waiting = Vec::new();
        for (id, instruction) in graph.all_instructions() {
            registers
                .read(id)
                .iter()
                .for_each(|read| readers.entry(*read).or_default().push((id, instruction)));
            waiting.extend(
                usage
                    .note(instruction, Holds::Address, &|name| name == parameter)
                    .map(|holds| (id, holds)),
            );
        }
        let mut seen: HashSet<(StatementId, Holds)> = HashSet::new();
        while let Some((writer, holds)) = waiting.pop() {
            for register in
                registers.written(writer).iter().filter(|_| !seen.contains(&(writer, holds)))
            {
                for (id, instruction) in readers.get(register).into_iter().flatten() {
                    if definitions.reaching(*id, *register).contains(&Definition::Statement(writer))
                    {
                        let is_it = |name: &Name| {
                            graph.names(*id).lookup(name) == registers.symbol(*register)
                        };
                        waiting.extend(
                            usage.note(instruction, holds, &is_it).map(|holds| (*id, holds)),
                        );
                    }
                }
            }
            seen.insert((writer, holds));
        }
        usage
    }

    /// Notes what an instruction makes of the names that hold the parameter, and says what its results hold of it.
    fn note(
        &mut self,
        instruction: &Guarded<Erased>,
        holds: Holds,
        is_it: &dyn Fn(&Name) -> bool,
    ) -> Option<Holds> {
        let is_read = |operand: &Argument<'_>| operand.role().reads() && operand.names().any(is_it);
        let operand = instruction.operands().find(is_read)?;
        let access = instruction.memory_accesses().next();
        let is_address =
            access.as_ref().and_then(|access| access.address.base.as_ref()).is_some_and(is_it);
        // Compilers load and store floats as `.u32`, so there only a float type says anything.
        let is_moved = access.as_ref().is_some_and(|access| access.kind != Access::Atomic);
        match holds {
            Holds::Address if access.is_none() => return Some(Holds::Address),
            Holds::Address if !is_address => return None,
            Holds::Value if is_address => return None,
            _ => {}
        }
        match operand.ty()? {
            ty if ty.is_float() => _ = self.floats.insert(ty.element().unwrap_or(ty)),
            ty if ty.is_integer() && !is_moved => self.is_integer = true,
            Type::Pred => {}
            _ => return Some(Holds::Value),
        }
        None
    }
}
