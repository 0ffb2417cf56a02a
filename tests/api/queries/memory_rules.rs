//! Points of the memory and synchronisation instructions that the tables of statements do not reach.

use ptx_instructions::{Instruction, parse};

fn reads(statement: &str) -> bool {
    statement.parse::<Instruction>().is_ok()
}

fn passes(statement: &str) -> bool {
    let text = format!(
        ".version 9.5 .target sm_100a .address_size 64
        .entry k() {{ .reg .b32 %r<4>; .reg .f32 %f<4>; .reg .b64 %rd<4>; .param .b32 arg; {statement} }}"
    );
    !parse(&text).unwrap().check().iter().any(|fault| fault.is_error())
}

#[test]
fn cta_is_part_of_a_barriers_name() {
    assert!(reads("bar.cta.arrive 1, 64;"));
    assert!(!reads("bar.arrive.cta 1, 64;"));
    assert!(reads("barrier.arrive.aligned 1, 64;"));
    assert!(!reads("barrier.aligned.arrive 1, 64;"));
    assert!(!reads("bar.arrive.aligned 1, 64;"));
}

#[test]
fn constants_are_checked_against_each_other() {
    assert!(reads("createpolicy.range.L2::evict_last.b64 %rd1, [%rd2], 64, 64;"));
    assert!(!reads("createpolicy.range.L2::evict_last.b64 %rd1, [%rd2], 65, 64;"));
    assert!(reads("cp.async.ca.shared.global [%r1], [%rd1], 8, 8;"));
    assert!(!reads("cp.async.ca.shared.global [%r1], [%rd1], 8, 9;"));
}

#[test]
fn a_fraction_is_above_zero_and_at_most_one() {
    let with =
        |fraction| reads(&format!("createpolicy.fractional.L2::evict_last.b64 %rd1, {fraction};"));
    assert_eq!(["0.0", "0.5", "0f3F800000", "1.0001"].map(with), [false, true, true, false]);
}

#[test]
fn only_some_instructions_take_a_short_global_pointer() {
    assert!(passes("cp.async.cg.shared.global [%r1], [%r2], 16;"));
    assert!(!passes("ld.global.u32 %r1, [%r2];"));
}

#[test]
fn a_function_parameter_is_reached_by_name() {
    assert!(passes("st.param::func.b32 [arg], %r1;"));
    assert!(!passes("st.param::func.b32 [%rd1], %r1;"));
}

#[test]
fn multimem_takes_eight_bit_floats_in_any_register_of_their_size() {
    assert!(passes("multimem.ld_reduce.min.e5m2x4 %f1, [%rd1];"));
    assert!(!passes("multimem.ld_reduce.min.e5m2x4 %rd2, [%rd1];"));
}
