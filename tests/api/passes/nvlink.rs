//! `link` against NVIDIA's linker: the same verdict, and for each function the same machine code.

use std::collections::BTreeMap;

use fastrand::Rng;
use ptx_instructions::{Function, Instruction, Linkage, Module, Name, parse};
use ptx_passes::{LinkError, link};
use support::{Sample, assemble, corpus, draw, in_parallel, machine_code, nvlink, one_in};

use crate::harness::module;

/// The functions compared, or the listed kind of difference.
type Outcome = Result<usize, &'static str>;

/// Where we refuse what nvlink takes: a part of our message, and the name of the kind.
const STRICTER: [(&str, &str); 9] = [
    ("the option debug", "debug beside optimised code"),
    ("would do something else", "another meaning under one header"),
    ("was removed", "no header serves both"),
    ("so it cannot be linked with one", "another address size or texturing mode"),
    ("count other elements", "a register index into an array of another type"),
    ("differ in their parameters", "another alignment or vector width of a parameter"),
    ("a call preserves", "weak functions that preserve other registers"),
    ("differ in their size", "dynamic shared memory beside a sized declaration"),
    ("do not fit together", "a call that does not suit the definition"),
];

/// Links two modules both ways. `None` if ptxas refuses one of them.
fn compare(arch: &str, texts: [&str; 2]) -> Option<Outcome> {
    let flags = format!("-c -arch={arch}");
    let cubins = [assemble(&flags, texts[0]).ok()?, assemble(&flags, texts[1]).ok()?];
    let shown = format!("{:.700}\n{:.700}", texts[0], texts[1]);
    let complaint = nvlink(arch, &[&cubins[0], &cubins[1]]);
    // We leave a name that nothing defines for a later link.
    let is_open = complaint.as_ref().is_some_and(|log| log.contains("Undefined reference"));
    let modules = texts.map(|text| parse(text).unwrap());
    let linked = match (link(modules.to_vec()), complaint) {
        (Err(_), Some(_)) => return Some(Ok(0)),
        (Err(_), None)
            if shown.contains(".managed) .surfref") || shown.contains(".managed) .texref") =>
        {
            return Some(Err("nvlink does not compare a managed texture or surface"));
        }
        (Err(LinkError { error: (_, error), .. }), None) => {
            let kind = STRICTER.iter().find(|(words, _)| error.message().contains(words));
            return Some(Err(kind.unwrap_or_else(|| panic!("only we refuse: {error}\n{shown}")).1));
        }
        (Ok(_), Some(log)) if log.is_empty() => return Some(Err("nvlink crashes")),
        (Ok(linked), Some(_))
            if shown.contains("ref x") && linked.module.to_string().contains("x$") =>
        {
            return Some(Err("nvlink keeps no private name apart from a texture or a surface"));
        }
        (Ok(_), Some(log)) if !is_open => panic!("only nvlink refuses: {log}\n{shown}"),
        (Ok(linked), _) => linked.module,
    };
    let whole = assemble(&flags, &linked.to_string());
    let whole = machine_code(&whole.unwrap_or_else(|log| panic!("{log}\n{shown}")));

    let mut compared = 0;
    for (input, (module, cubin)) in modules.iter().zip(&cubins).enumerate() {
        let own = machine_code(cubin);
        for function in module.functions().filter(|each| each.linkage != Some(Linkage::Weak)) {
            let section = format!(".text.{}", function.name);
            let Some(before) = own.get(&section) else { continue };
            if whole.get(&format!("{section}${input}")).or(whole.get(&section)) != Some(before) {
                let kind = excuse(module, function, &linked);
                return Some(Err(kind.unwrap_or_else(|| panic!("{section} differs\n{shown}"))));
            }
            compared += 1;
        }
    }
    Some(Ok(compared))
}

/// Why the code of a function may differ, although it does the same.
fn excuse(
    module: &Module<Instruction>,
    function: &Function<Instruction>,
    linked: &Module<Instruction>,
) -> Option<&'static str> {
    let [old, new] = [module, linked].map(|each| &each.target().unwrap().names);
    let is_below_70 = |arch: &str| arch.len() == "sm_60".len() && arch < "sm_70";
    let is_defined_elsewhere = |name: Name| {
        let is_here = |each: &Function<_>| each.name == name && each.body.is_some();
        let is_final = |each: &Function<_>| is_here(each) && each.linkage != Some(Linkage::Weak);
        linked.functions().any(is_here) && !module.functions().any(is_final)
    };
    if is_below_70(&old[0]) != is_below_70(&new[0]) {
        Some("ptxas schedules warps in another way from sm_70 on")
    } else if old.iter().any(|name| name == "debug") {
        Some("registers that only DWARF keeps alive")
    } else if function.instructions().flat_map(|each| each.targets()).any(is_defined_elsewhere) {
        Some("ptxas now sees the function that it calls")
    } else if module.to_string().contains(".noreturn") && !linked.to_string().contains(".noreturn")
    {
        Some("another module expects the function that it calls to return")
    } else {
        None
    }
}

