//! What an error offers is what the writer most likely meant.

use ptx_instructions::{Diagnostic, Instruction, parse};

fn error(text: &str) -> Diagnostic {
    text.parse::<Instruction>().unwrap_err()
}

#[test]
fn of_equally_near_words_the_one_with_the_same_start_is_offered() {
    assert_eq!(error("ad.u32 a, b, c;").message(), "unknown instruction ad; did you mean add?");
    assert_eq!(error("wgma.fence;").message(), "unknown instruction wgma; did you mean wgmma?");
}

#[test]
fn a_name_of_one_letter_is_no_misspelling_of_another() {
    let faults = parse(".version 8.0 .target sm_80 .entry k() { bra L; }").unwrap().check();
    assert_eq!((faults[0].code(), faults[0].help()), ("undeclared", None));
}

#[test]
fn the_rounding_modes_offered_suit_the_direction_of_a_conversion() {
    assert_eq!(
        error("cvt.f32.u32 a, b;").message(),
        "cvt.f32.u32 needs a rounding mode: .rn, .rz, .rm or .rp"
    );
    assert_eq!(
        error("cvt.u32.f32 a, b;").message(),
        "cvt.u32.f32 needs a rounding mode: .rni, .rzi, .rmi or .rpi"
    );
}
