//! The analyses against their definitions, on seeded random functions.

use std::collections::BTreeSet;

use ptx_instructions::{Instruction, parse};
use ptx_passes::flow::{
    BlockId, Definition, Definitions, Dominators, Graph, Liveness, Loops, RegisterId, Registers,
    StatementId,
};

use crate::harness::kernel;

type Blocks = BTreeSet<BlockId>;

fn random_function(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let count = random.usize(1..14);
    let mut body = ".reg .pred p; .reg .b32 r<5>;\n".to_owned();
    for label in 0..count {
        body += &format!("L{label}:\n");
        for _ in 0..random.usize(0..3) {
            let head = ["add.u32", "@p add.u32", "add.cc.u32", "addc.u32"][random.usize(..4)];
            body +=
                &format!("{head} r{}, r{}, r{};\n", random.u8(..5), random.u8(..5), random.u8(..5));
        }
        let [a, b, c] = [(); 3].map(|()| random.usize(..count));
        body += &match random.u8(..9) {
            0 => format!("bra L{a};\n"),
            1 => format!("T{label}: .branchtargets L{a}, L{b}, L{c}; brx.idx r0, T{label};\n"),
            2 => "ret;\n".to_owned(),
            3 => "@p exit;\n".to_owned(),
            4 => String::new(),
            _ => format!("@p bra L{a};\n"),
        };
    }
    kernel(&body)
}

fn for_each_graph(test: impl Fn(&Graph<'_, Instruction>, &str)) {
    for text in (0..300).map(random_function) {
        let module = parse(&text).unwrap();
        test(&Graph::new(module.kernels().next().unwrap(), &module.resolve()), &text);
    }
}

/// The blocks that paths from `starts` reach through `allowed` blocks only.
fn reach<'g>(
    starts: &[BlockId],
    allowed: impl Fn(BlockId) -> bool,
    next: impl Fn(BlockId) -> &'g [BlockId],
) -> Blocks {
    let (mut seen, mut pending) = (Blocks::new(), starts.to_vec());
    while let Some(block) = pending.pop() {
        if allowed(block) && seen.insert(block) {
            pending.extend(next(block));
        }
    }
    seen
}

#[test]
fn a_dominator_is_a_block_without_which_there_is_no_path() {
    for_each_graph(|graph, text| {
        for (tree, root) in
            [(Dominators::new(graph), graph.entry()), (Dominators::post(graph), graph.exit())]
        {
            let next = |block| {
                if root == graph.entry() {
                    graph.successors(block)
                } else {
                    graph.predecessors(block)
                }
            };
            let all = reach(&[root], |_| true, next);
            for a in graph.blocks() {
                let without = reach(&[root], |block| block != a, next);
                for b in graph.blocks() {
                    assert_eq!(
                        tree.dominates(a, b),
                        all.contains(&b) && !without.contains(&b),
                        "{text}"
                    );
                }
                let above = graph.blocks().filter(|b| *b != a && tree.dominates(*b, a));
                let nearest =
                    above.max_by_key(|b| graph.blocks().filter(|c| tree.dominates(*c, *b)).count());
                assert_eq!(tree.immediate(a), nearest, "{text}");
            }
        }
    });
}

/// Each loop among these blocks, with its header, its depth and whether only the header is entered.
fn naive_loops(
    graph: &Graph<'_, Instruction>,
    within: &Blocks,
    order: &[BlockId],
    depth: u32,
) -> Vec<(BlockId, Blocks, u32, bool)> {
    let (mut found, mut left) = (Vec::new(), within.clone());
    for &header in order.iter().filter(|block| within.contains(block)) {
        let inside = |block| left.contains(&block);
        let after = reach(graph.successors(header), inside, |block| graph.successors(block));
        let before = reach(graph.predecessors(header), inside, |block| graph.predecessors(block));
        let blocks = &after & &before;
        if blocks.contains(&header) {
            let rest = &blocks - &Blocks::from([header]);
            let mut entering = rest.iter().flat_map(|block| graph.predecessors(*block));
            let is_reducible = entering.all(|from| blocks.contains(from) || !order.contains(from));
            left = &left - &blocks;
            found.push((header, blocks, depth, is_reducible));
            found.extend(naive_loops(graph, &rest, order, depth + 1));
        }
    }
    found
}

#[test]
fn loops_are_the_nested_strongly_connected_parts() {
    let (irreducible, nested) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    for_each_graph(|graph, text| {
        let (mut preorder, mut pending) = (Vec::new(), vec![graph.entry()]);
        while let Some(block) = pending.pop() {
            if !preorder.contains(&block) {
                preorder.push(block);
                pending.extend(graph.successors(block).iter().rev());
            }
        }
        let expected = BTreeSet::from_iter(naive_loops(
            graph,
            &preorder.iter().copied().collect(),
            &preorder,
            1,
        ));
        let loops = Loops::new(graph, &Dominators::new(graph));
        let found = loops.all().map(|id| {
            (
                loops.header(id),
                loops.blocks(id).iter().copied().collect(),
                loops.depth(id),
                loops.is_reducible(id),
            )
        });
        assert_eq!(BTreeSet::from_iter(found), expected, "{text}");
        irreducible.set(irreducible.get() + expected.iter().filter(|each| !each.3).count());
        nested.set(nested.get() + expected.iter().filter(|each| each.2 > 1).count());
    });
    assert!(irreducible.get() > 20 && nested.get() > 20);
}

/// The statements that can run after `start` while `register` keeps its value.
fn while_unchanged(
    graph: &Graph<'_, Instruction>,
    registers: &Registers<'_>,
    register: RegisterId,
    start: (BlockId, Option<StatementId>),
) -> Vec<StatementId> {
    let (mut met, mut seen, mut pending) = (Vec::new(), Blocks::new(), vec![start]);
    'paths: while let Some((block, after)) = pending.pop() {
        for at in graph.statements(block).filter(|at| Some(*at) > after) {
            met.push(at);
            if registers.overwritten(at).contains(&register) {
                continue 'paths;
            }
        }
        pending.extend(
            graph
                .successors(block)
                .iter()
                .filter(|next| seen.insert(**next))
                .map(|next| (*next, None)),
        );
    }
    met
}

#[test]
fn a_value_is_live_and_reaches_along_paths_that_do_not_overwrite_it() {
    for_each_graph(|graph, text| {
        let registers = Registers::new(graph);
        let (liveness, definitions) =
            (Liveness::new(graph, &registers), Definitions::new(graph, &registers));
        let statements = Vec::from_iter(graph.blocks().flat_map(|block| graph.statements(block)));
        for register in registers.all() {
            let after =
                |at| while_unchanged(graph, &registers, register, (graph.block_of(at), Some(at)));
            let mut origins = vec![(
                Definition::Entry,
                while_unchanged(graph, &registers, register, (graph.entry(), None)),
            )];
            let writers =
                statements.iter().filter(|at| registers.written(**at).contains(&register));
            origins.extend(writers.map(|at| (Definition::Statement(*at), after(*at))));
            for &at in &statements {
                let is_read =
                    after(at).iter().any(|later| registers.read(*later).contains(&register));
                assert_eq!(liveness.after(at).contains(register), is_read, "{text}");
                let reaching =
                    origins.iter().filter(|(_, met)| met.contains(&at)).map(|(origin, _)| *origin);
                assert_eq!(definitions.reaching(at, register), Vec::from_iter(reaching), "{text}");
            }
        }
    });
}
