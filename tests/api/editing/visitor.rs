//! The visitors, the name walk and the reference graph.

use std::collections::HashSet;

use ptx_instructions::visit::{Node, Visit, VisitMut, for_each_name};
use ptx_instructions::{Instruction, Integer, Name, Operand, Span, Spanned, Usage};
use serde_json::Value;

use crate::harness::{kernel, module, read};

const EVERY_NODE: &str = include_str!("../../data/every-node.ptx");

struct Spans(Vec<Span>);

impl Visit for Spans {
    type Set = Instruction;

    fn visit_span(&mut self, span: &Span) {
        self.0.push(*span);
    }
}

fn stored_spans(node: &Value) -> usize {
    match node {
        Value::Array(children) => children.iter().map(stored_spans).sum(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| match key.as_str() {
                "span" | "Sink" | "WarpSize" => 1,
                _ => stored_spans(value),
            })
            .sum(),
        _ => 0,
    }
}

#[test]
fn both_visitors_meet_every_span_that_json_has() {
    struct Erase;
    impl VisitMut for Erase {
        type Set = Instruction;
        fn visit_span(&mut self, span: &mut Span) {
            *span = Span::default();
        }
    }
    let (mut tree, mut spans) = (read(EVERY_NODE), Spans(Vec::new()));
    Erase.visit_module(&mut tree);
    spans.visit_module(&tree);
    assert_eq!(spans.0.len(), stored_spans(&serde_json::to_value(&tree).unwrap()));
    assert!(spans.0.iter().all(|span| *span == Span::default()));
    assert_eq!(tree, read(EVERY_NODE));
}

#[test]
fn spans_compare_by_position() {
    let tree = read(&kernel("ret; ret;"));
    let [first, second] = [0, 1].map(|at| tree.instructions().nth(at).unwrap());
    assert!(first == second && first.span() < second.span());
    assert_eq!(HashSet::from([first.span(), second.span()]).len(), 2);
    assert_eq!(HashSet::from([first, second]).len(), 1);
}

#[test]
fn numbers_change_in_packed_lists_and_typed_fields() {
    struct Double;
    impl VisitMut for Double {
        type Set = Instruction;
        fn visit_integer(&mut self, integer: &mut Integer) {
            *integer = integer.clone().with_magnitude(2 * integer.magnitude());
        }
    }
    let text = |n| {
        module(&format!(".global .u32 g[2] = {{{n}, 0}}; .entry k() {{ st.u32 [g+{n}], {n}; }}"))
    };
    let mut tree = read(&text(4));
    Double.visit_module(&mut tree);
    assert_eq!(tree, read(&text(8)));
}

#[test]
#[should_panic = "`a` holds an address, not `1`"]
fn an_operand_that_its_field_cannot_hold_is_not_lost_unseen() {
    struct Ones;
    impl VisitMut for Ones {
        type Set = Instruction;
        fn visit_operand(&mut self, operand: &mut Operand) {
            *operand = 1.into();
        }
    }
    read(&kernel("st.u32 [g], 0;")).visit_children_mut(&mut Ones);
}

#[test]
fn the_name_walk_keeps_the_order_of_the_visitor() {
    let tree = read(EVERY_NODE);
    let (mut plain, mut resolved) = (Vec::<Name>::new(), Vec::new());
    for_each_name(&tree, |name| plain.push(name.clone()));
    tree.resolve().for_each_occurrence(|found| resolved.push(found.name.span()));
    assert!(plain.iter().map(Name::span).eq(resolved));
    assert!(plain.iter().all(|name| name != "sm_90" && name != "filter_mode"));
}

#[test]
fn references_say_who_names_what_and_why() {
    let tree = read(&module(
        ".func f() { ret; } .func a(); .alias a, f; .global .u64 t = f;
        .entry k() { .shared .b8 s; .reg .b64 p; ld.u64 p, [t]; l: .calltargets a; call p, l; }",
    ));
    let resolution = tree.resolve();
    let references = resolution.references();
    let said = references
        .iter()
        .map(|each| format!("{} {:?} {}", each.user.unwrap(), each.usage, each.used));
    let expected = [
        "a Listed f",
        "t Used f",
        "k Declared s",
        "k Used t",
        "k Declared l",
        "l Listed a",
        "k Called l",
    ];
    assert_eq!(said.collect::<Vec<_>>(), expected);
    let k = resolution.module_scope().lookup("k");
    let called = references.reach(k, |each| matches!(each.usage, Usage::Called | Usage::Listed));
    assert_eq!(called.iter().map(ToString::to_string).collect::<Vec<_>>(), ["k", "l", "a", "f"]);
}
