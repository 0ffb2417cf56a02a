//! Linking small modules.

use ptx_instructions::{Instruction, Module};
use ptx_passes::{LinkError, link};

use super::extract_strip_retarget::INLINED;
use crate::harness::{data, module, read, text_of};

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
        (
            ".extern .func f() .noreturn; .entry j() { call f; }",
            ".extern .func f(); .entry k() { call f; }",
            ".extern .func f(); .entry j() { call f; } .entry k() { call f; }",
        ),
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
            module(".extern .func f(.param .b32 a); .global .u64 p = f;"),
            "their parameters",
        ),
        (module(".visible .global .u32 x;"), module(".extern .const .u32 x;"), "their state space"),
        (module(".visible .global .u32 x;"), module(".extern .global .u64 x;"), "their size"),
        (
            module(".visible .global .u32 x;"),
            module(".extern .func x(); .global .u64 p = x;"),
            "what they declare",
        ),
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

/// Links `tests/data/passes/link_NAME_a.ptx` and its fellows.
fn linked_files(name: &str) -> Result<String, LinkError> {
    let files = ["a", "b", "c"].map(|letter| data(&format!("passes/link_{name}_{letter}.ptx")));
    let texts: Vec<_> =
        files.iter().filter(|file| file.exists()).map(|file| text_of(file)).collect();
    assert!(texts.len() >= 2);
    linked(&texts).map(|module| module.to_string())
}

#[test]
fn what_nvlink_takes_links_and_keeps_its_meaning() {
    for (name, expected) in [
        ("common_extern", ".common .global .u32 x[4];"),
        ("index_bytes", "ld.global.u8 %r, [x+3];"),
        ("index_common", "ld.global.u32 %r, [x+4];"),
        ("index_scalar", "ld.global.u8 %r, [x+1];"),
        ("index_words", "ld.global.u32 %r, [x+12];"),
        ("noreturn", ".noreturn"),
        ("range_private", "st.global.u32 [x$1_1], %r;"),
        ("type_only", ".visible .global .u32 x = 1;"),
        ("unused_prototype", ".param .b64 a"),
        ("warning_text", ".entry j$0"),
    ] {
        let text = linked_files(name).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(text.contains(expected), "{name}: {text}");
    }
    assert!(!linked_files("nounroll").unwrap().contains(".pragma"));
}

#[test]
fn what_would_change_its_meaning_does_not_link() {
    for (name, cause) in [
        ("managed", "differ in their attributes"),
        ("param_align", "differ in their parameters"),
        ("param_b32_f32", "differ in their parameters"),
        ("sm1x_ftz", "flushes subnormal numbers"),
        ("texref_surfref", "differ in what they declare"),
    ] {
        let error = linked_files(name).unwrap_err();
        assert!(
            error.error.1.message().contains(cause) && error.other.is_some(),
            "{name}: {error}"
        );
    }
}

#[test]
fn an_index_becomes_an_offset_unless_it_is_a_register() {
    let user = |statement: &str| {
        let body = format!(".reg .b64 a; {statement} {{ .local .u16 x[4]; mov.u64 a, x[3]; }}");
        [
            module(&format!(".extern .global .u16 x[16]; .entry k() {{ {body} }}")),
            module(".visible .global .u64 x[4];"),
        ]
    };
    let text = linked(&user("mov.u64 a, x[1+2];")).unwrap().to_string();
    assert!(text.contains("mov.u64 a, x+6;") && text.contains("mov.u64 a, x[3];"), "{text}");
    let [sized, owner] = user("mov.u64 a, x[5];");
    let text = linked(&[sized.replace("x[16]", "x[]"), owner.replace(".u64", ".u16")]).unwrap();
    assert!(text.to_string().contains("mov.u64 a, x+5;"), "{text}");
    let error = linked(&user("ld.global.u64 a, x[a+1];")).unwrap_err();
    assert!(error.error.1.message().contains("would count other elements"));
}

const LOOP: &str = "{ .reg .b64 a; .reg .b32 s, i, x; .reg .pred p; ld.param.u64 a, [o]; mov.u32 s, 0; mov.u32 i, 0;
    L: ld.volatile.global.u32 x, [a]; add.u32 s, s, x; add.u32 i, i, 1; setp.lt.u32 p, i, 8; @p bra L;
    st.global.u32 [a], s; ret; }";

/// A kernel and a function with loops, once under `.pragma "nounroll"` and once without.
pub fn with_and_without_pragma() -> [String; 2] {
    let loops = |suffix| {
        format!(
            ".visible .entry k{suffix}(.param .u64 o) {LOOP} .visible .func f{suffix}(.param .u64 o) {LOOP}"
        )
    };
    [module(&format!("{} .pragma \"nounroll\";", loops(1))), module(&loops(2))]
}

