//! Resolved operands, calls and frames. Where ptxas decides, the values are those in its machine code.

use ptx_instructions::resolved::{Resolved, Special};
use ptx_instructions::{Comparison, InstructionSet, Memory, Modifier, Relation, Type, isa};

use crate::harness::{module, read};

const ITEMS: &str = "
.shared .u32 sh[4];
.const .v2 .u32 cv[2];
.extern .shared .f32 dynamic[];
.func (.param .f32 r) id(.param .f32 v, .reg .s16 n) { ret; }
.func (.param .f32 r) same(.param .f32 v, .reg .s16 n);
.alias same, id;
.global .u64 table[1] = {id};";

fn shown(resolved: &Resolved<'_>) -> String {
    let all = |elements: &[Resolved<'_>]| elements.iter().map(shown).collect::<Vec<_>>().join(" ");
    match resolved {
        Resolved::Register(it) | Resolved::Special(_, it) => {
            let part = it
                .component
                .map(|at| format!("[{at}]"))
                .or(it.selector.as_ref().map(|word| format!(".{word}")));
            let addend = if it.addend == 0 { String::new() } else { format!("+{}", it.addend) };
            format!(
                "{}{}{}{addend}",
                if it.is_negated { "~" } else { "" },
                it.symbol,
                part.unwrap_or_default()
            )
        }
        Resolved::Constant(bits) => format!("{bits:#x}"),
        Resolved::Address(it) | Resolved::Variable(it) => {
            let variable = it.variable.map(|variable| format!("{variable}+"));
            let register = it.register.map(|register| format!("{register}*{}+", it.scale));
            let space = if let Memory::Space(space) = it.memory { space.word() } else { "" };
            let kind = if matches!(resolved, Resolved::Address(_)) { "at" } else { "of" };
            format!(
                "{kind}{space}:{}{}{}",
                variable.unwrap_or_default(),
                register.unwrap_or_default(),
                it.offset
            )
        }
        Resolved::Vector(elements) => format!("{{{}}}", all(elements)),
        Resolved::List(elements) => format!("({})", all(elements)),
        other => format!("{other:?}"),
    }
}

#[test]
fn each_kind_of_operand_resolves() {
    for (statement, expected) in [
        ("ld.u32 a, [sh];", "a, at.shared:sh+0"),
        ("ld.u32 a, [p+-4];", "a, at:p*1+-4"),
        ("ld.const.u32 a, cv[1];", "a, at.const:cv+4"),
        ("st.shared.u32 sh[a+1], 0x1ffffffff;", "at.shared:sh+a*4+4, 0xffffffff"),
        ("ld.shared.f32 x, dynamic[3];", "x, at.shared:dynamic+3"),
        ("mov.u64 p, sh[2];", "p, of.shared:sh+8"),
        ("cvta.const.u64 p, cv+3;", "p, of.const:cv+3"),
        ("ld.global.v2.u32 v, [p];", "{v[0] v[1]}, at.global:p*1+0"),
        ("st.global.v2.f32 [p], {1.5, x};", "at.global:p*1+0, {0x3fc00000 x}"),
        ("mov.b64 {_, v.y}, p;", "{Sink v[1]}, p"),
        ("add.u32 a, a+4, -1;", "a, a+4, 0xffffffff"),
        ("mov.u32 a, %tid.z;", "a, %tid[2]"),
        ("vmad.s32.s32.s32 a, -a.h1, a.b0, a;", "a, ~a.h1, a.b0, a"),
        ("setp.eq.and.f64 t, 1.0, 0d0000000000000001, !t;", "t, 0x3ff0000000000000, 0x1, ~t"),
        ("L: bra L;", "Label(Label(L))"),
        (
            "{ .param .f32 r; call (r), id, (1.5, -2); }",
            "(of.param:r+0), Function(Function(id)), (0x3fc00000 0xfffe)",
        ),
        ("call (x), p, (1.5, 1), table;", "(x), p, (0x3fc00000 0x1), of.global:table+0"),
        (
            "T: .calltargets id; call (_), p, (1.5, 1), T;",
            "(Sink), p, (0x3fc00000 0x1), Targets(CallTargets(T))",
        ),
        (
            "P: .callprototype _ (.param .f64 _); call p, (1.5), P;",
            "p, (0x3ff8000000000000), Targets(CallPrototype(P))",
        ),
    ] {
        let registers = ".reg .b32 a; .reg .b64 p; .reg .f32 x; .reg .pred t; .reg .v2 .u32 v;";
        let tree = read(&module(&format!("{ITEMS} .entry k() {{ {registers} {statement} }}")));
        let resolution = tree.resolve();
        let (last, names) = resolution.statements(tree.kernels().next().unwrap()).last().unwrap();
        let operands = last
            .as_instruction()
            .unwrap()
            .operands()
            .map(|each| shown(&each.resolve(names).unwrap()));
        assert_eq!(operands.collect::<Vec<_>>().join(", "), expected, "{statement}");
    }
}

#[test]
fn a_field_leads_to_its_argument() {
    let setp: isa::Setp = "setp.lt.u16 p|q, a, a;".parse().unwrap();
    let fields = [&setp.b, &setp.a, setp.q.as_ref().unwrap()]
        .map(|field| setp.argument(field).field().unwrap());
    assert_eq!(fields, ["b", "a", "q"]);
    assert!(std::panic::catch_unwind(|| setp.argument(&setp.a.clone()).role()).is_err());
}

#[test]
fn a_symbol_leads_to_what_defines_it() {
    let tree = read(&module(&format!(
        "{ITEMS} .entry k() {{ .reg .f32 x; {{ {{}} L: }} {{ ret; L: call (x), same, (x, 1); }} }}"
    )));
    let (resolution, kernel) = (tree.resolve(), tree.kernels().next().unwrap());
    let (last, names) = resolution.statements(kernel).last().unwrap();
    let [id, same, label, envreg] =
        ["id", "same", "L", "%envreg7"].map(|name| names.lookup(name).unwrap());
    assert_eq!((resolution.alias_target(same), resolution.alias_target(id)), (Some(id), None));
    assert!(resolution.function(id).unwrap().body.is_some() && resolution.owner(id).is_none());
    let (position, statement) = resolution.statement(label).unwrap();
    assert!(position == 6 && std::ptr::eq(statement, kernel.walk().nth(6).unwrap()));
    assert_eq!(envreg.special(), Some(Special::Envreg(7)));
    let call = last.as_instruction().unwrap().call(names).unwrap().unwrap();
    let owners: Vec<_> = call
        .bindings()
        .map(|each| &resolution.owner(each.parameter.unwrap()).unwrap().name)
        .collect();
    assert_eq!(owners, ["id"; 3]);
}

#[test]
fn a_frame_has_a_place_for_everything_of_its_function() {
    let body = ".reg .v2 .u32 v<3>; .local .align 16 .u8 a<2>; .shared .u32 s; { .param .u32 arg; .reg .pred p; ret; }";
    let tree = read(&module(&format!(
        ".entry k(.param .u64 n) {{ {body} }} .func f(.param .u16 n, .reg .u32 m) {{ {body} }}"
    )));
    let resolution = tree.resolve();
    let facts = tree.functions().map(|function| {
        let (frame, (_, names)) =
            (resolution.frame(function), resolution.statements(function).last().unwrap());
        let offsets = ["n", "a1", "arg", "s"].map(|name| frame.offset(names.lookup(name).unwrap()));
        let numbers = ["v2", "p"].map(|name| frame.register(names.lookup(name).unwrap()).unwrap());
        (offsets, frame.size(), frame.align(), numbers, frame.register_count())
    });
    let expected = [
        ([None, Some(16), Some(20), None], 24, 16, [4, 6], 7),
        ([Some(0), Some(32), Some(36), None], 40, 16, [5, 7], 8),
    ];
    assert_eq!(facts.collect::<Vec<_>>(), expected);
}

#[test]
fn the_tables_of_types_and_comparisons_agree_with_their_names() {
    for ty in Type::WORDS.iter().map(|word| Type::from_word(word).unwrap()) {
        let (element, lanes) =
            ty.word().split_once('x').filter(|_| ty != Type::Texref).unwrap_or((ty.word(), "1"));
        assert_eq!(ty.lanes().to_string(), lanes.split('_').next().unwrap(), "{ty}");
        assert_eq!(ty.element(), Type::from_word(element.trim_end_matches("p4")), "{ty}");
        if let [_, exponent, b'm', mantissa, ..] = element.trim_start_matches(['.', 'u']).as_bytes()
            && element.contains('e')
            && exponent.is_ascii_digit()
        {
            assert_eq!(
                ty.exponent_bits().zip(ty.mantissa_bits()),
                Some((u32::from(exponent - b'0'), u32::from(mantissa - b'0')))
            );
        }
    }
    assert_eq!(
        [Type::F16x2, Type::Bf16, Type::F64, Type::S32].map(Type::mantissa_bits),
        [Some(10), Some(7), Some(52), None]
    );
    let facts = [Comparison::Lo, Comparison::Geu, Comparison::Nan]
        .map(|each| (each.relation(), each.is_unordered()));
    assert_eq!(
        facts,
        [(Relation::Less, false), (Relation::GreaterOrEqual, true), (Relation::Never, true)]
    );
}
