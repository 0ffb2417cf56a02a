//! Properties of generated and of damaged modules. The seed is fixed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use ptx_instructions::{Spanned, parse, parse_recovering};

use crate::harness::{HEADER, assert_spans_nest, data, ptx_files, read, text_of};

fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    runner
        .run(&strategy, |value| {
            test(value);
            Ok(())
        })
        .unwrap();
}

type Text = BoxedStrategy<String>;

fn pattern(regex: &'static str) -> Text {
    regex.boxed()
}

/// One of the templates, with each `§` filled by the next of the parts.
fn fill(templates: &'static [&'static str], parts: Vec<Text>) -> Text {
    let filled = (select(templates), parts).prop_map(|(template, parts)| {
        let gaps = parts.into_iter().chain(std::iter::repeat(String::new()));
        let pieces: Vec<&str> = template.split('§').collect();
        let (last, pieces) = pieces.split_last().unwrap();
        pieces
            .iter()
            .zip(gaps)
            .flat_map(|(piece, part)| [piece.to_string(), part])
            .collect::<String>()
            + last
    });
    filled.boxed()
}

fn joined(part: Text, separator: Text, sizes: std::ops::Range<usize>) -> Text {
    (vec(part, sizes), separator).prop_map(|(parts, separator)| parts.join(&separator)).boxed()
}

fn blank() -> Text {
    select(&[" ", "\n", "\r\n\t", " /* é; } */ ", " // \"𝛑\n", "\n# 7 \"a.cu\" 1\n"][..])
        .prop_map(str::to_owned)
        .boxed()
}

fn comma() -> Text {
    fill(&[",", ",§"], vec![blank()])
}

fn name() -> Text {
    pattern("[a-f%$_][a-f0-9_$]{1,30}")
}

