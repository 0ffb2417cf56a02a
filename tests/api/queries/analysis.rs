//! What an instruction tells about itself.

use ptx_instructions::isa::Ld;
use ptx_instructions::{
    Access, Flow, Guarded, Instruction, InstructionSet, Memory, Name, Operand, Role, Scope, Space,
    Type, Unknown, ptx,
};

#[ptx]
enum Tolerant {
    #[ptx(flatten)]
    Standard(Instruction),
    #[ptx(unknown)]
    Other(Unknown),
}

fn read(text: &str) -> Guarded<Tolerant> {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn joined(names: impl Iterator<Item = Name>) -> String {
    names.map(|name| name.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_words_of_the_head() {
    let load = read("ld.u32.gpu.global.acquire a, [b];");
    assert_eq!((load.opcode(), &*load.mnemonic()), ("ld", "ld"));
    assert!(load.modifiers().eq([".acquire", ".gpu", ".global", ".u32"]));
    assert_eq!((load.modifier(), load.modifier()), (Some(Space::Global), Some(Scope::Gpu)));
    assert_eq!(read("ld.u32 a, [b];").modifier::<Space>(), None);
    assert_eq!(read("cvt.u64.u32 a, b;").modifier(), Some(Type::U64));

    let product = read("mul.lo.s32 a, b, c;");
    assert_eq!((product.opcode(), &*product.mnemonic()), ("mul", "mul.lo"));
    assert!(product.modifiers().eq([".lo", ".s32"]));

    let unknown = read("fold.up .shared.b32 a;");
    assert_eq!((unknown.opcode(), unknown.modifier()), ("fold", Some(Space::Shared)));
    assert!(unknown.modifiers().eq([".up", ".shared", ".b32"]));
}

#[test]
fn operands_have_fields_and_roles() {
    let sum = read("add.s32 x, y, 1;");
    let operands: Vec<_> =
        sum.operands().map(|each| (each.field().unwrap(), each.role(), each.to_string())).collect();
    assert_eq!(
        operands,
        [
            ("d", Role::Write, "x".into()),
            ("a", Role::Read, "y".into()),
            ("b", Role::Read, "1".into())
        ]
    );
}

#[test]
fn names_read_and_written() {
    for (text, reads, writes) in [
        ("@!p add.s32 d, a, a;", "p a a", "d"),
        ("st.global.v2.f32 [base+8], {x, y};", "base x y", ""),
        ("ld.global.u32 d, table[i+1];", "table i", "d"),
        ("setp.lt.and.s32 p|q, a, 1, !c;", "a c", "p q"),
        ("mov.b64 {lo, _}, wide;", "wide", "lo"),
        ("mov.u32 d, %tid.x;", "%tid", "d"),
        ("mov.u64 d, table+4;", "table", "d"),
        ("mov.f32 v.x, a;", "v a", "v"),
        ("vadd.s32.s32.s32.sat d.b0, a.h1, b, c;", "a b c", "d"),
        ("tex.1d.v4.f32.s32 {a, b, c, d}|p, [t, {x}];", "t x", "a b c d p"),
        ("call (r), f, (x, 1);", "f x", "r"),
        ("call (r), pointer, (x), prototype;", "pointer x", "r"),
        ("@p bra done;", "p", ""),
        ("brx.idx i, list;", "i", ""),
        ("bar.sync id, 32;", "id", ""),
        (
            "wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {d0, d1}, a, b, p, 1, 1, 0, 0;",
            "d0 d1 a b p",
            "d0 d1",
        ),
        ("@p fold.b32 d|q, {x, 1}, [base], !c, 4;", "p d q x base c", "d q x"),
        ("fold.2d d, [handle, {x, y}];", "d handle x y", "d x y"),
    ] {
        let instruction = read(text);
        assert_eq!(
            (&*joined(instruction.reads()), &*joined(instruction.writes())),
            (reads, writes),
            "{text}"
        );
    }
}

#[test]
fn memory_accesses() {
    use Access::{Atomic, Load, Store};
    let [global, shared] = [Space::Global, Space::Shared].map(Memory::Space);
    let cases: [(&str, &[_]); 11] = [
        ("ld.global.v4.f32 {a, b, c, d}, [p+16];", &[(Load, global, Some(16), "[p+16]")]),
        ("ld.u8 a, [p];", &[(Load, Memory::Generic, Some(1), "[p]")]),
        ("st.shared.b64 [p], a;", &[(Store, shared, Some(8), "[p]")]),
        ("atom.global.cas.b32 d, [p], a, b;", &[(Atomic, global, Some(4), "[p]")]),
        ("red.add.noftz.f16x2 [p], a;", &[(Atomic, Memory::Generic, Some(4), "[p]")]),
        (
            "cp.async.ca.shared.global [to], [from], 8;",
            &[(Store, shared, Some(8), "[to]"), (Load, global, Some(8), "[from]")],
        ),
        ("sust.b.1d.b32.trap [s, {x}], {a};", &[(Store, Memory::Surface, Some(4), "[s]")]),
        ("prefetch.global.L2 [p];", &[]),
        ("cvta.global.u64 a, p;", &[]),
        ("add.s32 a, b, c;", &[]),
        ("fold.global a, [p];", &[(Access::Unknown, Memory::Unknown, None, "[p]")]),
    ];
    for (text, expected) in cases {
        let found = read(text)
            .memory_accesses()
            .map(|each| (each.kind, each.memory, each.bytes, each.address.to_string()))
            .collect::<Vec<_>>();
        let found: Vec<_> = found
            .iter()
            .map(|(kind, memory, bytes, address)| (*kind, *memory, *bytes, &**address))
            .collect();
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn a_width_in_a_register_is_given_as_an_operand() {
    let copy = read("cp.async.bulk.global.shared::cta.bulk_group [to], [from], n;");
    let sizes: Vec<_> =
        copy.memory_accesses().map(|each| (each.bytes, each.size.unwrap().to_string())).collect();
    assert_eq!(sizes, [(None, "n".to_owned()), (None, "n".to_owned())]);
}

#[test]
fn control_flow() {
    for (text, flow, falls_through, targets) in [
        ("add.s32 a, b, c;", Flow::Next, true, ""),
        ("bra.uni top;", Flow::Branch, false, "top"),
        ("@p bra top;", Flow::Branch, true, "top"),
        ("brx.idx i, list;", Flow::Branch, false, "list"),
        ("call (r), pointer, (x), prototype;", Flow::Call, true, "pointer"),
        ("ret;", Flow::Return, false, ""),
        ("exit;", Flow::Exit, false, ""),
        ("trap;", Flow::Exit, false, ""),
        ("hop.far i, top, 4;", Flow::Unknown, true, "i top"),
    ] {
        let found = read(text);
        assert_eq!(
            (found.flow(), found.falls_through(), &*joined(found.targets())),
            (flow, falls_through, targets),
            "{text}"
        );
    }
}

#[test]
fn a_declaration_without_facts_gets_safe_defaults() {
    #[ptx("acme.poke a, [b];")]
    struct Poke;
    #[ptx("acme.jump to;  flow branch;")]
    struct Jump;

    let poke: Poke = "acme.poke x, [y];".parse().unwrap();
    assert!(poke.writes().eq(["x"]) && poke.reads().eq(["y"]));
    assert_eq!(poke.memory_accesses().next().unwrap().kind, Access::Unknown);
    let constant: Poke = "acme.poke 4, [y];".parse().unwrap();
    assert_eq!(constant.operands().next().unwrap().role(), Role::Read);
    let jump: Jump = "acme.jump top;".parse().unwrap();
    assert_eq!((&*joined(jump.targets()), &*joined(jump.writes())), ("top", ""));
}

#[test]
fn operands_are_replaced_all_or_none() {
    let mut load = read("@p ld.u32 a, [b];");
    let error = load.replace_operands(|_| Some(Name::new("x").unwrap().into())).unwrap_err();
    assert_eq!(error.message(), "`a` holds an address, not `x`");
    assert_eq!(load.to_string(), "@p ld.u32 a, [b];");

    load.replace_operands(|each| (each.field() == Some("a")).then(|| "[c+4]".parse().unwrap()))
        .unwrap();
    assert_eq!(load.to_string(), "@p ld.u32 a, [c+4];");

    let mut unknown = read("fold a|p, [t, b];");
    unknown.replace_operands(|each| (each.as_name()? == "b").then_some(Operand::from(2))).unwrap();
    assert_eq!(unknown.to_string(), "fold a|p, [t, 2];");
}

#[test]
fn a_value_that_no_line_has_loses_no_name() {
    let mut load: Ld = "ld.u32 a, [b];".parse().unwrap();
    load.ty = Type::Texref;
    assert_eq!((load.opcode(), load.modifier()), ("ld", Some(Type::Texref)));
    assert!(load.reads().eq(["a", "b"]) && load.writes().eq(["a"]));
    assert!(load.validate().is_err());
}
