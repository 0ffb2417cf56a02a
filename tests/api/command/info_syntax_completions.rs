//! `info`, `syntax` and `completions`.

use serde_json::json;

use crate::harness::{module, tool};

const LIBRARY: &str = ".extern .func _Z7missingv(); .extern .global .u32 outside; .extern .shared .b8 dynamic[];
.visible .const .align 8 .u32 _ZN2ns5tableE[4];
.func _Z6helperv() { .reg .b32 a, b; mov.b32 a, 1; mov.b32 b, 2; add.u32 a, a, b; st.global.u32 [outside], a; }
.entry _Z5firstv() { call _Z6helperv; }
.entry second() { call _Z7missingv; }";

#[test]
fn info_lists_functions_variables_and_externs() {
    insta::assert_snapshot!(tool(&["info", "-"], module(LIBRARY)).stdout);
    let first = &tool(&["info", "--json", "--kernel", "first", "-"], module(LIBRARY)).json()[0];
    assert_eq!(first["kernels"].as_array().unwrap().len(), 1);
    assert_eq!(
        (&first["functions"][0]["demangled"], &first["functions"][0]["live_registers"]),
        (&json!("helper()"), &json!(2))
    );
    assert_eq!(
        first["externs"],
        json!([{"name": "outside", "demangled": null, "kind": "variable"}])
    );
}

#[test]
fn syntax_answers_for_directives_and_special_registers() {
    let names = [
        ".maxntid",
        "%laneid",
        "%clusterid.x",
        "%envreg3",
        "branchtargets",
        ".maxntd",
        "%lanid",
        "mvo",
    ];
    let pages = names
        .map(|name| tool(&["syntax", name], ""))
        .map(|run| format!("{}{}status {}\n", run.stdout, run.stderr, run.status));
    insta::assert_snapshot!(pages.join("\n"));
}

#[test]
fn completions_know_the_subcommands() {
    for shell in ["bash", "zsh", "fish"] {
        let run = tool(&["completions", shell], "");
        assert!(
            run.status == 0
                && ["ptx-tools", "check-asm", "retarget"]
                    .iter()
                    .all(|word| run.stdout.contains(word)),
            "{shell}"
        );
    }
}
