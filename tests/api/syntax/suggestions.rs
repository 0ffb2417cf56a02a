//! What an error offers is what the writer most likely meant.

use ptx_instructions::{Diagnostic, Instruction, parse, parse_recovering};

use crate::harness::{data, kernel, ptx_files, text_of, tool};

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
            let heads = offered(&fault);
            let is_kept = heads.iter().all(|head| head.ends_with(&format!("{to}{from}")));
            assert!(!heads.is_empty() && is_kept, "{fault}");
        }
    }
}

/// The heads that the help says to write.
fn offered(fault: &Diagnostic) -> Vec<String> {
    let Some(heads) = fault.help().and_then(|help| help.strip_prefix("write ")) else {
        return Vec::new();
    };
    heads.replace(" or ", ", ").split(", ").map(str::to_owned).collect()
}

fn with_registers(statement: &str) -> String {
    let registers =
        ".reg .b16 h<4>; .reg .b32 r<4>; .reg .b64 l<4>; .reg .f32 f<4>; .reg .f64 d<4>;";
    kernel(&format!("{registers} .reg .pred p<4>;\n{statement}"))
}

fn first_fault(text: &str) -> Diagnostic {
    parse_recovering(text).check(text).into_iter().next().unwrap_or_else(|| panic!("{text}"))
}

/// Each statement of the table, with the heads that are to be offered, and whether the one is a fix.
fn mistakes() -> impl Iterator<Item = (&'static str, Vec<&'static str>, bool)> {
    include_str!("../../data/mistakes.tsv").lines().skip(1).map(|row| {
        let [statement, kind, heads] = Vec::from_iter(row.split('\t'))[..] else { panic!("{row}") };
        (statement, heads.split(' ').filter(|head| *head != "-").collect(), kind == "fix")
    })
}

fn repaired(statement: &str, head: &str) -> String {
    with_registers(&format!("{head}{}", &statement[statement.find([' ', ';']).unwrap()..]))
}

#[test]
fn only_heads_that_work_and_keep_the_operation_are_offered() {
    for (statement, heads, is_fix) in mistakes() {
        let fault = first_fault(&with_registers(statement));
        assert_eq!(
            (offered(&fault), fault.fix().is_some()),
            (Vec::from_iter(heads.iter().map(|head| head.to_string())), is_fix),
            "{statement} {fault}"
        );
        for head in heads {
            assert!(parse(&repaired(statement, head)).unwrap().check().is_empty(), "{head}");
        }
    }
}

#[test]
#[ignore = "needs PTXAS"]
fn ptxas_refuses_each_mistake_and_takes_each_repair() {
    for (statement, heads, _) in mistakes() {
        assert!(
            support::assemble("-arch sm_90", &with_registers(statement)).is_err(),
            "{statement}"
        );
        for head in heads {
            let verdict = support::assemble("-arch sm_90", &repaired(statement, head));
            assert_eq!(verdict.err(), None, "{head}");
        }
    }
}

#[test]
fn the_nearest_syntax_is_legal_and_of_the_instruction_that_is_named() {
    for (statement, syntax) in [
        ("barrier.cluster.sync;", Some("barrier.cluster.arrive; or barrier.cluster.wait;")),
        ("sin.rn.f32 f0, f1;", Some("sin.approx.f32 d, a;")),
        ("fma.rz.f16 h0, h1, h2, h3;", Some("fma.rn.f16 d, a, b, c;")),
        ("fence.relaxed.gpu;", Some("fence.{sc, acq_rel, acquire, release}.gpu;")),
        ("ld.local.acquire.gpu.u32 r0, [l0];", None),
        ("bar.cluster.sync 0;", None),
        ("mbarrier.nothing.shared.b64 [r0];", None),
    ] {
        let fault = first_fault(&with_registers(statement));
        let expected = syntax.map(|syntax| format!("nearest syntax: {syntax}"));
        assert_eq!(fault.help(), expected.as_deref(), "{statement}");
    }
}

