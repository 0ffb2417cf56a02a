//! Modules that invite quadratic work, each at one size and at ten times that.

use std::hint::black_box;
use std::time::Instant;

use ptx_instructions::{Instruction, Item, Parser, parse_recovering};

use crate::size::HEADER;

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn kernel(body: &str) -> String {
    format!(".visible .entry k() {{\n.reg .b64 %rd;\n{body}\nret;\n}}\n")
}

fn functions(count: usize) -> String {
    repeat(count, |i| format!(".func f{i}() {{ ret; }}\n"))
}

fn names(count: usize) -> String {
    Vec::from_iter((0..count).map(|i| format!("f{i}"))).join(", ")
}

fn similar_names(count: usize) -> String {
    let mangled = |i: usize, tail: char| {
        format!(
            "_ZN4tile4gemm6kernel13GemmUniversalIN4core5tupleIJiiiiEEENS_10collective\
             13CollectiveMmaILi{i:05}EEE{tail}EvNT_6ParamsE"
        )
    };
    repeat(count, |i| format!(".extern .func {}();\n", mangled(i, 'd')))
        + &kernel(&repeat(64, |i| format!("call {};\n", mangled(i, 'f'))))
}

fn kernels_on_one_chain(count: usize) -> String {
    let link = |i| format!(".func f{i}() {{ .shared .b8 s[1]; call f{}; }}\n", (i + 1) % count);
    repeat(count, |i| format!(".func f{i}();\n"))
        + &repeat(count, link)
        + &repeat(count, |i| format!(".entry k{i}() {{ call f0; }}\n"))
}

fn kernels_on_one_table(count: usize) -> String {
    let body = ".reg .b64 a; ld.global.u64 a, [table]; P: .callprototype _ (); call a, P;";
    functions(count)
        + &format!(".global .u64 table[{count}] = {{{}}};\n", names(count))
        + &repeat(count, |i| format!(".entry k{i}() {{ {body} }}\n"))
}

fn wide_call_targets(count: usize) -> String {
    let calls = "call %rd, T;\n".repeat(count);
    functions(count) + &kernel(&format!("T: .calltargets {};\n{calls}", names(count)))
}

fn nested_call_table(count: usize) -> String {
    let table = format!(".global .u64 T[1][{count}] = {{{{{}}}}};\n", names(count));
    functions(count) + &table + &kernel(&"call %rd, T;\n".repeat(count))
}

fn branch_target_ranges(count: usize) -> String {
    kernel(&repeat(count, |i| format!("L{i}:\nT{i}: .branchtargets L<{count}>;\n")))
}

fn line_markers(count: usize) -> String {
    repeat(count, |i| format!("# {i} \"a.cu\"\n")) + ".global .u32 a;\n"
}

fn long_sums(count: usize) -> String {
    repeat(count, |i| format!(".global .u32 a{i} = 1{};\n", "+1".repeat(249)))
}

fn check_and_info(text: &str) {
    let read = parse_recovering(text);
    black_box((read.check(text), read.module.kernel_facts()));
}

fn item_by_item(text: &str) {
    let mut parser = Parser::new(text);
    while !parser.is_empty() {
        black_box(parser.parse::<Item<Instruction>>().unwrap());
    }
}

fn measure(name: &str, count: usize, items: fn(usize) -> String, work: fn(&str)) {
    let [small, large] = [count, 10 * count].map(|count| {
        let text = HEADER.to_owned() + &items(count);
        let start = Instant::now();
        work(&text);
        start.elapsed().as_secs_f64()
    });
    println!(
        "{name:<22}{large:>7.3} s at {:>6}, {:>5.1} times a tenth of that",
        10 * count,
        large / small
    );
}

pub fn run_all() {
    measure("similar-names", 400, similar_names, check_and_info);
    measure("kernels-on-one-chain", 1000, kernels_on_one_chain, check_and_info);
    measure("kernels-on-one-table", 1000, kernels_on_one_table, check_and_info);
    measure("wide-call-targets", 2000, wide_call_targets, check_and_info);
    measure("nested-call-table", 2000, nested_call_table, check_and_info);
    measure("branch-target-ranges", 3000, branch_target_ranges, check_and_info);
    measure("line-markers", 20_000, line_markers, item_by_item);
    measure("long-sums", 100, long_sums, check_and_info);
}
