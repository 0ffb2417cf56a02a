//! One error for each faulty statement, and none for its neighbours.

use ptx_instructions::{parse, parse_recovering};

use crate::harness::{kernel, module};

/// The lines marked `//!` each have one error, and the others none.
#[track_caller]
fn assert_marked(text: &str) {
    let marked: Vec<usize> =
        (1..).zip(text.lines()).filter(|(_, line)| line.ends_with("//!")).map(|(n, _)| n).collect();
    let found = parse_recovering(text).diagnostics;
    let lines: Vec<usize> = found.iter().map(|error| error.line().unwrap()).collect();
    assert_eq!(lines, marked, "{found:#?}\n{text}");
}

#[test]
fn each_faulty_statement_is_reported_alone() {
    let faulty = [
        "frob.v2.u32 {%r1, %r2}, [%rd1]; //!",
        "ld.golbal.v2.u32 {a, b}, [%rd1]; //!",
        "ld.global.v2.u32 {%r1, %r2, [%rd1]; //!",
        "ld.global.v2.u32 %r1, %r2}, [%rd1]; //!",
        "ld.global.v2.u32 {a b}, [%rd1]; //!",
        "st.global.v2.u32 [%rd1], {%r1, %r2} //!",
        "st.global.v2.u32 [%rd1], {%r1 %r2}; //!",
        "frob //!\n{\n%r1,\n%r2\n},\n[%rd1];",
        "frob {a, //!\nb\n};",
        "ld.global.u32 %r1, [%rd1; //!",
        "add.s32 %r1, %r2, 1 //!",
        "add.s32 %r1, %r2; //!",
        "cal.uni (r), //!\nf,\n(\na,\nb\n);",
        "@%p1 { exit; } //!",
        ".reg .b33 a; //!",
        ".reg .b32 a //!",
        ".local .u32 a[2] = {1 2}; //!",
        ".loc 1 x 3 //!",
        ".frob 1 //!",
        ".file 1 \"a\" //!",
        ".func f() { exit; } //!",
        "# note //!",
        "é; //!",
        "; //!",
    ];
    for fault in faulty {
        for after in
            ["mov.u32 %r1, 1;", "L: exit;", "@%p1 exit;", ".reg .b32 b;", "{ .reg .b32 c; }", ""]
        {
            assert_marked(
                &(kernel(&format!("exit;\n{fault}\n{after}")) + ".func g() {\nrte; //!\n}"),
            );
        }
        assert_marked(&kernel(&format!("{fault}\nexit;\n{{\n{fault}\n}}\n{fault}")));
    }
}

#[test]
fn each_faulty_item_is_reported_alone() {
    let faulty = [
        ".global .u33 a; //!",
        ".global .u32 a //!",
        ".global .u32 a[2] = {1,\n2 3}; //!",
        ".golbal .u32 a; //!",
        ".visible .entyr e( //!\n.param .u32 a\n)\n{\n.reg .b32 r;\n.shared .u32 s;\nexit;\n}",
        ".visible .entry e(\n.param .u33 a, //!\n.param .u32 b\n)\n.maxntid 32\n{\nrte; //!\n}",
        ".visible .entry e()\n.maxntd 32 //!\n{\nexit;\n}",
        ".extern .func f(\n.param .u32 a\n.param .u32 b //!\n);",
        ".func f() { //!\nexit;",
        ".func f() {\n{ //!\nexit;",
        ".func f() {\n}\nexit; //!\n.reg .b32 a;\nexit;\n}",
        ".section .debug_info {\n.b8 256 //!\n.b8 1\n.b7 1 //!\nL:\n}",
        ".section .debug_info { //!\n.b8 1",
        ".section debug_info { //!\n.b8 1\n}",
        ".nv_intermediate_source_section { .code_block {\n.ir_nam: \"x\" //!\n.source_begin\n.entry \" {\n.source_end\n} }",
        ".file \"a\" //!",
        ".version 9.0 //!",
    ];
    for fault in faulty {
        assert_marked(&module(&format!(
            "{fault}\n.visible .entry k() {{\nrte; //!\n}}\n.global .u32 good;"
        )));
    }
}

#[test]
fn a_fault_in_the_header_is_one_error() {
    for header in [
        ".target sm_90 //!\n.address_size 64",
        ".version 9.0\n.address_size 64 //!",
        ".target sm_90 //!\n.version 9.0",
        ".verison 9.0 //!\n.target sm_90",
        ".version 9.0\n.taget sm_90 //!\n.address_size 64",
        ".version 9 //!\n.target sm_90",
        ".global .u32 first; //!",
    ] {
        assert_marked(&format!("{header}\n.entry k() {{\nrte; //!\n}}"));
    }
}

#[test]
fn a_file_that_was_cut_off_has_one_error() {
    for end in [
        "{ //!\nexit;",
        "{ ld.global.v2.u32 {%r1, //!",
        "/* never closed //!\nexit; }",
        ".pragma \"a; //!\n}",
    ] {
        assert_marked(&module(&format!(".entry k() {{\n{end}")));
    }
}

#[test]
fn the_tree_holds_everything_but_the_faults() {
    let recovered = parse_recovering(
        &(kernel("L:\nrte;\n{ .reg .b33 a; exit; }") + ".global a;\n.global .u32 b;"),
    );
    assert!(recovered.has_errors());
    assert_eq!(recovered.module, parse(&(kernel("L: { exit; }") + ".global .u32 b;")).unwrap());
}

#[test]
fn a_file_for_the_preprocessor_gets_only_that_error() {
    let found = parse_recovering(&kernel("#define N(x) x\nN(exit);\nN(exit);")).diagnostics;
    assert_eq!(
        found.iter().map(|error| (error.code(), error.line())).collect::<Vec<_>>(),
        [("preprocessor", Some(5))]
    );
}

#[test]
fn errors_after_the_first_thousand_are_reported_without_suggestions() {
    let found =
        parse_recovering(&kernel(&("rte;\n".repeat(1001) + "add.s32 a;\nadd.s33 a;\nexit;")))
            .diagnostics;
    let last: Vec<_> = found[999..].iter().map(ToString::to_string).collect();
    let expected = [
        "1004:1: unknown instruction rte; did you mean ret?",
        "1005:1: unknown instruction rte",
        "1006:1: no form of add has these modifiers and operands",
        "1007:1: no form of add has these modifiers and operands",
    ];
    assert_eq!(last, expected);
}
