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

const FRAMES: &str = ".extern .shared .b8 dynamic[];
.func leaf() { .local .b8 a[100]; }
.func again() { .local .b8 a[8]; call again; }
.entry own(.param .u64 p) { .local .b8 flag; { .local .align 16 .b8 table[4096]; } ret; }
.entry _Z5callsv() { .local .u32 a<2>; call leaf; call leaf; }
.entry endless() { .reg .b32 r; ld.shared.u32 r, [dynamic]; call again; }";

#[test]
fn info_shows_local_memory() {
    let kernels = &tool(&["info", "--json", "-"], module(FRAMES)).json()[0]["kernels"];
    let sizes =
        [0, 1, 2].map(|at| json!([kernels[at]["local_bytes"], kernels[at]["local_with_calls"]]));
    assert_eq!(sizes, [json!([4112, 4112]), json!([8, 108]), json!([0, null])]);
    assert!(tool(&["info", "-"], module(FRAMES)).stdout.contains("  local memory: 4112 bytes\n"));
}

#[test]
fn info_has_a_view_of_one_line_a_kernel() {
    assert_eq!(
        Vec::from_iter(tool(&["info", "--brief", "-"], module(FRAMES)).stdout.lines()),
        [
            "instructions registers parameters     shared      local  kernel",
            "           1         0          8          0       4112  own",
            "           2         0          0          0        108  calls()",
            "           2         0          0         0+         0+  endless"
        ]
    );
}

const POINTERS: &str = ".extern .func outside();
.func leaf() { .local .b8 a[100]; }
.func other_name(); .alias other_name, leaf;
.func large() { .local .b8 a[200]; }
.func growing() { .reg .u64 r; alloca.u64 r, 4096; }
.global .u64 table[1] = {leaf};
.entry plain() { .reg .u64 r; mov.u64 r, 0; }
.entry aliased() { call other_name; }
.entry external() { call outside; }
.entry allocating() { call growing; }
.entry giving() { .reg .u64 r; mov.u64 r, large; }
.entry indirect(.param .u64 p) { .reg .u64 r; ld.param.u64 r, [p]; P: .callprototype _ (); call r, P; }";

#[test]
fn info_of_a_kernel_has_just_what_it_reaches() {
    let of = |kernel| {
        let info = &tool(&["info", "--json", "--kernel", kernel, "-"], module(POINTERS)).json()[0];
        let names = info["functions"].as_array().unwrap().iter().map(|each| &each["name"]);
        json!([Vec::from_iter(names), info["kernels"][0]["local_with_calls"]])
    };
    assert_eq!(of("plain"), json!([["plain"], 0]));
    assert_eq!(of("aliased"), json!([["leaf", "aliased"], 100]));
    assert_eq!(of("indirect"), json!([["leaf", "large", "indirect"], 200]));
    assert_eq!(of("external"), json!([["external"], null]));
    assert_eq!(of("allocating"), json!([["growing", "allocating"], null]));
}
