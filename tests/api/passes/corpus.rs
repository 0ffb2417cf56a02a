//! Each pass on the real modules that ptxas 13.5 assembles, with ptxas as the judge.

use std::collections::BTreeMap;

use ptx_instructions::{Edits, Instruction, Item, Linkage, Module, Space, Symbol, Version, parse};
use ptx_passes::{
    HostVariables, IsaVersion, extract, extract_with, link, retarget, strip_debug, strip_unused,
};
use support::{Sample, assemble, corpus, in_parallel, machine_code, sampled};

use crate::examples::programs::dead_code::without_dead_code;
use crate::examples::programs::{build_kernel, count_blocks, fuse, inline};

/// Whether the module was compared.
type Verdict = Result<bool, String>;

fn ensure(holds: bool, otherwise: &str) -> Verdict {
    if holds { Ok(true) } else { Err(otherwise.to_owned()) }
}

fn is_debug(module: &Module<Instruction>) -> bool {
    module.targets().any(|target| target.names.iter().any(|name| name == "debug"))
}

/// Runs the test on each module, of which it may leave this many uncompared. A number that holds for
/// the whole corpus holds for every sample of it too, which a percentage would not.
fn for_each_module(
    most_left_out: usize,
    test: impl Fn(&Sample, Module<Instruction>) -> Verdict + Sync,
) {
    for_each_of(corpus(), most_left_out, test);
}

fn for_each_of(
    mut samples: Vec<Sample>,
    most_left_out: usize,
    test: impl Fn(&Sample, Module<Instruction>) -> Verdict + Sync,
) {
    samples.retain(|sample| sample.release.as_deref() == Some("13.5"));
    let samples = sampled(sampled(samples));
    let verdicts = in_parallel(&samples, |sample| {
        test(sample, parse(&sample.text).unwrap())
            .map_err(|why| format!("{}: {why:.300}", sample.path))
    });
    let failures: Vec<_> = verdicts.iter().filter_map(|verdict| verdict.as_ref().err()).collect();
    assert!(failures.is_empty(), "{} of {}: {failures:#?}", failures.len(), samples.len());
    let compared = verdicts.iter().filter(|verdict| **verdict == Ok(true)).count();
    println!("compared {compared} of {} modules", samples.len());
    let left_out = samples.len() - compared;
    assert!(compared > 0 && left_out <= most_left_out, "{left_out} modules were not compared");
}

fn code(sample: &Sample, text: &str) -> Result<BTreeMap<String, Vec<u8>>, String> {
    sample.assemble(text).map(|cubin| machine_code(&cubin))
}

#[test]
#[ignore = "needs PTX_SHARED and PTXAS"]
fn removing_dead_code_keeps_the_machine_code() {
    for_each_module(0, |sample, module| {
        let mut planted = Edits::new(&sample.text);
        for instruction in module.instructions().step_by(50) {
            planted.insert_before(
                instruction,
                "{ .reg .b32 dead<2>; mov.b32 dead0, 1; add.u32 dead1, dead0, 1; }",
            );
        }
        ensure(
            !without_dead_code(planted.apply().unwrap()).unwrap().contains("dead0"),
            "planted code stays",
        )?;
        let cleaned = without_dead_code(sample.text.clone()).unwrap();
        // With `debug`, ptxas does not optimise.
        let is_same = is_debug(&module)
            || cleaned == sample.text
            || code(sample, &cleaned)? == code(sample, &sample.text)?;
        ensure(is_same, "the machine code differs")
    });
}

#[test]
#[ignore = "needs PTX_SHARED and PTXAS"]
fn an_extracted_kernel_is_what_ptxas_makes_of_it_alone() {
    for_each_module(20, |sample, module| {
        let mut names: Vec<_> = module.kernels().map(|kernel| kernel.name.to_string()).collect();
        fastrand::Rng::with_seed(support::seed()).shuffle(&mut names);
        names.truncate(if support::one_in() == 1 { usize::MAX } else { 2 });
        let mut is_compared = false;
        for name in names {
            let mut bare =
                extract_with(module.clone(), &[&name], HostVariables::Drop).unwrap().module;
            strip_debug(&mut bare);
            ensure(is_all_reached(&bare, &name), "something is unreached")?;
            let part = extract(module.clone(), &[&name]).unwrap();
            let own = code(sample, &part.module.to_string())?;
            // Without its DWARF, a debug build no longer keeps the registers of source variables alive.
            if is_debug(&module) && !part.warnings.is_empty() {
                continue;
            }
            let alone = assemble(&format!("{} -e {name}", sample.flags), &sample.text)?;
            let section = format!(".text.{name}");
            is_compared = ensure(
                own[&section] == machine_code(&alone)[&section],
                &format!("{name} differs"),
            )?;
        }
        Ok(is_compared)
    });
}

