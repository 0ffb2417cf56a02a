//! Changing a tree by the ids of its statements, and building a function.

use ptx_instructions::{FunctionBuilder, Instruction, Label, Module, Statement, Type};
use ptx_passes::flow::{Graph, StatementId};
use ptx_passes::{BodyEdits, TreeEdits};
use ptx_quote::statements;

use crate::harness::{kernel, read};

fn edits(
    module: &Module<Instruction>,
    change: impl FnOnce(&mut BodyEdits<'_, Instruction>, &[StatementId]),
) -> TreeEdits<Instruction> {
    let (resolution, mut edits) = (module.resolve(), TreeEdits::new(module));
    let graph = Graph::new(module.kernels().next().unwrap(), &resolution);
    let ids: Vec<_> = graph.blocks().flat_map(|block| graph.statements(block)).collect();
    change(&mut edits.body(graph.function()), &ids);
    edits
}

fn event(number: u32) -> impl Iterator<Item = Statement<Instruction>> {
    statements!("pmevent #number;").unwrap().into_iter()
}

#[test]
fn equal_statements_are_told_apart_in_parsed_cloned_and_built_trees() {
    let parsed = read(&kernel(".reg .u32 %r<2>; pmevent 0; { pmevent 0; pmevent 0; } pmevent 0;"));
    let built = ptx_quote::module!(
        ".version 9.0 .target sm_90 .address_size 64 #k",
        k = parsed.kernels().next().unwrap()
    )
    .unwrap();
    for mut module in [parsed.clone(), built] {
        let edits = edits(&parsed, |body, ids| {
            let (register, label) = (body.register(Type::U32), body.label());
            body.insert_at_start(statements!("mov.u32 #register, 1;").unwrap());
            body.insert_after(ids[2], [Label::new(label).into()]);
            body.insert_before(ids[3], event(1));
            body.replace(ids[3], event(2));
            body.insert_before(ids[3], event(3));
            body.remove(ids[5]);
        });
        edits.apply(&mut module).unwrap();
        let expected = ".reg .u32 %r_a<1>; mov.u32 %r_a0, 1; .reg .u32 %r<2>; pmevent 0; { pmevent 1; pmevent 3; pmevent 2; pmevent 0; } $L:";
        assert_eq!(module, read(&kernel(expected)));
    }
}

#[test]
fn conflicts_and_stale_edits_change_nothing() {
    let module = read(&kernel("{ pmevent 0; } ret;"));
    let twice = edits(&module, |body, ids| {
        [1, 2].into_iter().for_each(|number| body.replace(ids[2], event(number)))
    });
    let nested = edits(&module, |body, ids| [0, 1].into_iter().for_each(|at| body.remove(ids[at])));
    let stale = edits(&read(&kernel("{ pmevent 1; } ret;")), |body, ids| body.remove(ids[2]));
    for edits in [twice, nested, stale] {
        let mut copy = module.clone();
        assert_eq!((edits.apply(&mut copy).unwrap_err().code(), &copy), ("bad-edit", &module));
    }
}

#[test]
fn the_builder_writes_conditions_and_loops() -> Result<(), ptx_instructions::Diagnostic> {
    let mut builder = FunctionBuilder::<Instruction>::kernel("k")?;
    let p = builder.register(Type::Pred);
    let write = |number| {
        move |builder: &mut FunctionBuilder| {
            statements!("pmevent #number;").map(|each| builder.extend(each))
        }
    };
    builder.for_range(Type::S32, -1, 4, 2, |builder, _| builder.if_else(&p, write(1), write(2)))?;
    assert!(builder.param(Type::U32, "%r0").is_err());
    let expected = ".reg .pred %p<2>; .reg .s32 %s<1>; mov.s32 %s0, -1; $L0: setp.lt.s32 %p1, %s0, 4; @!%p1 bra $L1;
        @!%p0 bra $L3; pmevent 1; bra $L2; $L3: pmevent 2; $L2: add.s32 %s0, %s0, 2; bra $L0; $L1:";
    assert_eq!(Some(&builder.finish()?), read(&kernel(expected)).kernels().next());
    Ok(())
}

#[test]
fn an_id_of_another_function_is_refused() {
    let module =
        read(&crate::harness::module(".entry a() { pmevent 1; } .entry b() { pmevent 1; }"));
    let (resolution, mut edits) = (module.resolve(), TreeEdits::new(&module));
    let kernels: Vec<_> = module.kernels().collect();
    edits.body(kernels[1]).remove(Graph::new(kernels[0], &resolution).statement_at(0).unwrap());
    let mut copy = module.clone();
    assert_eq!((edits.apply(&mut copy).unwrap_err().code(), &copy), ("bad-edit", &module));
}

#[test]
fn an_edit_cannot_hide_its_own_new_register() {
    let mut module = read(&kernel("ret;"));
    let edits = edits(&module, |body, ids| {
        let new = body.register(Type::U32);
        body.insert_before(ids[0], statements!("{ .reg .u32 %r<2>; mov.u32 #new, %r1; }").unwrap());
    });
    assert_eq!(edits.apply(&mut module).unwrap_err().code(), "redeclared");
}

#[test]
fn a_built_loop_counts_down_or_is_refused() {
    let built = |ty, start: i64, end: i64, step: i64| {
        let mut builder = FunctionBuilder::<Instruction>::kernel("k").unwrap();
        builder.for_range(ty, start, end, step, |_, _| Ok(())).map_err(|error| error.code())?;
        Ok::<_, &str>(builder.finish().unwrap().to_string())
    };
    assert!(built(Type::S32, 10, 0, -3).unwrap().contains("setp.gt.s32 %p0, %s0, 0;"));
    assert!(built(Type::U32, 10, 0, -2).unwrap().contains("setp.gt.u32 %p0, %r0, 0;"));
    assert!(built(Type::U16, 0, 65535, 1).unwrap().contains("setp.lt.u16"));
    let beyond = [(0, 4, 0), (0, 70000, 1), (-1, 4, 1), (0, 4, 70000), (0, 65535, 2), (10, 0, -3)];
    for (start, end, step) in beyond {
        assert_eq!(
            built(Type::U16, start, end, step),
            Err("operand-range"),
            "{start} {end} {step}"
        );
    }
    for ty in [Type::U8, Type::F32, Type::B32] {
        assert_eq!(built(ty, 0, 4, 1), Err("operand-type"));
    }
}

#[test]
fn no_declaration_hides_a_name_of_the_builder() {
    let refusal = |text: &str| {
        let mut builder = FunctionBuilder::<Instruction>::kernel("k").unwrap();
        builder.param(Type::U32, "n1").unwrap();
        builder.register(Type::U32);
        let label = builder.label();
        builder.place(&label);
        builder.extend(text.parse::<ptx_instructions::Statements<Instruction>>().unwrap());
        builder.finish().err().map(|error| error.code())
    };
    for name in ["%r<2>", "%r0", "n1", "n<2>", "$L0"] {
        assert_eq!(
            refusal(&format!("{{ {{ .reg .u32 {name}; }} }}")),
            Some("redeclared"),
            "{name}"
        );
    }
    assert_eq!(refusal("{ $L0: }"), Some("redeclared"));
    assert_eq!(refusal("{ .reg .u32 %r1, %rd<2>, n<1>; L: }"), None);
}

#[test]
fn a_fresh_name_is_no_keyword() {
    edits(&read(&kernel("ret;")), |body, _| {
        let names: Vec<_> = (0..48).map(|_| body.name("inlined").unwrap()).collect();
        assert_eq!(names[45..47], ["inlined_as", "inlined_au"]);
    });
}
