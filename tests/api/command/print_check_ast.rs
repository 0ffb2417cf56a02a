//! `print`, `check` and `ast`, and files as people have them.

use std::io::Write;
use std::process::{Command, Stdio};

use ptx_instructions::{Parser, parse};
use serde_json::json;

use crate::harness::{Run, TOOL, from_json, kernel, module, tool};

fn check_json(input: impl AsRef<[u8]>) -> Run {
    tool(&["check", "--message-format", "json", "-"], input)
}

#[test]
fn print_and_ast_show_the_tree() {
    let text = kernel("exit; // note");
    let printed = module("\n.visible .entry k()\n{\n\texit;\n}");
    assert_eq!(
        tool(&["print", "-"], &text),
        Run { status: 0, stdout: printed, stderr: String::new() }
    );
    assert_eq!(from_json(&tool(&["ast", "--json", "-"], &text).stdout), parse(&text).unwrap());
    assert!(tool(&["ast", "-"], &text).stdout.contains("Function .visible .entry k\n"));
}

#[test]
fn a_faulty_module_gives_no_output() {
    for args in [&["print", "-"][..], &["ast", "-"], &["ast", "--json", "-"], &["check", "-"]] {
        let run = tool(args, kernel("exit;") + ".bad");
        assert_eq!((run.status, run.stdout.as_str()), (1, ""));
        assert!(run.stderr.contains("-:7:1"), "{}", run.stderr);
    }
}

#[test]
fn a_wrong_call_or_an_unreadable_file_is_status_2() {
    for args in [
        &[][..],
        &["frob"],
        &["check"],
        &["check", "-", "-"],
        &["print", "no such file"],
        &["check", "src"],
        &["fmt", "src"],
        &["print", "src"],
    ] {
        let run = tool(args, "");
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{args:?}");
        assert!(!run.stderr.is_empty());
    }
}

#[test]
fn json_diagnostics_count_columns_in_characters() {
    let run = check_json(kernel("/* é */ .reg .bf16 a;"));
    let expected = json!({
        "file": "-", "line": 5, "column": 14, "end_line": 5, "end_column": 19,
        "severity": "error", "code": "bad-declaration",
        "message": ".bf16 is only a type of instructions; nothing is declared with it", "help": "write .b16",
    });
    assert_eq!((run.status, run.json(), run.stderr.as_str()), (1, vec![expected], ""));
}

#[test]
fn many_files_are_reported_in_the_order_given() {
    let folder = tempfile::tempdir().unwrap();
    let files: Vec<String> =
        (0..20).map(|n| folder.path().join(format!("{n}.ptx")).display().to_string()).collect();
    // The first takes longest, and the last does not exist.
    for (n, file) in files[..19].iter().enumerate() {
        std::fs::write(file, kernel(&("exit;\n".repeat(if n == 0 { 20_000 } else { 1 }) + "rte;")))
            .unwrap();
    }
    let args: Vec<&str> = ["check", "--message-format", "json"]
        .into_iter()
        .chain(files.iter().map(|f| &**f))
        .collect();
    let run = tool(&args, "");
    assert_eq!(
        run.json().iter().map(|each| each["file"].as_str().unwrap()).collect::<Vec<_>>(),
        files
    );
    assert_eq!((run.status, &run.json()[19]["code"]), (2, &json!("unreadable")));
}

#[test]
fn people_see_the_first_errors_and_programs_all() {
    let text = kernel(&"rte;\n".repeat(60));
    let shown = |args: &[&str]| tool(args, &text).stderr.matches("error[").count();
    assert_eq!(shown(&["check", "-"]), 50);
    assert_eq!(shown(&["check", "--max-errors", "2", "-"]), 2);
    assert_eq!(shown(&["check", "--max-errors", "0", "-"]), 60);
    assert!(tool(&["check", "-"], &text).stderr.contains("50 of 60 errors"));
    assert_eq!(check_json(&text).json().len(), 60);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for command in ["print", "ast"] {
        let mut child = Command::new(TOOL)
            .args([command, "-"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(kernel(&"exit;".repeat(20_000)).as_bytes()).unwrap();
        let run = child.wait_with_output().unwrap();
        assert_eq!((run.status.code(), run.stderr), (Some(0), vec![]));
    }
}

#[test]
fn a_file_beyond_the_size_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(Parser::MAX_BYTES as u64 + 1).unwrap();
    let run = tool(&["check", "--message-format", "json", file.path().to_str().unwrap()], "");
    assert_eq!((run.status, &run.json()[0]["code"]), (1, &json!("limit")));
}

#[test]
fn files_as_people_have_them_print_like_a_clean_one() {
    let clean = kernel("exit; // note") + ".file 1 \"two\nlines\"\n";
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let variants = [
        (clean.replace('\n', "\r\n").into_bytes(), 0),
        ([b"// caf\xe9\n", clean.as_bytes()].concat(), 0),
        (format!("{clean}\0").into_bytes(), 1),
        (marked.clone().into_bytes(), 1),
        (utf16(u16::to_le_bytes), 1),
        (utf16(u16::to_be_bytes), 1),
    ];
    for (bytes, warnings) in variants {
        assert_eq!(tool(&["print", "-"], &bytes), tool(&["print", "-"], &clean));
        let run = check_json(&bytes);
        assert_eq!((run.status, run.json().len()), (0, warnings), "{run:?}");
    }
}

#[test]
fn a_path_outside_ascii_is_kept_or_refused_but_never_changed() {
    assert!(tool(&["print", "-"], module(".file 1 \"café.cu\"")).stdout.contains("\"café.cu\""));
    let run = check_json([module("").as_bytes(), b".file 1 \"caf\xe9.cu\""].concat());
    assert_eq!(run.status, 1);
    assert!(run.stdout.contains("not UTF-8"), "{}", run.stdout);
}

#[test]
fn syntax_finds_an_instruction_by_name_prefix_head_or_struct() {
    let structs = |name: &str| {
        let stdout = tool(&["syntax", name], "").stdout;
        let pages = stdout
            .split("\n\n// ")
            .filter_map(|page| page.trim_start_matches("// ").lines().next());
        pages.map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(structs("ld.global.u32"), ["Ld"]);
    assert_eq!(structs("CvtPack"), ["CvtPack"]);
    assert!(structs("wgmma").contains(&"WgmmaFence".to_owned()));

    let page = tool(&["syntax", "sust.b"], "").stdout;
    assert!(
        ["sust.b", ".trap", "since ", "example sust"].iter().all(|part| page.contains(part)),
        "{page}"
    );
    let unknown = tool(&["syntax", "mbarier"], "");
    assert_eq!(
        (unknown.status, unknown.stderr.as_str()),
        (2, "error: unknown instruction mbarier; did you mean mbarrier?\n")
    );
}

#[test]
fn a_form_that_the_version_no_longer_has_is_a_syntax_error() {
    let status = |version: &str| {
        let text = format!(".version {version} .target sm_13 .entry k {{ div.f32 a, b, c; }}");
        tool(&["check", "--syntax-only", "-"], text).status
    };
    assert_eq!((status("1.3"), status("1.4")), (0, 1));
}
