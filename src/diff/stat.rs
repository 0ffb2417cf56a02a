//! How the figures of each function have changed, and those of the whole module.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{self, Write};

use ptx_instructions::vendor::Erased;
use ptx_instructions::{Function, InstructionSet, Module};

use super::compare::Hunk;
use super::unit_names::UnitNames;
use crate::commands::info::symbols::{local_bytes, pressure};
use crate::demangle::with_plain_name;

/// The width of the labels, unless a head is longer.
const WIDTH: usize = 28;

#[derive(Default, PartialEq)]
struct Figures {
    sizes: Vec<(&'static str, u64)>,
    /// How often each head stands in the body.
    mix: BTreeMap<String, u64>,
}

/// By the key of the function's name.
type Functions<'m> = BTreeMap<&'m str, (&'m Function<Erased>, Figures)>;

pub fn write(
    modules: [&Module<Erased>; 2],
    hunks: &[Hunk],
    names: &UnitNames,
    out: &mut dyn Write,
) -> io::Result<()> {
    let [old, new] = modules.map(|module| figures(module, names));
    let changed: HashSet<_> =
        hunks.iter().map(|hunk| hunk.function.as_deref().map(|name| names.key(name))).collect();
    let (absent, [mut edited, mut added, mut removed, mut same]) = (Figures::default(), [0; 4]);
    for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let [was, is] = [&old, &new].map(|side| side.get(key).map(|(_, figures)| figures));
        let (fate, count) = match (was, is) {
            (None, _) => (": added", &mut added),
            (_, None) => (": removed", &mut removed),
            _ if was != is => ("", &mut edited),
            _ if changed.contains(&Some(key)) => {
                (": it differs, but no figure has changed", &mut edited)
            }
            _ => {
                same += 1;
                continue;
            }
        };
        *count += 1;
        let (function, _) = new.get(key).unwrap_or_else(|| &old[key]);
        let kind = if function.is_kernel() { "kernel" } else { "function" };
        writeln!(out, "{kind} {}{fate}", with_plain_name(&function.name))?;
        if was != is {
            rows(was.unwrap_or(&absent), is.unwrap_or(&absent), out)?;
        }
    }
    if changed.contains(&None) {
        writeln!(out, "the header or the variables of the module differ")?;
    }
    writeln!(out, "total: {edited} changed, {added} added, {removed} removed, {same} the same")?;
    rows(&total(&old), &total(&new), out)
}

fn rows(was: &Figures, is: &Figures, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = Vec::new();
    for (label, _) in if is.sizes.is_empty() { &was.sizes } else { &is.sizes } {
        let size =
            |side: &Figures| side.sizes.iter().find(|(own, _)| own == label).map_or(0, |row| row.1);
        rows.push(((*label).to_owned(), size(was), size(is)));
    }
    rows.push(("instructions".to_owned(), was.mix.values().sum(), is.mix.values().sum()));
    for head in was.mix.keys().chain(is.mix.keys()).collect::<BTreeSet<_>>() {
        let [was, is] = [was, is].map(|side| side.mix.get(head).copied().unwrap_or(0));
        if was != is {
            rows.push((format!("  {head}"), was, is));
        }
    }
    let width = rows.iter().map(|(label, ..)| label.len()).fold(WIDTH, usize::max).min(4 * WIDTH);
    for (label, was, is) in rows {
        let change = i128::from(is) - i128::from(was);
        writeln!(out, "  {label:<width$} {was:>7} -> {is:>7} {change:>+7}")?;
    }
    Ok(())
}

/// Registers and memory are each launch's own, so only instructions add up.
fn total(functions: &Functions<'_>) -> Figures {
    let mut total = Figures::default();
    for (head, count) in functions.values().flat_map(|(_, figures)| &figures.mix) {
        *total.mix.entry(head.clone()).or_default() += count;
    }
    total
}

fn figures<'m>(module: &'m Module<Erased>, names: &'m UnitNames) -> Functions<'m> {
    let resolution = module.resolve();
    let facts = module.kernel_facts().into_iter();
    let shared: BTreeMap<_, _> =
        facts.map(|facts| (facts.kernel.name.as_str(), facts.static_shared)).collect();
    let mut all = BTreeMap::new();
    for function in module.functions().filter(|function| function.body.is_some()) {
        let (used, live) = pressure(function, &resolution);
        let mut sizes =
            vec![("registers used", used as u64), ("registers live, at most", live as u64)];
        sizes.extend(
            shared.get(function.name.as_str()).map(|bytes| ("shared memory, bytes", *bytes)),
        );
        sizes.push(("local memory, bytes", local_bytes(function, &resolution)));
        let mut mix = BTreeMap::new();
        for guarded in function.instructions() {
            let words = std::iter::once(guarded.instruction.opcode())
                .chain(guarded.instruction.modifiers());
            *mix.entry(words.collect()).or_default() += 1;
        }
        all.insert(names.key(&function.name), (function, Figures { sizes, mix }));
    }
    all
}
