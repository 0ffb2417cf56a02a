//! Files that people mistake for PTX.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::text::Span;

/// Says what a text is, if it does not start as PTX does and is clearly something else. Binary files
/// arrive here after lossy decoding.
#[cold]
pub(crate) fn refuse(source: &str, is_blank: bool) -> Result<()> {
    const EXTRACT: &str = "`ptx-tools unpack FILE -o DIR` extracts any PTX that it holds";
    let has = |words: &[&str]| words.iter().any(|word| source.contains(word));
    let has_line = |start: &str| source.lines().any(|line| line.trim_start().starts_with(start));
    let start = &source.as_bytes()[..source.len().min(512)];
    let (message, help) = if is_blank && has(&["\r.version"]) {
        let message = "the lines end in CR alone, which does not end a `//` comment";
        (message, "save the file with LF or CRLF")
    } else if is_blank {
        let message =
            if has(&["/"]) { "the file holds nothing but comments" } else { "the file is empty" };
        (message, "a module holds at least `.version` and `.target`")
    } else if source.starts_with("\x7fELF") {
        ("this is a cubin or another ELF binary, not PTX", EXTRACT)
    } else if source.starts_with("P\u{fffd}U\u{fffd}") {
        ("this is a fatbin, not PTX", EXTRACT)
    } else if source.starts_with("!<arch>\n") {
        ("this is a static archive, not PTX", EXTRACT)
    } else if source.starts_with("MZ") && has(&["PE\0\0"]) {
        ("this is a Windows binary, not PTX", EXTRACT)
    } else if matches!(
        start,
        [1..=255, 0, 1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, 0, 1..=255, ..]
    ) {
        ("this looks like UTF-16 without a byte order mark", "save it as UTF-8")
    } else if source.trim_end_matches('\0').bytes().take(start.len()).any(|byte| byte == 0) {
        ("this is a binary file, not PTX", EXTRACT)
    } else if has_line("Fatbin ptx code:") || has_line("Fatbin elf code:") {
        let message = "this is a listing from cuobjdump, not one PTX module";
        (message, "`ptx-tools unpack BINARY -o DIR` writes each to a file")
    } else if has_line(".version") {
        return Ok(());
    } else if has(&["__global__", "__device__", "#include <"]) {
        ("this is CUDA C++, not PTX", "compile it with `nvcc -ptx`")
    } else if has_line("target triple") || has_line("; ModuleID") {
        ("this is LLVM IR, not PTX", "compile it with `llc -march=nvptx64`")
    } else if !has(&[".target", ".entry", ".func", ".reg", ".global", ";"]) {
        ("this does not look like PTX", "a module starts with a version, such as `.version 9.0`")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(Code::NotPtx, Span::default(), message).with_help(help))
}
