//! Which files are read, and as what.

use super::run;
use crate::harness::{Run, folder_of, tool, tool_in};

const WRONG: &str = r#"asm("neg.s64 %0, %0;" : "+r"(a));"#;

/// The start of each line of the short format, up to its message.
fn short(files: &[(&str, &str)], args: &[&str]) -> (i32, Vec<String>) {
    let args = [&["check-asm", "--message-format", "short"], args].concat();
    let Run { status, stdout, .. } = tool_in(folder_of(files).path(), &args, "");
    (
        status,
        stdout.lines().map(|line| line.split("]: ").next().unwrap().replace('\\', "/")).collect(),
    )
}

#[test]
fn quoted_includes_are_checked_once() {
    let files = [
        (
            "src/main.cu",
            "#include \"../part.body\"\n#include \"deep.h\"\n#include \"absent.h\"\n#if 0\n#include \"old.x\"\n#endif",
        ),
        ("src/other.cu", "#include \"../part.body\""),
        ("src/old.x", WRONG),
        ("part.body", &format!("#include \"src/main.cu\"\n{WRONG}")),
        ("lib/deep.h", WRONG),
    ];
    let part = "part.body:2:14: error[operand-type";
    assert_eq!(
        short(&files, &["src"]),
        (1, vec![part.into(), "asm statements: 1 checked, 1 skipped".into()])
    );
    assert_eq!(short(&files, &["src", "-I", "lib"]).1[1], "lib/deep.h:1:14: error[operand-type");
    assert_eq!(short(&files, &["src", "-Ilib", "--exclude", "lib", "--exclude", "*.body"]).0, 0);
}

#[test]
fn an_included_file_has_the_macros_and_the_conditions_around_it() {
    let files = [
        (
            "a.cu",
            "#define T \"s32\"\n#include \"neg.inc\"\n#undef T\n#define T \"s64\"\n#include \"neg.inc\"",
        ),
        ("neg.inc", "asm(\"neg.\" T \" %0, %0;\" : \"+r\"(a));"),
        ("b.cu", "#if __CUDA_ARCH__ >= 900\n#include \"new.h\"\n#endif"),
        ("new.h", "asm(\"griddepcontrol.wait;\");"),
        ("c.cu", "#include \"macros.h\"\nFENCE(gpu);\n  FENCE(gl);\nBAD;"),
        (
            "macros.h",
            "#pragma once\n#define FENCE(scope) asm(\"fence.sc.\" #scope \";\")\n#define BAD asm(\"neg.s32;\")",
        ),
    ];
    assert_eq!(short(&files, &["a.cu"]).1[0], "neg.inc:1:16: error[operand-type");
    assert_eq!(short(&files, &["--arch", "sm_80", "b.cu", "new.h"]).0, 0);
    assert_eq!(short(&files, &["--arch", "sm_80", "new.h"]).0, 1);
    let found = short(&files, &["c.cu"]).1;
    assert_eq!(
        found[..2],
        ["c.cu:3:3: error[unknown-modifier", "macros.h:3:18: error[operand-count"]
    );
}

#[test]
fn a_directory_has_headers_without_an_extension() {
    let files = [
        ("queue", &*format!("// A header.\n#pragma once\n{WRONG}")),
        ("NOTES", WRONG),
        ("a.md", WRONG),
    ];
    assert_eq!(
        short(&files, &["."]).1,
        ["./queue:3:14: error[operand-type", "asm statements: 1 checked, 0 skipped"]
    );
}

#[test]
fn a_named_file_is_read_or_refused() {
    let files =
        [("kernel.f90", "call go()"), ("binary.cu", "a\0s\0m\0(\0"), ("kernel.tmpl", WRONG)];
    for file in ["kernel.f90", "binary.cu"] {
        let (status, lines) = short(&files, &[file]);
        assert_eq!((status, &lines[0]), (2, &format!("{file}:1:1: error[unreadable")));
    }
    assert_eq!(short(&files, &["kernel.tmpl"]).0, 1);
}

#[test]
fn standard_input_may_have_any_language() {
    let python = "inline_asm(t, o, 'neg.s64 $0, $1;', '=r,r')";
    for source in [WRONG, r#"asm!("neg.s64 {0}, {0};", inout(reg32) a);"#, python] {
        assert_eq!(tool(&["check-asm", "-"], source).status, 1, "{source}");
    }
    let folder = folder_of(&[("src/op.h", "#define OP \"neg.s64\"")]);
    let args = ["check-asm", "--message-format=json", "--stdin-filename", "src/new.cu", "-"];
    let run = tool_in(folder.path(), &args, "#include \"op.h\"\nasm(OP \" %0, %0;\" : \"+r\"(a));");
    assert_eq!(run.json()[0]["file"], "src/new.cu");
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    let text = format!("// A comment.\n#define UNUSED \\\n 1\n{WRONG}\n");
    let wide = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [text.replace('\n', "\r").into_bytes(), text.replace('\n', "\r\n").into_bytes(), wide]
    {
        let fault = run("a.cu", &[], bytes).json().remove(0);
        assert_eq!((&fault["line"], &fault["column"]), (&4.into(), &14.into()));
    }
}

#[test]
fn skipped_statements_are_listed_on_request() {
    let source = "asm(TEXT);\n#if 0\nasm(\"trap;\");\n#endif\n  asm(\"rdtsc\");\nasm(\"trap;\" : OUT);\nasm(\"trap;\"";
    assert_eq!(run("a.cu", &[], source).json().len(), 1);
    let listed = run("a.cu", &["--show-skipped", "--deny-warnings"], source);
    let mut notes = listed.json();
    assert_eq!((listed.status, notes.pop().unwrap()["skipped"].clone()), (0, 5.into()));
    assert!(notes.iter().map(|note| note["line"].as_u64().unwrap()).eq([1, 3, 5, 6, 7]));
    assert!(notes.iter().all(|note| note["code"] == "skipped" && note["severity"] == "note"));
    let reasons = std::collections::HashSet::<_>::from_iter(
        notes.iter().map(|note| note["message"].as_str()),
    );
    assert_eq!(reasons.len(), 5);
}

#[test]
fn another_name_for_a_function_or_a_macro_is_followed() {
    let call = "ia('neg.s64 $0, $1;', '=r,r')";
    for source in [
        format!("from triton.language import inline_asm_elementwise as ia\n{call}"),
        format!("ia = triton.language.inline_asm_elementwise\n{call}"),
        r#"use core::arch::asm as a; a!("neg.s64 {0}, {0};", inout(reg32) x);"#.to_owned(),
    ] {
        let run = tool(&["check-asm", "--message-format=json", "-"], &source);
        assert_eq!(run.json()[0]["code"], "operand-type", "{source}");
    }
}

#[test]
fn what_is_not_read_is_told() {
    let files = [("a.cu", "#include \"b.h\"\n#include \"absent.h\""), ("b.h", "")];
    assert_eq!(
        short(&files, &["--show-skipped", "a.cu"]),
        (0, vec!["a.cu:2:10: note[skipped".into(), "asm statements: 0 checked, 0 skipped".into()])
    );
    assert_eq!(short(&files, &["-I", "absent", "a.cu"]).0, 2);
    assert_eq!(tool(&["check-asm", "-"], "call go()").status, 2);
}
