//! Structs with written fields, whose types decide.

use std::borrow::Cow;

use ptx_instructions::{
    Address, Expr, Integer, Modifier, Name, Operand, OperandType, Scope, Span, Spanned, Type,
    Vector, ptx,
};
use serde::{Deserialize, Serialize};

use crate::{read, refusal};

#[ptx]
#[derive(Default, PartialOrd)]
enum Policy {
    #[default]
    WriteBack,
    #[ptx(".L2::stream")]
    Stream,
}

/// Implements the public trait by hand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Lanes(usize);

impl Modifier for Lanes {
    const WORDS: &'static [&'static str] = &[".x1", ".x2", ".x4"];

    fn from_index(index: usize) -> Option<Self> {
        (index < 3).then(|| Self(1 << index))
    }

    fn index(&self) -> usize {
        self.0.ilog2() as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Even(i64);

impl OperandType for Even {
    const EXPECTED: &'static str = "an even number";

    fn from_operand(operand: Operand) -> Option<Self> {
        operand.as_integer().filter(|value| value % 2 == 0).map(Self)
    }

    fn to_operand(&self) -> Cow<'_, Operand> {
        Cow::Owned(self.0.into())
    }
}

#[ptx("acme.put{.scope}.policy{.sat}.lanes.type [to], data, step{, tag}; .type = { .u32, .f32 };")]
struct Put {
    scope: Option<Scope>,
    policy: Policy,
    sat: bool,
    lanes: Lanes,
    r#type: Type,
    to: Address,
    data: Vector,
    step: Even,
    tag: Option<Name>,
}

const PUT: &str = "acme.put.gpu.L2::stream.sat.x4.f32 [%rd1], {%f1, %f2}, 6, %r1;";

#[test]
fn field_types_decide() {
    let put: Put = read(PUT);
    assert_eq!(
        (put.scope, put.policy, put.sat, put.r#type),
        (Some(Scope::Gpu), Policy::Stream, true, Type::F32)
    );
    assert_eq!(
        (put.lanes, put.step, put.data.elements.len(), put.tag.as_deref()),
        (Lanes(4), Even(6), 2, Some("%r1"))
    );
    assert!(Policy::default() < Policy::Stream);

    let refused = |old: &str, new: &str| refusal::<Put>(&PUT.replace(old, new));
    assert!(refused(", 6", ", 7").ends_with("must be an even number, found 7"));
    assert!(refused("%r1", "1").ends_with("must be a name, found 1"));
    assert!(refused("{%f1, %f2}", "%f1").ends_with("must be a vector in braces, found %f1"));
    assert!(refused(".f32", ".f64").starts_with("unknown modifier .f64"));
}

#[test]
fn types_without_serde_are_stored_as_their_text_would_be() {
    let put: Put = read(PUT);
    let json = serde_json::to_string(&put).unwrap();
    assert!(json.contains(r#""lanes":".x4""#));
    assert_eq!(serde_json::from_str::<Put>(&json).unwrap(), put);
    let error = serde_json::from_str::<Put>(&json.replace(r#""magnitude":6"#, r#""magnitude":7"#))
        .unwrap_err();
    assert!(error.to_string().starts_with("`step` must be an even number"));
}

#[test]
fn a_field_type_chooses_between_lines() {
    #[ptx("acme.jump label; acme.jump distance;")]
    struct Jump {
        label: Option<Name>,
        distance: Option<Expr>,
    }
    assert!(read::<Jump>("acme.jump L1;").label.is_some());
    assert!(read::<Jump>("acme.jump 4 * 2;").distance.is_some());
}

#[test]
fn derives_and_serde_attributes_survive() {
    #[ptx("acme.nap{.deep} time;")]
    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(rename_all = "UPPERCASE")]
    struct Nap {
        #[serde(rename = "sound")]
        deep: bool,
        time: Integer,
        #[serde(skip)]
        span: Span,
    }
    #[ptx]
    enum Set {
        Nap(Nap),
    }
    let set: Set = read("acme.nap.deep 5;");
    let json = serde_json::to_value(&set).unwrap();
    assert_eq!(json["Nap"].as_object().unwrap().keys().collect::<Vec<_>>(), ["TIME", "sound"]);
    assert_eq!(serde_json::from_value::<Set>(json).unwrap(), set);
}

#[test]
fn spanned_is_derived_for_a_users_nodes() {
    #[derive(Spanned)]
    struct Own<T> {
        _note: T,
        span: Span,
    }
    #[derive(Spanned)]
    enum Node<T> {
        Own(Own<&'static str>),
        Pair { first: T, rest: Vec<T> },
        Empty,
    }
    let Operand::Vector(vector) = "{a, bb, ccc}".parse().unwrap() else { panic!() };
    let pair =
        Node::Pair { first: vector.elements[0].clone(), rest: vector.elements[1..].to_vec() };
    assert_eq!(pair.span().range(), 1..11);
    assert_eq!(Node::<Operand>::Own(Own { _note: "", span: Span::new(3..5) }).span().range(), 3..5);
    assert!(Node::<Operand>::Empty.span().is_empty());
}
