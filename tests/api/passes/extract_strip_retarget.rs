//! Extract, strip, retarget, source lines and parameters, on small modules.

use ptx_instructions::{Edits, Instruction, Version};
use ptx_passes::lines::SourceLines;
use ptx_passes::{
    HostVariables, IsaVersion, add_parameter, add_parameter_to_text, extract, extract_with,
    retarget, strip_debug, strip_unused, strip_unused_with,
};

use crate::harness::{kernel, module, read};

pub const INLINED: &str = r#".version 8.0
.target sm_80
.address_size 64
.visible .entry _Z4fillPi() {
    .reg .b32 r;
    .loc 1 20 5
    mov.b32 r, 0;
    .loc 2 7 3, function_name F, inlined_at 1 20 5
    .loc 2 3 1, function_name F+2, inlined_at 2 7 3
    add.u32 r, r, 1;
}
.file 1 "main.cu"
.file 2 "util.h"
.section .debug_str { F: .b8 102, 0, 95, 90, 49, 103, 118, 0 }
"#;

#[test]
fn extract_follows_every_kind_of_reference() {
    let reached = ".func a() {} .func b() {} .func c() {} .func d(); .alias d, c; .global .u32 x;
        .global .u64 table[] = {a}; .global .u64 pointer = generic(x);
        .entry k() { .reg .b64 r; T: .calltargets b; call r, T; call r, table; call d; ld.global.u64 r, [pointer]; }";
    let whole = reached.replace("x;", "x, y; .func unused() { ret; }")
        + ".entry other() { .reg .b32 r; ld.global.u32 r, [y]; call unused; }";
    let part = extract_with(read(&module(&whole)), &["k"], HostVariables::Drop);
    assert_eq!(part.unwrap().module, read(&module(reached)));
    assert_eq!(extract(read(&module(&whole)), &["a"]).unwrap_err().code(), "undeclared");
}

#[test]
fn extract_drops_dwarf_only_if_it_would_dangle() {
    let text = module(".entry a() { .loc 1 1 1\nA: ret; } .entry b() { B: ret; }\n.file 1 \"a.cu\"\n.section .debug_info { .b64 A .b64 B }")
        .replace("sm_90", "sm_90, debug");
    let both = extract(read(&text), &["a", "b"]).unwrap();
    assert!(both.warnings.is_empty() && both.module == read(&text));
    let one = extract(read(&text), &["a"]).unwrap();
    assert_eq!(one.warnings[0].code(), "dropped-dwarf");
    let left = ".entry a() { .loc 1 1 1\nA: ret; }\n.file 1 \"a.cu\" .section .debug_abbrev {} .section .debug_info {}";
    assert_eq!(one.module, read(&module(left).replace("sm_90", "sm_90, debug")));
}

#[test]
fn strip_removes_debug_information_and_then_what_is_unused() {
    let mut tree = read(INLINED);
    strip_debug(&mut tree);
    assert!(![".loc", ".file", ".section"].iter().any(|word| tree.to_string().contains(word)));

    let mut tree = read(&module(
        ".global .u32 used, idle; .visible .global .u32 shown; .extern .func never(); .func loops() { call loops; }
        .entry k() { .reg .b32 r<9>, s; .local .u32 l; ld.global.u32 r2, [used]; }",
    ));
    strip_unused_with(&mut tree, HostVariables::Drop);
    let left = ".global .u32 used; .visible .global .u32 shown; .entry k() { .reg .b32 r<3>; ld.global.u32 r2, [used]; }";
    assert_eq!(tree, read(&module(left)));
}

#[test]
fn retarget_changes_only_the_header_or_names_each_line() {
    let text =
        kernel("// é\r\n.reg .b32 r;\nredux.sync.add.u32 r, r, -1;\nredux.sync.min.u32 r, r, -1;");
    let lowest = retarget::<Instruction>(&text, IsaVersion::Lowest, Some("sm_80")).unwrap();
    assert_eq!(lowest, text.replace("9.0", "7.0").replace("sm_90", "sm_80"));
    let lines = |isa, arch| {
        Vec::from_iter(
            retarget::<Instruction>(&text, isa, arch)
                .unwrap_err()
                .iter()
                .map(|each| each.line().unwrap()),
        )
    };
    assert_eq!(lines(IsaVersion::Same, Some("sm_75")), [7, 8]);
    assert_eq!(lines(IsaVersion::Exactly(Version::new(7, 0)), None), [2]);
    let unknown = retarget::<Instruction>(&text, IsaVersion::Same, Some("sm_999")).unwrap_err();
    assert_eq!(unknown[0].code(), "unknown-target");
    assert!(retarget::<Instruction>(&text, IsaVersion::Same, Some("sm_80 .global")).is_err());
}

