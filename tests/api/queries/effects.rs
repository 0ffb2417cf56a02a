//! What the standard declarations say that instructions do, against the manual and against ptxas.

use std::collections::BTreeMap;

use ptx_instructions::semantics::{Divergence, Effects, State, Threads};
use ptx_instructions::{
    Access, Comparison, Guarded, Instruction, InstructionSet, Memory, Scope, Sem, Space, Statement,
    Statements, Type,
};
use support::{Row, assemble, in_parallel, machine_code, rows, sampled};

#[track_caller]
fn read(text: &str) -> Guarded<Instruction> {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn every_standard_declaration_states_its_effects() {
    let silent =
        Instruction::syntax().filter(|syntax| !read(syntax.examples()[0]).effects().is_stated());
    assert_eq!(Vec::from_iter(silent.map(|syntax| syntax.type_name())), [""; 0]);
}

#[test]
fn effects_are_those_of_the_manual() {
    let effects = |text| read(text).effects();
    assert!(
        effects("mad.lo.cc.u32 a, b, c, d;").writes(State::Carry)
            && !effects("add.u32 a, b, c;").writes(State::Carry)
    );
    assert!(effects("addc.u32 a, b, c;").reads(State::Carry));
    assert_eq!(effects("ld.acquire.gpu.u32 a, [b];").ordering(), Some((Sem::Acquire, Scope::Gpu)));
    assert_eq!(effects("atom.add.u32 a, [b], 1;").ordering(), None);
    assert_eq!(effects("bar.sync 0;").synchronizes(), Some(Threads::Cta));
    assert_eq!(effects("shfl.sync.up.b32 a, b, 1, 0, -1;").convergence(), Some(Threads::Warp));
    assert!(
        effects("mbarrier.try_wait.b64 p, [a], b;").is_volatile()
            && effects("mov.u32 a, %clock;").is_volatile()
    );

    let mma =
        read("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {a,b,c,d}, da, db, 1, 1, 1, 0, 0;");
    assert_eq!(mma.effects().starts(), effects("wgmma.wait_group.sync.aligned 0;").waits_for());
    assert!(mma.effects().starts().is_some() && mma.held().eq(["a", "b", "c", "d"]));
    assert_eq!(mma.effects().unnamed_memory().map(|(access, _)| access), Some(Access::Load));
    assert!(effects("call f;").unnamed_memory().is_some());
    for kept in [
        "exit;",
        "tcgen05.ld.sync.aligned.32x32b.x1.b32 {a}, [b];",
        "bar.red.popc.u32 a, 0, p;",
        "st.u32 [a], b;",
    ] {
        assert!(!read(kept).is_removable(), "{kept}");
    }
}

#[test]
fn what_starts_groups_and_awaits_asynchronous_work_stays_in_order() {
    let depends = |earlier: &str, later: &str| {
        let [a, b] = [earlier, later].map(|text| read(text).effects());
        let touches = |each: &Effects| each.reads(State::Other) || each.writes(State::Other);
        (a.writes(State::Other) && touches(&b)) || (touches(&a) && b.writes(State::Other))
    };
    let copy = "cp.async.ca.shared.global [d], [s], 4;";
    for chain in [
        &[copy, "cp.async.commit_group;", "cp.async.wait_group 0;", copy, "cp.async.wait_all;"][..],
        &[copy, "cp.async.mbarrier.arrive.b64 [m];"],
        &[
            "cp.async.bulk.global.shared::cta.bulk_group [d], [s], 16;",
            "cp.async.bulk.commit_group;",
            "cp.async.bulk.wait_group.read 0;",
        ],
        &[
            "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {a,b,c,d}, da, db, 1, 1, 1, 0, 0;",
            "wgmma.commit_group.sync.aligned;",
            "wgmma.wait_group.sync.aligned 0;",
        ],
        &[
            "tcgen05.mma.cta_group::1.kind::f16 [d], a, b, i, 0;",
            "tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [m];",
        ],
        &[
            "tcgen05.ld.sync.aligned.32x32b.x1.b32 {a}, [b];",
            "tcgen05.dealloc.cta_group::1.sync.aligned.b32 b, 32;",
        ],
    ] {
        chain.windows(2).for_each(|pair| assert!(depends(pair[0], pair[1]), "{pair:?}"));
    }
    assert!(!depends(copy, copy));
    assert_eq!(read("cp.async.wait_all;").effects().commits(), read(copy).effects().starts());
}

#[test]
fn no_effect_promises_more_than_the_manual() {
    let effects = |text: &str| read(text).effects();
    let reads_only = effects("cp.async.bulk.wait_group.read 0;");
    assert_eq!(
        (reads_only.waits_for(), reads_only.waits_for_reads()),
        (None, Some(ptx_instructions::semantics::AsyncKind::Bulk))
    );
    let put = effects(
        "fabric.try_put.async.shared::cta.mbarrier::complete_tx::16B.mbarrier::report::fabric.relaxed.sys.b128 [e, o], [s], n, [m];",
    );
    assert_eq!(put.starts_reads(), Some(ptx_instructions::semantics::AsyncKind::Fabric));
    assert_eq!(
        effects("fabric.wait.sync_restrict::reads;").waits_for_reads(),
        Some(ptx_instructions::semantics::AsyncKind::Fabric)
    );
    assert_eq!(effects("@p ldu.global.u32 a, [b];").divergence(), Divergence::Inherited);
    assert_eq!(effects("@p bra.uni L;").divergence(), Divergence::Uniform);
    assert!(effects("call f;").writes(State::Carry));
    assert_eq!(effects("bar.arrive 1, 64;").convergence(), Some(Threads::Cta));
    assert_eq!(effects("barrier.arrive 1, 64;").convergence(), Some(Threads::Warp));
    let freed = effects("tcgen05.dealloc.cta_group::1.sync.aligned.b32 b, 32;").unnamed_memory();
    assert_eq!(freed, Some((Access::Store, Memory::Tensor)));

    for example in Instruction::syntax().map(|syntax| syntax.examples()[0]) {
        let has = |word| read(example).modifiers().any(|own| own == word);
        assert!(!has(".sync") || effects(example).synchronizes().is_some(), "{example}");
        let loads_map = effects(example).unnamed_memory() == Some((Access::Load, Memory::Generic));
        assert!(!has(".tensor") || loads_map, "{example}");
    }
}

/// Each access as its kind, address and width, with `~` where the width is only an upper bound.
fn accesses(text: &str) -> String {
    let text =
        text.replace('…', "async.shared::cta.mbarrier::complete_tx::16B.mbarrier::report::fabric");
    let instruction = read(&text);
    let all = instruction.memory_accesses().map(|access| {
        let width = access
            .bytes
            .map(|bytes| bytes.to_string())
            .or(access.size.map(|size| size.to_string()));
        format!(
            "{:?} {} {}{}",
            access.kind,
            access.address,
            if access.exact { "" } else { "~" },
            width.unwrap_or_default()
        )
    });
    Vec::from_iter(all).join(", ")
}

/// Each expected value follows from what the manual says of the instruction, as the comments give it.
#[test]
fn accesses_are_those_of_the_manual() {
    for (statement, expected) in [
        // It writes indeterminate values to `size` bytes.
        ("discard.global.L2 [a], 128;", "Store [a] 128"),
        // It counts as an operation on all 1,024 bits of the map, of which it keeps the other fields.
        ("tensormap.replace.tile.global_address.global.b1024.b64 [a], b;", "Atomic [a] 128"),
        // The descriptor gives the sizes. D is read only if `enable-input-d` holds, and `.ashift` moves A.
        ("tcgen05.mma.cta_group::1.kind::f16 [d], a, b, i, 0;", "Store [d] ~"),
        (
            "tcgen05.mma.cta_group::1.kind::f16.ashift [d], [a], b, i, p;",
            "Atomic [d] ~, Atomic [a] ~",
        ),
        // This shape makes two accesses, the second at the offset. A thread moves one 32-bit register.
        ("tcgen05.ld.sync.aligned.16x32bx2.x1.b32 {r}, [a], 16;", "Load [a] ~4, Load [a+16] ~4"),
        ("tcgen05.st.sync.aligned.16x32bx2.x1.b32 [a], 16, {r};", "Store [a] ~4, Store [a+16] ~4"),
        // What `src-size` or `ignore-src` leaves unread is still written, as zeros.
        ("cp.async.cg.shared.global [d], [s], 16;", "Store [d] 16, Load [s] 16"),
        ("cp.async.cg.shared.global [d], [s], 16, n;", "Store [d] 16, Load [s] ~16"),
        ("cp.async.cg.shared.global [d], [s], 16, 4;", "Store [d] 16, Load [s] ~16"),
        ("cp.async.ca.shared.global [d], [s], 8, p;", "Store [d] 8, Load [s] ~8"),
        // Eight elements of four bytes, of which those with a sink are left out.
        ("st.global.v8.f32 [a], {x, _, _, _, _, _, _, y};", "Store [a] ~32"),
        ("ld.global.v8.f32 {x, _, _, _, _, _, _, y}, [a];", "Load [a] ~32"),
        // The mask picks the bytes that reach the destination.
        (
            "cp.async.bulk.global.shared::cta.bulk_group.cp_mask [d], [s], 256, m;",
            "Store [d] ~256, Load [s] 256",
        ),
        // The ends of the source may be out of bounds. An mbarrier is a 64-bit object.
        (
            "cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.ignore_oob [d], [s], 256, 3, 5, [m];",
            "Store [d] 256, Load [s] ~256, Atomic [m] 8",
        ),
        // A row has 16 bytes. `.x1` uses the addresses of eight threads, and `.x4` those of all.
        ("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {r}, [a];", "Load [a] ~16"),
        ("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {r, s, t, u}, [a];", "Load [a] 16"),
        // The address only says which accesses are ordered.
        ("fence.proxy.tensormap::generic.acquire.gpu [a], 128;", ""),
    ] {
        assert_eq!(accesses(statement), expected, "{statement}");
    }

    let peer = read(
        "cp.async.bulk.tensor.1d.shared::cta.global.mbarrier::complete_tx::bytes.cta_group::2 [d], [t, {x}], [m];",
    );
    assert_eq!(peer.memory_accesses().last().unwrap().memory, Memory::Space(Space::SharedCluster));
    let fresh =
        read("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {a,b,c,d}, da, db, 0, 1, 1, 0, 0;");
    assert!(fresh.reads().eq(["da", "db"]));
}

#[test]
fn a_fabric_operation_has_an_access_for_its_endpoint_its_counter_and_each_address() {
    for (statement, expected) in [
        (
            "fabric.try_atom.….relaxed.sys.add.u32 [e, o], [d], [s], [m];",
            "Atomic [e] 4, Store [d] 16, Load [s] 16, Atomic [m] 8",
        ),
        (
            "fabric.try_atom.….relaxed.sys.cas.b32 [e, o], [d], [s], [m];",
            "Atomic [e] 4, Store [d] 16, Load [s] 32, Atomic [m] 8",
        ),
        (
            "fabric.try_put.….counted::bytes.relaxed.sys.b128 [e, o, c], [s], n, [m];",
            "Store [e] n, Atomic [e] 8, Load [s] n, Atomic [m] 8",
        ),
    ] {
        assert_eq!(accesses(statement), expected, "{statement}");
    }
}

#[test]
fn operands_have_types_lengths_and_bits() {
    let typed = |text| {
        Vec::from_iter(
            read(text)
                .operands()
                .map(|each| (each.ty().unwrap(), each.length().unwrap(), each.bits())),
        )
    };
    assert_eq!(
        typed("mul.wide.s16 a, b, -1;"),
        [(Type::S32, 1, None), (Type::S16, 1, None), (Type::S16, 1, Some(0xFFFF))]
    );
    assert_eq!(typed("shl.b64 a, b, 3;")[2], (Type::U32, 1, Some(3)));
    assert_eq!(typed("add.f32 a, b, 0.1;")[2], (Type::F32, 1, Some(0.1_f32.to_bits().into())));
    assert_eq!(typed("ld.v4.f32 {a, b, c, d}, [e];")[0], (Type::F32, 4, None));
    let convert = read("cvt.rn.f16.f64 a, b;");
    assert_eq!((convert.result_type(), convert.source_type()), (Some(Type::F16), Some(Type::F64)));
    assert_eq!(read("setp.lo.u32 p, a, b;").modifier(), Some(Comparison::Lo));
    assert_eq!(read("mul.lo.u32 a, b, c;").modifier::<Comparison>(), None);
}

#[test]
fn a_guard_keeps_only_an_instruction_that_needs_other_threads() {
    let is_removable = |text: &str| text.parse::<Guarded<Instruction>>().unwrap().is_removable();
    let load = "ldmatrix.sync.aligned.m8n8.x1.b16 {a}, [b];";
    assert!(is_removable(load) && !is_removable(&format!("@p {load}")));
    assert!(is_removable("@p add.u32 a, b, c;"));
}

#[test]
#[ignore = "needs PTXAS"]
fn what_ptxas_keeps_is_not_removable() {
    // ptxas expands these into routines with branches, which it does not take out again.
    const ROUTINES: [&str; 5] = ["div", "rem", "rcp", "sqrt", "rsqrt"];
    let is_removable = |row: &Row| {
        let statements: Statements<Instruction> = row.statement.parse().unwrap();
        let mut instructions = statements.0.iter().filter_map(Statement::as_instruction);
        instructions.all(|each| each.is_removable() && !ROUTINES.contains(&each.opcode()))
    };
    // Here it keeps a function: its own routine for the metadata, or the one whose address is taken.
    let keeps_a_function = |Row { statement, target, .. }: &Row| {
        let is_emulated = *target == "sm_100f" && statement.contains(".kind::f8f6f4");
        (statement.starts_with("mma.sp") && is_emulated)
            || (statement.starts_with("mov.") && statement.ends_with(", fn0;"))
    };
    let judged = rows("accept").filter(|row| is_removable(row) && !keeps_a_function(row));
    let removable = sampled(sampled(judged.collect()));
    let code = |row: &Row, text: &str| {
        let arch = row.target.split(',').next().unwrap();
        let is_dropped = arch.len() == "sm_75".len() && arch < "sm_75";
        machine_code(
            &assemble(&format!("-arch={}", if is_dropped { "sm_75" } else { arch }), text).unwrap(),
        )
    };
    let without = |row: &Row| row.module().0.replace(&format!("\n{}\nL0:", row.statement), "\nL0:");
    let empty: BTreeMap<String, &Row> = removable.iter().map(|row| (without(row), row)).collect();
    let empty = BTreeMap::from_iter(in_parallel(&Vec::from_iter(empty), |(text, row)| {
        (text.clone(), code(row, text))
    }));
    let kept = in_parallel(&removable, |row| {
        (code(row, &row.module().0) != empty[&without(row)]).then_some(row.statement)
    });
    assert_eq!(Vec::from_iter(kept.into_iter().flatten()), [""; 0]);
}
