//! Graphs, divergence, calls and dead code on chosen functions.

use ptx_instructions::{Instruction, Unknown, parse_as, ptx};
use ptx_passes::CallGraph;
use ptx_passes::flow::{Definition, Definitions, Graph, Liveness, Registers, Uniformity};
use support::rows;

use crate::examples::programs::dead_code::without_dead_code;
use crate::harness::{data, kernel, module, read, text_of};

const REGISTERS: &str = ".reg .pred p, q; .reg .b32 a, b, c; .reg .b64 out;\n";

#[ptx]
enum Lenient {
    #[ptx(flatten)]
    Standard(Instruction),
    Unknown(Box<Unknown>),
}

fn edges(body: &str) -> Vec<Vec<usize>> {
    let module = parse_as::<Lenient>(&kernel(&format!("{REGISTERS}{body}"))).unwrap();
    let resolution = module.resolve();
    let graph = Graph::new(module.kernels().next().unwrap(), &resolution);
    graph
        .blocks()
        .map(|block| graph.successors(block).iter().map(|next| next.index()).collect())
        .collect()
}

#[test]
fn edges_follow_guards_scopes_lists_and_unknown_instructions() {
    assert_eq!(edges("@p bra L; mov.b32 a, 1; L: ret;"), [vec![1, 2], vec![2], vec![3], vec![]]);
    assert_eq!(edges("{ bra L; L: } L: bra L;"), [vec![1], vec![1], vec![]]);
    assert_eq!(
        edges("{ L: @p bra L; } ret; L: exit;"),
        [vec![1], vec![1, 2], vec![4], vec![4], vec![]]
    );
    assert_eq!(
        edges("T: .branchtargets A, B; brx.idx a, T; A: ret; B: ret;"),
        [vec![1, 2], vec![3], vec![3], vec![]]
    );
    assert_eq!(edges("acme.maybe L; ret; L: ret;"), [vec![1, 2], vec![3], vec![3], vec![]]);
}

/// Whether the last instruction's results can differ within a warp.
fn differs(body: &str) -> bool {
    let module = read(&module(&format!(".entry k(.param .u32 n) {{ {REGISTERS}{body} }}")));
    let resolution = module.resolve();
    let graph = Graph::new(module.kernels().next().unwrap(), &resolution);
    let (last, _) = graph.blocks().flat_map(|block| graph.instructions(block)).last().unwrap();
    Uniformity::new(&graph, &Registers::new(&graph)).is_divergent(last)
}

#[test]
fn differences_spread_through_values_and_through_branches() {
    let fork = "mov.b32 b, 0; setp.eq.u32 p, a, 0; @p bra L; mov.b32 b, 1; L: mov.b32 c, b;";
    let count = "mov.b32 b, 0; L: add.u32 b, b, 1; setp.lt.u32 p, b, a; @p bra L; mov.b32 c, b;";
    for (source, expected) in [
        ("mov.u32 a, %tid.x;", true),
        ("mov.u32 a, %ctaid.x;", false),
        ("ld.param.u32 a, [n];", false),
        ("mov.b64 out, 0; ld.global.u32 a, [out];", false),
        ("mov.b64 out, 0; ld.local.u32 a, [out];", true),
        ("mov.b64 out, 0; atom.global.add.u32 a, [out], 1;", true),
        ("mov.u32 a, %laneid; setp.eq.u32 q, a, 0; vote.sync.ballot.b32 a, q, -1;", false),
        ("mov.u32 a, %laneid; mov.u32 a, 3;", false),
    ] {
        for rest in ["add.u32 b, a, 1;", fork, count] {
            assert_eq!(differs(&format!("{source} {rest}")), expected, "{source} {rest}");
        }
    }
    assert!(!differs(
        "mov.u32 a, %tid.x; setp.eq.u32 p, a, 0; mov.b32 b, 0; @p bra L; mov.b32 a, 1; L: mov.b32 c, b;"
    ));
}

#[test]
fn calls_go_through_lists_tables_prototypes_and_aliases() {
    let module = read(&module(
        ".func f() {} .func g() {} .func h() {} .func other(); .alias other, h; .global .u64 table[] = {g};
        .entry listed() { .reg .b64 a; T: .calltargets f; call a, T; }
        .entry tabled() { .reg .b64 a; call a, table; }
        .entry any() { .reg .b64 a; P: .callprototype _ (); call a, P; }
        .entry aliased() { call other; }",
    ));
    let resolution = module.resolve();
    let calls = CallGraph::new(&resolution);
    let callees = |name| {
        Vec::from_iter(
            calls
                .callees(resolution.module_scope().lookup(name).unwrap())
                .iter()
                .map(ToString::to_string),
        )
    };
    assert_eq!(
        ["listed", "tabled", "any", "aliased", "other"].map(callees),
        [["f"], ["g"], ["g"], ["other"], ["h"]]
    );
}

#[test]
fn dead_code_goes_and_what_has_effects_stays() {
    let kept = [
        "add.cc.u32 a, a, 1;\naddc.u32 b, b, 0;\nst.u32 [out], b;",
        "bar.red.popc.u32 a, 0, p;",
        "mov.b32 a, 1;\n@p mov.b32 a, 2;\nst.u32 [out], a;",
        "ld.volatile.u32 a, [out];",
        "mov.u32 a, %clock;",
        "L:\nst.u32 [out], a;\nadd.u32 a, a, 1;\nbra L;",
    ];
    for body in kept {
        let text = kernel(&format!("{REGISTERS}{body}"));
        let dead = "mov.b32 c, 1;\n@q bra M;\nM:\nadd.cc.u32 c, c, 2;\nld.u32 c, [out];\n";
        let planted = kernel(&format!("{REGISTERS}{dead}{body}"));
        assert_eq!(without_dead_code(planted).unwrap().replace("@q bra M;\nM:\n", ""), text);
    }
}

