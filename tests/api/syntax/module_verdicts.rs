//! The module language against ptxas's verdicts.

use ptx_instructions::{items, parse, parse_recovering};

use crate::harness::{assert_spans_nest, data, ptx_files, read, text_of};

#[test]
fn valid_modules_round_trip_without_a_diagnostic() {
    for file in ptx_files(&data("syntax/accept")) {
        let text = text_of(&file);
        let (tree, recovered) = (read(&text), parse_recovering(&text));
        assert_spans_nest(&tree, &text);
        assert!(recovered.diagnostics.is_empty(), "{file:?}: {:?}", recovered.diagnostics);
        assert_eq!(recovered.module, tree);
        assert_eq!(items(&text).collect::<Result<Vec<_>, _>>().unwrap(), tree.items);
        assert_eq!(parse(&text.replace('\n', "\r\n")).unwrap(), tree, "{file:?} with CRLF");
    }
}

#[test]
fn what_only_ptxas_refuses_is_read_with_a_warning() {
    for file in ptx_files(&data("syntax/tolerate")) {
        let text = text_of(&file);
        let recovered = parse_recovering(&text);
        assert_eq!(recovered.module, read(&text));
        let found: Vec<_> =
            recovered.diagnostics.iter().map(|each| (each.is_error(), each.code())).collect();
        assert_eq!(found, [(false, "encoding")], "{file:?}");
    }
}

#[test]
fn one_fault_gives_one_error() {
    let mut wrong = Vec::new();
    for file in ptx_files(&data("syntax/reject")) {
        let text = text_of(&file);
        let all: Vec<String> =
            parse_recovering(&text).diagnostics.iter().map(ToString::to_string).collect();
        let first = parse(&text).err().map(|error| error.to_string());
        if all.len() != 1 || first.as_ref() != all.first() {
            wrong.push(format!("{}: first {first:?}, all {all:?}", file.display()));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Each row of `directives.tsv`: whether it is valid, and its module.
fn directives() -> Vec<(bool, String)> {
    let table = text_of(&data("directives.tsv"));
    let rows = table.lines().skip(1).map(|row| {
        let [verdict, place, text] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad row {row}")
        };
        let header = ".version 9.5\n.target sm_107f\n.address_size 64\n";
        let text = text.replace('¦', "\n");
        let module = match place {
            "file" => format!("{text}\n"),
            "module" => format!("{header}{text}\n"),
            "body" => format!("{header}.file 1 \"a\"\n.visible .entry k() {{\n{text}\n}}\n"),
            _ => panic!("bad row {row}"),
        };
        (verdict == "valid", module)
    });
    let rows: Vec<_> = rows.collect();
    assert!(rows.len() >= 278);
    rows
}

#[test]
fn directives_get_the_recorded_verdict() {
    for (valid, text) in directives() {
        if valid {
            assert_spans_nest(&read(&text), &text);
        } else {
            assert!(parse(&text).is_err(), "accepted:\n{text}");
        }
    }
}

#[test]
#[ignore = "needs ptxas"]
fn the_recorded_verdicts_are_those_of_ptxas() {
    for (valid, text) in support::sampled(directives()) {
        let flags = if text.contains("sm_107f") { "-arch=sm_107f -c" } else { "-arch=sm_90" };
        let printed = valid.then(|| read(&text).to_string());
        for text in printed.into_iter().chain([text]) {
            let verdict = support::assemble(flags, &text).err();
            assert_eq!(
                verdict.is_none(),
                valid,
                "{text}
{verdict:?}"
            );
        }
    }
}