fn string() -> Text {
    pattern(r#""[a-z é\\/*;{\n]{0,8}""#)
}

fn integer() -> Text {
    let literal =
        pattern("-?([1-9][0-9]{0,17}|0[0-7]{0,9}|0[xX][0-9a-fA-F]{1,16}|0b[01]{1,9})U?|WARP_SZ");
    let shapes = &[
        "(§)",
        "~§",
        "- §",
        "(.u64)§",
        "§ + §",
        "§-§",
        "§ * §",
        "§ >> §",
        "§ ^ §",
        "§ <= §",
        "§ ? § : §",
    ];
    literal.prop_recursive(3, 6, 3, |inner| fill(shapes, vec![inner; 3])).boxed()
}

fn initializer() -> Text {
    let float =
        pattern(r"0f[0-9A-F]{8}|(- ?)?(0d[0-9a-f]{16}|[0-9]{1,3}\.[0-9]{0,20}(e-?[0-9]{1,2})?)");
    let address = fill(
        &["§", "§+§", "generic(§)+§", "0xFF00(generic(§))", "255(§+§)"],
        vec![name(), integer()],
    );
    let list = |inner| fill(&["{§}"], vec![joined(inner, comma(), 0..5)]);
    prop_oneof![3 => integer(), 2 => float, 1 => address].prop_recursive(3, 12, 4, list).boxed()
}

fn variables() -> Text {
    let storage = pattern(
        r"(\.align 8 )?\.(global|const)( \.align 0x10| \.attribute\(\.managed\)){0,2}( \.v2)? ?\.[busf](32|64)",
    );
    let variable = prop_oneof![
        fill(&["§", "§<12>", "§[4][WARP_SZ]"], vec![name()]),
        fill(&["§ = §", "§[] = §"], vec![name(), initializer()]),
    ];
    fill(&["§§§;"], vec![storage, blank(), joined(variable.boxed(), comma(), 1..3)])
}

fn parameters() -> Text {
    let storage = pattern(r"\.param( \.align 4)? \.[bu]64( \.ptr( \.shared)?)?( \.align 2)?");
    fill(
        &["", "(§)"],
        vec![joined(fill(&["§ §", "§ §[8]", "§ §[]"], vec![storage, name()]), comma(), 0..3)],
    )
}

fn block() -> Text {
    let instructions = &[
        "mov.u32 §,§§;",
        "@!§§st.global.v2.u32 [a+§], {a, b.x};",
        "ld .u32.local §,§[§];",
        "bra §;",
        "exit;",
    ];
    let directives = &[
        "§:",
        "§: .branchtargets §<2>;",
        "§: .calltargets §;",
        ".alias §, §;",
        ".loc 1 2 3",
        ".loc 1 2 3, function_name §+1, inlined_at 4 5 6",
    ];
    let statement = prop_oneof![
        3 => fill(instructions, vec![name(), blank(), integer()]),
        2 => fill(directives, vec![name(), name()]),
        1 => fill(&["§: .callprototype § _ §;", ".extern .func § §;"], vec![name(), parameters(), parameters()]),
        1 => fill(&[".pragma §;"], vec![string()]),
        1 => variables(),
    ];
    let braces = |inner| fill(&["{§}"], vec![joined(inner, blank(), 0..6)]);
    braces(statement.prop_recursive(2, 8, 4, braces).boxed())
}

fn module() -> Text {
    let line = prop_oneof![
        pattern(r"\.b(8|16|32|64) -?[1-9][0-9]?(, ?0x[0-9a-f]{2}){0,4}"),
        fill(&["§:", ".b64 §+4", ".b32 §-§", ".b32 .debug_str"], vec![name(), name()]),
    ];
    let functions = &[
        ".visible .entry §§ .maxntid 1, 2 §",
        ".weak .func §§ .noreturn §",
        ".func (.reg .b32 r) §§§",
        ".extern .func §§;",
    ];
    let item = prop_oneof![
        2 => fill(functions, vec![name(), parameters(), block()]),
        2 => variables(),
        1 => fill(&[".file 1 §", ".file 2 §, 3, 4", ".pragma §, §;"], vec![string(), string()]),
        1 => fill(&[".section .debug_info { § }"], vec![joined(line.boxed(), blank(), 0..6)]),
    ];
    joined(item.boxed(), blank(), 0..4).prop_map(|items| format!("{HEADER}{items}")).boxed()
}

#[test]
fn generated_modules_round_trip_and_their_spans_nest() {
    for_all(150, module(), |text| assert_spans_nest(&read(&text), &text));
}

/// Both ways of parsing agree, every diagnostic has a place, and whatever is accepted round-trips.
fn assert_survives(text: &str) {
    let recovered = parse_recovering(text);
    for diagnostic in recovered.check(text) {
        assert!(
            text.get(diagnostic.span().range()).is_some() && diagnostic.line().is_some(),
            "{diagnostic:?}"
        );
    }
    assert!(recovered.diagnostics.is_sorted_by_key(|each| (each.line(), each.column())));
    assert_eq!(parse(text).is_err(), recovered.has_errors());
    if !recovered.has_errors() {
        assert_spans_nest(&read(text), text);
    }
}

#[test]
fn cut_modules_are_survived() {
    let text = text_of(&data("every-node.ptx"));
    text.char_indices().step_by(3).for_each(|(at, _)| assert_survives(&text[..at]));
}

#[test]
fn mutated_modules_are_survived() {
    let mut files = ptx_files(&data("syntax"));
    files.extend(std::iter::repeat_n(data("every-node.ptx"), 100));
    let texts: Vec<String> = files.iter().map(|file| text_of(file)).collect();
    let noise = pattern(
        r#"[{}()\[\];:,@#"<>=.!|\n\x00é0-]{0,2}|/\*|\.entry |\.source_begin\n|99999999999999999999"#,
    );
    for_all(
        1500,
        (any::<Index>(), vec((any::<Index>(), 0..12_usize, noise), 1..4)),
        |(file, edits)| {
            let mut chars: Vec<char> = file.get(&texts).chars().collect();
            for (at, removed, inserted) in edits {
                let at = at.index(chars.len() + 1);
                chars.splice(at..chars.len().min(at + removed), inserted.chars());
            }
            assert_survives(&String::from_iter(chars));
        },
    );
}
