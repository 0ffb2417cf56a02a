//! The standard ISA with one instruction added. Rebuilding this crate does not expand the ISA again.

#![deny(warnings, missing_docs)]
#![forbid(unsafe_code)]

use ptx_instructions::{Instruction, ptx};

#[ptx("mbarrier.test_wait<.sem><.scope>.b64 d, [a], s;")]
pub struct TestWait;

#[ptx("acme.dot{.sat}.width d, a, b; .width = { .x4, .x8 };")]
pub struct AcmeDot;

/// NVIDIA's instructions, and one more.
#[ptx]
pub enum Acme {
    Dot(AcmeDot),
    #[ptx(flatten)]
    Standard(Instruction),
}

#[test]
fn one_attribute_gives_fields_parser_printer_and_span() {
    use ptx_instructions::{Scope, Sem, Spanned};

    let wait: TestWait = " mbarrier.test_wait.cta.acquire.b64 %p1, [%rd1], %rd2; ".parse().unwrap();
    assert_eq!(wait.to_string(), "mbarrier.test_wait.acquire.cta.b64 %p1, [%rd1], %rd2;");
    assert_eq!((wait.sem, wait.scope), (Some(Sem::Acquire), Some(Scope::Cta)));
    assert_eq!(
        [wait.d.to_string(), wait.a.to_string(), wait.s.to_string()],
        ["%p1", "[%rd1]", "%rd2"]
    );
    assert_eq!(wait.span().range(), 1..54);
}

#[test]
fn the_set_mixes_both_kinds() {
    let text = ".version 9.0 .target sm_90 .entry k() { acme.dot.x8.sat a, b, c; exit; }";
    let printed = ptx_instructions::parse_as::<Acme>(text).unwrap().to_string();
    assert!(printed.contains("acme.dot.sat.x8 a, b, c;") && printed.contains("exit;"));
    assert!(ptx_instructions::parse(text).is_err());
}
