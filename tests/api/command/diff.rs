//! `diff` sees through names and layout, and hides no change.

use std::collections::HashMap;
use std::fs;

use fastrand::Rng;
use ptx_instructions::{Edits, Instruction, Module, Name, Spanned, Symbol, SymbolKind, parse};
use ptx_tools::diff::{Change, hunks};
use support::{corpus, draw, in_parallel, one_in, sampled};

use crate::harness::{Run, kernel, module, read, tool};

fn changes(old: &Module<Instruction>, new: &Module<Instruction>) -> Vec<String> {
    let lines = hunks(old, new).into_iter().flat_map(|hunk| hunk.lines);
    lines
        .filter_map(|line| match line.change {
            Change::Kept => None,
            Change::Removed => Some(format!("-{}", line.text)),
            Change::Added => Some(format!("+{}", line.text)),
        })
        .collect()
}

fn between(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new]
        .map(|body| read(&kernel(&format!(".reg .b32 r<9>; .reg .f32 f; .reg .pred p; {body}"))));
    changes(&old, &new)
}

fn run(options: &[&str], old: &str, new: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, new).unwrap();
    let name = file.path().to_str().unwrap();
    let run = tool(&[&["diff", "-", name], options].concat(), old);
    Run { stdout: run.stdout.replace(name, "new"), ..run }
}

#[test]
fn what_does_not_count() {
    let old = module(
        ".func f(.reg .b32 a) { not.b32 a, a; } .entry k() { .reg .b32 r<2>; .reg .b64 a;\n\
         L: ld.global.relaxed.gpu.u32 r1, [a]; bra L; }",
    );
    let new = module(
        ".file 1 \"a.cu\"\n.entry k() { .reg .b64 %rd<9>; .reg .b32 x; // why\n.loc 1 2 3\n\
         Top: Idle: ld.relaxed.gpu.global.u32 x, [%rd7]; bra Top; } .func f(.reg .b32 b) { not.b32 b, b; }",
    );
    assert_eq!(
        run(&[], &old, &new),
        Run { status: 0, stdout: String::new(), stderr: String::new() }
    );
}

#[test]
fn a_changed_flow_is_never_hidden() {
    let pairs = [
        ("sub.u32 r0, r1, r2; not.b32 r3, r1;", "sub.u32 r0, r1, r2; not.b32 r3, r2;"),
        ("not.b32 r0, r1;", "not.b32 r0, r0;"),
        ("not.b32 r0, r0;", "not.b32 r0, r1;"),
        ("not.b32 r0, r1;", "not.b32 r0, f;"),
        ("A: ret; B: @p bra A; bra B;", "A: ret; B: @p bra B; bra A;"),
        ("A: exit; ret; bra A;", "exit; A: ret; bra A;"),
        ("@p ret;", "@!p ret;"),
        (
            "not.b32 r0, r1; { .reg .b32 r0; not.b32 r1, r0; }",
            "not.b32 r0, r1; { not.b32 r1, r0; }",
        ),
        ("mov.u32 r0, %tid.x;", "mov.u32 r0, %ctaid.x;"),
    ];
    for (old, new) in pairs {
        assert!(!between(old, new).is_empty(), "{old} equals {new}");
    }
}

fn differ(old: &str, new: &str) -> bool {
    !changes(&read(&module(old)), &read(&module(new))).is_empty()
}

#[test]
fn an_order_counts_where_it_decides_the_padding() {
    let swapped = |first: &str, second: &str, rest: &str| {
        differ(&format!("{first} {second} {rest}"), &format!("{second} {first} {rest}"))
    };
    for (space, counts) in [(".shared", true), (".const", true), (".global", false)] {
        let [small, large] =
            [".b8 s[1];", ".align 1024 .b8 t[49000];"].map(|rest| format!("{space} {rest}"));
        assert_eq!(swapped(&small, &large, ""), counts, "{space}");
        let [f, g] = [("f", &small), ("g", &large)]
            .map(|(name, body)| format!(".func {name}() {{ {body} }}"));
        assert_eq!(swapped(&f, &g, ".entry k() { call f; call g; }"), counts, "{space}");
    }
    let [f, g, j, k] = [".func f", ".func g", ".entry j", ".entry k"]
        .map(|head| format!("{head}() {{ .shared .b8 s; }}"));
    assert!(differ(&format!("{f} {g}"), &format!(".func g(); {f} {g}")));
    assert!(swapped(&f, &k, "") && !swapped(&j, &k, &f));
    assert!(!swapped(".shared .b8 s;", ".const .b8 c;", ""));
}

