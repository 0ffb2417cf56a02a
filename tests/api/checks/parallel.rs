//! Parsing and checking on all cores give what they give on one.

use ptx_instructions::__private::parse_in_pieces;
use ptx_instructions::parse_recovering;
use support::{corpus, in_parallel, sampled};

use crate::harness::{HEADER, are_identical, tool};

const KERNEL: &str = ".visible .entry k@() {\n.reg .b32 %r<4>;\nadd.s32 %r1, %r2, 1;\nret;\n}\n";

/// How many pieces were read apart.
#[track_caller]
fn agrees(text: &str, bytes: usize) -> usize {
    let (alone, (shared, taken)) = (parse_recovering(text), parse_in_pieces(text, bytes));
    assert!(are_identical(&shared, &alone), "{text}");
    let [shared, alone] = [shared.check_in_parallel(text, None), alone.check(text)];
    assert_eq!(format!("{shared:?}"), format!("{alone:?}"), "{text}");
    taken
}

fn kernels(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| KERNEL.replace('@', &number.to_string())).collect()
}

#[test]
fn whatever_stands_between_the_functions() {
    let middles = [
        "/*\n.entry c() { ret; }\n.entry d() { ret; }\n*/",
        "/*\n.entry c() { ret; }",
        ".visible\n.entry c() { ret; }",
        ".entry c() {\n.func f();\n.func g();\n}",
        ".entry c() {\n ret;",
        ".func f()",
        ".func f() }",
        ".file 1 \"a\n.entry\"",
        "# 1 \"a.cu\"\n# 2 \"b.cu\"",
        "#include <a>",
        ".entry c() { add.s32 %r1, %r2; fma.f32 a, b, c, d; }",
        ".entry c() { add.s32 %r1, %r2, 1; }",
        ".entry c() { .reg .b32 %clock; }\n.entry d() { .reg .b32 a; add.s32 a, %clock, 1; }",
        ".entry c() { .target sm_50\n }\n.entry d() { .reg .b32 a; redux.sync.add.u32 a, a, 1; }",
        ".target sm_50\n.entry d() { .reg .b32 a; redux.sync.add.u32 a, a, 1; }",
        ".global .u64 t[1] = {f};\n.entry c() { .reg .b64 a; call a, t; }\n.func f() {}\n.entry d() { .reg .b64 a; call a, t; }",
        ".section .debug_info {\n.b8 1\n.section .debug_str {\n.b8 1\n}",
        ".version 8.0",
    ];
    for middle in middles {
        for header in [HEADER, ".version 8.0\n", "", "\u{feff}.version 8.0 .target sm_80\n"] {
            for end in ["", "\0", "# 3 \"c.cu\"\n", ".func"] {
                let text = format!("{header}\n{}{middle}\n{}{end}", kernels(0..3), kernels(3..6));
                agrees(&text, 0);
                agrees(&text, 100);
            }
        }
    }
}

#[test]
fn an_error_costs_only_its_own_piece() {
    let text = format!("{HEADER}\n{}.entry c() {{ add; }}\n{}", kernels(0..10), kernels(10..20));
    assert_eq!(agrees(&text, 0), 20);
}

#[test]
fn the_same_misspellings_get_a_suggestion() {
    let kernel = |number| format!(".entry k{number}() {{ .reg .b32 value; mov.b32 valeu, 1; }}\n");
    agrees(&format!("{HEADER}\n{}", String::from_iter((0..200).map(kernel))), 0);
}

#[test]
fn the_command_finds_the_errors_of_a_large_module() {
    let faulty = ".entry c() { bra nowhere; }\n.entry d() { add; }\n";
    let text = format!("{HEADER}\n{}{faulty}{}", kernels(0..9_000), kernels(9_000..18_000));
    assert!(text.len() > 1 << 20);
    let expected = parse_recovering(&text).check(&text);
    let shown = tool(&["check", "--message-format", "short", "-"], text).stdout;
    assert_eq!((expected.len(), shown.matches("error[").count()), (2, 2), "{shown}");
    assert!(expected.iter().all(|each| shown.contains(&format!("-:{}:", each.line().unwrap()))));
}

#[test]
#[ignore = "needs the corpus"]
fn every_module_of_the_corpus() {
    let taken = in_parallel(&sampled(corpus()), |sample| agrees(&sample.text, 0));
    assert!(taken.iter().sum::<usize>() > taken.len() / 2);
}