#[test]
fn a_removed_form_names_its_successor() {
    let mask = ", and add the operand `membermask`";
    for (text, help) in [
        (with_registers("shfl.up.b32 r0|p0, r1, 1, 0;"), format!("shfl.sync.up.b32{mask}")),
        (with_registers("vote.ballot.b32 r0, p0;"), format!("vote.sync.ballot.b32{mask}")),
        (
            with_registers("mad.sat.f32 f0, f1, f2, f3;"),
            "mad.rn.sat.f32, mad.rz.sat.f32, mad.rm.sat.f32 or mad.rp.sat.f32".to_owned(),
        ),
        (kernel("") + ".tex .u32 t;", ".global .texref".to_owned()),
        (kernel("") + ".entry j() .maxnctapersm 2 {}", ".minnctapersm".to_owned()),
    ] {
        let fault = first_fault(&text);
        assert_eq!((fault.code(), fault.help()), ("removed", Some(&*format!("write {help}"))));
    }
}

/// What `check-asm` says of these statements.
fn of_inline_asm(statements: &[&str]) -> Vec<serde_json::Value> {
    let file = tempfile::Builder::new().suffix(".cu").tempfile().unwrap();
    let body = String::from_iter(statements.iter().map(|each| format!("asm volatile({each});\n")));
    std::fs::write(&file, format!("template <int N> __device__ void f() {{\n{body}}}\n")).unwrap();
    let all =
        tool(&["check-asm", "--message-format", "json", file.path().to_str().unwrap()], "").json();
    let errors = Vec::from_iter(all.into_iter().filter(|each| each["severity"] == "error"));
    assert_eq!(errors.len(), statements.len(), "{errors:?}");
    errors
}

#[test]
fn advice_for_inline_asm_suits_its_operands() {
    let faults = of_inline_asm(&[
        r#""multimem.ld_reduce.min.f16 %0, [%1];" : "=h"(v) : "l"(p)"#,
        r#""barrier.cluster.sync.aligned;" ::: "memory""#,
        r#""cp.async.bulk.prefetch.tensor.3d.L2.global [%0, {%1, %1}];" :: "l"(p), "r"(x)"#,
        r#""mul.u32 %0, %1, %2;" : "=l"(v) : "r"(x), "n"(N)"#,
    ]);
    let help = Vec::from_iter(faults.iter().map(|fault| fault["help"].as_str()));
    assert_eq!(
        help,
        [
            None,
            Some(
                "nearest syntax: barrier.cluster.arrive.aligned; or barrier.cluster.wait.aligned;"
            ),
            Some("write cp.async.bulk.prefetch.tensor.2d.L2.global"),
            Some("write mul.wide.u32")
        ]
    );
}

#[test]
fn no_message_shows_the_value_that_stands_in_for_a_hole() {
    let faults = of_inline_asm(&[
        r#""mov.u32 %0, 1;" :: "n"(N)"#,
        r#""ld.u32 %0, %1 + 4;" : "=r"(v) : "n"(N)"#,
        r#""add.u32 %0, %0 %1;" : "+r"(v) : "n"(N)"#,
        r#""add.u32 %0, %0, {%1, 2};" : "+r"(v) : "n"(N)"#,
        r#""ld.v%1.f32 %0, %0;" : "+f"(v) : "n"(N)"#,
        r#""ld%0.b32 a;" :: "n"(N)"#,
        r#""ld.u32 %0, [%1 - %2];" : "=r"(v) : "l"(p), "n"(N)"#,
        r#""@%0 ret;" :: "n"(N)"#,
    ]);
    for fault in faults {
        let message = fault["message"].as_str().unwrap();
        assert!(!message.contains("64") && message.contains('%'), "{message}");
    }
}

#[test]
fn a_need_with_two_ways_out_keeps_them_apart() {
    assert_eq!(
        error("atom.global.max.f32 f, [d], f;").message(),
        ".max needs a type: .u32, .s32, .u64 or .s64; or else a type: .f16, .bf16, .f16x2 or .bf16x2, \
         together with .v2, .v4 or .v8"
    );
}