#[test]
fn a_pragma_of_module_scope_stays_with_its_own_functions() {
    let [with, without] = with_and_without_pragma();
    let mixed = linked(&[with.clone(), without]).unwrap();
    let pragmas =
        mixed.functions().map(|function| function.to_string().matches("nounroll").count());
    assert_eq!(pragmas.collect::<Vec<_>>(), [1, 1, 0, 0]);
    assert_eq!(mixed.to_string().matches("nounroll").count(), 2);
    let alike = linked(&[with, module(".global .u32 x;")]).unwrap();
    assert_eq!(alike.to_string().matches("nounroll").count(), 1);
}

#[test]
fn the_option_debug_does_not_spread() {
    let debug = |name: &str| {
        module(&format!(".entry {name}() {{ L: ret; }} .section .debug_info {{ .b64 L }}"))
            .replace("sm_90", "sm_90, debug")
    };
    let error = linked(&[module(".entry a() { ret; }"), debug("b")]).unwrap_err().error;
    assert_eq!((error.0, error.1.help()), (1, Some("remove it first, with `strip`")));
    for other in [debug("a"), module(".global .u32 x;")] {
        assert!(linked(&[other, debug("b")]).unwrap().to_string().contains("sm_90, debug"));
    }
}

#[test]
fn the_output_passes_the_check() {
    for [first, second] in [
        [
            ".extern .global .u64 y; .global .u64 p = generic(y); .visible .global .u64 x = generic(p);",
            ".extern .global .u64 x; .visible .global .u64 y = generic(x);",
        ],
        [".global .u32 g<4>;", ".global .u32 g1 = 7;"],
        [".global .u32 g01;", ".visible .global .u32 g<4>;"],
        [".global .u32 x; .global .u32 x$<4>;", ".global .u32 x;"],
        [".global .u32 L<4>;", ".entry k() { bra L1; L1: ret; }"],
        [".entry k() { bra x; x: ret; } .global .u32 x;", ""],
    ] {
        let module = linked(&[module(first), module(second)]).unwrap();
        let declared = format!("{first}{second}").matches(".global").count();
        assert!(module.variables().count() + 1 >= declared, "{module}");
    }
}

#[test]
fn every_rename_that_the_host_could_notice_is_reported() {
    let warnings = |first: &str, second: &str| {
        let linked = link(vec![read(&module(first)), read(&module(second))]).unwrap();
        linked.warnings.iter().map(|each| each.message().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        warnings(
            ".global .u32 cnt; .entry a() { ret; }",
            ".const .u32 cnt; .visible .func a() { ret; }"
        ),
        [
            "the private kernel a of the 1st module is now a$0, since the 2nd has a function a",
            "the private variable cnt of the 2nd module is now cnt$1, since the 1st has a variable cnt"
        ]
    );
    assert!(
        warnings(".func a() { ret; } .shared .u32 s;", ".entry a() { ret; } .global .u32 s;")
            .is_empty()
    );
}

#[test]
fn an_alias_has_the_linkage_of_its_function() {
    let owner = |own: &str| {
        module(&format!(".visible .func f() {{ trap; }} {own} .func g(); .alias g, f;"))
    };
    for (own, other) in
        [(".weak", ".weak .func g() { ret; }"), ("", ".extern .func g(); .entry k() { call g; }")]
    {
        let linked = linked(&[module(other), owner(own)]).unwrap().to_string();
        assert!(linked.contains(".alias g, f;") && linked.contains(".visible .func g"), "{linked}");
    }
    assert!(linked(&[module(".visible .func g() { ret; }"), owner("")]).is_err());
    let mut stripped = read(&owner(""));
    ptx_passes::strip_unused(&mut stripped);
    assert_eq!(stripped, read(&owner("")));
}

#[test]
fn a_call_site_that_goes_with_its_function_is_put_back() {
    let text = module(
        ".file 1 \"a\" .weak .func w() { .loc 1 10 1 trap; }
        .entry k() { .loc 1 3 1, function_name S, inlined_at 1 10 1 ret; } .section .debug_str { S: .b8 97, 0 }",
    );
    linked(&[module(".visible .func w() { ret; }"), text.clone()]).unwrap();
    assert!(ptx_passes::extract(read(&text), &["k"]).unwrap().module.check().is_empty());
}

#[test]
fn memory_that_grows_is_reported() {
    let constants = ["c", "d"].map(|name| module(&format!(".const .b8 {name}[40000];")));
    assert!(linked(&constants).unwrap_err().to_string().contains("80000 bytes"));
    let parts = [".entry k() { .shared .b8 t[3]; }", ".extern .shared .align 1024 .b8 s[];"];
    let warnings = link(parts.map(|part| read(&module(part))).into()).unwrap().warnings;
    assert!(warnings[0].message().contains("1024 bytes"));
}
