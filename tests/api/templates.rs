//! Templates: the checker, and the macros of `ptx-quote`. Their compile errors are in `tests/crates/compile-time`.

use std::ops::Range;

use ptx_instructions::template::{Hole, Shape, Template};
use ptx_instructions::{
    Diagnostic, Expr, Guard, Guarded, Instruction, Module, Name, Operand, Parameter, Space, Span,
    Spanned, Statement, Statements, StringLiteral, Type, Version, isa, parse, ptx,
};
use ptx_quote::{function, instruction, items, module, statements};

use crate::harness::{data, text_of};

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn flat(node: impl ToString) -> String {
    node.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn with_hole(shape: Shape, text: &str, place: Range<usize>, hole: Hole) -> Template {
    let mut template = Template::new(shape);
    template.text(&text[..place.start], Span::new(0..place.start));
    template.hole(hole, "#x", Span::new(place.clone()));
    template.text(&text[place.end..], Span::new(place.end..text.len()));
    template
}

/// The operands of an instruction, as the commas outside brackets part them.
fn operands(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let (mut found, mut start, mut depth) = (Vec::new(), within.start, 0);
    for (at, c) in text[within.clone()].char_indices().map(|(at, c)| (within.start + at, c)) {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        if depth == 0 && ",;".contains(c) {
            found.push(at - text[start..at].trim_start().len()..at);
            start = at + 1;
        }
    }
    found.retain(|place| !place.is_empty());
    found
}

#[test]
fn every_accepted_statement_passes_with_any_operand_or_modifier_as_a_hole() {
    // The listed differences from ptxas are refused without a hole too.
    let is_followed = |row: &support::Row| {
        parse(&row.module().0).is_ok_and(|module| !module.check().iter().any(Diagnostic::is_error))
    };
    let undocumented = support::rows("accept-undocumented").filter(is_followed);
    let rows = Vec::from_iter(
        ["accept", "accept-legacy", "reorder"]
            .into_iter()
            .flat_map(support::rows)
            .chain(undocumented),
    );
    let results = support::in_parallel(&rows, |row| {
        let text = row.statement;
        let read: Statements<Instruction> = text.parse().unwrap();
        let block = ptx_instructions::Block::from(read);
        let mut holes = Vec::new();
        for each in block.instructions() {
            let whole = each.instruction.span().range();
            let head = whole.start
                ..whole.start + text[whole.clone()].replace(" .", "_.").find([' ', ';']).unwrap();
            let dots = Vec::from_iter(
                text[head.clone()]
                    .match_indices('.')
                    .map(|(at, _)| head.start + at)
                    .chain([head.end]),
            );
            holes.extend(dots.windows(2).map(|pair| (pair[0]..pair[1], Hole::Modifier)));
            holes.extend(
                operands(text, head.end..whole.end).into_iter().map(|place| (place, Hole::Any)),
            );
        }
        let faults = holes.iter().filter_map(|(place, hole)| {
            let faults =
                with_hole(Shape::Statements, text, place.clone(), *hole).check::<Instruction>();
            let error = faults.into_iter().find(Diagnostic::is_error)?;
            Some(format!("{text} with a hole for {}: {error}", &text[place.clone()]))
        });
        (holes.len(), Vec::from_iter(faults))
    });
    let faults = Vec::from_iter(results.iter().flat_map(|(_, faults)| faults));
    assert!(results.iter().map(|(count, _)| count).sum::<usize>() > 4 * rows.len());
    assert!(faults.is_empty(), "{} faults: {:#?}", faults.len(), &faults[..faults.len().min(40)]);
}

#[test]
fn a_whole_module_passes_with_an_operand_as_a_hole() {
    let text = text_of(&data("../../examples/saxpy.ptx"));
    for operand in parse(&text).unwrap().instructions().flat_map(|each| each.operands()) {
        let faults = with_hole(Shape::Module, &text, operand.span().range(), Hole::Any)
            .check::<Instruction>();
        assert!(faults.is_empty(), "{operand}: {faults:?}");
    }
}

#[test]
fn a_template_is_held_only_to_the_version_and_target_that_it_is_given() {
    let mut template =
        with_hole(Shape::Instruction, "redux.sync.add.u32 d, a, 1;", 14..18, Hole::Modifier);
    let codes = |template: &Template| {
        Vec::from_iter(template.check::<Instruction>().iter().map(Diagnostic::code))
    };
    assert!(codes(&template).is_empty());
    let needs = template.requirements::<Instruction>().unwrap();
    assert_eq!(needs.targets().next(), Some(("sm_80", Version::new(7, 0))));
    assert_eq!(codes(template.clone().version(Version::new(6, 5))), ["needs-version"]);
    assert_eq!(codes(template.arch(&"sm_75".parse().unwrap())), ["needs-target"]);
}

#[test]
fn too_many_holes_of_unknown_kind_are_refused() {
    let mut template = Template::new(Shape::Statements);
    for _ in 0..1001 {
        template
            .text("pmevent ", Span::default())
            .hole(Hole::Any, "#x", Span::default())
            .text(";", Span::default());
    }
    assert_eq!(template.check::<Instruction>()[0].code(), "limit");
}

#[test]
fn each_kind_of_hole_takes_its_nodes() -> Result<(), Diagnostic> {
    let (ty, base, value) = (Type::F32, name("%rd1"), &name("%f2"));
    let store: Instruction = instruction!("st.global.#ty [#base+4], #value;")?;
    assert_eq!(store.to_string(), "st.global.f32 [%rd1+4], %f2;");

    let (some, none, p) = (Some(Space::Shared), None::<Space>, name("p"));
    assert_eq!(instruction!("ld.#some.u8 d, [a];")?.to_string(), "ld.shared.u8 d, [a];");
    assert_eq!(instruction!("ld.#none.u8 d, [a];")?.to_string(), "ld.u8 d, [a];");
    let (unless, always) = (Guard::unless(p.clone()), None::<Guard>);
    let guarded: Guarded<Instruction> = instruction!("@#unless ret;")?;
    assert_eq!(guarded.to_string(), "@!p ret;");
    assert_eq!(flat(statements!("@#p ret; @!#p ret; @#always ret;")?), "@p ret; @!p ret; ret;");

    let (n, negative, half, sum) = (3_usize, -8, 0.5_f32, "1 + 2".parse::<Expr>()?);
    assert_eq!(
        flat(statements!("mov.u32 %r#n, #sum * 2; ld.u8 d, [a+#negative]; mov.f32 f, #half;")?),
        flat(
            "mov.u32 %r3, (1 + 2) * 2; ld.u8 d, [a+-8]; mov.f32 f, 0f3F000000;"
                .parse::<Statements<Instruction>>()?
        )
    );

    let (label, r#type, pragma) = (name("again"), Type::B64, StringLiteral::new("nounroll")?);
    assert_eq!(
        flat(statements!(
            "#label: .pragma #pragma; .reg .#type #p<#n>; bra #label; // #nothing\n/* #nor_this */"
        )?),
        "again: .pragma \"nounroll\"; .reg .b64 p<3>; bra again;"
    );
    Ok(())
}

#[test]
fn lists_and_whole_modules_are_spliced() -> Result<(), Diagnostic> {
    let (registers, types) = ([name("a"), name("b")], vec![Type::F32, Type::S32]);
    let loads = [instruction!("ld.param.u32 a, [x];")?, instruction!("ld.param.u32 b, [y];")?];
    let params = [Parameter::new(Type::U32, name("x")), Parameter::new(Type::U32, name("y"))];
    let rest = statements!("st.global.v2.u32 [g], {#(#registers),*}; cvt.rn#(.#types)* a, b;")?;
    let (k, threads) = (name("k"), 128);
    let kernel = function!(
        ".entry #k(#(#params),*) .maxntid #threads { .reg .b32 #(#registers),*; #(#loads)* #rest }"
    )?;
    let (globals, version, target) =
        (items!(".global .align 8 .u32 g[#threads];")?, Version::new(8, 0), name("sm_80"));
    let whole =
        module!(".version #version .target #target .address_size 64 #(#globals)*\n#kernel")?;
    whole.validate()?;
    assert!(whole.check().is_empty(), "{whole}");
    assert_eq!(whole.instructions().count(), 4);
    assert_eq!(whole.kernel_facts()[0].param_bytes, 8);
    Ok(())
}

#[test]
fn what_depends_on_the_values_is_an_error_at_run_time() {
    let (ty, space, constant, many) = (Type::Pred, Space::Const, Operand::from(1), [1, 2, 3]);
    let errors = [
        instruction!("add.#ty d, a, b;").unwrap_err(),
        instruction!("st.#space.u32 [a], b;").unwrap_err(),
        instruction!("mov.u32 #constant, 1;").unwrap_err(),
        instruction!("st.v2.u32 [a], {#(#many),*};").unwrap_err(),
        statements!(".reg .#ty t; add.u32 t, t, 1;").unwrap_err(),
    ];
    insta::assert_snapshot!(errors.map(|error| format!("{error:?}\n")).concat());
}

#[test]
fn no_text_can_be_made_a_node() {
    assert!(Name::new("a; trap").is_err());
    assert!(StringLiteral::new("a\"; trap; .pragma \"").is_err());
    // Two values that meet do not run together into a comment or another operator.
    let (a, b) = (-1, -2);
    assert_eq!(instruction!("mov.s32 d, #a-#b;").unwrap(), "mov.s32 d, -1 - -2;".parse().unwrap());
}

#[ptx("acme.twice d;  d: .b32;")]
pub struct Twice;

#[ptx]
pub enum Acme {
    Twice(Twice),
    #[ptx(flatten)]
    Standard(Instruction),
}

#[test]
fn the_results_go_into_a_set_of_a_vendor() -> Result<(), Diagnostic> {
    let one: Acme = instruction!("ret;")?.into();
    let some: Statements<Acme> = statements!("{ @p ret; }")?.into_set();
    let whole: Module<Acme> = module!(".version 8.0 .target sm_80 .entry k() { ret; }")?.into_set();
    assert_eq!(
        (flat(one), flat(some), whole.instructions().count()),
        ("ret;".to_owned(), "{ @p ret; }".to_owned(), 1)
    );

    let (r, node) = (name("r"), Twice::new(name("s")));
    let own = statements!(
        set = Acme,
        crate = ::ptx_instructions,
        "acme.twice #r; #node not.b32 #r, #r;"
    )?;
    let is_ours = |each: &Statement<Acme>| {
        matches!(each.as_instruction().unwrap().instruction, Acme::Twice(_))
    };
    assert_eq!(Vec::from_iter(own.0.iter().map(is_ours)), [true, true, false]);
    assert_eq!(statements!(set = Acme, "acme.twice [#r];").unwrap_err().code(), "operand-kind");
    Ok(())
}

mod included {
    ptx_quote::include_ptx!("../data/launch.ptx");
}

mod for_ampere {
    ptx_quote::include_ptx!("../data/launch.ptx", arch = "sm_80");
}

mod for_hopper {
    ptx_quote::include_ptx!(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/launch.ptx"),
        arch = "sm_90"
    );
}

#[test]
fn an_included_kernel_writes_its_parameter_buffer() {
    assert_eq!(included::PTX, text_of(&data("launch.ptx")));
    assert_eq!(
        (included::mixed::NAME, included::fn_::NAME, included::a_b::NAME),
        ("mixed", "fn", "a$b")
    );
    let arguments = included::mixed::Args {
        param_0: -2,
        param_1: 1.0,
        param_2: [1, 2, 3],
        type_: 0x3c00,
        param_4: [7, 8],
    };
    let expected = [
        [0xfe, 0, 0, 0, 0, 0, 0, 0],
        1.0_f64.to_le_bytes(),
        [1, 2, 3, 0, 0, 0x3c, 0, 0],
        [7, 0, 0, 0, 8, 0, 0, 0],
    ];
    assert_eq!(arguments.to_bytes(), expected.concat()[..]);
    assert_eq!(included::fn_::Args {}.to_bytes(), [0_u8; 0]);
    // The constant bank of sm_90 puts an alignment of 64 elsewhere.
    let (small, wide) = (1, [9; 4]);
    assert_eq!(for_ampere::a_b::Args { small, wide }.to_bytes()[32..], wide);
    assert_eq!(for_hopper::a_b::Args { small, wide }.to_bytes()[48..], wide);
}

#[test]
fn an_included_kernel_gives_a_pointer_for_each_parameter() {
    let mut args = included::a_b::Args { small: 1, wide: [9; 4] };
    let fields = [(&raw mut args.small).cast(), (&raw mut args.wide).cast()];
    assert_eq!(*args.pointers(), fields);
    assert!(included::fn_::Args {}.pointers().is_empty());

    // The texture has a number among the parameters, but no value.
    let mut args = included::textured::Args { n: 1 };
    let field = (&raw mut args.n).cast();
    assert_eq!(args.pointers()[1..], [field]);
}

#[test]
fn a_repetition_runs_its_body_for_each_element() -> Result<(), Diagnostic> {
    let (rs, step) = ([Name::new("a")?, Name::new("b")?], 4);
    let rows = [vec![1, 2], vec![3, 4]];
    let body = statements!(
        "#(add.u32 #rs, #rs, #step; st.v2.u32 [p+#at], {#(#rows + #step),*};)*",
        at = (0..2).map(|n| 8 * n)
    )?;
    let expected = "add.u32 a, a, 4; st.v2.u32 [p+0], {1+4, 2+4}; add.u32 b, b, 4; st.v2.u32 [p+8], {3+4, 4+4};";
    assert_eq!(body, expected.parse()?);
    let kernel = function!(".entry k(#(.param .u64 #rs),*) { ret; }")?;
    assert_eq!(kernel, ".entry k(.param .u64 a, .param .u64 b) { ret; }".parse()?);
    let error = statements!("#(mov.u32 #rs, #n;)*", n = 0..3).unwrap_err();
    assert_eq!(error.message(), "`#n` has 3 elements and `#rs` has 2, but they repeat together");
    Ok(())
}

#[test]
fn holes_take_arguments_flags_and_optional_statements() -> Result<(), Diagnostic> {
    let add: isa::Add = "add.f32 x, y, z;".parse()?;
    for (ftz, first, expected) in [
        (true, Some(&add), "add.f32 x, y, z; sub.ftz.f32 y, x, 1.0;"),
        (false, None, "sub.f32 y, x, 1.0;"),
    ] {
        assert_eq!(
            statements!("#first sub.#ftz.f32 #d, #a, 1.0;", d = add.a, a = add.d)?,
            expected.parse()?
        );
    }
    assert_eq!(
        statements!(".loc 1 2 3 #add @%p #add")?,
        ".loc 1 2 3 add.f32 x, y, z; @%p add.f32 x, y, z;".parse()?
    );
    assert_eq!(statements!("#add ret;")?.0.len(), 2);
    let kernel = function!(".entry k() { ret; }")?;
    assert_eq!(
        ptx_quote::module!(".version 8.0 .target sm_80 .address_size 64 #kernel")?
            .kernels()
            .count(),
        1
    );
    Ok(())
}
