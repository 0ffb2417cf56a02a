//! What the texture, surface, matrix and tensor declarations put in their fields, and their effects.

use ptx_instructions::isa::{Layout, Mma, Shape, Tcgen05Mma, Tex, WmmaMma};
use ptx_instructions::{Access, Instruction, InstructionSet, Memory, Space, Type, parse};

fn read(text: &str) -> Instruction {
    text.parse().unwrap()
}

fn checks(statement: &str) -> bool {
    let text = format!(
        ".version 8.0 .target sm_90a .address_size 64
        .entry k() {{ .reg .b32 %r<8>; .reg .s32 %s<8>; .reg .f32 %f<8>; .reg .b64 %rd<8>; {statement} }}"
    );
    !parse(&text).unwrap().check().iter().any(|fault| fault.is_error())
}

#[test]
fn types_and_layouts_fill_their_fields_in_order() {
    let mma: Mma = "mma.col.f32.f16.sync.row.f16.m8n8k4.f16.aligned
        {a, b, c, d, e, f, g, h}, {i, j}, {k, l}, {m, n, o, p};"
        .parse()
        .unwrap();
    assert_eq!((mma.shape, mma.alayout, mma.blayout), (Shape::M8n8k4, Layout::Col, Layout::Row));
    assert_eq!([mma.dtype, mma.atype, mma.ctype], [Type::F32, Type::F16, Type::F16]);

    let wmma: WmmaMma = "wmma.mma.sync.aligned.row.col.m16n16k16.f16.f32
        {a, b, c, d}, {a, b, c, d, e, f, g, h}, {a, b, c, d, e, f, g, h}, {a, b, c, d, e, f, g, h};"
        .parse()
        .unwrap();
    assert_eq!((wmma.dtype, wmma.atype, wmma.ctype), (Type::F16, None, Type::F32));
}

#[test]
fn optional_operands_are_told_apart() {
    for (rest, offset, depth) in [("{x, y}", true, false), ("z", false, true), ("o, z", true, true)]
    {
        let tex: Tex = format!("tex.2d.v4.f32.f32 v, [t, {{x, y}}], {rest};").parse().unwrap();
        assert_eq!((tex.e.is_some(), tex.f.is_some()), (offset, depth), "{rest}");
    }
    for (rest, lanes, scale) in [("p, 3", false, true), ("{a, b, c, d}, 1", true, false)] {
        let text = format!("tcgen05.mma.cta_group::1.kind::f16 [d], a, b, i, {rest};");
        let mma: Tcgen05Mma = text.parse().unwrap();
        let found = (mma.disable_output_lane.is_some(), mma.scale_input_d.is_some());
        assert_eq!(found, (lanes, scale), "{rest}");
    }
}

#[test]
fn a_warpgroup_accumulator_is_read_and_written() {
    let wgmma = read("wgmma.mma_async.sync.aligned.m64n8k32.f16.e4m3.e4m3 {x, y}, a, b, p, 1, 1;");
    assert!(wgmma.reads().map(|name| name.to_string()).eq(["x", "y", "a", "b", "p"]));
    assert!(wgmma.writes().map(|name| name.to_string()).eq(["x", "y"]));
}

#[test]
fn the_width_of_an_access_is_not_that_of_its_handle() {
    let accesses = |text: &str| -> Vec<_> {
        read(text).memory_accesses().map(|each| (each.kind, each.memory, each.bytes)).collect()
    };
    assert_eq!(accesses("tex.1d.v4.f32.s32 v, [t, x];"), [(Access::Load, Memory::Texture, None)]);
    assert_eq!(
        accesses("sust.b.1d.v2.b16.trap [s, x], {a, b};"),
        [(Access::Store, Memory::Surface, Some(4))]
    );
    assert_eq!(
        accesses("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [map, {x}], [from];"),
        [
            (Access::Store, Memory::MappedTensor, None),
            (Access::Load, Memory::Space(Space::SharedCta), None)
        ]
    );
}

#[test]
fn the_layer_of_a_texture_array_is_an_integer() {
    for (geom, first, legal) in
        [("a1d", "%s1", true), ("a1d", "0", true), ("a1d", "%f1", false), ("2d", "%s1", false)]
    {
        let tex =
            format!("tex.{geom}.v4.f32.f32 {{%f0, %f1, %f2, %f3}}, [%rd1, {{{first}, %f2}}];");
        assert_eq!(checks(&tex), legal, "{tex}");
    }
}

#[test]
fn a_fragment_takes_a_constant_beside_a_register() {
    let mma = "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r0, %r1}";
    assert!(checks(&format!("{mma}, {{%r2, 0}}, {{%r3}}, {{%r0, %r1}};")));
    assert!(format!("{mma}, {{0, 0}}, {{%r3}}, {{%r0, %r1}};").parse::<Mma>().is_err());
    assert!(format!("{mma}, {{%r2, 0}}, %r3, {{%r0, %r1}};").parse::<Mma>().is_err());
}

#[test]
fn a_load_from_tensor_memory_discards_nothing() {
    let load = "tcgen05.ld.sync.aligned.32x32b.x2.b32 {%r1, %r2}, [%r3];";
    let reducing = "tcgen05.ld.red.sync.aligned.32x32b.x2.min.s32 {%r1, %r2}, %r4, [%r3];";
    for text in [load, reducing] {
        let parse = str::parse::<ptx_instructions::Instruction>;
        assert!(parse(text).is_ok());
        assert_eq!(parse(&text.replace("%r2", "_")).unwrap_err().code(), "operand-kind");
    }
}
