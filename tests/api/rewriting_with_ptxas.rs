//! What the examples print, and what renaming does to real modules, as judged by ptxas.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use ptx_instructions::{Edits, Instruction, Item, Module, Symbol, parse};

use crate::examples::programs::{build_kernel, liveness, trace_memory, vendor};
use crate::examples::{ADDRESSES, only_adds_lines};
use crate::harness::required;

fn assemble(text: &str, release: &str, flags: &str) -> Result<Vec<u8>, String> {
    let ptxas = match release {
        "13.5" => required("PTXAS"),
        _ => required(&format!("PTXAS_{}", release.replace('.', "_"))),
    };
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.ptx"), text).unwrap();
    let mut command = Command::new(ptxas);
    command
        .current_dir(&folder)
        .args(flags.split_whitespace())
        .args(["-w", "m.ptx", "-o", "m.cubin"]);
    let output = command.output().unwrap();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).lines().take(3).collect());
    }
    Ok(std::fs::read(folder.path().join("m.cubin")).unwrap())
}

/// The `.text` sections of a cubin, which is a 64-bit ELF file.
fn machine_code(cubin: &[u8]) -> BTreeMap<&[u8], &[u8]> {
    let number = |at: usize, size: usize| {
        cubin[at..at + size].iter().rev().fold(0, |sum, byte| sum << 8 | usize::from(*byte))
    };
    let header = |index: usize| number(0x28, 8) + index * number(0x3a, 2);
    let contents = |header: usize| &cubin[number(header + 0x18, 8)..][..number(header + 0x20, 8)];
    let strings = contents(header(number(0x3e, 2)));
    let name =
        |header: usize| strings[number(header, 4)..].split(|byte| *byte == 0).next().unwrap();
    let code =
        (0..number(0x3c, 2)).map(header).filter(|header| name(*header).starts_with(b".text."));
    code.map(|header| (name(header), contents(header))).collect()
}

struct Sample {
    path: String,
    producer: String,
    release: String,
    flags: String,
    text: String,
}

impl Sample {
    fn assemble(&self, text: &str) -> Result<Vec<u8>, String> {
        assemble(text, &self.release, &self.flags)
    }
}

fn corpus() -> Vec<Sample> {
    let folder = required("PTX_SHARED").join("corpus");
    let read = |path: &Path| std::fs::read_to_string(folder.join(path)).unwrap();
    let manifest = read("MANIFEST.tsv".as_ref());
    let rows =
        manifest.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect::<Vec<_>>());
    let samples = rows.map(|row| {
        let [path, producer, .., release, flags] = &row[..] else { panic!("{row:?}") };
        let (producer, release, flags) = (producer.clone(), release.clone(), flags.clone());
        Sample { path: path.clone(), producer, release, flags, text: read(path.as_ref()) }
    });
    samples.collect()
}

/// Runs `test` on each 64-bit module from nvcc, clang or Triton that some ptxas assembles.
fn for_each_compiled(test: impl Fn(&Sample) -> Result<(), String> + Sync) {
    let mut samples = corpus();
    samples.retain(|sample| {
        ["nvcc", "clang", "Triton"].iter().any(|compiler| sample.producer.starts_with(compiler))
            && sample.release.starts_with(|c: char| c.is_ascii_digit())
            && parse(&sample.text).unwrap().address_size() == Some(64)
    });
    assert!(samples.len() >= 60, "only {} modules", samples.len());
    let failures: Vec<String> = samples
        .iter()
        .filter_map(|sample| Some(format!("{}: {}", sample.path, test(sample).err()?)))
        .collect();
    assert!(failures.is_empty(), "{} of {} failed: {failures:#?}", failures.len(), samples.len());
    println!("{} modules", samples.len());
}

#[test]
#[ignore = "needs PTXAS"]
fn ptxas_assembles_what_the_examples_print() {
    assemble(&build_kernel::build().unwrap().to_string(), "13.5", "-arch=sm_80").unwrap();
    assemble(&vendor::lowered().unwrap().to_string(), "13.5", "-arch=sm_80").unwrap();
    assemble(&trace_memory::trace(ADDRESSES).unwrap(), "13.5", "-arch=sm_100").unwrap();
    assemble(
        &trace_memory::trace(include_str!("../../examples/saxpy.ptx")).unwrap(),
        "13.5",
        "-arch=sm_80",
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
    let samples = corpus();
    assert!(samples.len() >= 398);
    for Sample { path, text, .. } in samples {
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
            let reads = function.instructions().map(|each| each.reads().count()).sum();
            assert!(liveness::peak(function, &resolution) <= reads, "{path}");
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
