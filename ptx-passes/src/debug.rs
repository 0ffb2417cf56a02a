//! Debug information: what it names, and dropping DWARF while the lines stay.

use std::borrow::Cow;

use ptx_core::tree::{DebugAddress, DebugSymbol, Section, SectionLine, SectionName};
use ptx_core::visit::for_each_name;
use ptx_core::{
    Code, Diagnostic, InstructionSet, Item, Loc, Module, Name, Span, Statement, TargetOption,
};
use rustc_hash::FxHashSet;

use crate::header::option;

/// The section that holds the names of inlined functions.
pub(crate) const STRINGS: &str = ".debug_str";

/// Whether an item is DWARF that describes the code, and not just the strings that `.loc` needs.
pub(crate) fn is_dwarf<I>(item: &Item<I>) -> bool {
    match item {
        Item::Section(section) => section.name.as_str() != STRINGS && !section.lines.is_empty(),
        other => matches!(other, Item::Dwarf(_)),
    }
}

/// The labels that the debug sections define, and the names in their data.
pub(crate) fn names<I: InstructionSet>(module: &Module<I>) -> FxHashSet<Name> {
    let mut names = FxHashSet::default();
    for item in module.items.iter().filter(|it| matches!(it, Item::Section(_) | Item::Dwarf(_))) {
        for_each_name(item, |name| _ = names.insert(name.clone()));
    }
    names
}

/// Where the `.loc`s of a module find the names of inlined functions.
pub(crate) fn function_names<I>(module: &Module<I>) -> impl Iterator<Item = &DebugAddress> {
    module.walk().filter_map(|statement| match statement {
        Statement::Loc(Loc { inlined: Some(call), .. }) => Some(&call.function_name),
        _ => None,
    })
}

/// `inlined_at` must name the position of an earlier `.loc`. This puts one back where that has gone with its function.
pub(crate) fn restore_call_sites<I>(module: &mut Module<I>) {
    let mut seen = FxHashSet::default();
    module.replace_statements(|statement| {
        let Statement::Loc(loc) = statement else { return None };
        let missing = loc.inlined.as_ref().map(|call| call.at).filter(|at| seen.insert(*at));
        seen.insert(loc.position);
        missing.map(|at| [Loc::new(at.file, at.line, at.column), loc.clone()].map(Statement::Loc))
    });
}

/// Takes the option `debug` off every `.target`.
pub(crate) fn drop_option<I>(module: &mut Module<I>) {
    let keep = |names: &mut Vec<Name>| {
        names.retain(|name| name != TargetOption::Debug.word());
        !names.is_empty()
    };
    module.items.retain_mut(|item| match item {
        Item::Target(target) => keep(&mut target.names),
        _ => true,
    });
    module.replace_statements(|statement| {
        let Statement::Target(target) = statement else { return None };
        let mut target = target.clone();
        Some(keep(&mut target.names).then_some(Statement::Target(target)))
    });
}

pub(crate) fn has_option<I>(module: &Module<I>) -> bool {
    option(module, TargetOption::Debug).is_some()
}

/// ptxas wants these sections under the option `debug`, even empty. The option stays when the DWARF goes, since
/// without it ptxas would optimise the code and fuse its multiplications and additions.
pub(crate) fn satisfy_option<I>(module: &mut Module<I>) {
    if has_option(module) && module.sections().all(|section| section.name.as_str() == STRINGS) {
        for name in [".debug_abbrev", ".debug_info"] {
            module.push(Section::new(SectionName::new(name).expect("it is a section's name")));
        }
    }
}

/// Drops the DWARF, and keeps what `.loc` needs.
pub(crate) fn drop_dwarf<I>(module: &mut Module<I>) {
    module.items.retain(|item| match item {
        Item::Section(section) => section.name.as_str() == STRINGS,
        other => !matches!(other, Item::Dwarf(_)),
    });
    drop_unused_strings(module);
}

/// Keeps the strings that a `.loc` names. An offset may lead past a label, and then all stay.
pub(crate) fn drop_unused_strings<I>(module: &mut Module<I>) {
    let label = |address: &DebugAddress| match &address.base {
        DebugSymbol::Name(name) if address.offset.unwrap_or(0) == 0 => Some(name.clone()),
        _ => None,
    };
    let Some(used) = function_names(module).map(label).collect::<Option<FxHashSet<Name>>>() else {
        return;
    };
    let (mut is_used, mut after_label) = (false, false);
    module.items.retain_mut(|item| {
        let Item::Section(section) = item else { return true };
        if section.name.as_str() != STRINGS {
            return true;
        }
        let kept = section.lines.iter().filter(|line| {
            let label =
                if let SectionLine::Label(label) = &**line { Some(&label.name) } else { None };
            // Labels that follow each other name the same string.
            is_used =
                label.map_or(is_used, |label| used.contains(label) || (is_used && after_label));
            after_label = label.is_some();
            is_used
        });
        section.lines = kept.map(Cow::into_owned).collect();
        !section.lines.is_empty()
    });
}

pub(crate) fn dwarf_dropped(reason: &str) -> Diagnostic {
    let message = format!("the DWARF sections are dropped, since {reason}");
    let warning = Diagnostic::warning(Code::DroppedDwarf, Span::default(), message);
    warning.with_help("the lines in .loc and .file stay")
}
