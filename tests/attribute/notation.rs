//! What each part of the notation means.

use ptx_instructions::{Fields, InstructionSet, Modifier, Name, Space, Type, ptx};

use crate::{read, refusal};

#[test]
fn the_usual_name_of_a_set_is_a_word_once_a_set_holds_it() {
    #[ptx("acme.op{.word} d;  .word = { .scope };")]
    struct Op;
    assert_eq!(read::<Op>("acme.op.scope %r1;").word, Some(OpWord::Scope));
    assert!(refusal::<Op>("acme.op.gpu %r1;").starts_with("unknown modifier .gpu"));
}

#[test]
fn words_of_one_class_keep_their_order() {
    #[ptx("acme.cvt{.rn}.f16.f32.shared.global d;")]
    struct Literals;
    #[ptx("acme.mix.first.second d; .first = { .x }; .second = { .x, .y };")]
    struct Overlapping;
    let reordered: Literals = "acme.cvt.shared.f16.global.f32.rn %r1;".parse().unwrap();
    assert_eq!(reordered.to_string(), "acme.cvt.rn.f16.f32.shared.global %r1;");
    assert!(
        refusal::<Literals>("acme.cvt.f32.f16.shared.global %r1;").contains("has .f32 before .f16")
    );
    assert!(
        refusal::<Literals>("acme.cvt.f16.f32.global.shared %r1;")
            .contains("has .global before .shared")
    );
    assert_eq!(refusal::<Overlapping>("acme.mix.y.x %r1;"), ".x must come before .y");
}

#[test]
fn a_blank_ends_the_name() {
    #[ptx("acme.mode .fast.u32 d; .mode = { .lo, .hi };")]
    struct Op;
    assert_eq!(
        "acme.hi .u32 /* c */ .fast %r1;".parse::<Op>().unwrap().to_string(),
        "acme.hi.fast.u32 %r1;"
    );
    for text in ["acme.u32.hi.fast %r1;", "acme .hi.fast.u32 %r1;"] {
        assert!(refusal::<Op>(text).starts_with(".hi is part of the name acme.hi"), "{text}");
    }
    assert_eq!(Op::syntax().next().unwrap().mnemonics(), ["acme.lo", "acme.hi"]);
}

#[test]
fn literals_and_subsets_fill_the_first_free_set() {
    #[ptx(
        "
        acme.cvt.f16.f32 d;
        acme.cvt.small.{f16, f32} d;
        .dtype: Type = { .f16, .small };
        .atype: Type = { .f16, .f32 };
        .small = { .u8, .s8 };
    "
    )]
    struct Cvt;
    let types = |text| {
        let cvt: Cvt = read(text);
        (cvt.dtype, cvt.atype)
    };
    assert_eq!(types("acme.cvt.f16.f32 %r1;"), (Type::F16, Type::F32));
    assert_eq!(types("acme.cvt.s8.f16 %r1;"), (Type::S8, Type::F16));
    assert!("acme.cvt.f16.f16 %r1;".parse::<Cvt>().is_err());
}

#[test]
fn patterns_expand() {
    #[ptx("acme.op.shape{.shared{::cta}}{.hi,.lo}; .shape = { .m{8..=24 by 8}k{1, 2} };")]
    struct Op;
    assert_eq!(OpShape::WORDS, [".m8k1", ".m8k2", ".m16k1", ".m16k2", ".m24k1", ".m24k2"]);
    let op: Op = read("acme.op.m16k2.shared::cta.lo;");
    assert_eq!((op.shared, op.hi_or_lo), (Some(OpShared::SharedCta), Some(OpHiOrLo::Lo)));
}

#[test]
fn optional_groups_are_all_or_nothing() {
    #[ptx(
        "acme.op{.sem.scope} w{|p{, v}}, [a, {b,} c], 16; .sem = { .acquire }; .scope = { .cta, .cluster };"
    )]
    struct Op;
    let op: Op = read("acme.op.acquire.cta x|y, z, [t, s, {u}], 16;");
    assert!(op.p.is_some() && op.v.is_some() && op.b.is_some());
    assert!(read::<Op>("acme.op x, [t, u], 16;").b.is_none());
    assert_eq!(
        refusal::<Op>("acme.op.acquire x, [t, u], 16;"),
        ".acquire needs a scope: .cta or .cluster"
    );
    assert!("acme.op x, z, [t, u], 16;".parse::<Op>().is_err());
    assert!(refusal::<Op>("acme.op x, [t, u], 8;").ends_with("must be 16, found 8"));
}

