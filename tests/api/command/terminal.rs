//! A terminal is shown control characters as text, and a pipe gets them as they are.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Command;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use super::unpack::{PLAIN, entry, fatbin};
use crate::harness::{TOOL, kernel, module, tool};

/// Clears the screen in two ways, rings, and overwrites the line.
const HOSTILE: &str = "\x1b[2J\u{9b}2J\x07\r\x7f";

/// All that a run writes to a terminal, in colour.
fn on_terminal(folder: &Path, args: &[&str]) -> String {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, Vec::new()).unwrap();
    let open = || {
        rustix::fs::open(&name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())
            .unwrap()
    };
    let mut child = Command::new(TOOL)
        .args(args)
        .current_dir(folder)
        .env("TERM", "xterm")
        .env_remove("NO_COLOR")
        .stdout(open())
        .stderr(open())
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // The end of a terminal's output is an error.
    File::from(screen).read_to_end(&mut shown).unwrap_err();
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn no_subcommand_lets_a_string_or_a_file_name_control_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let [good, bad, located, asm, binary, missing] =
        ["good.ptx", "bad.ptx", "located.ptx", "a.cu", "a.so", "no/such"]
            .map(|name| format!("{HOSTILE}{name}"));
    let files = [
        (&good, kernel(&format!(".pragma \"{HOSTILE}\"; ret;")).into_bytes()),
        (&bad, module(&format!(".pragma \"{HOSTILE}\"; {HOSTILE}")).into()),
        (
            &located,
            (kernel(".loc 1 2 3\nnot.b32 a, a;") + &format!(".file 1 \"{HOSTILE}\"")).into(),
        ),
        (&asm, format!("asm(R\"(add.u32 %0, {HOSTILE};)\" : \"=r\"(a));").into()),
        (&binary, fatbin(&[entry("", PLAIN)])),
        (&"plain".to_owned(), kernel("ret;").into()),
    ];
    for (name, contents) in files {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    let calls: [&[&str]; 22] = [
        &["print", &good],
        &["print", &good, "-o", "/dev/stdout"],
        &["print", "plain", "-o", &missing],
        &["print", &missing],
        &["print", "plain", &good],
        &["ast", &good],
        &["ast", "--json", &good],
        &["check", &bad],
        &["check", &located],
        &["check", "--message-format", "json", &bad],
        &["check-asm", &asm],
        &["fmt", "--check", &good],
        &["diff", &good, "plain"],
        &["unpack", &binary],
        &["unpack", &good],
        &["info", &bad],
        &["info", "--kernel", HOSTILE, "plain"],
        &["syntax", HOSTILE],
        &["extract", "--kernel", "k", &good],
        &["link", &good, "plain"],
        &["strip", &good],
        &["retarget", "--isa", "lowest", &good],
    ];
    let colours = regex_lite::Regex::new("\x1b\\[[0-9;]*m").unwrap();
    for args in calls {
        let shown = on_terminal(folder.path(), args);
        let plain = colours.replace_all(&shown, "").replace("\r\n", "").replace('\t', "");
        assert!(plain.contains("2J") && !plain.contains(char::is_control), "{args:?}: {shown:?}");
    }
    for args in [&["check", &bad][..], &["diff", &good, "plain"]] {
        let shown = on_terminal(folder.path(), args);
        assert!(colours.is_match(&shown) && shown.contains("\"␛[2J"), "{shown:?}");
    }
}

#[test]
fn a_pipe_gets_the_exact_text() {
    let (text, other) =
        (kernel(&format!(".pragma \"{HOSTILE}\";")), tempfile::NamedTempFile::new().unwrap());
    fs::write(&other, kernel("")).unwrap();
    let other = other.path().to_str().unwrap();
    for args in
        [&["print", "-"][..], &["fmt", "-"], &["fmt", "--check", "-"], &["diff", "-", other]]
    {
        assert!(tool(args, &text).stdout.contains(HOSTILE), "{args:?}");
    }
}
