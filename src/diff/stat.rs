//! How the figures of each kernel have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use ptx_instructions::Module;

use crate::commands::info::symbols::pressure;
use crate::demangle::with_plain_name;
use crate::set::Set;

#[derive(Default, PartialEq)]
struct Figures {
    totals: [u64; 4],
    mix: BTreeMap<String, u64>,
}

const TOTALS: [&str; 4] =
    ["registers used", "registers live, at most", "shared memory, bytes", "instructions"];

pub fn write<I: Set>(modules: [&Module<I>; 2], out: &mut dyn Write) -> io::Result<()> {
    let ([old, new], absent) = (modules.map(figures), Figures::default());
    for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let (was, is) = (old.get(name), new.get(name));
        let fate = match (was, is) {
            (None, _) => ": added",
            (_, None) => ": removed",
            _ if was == is => ": no figure has changed",
            _ => "",
        };
        writeln!(out, "kernel {}{fate}", with_plain_name(name))?;
        if was == is {
            continue;
        }
        let (was, is) = (was.unwrap_or(&absent), is.unwrap_or(&absent));
        let mut row = |label: &str, was: u64, is: u64| {
            let change = i128::from(is) - i128::from(was);
            writeln!(out, "  {label:<28} {was:>7} -> {is:>7} {change:>+7}")
        };
        (0..TOTALS.len()).try_for_each(|at| row(TOTALS[at], was.totals[at], is.totals[at]))?;
        for mnemonic in was.mix.keys().chain(is.mix.keys()).collect::<BTreeSet<_>>() {
            let [was, is] =
                [was, is].map(|figures| figures.mix.get(mnemonic).copied().unwrap_or(0));
            if was != is {
                row(&format!("  {mnemonic}"), was, is)?;
            }
        }
    }
    Ok(())
}

fn figures<I: Set>(module: &Module<I>) -> BTreeMap<&str, Figures> {
    let resolution = module.resolve();
    let kernels = module.kernel_facts().into_iter().map(|facts| {
        let (used, live) = pressure(facts.kernel, &resolution);
        let totals =
            [used as u64, live as u64, facts.static_shared, facts.instructions.values().sum()];
        (facts.kernel.name.as_str(), Figures { totals, mix: facts.instructions })
    });
    kernels.collect()
}
