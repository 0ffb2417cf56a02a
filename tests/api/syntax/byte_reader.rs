//! The byte reader takes the instructions whose heads the parser has met. The parser proper is its judge.

use ptx_instructions::__private::parse_both_ways;
use ptx_instructions::{Instruction, Statements};
use support::{corpus, in_parallel, rows, sampled};

use crate::harness::{HEADER, are_identical};

const MET: &str = "add.s32 a, b, c; mov.u32 a, b; ld.shared.u32 a, [b]; bar.sync 0; bra a; \
    add.f32 a, b, c; mov.b64 a, b; setp.eq.s32 a, b, c; cvta.to.global.u64 a, b; ld.global.v2.u32 {a, b}, [c];\n\t";
const PADDING: &str = "\n\tmov.u32 %r1, %clock; add.s32 a, %clock, 1; ret; ret; ret;";

/// Whether the module is accepted, and how many bytes the byte reader took.
#[track_caller]
fn module_reads_alike(text: &str) -> (bool, usize) {
    let (by_tokens, by_bytes, taken) = parse_both_ways::<Instruction>(text);
    assert!(are_identical(&by_bytes, &by_tokens), "{text}");
    (!by_bytes.has_errors(), taken)
}

#[track_caller]
fn reads_alike(statements: &str) -> bool {
    module_reads_alike(&format!("{HEADER}.entry k() {{ {statements}\n}}")).0
}

