//! The programs in `examples/`.

#[allow(dead_code, reason = "only a program calls its `main`")]
#[path = "../../examples"]
pub mod programs {
    pub mod build_kernel;
    pub mod count_blocks;
    pub mod dead_code;
    pub mod fuse;
    pub mod inline;
    pub mod liveness;
    pub mod simulator;
    pub mod trace_memory;
    pub mod user_struct;
    pub mod vendor;
}

use programs::*;
use ptx_instructions::parse;

const SAXPY: &str = include_str!("../../examples/saxpy.ptx");

/// Every way to write a traced address, and accesses that are not traced.
pub const ADDRESSES: &str = "\
.version 8.6
.target sm_100
.address_size 64
.global .align 16 .u32 trace[8];
.shared .align 16 .u32 tile[8];
.entry k()
{
    .reg .pred p;
    .reg .b32 r, n;
    .reg .b64 %address;
    @!p st.global.v2.u32 [%address+-8], {r, r};
    atom.add.u32 r, [tile+4], 1;
    { .reg .b32 inner; ld.global.u32 inner, trace[2]; }
    ld.shared.u32 r, [tile];
    prefetch.global.L2 [%address];
    cp.async.bulk.global.shared::cta.bulk_group [trace], [tile], n;
    st.bulk [%address], %address, 0;
}
";

/// Whether `longer` is `shorter` with more lines.
pub fn only_adds_lines(shorter: &str, longer: &str) -> bool {
    let mut lines = longer.split_inclusive('\n');
    shorter.split_inclusive('\n').all(|line| lines.any(|other| other == line))
}

#[test]
fn trace_memory_adds_a_call_for_each_access() {
    let traced = trace_memory::trace(SAXPY).unwrap();
    assert!(only_adds_lines(SAXPY, &traced));
    let module = parse(&traced).unwrap();
    let opcodes =
        module.kernels().flat_map(|kernel| kernel.instructions()).map(|each| each.opcode());
    let opcodes: Vec<_> = opcodes.filter(|opcode| ["call", "ld", "st"].contains(opcode)).collect();
    assert_eq!(opcodes, ["ld", "ld", "ld", "ld", "call", "ld", "call", "ld", "call", "st"]);
}

#[test]
fn trace_memory_computes_each_kind_of_address() {
    let traced =
        trace_memory::trace(ADDRESSES).unwrap().replace("%address_a", "A").replace("%bytes", "B");
    assert!(only_adds_lines(ADDRESSES, &traced));
    let added = traced
        .lines()
        .skip_while(|line| *line != ".entry k()")
        .filter(|line| !ADDRESSES.contains(line));
    let added =
        Vec::from_iter(added.map(str::trim).filter(|line| !line.starts_with(['{', '.', '}'])))
            .join(" ");
    let expected = [
        "mov.b64 A, %address; add.s64 A, A, -8; mov.b32 B, 8; @!p call trace_a, (A, B, 1);",
        "cvta.shared.u64 A, tile; add.s64 A, A, 4; mov.b32 B, 4; call trace_a, (A, B, 2);",
        "cvta.global.u64 A, trace[2]; mov.b32 B, 4; call trace_a, (A, B, 0);",
        "cvta.global.u64 A, trace; mov.b32 B, n; call trace_a, (A, B, 1);",
        "mov.b64 A, %address; cvt.u32.u64 B, %address; call trace_a, (A, B, 1);",
    ]
    .join(" ");
    assert_eq!(added, expected);
}

#[test]
fn trace_memory_breaks_a_line_rather_than_move_a_call_past_what_it_needs() {
    for before in ["{ .reg .b64 a;", "{ add.s64 a, a, 4;", "{ L:"] {
        let header = ".version 8.0 .target sm_80 .address_size 64\n.entry k() { .reg .b64 a;";
        let traced =
            trace_memory::trace(&format!("{header}\n{before} st.u32 [a], 0; }} }}")).unwrap();
        assert!(traced.contains(&format!("\n{before} {{\n\t.reg .b64 %address;")), "{traced}");
        assert!(traced.ends_with("1);\n}\nst.u32 [a], 0; } }"), "{traced}");
    }
}

fn peak(source: &str) -> usize {
    let module = parse(source).unwrap();
    liveness::peak(module.kernels().next().unwrap(), &module.resolve())
}

#[test]
fn liveness_follows_control_flow_guards_and_scopes() {
    // After the three loads of parameters: the index, `a`, `x` and `y`.
    assert_eq!(peak(SAXPY), 4);
    for (body, expected) in [
        ("mov.u32 a, 1; neg.s32 b, a; neg.s32 c, b; st.u32 [g], c;", 1),
        ("mov.u32 a, 1; L: neg.s32 b, a; neg.s32 c, b; st.u32 [g], c; bra L;", 2),
        ("mov.u32 a, 1; L0: neg.s32 b, a; neg.s32 c, b; T: .branchtargets L<1>; brx.idx c, T;", 2),
        ("mov.u32 a, 1; mov.u32 b, 1; ret; st.u32 [g], b;", 1),
        (
            "mov.u32 a, 1; setp.eq.u32 p, 1, 2; mov.u32 b, 1; st.u32 [g], b; @p mov.u32 a, 2; st.u32 [g], a;",
            3,
        ),
        ("mov.u32 a, 1; { .reg .b32 a; mov.u32 a, 2; st.u32 [g], a; } st.u32 [g], a;", 2),
    ] {
        let source = ".version 8.0 .target sm_80 .global .u32 g; .entry k() { .reg .pred p; .reg .b32 a, b, c;";
        assert_eq!(peak(&format!("{source} {body} }}")), expected, "{body}");
    }
}

