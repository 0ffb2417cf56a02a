//! Linking small modules.

use ptx_instructions::{Instruction, Module};
use ptx_passes::{LinkError, link};

use super::modules::INLINED;
use crate::harness::{module, read};

fn linked(texts: &[String]) -> Result<Module<Instruction>, LinkError> {
    let module = link(texts.iter().map(|text| read(text)).collect())?.module;
    let faults = read(&module.to_string()).check();
    assert!(faults.is_empty(), "{faults:?}\n{module}");
    Ok(module)
}

#[test]
fn declarations_meet_and_the_strongest_definition_stays() {
    for (first, second, expected) in [
        (".extern .global .u32 x;", ".visible .global .u32 x = 1;", ".visible .global .u32 x = 1;"),
        (".extern .global .u32 x[];", ".extern .global .u32 x[];", ".extern .global .u32 x[];"),
        (".weak .global .u32 x = 1;", ".weak .global .u32 x = 2;", ".weak .global .u32 x = 1;"),
        (
            ".weak .global .u32 x = 1;",
            ".visible .global .u32 x = 2;",
            ".visible .global .u32 x = 2;",
        ),
        (".common .global .u32 x[2];", ".common .global .u32 x[4];", ".common .global .u32 x[4];"),
        (".global .u32 x;", ".global .u64 x;", ".global .u32 x; .global .u64 x$1;"),
        (
            ".global .u32 x;",
            ".visible .global .u64 x;",
            ".global .u32 x$0; .visible .global .u64 x;",
        ),
        (
            ".extern .func f(); .entry k() { call f; }",
            ".visible .func f() { ret; }",
            ".visible .func f(); .entry k() { call f; } .visible .func f() { ret; }",
        ),
        (
            ".extern .global .u32 x; .visible .global .u64 p = x;",
            ".visible .global .u32 x;",
            ".visible .global .u32 x; .visible .global .u64 p = x;",
        ),
    ] {
        assert_eq!(
            linked(&[module(first), module(second)]).unwrap().to_string(),
            read(&module(expected)).to_string()
        );
    }
}

#[test]
fn a_conflict_shows_both_places() {
    for (first, second, cause) in [
        (module(".visible .func f() {}"), module(".visible .func f() {}"), "defined twice"),
        (
            module(".visible .func f() {}"),
            module(".extern .func f(.param .b32 a);"),
            "their parameters",
        ),
        (module(".visible .global .u32 x;"), module(".extern .const .u32 x;"), "their state space"),
        (module(".visible .global .u32 x;"), module(".extern .global .u64 x;"), "their size"),
        (module(".visible .global .u32 x;"), module(".extern .func x();"), "what they declare"),
        (
            module("").replace("sm_90", "sm_50"),
            module("").replace("sm_90", "sm_50").replace("64", "32"),
            "32-bit addresses",
        ),
        (
            module(""),
            module("").replace("sm_90", "sm_90, texmode_independent"),
            "texmode_independent",
        ),
    ] {
        let LinkError { error, other, .. } = linked(&[first, second]).unwrap_err();
        assert!(error.1.message().contains(cause), "{}", error.1);
        assert_eq!((error.0, other.unwrap().0), (1, 0));
    }
}

#[test]
fn lines_of_both_modules_stay_true() {
    let other =
        INLINED.replace("_Z4fillPi", "second").replace("main.cu", "other.cu").replace("102", "104");
    let module = linked(&[INLINED.to_owned(), other]).unwrap();
    let lines = ptx_passes::lines::SourceLines::new(&module);
    let callers = module.kernels().map(|kernel| {
        let inlined = lines.instructions(kernel).last().unwrap().1.unwrap().caller().unwrap();
        format!("{inlined} {} {}", inlined.inlined_function().unwrap(), inlined.caller().unwrap())
    });
    assert_eq!(
        Vec::from_iter(callers),
        ["util.h:7:3 f main.cu:20:5", "util.h:7:3 h other.cu:20:5"]
    );
}
