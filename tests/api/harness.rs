//! What the tests of modules and of the command share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ptx_instructions::visit::Visit;
use ptx_instructions::{Instruction, Module, Recovered, Span, Versioned, parse};
use serde::Deserialize;
use serde_json::Value;

/// Three lines.
pub const HEADER: &str = ".version 9.0\n.target sm_90\n.address_size 64\n";

/// A module with these items from line 4 on.
pub fn module(items: &str) -> String {
    format!("{HEADER}{items}\n")
}

/// A module whose kernel has these statements from line 5 on.
pub fn kernel(statements: &str) -> String {
    module(&format!(".visible .entry k() {{\n{statements}\n}}"))
}

/// Parses a module, and holds it to the round trip through text and through JSON.
#[track_caller]
pub fn read(text: &str) -> Module<Instruction> {
    let tree = parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let printed = tree.to_string();
    let again = parse(&printed).unwrap_or_else(|error| panic!("{error}\n{printed}"));
    assert!(again == tree, "this reads back as another tree:\n{printed}");
    assert_eq!(again.to_string(), printed);
    let stored = serde_json::to_string(&Versioned::new(&tree)).unwrap();
    assert!(from_json(&stored) == tree, "JSON changes the tree of:\n{text}");
    tree
}

#[track_caller]
pub fn from_json(json: &str) -> Module<Instruction> {
    let mut reader = serde_json::Deserializer::from_str(json);
    reader.disable_recursion_limit();
    Versioned::deserialize(&mut reader).unwrap().module
}

/// Asserts that every span lies inside its parent's and on character boundaries.
#[track_caller]
pub fn assert_spans_nest(tree: &Module<Instruction>, text: &str) {
    fn walk(node: &Value, mut parent: std::ops::Range<usize>, text: &str) {
        if let Some(span) = node.get("span") {
            let (start, end) = serde_json::from_value(span.clone()).unwrap();
            assert!(
                parent.start <= start && end <= parent.end,
                "{node} is outside {parent:?} in:\n{text}"
            );
            assert!(text.get(start..end).is_some(), "{node} splits a character in:\n{text}");
            assert!(start < end || node["text"] == "", "{node} has no span in:\n{text}");
            parent = start..end;
        }
        match node {
            Value::Array(children) => {
                children.iter().for_each(|child| walk(child, parent.clone(), text))
            }
            Value::Object(children) => {
                children.values().for_each(|child| walk(child, parent.clone(), text))
            }
            _ => {}
        }
    }
    walk(&serde_json::to_value(tree).unwrap(), 0..text.len(), text);
}

/// Whether two results have the same tree, spans and diagnostics. Equality alone ignores spans.
pub fn are_identical(a: &Recovered<Instruction>, b: &Recovered<Instruction>) -> bool {
    struct Spans(Vec<Span>);
    impl Visit for Spans {
        type Set = Instruction;
        fn visit_span(&mut self, span: &Span) {
            self.0.push(*span);
        }
    }
    let rest = |read: &Recovered<Instruction>| {
        let mut spans = Spans(Vec::new());
        spans.visit_module(&read.module);
        (spans.0, format!("{:?}", read.diagnostics))
    };
    a.module == b.module && rest(a) == rest(b)
}

/// A path in `tests/data`.
pub fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
}

/// The `.ptx` files in and below a folder, sorted. There is at least one.
pub fn ptx_files(folder: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "ptx") {
                files.push(path);
            }
        }
    }
    assert!(!files.is_empty(), "no PTX in {}", folder.display());
    files.sort();
    files
}

pub fn text_of(file: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned()
}

pub use support::required;

pub const TOOL: &str = env!("CARGO_BIN_EXE_ptx-tools");

/// How a run of the command ended.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The objects on standard output, one a line.
    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Runs `ptx-tools` with this standard input.
pub fn tool(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    tool_in(Path::new("."), args, input)
}

/// A temporary folder with these files, each given by its path in there and its text.
pub fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Like [`tool`], in this working directory.
pub fn tool_in(folder: &Path, args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(TOOL);
    command.current_dir(folder).args(args).env_remove("CLICOLOR_FORCE");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that has no use for its input may be gone already.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().expect("no signal"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}
