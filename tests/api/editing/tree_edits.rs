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
    assert_eq!(Some(&builder.finish()), read(&kernel(expected)).kernels().next());
    Ok(())
}
