//! Input that is damaged, or made to take forever.

use super::{report, run};
use crate::harness::{folder_of, tool, tool_in};

#[test]
fn braces_after_asm_start_no_statement() {
    let nested = "asm {".repeat(50_000) + "asm(\"exit;\");" + &"}".repeat(50_000);
    assert_eq!(tool(&["check-asm", "-"], nested).stdout, "asm statements: 1 checked, 0 skipped\n");
}

#[test]
fn a_damaged_source_never_panics() {
    let sources = [
        (
            "cu",
            "#define F(a, ...) #a a##é __VA_OPT__(,)\n#if F(1) ? 'é' : 1 / 0\nasm(R\"é(a.b %[x)é\" \"\\u12\\xé\\\"%\" F(é) : [x] \"=r\"(y) : \"C\"(z));\n#else\n#endif '\\é'",
        ),
        (
            "rs",
            "macro_rules! m { ($($a:tt),* ; $b:ty) => { asm!(concat!($($a),*), r#\"{é:}\"#, \"\\u{é\", é = in([<é $b>]) x) } } m!(\"é{\", 1; u8);",
        ),
        (
            "py",
            "é = f'{é!r:{x}}é{{' '\\é'\ndef f(): inline_asm(t, o, é + '''${é$''' * 2, '=é,,~', **k); inline_ptx(r'{$é}{$r')",
        ),
    ];
    for (extension, source) in sources {
        let cuts = (0..source.len()).filter(|at| source.is_char_boundary(*at));
        let damaged = cuts.flat_map(|at| {
            let (before, after) = source.split_at(at);
            [before.to_owned(), before.chars().chain(after.chars().skip(1)).collect()]
        });
        let files = Vec::from_iter(
            damaged.enumerate().map(|(number, text)| (format!("{number}.{extension}"), text)),
        );
        let files = Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        let run = tool_in(folder_of(&files).path(), &["check-asm", "--show-skipped", "."], "");
        assert!(run.status < 2 && run.stdout.starts_with("asm statements"), "{}", run.stderr);
    }
}

#[test]
fn text_that_doubles_at_each_step_is_refused() {
    let steps =
        |step: &dyn Fn(usize, usize) -> String| String::from_iter((1..60).map(|n| step(n, n - 1)));
    let cpp = steps(&|n, m| format!("#define T{n} T{m} T{m}\n")) + "#define T0 \" \"\nasm(T59);";
    let rust =
        steps(&|n, m| format!("macro_rules! t{n} {{ () => {{ concat!(t{m}!(), t{m}!()) }} }}\n"))
            + "macro_rules! t0 { () => { \" \" } }\nasm!(t59!());";
    let python =
        steps(&|n, m| format!("t{n} = t{m} + t{m}\n")) + "t0 = ' '\ninline_asm(t, o, t59, '')";
    assert_eq!(report("a.cu", &[], &cpp), "limit at asm(; 0/1");
    assert_eq!(report("a.rs", &[], &rust), "limit at asm!; 0/1");
    assert_eq!(report("a.py", &[], &python), "limit at inli; 0/1");
    let endless = "macro_rules! m { () => { asm!(\"trap;\"); m!(); m!(); } } m!();";
    assert_eq!(report("a.rs", &[], endless), "limit at m!(); 1/1");
}

#[test]
fn deep_nesting_ends_without_a_crash() {
    let (open, close) = ("(".repeat(20_000), ")".repeat(20_000));
    let cpp = format!(
        "#define F(x) x\n#if {open}1{close}\n{}asm({}\"\"{close});",
        "#if A\n".repeat(20_000),
        "F(".repeat(20_000)
    );
    let rust = format!("asm!({}\"\"{close});", "concat!(".repeat(20_000));
    let python = format!("inline_asm(t, o, {open}''{close}, '')");
    for (file, source) in [("a.cu", cpp), ("a.rs", rust), ("a.py", python)] {
        assert_eq!(run(file, &[], source).json().pop().unwrap()["skipped"], 1, "{file}");
    }
}

#[test]
fn includes_that_double_or_never_end_are_followed_once() {
    let text = |n: usize| {
        format!("#include \"{0}.h\"\n#include \"{0}.h\"\nasm(\"trap;\");", (n + 1) % 250)
    };
    let files = Vec::from_iter((0..250).map(|n| (format!("{n}.h"), text(n))));
    let files = Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let run = tool_in(folder_of(&files).path(), &["check-asm", "0.h"], "");
    assert_eq!(run.stdout, "asm statements: 250 checked, 0 skipped\n");
}
