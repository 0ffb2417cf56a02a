//! `ptx-tools check-asm`.

mod cpp;
mod files;
mod limits;
mod preprocessor;
mod python;
mod rust;
mod warnings;

use crate::harness::{Run, tool};

fn run(file: &str, flags: &[&str], source: impl AsRef<[u8]>) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), source).unwrap();
    tool(
        &[&["check-asm", "--message-format", "json", folder.path().to_str().unwrap()], flags]
            .concat(),
        "",
    )
}

/// Each fault as its code and the next characters of the source, and then the counts.
fn report(file: &str, flags: &[&str], source: &str) -> String {
    let run = run(file, flags, source);
    let mut objects = run.json();
    let counts = objects.pop().unwrap();
    assert_eq!(
        run.status,
        i32::from(objects.iter().any(|each| each["severity"] == "error")),
        "{run:?}"
    );
    let faults = objects.iter().map(|fault| {
        let [line, column] =
            ["line", "column"].map(|key| fault[key].as_u64().unwrap() as usize - 1);
        let rest = source.lines().nth(line).unwrap().chars().skip(column).take(4);
        format!("{} at {}; ", fault["code"].as_str().unwrap(), String::from_iter(rest))
    });
    format!("{}{}/{}", String::from_iter(faults), counts["checked"], counts["skipped"])
}

#[track_caller]
fn expect(file: &str, cases: &[(&str, &str)]) {
    expect_with(file, &[], cases);
}

#[track_caller]
fn expect_with(file: &str, flags: &[&str], cases: &[(&str, &str)]) {
    let wrong = cases
        .iter()
        .map(|(source, wanted)| (source, wanted, report(file, flags, source)))
        .filter(|(_, wanted, got)| *wanted != got);
    let wrong = Vec::from_iter(
        wrong.map(|(source, wanted, got)| format!("{source}\n  wanted {wanted}\n     got {got}\n")),
    );
    assert!(wrong.is_empty(), "{}", wrong.concat());
}

#[test]
fn people_see_their_own_line() {
    let run = tool(
        &["check-asm", "-"],
        "void f() {\n  asm(\"add.u32 %0, %0, %1;\" : \"+r\"(x) : \"l\"(y));\n}\n",
    );
    insta::assert_snapshot!(run.stderr + &run.stdout);
}
