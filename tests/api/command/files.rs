//! Writing a file changes its contents and nothing else, and loses nothing.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use ptx_instructions::{format, parse};
use tempfile::TempDir;

use crate::harness::{TOOL, kernel, text_of};

const ACL: &str = "system.posix_acl_access";

fn untidy() -> String {
    kernel(&"ret;".repeat(1000))
}

/// A folder with `a.ptx` in it, and that file.
fn folder() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.ptx");
    fs::write(&file, untidy()).unwrap();
    (folder, file)
}

/// Runs a script in which `$0` is the tool.
fn shell(folder: &TempDir, script: &str) -> Output {
    Command::new("sh").args(["-c", script, TOOL]).current_dir(folder).output().unwrap()
}

#[track_caller]
fn succeed(folder: &TempDir, script: &str) {
    let run = shell(folder, script);
    assert!(run.status.success() && run.stderr.is_empty(), "{script}: {run:?}");
}

fn entries(folder: &TempDir) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// An access control list that lets one more user read, as Linux stores it.
fn readable_by(user: u32) -> Vec<u8> {
    let rules: [(u16, u16, u32); 5] =
        [(1, 6, !0), (2, 4, user), (4, 0, !0), (16, 4, !0), (32, 0, !0)];
    let mut list = 2_u32.to_le_bytes().to_vec();
    for (tag, rights, id) in rules {
        list.extend([&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat());
    }
    list
}

#[test]
fn an_open_descriptor_keeps_what_is_written_before_and_after() {
    let (folder, _) = folder();
    let (log, printed) = (folder.path().join("log"), parse(&untidy()).unwrap().to_string());
    symlink("/dev/stdout", folder.path().join("link")).unwrap();
    for (path, number) in [
        ("/dev/stdout", 1),
        ("/dev/fd/1", 1),
        ("/proc/self/fd/1", 1),
        ("link", 1),
        ("/dev/stderr", 2),
    ] {
        let print = format!("\"$0\" print a.ptx -o {path}");
        succeed(
            &folder,
            &format!("{{ echo a >&{number}; {print}; {print}; echo b >&{number}; }} {number}> log"),
        );
        assert!(text_of(&log) == format!("a\n{printed}{printed}b\n"), "{path}");
    }
    for (path, number) in [("/dev/stdout", 1), ("/dev/fd/7", 7), ("/proc/$$/fd/7", 7)] {
        succeed(
            &folder,
            &format!(
                "echo a > log; exec {number}>> log; \"$0\" print a.ptx -o {path}; echo b >&{number}"
            ),
        );
        assert!(text_of(&log) == format!("a\n{printed}b\n"), "{path}");
    }
}

#[test]
fn a_named_pipe_is_written_to_and_never_formatted() {
    let (folder, file) = folder();
    succeed(
        &folder,
        "mkfifo pipe; cat pipe > copy & \"$0\" print a.ptx -o pipe; wait; test -p pipe",
    );
    assert!(text_of(&folder.path().join("copy")) == parse(&untidy()).unwrap().to_string());
    for script in
        ["\"$0\" fmt pipe", "cat a.ptx | \"$0\" fmt /dev/stdin", "\"$0\" fmt /dev/stdin < a.ptx"]
    {
        let run = shell(&folder, script);
        assert!(
            run.status.code() == Some(2)
                && String::from_utf8_lossy(&run.stderr).contains("in place"),
            "{run:?}"
        );
    }
    assert_eq!(shell(&folder, "cat a.ptx | \"$0\" fmt --check /dev/stdin").status.code(), Some(1));
    assert!(text_of(&file) == untidy());
}

#[test]
fn a_file_keeps_its_owner_mode_attributes_and_names() {
    let identity = |file: &Path| {
        let metadata = file.metadata().unwrap();
        let attributes = ["user.origin", ACL].map(|name| xattr::get(file, name).unwrap());
        (metadata.uid(), metadata.gid(), metadata.mode(), metadata.nlink(), attributes)
    };
    for (has_list, has_link) in [(false, false), (true, false), (true, true)] {
        let (folder, file) = folder();
        // Only root can give a file away. For anyone else, the owner to be kept is their own.
        if file.metadata().unwrap().uid() == 0 {
            chown(&file, Some(1234), Some(4321)).unwrap();
        }
        fs::set_permissions(&file, Permissions::from_mode(0o4750)).unwrap();
        xattr::set(&file, "user.origin", b"nvcc").unwrap();
        // A new file would inherit this.
        xattr::set(&folder, "system.posix_acl_default", &readable_by(77)).unwrap();
        if has_list {
            xattr::set(&file, ACL, &readable_by(55)).unwrap();
        }
        if has_link {
            fs::hard_link(&file, folder.path().join("b.ptx")).unwrap();
        }
        let before = identity(&file);
        // The first makes it longer, and the second shorter.
        let results = [format(&untidy()).unwrap(), parse(&untidy()).unwrap().to_string()];
        for (script, result) in
            ["\"$0\" fmt .", "\"$0\" print a.ptx -o a.ptx"].into_iter().zip(results)
        {
            succeed(&folder, script);
            assert_eq!(entries(&folder).len(), 1 + usize::from(has_link));
            for name in entries(&folder) {
                assert_eq!(identity(&name), before);
                assert!(text_of(&name) == result, "{script}");
            }
        }
    }
}

#[test]
fn a_symbolic_link_stays_even_if_it_leads_to_nothing() {
    let (folder, _) = folder();
    succeed(
        &folder,
        "mkdir sub; ln -s sub/second first; ln -s ../target sub/second; ln -s loop loop",
    );
    for _ in ["to nothing", "to a file"] {
        succeed(
            &folder,
            "\"$0\" print a.ptx -o first && test -L first && test -L sub/second && test -s target",
        );
    }
    assert_eq!(shell(&folder, "\"$0\" print a.ptx -o loop").status.code(), Some(2));
}

#[test]
fn a_failed_or_interrupted_write_loses_nothing_and_shows_nothing() {
    // The old text fits in 10 blocks of 512 bytes, and the new one does not. Without the trap, the limit kills.
    for limit in
        ["ulimit -f 1", "ulimit -f 10", "trap '' XFSZ; ulimit -f 1", "trap '' XFSZ; ulimit -f 10"]
    {
        for link in ["", "ln a.ptx b.ptx;"] {
            let (folder, file) = folder();
            let run = shell(
                &folder,
                &format!(
                    "chmod 600 a.ptx; {link} umask 0; ulimit -c 0; {limit}; exec \"$0\" fmt a.ptx"
                ),
            );
            let is_killed = !limit.starts_with("trap");
            assert_eq!(run.status.code(), if is_killed { None } else { Some(2) });
            assert!(text_of(&file) == untidy(), "{link} {limit}");
            assert_eq!(
                entries(&folder).len(),
                1 + usize::from(!link.is_empty()) + usize::from(is_killed)
            );
            for left in entries(&folder) {
                assert_eq!(left.metadata().unwrap().mode() & 0o777, 0o600, "{left:?}");
            }
        }
    }
}
