//! What `check` and `check-asm` offer to CI and to editors.

use serde_json::json;

use crate::harness::{folder_of, kernel, tool, tool_in};

const WRONG_ASM: &str = r#"asm("neg.s64 %0, %0;" : "+r"(a));"#;

/// The code and the line of each diagnostic of a kernel, whose statements start in line 5.
fn found(statements: &str, flags: &[&str]) -> Vec<String> {
    let run = tool(&[&["check", "--message-format=json", "-"], flags].concat(), kernel(statements));
    run.json()
        .iter()
        .map(|each| format!("{} {}", each["code"].as_str().unwrap(), each["line"]))
        .collect()
}

#[test]
fn a_comment_allows_one_code_at_one_place() {
    let twice = |comment: &str| found(&format!("{comment}\nmov.u32\n  a, 1;\nmov.u32 b, 1;"), &[]);
    assert_eq!(twice("// ptx-tools: allow(undeclared)"), ["undeclared 8"]);
    assert_eq!(twice("// ptx-tools: allow(syntax)"), ["undeclared 7", "undeclared 8"]);
    assert_eq!(twice("exit; // ptx-tools: allow(undeclared)"), ["undeclared 7", "undeclared 8"]);
    assert_eq!(
        twice("// ptx-tools: allow(undeclard)"),
        ["bad-allow 5", "undeclared 7", "undeclared 8"]
    );
    assert_eq!(twice("// ptx-tools: allow undeclared")[0], "bad-allow 5");
    assert!(found("frob; /* ptx-tools: allow(unknown-opcode) */", &["--syntax-only"]).is_empty());
    assert_eq!(found("frob;\nmov.u32 a, 1;", &["--allow", "undeclared"]), ["unknown-opcode 5"]);
    assert_eq!(tool(&["check", "--allow", "nothing", "-"], "").status, 2);
}

