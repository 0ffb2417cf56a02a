//! `cfg`, `extract`, `link`, `strip`, `retarget`, and `check --arch`.

use std::fs;

use serde_json::json;

use super::extract_strip_retarget::INLINED;
use crate::harness::{kernel, module, read, tool};

#[test]
fn cfg_marks_guards_loops_and_divergence() {
    let body = ".reg .pred p; .reg .b32 i;\nmov.u32 i, %tid.x;\nL: sub.u32 i, i, 1&1; setp.eq.u32 p, i, 0; @!p bra L;\nret;";
    insta::assert_snapshot!(tool(&["cfg", "-"], kernel(body)).stdout);
    let quoted = tool(&["cfg", "-"], module(".func _Zli2_xPKc() { ret; }")).stdout;
    assert!(quoted.contains(r#"\"\"(char const*)";"#), "{quoted}");
}

#[test]
fn extract_takes_mangled_and_demangled_names() {
    let text =
        module(".entry _Z1fi() {} .entry _Z1ff() {} .entry _ZN2ns1gEv() {} .entry plain() {}");
    let extract = |names: &[&str]| tool(&[&["extract", "--kernel"], names, &["-"]].concat(), &text);
    let kept = |names| {
        Vec::from_iter(read(&extract(names).stdout).kernels().map(|kernel| kernel.name.to_string()))
    };
    assert_eq!(kept(&["f(float)", "plain"]), ["_Z1ff", "plain"]);
    assert_eq!(kept(&["g", "--kernel", "_Z1fi"]), ["_Z1fi", "_ZN2ns1gEv"]);
    let ambiguous = extract(&["f"]);
    assert_eq!(
        (ambiguous.status, ambiguous.stderr.as_str()),
        (2, "error: f may be any of these:\n  _Z1fi  f(int)\n  _Z1ff  f(float)\n")
    );
    assert!(extract(&["h"]).stderr.contains("ns::g()"));
}

#[test]
fn a_failure_shows_both_files_and_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b, out] =
        ["a.ptx", "b.ptx", "out.ptx"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&a, kernel("ret;")).unwrap();
    fs::write(&b, kernel("exit;")).unwrap();
    fs::write(&out, "precious").unwrap();
    let run = tool(&["link", &a, &b, "-o", &out], "");
    assert!(
        run.status == 1 && run.stderr.contains("a.ptx:4:17") && run.stderr.contains("b.ptx:4:17"),
        "{run:?}"
    );
    for args in [
        &["extract", "--kernel", "none", &a][..],
        &["retarget", "--isa", "6.0", &a],
        &["strip", "-"],
    ] {
        let run = tool(&[args, &["-o", &out]].concat(), "not PTX");
        assert!(run.status != 0 && run.stdout.is_empty(), "{run:?}");
    }
    assert_eq!(fs::read_to_string(&out).unwrap(), "precious");
    assert_eq!(tool(&["strip", "--unused", &a, "-o", &out], "").status, 0);
    assert_eq!(read(&fs::read_to_string(&out).unwrap()), read(&kernel("ret;")));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn retarget_keeps_the_bytes_of_any_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.ptx");
    let latin =
        |text: &str| [b"// caf\xe9 \xef\xbf\xbd\xff\r\n", text.as_bytes(), b"// \xe9"].concat();
    let wide =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for encoded in [&latin as &dyn Fn(&str) -> Vec<u8>, &wide] {
        let run = tool(
            &["retarget", "--isa", "lowest", "-", "-o", out.to_str().unwrap()],
            encoded(&kernel("ret;")),
        );
        assert_eq!(
            (run.status, fs::read(&out).unwrap()),
            (0, encoded(&kernel("ret;").replace("9.0", "7.8")))
        );
    }
}

#[test]
fn check_judges_for_an_architecture() {
    let status = |target: &str, arch| {
        tool(&["check", "--arch", arch, "-"], kernel("ret;").replace("sm_90", target)).status
    };
    assert_eq!(
        [
            status("sm_90", "sm_100"),
            status("sm_90", "sm_80"),
            status("sm_90a", "sm_100a"),
            status("sm_90", "sm_9")
        ],
        [0, 1, 1, 2]
    );
}

#[test]
fn a_diagnostic_names_the_source_line() {
    let faulty = INLINED.replace("r, r, 1", "r, s, 1");
    let people = tool(&["check", "-"], &faulty).stderr;
    assert!(
        people.contains("compiled from util.h:3:1, in g()")
            && people.contains("inlined at main.cu:20:5"),
        "{people}"
    );
    let json = tool(&["check", "--message-format", "json", "-"], &faulty).json();
    assert_eq!(
        json[0]["source"][0],
        json!({"file": "util.h", "line": 3, "column": 1, "function": "g()"})
    );
}

#[test]
fn cfg_names_the_source_line_wherever_it_changes() {
    let body = ".reg .b32 r;\n.loc 1 20 5\nnot.b32 r, r;\n.loc 1 20 9\nnot.b32 r, r;
        .loc 2 3 1, function_name F, inlined_at 1 20 9\nnot.b32 r, r;\n.loc 1 0 0\nret;";
    let files =
        r#".file 1 "/src/main.cu" .file 2 "C:\inc\a&b.h" .section .debug_str { F: .b8 102, 0 }"#;
    let graph = tool(&["cfg", "-"], kernel(body) + files).stdout;
    let notes = Vec::from_iter(
        graph.split('"').filter(|line| line.starts_with("// ") && line.contains(':')),
    );
    assert_eq!(notes, [r"// main.cu:20\l", r"// a&amp;b.h:3, inlined at main.cu:20\l"]);
}

#[test]
fn retarget_shows_each_cause_once_with_its_count() {
    let body = "griddepcontrol.wait;\n".repeat(700) + "fence.sc.cluster;";
    let run = tool(&["retarget", "--arch", "sm_80", "-"], kernel(&body));
    assert_eq!((run.status, run.stderr.matches("error[").count()), (1, 2), "{run:?}");
    assert_eq!(run.stderr.matches("in 700 places, the last on line 704").count(), 1, "{run:?}");
}
