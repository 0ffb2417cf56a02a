//! Joining debug information: file numbers, strings and DWARF.

use ptx_core::tree::{DebugSymbol, SectionLine};
use ptx_core::{Diagnostic, FreshNames, InstructionSet, Item, Label, Module, Name, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

use super::symbols::Winner;
use crate::debug::{STRINGS, drop_dwarf, dwarf_dropped, function_names, is_dwarf};

/// DWARF holds offsets and file numbers as plain bytes, so that of one module at most can stay true. This drops
/// the rest, and gives the position of the module that keeps its own.
pub(super) fn settle_dwarf<I: InstructionSet>(
    modules: &mut [Module<I>],
    shared: &FxHashMap<Name, Winner>,
    warnings: &mut Vec<Diagnostic>,
) -> Option<usize> {
    let has_dwarf = |input: &usize| modules[*input].items.iter().any(is_dwarf);
    let holders: Vec<_> = (0..modules.len()).filter(has_dwarf).collect();
    let loses_a_body = |input: usize| {
        let mut bodies = modules[input].functions().filter(|function| function.body.is_some());
        let loses = |name: &Name| shared.get(name).is_some_and(|winner| winner.input != input);
        bodies.any(|function| function.linkage.is_some() && loses(&function.name))
    };
    let keeper = match holders[..] {
        [] => None,
        [only] if !loses_a_body(only) => Some(only),
        [_] => {
            warnings.push(dwarf_dropped("they describe a function that another module's replaces"));
            None
        }
        _ => {
            warnings.push(dwarf_dropped("those of several modules cannot be joined"));
            None
        }
    };
    let is_alone = modules.len() == 1;
    for (input, module) in modules.iter_mut().enumerate() {
        if Some(input) != keeper && !is_alone {
            drop_dwarf(module);
            label_strings(module);
        }
    }
    keeper
}

/// Turns `.debug_str+4` into `label+4`, since the strings of this module will not be the first.
fn label_strings<I: InstructionSet>(module: &mut Module<I>) {
    if !function_names(module).any(|address| matches!(address.base, DebugSymbol::Section(_))) {
        return;
    }
    let label = FreshNames::new(module).name("$L__strings").expect("the hint is a name");
    let first = module.items.iter_mut().find_map(|item| match item {
        Item::Section(section) if section.name.as_str() == STRINGS => Some(section),
        _ => None,
    });
    let Some(section) = first else { return };
    let lines = section.lines.iter().map(|line| line.into_owned());
    section.lines =
        [SectionLine::Label(Label::new(label.clone()))].into_iter().chain(lines).collect();
    module.walk_mut(|statement| {
        if let Statement::Loc(loc) = statement
            && let Some(call) = &mut loc.inlined
            && matches!(call.function_name.base, DebugSymbol::Section(_))
        {
            call.function_name.base = DebugSymbol::Name(label.clone());
        }
    });
}

/// Gives each file one number. A module keeps its own where they are free, and `first` chooses before the others.
pub(super) fn number_files<I>(modules: &mut [Module<I>], first: usize) {
    let (mut known, mut taken, mut free) = (FxHashMap::default(), FxHashSet::default(), 1..);
    for input in [first].into_iter().chain((0..modules.len()).filter(|input| *input != first)) {
        let mut claim = |wanted: u32| {
            let number = [wanted].into_iter().chain(&mut free).find(|each| taken.insert(*each));
            number.expect("there are fewer files than numbers")
        };
        let mut numbers = FxHashMap::default();
        modules[input].items.retain_mut(|item| {
            let Item::File(file) = item else { return true };
            let identity = (file.path.clone(), file.timestamp, file.size);
            let same = known.get(&identity).copied().filter(|_| input != first);
            let number = same.unwrap_or_else(|| claim(file.index));
            numbers.insert(std::mem::replace(&mut file.index, number), number);
            known.entry(identity).or_insert(number);
            same.is_none()
        });
        let mut renumber =
            |file: &mut u32| *file = *numbers.entry(*file).or_insert_with(|| claim(*file));
        modules[input].walk_mut(|statement| {
            if let Statement::Loc(loc) | Statement::LocIntermediate(loc) = statement {
                renumber(&mut loc.position.file);
                loc.inlined.iter_mut().for_each(|call| renumber(&mut call.at.file));
            }
        });
        for item in &mut modules[input].items {
            if let Item::IntermediateSource(source) = item {
                source.blocks.iter_mut().for_each(|block| renumber(&mut block.file));
            }
        }
    }
}
