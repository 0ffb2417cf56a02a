//! NVIDIA's directives: where each stands, how it is written, and the versions and targets that have it.

use super::table::{DirectiveTable, Standing};
use crate::isa::gate::{Gate, since, until};

/// NVIDIA's directive of this word.
pub(crate) fn named(word: &str) -> Option<&'static DirectiveTable> {
    STANDARD.iter().find(|directive| directive.word == word)
}

/// What has taken the place of a directive that was removed.
pub(crate) fn successor(word: &str) -> Option<&'static str> {
    const SUCCESSORS: [(&str, &str); 3] = [
        (".tex", ".global .texref"),
        ("@@DWARF", "the data in a .section"),
        (".maxnctapersm", ".minnctapersm"),
    ];
    SUCCESSORS.iter().find(|(old, _)| *old == word).map(|(_, new)| *new)
}

/// The parser itself knows their values.
const fn row(
    places: &'static [Standing],
    word: &'static str,
    values: &'static str,
    gates: &'static [Gate],
) -> DirectiveTable {
    DirectiveTable {
        word,
        values,
        notation: "",
        places,
        gates,
        has_own_syntax: false,
        judge: |_| Ok(Vec::new()),
    }
}

const EITHER: &[Standing] = &[Standing::Module, Standing::Body];
const MODULE: &[Standing] = &[Standing::Module];
const BODY: &[Standing] = &[Standing::Body];
const LABELLED: &[Standing] = &[Standing::Labelled];
const SIGNATURE: &[Standing] = &[Standing::Signature];
const INNER: &[Standing] = &[Standing::Declaration];

const VARIABLES: &str = "{.align N} {.v2, .v4} .type name{<count>, [length]...}{ = value}, ...;";

/// The gates are those of ptxas, which are at times older than the manual's.
pub(crate) const STANDARD: &[DirectiveTable] = &[
    row(EITHER, ".reg", VARIABLES, &[since!(1, 0)]),
    row(EITHER, ".param", VARIABLES, &[since!(1, 0)]),
    row(EITHER, ".local", VARIABLES, &[since!(1, 0)]),
    row(EITHER, ".shared", VARIABLES, &[since!(1, 0)]),
    row(EITHER, ".global", VARIABLES, &[since!(1, 0)]),
    row(EITHER, ".const", VARIABLES, &[since!(1, 0)]),
    row(EITHER, ".tex", ".u32 name, ...;", &[since!(1, 0), until!(1, 5)]),
    row(EITHER, ".visible", "declaration", &[since!(1, 0)]),
    row(EITHER, ".extern", "declaration", &[since!(1, 0)]),
    row(EITHER, ".weak", "declaration", &[since!(3, 1)]),
    row(EITHER, ".common", ".global declaration", &[since!(5, 0)]),
    row(EITHER, ".align", "bytes", &[since!(1, 0)]),
    row(EITHER, ".attribute", "(attribute, ...)", &[since!(1, 0)]),
    row(EITHER, ".func", "{(results)} name{(parameters)} {directives} { body }", &[since!(1, 0)]),
    row(EITHER, ".target", "sm_XX{, option...}", &[since!(1, 0)]),
    row(EITHER, ".alias", "alias, function;", &[since!(6, 3, "sm_30")]),
    row(EITHER, ".pragma", "\"text\", ...;", &[since!(2, 0)]),
    row(MODULE, ".version", "major.minor", &[since!(1, 0)]),
    row(MODULE, ".address_size", "bits", &[since!(2, 3)]),
    row(MODULE, ".entry", "name{(parameters)} {directives} { body }", &[since!(1, 0)]),
    row(MODULE, ".file", "index \"path\"{, timestamp, size}", &[since!(1, 0)]),
    row(MODULE, ".section", ".name { labels and data }", &[since!(2, 0)]),
    row(MODULE, ".nv_intermediate_source_section", "{ code blocks }", &[since!(9, 4)]),
    row(MODULE, ".metadata_section", "{ elements }", &[since!(1, 0)]),
    row(MODULE, "@@DWARF", "data", &[since!(1, 0), until!(2, 0)]),
    row(
        BODY,
        ".loc",
        "file line column{, function_name label, inlined_at file line column}",
        &[since!(1, 0)],
    ),
    row(BODY, ".loc_intermediate", "file line column", &[since!(9, 4)]),
    row(LABELLED, ".branchtargets", "label{<count>}, ...;", &[since!(6, 0, "sm_30")]),
    row(LABELLED, ".calltargets", "function, ...;", &[since!(2, 1, "sm_20")]),
    row(
        LABELLED,
        ".callprototype",
        "{(results)} _ {(parameters)} {directives};",
        &[since!(2, 1, "sm_20")],
    ),
    row(SIGNATURE, ".maxnreg", "n", &[since!(1, 3)]),
    row(SIGNATURE, ".local_maxnreg", "n", &[since!(8, 8)]),
    row(SIGNATURE, ".maxntid", "x{, y{, z}}", &[since!(1, 3)]),
    row(SIGNATURE, ".reqntid", "x{, y{, z}}", &[since!(2, 1)]),
    row(SIGNATURE, ".minnctapersm", "n", &[since!(2, 0)]),
    row(SIGNATURE, ".maxnctapersm", "n", &[since!(1, 3), until!(2, 1)]),
    row(SIGNATURE, ".reqnctapercluster", "x{, y{, z}}", &[since!(7, 8, "sm_90")]),
    row(SIGNATURE, ".explicitcluster", "", &[since!(7, 8, "sm_90")]),
    row(SIGNATURE, ".maxclusterrank", "n", &[since!(7, 8, "sm_90")]),
    row(SIGNATURE, ".blocksareclusters", "", &[since!(9, 0, "sm_90")]),
    row(SIGNATURE, ".minperctamemory", "bytes", &[since!(9, 4, "sm_80")]),
    row(SIGNATURE, ".noreturn", "", &[since!(6, 4, "sm_30")]),
    row(SIGNATURE, ".abi_preserve", "n", &[since!(9, 0, "sm_80")]),
    row(SIGNATURE, ".abi_preserve_control", "n", &[since!(9, 0, "sm_80")]),
    row(SIGNATURE, ".language", "number or \"name\", ...", &[since!(9, 2)]),
    row(INNER, ".ptr", "{.space} {.align N}", &[since!(2, 2)]),
    row(INNER, ".hidden", ".param parameter", &[since!(8, 8)]),
    row(INNER, ".managed", "", &[since!(4, 0, "sm_30")]),
    row(INNER, ".unified", "(upper, lower)", &[since!(8, 0, "sm_90")]),
];