#[test]
fn build_kernel_prints_what_it_built() {
    let module = build_kernel::build().unwrap();
    let text = module.to_string();
    assert_eq!(
        (text.matches(".reg").count(), text.matches("fma.rn.f32").count()),
        (4, 16),
        "{text}"
    );
    assert_eq!(parse(&text).unwrap(), module);
}

#[test]
fn user_struct_runs() {
    user_struct::main().unwrap();
}

#[test]
fn vendor_lowers_to_standard_ptx_under_the_same_guard() {
    let module = parse(&vendor::lowered().unwrap().to_string()).unwrap();
    let guarded =
        module.instructions().filter(|each| each.guard.is_some()).map(ToString::to_string);
    assert!(guarded.eq(["@%p sub.f32 %gap, %f1, %f0;", "@%p fma.rn.f32 %f0, %f2, %gap, %f0;"]));
}

fn body(module: &ptx_instructions::Module<ptx_instructions::Instruction>) -> String {
    let instructions = module.kernels().flat_map(|kernel| kernel.instructions());
    instructions.map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn fuse_keeps_what_ptx_does_not_let_it_fuse() {
    let fused = |text: &str| {
        let source = crate::harness::kernel(&format!(".reg .f32 t, d, a, b; .reg .pred p; {text}"));
        body(&fuse::fused(parse(&source).unwrap()).unwrap())
    };
    assert_eq!(
        fused("mul.ftz.f32 t, a, b; add.ftz.sat.f32 d, 1.0, t;"),
        "fma.rn.ftz.sat.f32 d, a, b, 1.0;"
    );
    assert_eq!(
        fused("mul.f32 t, a, b; add.f32 t, t, d; st.local.f32 [0], t;"),
        "fma.rn.f32 t, a, b, d; st.local.f32 [0], t;"
    );
    for kept in [
        "mul.rn.f32 t, a, b; add.f32 d, t, a;",
        "mul.f32 t, a, b; add.f32 d, t, t;",
        "mul.f32 t, a, b; add.f32 d, t, a; st.local.f32 [0], t;",
        "@p mul.f32 t, a, b; add.f32 d, t, a;",
        "mul.ftz.f32 t, a, b; add.f32 d, t, a;",
        "mul.f32 t, a, b; { .reg .f32 a; add.f32 d, t, b; }",
        "mul.f32 t, a, b; L: add.f32 d, t, a; bra L;",
    ] {
        assert!(!fused(kept).contains("fma"), "{kept}");
    }
}

#[test]
fn inline_leaves_only_the_calls_that_it_must() {
    let module = inline::inlined(
        parse(&crate::harness::text_of(&crate::harness::data("passes/calls.ptx"))).unwrap(),
    )
    .unwrap();
    assert!(module.check().is_empty(), "{module}");
    let callees: Vec<_> = module
        .kernels()
        .flat_map(|kernel| kernel.instructions())
        .filter(|each| each.flow() == ptx_instructions::Flow::Call)
        .flat_map(|call| call.targets())
        .collect();
    assert_eq!(callees, ["factorial", "counted"]);
}

#[test]
fn count_blocks_counts_each_block_in_a_new_parameter() {
    let module = count_blocks::counting(parse(SAXPY).unwrap()).unwrap();
    assert!(module.check().is_empty());
    assert_eq!(
        (module.kernel_facts()[0].params.len(), body(&module).matches("red.add.u64").count()),
        (5, 3)
    );
}

fn with_calls_inlined(items: &str) -> String {
    let module = inline::inlined(parse(&crate::harness::module(items)).unwrap()).unwrap();
    assert!(module.check().is_empty() && !body(&module).contains("call"), "{module}");
    module.to_string()
}

#[test]
fn inline_keeps_the_elements_that_an_index_counts() {
    let text = with_calls_inlined(
        ".func (.reg .u32 r) second(.param .u32 a[2]) { ld.param.u32 r, a[1]; }
        .entry k() { .reg .u32 x; .param .u32 pair[2]; st.param.u32 pair[1], 7; call (x), second, (pair); }",
    );
    for part in [".u32 inlined[2];", "st.local.u32 inlined[1], 7;", ", inlined[1];"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn inline_moves_half_floats_as_bits() {
    let text = with_calls_inlined(
        ".func (.reg .f16 r) f(.reg .f16x2 a, .param .f16 b) { ret; }
        .entry k() { .reg .f16x2 two; .reg .f16 one; call (one), f, (two, one); }",
    );
    for part in ["mov.b32 inlined, two;", "st.local.b16 [inlined_a], one;", "mov.b16 one,"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn inline_changes_a_function_that_has_a_prototype() {
    with_calls_inlined(
        ".func f(); .func g() { ret; } .entry k() { call f; } .func f() { call g; }",
    );
}

#[test]
fn fuse_and_count_blocks_follow_the_header() {
    let with = |target: &str| {
        let kernel = ".entry k() { .reg .f32 t, a; mul.f32 t, a, a; add.f32 a, t, a; }";
        parse(&format!(".version 2.3 .target {target} {kernel}")).unwrap()
    };
    let is_fused = |target| body(&fuse::fused(with(target)).unwrap()).contains("fma");
    assert_eq!((is_fused("sm_13"), is_fused("sm_20")), (false, true));
    assert!(body(&count_blocks::counting(with("sm_20")).unwrap()).starts_with("ld.param.u64"));
}