#[test]
fn a_label_counts_if_it_takes_a_pragma_from_a_loop() {
    let body = |start: &str| format!("{} @p bra L;", start.replace('#', ".pragma \"nounroll\";"));
    assert_eq!(between(&body("L: #"), &body("L: M: #")), ["+M:"]);
    assert_eq!(between(&body("L: exit; #"), &body("L: M: exit; #")), ["+M:"]);
    for (old, new) in [("L: #", "M: L: #"), ("L: #", "L: # M:"), ("L: M: #", "L: A: B: #")] {
        assert_eq!(between(&body(old), &body(new)), [""; 0]);
    }
}

#[test]
fn what_changes_how_ptxas_compiles_everything_counts() {
    let plain = kernel("ret;");
    assert_eq!(run(&[], &plain, &plain.replace("sm_90", "sm_90, debug")).status, 1);
    assert!(differ("", ".reg .b32 unused;") && !differ(".reg .b32 a;", ".reg .b32 b<9>;"));
}

#[test]
fn ranges_of_labels_beyond_the_limit_are_compared_as_written() {
    let body = |count: usize| -> String {
        (0..count)
            .map(|at| format!("t{at}: .branchtargets L<{count}>; L{at}: brx.idx r1, t{at};\n"))
            .collect()
    };
    assert_eq!(between(&body(20), &body(20).replace('L', "M")), [""; 0]);
    let large = body(2000);
    assert_eq!(between(&large, &large.replace("r1", "r2")), [""; 0]);
    assert_eq!(between(&large, &large.replacen("<2000>", "<1999>", 1)).len(), 2);
    let exchanged = large.replace("L7:", "X:").replace("L8:", "L7:").replace("X:", "L8:");
    assert!(!between(&large, &exchanged).is_empty());
}

#[test]
fn one_insertion_that_renumbers_is_one_line() {
    let old = "mov.b32 r0, 1; not.b32 r1, r0; not.b32 r2, r1; add.u32 r3, r2, r0;";
    let new = "mov.b32 r0, 1; not.b32 r1, r0; not.b32 r2, r0; not.b32 r3, r2; add.u32 r4, r3, r0;";
    assert_eq!(between(old, new), ["+not.b32 r1, r0;"]);
}

#[test]
fn the_output_and_the_statuses() {
    let body = ".reg .b32 r<3>;\nmov.b32 r0, 1;\nadd.u32 r1, r0, 2;\nret;";
    let (old, new) = (
        kernel(body),
        kernel(&body.replace("add.u32 r1", ".shared .b8 s[64];\nsub.u32 r2")) + ".func _Z1gv() {}",
    );
    let (plain, stat) = (
        run(&[], &old, &new),
        run(&["--stat"], &old, &new.replace("ret;", "st.shared.u32 [s], r2;")),
    );
    assert_eq!([plain.status, stat.status, run(&[], &old, "not PTX").status], [1, 1, 2]);
    insta::assert_snapshot!(plain.stdout + &stat.stdout);
}

/// Every register and label gets a new name.
fn renamed(module: &Module<Instruction>, random: &mut Rng) -> Module<Instruction> {
    let is_renamed =
        |symbol: Symbol<'_>| matches!(symbol.kind(), SymbolKind::Register | SymbolKind::Label);
    let (resolution, mut numbers) = (module.resolve(), HashMap::new());
    let prefix = random.alphabetic();
    let mut new_name = |symbol: Symbol<'_>| {
        let next = numbers.len();
        format!("%{prefix}_{}_", numbers.entry(symbol.to_string()).or_insert(next))
    };

    resolution.rename(|symbol| is_renamed(symbol).then(|| new_name(symbol))).unwrap()
}

/// The registers of each range from this number on move up by one.
fn renumbered(text: &str, from: u32) -> String {
    let module = parse(text).unwrap();
    let (resolution, mut edits) = (module.resolve(), Edits::new(text));
    resolution.for_each_name(|name, symbol| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        if let (true, Some(_), Ok(number)) =
            (symbol.is_register(), symbol.range(), name[stem.len()..].parse::<u32>())
            && number >= from
        {
            edits.replace(name, format!("{stem}{}", number + 1));
        }
    });
    let counts = regex_lite::Regex::new(r"(\.reg[^;<]*)<(\d+)>;").unwrap();
    counts.replace_all(&edits.apply().unwrap(), "$1<1$2>;").into_owned()
}

/// The modules of the corpus that have instructions, as they print.
fn modules() -> Vec<(String, String)> {
    let printed = corpus().into_iter().map(|sample| (sample.path, parse(&sample.text).unwrap()));
    printed
        .filter(|(_, module)| module.instructions().count() > 1)
        .map(|(path, module)| (path, module.to_string()))
        .collect()
}

