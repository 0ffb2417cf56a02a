//! The stored form of the tree.

use ptx_instructions::{Instruction, Module, Versioned, parse};

use crate::harness::{data, from_json, module, ptx_files, read, required, text_of, tool};

/// The sample is never written again: every later release must read it as it stands.
#[test]
fn the_sample_of_format_1_still_reads_as_its_module() {
    let stored = from_json(&text_of(&data("every-node.format-1.json")));
    assert_eq!(stored, read(&text_of(&data("every-node.ptx"))));
}

fn refusal(text: &str, from: &str, to: &str) -> String {
    let json = serde_json::to_string(&Versioned::new(parse(text).unwrap())).unwrap();
    serde_json::from_str::<Versioned<Module<Instruction>>>(&json.replace(from, to))
        .unwrap_err()
        .to_string()
}

#[test]
fn an_unknown_format_version_is_refused() {
    let error = refusal(&module(""), r#""format_version":1"#, r#""format_version":2"#);
    assert!(error.contains("has format version 2"), "{error}");
}

#[test]
fn stored_text_cannot_smuggle_in_ptx() {
    let text = module(".file 1 \"path\" .section .notes {} .global .u32 variable;");
    assert!(
        refusal(&text, r#":"path""#, r#":"a\" .entry k {}""#).contains("no escape for a quote")
    );
    assert!(refusal(&text, ".notes", ".a {} .section .b").contains("name of a section"));
    assert!(
        refusal(&text, r#":"variable""#, r#":"a; .entry k {}""#).contains("not a PTX identifier")
    );
}

#[test]
#[ignore = "needs the corpus"]
fn the_json_of_every_corpus_file_deserialises_to_an_equal_tree() {
    for file in support::sampled(ptx_files(&required("PTX_SHARED").join("corpus"))) {
        let run = tool(&["ast", "--json", file.to_str().unwrap()], "");
        assert_eq!(run.status, 0, "{}", run.stderr);
        assert!(from_json(&run.stdout) == parse(&text_of(&file)).unwrap(), "{file:?}");
    }
}

#[test]
fn an_older_format_goes_through_each_later_migration() {
    use ptx_instructions::__private::{Migration, read_migrating};
    let migrations: [Migration; 2] =
        [|old| *old = old["boxed"].take(), |old| *old = format!("{old}!").into()];
    let open = |json: &str| {
        read_migrating::<String, _>(&mut serde_json::Deserializer::from_str(json), &migrations).ok()
    };
    assert_eq!(open(r#"{"format_version": 1, "module": {"boxed": 7}}"#).unwrap(), "7!");
    assert_eq!(open(r#"{"module": 7, "format_version": 2}"#).unwrap(), "7!");
    assert_eq!(
        [r#"[2, 7]"#, r#"{"format_version": 3, "module": "7!"}"#].map(|json| open(json).unwrap()),
        ["7!"; 2]
    );
    assert_eq!(
        [0, 4].map(|version| open(&format!(r#"{{"format_version": {version}, "module": ""}}"#))),
        [None, None]
    );
}
