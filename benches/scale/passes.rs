//! The passes on large inputs, each at one size and at ten times that. Memory is the peak of the whole process.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use ptx_instructions::parse;
use ptx_passes::flow::{Definitions, Dominators, Graph, Liveness, Loops, Registers, Uniformity};

use crate::size::{HEADER, peak_memory};

/// Each register lives from its block to the end, and loops nest and overlap.
fn blocks(count: usize) -> Vec<String> {
    let block =
        |i: usize| format!("L{i}: add.u32 r{i}, r{}, 1; @p bra L{};\n", i / 2, (i * 7 + 3) % count);
    let uses = (0..count).map(|i| format!("st.shared.u32 [r0], r{i};\n"));
    let body = String::from_iter((0..count).map(block).chain(uses));
    vec![format!("{HEADER}.entry k() {{ .reg .pred p; .reg .b32 r<{count}>;\n{body}}}")]
}

fn analyse(texts: &[String]) {
    let module = parse(&texts[0]).unwrap();
    let resolution = module.resolve();
    let graph = Graph::new(module.kernels().next().unwrap(), &resolution);
    let registers = Registers::new(&graph);
    black_box((Loops::new(&graph, &Dominators::new(&graph)), Dominators::post(&graph)));
    black_box(Liveness::new(&graph, &registers).peak());
    black_box(Definitions::new(&graph, &registers));
    black_box(Uniformity::new(&graph, &registers));
}

/// Each block branches back to the one before it, and feeds it.
fn backward_chain(count: usize) -> Vec<String> {
    let block =
        |i: usize| format!("L{}: add.u32 r{i}, r{}, 1; @p bra L{};\n", i + 1, i + 1, i.max(1));
    let body: String = (0..count).map(block).collect();
    vec![format!("{HEADER}.entry k() {{ .reg .pred p; .reg .b32 r<{}>;\n{body}}}", count + 1)]
}

/// Each block feeds the next, and nothing uses the last.
fn dead_chain(count: usize) -> Vec<String> {
    let block = |i: usize| format!("L{i}: add.u32 r{}, r{i}, 1; @p bra L{};\n", i + 1, i + 1);
    let body: String = (0..count).map(block).collect();
    vec![format!(
        "{HEADER}.entry k() {{ .reg .pred p; .reg .b32 r<{}>;\n{body}L{count}: }}",
        count + 1
    )]
}

#[allow(dead_code, reason = "only a program calls its `main`")]
#[path = "../../examples/dead_code.rs"]
mod dead_code;

fn remove_dead_code(texts: &[String]) {
    assert!(!dead_code::without_dead_code(texts[0].clone()).unwrap().contains("add."));
}

/// Every call may use every register of module scope.
fn calls_among_registers(count: usize) -> Vec<String> {
    let body: String = (0..count).map(|i| format!("mov.u32 g{i}, 1; call f;\n")).collect();
    vec![format!(
        ".version 2.3 .target sm_20 .reg .u32 g<{count}>; .func f() {{}} .entry k() {{ {body} }}"
    )]
}

/// Twice a kernel whose lists all name one run of labels.
fn label_lists(count: usize) -> Vec<String> {
    let list = |i: usize| format!("t{i}: .branchtargets L<{count}>; L{i}: brx.idx r, t{i};\n");
    let body: String = (0..count).map(list).collect();
    vec![format!("{HEADER}.entry k() {{ .reg .b32 r;\n{body}}}"); 2]
}

/// About 1 KB: a kernel, a private function, and a call into an earlier unit.
fn unit(number: usize, suffix: &str) -> String {
    let work = "add.u32 r, r, 1;\n".repeat(50);
    format!(
        ".func helper{suffix}() {{ ret; }}\n.visible .func f{number}() {{ call helper{suffix}; }}\n\
         .visible .entry k{number}() {{ .reg .b32 r;\n{work}call f{}; }}\n",
        number / 2
    )
}

fn modules(count: usize) -> Vec<String> {
    let announced =
        |i: usize| if i == 0 { String::new() } else { format!(".extern .func f{}();\n", i / 2) };
    (0..count).map(|i| format!("{HEADER}{}{}", announced(i), unit(i, ""))).collect()
}

fn link(texts: &[String]) {
    black_box(ptx_passes::link(texts.iter().map(|text| parse(text).unwrap()).collect()).unwrap());
}