fn all_hold<J: Sync>(jobs: &[J], failure: impl Fn(&J) -> Option<String> + Sync) {
    let failures = Vec::from_iter(in_parallel(jobs, failure).into_iter().flatten());
    assert!(failures.is_empty(), "{} of {}: {failures:#?}", failures.len(), jobs.len());
}

#[test]
#[ignore = "needs PTX_SHARED"]
fn renamed_modules_are_the_same() {
    all_hold(&sampled(sampled(modules())), |(path, text)| {
        let (old, mut random) = (parse(text).unwrap(), Rng::with_seed(draw()));
        let new = renamed(&parse(&renumbered(text, random.u32(..20))).unwrap(), &mut random);
        Some(format!("{path}: {:?}", changes(&old, &new).first()?))
    });
}

#[test]
#[ignore = "needs PTX_SHARED"]
fn an_insertion_with_renumbering_is_one_line() {
    all_hold(&sampled(sampled(modules())), |(path, text)| {
        let (old, mut random) = (parse(text).unwrap(), Rng::with_seed(draw() + text.len() as u64));
        let shifted = renumbered(text, random.u32(..20));
        let (new, mut edits) = (parse(&shifted).unwrap(), Edits::new(&shifted));
        // A copy is the hardest to place.
        let all = Vec::from_iter(new.instructions());
        let copied = all[random.usize(..all.len())];
        edits.insert_before(copied, copied.to_string());
        let found = changes(&old, &parse(&edits.apply().unwrap()).unwrap());
        (found != [format!("+{copied}")]).then(|| format!("{path}: {:.300}", found.join(" ")))
    });
}

/// The text with another opcode, constant or register in one instruction, unless the one that is picked has none to change.
fn mutant(text: &str, module: &Module<Instruction>, random: &mut Rng) -> Option<String> {
    let (all, resolution, mut edits) =
        (Vec::from_iter(module.instructions()), module.resolve(), Edits::new(text));
    let picked = all[random.usize(..all.len())];
    let is_register = |name: &Name| resolution.symbol(name).is_some_and(Symbol::is_register);
    match random.u8(..3) {
        0 => {
            let swaps = [
                ("add.", "sub."),
                ("sub.", "add."),
                ("and.", "or."),
                ("or.", "xor."),
                ("min.", "max."),
                ("shl.", "shr."),
                ("neg.", "abs."),
            ];
            let (old, new) =
                swaps.into_iter().find(|(old, _)| old[..old.len() - 1] == *picked.opcode())?;
            edits.replace(picked, picked.to_string().replacen(old, new, 1))
        }
        1 => {
            let constant =
                picked.operands().find(|each| each.to_string().parse::<u32>().is_ok())?;
            edits.replace(&constant, (constant.to_string().parse::<u32>().unwrap() ^ 1).to_string())
        }
        // Two registers of one instruction become one, which no renaming undoes.
        _ => {
            let (written, read) = (picked.writes().next()?, picked.reads().last()?);
            let is_plain = !picked.to_string().contains(['[', '{', '|', '(']);
            (is_plain
                && picked.guard.is_none()
                && *written != *read
                && [&written, &read].into_iter().all(is_register))
            .then_some(())?;
            edits.replace(&read.span(), written.to_string())
        }
    };
    Some(edits.apply().unwrap()).filter(|new| parse(new).is_ok())
}

#[test]
#[ignore = "needs PTX_SHARED"]
fn every_seeded_change_is_found() {
    let mut modules = modules();
    modules.retain(|(_, text)| text.len() < 200_000);
    let seeds = Vec::from_iter(0..1000 / one_in().pow(2) as u64);
    all_hold(&seeds, |number| {
        let mut random = Rng::with_seed(draw() << 32 | number);
        loop {
            let (path, text) = &modules[random.usize(..modules.len())];
            let old = parse(text).unwrap();
            let Some(new) = (0..10).find_map(|_| mutant(text, &old, &mut random)) else { continue };
            let found = changes(&old, &parse(&new).unwrap());
            let signs = String::from_iter(found.iter().map(|line| &line[..1]));
            return (signs != "-+").then(|| format!("{path}: {:.300}", found.join(" ")));
        }
    });
}

/// The rows of `--stat`, without their padding.
fn figures(old: &str, new: &str) -> Vec<String> {
    let stat = run(&["--stat"], &module(old), &module(new)).stdout;
    stat.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")).collect()
}

