//! What the arithmetic, conversion, flow and video declarations put in their fields, and their Rust rules.

use ptx_instructions::isa::{Call, Cvt, CvtMulti, FmaMixed, Mad, Part, Set, Vop, VopOpcode};
use ptx_instructions::{Comparison, Instruction, Rounding, Type};

fn reads(text: &str) -> bool {
    text.parse::<Instruction>().is_ok()
}

#[test]
fn types_fill_their_fields_in_order() {
    let cvt: Cvt = "cvt.f16.rn.f32 %h1, %f1;".parse().unwrap();
    assert_eq!((cvt.dtype, cvt.atype, cvt.rnd), (Type::F16, Type::F32, Some(Rounding::Rn)));

    let cvt: CvtMulti = "cvt.rn.f16x2.e4m3x2 %r1, %rs1;".parse().unwrap();
    assert_eq!((cvt.dtype, cvt.atype), (Type::F16x2, Type::E4m3x2));

    let set: Set = "set.f32.u32.lo %f1, %r1, %r2;".parse().unwrap();
    assert_eq!((set.dtype, set.atype, set.cmp), (Type::F32, Type::U32, Comparison::Lo));

    let fma: FmaMixed = "fma.e4m3x4.e2m1x4.e5m2x4 %r1, %rs1, %r2, %r3;".parse().unwrap();
    assert_eq!((fma.dtype, fma.atype, fma.btype), (Type::E4m3x4, Type::E2m1x4, Some(Type::E5m2x4)));

    let vop: Vop = "vmin.s32.u32.s32 %r1, %r2.b0, %r3;".parse().unwrap();
    assert_eq!((vop.opcode, vop.dtype, vop.atype), (VopOpcode::Vmin, Type::S32, Type::U32));
}

#[test]
fn the_part_of_a_product_belongs_to_the_name() {
    let mad: Mad = "mad.hi.s32.cc %r1, %r2, %r3, %r4;".parse().unwrap();
    assert_eq!((mad.mode, mad.cc), (Some(Part::Hi), true));
    assert!(!reads("mad.cc.hi.s32 %r1, %r2, %r3, %r4;"));
    assert!(reads("div.full.f32.ftz %f1, %f2, %f3;"));
    assert!(!reads("div.ftz.full.f32 %f1, %f2, %f3;"));
}

#[test]
fn a_call_tells_its_optional_operands_apart() {
    let present = |text: &str| {
        let call: Call = text.parse().unwrap();
        [call.returns.is_some(), call.arguments.is_some(), call.prototype.is_some()]
    };
    assert_eq!(present("call f;"), [false, false, false]);
    assert_eq!(present("call (r), f;"), [true, false, false]);
    assert_eq!(present("call f, ();"), [false, true, false]);
    assert_eq!(present("call %rd1, signature;"), [false, false, true]);
}

#[test]
fn integers_saturate_only_where_they_can_overflow() {
    for types in ["u8.u16", "s16.u16", "u64.s8", "s32.s64"] {
        assert!(reads(&format!("cvt.sat.{types} %rd1, %rd2;")), "{types}");
    }
    for types in ["u16.u16", "s32.u16", "s64.s8", "u32.u8"] {
        assert!(!reads(&format!("cvt.sat.{types} %rd1, %rd2;")), "{types}");
    }
}

#[test]
fn stack_alignment_is_a_power_of_two_up_to_8_mib() {
    for (align, legal) in [(0, false), (1, true), (24, false), (1 << 23, true), (1 << 24, false)] {
        assert_eq!(reads(&format!("alloca.u64 %rd1, 64, {align};")), legal, "{align}");
    }
}

#[test]
fn only_scalar_video_instructions_take_vector_components() {
    assert!(reads("vadd.u32.u32.u32.add %r1, %v.x, %r2, %r3;"));
    assert!(!reads("vadd2.u32.u32.u32.add %r1, %v.x, %r2, %r3;"));
}