#[test]
fn dead_code_takes_every_pure_instruction() {
    let pure =
        ["int", "carry", "float", "half", "mixed", "altfloat", "logic", "cmp", "half-cmp", "video"];
    let all = Vec::from_iter(
        rows("accept").filter(|row| pure.contains(&row.section.split('/').next().unwrap())),
    );
    assert!(all.len() > 2800);
    for row in all {
        let statement: ptx_instructions::Guarded<Instruction> = row.statement.parse().unwrap();
        assert!(statement.is_removable(), "{}", row.statement);
    }
}

#[test]
fn guards_components_and_the_stack_pass_differences_on() {
    for name in ["alloca", "component", "guarded_ldu", "stacksave"] {
        let module = read(&text_of(&data(&format!("passes/uniform_{name}.ptx"))));
        let resolution = module.resolve();
        let graph = Graph::new(module.kernels().next().unwrap(), &resolution);
        let uniformity = Uniformity::new(&graph, &Registers::new(&graph));
        assert!(uniformity.has_divergent_branch(graph.entry()), "{name}");
    }
    assert!(!differs("alloca.u32 a, 16; stacksave.u32 b;"));
    assert!(!differs("mov.u32 a, %laneid; ldu.global.u32 b, [a];"));
    assert!(differs(
        "mov.u32 a, %laneid; setp.eq.u32 p, a, 0; @p bra L; alloca.u32 a, 16; L: stacksave.u32 b;"
    ));

    let module = read(&module(".func f() { .local .u32 x; .reg .b64 a; mov.u64 a, x; }"));
    let resolution = module.resolve();
    let graph = Graph::new(module.functions().next().unwrap(), &resolution);
    let (address, _) = graph.instructions(graph.entry()).next().unwrap();
    assert!(Uniformity::new(&graph, &Registers::new(&graph)).is_divergent(address));
}

/// The registers that are live after each instruction of the first kernel.
fn live_after_each(text: &str) -> Vec<String> {
    let module = read(text);
    let resolution = module.resolve();
    let graph = Graph::new(module.kernels().next().unwrap(), &resolution);
    let registers = Registers::new(&graph);
    let liveness = Liveness::new(&graph, &registers);
    let names = |(at, _)| {
        let live = liveness.after(at);
        let mut names: Vec<_> =
            live.iter().filter_map(|id| Some(registers.symbol(id)?.to_string())).collect();
        names.sort();
        names.join(" ")
    };
    graph.blocks().flat_map(|block| graph.instructions(block)).map(names).collect()
}

#[test]
fn held_registers_are_live_until_the_wait_that_ends_their_operation() {
    let text = text_of(&data("passes/live_while_held.ptx"));
    let (all, wait) = ("d r1 r2 r3 r4 r5", "wgmma.wait_group.sync.aligned");
    assert_eq!(live_after_each(&text)[1..], [all, all, "d r2", "", ""]);
    let in_two_steps = text.replace(&format!("{wait} 0;"), &format!("{wait} 1; {wait} 0;"));
    assert_eq!(live_after_each(&in_two_steps)[3..5], [all, "d r2"]);
    let too_early = text.replace("wgmma.commit", &format!("{wait} 0; wgmma.commit"));
    assert_eq!(live_after_each(&too_early)[2..5], [all, all, "d r2"]);

    let load = |r| {
        format!(
            "tcgen05.ld.sync.aligned.32x32b.x1.b32 {{{r}}}, [t]; tcgen05.wait::ld.sync.aligned;"
        )
    };
    let body = format!(".reg .b32 a, b, t; {} {}", load("a"), load("b"));
    assert_eq!(
        live_after_each(&module(&format!(".entry k() {{ {body} }}"))),
        ["a t", "t", "b", ""]
    );
}

#[test]
fn a_call_may_write_the_registers_of_module_scope() {
    let module = read(
        ".version 2.3 .target sm_20 .reg .u32 g; .func f() { ret; }
        .entry k() { call f; mov.u32 g, 1; L: call f; add.u32 g, g, 1; bra L; }",
    );
    let resolution = module.resolve();
    let graph = Graph::new(module.kernels().next().unwrap(), &resolution);
    let registers = Registers::new(&graph);
    let all: Vec<_> =
        graph.blocks().flat_map(|block| graph.instructions(block)).map(|(at, _)| at).collect();
    let g = registers.written(all[1])[0];
    assert!(registers.read(all[0]).contains(&g) && registers.written(all[0]).contains(&g));
    let definitions = Definitions::new(&graph, &registers);
    assert_eq!(definitions.reaching(all[1], g), [Definition::Entry, Definition::Statement(all[0])]);
    assert_eq!(
        definitions.reaching(all[3], g),
        [all[1], all[2], all[3]].map(Definition::Statement)
    );
}

#[test]
fn a_loop_whose_only_exit_is_in_one_arm_makes_its_counters_differ() {
    let start = "mov.u32 a, %laneid; mov.u32 b, 0; mov.u32 c, 0; setp.eq.u32 p, a, 0;";
    let arm = "H: add.u32 b, b, 1; @p bra J; add.u32 c, c, 1; setp.ge.u32 q, b, 9; @q bra D;";
    assert!(differs(&format!("{start} {arm} J: bra H; D: mov.u32 a, b;")));
    // The threads come together after the inner loop, so the outer counter is the same for all.
    assert!(!differs(&format!(
        "{start} O: add.u32 b, b, 1; I: @p bra I; setp.lt.u32 q, b, 9; @q bra O; mov.u32 a, b;"
    )));
}
