//! The difference of two files' bytes, as `patch -p0` reads it.

use std::ops::Range;
use std::path::Path;

use super::compare::CONTEXT;
use super::sequence::stretches;

/// The patch that turns the file at this path from `old` into `new`.
pub fn patch(path: &Path, old: &[u8], new: &[u8]) -> Vec<u8> {
    // For `patch`, as for ptxas, a lone CR ends no line.
    let [old, new]: [Vec<&[u8]>; 2] =
        [old, new].map(|text| text.split_inclusive(|byte| *byte == b'\n').collect());
    let mut changes = stretches([old.iter(), new.iter()]);
    changes.retain(|stretch| !stretch.is_same);

    let name = file_name(path);
    let mut out = [b"--- ", &name[..], b"\n+++ ", &name, b"\n"].concat();
    for close in changes.chunk_by(|a, b| b.old.start - a.old.end <= 2 * CONTEXT) {
        let (first, last) = (&close[0], &close[close.len() - 1]);
        let (before, after) =
            (first.old.start.min(CONTEXT), (old.len() - last.old.end).min(CONTEXT));
        let from = extent(first.old.start - before..last.old.end + after);
        let to = extent(first.new.start - before..last.new.end + after);
        out.extend(format!("@@ -{from} +{to} @@\n").bytes());
        let mut written = first.old.start - before;
        for change in close {
            write(b' ', &old[written..change.old.start], &mut out);
            write(b'-', &old[change.old.clone()], &mut out);
            write(b'+', &new[change.new.clone()], &mut out);
            written = change.old.end;
        }
        write(b' ', &old[written..written + after], &mut out);
    }
    out
}

/// No lines are placed by the number of the one before them.
fn extent(lines: Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}

fn write(sign: u8, lines: &[&[u8]], out: &mut Vec<u8>) {
    for line in lines {
        out.push(sign);
        out.extend(*line);
        if !line.ends_with(b"\n") {
            out.extend(b"\n\\ No newline at end of file\n");
        }
    }
}

/// `patch` follows no absolute path, and ends a name at its first blank unless it is quoted as in C.
fn file_name(path: &Path) -> Vec<u8> {
    let here = std::env::current_dir().ok();
    let path = here.and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    let name = path.as_os_str().as_encoded_bytes();
    if !name.iter().any(|byte| matches!(byte, 0..=b' ' | b'"' | 0x7f)) {
        return name.to_vec();
    }
    let mut quoted = vec![b'"'];
    for &byte in name {
        match byte {
            b'"' | b'\\' => quoted.extend([b'\\', byte]),
            ..b' ' | 0x7f => quoted.extend(format!("\\{byte:03o}").bytes()),
            _ => quoted.push(byte),
        }
    }
    quoted.push(b'"');
    quoted
}
