//! The lines of a module that belong to no function.

use std::collections::HashMap;

use ptx_instructions::{Function, InstructionSet, Item, Module, Space, Span, Spanned, Statement};

/// A text, and where it stands.
type Entry = (String, Span);

/// The header comes first, and then the `.global` variables in the order of their names. The other variables keep
/// their order, since ptxas packs them in that order into a space of limited size.
pub fn outside<I: InstructionSet>(module: &Module<I>) -> Vec<Entry> {
    let (mut header, mut variables, mut registers) = (Vec::new(), Vec::new(), None);
    for item in &module.items {
        match item {
            Item::Function(_)
            | Item::File(_)
            | Item::Section(_)
            | Item::Dwarf(_)
            | Item::IntermediateSource(_)
            | Item::LineMarker(_) => {}
            // One such register, even if it is unused, rules out the calling convention.
            Item::Variables(declaration) if declaration.storage.space == Space::Reg => {
                registers.get_or_insert(("// registers of module scope".to_owned(), item.span()));
            }
            Item::Variables(declaration) => {
                let space = &declaration.storage.space;
                let first = declaration.variables.first().filter(|_| *space == Space::Global);
                let name = first.map(|first| first.name.as_str());
                variables.push(((name.is_none(), space.word(), name), item));
            }
            _ => header.push((item.to_string(), item.span())),
        }
    }
    variables.sort_by_key(|(key, _)| *key);
    header.extend(registers);
    header.extend(variables.into_iter().map(|(_, item)| (item.to_string(), item.span())));
    header.extend(shared_in_bodies(module));
    header.extend(constants_in_bodies(module));
    header
}

/// ptxas places the shared variables of bodies in the order in which the functions are first declared. No launch has
/// those of two kernels, so the order of kernels among themselves does not count.
fn shared_in_bodies<I: InstructionSet>(module: &Module<I>) -> Vec<Entry> {
    let owners = module.functions().filter(|function| declares(function, Space::Shared));
    let mut owners: HashMap<_, _> = owners.map(|function| (&function.name, function)).collect();
    let mut owners: Vec<_> =
        module.functions().filter_map(|each| owners.remove(&each.name)).collect();
    if owners.len() < 2 || owners.iter().all(|owner| owner.is_kernel()) {
        return Vec::new();
    }
    for kernels in owners.chunk_by_mut(|a, b| a.is_kernel() && b.is_kernel()) {
        kernels.sort_by_key(|kernel| kernel.name.as_str());
    }
    let entry = |owner: &Function<I>| {
        (format!("// the .shared variables of {}", owner.name), owner.name.span())
    };
    owners.into_iter().map(entry).collect()
}

/// All functions share one bank of constants with the module, so each place among the module's own counts.
fn constants_in_bodies<I: InstructionSet>(module: &Module<I>) -> Vec<Entry> {
    let (mut entries, mut earlier) = (Vec::new(), 0);
    for item in &module.items {
        match item {
            Item::Variables(declaration) if declaration.storage.space == Space::Const => {
                earlier += 1
            }
            Item::Function(function) if declares(function, Space::Const) => {
                let name = &function.name;
                let text =
                    format!("// the .const variables of {name}, after {earlier} of the module's");
                entries.push((text, name.span()));
            }
            _ => {}
        }
    }
    entries
}

fn declares<I: InstructionSet>(function: &Function<I>, space: Space) -> bool {
    function.walk().any(|statement| {
        matches!(statement, Statement::Variables(declaration) if declaration.storage.space == space)
    })
}