/// Whether all of module scope but this kernel is named somewhere.
fn is_all_reached(module: &Module<Instruction>, kernel: &str) -> bool {
    let (resolution, mut uses) = (module.resolve(), BTreeMap::<String, usize>::new());
    resolution.for_each_name(|name, symbol| {
        let is_declaration = module.functions().any(|function| std::ptr::eq(&function.name, name))
            || symbol.declaration().is_some_and(|own| std::ptr::eq(own, name));
        let is_per_thread = matches!(symbol.space(), Some(Space::Reg | Space::Sreg | Space::Local));
        if symbol.is_module_scope() && !is_per_thread && symbol.range().is_none() {
            *uses.entry(symbol.to_string()).or_default() += usize::from(!is_declaration);
        }
    });
    uses.iter().all(|(name, uses)| *uses > 0 || name == kernel)
}

#[test]
#[ignore = "needs PTX_SHARED and PTXAS"]
fn a_module_links_with_a_renamed_copy() {
    for_each_module(2, |sample, module| {
        let is_exported =
            |symbol: Symbol<'_>| symbol.linkage().is_some_and(|linkage| linkage != Linkage::Extern);
        let copy = module
            .resolve()
            .rename(|symbol| is_exported(symbol).then(|| format!("{symbol}_copy")))
            .unwrap();
        let kernels = 2 * module.kernels().count();
        let linked = link(vec![module, copy]).map_err(|error| error.to_string())?.module;
        ensure(linked.kernels().count() == kernels, "kernels are missing")?;
        match code(sample, &linked.to_string()) {
            Err(log) if log.contains("uses too much") => Ok(false),
            code => {
                let code = code?;
                ensure(
                    linked
                        .kernels()
                        .all(|kernel| code.contains_key(&format!(".text.{}", kernel.name))),
                    "code is missing",
                )
            }
        }
    });
}

/// The module without its kernels and with all else exported, and its kernels with declarations of the rest.
fn split(module: &Module<Instruction>) -> [Module<Instruction>; 3] {
    let mut whole = module.clone();
    strip_debug(&mut whole);
    let defined = Vec::from_iter(
        module.functions().filter(|each| each.body.is_some()).map(|each| each.name.clone()),
    );
    for item in &mut whole.items {
        match item {
            Item::Function(function) if defined.contains(&function.name) => {
                function.linkage = Some(Linkage::Visible)
            }
            Item::Variables(declaration)
                if [".global", ".const", ".shared"].contains(&declaration.storage.space.word()) =>
            {
                declaration.linkage.get_or_insert(Linkage::Visible);
            }
            _ => {}
        }
    }
    let (mut definitions, mut users) = (whole.clone(), whole.clone());
    // Kernels have prototypes from ISA 3.0 on.
    let has_prototypes = module.version() >= Some(Version::new(3, 0));
    definitions.items.retain(|item| {
        has_prototypes || !matches!(item, Item::Function(function) if function.is_kernel())
    });
    for function in definitions.functions_mut().filter(|function| function.is_kernel()) {
        (function.linkage, function.body, function.directives) =
            (Some(Linkage::Extern), None, Vec::new());
    }
    users.items.retain(|item| !matches!(item, Item::Alias(_)));
    for item in &mut users.items {
        match item {
            Item::Function(function) if !function.is_kernel() => {
                (function.linkage, function.body) = (Some(Linkage::Extern), None)
            }
            Item::Variables(declaration) if declaration.linkage.is_some() => {
                declaration.linkage = Some(Linkage::Extern);
                declaration.variables.iter_mut().for_each(|variable| variable.initializer = None);
            }
            _ => {}
        }
    }
    [whole, definitions, users]
}

/// The text with its `.extern` functions first, by name. ptxas gives their addresses constant slots in the
/// order of declaration, which linking need not keep.
fn with_sorted_externs(mut module: Module<Instruction>) -> String {
    let declares =
        |item: &Item<Instruction>| matches!(item, Item::Function(_) | Item::Variables(_));
    let first = module.items.iter().position(declares).unwrap_or(module.items.len());
    module.items[first..].sort_by_key(|item| match item {
        Item::Function(function) if function.linkage == Some(Linkage::Extern) => {
            (0, function.name.to_string())
        }
        _ => (1, String::new()),
    });
    module.to_string()
}

#[test]
#[ignore = "needs PTX_SHARED and PTXAS"]
fn a_split_module_links_back_to_the_same_code() {
    for_each_module(0, |sample, module| {
        let [whole, definitions, users] = split(&module);
        let linked = link(vec![definitions, users]).map_err(|error| error.to_string())?.module;
        ensure(
            code(sample, &with_sorted_externs(linked))?
                == code(sample, &with_sorted_externs(whole))?,
            "the machine code differs",
        )
    });
}