fn kernels(count: usize) -> Vec<String> {
    vec![HEADER.to_owned() + &String::from_iter((0..count).map(|i| unit(i, &i.to_string())))]
}

fn extract(texts: &[String]) {
    black_box(ptx_passes::extract(parse(&texts[0]).unwrap(), &["k99"]).unwrap());
}

/// Two builds of `count` kernels of 100 KB. The second has one more instruction in each, which renumbers the later
/// registers.
fn builds(count: usize) -> Vec<String> {
    let kernel = |number: usize, is_new: bool| {
        let line = |at: usize| {
            let [d, a, b] =
                [at, at / 2, at / 3].map(|r| if is_new && r >= 500 { r + 1 } else { r });
            let added = if is_new && at == 500 { "mov.u32 %r500, %clock;\n" } else { "" };
            format!("{added}mad.lo.u32 %r{d}, %r{a}, %r{b}, {};\n", at % 7)
        };
        let body = String::from_iter((0..2900).map(line));
        format!(".entry k{number}() {{ .reg .b32 %r<3000>;\n{body}}}\n")
    };
    let build = |is_new| String::from_iter((0..count).map(|number| kernel(number, is_new)));
    vec![HEADER.to_owned() + &build(false), HEADER.to_owned() + &build(true)]
}

fn diff(texts: &[String]) {
    black_box(ptx_tools::diff::hunks(&parse(&texts[0]).unwrap(), &parse(&texts[1]).unwrap()));
}

/// Each branch has a list of all the labels.
fn label_ranges(count: usize) -> Vec<String> {
    let branch = |i| format!("t{i}: .branchtargets L<{count}>; L{i}: brx.idx r, t{i};\n");
    let body: String = (0..count).map(branch).collect();
    vec![format!("{HEADER}.entry k() {{ .reg .b32 r;\n{body}}}"); 2]
}

fn command(args: &[&str], input: &str) {
    let file =
        tempfile::NamedTempFile::with_suffix(if args[0] == "check-asm" { ".cu" } else { ".ptx" })
            .unwrap();
    std::fs::write(&file, input).unwrap();
    let run =
        Command::new(env!("CARGO_BIN_EXE_ptx-tools")).args(args).arg(file.path()).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}

fn asm_braces(count: usize) -> Vec<String> {
    vec!["asm {".repeat(count) + &"}".repeat(count)]
}

fn check_asm(texts: &[String]) {
    command(&["check-asm"], &texts[0]);
}

/// A module, and the demangled name of every other kernel.
fn named_kernels(count: usize) -> Vec<String> {
    let kernels: String =
        (0..count).map(|i| format!(".entry _Z6k{i:05}Pf() {{ ret; }}\n")).collect();
    let names = (0..count).step_by(2).map(|i| format!("k{i:05}"));
    std::iter::once(HEADER.to_owned() + &kernels).chain(names).collect()
}

fn extract_by_names(texts: &[String]) {
    let mut args = vec!["extract", "--kernel"];
    args.extend(texts[1..].iter().map(String::as_str));
    command(&args, &texts[0]);
}

fn measure(name: &str, count: usize, input: fn(usize) -> Vec<String>, work: fn(&[String])) {
    let [small, large] = [count / 10, count].map(|count| {
        let texts = input(count);
        let start = Instant::now();
        work(&texts);
        start.elapsed().as_secs_f64()
    });
    let megabytes = peak_memory() / 1e6;
    println!(
        "{name:<22}{large:>7.3} s at {count:>6}, {:>5.1} times a tenth of that, {megabytes:.0} MB",
        large / small
    );
}

pub fn run_all() {
    measure("link-modules", 1000, modules, link);
    measure("diff-label-ranges", 20_000, label_ranges, diff);
    measure("asm-braces", 500_000, asm_braces, check_asm);
    measure("extract-by-names", 30_000, named_kernels, extract_by_names);
    measure("link-label-lists", 20_000, label_lists, link);
    measure("analyse-chain", 75_000, backward_chain, analyse);
    measure("dead-code-chain", 75_000, dead_chain, remove_dead_code);
    measure("analyse-calls", 30_000, calls_among_registers, analyse);
    measure("diff-kernels", 100, builds, diff);
    measure("analyse-blocks", 100_000, blocks, analyse);
    measure("extract-from-kernels", 100_000, kernels, extract);
}