/// Holds the pairs to agreement for at least this percentage, and to a least number of functions.
fn tally(outcomes: Vec<Option<Outcome>>, percent: usize) {
    let pairs = outcomes.len();
    let (mut agreed, mut functions, mut listed) = (0, 0, BTreeMap::<_, usize>::new());
    for outcome in outcomes.into_iter().flatten() {
        match outcome {
            Ok(compared) => (agreed, functions) = (agreed + 1, functions + compared),
            Err(kind) => *listed.entry(kind).or_default() += 1,
        }
    }
    println!("{agreed} of {pairs} pairs agree, with {functions} functions; listed: {listed:#?}");
    assert!(agreed * 100 >= pairs * percent && functions * 4 >= pairs);
}

#[test]
#[ignore = "needs PTX_SHARED and PTXAS"]
fn pairs_of_real_modules_link_as_with_nvlink() {
    let mut samples = corpus();
    samples.retain(|each| each.release.as_deref() == Some("13.5") && each.text.len() < 50_000);
    let mut random = Rng::with_seed(draw());
    let mut pick = || &samples[random.usize(..samples.len())];
    let pairs: Vec<_> = (0..400 / one_in()).map(|_| [pick(), pick()]).collect();
    let arch = |sample: &Sample| {
        let name = sample.flags.split(' ').find_map(|flag| flag.strip_prefix("-arch=")).unwrap();
        (name.trim_end_matches(['a', 'f']).len(), name.to_owned())
    };
    let outcomes =
        in_parallel(&pairs, |[a, b]| compare(&arch(a).max(arch(b)).1, [&a.text, &b.text]));
    tally(outcomes, 70);
}

/// One of these. The first is the likeliest, so that two modules often nearly agree.
fn one_of<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    if random.u8(..3) > 0 { choices[0] } else { choices[random.usize(..choices.len())] }
}

/// A module that declares `x` in some way, and as a rule uses it in the kernel of this name.
fn declaration(random: &mut Rng, is_function: bool, kernel: &str) -> String {
    let linkages = [".extern", ".extern", ".visible", ".visible", ".weak", "", ".common"];
    let linkage = linkages[random.usize(..linkages.len() - usize::from(is_function))];
    let (declared, used) = if is_function {
        let parameter = one_of(
            random,
            &[
                ".param .b32 p",
                ".param .u32 p",
                ".param .f32 p",
                ".reg .b32 p",
                ".param .b64 p",
                ".param .b8 p[4]",
                ".param .align 4 .b8 p[4]",
            ],
        );
        let ending = one_of(random, &["", ".noreturn", ".abi_preserve 8"]);
        let body = if linkage == ".extern" { ";" } else { "{ trap; }" };
        let uses = ["mov.u64 b, x;".to_owned(), format!("{{ {parameter}; call x, (p); }}")];
        (format!(".func x({parameter}) {ending} {body}"), uses[random.usize(..2)].clone())
    } else {
        let space =
            one_of(random, &[".global", ".const", ".shared", ".global .attribute(.managed)"]);
        let shapes = [
            ".align 8 .u32 x[2]",
            ".align 8 .b8 x[8]",
            ".u64 x",
            ".f64 x[1]",
            ".v2 .u32 x[1]",
            ".align 8 .u32 x[4]",
            ".align 8 .u16 x[]",
            ".texref x",
            ".surfref x",
        ];
        let shape = shapes[random.usize(..4).max(random.usize(..shapes.len()) * random.usize(..2))];
        let value = if shape.ends_with("[2]") { one_of(random, &["", "= {1, 2}"]) } else { "" };
        let uses =
            ["mov.u64 b, x;", "mov.u64 b, x[1];", "ld.SPACE.u8 b, x[1];", "ld.SPACE.u8 b, x[a];"];
        let used = uses[random.usize(..if shape.ends_with(']') { 4 } else { 1 })];
        (
            format!("{space} {shape} {value};"),
            used.replace(".SPACE", space.split(' ').next().unwrap()),
        )
    };
    let used = one_of(random, &[&used, ""]);
    module(&format!(
        "{linkage} {declared}\n.visible .entry {kernel}(.param .u64 o) {{ .reg .b64 a, b;
        ld.param.u64 a, [o]; mov.u64 b, 1; {used} st.global.u64 [a], b; }}"
    ))
}

#[test]
#[ignore = "needs PTXAS"]
fn generated_declarations_link_as_with_nvlink() {
    let mut random = Rng::with_seed(draw());
    let pair = |_| {
        let is_function = random.u8(..3) == 0;
        let other = is_function != (random.u8(..20) == 0);
        [declaration(&mut random, is_function, "j"), declaration(&mut random, other, "k")]
    };
    let pairs: Vec<_> = (0..1600 / one_in()).map(pair).collect();
    tally(in_parallel(&pairs, |[a, b]| compare("sm_90", [a, b])), 60);
}

#[test]
#[ignore = "needs PTXAS"]
fn loops_are_unrolled_as_in_their_own_modules() {
    let [with, without] = super::link::with_and_without_pragma();
    assert_eq!(compare("sm_90", [&with, &without]), Some(Ok(4)));
}
