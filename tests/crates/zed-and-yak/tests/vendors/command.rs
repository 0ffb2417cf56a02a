//! Every subcommand, for the two vendors.

use std::collections::BTreeSet;
use std::process::Command;

use ptx_instructions::parse_as;
use zed_and_yak::Both;

use crate::BOTH;

const PLAIN: &str = ".version 8.0 .target zed1 .address_size 64
.visible .entry plain() { .reg .f32 f; .reg .u32 r; mov.u32 r, %zed_core; yak.relu.f32 f, f; zed.relu.f32 f, f; }";

#[test]
fn every_subcommand_serves_the_combined_set() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("a.ptx", BOTH);
    write("b.ptx", &BOTH.replace("yak.relu", "zed.relu"));
    write("plain.ptx", PLAIN);
    write("wrong.ptx", &BOTH.replace("%r0[4:7]", "%rd[4:7]"));
    write(
        "k.cu",
        r#"void f(float x) { asm("yak.relu.f32 %0, %0; zed.relu.f64 %0, %0;" : "+f"(x)); }"#,
    );
    let mut tried = BTreeSet::from(["help".to_owned()]);
    let mut run = |call: &str, status: i32| {
        tried.insert(call.split(' ').next().unwrap().to_owned());
        let mut command = Command::new(env!("CARGO_BIN_EXE_zed-and-yak"));
        let output = command.args(call.split(' ')).current_dir(&folder).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{call}: {text}");
        text
    };
    let original = parse_as::<Both>(BOTH).unwrap();
    for call in [
        "print a.ptx",
        "extract --kernel k a.ptx",
        "strip a.ptx",
        "link a.ptx",
        "retarget --isa 8.0 a.ptx",
    ] {
        assert_eq!(parse_as::<Both>(&run(call, 0)).unwrap(), original, "{call}");
    }
    for (call, status, part) in [
        ("check a.ptx", 0, ""),
        ("check wrong.ptx", 1, "zed.bits"),
        ("check-asm k.cu", 1, ".f64"),
        ("fmt --check a.ptx", 1, "%rd++%r1, %f;"),
        ("diff a.ptx b.ptx", 1, "yak.relu.f32"),
        ("link a.ptx plain.ptx", 0, ".entry plain"),
        ("unpack a.ptx", 1, "a.ptx"),
        ("ast --json a.ptx", 0, "\"$with\""),
        ("info a.ptx", 0, "zed1"),
        ("cfg a.ptx", 0, "zed.bz"),
        ("syntax yak.rotate", 0, "d: .b32 modify"),
        ("completions bash", 0, "lower"),
        ("lower plain.ptx", 0, "mov.u32 r, %smid;"),
        ("lower a.ptx", 1, "zed.bz"),
        ("run plain.ptx --grid 1 --block 1", 2, "%zed_core has no value"),
        ("exec --arch sm_999 -- true", 2, "--arch"),
        ("vendors", 0, "zed yak"),
        ("--version", 0, "zed-and-yak 7.1"),
    ] {
        let text = run(call, status);
        assert!(text.contains(part), "{call}: {text}");
    }
    let help = run("--help", 0);
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let untried: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| !tried.contains(*name))
        .collect();
    assert_eq!(untried, [""; 0]);
}