#[test]
#[ignore = "needs PTX_SHARED and PTXAS"]
fn stripping_keeps_the_code_of_every_kernel() {
    for_each_module(10, |sample, mut module| {
        let kernels: Vec<_> =
            module.kernels().map(|kernel| format!(".text.{}", kernel.name)).collect();
        let was_debug = is_debug(&module);
        strip_debug(&mut module);
        // Without the option `debug` ptxas optimises, so such a module is compared with itself without that.
        let before = code(sample, &module.to_string())?;
        let locals = |module: &Module<Instruction>| {
            module.resolve().symbols().filter(|each| each.space() == Some(Space::Local)).count()
        };
        let had_locals = locals(&module);
        strip_unused(&mut module);
        let after = code(sample, &module.to_string())?;
        // ptxas gives even an unused local variable its room on the stack.
        if locals(&module) < had_locals {
            return Ok(false);
        }
        ensure(kernels.iter().all(|kernel| before[kernel] == after[kernel]), "the code differs")?;
        let original = code(sample, &sample.text)?;
        ensure(
            was_debug || kernels.iter().all(|kernel| original[kernel] == after[kernel]),
            "the code differs without lines",
        )?;
        Ok(!kernels.is_empty())
    });
}

#[test]
#[ignore = "needs PTX_SHARED and PTXAS"]
fn retarget_keeps_the_code_and_refuses_where_ptxas_does() {
    for_each_module(10, |sample, module| {
        let mut random = fastrand::Rng::with_seed(support::draw() + sample.text.len() as u64);
        let lowest = retarget::<Instruction>(&sample.text, IsaVersion::Lowest, None)
            .map_err(|errors| errors[0].to_string())?;
        ensure(code(sample, &lowest)? == code(sample, &sample.text)?, "the lowest differs")?;
        let arch = ["sm_75", "sm_80", "sm_90", "sm_100a", "sm_120"][random.usize(..5)];
        let version = [
            Version::new(6, 3),
            Version::new(7, 0),
            Version::new(7, 8),
            Version::new(8, 7),
            Version::new(9, 0),
        ][random.usize(..5)];
        let mut plain = Edits::new(&sample.text);
        for item in &module.items {
            match item {
                Item::Version(old) => _ = plain.replace(old, format!(".version {version}")),
                Item::Target(target) => {
                    target.architectures().for_each(|old| _ = plain.replace(old, arch))
                }
                _ => {}
            }
        }
        let relocatable = if sample.flags.ends_with("-c") { "-c" } else { "" };
        let theirs = assemble(&format!("-arch={arch} -O0 {relocatable}"), &plain.apply().unwrap());
        match (
            retarget::<Instruction>(&sample.text, IsaVersion::Exactly(version), Some(arch)),
            theirs,
        ) {
            (Ok(_), Err(log)) if !log.contains("uses too much") => {
                Err(format!("{version} {arch}: {log}"))
            }
            (Err(errors), _) if errors.iter().all(|each| each.code() == "changed-meaning") => {
                Ok(false)
            }
            // ptxas holds the target to the version only once something is declared.
            (Err(errors), Ok(_)) if module.functions().count() + module.variables().count() > 0 => {
                Err(format!("{version} {arch}: {}", errors[0]))
            }
            _ => Ok(true),
        }
    });
}

#[test]
#[ignore = "needs PTX_SHARED and PTXAS"]
fn initialisers_give_the_bytes_of_the_cubin() {
    let mut samples = corpus();
    samples.retain(|sample| {
        parse(&sample.text).unwrap().variables().any(|(_, each)| each.initializer.is_some())
    });
    for_each_of(samples, 0, |sample, _| {
        super::data::compare(&sample.text, &sample.assemble(&sample.text)?).map(|_| true)
    });
}

#[test]
#[ignore = "needs PTX_SHARED and PTXAS"]
fn ptxas_takes_what_the_examples_make() {
    let calls = parse(&crate::harness::text_of(&crate::harness::data("passes/calls.ptx"))).unwrap();
    for module in [build_kernel::build(), inline::inlined(calls)] {
        assemble("-arch sm_80", &module.unwrap().to_string()).unwrap();
    }
    for_each_module(0, |sample, module| {
        // The counters need generic addresses, which came with sm_20.
        let is_older = |name: &str| matches!(name, "sm_10" | "sm_11" | "sm_12" | "sm_13");
        let can_count =
            !module.targets().flat_map(|it| it.architectures()).any(|name| is_older(name));
        let changed = inline::inlined(module).and_then(fuse::fused);
        let changed = if can_count { changed.and_then(count_blocks::counting) } else { changed };
        let changed = changed.map_err(|error| error.to_string())?;
        sample.assemble(&changed.to_string())?;
        ensure(!changed.check().iter().any(|fault| fault.is_error()), "the result fails the check")
    });
}

#[test]
#[ignore = "needs PTX_SHARED"]
fn every_operand_of_the_corpus_resolves() {
    for_each_module(0, |_, module| {
        let resolution = module.resolve();
        for (statement, names) in
            module.functions().flat_map(|function| resolution.statements(function))
        {
            for argument in statement.as_instruction().into_iter().flat_map(|each| each.operands())
            {
                argument.resolve(names).map_err(|error| format!("{statement}: {error}"))?;
            }
        }
        Ok(true)
    });
}