#[test]
fn warnings_can_be_errors() {
    let (ptx, asm) = (format!("\u{feff}{}", kernel("")), r#"asm("trap;" :: "r"(a));"#.to_owned());
    for (command, text) in [("check", ptx), ("check-asm", asm)] {
        assert_eq!(tool(&[command, "-"], &text).status, 0);
        let denied = tool(&[command, "--deny-warnings", "--message-format=json", "-"], &text);
        assert_eq!((denied.status, &denied.json()[0]["severity"]), (1, &json!("error")));
    }
}

#[test]
fn patterns_and_gitignore_leave_files_out() {
    for (command, extension, text) in
        [("check", "ptx", kernel("frob;")), ("check-asm", "cu", WRONG_ASM.to_owned())]
    {
        let names = ["build/a", "src/a", "src/made", "src/vendor/a"]
            .map(|name| format!("top/{name}.{extension}"));
        let mut files = Vec::from_iter(names.iter().map(|name| (name.as_str(), text.as_str())));
        files.extend([
            ("top/.gitignore", "/build/\nmade.*\n[\n"),
            ("top/.git/HEAD", ""),
            (".gitignore", "*"),
        ]);
        let folder = folder_of(&files);
        let read = |args: &[&str]| {
            let run =
                tool_in(folder.path(), &[&[command, "--message-format=json"], args].concat(), "");
            let files = run
                .json()
                .into_iter()
                .filter_map(|each| Some(each["file"].as_str()?.replace('\\', "/")));
            Vec::from_iter(
                files.map(|file| names.iter().position(|name| file.ends_with(name)).unwrap()),
            )
        };
        assert_eq!(read(&["top"]), [1, 3]);
        assert_eq!(read(&["top/src"]), [1, 3]);
        assert_eq!(read(&["top/build", &names[2]]), [0, 2]);
        assert_eq!(read(&["top", "--no-ignore"]), [0, 1, 2, 3]);
        for pattern in ["vendor", "src/vendor/**", "top/src/vendor", "./top/*/vendor/"] {
            assert_eq!(read(&["top", "--exclude", pattern]), [1], "{pattern}");
            assert_eq!(read(&["./top/", "--exclude", pattern]), [1], "{pattern}");
        }
        assert_eq!(read(&[&names[1], &names[3], "--exclude", "vendor"]), [1]);
        assert_eq!(tool_in(folder.path(), &[command, "top", "--exclude", "{a"], "").status, 2);
        let hidden =
            tool_in(folder_of(&[files[0], (".gitignore", "a.*")]).path(), &[command, "."], "");
        assert!(hidden.status == 2 && hidden.stderr.contains("--no-ignore"), "{hidden:?}");
    }
}

#[test]
fn each_format_keeps_a_name_as_text() {
    let with = |command, format, text: &str| {
        let args = [command, "--message-format", format, "--stdin-filename", "a,b:%\n\x1b.cu", "-"];
        tool(&args, text).stdout
    };
    let text = kernel("mov.u32 %0A, 1;");
    assert_eq!(
        with("check", "short", &text),
        "a,b:%␊␛.cu:5:9: error[undeclared]: undeclared name %0A\n"
    );
    assert_eq!(
        with("check", "github", &text),
        "::error file=a%2Cb%3A%25%0A␛.cu,line=5,endLine=5,col=9,endColumn=11,title=undeclared::undeclared name %250A\n"
    );
    let annotation = with("check-asm", "github", WRONG_ASM);
    assert!(
        annotation.starts_with("::error file=a%2Cb") && annotation.contains("%0Ahelp: %250 has"),
        "{annotation}"
    );
    assert_eq!(tool(&["check", "--stdin-filename", "a.ptx", "examples/saxpy.ptx"], "").status, 2);
}

#[test]
fn json_has_the_end_of_a_fault_and_of_its_fix() {
    let text =
        kernel(".reg .f64 d; .reg .f32 f;\n/* é */ cvt.rn.f64.f32 d, f;\nmov.b64 {f,\nf, f}, d;");
    let faults = tool(&["check", "--message-format=json", "-"], text).json();
    let place = |of: &serde_json::Value| {
        ["line", "column", "end_line", "end_column"].map(|key| of[key].as_u64().unwrap())
    };
    assert_eq!(place(&faults[0]["fix"]), [6, 9, 6, 23]);
    assert_eq!(place(&faults[1]), [7, 9, 8, 6]);
}

#[test]
fn a_comment_in_a_string_allows_nothing() {
    let allow = "ptx-tools: allow(operand-type)";
    for (file, source) in [
        ("a.cu", format!("auto s = \"// {allow}\"; {WRONG_ASM}")),
        ("a.cu", format!("auto s = R\"(\n// {allow}\n)\"; {WRONG_ASM}")),
        ("a.rs", format!("b\"// {allow}\"; asm!(\"neg.s64 {{0}}, {{0}};\", inout(reg32) a);")),
        ("a.py", format!("s = '# {allow}'; inline_asm(t, o, 'neg.s64 $0, $1;', '=r,r')")),
    ] {
        let status = |text: &str| tool(&["check-asm", "--stdin-filename", file, "-"], text).status;
        let opener = if file == "a.py" { "#" } else { "//" };
        assert_eq!(
            (status(&source), status(&format!("{source} {opener} {allow}"))),
            (1, 0),
            "{source}"
        );
    }
    let pragma = ".pragma \"// ptx-tools: allow(unknown-opcode)\"; frob;";
    assert_eq!(found(pragma, &["--syntax-only"]), ["unknown-opcode 5"]);
}

#[test]
fn formats_of_one_line_name_the_use_of_a_macro() {
    let source =
        "#define NEG(ty) asm(\"neg.\" ty \" %0, %0;\" : \"+r\"(a))\nNEG(\"s32\");\nNEG(\"s64\");";
    for format in ["short", "github"] {
        let said = tool(&["check-asm", "--message-format", format, "-"], source).stdout;
        assert!(said.contains("line 3: in this use of the macro"), "{said}");
    }
}