#[test]
fn the_figures_count_whole_heads_and_add_up() {
    let bodies = |division: &str, load: &str, constant: u32| {
        let registers = ".reg .f32 f; .reg .b64 a;";
        format!(
            ".func g() {{ {registers} {division}.f32 f, f, f; }} .entry same() {{ ret; }}
            .entry j() {{ {registers} mov.b64 a, {constant}; }}
            .entry k() {{ {registers} {division}.f32 f, f, f; {load}.f32 f, [a]; }}"
        )
    };
    let rows = figures(&bodies("div.rn", "ld.global", 1), &bodies("div.approx", "ld.global.nc", 2));
    let titles = Vec::from_iter(rows.iter().filter(|row| !row.contains("->")));
    assert_eq!(
        titles,
        [
            "function g",
            "kernel j: it differs, but no figure has changed",
            "kernel k",
            "total: 3 changed, 0 added, 0 removed, 1 the same"
        ]
    );
    assert_eq!(
        rows[rows.len() - 5..],
        [
            "instructions 5 -> 5 +0",
            "div.approx.f32 0 -> 2 +2",
            "div.rn.f32 2 -> 0 -2",
            "ld.global.f32 1 -> 0 -1",
            "ld.global.nc.f32 0 -> 1 +1"
        ]
    );
}

/// What nvcc makes of a source file with this id, whose kernel `twice` is in an anonymous namespace.
fn unit(id: &str, factor: u32) -> String {
    let namespace = |marker: &str| format!("{}{marker}{id}", marker.len() + id.len());
    let kernel = format!("_ZN2v1{}5twiceEPf", namespace("_GLOBAL__N__"));
    let helper = format!("_ZN{}1fEv", namespace("_INTERNAL_"));
    let variable = format!("__nv_static_{}__{id}_count", id.len() + 1);
    format!(
        ".global .u32 {variable}; .global .u32 __nv_static_3; .func {helper}() {{ ret; }}
        .entry {kernel}(.param .u32 {kernel}_param_0) {{ .reg .b32 r; ld.param.u32 r, [{kernel}_param_0];
        mul.lo.u32 r, r, {factor}; call {helper}; st.global.u32 [{variable}], r; }}"
    )
}

const IDS: [&str; 2] = ["f68df829_4_k_cu_main", "0a1b2c3d_10_another_cu_e51fc205_25057"];

#[test]
fn the_path_of_the_source_does_not_count() {
    let [old, new] = IDS.map(|id| unit(id, 2));
    assert!(!differ(&old, &new));
    assert_eq!(
        changes(&read(&module(&old)), &read(&module(&unit(IDS[1], 3)))),
        ["-mul.lo.u32 r, r, 2;", "+mul.lo.u32 r, r, 3;"]
    );
    assert!(differ(&old, &new.replace("twice", "trice")));
    // In one module, the id is all that tells two files' names apart.
    let both = |factors: [u32; 2]| {
        unit(IDS[0], factors[0]) + &unit(IDS[1], factors[1]).replace("__nv_static_3;", "other;")
    };
    assert!(differ(&both([2, 3]), &both([3, 2])) && !differ(&both([2, 3]), &both([2, 3])));
}

#[test]
fn one_kernel_is_compared_with_what_it_reaches() {
    let old =
        module(&(unit(IDS[0], 2) + ".global .u32 t; .entry other() { ret; } .entry gone() {}"));
    let new = module(&(unit(IDS[1], 2) + ".global .u64 t; .entry other() { exit; }"));
    let status = |name: &str, new: &str| run(&["--kernel", name], &old, new).status;
    let mangled = read(&old).kernels().next().unwrap().name.to_string();
    assert_eq!(
        ["twice", &mangled, "tw*", "other", "gone", "*", "none"].map(|name| status(name, &new)),
        [0, 0, 0, 1, 1, 1, 2]
    );
    assert_eq!(status("twice", &new.replace("ret;", "trap;")), 1);
}

#[test]
fn a_kernel_reaches_what_it_calls_through_a_pointer() {
    let with = |body: &str, target: &str| {
        module(&format!(
            ".func f() {{ {body} }} .func g() {{ trap; }} .global .u64 table[1] = {{{target}}}; .entry plain() {{ ret; }}
            .entry k(.param .u64 p) {{ .reg .u64 r; ld.param.u64 r, [p]; P: .callprototype _ (); call r, P; }}"
        ))
    };
    for new in [with("exit;", "f"), with("ret;", "g")] {
        let status = |kernel| run(&["--kernel", kernel], &with("ret;", "f"), &new).status;
        assert_eq!((status("k"), status("plain")), (1, 0), "{new}");
    }
}
