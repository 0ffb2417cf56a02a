//! What an error offers is what the writer most likely meant.

use ptx_instructions::{Diagnostic, Instruction, parse, parse_recovering};

use crate::harness::{data, ptx_files, text_of};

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

#[test]
fn common_mistakes_get_advice_that_works() {
    let mut all = String::new();
    for file in ptx_files(&data("messages")) {
        let mut text = text_of(&file);
        let fault = parse_recovering(&text).check(&text).remove(0);
        all += &format!("{}\n  {fault}\n", file.file_stem().unwrap().display());
        if let Some(fix) = fault.fix() {
            all += &format!("  fix: `{}` to `{}`\n", &text[fix.span.range()], fix.replacement);
            text.replace_range(fix.span.range(), &fix.replacement);
            assert!(parse_recovering(&text).check(&text).is_empty(), "{text}");
        }
    }
    insta::assert_snapshot!(all);
}

#[test]
fn no_advice_reverses_a_conversion() {
    let types = [".u8", ".s16", ".u32", ".s64", ".f16", ".f32", ".f64"];
    for rounding in ["", ".rn", ".rni"] {
        for (to, from) in types.iter().flat_map(|to| types.map(|from| (to, from))) {
            let Err(fault) = format!("cvt{rounding}{to}{from} a, b;").parse::<Instruction>() else {
                continue;
            };
            let heads = fault.help().unwrap().strip_prefix("write ").unwrap().replace(" or ", ", ");
            assert!(
                heads.split(", ").all(|head| head.ends_with(&format!("{to}{from}"))),
                "{fault}"
            );
        }
    }
}
