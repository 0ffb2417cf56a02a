//! What the analyses and the editors make of a vendor's branches, operands and registers.

use ptx_instructions::vendor::{Mapping, Own, narrow_instruction};
use ptx_instructions::{
    Diagnostic, Edits, Instruction, InstructionSet, Module, Name, Parse, Spanned, Unparse,
    parse_as, ptx,
};
use ptx_passes::flow::{Graph, Liveness, Registers, Uniformity};
use zed::Zed;

use crate::{kernel, module};

fn names(names: impl Iterator<Item = Name>) -> String {
    names.map(|name| name.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_conditional_branch_may_fall_through() {
    for (source, diverges) in [("%tid.x", true), ("%zed_lane", true), ("%zed_core", false)] {
        let module: Module<Zed> = module(&format!(
            "mov.u32 i, {source}; mov.u32 r, 42; zed.bz i, out; st.global.u32 [g], r; out: ret;"
        ));
        assert!(module.check().is_empty());
        let resolution = module.resolve();
        let graph = Graph::new(module.kernels().next().unwrap(), &resolution);
        let registers = Registers::new(&graph);
        assert_eq!(graph.successors(graph.entry()).len(), 2);
        assert_eq!(
            Uniformity::new(&graph, &registers).has_divergent_branch(graph.entry()),
            diverges
        );
        let live = Liveness::new(&graph, &registers);
        for (at, _) in graph.instructions(graph.entry()) {
            assert!(
                registers.written(at).iter().all(|register| live.after(at).contains(*register))
            );
        }
    }
}

#[test]
fn a_branch_or_an_exit_reads_its_first_operand() {
    #[ptx("leave.if p;  p: .pred;  flow exit or next;")]
    struct LeaveIf;
    #[ptx("jump.either p, yes, no;  yes, no: label;  flow branch always;")]
    struct Either;

    let (leave, either) = (
        "leave.if p;".parse::<LeaveIf>().unwrap(),
        "jump.either p, a, b;".parse::<Either>().unwrap(),
    );
    assert_eq!(
        (names(leave.reads()), names(leave.writes()), leave.falls_through()),
        ("p".into(), String::new(), true)
    );
    assert_eq!(
        (names(either.reads()), names(either.targets()), either.falls_through()),
        ("p".into(), "a b".into(), false)
    );
}

#[test]
fn a_steady_register_may_be_read_again() {
    let is_volatile = |register| {
        let module: Module<Zed> = module(&format!("mov.u32 r, {register};"));
        module.instructions().next().unwrap().effects().is_volatile()
    };
    assert_eq!((is_volatile("%zed_core"), is_volatile("%zed_lane")), (false, true));
}

#[test]
fn the_parts_of_an_own_operand_have_roles_and_types() {
    for (text, reads, writes) in
        [("zed.bits r[0:1], i[1:2];", "r i", "r"), ("zed.push rd++i, f;", "rd i f", "rd")]
    {
        let module: Module<Zed> = module(text);
        let instruction = module.instructions().next().unwrap();
        assert_eq!(
            (names(instruction.reads()), names(instruction.writes())),
            (reads.into(), writes.into())
        );
        assert_eq!((module.check().len(), instruction.to_string()), (0, text.to_owned()));
    }
    for (text, culprit) in [
        ("zed.bits r[0:1], p[1:2];", "p"),
        ("zed.bits %tid[0:1], r[1:2];", "%tid"),
        ("zed.bits r[0:1], k[1:2];", "k"),
        ("zed.push i++i, f;", "i"),
        ("zed.push rd++rd, f;", "rd"),
    ] {
        let faults = module::<Zed>(text).check();
        assert_eq!(
            faults
                .iter()
                .map(|fault| kernel(text)[fault.span().range()].to_owned())
                .collect::<Vec<_>>(),
            [culprit],
            "{text}"
        );
    }
    let error = "zed.bits r[0:1], r[1];".parse::<Zed>().unwrap_err();
    assert!(error.message().contains("expected `:`"), "{error}");
}

#[test]
fn a_name_in_an_own_operand_has_its_place_in_the_file() {
    let text = kernel("zed.bits r[0:1],  i [ 1 : 2 ];");
    let module = parse_as::<Zed>(&text).unwrap();
    let Zed::MoveBits(bits) = &module.instructions().next().unwrap().instruction else { panic!() };
    assert_eq!(
        Edits::new(&text).replace(&bits.a.register, "r").apply().unwrap(),
        text.replace("  i [", "  r [")
    );
    assert_eq!(module.resolve().symbol(&bits.a.register).unwrap().to_string(), "i");
}

#[test]
fn a_node_from_a_template_has_no_place_in_the_file() {
    let (text, built) = (kernel("ret;"), ptx_quote::statements!("add.u32 r, r, nope;").unwrap());
    assert!(Edits::new(&text).remove(&built.0[0]).apply().is_err());
    let mut module = parse_as::<Zed>(&text).unwrap();
    module.functions_mut().next().unwrap().body.as_mut().unwrap().extend(built.into_set());
    let mut faults = module.check();
    Diagnostic::locate(&mut faults, &text);
    assert_eq!((faults.len(), faults[0].line()), (1, None));
}

#[test]
fn lowering_maps_or_refuses_targets_and_registers() {
    let lower = |mapping: &Mapping| -> Result<Module<Instruction>, String> {
        let module: Module<Zed> = parse_as(
            &kernel("mov.u32 r, %zed_core; { .reg .b32 %zed_lane; mov.u32 r, %zed_lane; }")
                .replace("sm_80", "zed1"),
        )
        .unwrap();
        module
            .lower_with(mapping, |each| narrow_instruction::<Instruction>(&each).map(Into::into))
            .map_err(|error: Diagnostic| error.message().to_owned())
    };
    let mapping = Mapping::default();
    assert_eq!(lower(&mapping).unwrap_err(), "the new set has no target zed1");
    let mapping = mapping.target("zed1", "sm_80".parse().unwrap());
    assert_eq!(lower(&mapping).unwrap_err(), "the new set has no special register %zed_core");
    let lowered = lower(&mapping.register("%zed_core", 7)).unwrap();
    assert_eq!(lowered, module("mov.u32 r, 7; { .reg .b32 %zed_lane; mov.u32 r, %zed_lane; }"));
}

#[test]
fn a_keyword_and_a_key_are_no_names() {
    #[derive(Clone, Debug, Parse, Unparse)]
    enum Source {
        #[parse(before = "zero")]
        Zero,
        Shifted(Name, #[parse(before = " lsl ")] u8),
    }
    #[ptx("shift d, a, to;  d, a: .b32;  to: label;  flow branch or next;")]
    struct Shift {
        d: Name,
        a: Own<Source>,
        to: Own<Arrow>,
    }
    #[derive(Clone, Debug, Parse, Unparse)]
    struct Arrow(#[parse(before = "->")] Name);

    for (operand, reads) in [("i lsl 2", "r i"), ("zero", "r")] {
        let module: Module<Shift> = module(&format!("L: shift r, {operand}, ->L;"));
        let shift = module.instructions().next().unwrap();
        assert_eq!(
            (module.check().len(), names(shift.reads()), names(shift.targets())),
            (0, reads.into(), "L".into())
        );
    }
    let module = parse_as::<Zed>(&format!("{} .zed_option g = 1;", kernel(""))).unwrap();
    let renamed =
        module.resolve().rename(|symbol| (symbol.to_string() == "g").then_some("h")).unwrap();
    assert!(renamed.to_string().contains(".zed_option g = 1;"));
}

#[test]
fn a_mapped_register_is_not_captured() {
    let mapping = Mapping::default().register("%zed_core", Name::new("%smid").unwrap());
    let lowered = module::<Zed>(".reg .u32 %smid; mov.u32 r, %zed_core;")
        .lower_with::<Instruction, Diagnostic>(&mapping, |each| {
            narrow_instruction::<Instruction>(&each).map(Into::into)
        });
    assert_eq!(lowered.unwrap_err().code(), "bad-lowering");
}

#[test]
fn an_added_modifier_can_keep_a_load() {
    #[ptx("with .pop;  effects: volatile;")]
    struct Pop(ptx_instructions::isa::Ld);
    assert!(!"ld.pop.u32 r, [a];".parse::<Pop>().unwrap().is_removable());
}
