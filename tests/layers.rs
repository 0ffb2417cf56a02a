//! The source flows one way: no import from a higher layer, from the crate root, or in a circle.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::{Captures, Regex};

/// The modules of `ptx-core`, lowest first, as in `docs/architecture.md`.
const LAYERS: [&[&str]; 11] = [
    &["order", "span", "diagnostic", "lexer"],
    &["isa"],
    &["tree"],
    &["declaration"],
    &["matcher"],
    &["print"],
    &["parse"],
    &["resolve"],
    &["query"],
    &["check", "kernel", "edit", "format", "overlap", "template"],
    &["private", "checking", "editing", "modifiers", "semantics", "syntax", "vendor"],
];

/// The grammar is recursive here: a function holds statements, and a statement can be a prototype.
const RECURSIVE: (&str, &str) = ("tree::statement", "tree::function");

/// For each file, by its module path: the files that it names. The crate root is `""`.
type Imports = BTreeMap<String, BTreeSet<String>>;

fn sources(folder: &Path, module: &str, found: &mut BTreeMap<String, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let inner = match path.file_stem().unwrap().to_str().unwrap() {
            "mod" | "lib" | "main" => module.to_owned(),
            name => format!("{module}::{name}").trim_start_matches(':').to_owned(),
        };
        if path.is_dir() {
            sources(&path, &inner, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            *found.entry(inner).or_default() += &fs::read_to_string(path).unwrap();
        }
    }
}

/// Every path of two or more parts in the code, with `a::{b, c}` as `a::b` and `a::c`.
fn paths(source: &str) -> Vec<String> {
    let innermost_group = Regex::new(r"((?:\w+::)+)\{([^{}]*)\}").unwrap();
    let spread = |group: &Captures<'_>| {
        let items = group[2].split(',').map(|item| format!("{}{} ", &group[1], item.trim()));
        items.filter(|item| !item.ends_with(": ")).collect::<Vec<_>>().join(",")
    };
    let lines = source.lines().map(|line| line.split("//").next().unwrap());
    let mut code = lines.collect::<Vec<_>>().join(" ");
    while let Cow::Owned(flatter) = innermost_group.replace_all(&code, spread) {
        code = flatter;
    }
    let words = code.split(|c: char| !c.is_alphanumeric() && !"_:*".contains(c));
    words.filter(|word| word.contains("::")).map(str::to_owned).collect()
}

fn imports(files: &BTreeMap<String, String>) -> Imports {
    let owner = |file: &str, path: &str| {
        let mut at: Vec<&str> = file.split("::").filter(|part| !part.is_empty()).collect();
        for (position, part) in path.split("::").enumerate() {
            match part {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                _ if files.contains_key(&[&at[..], &[part]].concat().join("::")) => at.push(part),
                _ if position == 0 => return None,
                _ => break,
            }
        }
        Some(at.join("::")).filter(|owner| owner != file)
    };
    let named =
        |file: &str| paths(&files[file]).iter().filter_map(|path| owner(file, path)).collect();
    files.keys().map(|file| (file.clone(), named(file))).collect()
}

fn imports_of(folder: &str) -> Imports {
    let mut files = BTreeMap::new();
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), "", &mut files);
    let imports = imports(&files);
    // Every file but the root is named by another.
    assert!(
        imports.values().flatten().count() >= files.len() - 1,
        "too few imports found in {folder}"
    );
    imports
}

fn top(file: &str) -> &str {
    file.split("::").next().unwrap()
}

/// The imports that go to a higher layer, or through the crate root.
fn upward(imports: &Imports) -> Vec<String> {
    let layer = |file: &str| match top(file) {
        "" => LAYERS.len(),
        top => {
            LAYERS.iter().position(|layer| layer.contains(&top)).expect("a layer has the module")
        }
    };
    let pairs = imports.iter().flat_map(|(from, named)| named.iter().map(move |to| (from, to)));
    pairs
        .filter(|(from, to)| layer(to) > layer(from))
        .map(|(from, to)| format!("{from} -> {to}"))
        .collect()
}

/// What is left after taking away, again and again, all that imports nothing or that nothing imports.
fn circles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.values_mut().for_each(|named| named.retain(|to| before.contains_key(to)));
        imports.retain(|file, named| {
            !named.is_empty() && before.values().any(|named| named.contains(file))
        });
        if imports == before {
            return imports;
        }
    }
}

fn between_modules(imports: &Imports) -> Imports {
    let mut modules = Imports::new();
    for (from, named) in imports {
        let others = named.iter().map(|to| top(to).to_owned()).filter(|to| to != top(from));
        modules.entry(top(from).to_owned()).or_default().extend(others);
    }
    modules
}

#[test]
fn core_imports_only_from_its_own_layer_and_lower_ones() {
    assert_eq!(upward(&imports_of("ptx-core/src")), [""; 0]);
}

#[test]
fn no_files_or_modules_import_each_other() {
    let mut core = imports_of("ptx-core/src");
    assert!(core.get_mut(RECURSIVE.0).unwrap().remove(RECURSIVE.1));
    let others = ["ptx-macros/src", "ptx-passes/src", "ptx-quote/src", "src"].map(imports_of);
    for imports in others.into_iter().chain([core]) {
        assert_eq!(circles(between_modules(&imports)), Imports::new());
        assert_eq!(circles(imports), Imports::new());
    }
}

#[test]
fn each_kind_of_fault_is_seen() {
    let files = [
        ("", "pub use tree::Name;"),
        ("span", "// crate::parse::Parser"),
        ("tree", "pub use name::Name;"),
        ("tree::name", "use crate::{Span, parse::{self, Parser}};"),
        ("parse", "fn name() -> super::tree::Name {}"),
    ];
    let imports = imports(&files.map(|(file, code)| (file.to_owned(), code.to_owned())).into());
    assert_eq!(upward(&imports), ["tree::name -> ", "tree::name -> parse"]);
    assert!(circles(imports).keys().eq(["", "parse", "tree", "tree::name"]));
}
