//! What the examples print, and what renaming does to real modules, as judged by ptxas.

use std::collections::BTreeMap;

use ptx_instructions::{Edits, Instruction, Item, Module, Symbol, parse};
use support::{Sample, assemble, corpus, in_parallel, machine_code, sampled};

use crate::examples::programs::{build_kernel, liveness, trace_memory, vendor};
use crate::examples::{ADDRESSES, only_adds_lines};

/// Runs `test` on each 64-bit module from nvcc, clang or Triton that some ptxas assembles.
fn for_each_compiled(test: impl Fn(&Sample) -> Result<(), String> + Sync) {
    let mut samples = corpus();
    samples.retain(|sample| {
        ["nvcc", "clang", "Triton"].iter().any(|compiler| sample.producer.starts_with(compiler))
            && sample.release.is_some()
            && parse(&sample.text).unwrap().address_size() == Some(64)
    });
    assert!(samples.len() >= 60, "only {} modules", samples.len());
    let samples = sampled(samples);
    let failure = |sample: &Sample| Some(format!("{}: {}", sample.path, test(sample).err()?));
    let failures: Vec<String> = in_parallel(&samples, failure).into_iter().flatten().collect();
    assert!(failures.is_empty(), "{} of {} failed: {failures:#?}", failures.len(), samples.len());
}

#[test]
#[ignore = "needs PTXAS"]
fn ptxas_assembles_what_the_examples_print() {
    assemble("-arch=sm_80", &build_kernel::build().unwrap().to_string()).unwrap();
    assemble("-arch=sm_80", &vendor::lowered().unwrap().to_string()).unwrap();
    assemble("-arch=sm_100", &trace_memory::trace(ADDRESSES).unwrap()).unwrap();
    assemble(
        "-arch=sm_80",
        &trace_memory::trace(include_str!("../../../examples/saxpy.ptx")).unwrap(),
    )
    .unwrap();
}

#[test]
#[ignore = "needs PTX_SHARED and each PTXAS"]
fn ptxas_assembles_traced_modules() {
    for_each_compiled(|sample| {
        let traced = trace_memory::trace(&sample.text).map_err(|error| error.to_string())?;
        if !only_adds_lines(&sample.text, &traced) {
            return Err("a line changed".into());
        }
        sample.assemble(&traced).map(drop)
    });
}

/// `$xr1` for `%r1`. The longest keep their length, since debug information has room for 8 characters.
fn marked(register: Symbol<'_>) -> String {
    let name = register.to_string();
    match name.strip_prefix('%') {
        Some(rest) if name.len() < 8 => format!("$x{rest}"),
        Some(rest) => format!("${rest}"),
        None => format!("$_{name}"),
    }
}

#[test]
#[ignore = "needs PTX_SHARED and each PTXAS"]
fn renaming_every_register_keeps_the_machine_code() {
    for_each_compiled(|sample| {
        let module = parse(&sample.text).unwrap();
        let resolution = module.resolve();
        let new_name = |symbol: Symbol<'_>| symbol.is_register().then(|| marked(symbol));
        let renamed =
            Edits::new(&sample.text).rename(&resolution, new_name).unwrap().apply().unwrap();

        let tree = resolution.rename(new_name).unwrap();
        assert!(parse(&renamed).unwrap() == tree, "{}", sample.path);
        tree.resolve().for_each_name(|name, symbol| {
            assert!(
                !symbol.is_register() || symbol.range() == Some(symbol) || name.starts_with('$'),
                "{name}"
            );
        });

        let (before, after) = (sample.assemble(&sample.text)?, sample.assemble(&renamed)?);
        let has_code =
            module.functions().any(|function| function.is_kernel() && function.body.is_some());
        assert!(!has_code || !machine_code(&before).is_empty(), "{}", sample.path);
        (machine_code(&before) == machine_code(&after))
            .then_some(())
            .ok_or("the machine code differs".into())
    });
}

#[test]
#[ignore = "needs PTX_SHARED"]
fn edits_that_change_nothing_keep_every_byte() {
    for Sample { path, text, .. } in sampled(corpus()) {
        assert!(Edits::new(&text).apply().unwrap() == text, "{path}");
        // Each operand in its own place tests the spans as well.
        let module = parse(&text).unwrap();
        let mut edits = Edits::new(&text);
        for name in module
            .instructions()
            .flat_map(|each| each.operands())
            .flat_map(|each| each.names().cloned().collect::<Vec<_>>())
        {
            edits.replace(&name, &name);
        }
        assert!(edits.apply().unwrap() == text, "{path}");
        let resolution = module.resolve();
        for function in module.functions() {
            let reads: usize = function.instructions().map(|each| each.reads().count()).sum();
            assert!(
                liveness::peak(function, &resolution) <= reads + function.returns().len(),
                "{path}"
            );
        }
    }
}

#[test]
#[ignore = "needs PTX_SHARED"]
fn renaming_there_and_back_restores_debug_information() {
    let sections = |module: &Module<Instruction>| {
        module
            .items
            .iter()
            .filter(|item| matches!(item, Item::Section(_)))
            .cloned()
            .collect::<Vec<_>>()
    };
    let mut changed = Vec::new();
    for Sample { path, text, .. } in
        corpus().into_iter().filter(|sample| sample.text.contains(".debug_info"))
    {
        let module = parse(&text).unwrap();
        let mut old_names = BTreeMap::new();
        let there = module.resolve().rename(|symbol| {
            symbol
                .is_register()
                .then(|| marked(symbol))
                .inspect(|new| _ = old_names.insert(new.clone(), symbol.to_string()))
        });
        let there = there.unwrap();
        let back = there.resolve().rename(|symbol| old_names.get(&symbol.to_string())).unwrap();
        assert!(sections(&back) == sections(&module), "{path}");
        changed.extend((sections(&there) != sections(&module)).then_some(path));
    }
    assert!(changed.len() >= 12, "{changed:#?}");
    println!("{changed:#?}");
}