#[test]
fn each_instruction_has_its_chain_of_inlined_calls() {
    let module = read(INLINED);
    let lines = SourceLines::new(&module);
    let chains = lines.instructions(module.kernels().next().unwrap()).map(|(_, place)| {
        let chain = std::iter::successors(place, |place| place.caller());
        Vec::from_iter(
            chain.map(|place| format!("{place} {}", place.inlined_function().unwrap_or("-"))),
        )
        .join(", ")
    });
    assert_eq!(
        Vec::from_iter(chains),
        ["main.cu:20:5 -", "util.h:3:1 _Z1gv, util.h:7:3 f, main.cu:20:5 -"]
    );
}

#[test]
fn a_parameter_is_added_alike_to_tree_and_text() {
    let parameter: ptx_instructions::Parameter = ".param .u64 log".parse().unwrap();
    for head in ["k", "k( /* none */ )", "k(.param .u8 a)", "k(\n\t.param .u8 a // first\n)"] {
        let text = module(&format!(".entry {head} {{ ret; }}"));
        let (mut tree, mut edits) = (read(&text), Edits::new(&text));
        add_parameter_to_text(&mut edits, &tree, "k", &parameter).unwrap();
        add_parameter(&mut tree, "k", parameter.clone()).unwrap();
        assert_eq!(read(&edits.apply().unwrap()), tree);
        assert_eq!(tree.kernel_facts()[0].params.last().unwrap().size, 8);
        assert!(add_parameter(&mut tree, "k", parameter.clone()).is_err());
    }
}

/// What `extract` of the kernel `k` and `strip_unused` both leave.
#[track_caller]
fn assert_both_leave(items: &str, left: &str) {
    let mut tree = read(&module(items));
    assert_eq!(extract(tree.clone(), &["k"]).unwrap().module, read(&module(left)));
    strip_unused(&mut tree);
    assert_eq!(tree, read(&module(left)));
    assert!(tree.check().is_empty());
}

#[test]
fn what_the_host_can_name_stays() {
    let kept = ".func inc() { ret; } .global .u64 p_inc = inc; .const .u32 c; .global .texref t;
        .entry k() { .shared .u32 room[99]; ret; }";
    assert_both_leave(&format!(".shared .u32 s; .func idle() {{ ret; }} {kept}"), kept);
}

#[test]
fn what_a_dropped_body_declares_for_others_stays() {
    let rest = ".entry k() { call f; call g; } .func f() { ret; }";
    let inner = ".func f(); .func g(); .alias g, f;";
    assert_both_leave(
        &format!(".func j() {{ {inner} .extern .func h(); }} {rest}"),
        &format!("{inner} {rest}"),
    );

    let mut tree = read(&kernel(".reg .b32 a0; .reg .b32 a<4>; mov.u32 a2, 1;"));
    strip_unused(&mut tree);
    assert_eq!(tree, read(&kernel(".reg .b32 a<3>; mov.u32 a2, 1;")));

    let mut tree = read(&module(".func j() { .target sm_100 } .entry k() { ret; }"));
    assert_eq!(extract(tree.clone(), &["k"]).unwrap_err().code(), "changed-meaning");
    strip_unused(&mut tree);
    assert_eq!(tree.functions().count(), 2);
}

#[test]
fn a_parameter_that_a_kernel_cannot_have_is_refused() {
    for (list, parameter) in [
        ("", ".param .b8 more[40000]"),
        (".param .b8 most[32760]", ".param .u64 more"),
        ("", ".param .pred more"),
        ("", ".param .v2 .u32 more"),
        ("", ".param .b8 more[]"),
        (".param .u8 a, .param .align 64 .b8 map[128]", ".param .b8 more[5000]"),
    ] {
        let original =
            read(&module(&format!(".entry k({list}) {{ ret; }}")).replace("sm_90", "sm_80"));
        let mut tree = original.clone();
        let error = add_parameter(&mut tree, "k", parameter.parse().unwrap()).expect_err(parameter);
        assert_eq!((error.code(), tree), ("bad-edit", original));
    }
}