#[test]
fn facts_narrow_operands() {
    #[ptx(
        "
        acme.op{.vec}.type d, {-}a{.sel}, n, [p];
        .vec = { .v2, .v4 };
        .type: Type = { .u32, .f32, .f16 };
        .sel = { .h[0-1][0-1] };
        d: .type[.vec * 2] sink;
        a: .type;
        n: .u32 const in {1, 8..=32 by 8};
        p: load in .global;
    "
    )]
    struct Op;
    read::<Op>("acme.op.v2.f32 {a, _, c, d}, -e.h10, 3 * 8, [f+-4];");
    let refused = |text: &str| refusal::<Op>(&format!("acme.op.f32 {text};"));
    assert!(refused("{a, b, c}, e, 1, [f]").ends_with("must be a vector of length 2, found 3"));
    assert!(refused("{a, 1.0}, e, 1, [f]").contains("must be a vector of registers"));
    assert!(refused("{a, b}, 1, 1, [f]").contains("a register or a float"));
    assert!(refused("{a, b}, e.h20, 1, [f]").contains("takes the selector"));
    assert!(refused("{a, b}, %tid.x, 1, [f]").contains("special register"));
    assert!(
        refused("{a, b}, e, 12, [f]").ends_with("must be 1 or 8 to 32 in steps of 8, found 12")
    );
    assert!(refused("{a, b}, e, r, [f]").ends_with("must be a constant, found r"));
    assert!(refused("{a, b}, e, 1, [16]").contains("only .local"));
    assert!(refusal::<Op>("acme.op.f16 {a, b}, 1.0, 1, [f];").contains("must be a register"));
}

fn even(fields: &Fields<'_>) -> Result<(), String> {
    match fields.operand("n").and_then(|n| n.as_integer()) {
        Some(n) if n % 2 != 0 && !fields.has(".odd") => Err(format!("{n} is odd")),
        _ => Ok(()),
    }
}

#[ptx(
    "
    acme.op{.space}{.hint}{.mask}{.odd} d{, policy}{, bits}, n;
    .space: Space = { .global, .shared };
    where .hint iff policy;
    where .mask iff bits;
    where .hint needs .global;
    where .odd excludes n in 0..=2;
    where even();
"
)]
struct Ruled;

#[ptx("acme.copy d, size; size = { 4, 8 };")]
struct Copied;

#[ptx("size = { 4, 8 }; acme.copy d, size;")]
struct SetFirst;

#[test]
fn a_set_of_numbers_limits_the_operand_of_its_name() {
    assert_eq!(read::<Copied>("acme.copy a, 8;").size.as_integer(), Some(8));
    assert!(refusal::<Copied>("acme.copy a, 5;").ends_with("must be 4 or 8, found 5"));
    assert!(refusal::<SetFirst>("acme.copy a, 5;").ends_with("must be 4 or 8, found 5"));
}

#[test]
fn rules_choose_among_optional_operands() {
    let masked: Ruled = read("acme.op.mask a, b, 2;");
    assert_eq!((masked.policy, masked.bits.is_some()), (None, true));
    assert!(read::<Ruled>("acme.op.global.hint a, b, 2;").policy.is_some());
    assert_eq!(refusal::<Ruled>("acme.op.global.hint a, 2;"), ".hint needs the operand `policy`");
    assert_eq!(refusal::<Ruled>("acme.op.shared.hint a, b, 2;"), ".hint needs .global");
    assert_eq!(refusal::<Ruled>("acme.op.odd a, 1;"), ".odd cannot be combined with `n` as 0 to 2");
    assert_eq!(refusal::<Ruled>("acme.op a, 3;"), "3 is odd");
    read::<Ruled>("acme.op.odd a, 3;");
}

#[test]
fn a_built_value_equals_the_parsed_one_and_is_validated() {
    let mut built = Ruled::new(Name::new("a").unwrap(), 2);
    assert_eq!(built, read("acme.op a, 2;"));
    built.hint = true;
    assert!(built.validate().unwrap_err().message().starts_with(".hint needs"));

    // No line has this space. The text still shows every field.
    built.space = Some(Space::Local);
    assert_eq!(built.to_string(), "acme.op.local.hint a, 2;");
    assert_eq!(built.validate().unwrap_err().code(), "unknown-modifier");
}

#[test]
fn validate_refuses_a_value_that_reads_back_as_another() {
    #[ptx("acme.op a{, b}{, c};")]
    struct Op;
    let mut op = Op::new(1);
    op.c = Some(2.into());
    assert_eq!(
        op.validate().unwrap_err().message(),
        "`acme.op 1, 2;` would read back as another instruction"
    );
}

