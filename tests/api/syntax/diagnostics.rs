//! Diagnostics as the command draws them, and the page that lists their codes.

use std::collections::HashSet;

use crate::harness::{HEADER, kernel, module, tool};

/// Pins what `check` says about each input.
fn pin<T: AsRef<[u8]>>(name: &str, inputs: impl IntoIterator<Item = T>) {
    let all: Vec<String> = inputs
        .into_iter()
        .map(|input| tool(&["check", "--syntax-only", "-"], input).stderr)
        .collect();
    let titles: HashSet<_> =
        all.iter().map(|text| text.lines().next().expect("a diagnostic")).collect();
    assert_eq!(titles.len(), all.len(), "two inputs give the same message:\n{}", all.concat());
    insta::assert_snapshot!(name, all.concat());
}

#[test]
fn wrong_kinds_of_file() {
    pin(
        "wrong_kinds_of_file",
        [
            &b""[..],
            b"\x7fELF\x02\x01\x01\x33\x07\0\0\0",
            b"\x50\xed\x55\xba\x01\0\x10\0",
            b"\x1f\x8b\x08\0\0\0\0\x03",
            b".\0v\0e\0r\0s\0i\0o\0n\0",
            b"#include <cuda.h>\n__global__ void k() {}\n",
            b"; ModuleID = 'k'\ntarget triple = \"nvptx64-nvidia-cuda\"\n",
            b"\nFatbin ptx code:\n================\narch = sm_90\n\n.version 9.0\n",
            b"// old Mac\r.version 9.0\r.target sm_90\r",
            b"name,size\nk,4\n",
            b"#include \"kernels.h\"\n.version 9.0\n",
        ],
    );
}

#[test]
fn text_and_encoding() {
    pin(
        "text_and_encoding",
        [
            format!("\u{feff}{HEADER}"),
            format!("{HEADER}\0"),
            module(".file 1 \"café.cu\""),
            module(".file 1 \"caf\u{fffd}.cu\""),
            module(".file 1 \"a.cu"),
            module(".file 1 \"a\\\"b.cu\""),
            module("/* never closed"),
            kernel("exit\u{a0};"),
            kernel("mov.u32 %r1, `1;"),
            kernel("mov.u32 %r1, 089;"),
            kernel("# note"),
        ],
    );
}

#[test]
fn header() {
    pin(
        "header",
        [
            ".target sm_90\n",
            ".version 9.0\n.address_size 64\n",
            ".version 9\n.target sm_90\n",
            ".version\n9.0\n.target sm_90\n",
            ".version 9.0\n.target debug, sm_90\n",
            ".version 9.0\n.target sm_90\n.address_size 48\n",
            &module(".address_size 64"),
        ],
    );
}

#[test]
fn items() {
    pin(
        "items",
        [
            ".golbal .u32 a;",
            "global .u32 a;",
            ".u32 a;",
            ".global .u33 a;",
            ".global .bf16 a;",
            ".global .v3 .u32 a;",
            ".global .align 3 .u32 a;",
            ".global .u32 a[2][];",
            ".global .u32 a = 1/0;",
            ".global .u8 a[] = {0xf(g)};",
            "exit;",
            ".loc 1 2 3",
            ".entry (.param .u32 r) k() {}",
            ".entry k(.reg .u32 a) {}",
            ".entry k() .maxntid 1, 1, 1, 1 {}",
            ".func f() .maxnreg 32 {}",
            ".func f() .abi_preserve 8 .noreturn;",
            ".extern .entry k() .maxntid 64;",
            ".func f() {\n\texit;\n\n.entry k() {}",
            ".func f() {}}",
            ".section .debug_info { .b8 256 }",
        ]
        .map(module),
    );
}

#[test]
fn statements() {
    pin(
        "statements",
        [
            "\tmov.u32 %r1, 1\n\texit;",
            "\t@%p1 L: exit;",
            "\ta.b: exit;",
            "\t.branchtargets A, B;",
            "\t.file 1 \"a.cu\"",
            "\t.reg .b32 %r<4>[2];",
            "\t.reg .b32 %r<4294967296>;",
            "\tld.global.u32 %r1, [%rd1-8];",
            "\tld.golbal.u32 %r1, [%rd1];",
            "\tld.acquire.global.u32 %r1, [%rd1];",
            "\tadd.s32 %r1, %r2;",
            "\tmvo.u32 %r1, 1;",
        ]
        .map(kernel),
    );
}

#[test]
fn long_lines_are_cut_to_a_window() {
    let values = "1, ".repeat(1000);
    pin(
        "long_lines",
        [
            module(&format!(".global .u8 a[] = {{{values}/* é */ 2 3, {values}4}};")),
            kernel(&"{".repeat(1000)),
        ],
    );
}

#[test]
fn the_manual_lists_exactly_the_codes_that_exist() {
    let codes: HashSet<&str> = ptx_instructions::Code::ALL.iter().map(|code| code.name()).collect();
    let page = include_str!("../../../docs/diagnostics.md");
    let table = page.split_once("## Codes").unwrap().1.lines();
    let listed: HashSet<&str> =
        table.filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0)).collect();
    assert_eq!(codes.symmetric_difference(&listed).collect::<Vec<_>>(), [&""; 0]);
}

#[test]
fn what_a_message_says_is_there_as_data() {
    use ptx_instructions::{Code, parse_recovering};
    let first = |body: &str| {
        let text = crate::harness::kernel(body);
        parse_recovering(&text).check(&text).remove(0)
    };
    for (body, meant) in [
        ("ad.u32 a, b, c;", "add"),
        ("ld.golbal.u32 a, [b];", ".global"),
        (".rge .b32 a;", ".reg"),
        ("mov.u32 %laneld, 1;", "%laneid"),
    ] {
        assert_eq!(first(body).suggestion(), Some(meant), "{body}");
    }
    assert_eq!(first(".reg .b32 a b;").expected(), Some("`,` or `;`"));
    let twice = first(".reg .b32 a;\n.reg .b32 a;");
    assert_eq!(
        (twice.kind(), twice.line(), twice.related()[0].line()),
        (Code::Redeclared, Some(6), Some(5))
    );
    assert_eq!([Code::from("link"), Code::from("mine")], [Code::Link, Code::Other("mine")]);
}