fn assert_all_read_alike(statements: impl Iterator<Item = String>) {
    let verdicts: Vec<bool> = statements
        .inspect(|statement| _ = reads_alike(&format!("{MET}{statement}{PADDING}")))
        .inspect(|statement| _ = reads_alike(&format!("{MET}{statement}")))
        .map(|statement| reads_alike(&format!("{MET}{statement}\nret; // é é é é é é é é")))
        .collect();
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn every_spelling_of_an_operand_in_every_place() {
    let operands = "a %r1 %rd1234 %rd12345 %r123456789abcde %r123456789abcdef %r123456789abcdefg \
        %r_1 %r$ % _ $ _a $L__BB0_1 WARP_SZ WARP_SZ1 function_name inlined_at %clock %pm0 %tid.x a.x \
        %é aé %r1é a` a{ a@ a: a[1] a+1 a|b !a -a 0 7 16 00 010 08 -0 -1 --1 - +1 1U 0x1F 0x 0xg 0x1U 0X1 -0x1 1x1 0xffffffffffffffff \
        0x1ffffffffffffffff %rA %rm1 %tmp1 %1 0b1 1.5 1e3 \
        0f3F800000 1a 1+2 9223372036854775808 9999999999999999999 18446744073709551615 \
        0f3F80000 0f3F8000000 0F3F800000 -0f3F800000 0d3FF0000000000000 0d3FF000000000000 0f \
        255 256 -128 -129 65536 4294967296 99999999999999999999999 {a} {} {a,} {a,b,c} {a,_} {a,1} {a.x,b} {a,b} (a) \"a\"";
    let places = [
        "add.s32 ?, b, c;",
        "add.s32 a,?,c;",
        "add.s32 a, b, ?;",
        "add.s32 a, b, c, ?;",
        "mov.u32 a, ?;",
        "bar.sync ?;",
        "bra ?;",
        "ld.shared.u32 a, ?;",
        "ld.shared.u32 a, [?];",
        "ld.shared.u32 a, [b+?];",
        "ld.shared.u32 a, [?+4].unified;",
        "ld.global.v2.u32 ?, [c];",
        "cvta.to.global.u64 a, [?];",
        "@? bra a;",
        "@!?\tbra a;",
        "@?bra a;",
        "?:",
        "@p ?: bra a;",
        "?: .branchtargets a;",
        "add.f32 a, b, ?;",
        "mov.b64 ?, a;",
        "setp.eq.s32 a|?, b, c;",
        "setp.eq.s32 ?|b, b, c;",
        ".reg .b32 ?; mov.u32 ?, a;",
        ".param ? a;",
        ".reg .b32 ?; add.s32 a, ?, 1;",
        "mov.b64 a, {b, ?};",
        ".loc 1 2 ?\n",
        ".loc ? 2 3\n",
        ".loc 1 2 3, function_name ?, inlined_at 1 2 3\n",
        ".loc 1 2 3, function_name f, inlined_at 1 2 ?\n",
        ".global .b32 g[] = {1, ?, 3, 4};",
        "} .section .debug_info { .b8 1\n.b8 ?\n.b8 1,?,3\n.b16 ?\n.b64 ?\n} .entry l() {",
    ];
    assert_all_read_alike(
        places.iter().flat_map(|place| {
            operands.split_whitespace().map(|operand| place.replace('?', operand))
        }),
    );
}

#[test]
fn every_gap_between_any_two_tokens() {
    let gaps = [
        "",
        " ",
        " \t",
        "  \t ",
        "                   ",
        "\n# 1 \"a.cu\"\n",
        "\n",
        "\r\n\t",
        "\x0c",
        "\x1a",
        "\x7f",
        "\0",
        "\u{a0}",
        "/",
        "/**/",
        "//\n",
        "// a; b\r\n",
        "// é\n",
        "// \0\n",
        "// \r bra b;\n",
        "/* bra b; */",
    ];
    let statements = [
        "@ ! p ~ld.shared.u32 ~a , [ b + - 4 ] ; bra ~a ;",
        "add.s32 ~a , b , 1 ; L : .calltargets ~f ; M : bra ~M ;",
        "ld.global.v2.u32 ~{ a , b } , [ ~c ~+ ~4 ~] ; add.f32 ~a , b , 0f3F800000 ;",
        "L : .loc ~1 ~2 ~3 ~.loc ~1 ~2 ~3 , ~function_name ~f , ~inlined_at ~1 ~2 ~3 ~bra ~a ;",
        ".loc ~1 ~2 ~3 ~, ~function_name ~f + 1 , ~inlined_at ~1 ~2 ~3 ~L : .loc_intermediate ~1 ~2 ~3",
        ".reg ~.b32 ~x ; .param ~.b64 ~y ; L : .reg ~.pred ~p , q ; setp.eq.s32 ~a | b , c , d ;",
        ".global ~.b32 ~g [ ] = { 1 , 2 , - 3 , 0xFF ( 4 ) , 5 + 6 , 7 } ;",
        "} .section ~.debug_info { .b8 ~1 ~.b8 ~2 , 3 ~, - 4 ~L : .b32 ~5 ~.b8 ~6 } .entry ~l ( ) {",
    ];
    let cases = statements.iter().flat_map(|statement| {
        let tokens: Vec<String> =
            statement.split(' ').map(|token| token.replace('~', " ")).collect();
        (0..tokens.len()).flat_map(move |at| {
            let after = tokens[at..].concat();
            gaps.map(|gap| format!("{}{gap}{}", tokens[..at].concat(), after.trim_start()))
        })
    });
    assert_all_read_alike(cases);
}

#[test]
fn line_markers_keep_their_place() {
    let marked = "bra a;\n# 1 \"a.cu\"\nbra b; bra\n# 2 \"a.cu\"\nc; bra d; L:\n# 3 \"a.cu\"\n";
    assert!(reads_alike(&format!("{MET}{marked}bra e; bra f; bra g; bra h;")));
}

#[test]
fn statements_without_a_blank_between_them_are_each_read_once() {
    let Statements::<Instruction>(all) = "ret;L:".repeat(100_000).parse().unwrap();
    assert_eq!(all.len(), 200_000);
}

#[test]
fn every_recorded_statement() {
    let tables = ["accept", "accept-legacy", "accept-undocumented", "reorder", "reject"];
    let taken: Vec<usize> = tables
        .into_iter()
        .flat_map(rows)
        .map(|row| {
            let (version, statement) = (row.version, row.statement);
            // The first meets the head. The reader stays clear of the end of a text.
            let body = format!("{statement}\n\t{statement}\n{:16}", "");
            module_reads_alike(&format!(".version {version} .target sm_90 .entry k() {{ {body} }}"))
                .1
        })
        .collect();
    assert_eq!(taken.len(), 15_845);
    assert!(taken.iter().filter(|bytes| **bytes > 0).count() > 6_000);
}

#[test]
#[ignore = "needs the corpus"]
fn every_module_of_the_corpus() {
    let samples = sampled(corpus());
    let taken: usize =
        in_parallel(&samples, |sample| module_reads_alike(&sample.text).1).iter().sum();
    let all: usize = samples.iter().map(|sample| sample.text.len()).sum();
    assert!(taken > all / 2, "{taken} of {all} bytes");
}