#[test]
fn opcodes_can_be_a_set() {
    #[ptx("vop.u32 d{, c}; vop = { vadd, vsub }; where c needs vadd;")]
    struct Video;
    assert_eq!(read::<Video>("vsub.u32 a;").vop, VideoVop::Vsub);
    read::<Video>("vadd.u32 a, b;");
    assert_eq!(refusal::<Video>("vsub.u32 a, b;"), "the operand `c` needs vadd");
}

#[test]
fn alternatives_stand_for_a_line_each() {
    #[ptx("acme.op(.x or .y{.z}) d, (a or [b]);")]
    struct Op;
    assert!(
        read::<Op>("acme.op.y.z r, [a];").b.is_some() && read::<Op>("acme.op.x r, 1;").a.is_some()
    );
    assert!(refusal::<Op>("acme.op.x.z r, 1;").contains(".z"));
}

#[test]
fn facts_continue_after_a_comma_and_tie_operands_to_modifiers() {
    #[ptx(
        "acme.op{.hint}{.wide} d{, policy};  policy: const in 0..=3 with .hint, in 0..=7 if .wide;"
    )]
    struct Op;
    read::<Op>("acme.op.hint.wide r, 7;");
    assert!(refusal::<Op>("acme.op.hint r, 7;").contains("found 7"));
    assert!("acme.op r, 1;".parse::<Op>().is_err() && "acme.op.hint r;".parse::<Op>().is_err());
}

#[test]
fn a_gate_beside_a_value_holds_for_that_field_alone() {
    #[ptx("acme.op.to.from;  .to = { .a, .b{1, 2} since sm_90 };  .from = { .a, .b1 };")]
    struct Op;
    let faults = |head: &str| {
        let text = format!(".version 8.0 .target sm_80 .entry k() {{ acme.op{head}; }}");
        ptx_instructions::parse_as::<Op>(&text).unwrap().check().len()
    };
    assert_eq!([".a.b1", ".b1.a", ".b2.a"].map(faults), [0, 1, 1]);
}

#[test]
fn a_group_stands_for_its_targets() {
    macro_rules! early {
        () => {
            "sm_90a sm_100f"
        };
    }
    macro_rules! late_or_early {
        () => {
            concat!("sm_120f ", early!())
        };
    }
    #[ptx("acme.op{.x} d;  since 8.8 late_or_early!();  since sm_110a early!() if .x;")]
    struct Op;
    #[ptx("with .fast;  since early!();")]
    struct Fast(Op);
    let errors = |target: &str, head: &str| -> Vec<String> {
        let body = format!("{{ .reg .b32 r; acme.op{head} r; }}");
        let text = format!(".version 9.0 .target {target} .entry k() {body}");
        let errors = ptx_instructions::parse_as::<Op>(&text).unwrap().check();
        errors.iter().map(|error| error.message().to_owned()).collect()
    };
    for (target, head) in [("sm_90a", ".x"), ("sm_103a", ".x"), ("sm_120f", "")] {
        assert_eq!(errors(target, head), [""; 0]);
    }
    assert_eq!(
        errors("sm_120f", ".x"),
        [
            "acme.op with .x needs sm_110a, sm_90a or the sm_100f family; this module targets sm_120f"
        ]
    );
    assert_eq!(
        Fast::syntax().next().unwrap().to_string(),
        "with .fast;  since sm_90a sm_100f;\n\n\
         acme.op{.x} d;  since 8.8 sm_120f sm_90a sm_100f;  since sm_110a sm_90a sm_100f if .x;"
    );
}

#[test]
fn a_block_may_be_written_as_loosely_as_the_manual() {
    #[ptx(
        "
        @p acme.op.kind.half.half d, a+imm
        .kind = { .x*, , .y }
        ------
        acme.op.kind.use d, a, row-count
        .kind = { .z }
        .half = { .lo, .hi }
        .use  = { .use::what }
        ::what = { ::a, ::b }
        row-count = { 4, 8 }
    "
    )]
    struct Op;
    let op = read::<Op>("acme.op.y.lo.hi r, a+4;");
    assert_eq!((op.half, op.half2), (Some(OpHalf::Lo), Some(OpHalf::Hi)));
    read::<Op>("acme.op.z.use::b r, a, 8;");
    for wrong in ["acme.op.z.lo.hi r, a;", "acme.op.x.use::a r, a, 8;", "acme.op.z.use::a r, a, 5;"]
    {
        assert!(wrong.parse::<Op>().is_err(), "{wrong}");
    }
}
