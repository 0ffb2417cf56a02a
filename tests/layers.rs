//! The source of ptx-core flows one way, and the crates above it use nothing private.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

/// The modules of `ptx-core`, lowest first, as in `docs/architecture.md`.
const LAYERS: [&[&str]; 11] = [
    &["order", "threads", "text", "diagnostic"],
    &["isa"],
    &["tree"],
    &["declaration", "visit"],
    &["matcher"],
    &["print"],
    &["parse"],
    &["resolve"],
    &["query"],
    &["check", "kernel", "edit", "format", "template"],
    &["lib", "private", "resolved", "semantics", "vendor", "export"],
];

/// Each file below a folder, with its code without comments.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let files = walkdir::WalkDir::new(&folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|each| each.file_type().is_file());
    let read = |file: walkdir::DirEntry| {
        let text = fs::read_to_string(file.path()).unwrap();
        let code = text
            .lines()
            .map(|line| line.split("//").next().unwrap())
            .collect::<Vec<_>>()
            .join("\n");
        (file.path().strip_prefix(&folder).unwrap().with_extension(""), code)
    };
    files.map(read).collect()
}

/// What the code of a module names in a higher layer, or through the root of the crate.
fn upward(module: &str, code: &str) -> Vec<String> {
    let layer = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    let own = layer(module).unwrap_or_else(|| panic!("no layer has {module}"));
    let paths = Regex::new(r"\bcrate::(\{[^;]*\}|\w+)").unwrap();
    let named = paths.captures_iter(code).flat_map(|path| {
        path[1]
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .map(str::to_owned)
            .collect::<Vec<_>>()
    });
    let is_above = |name: &String| layer(name).unwrap_or(LAYERS.len() - 1) > own;
    named
        .filter(|name| !["", "InstructionSet"].contains(&name.as_str()) && is_above(name))
        .collect()
}

#[test]
fn core_imports_only_from_its_own_layer_and_lower_ones() {
    let files = sources("ptx-core/src");
    assert!(files.len() > 100);
    for (path, code) in files {
        let module = path.iter().next().unwrap().to_str().unwrap();
        assert_eq!(upward(module, &code), [""; 0], "{}", path.display());
    }
    assert_eq!(
        upward("tree", "use crate::{Span, parse}; use crate::text::Span;"),
        ["Span", "parse"]
    );
}

#[test]
fn the_passes_and_the_command_use_nothing_private() {
    let private = Regex::new(r"(::|\.)__[a-z]").unwrap();
    for (path, code) in ["ptx-passes/src", "ptx-run/src", "src"].into_iter().flat_map(sources) {
        assert!(!private.is_match(&code), "{}", path.display());
    }
}
