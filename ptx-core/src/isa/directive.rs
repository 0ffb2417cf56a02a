//! The directives: where each stands, how it is written, and the versions and targets that have it.

use super::version::Version;

/// What a directive belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Home {
    Module,
    Body,
    /// The top level of a module, or a body.
    Either,
    /// A body, after a label.
    Labelled,
    /// Between the parameters and the body.
    Signature,
    /// Within a declaration or another directive.
    Inner,
}

#[allow(missing_docs)]
pub struct Directive {
    pub word: &'static str,
    /// What follows the word.
    pub syntax: &'static str,
    pub home: Home,
    pub since: Version,
    /// The lowest `sm_` number that has it.
    pub sm: u32,
    /// The version that removed it.
    pub until: Option<Version>,
}

const fn row(
    home: Home,
    word: &'static str,
    syntax: &'static str,
    since: (u32, u32),
    sm: u32,
) -> Directive {
    Directive { word, syntax, home, since: Version::new(since.0, since.1), sm, until: None }
}

impl Directive {
    const fn until(self, major: u32, minor: u32) -> Self {
        Self { until: Some(Version::new(major, minor)), ..self }
    }

    pub(crate) fn named(word: &str) -> Option<&'static Self> {
        STANDARD.iter().find(|directive| directive.word == word)
    }
}

/// Where the directive of this word can start something. `None` for any other word.
pub(crate) fn home(word: &str) -> Option<Home> {
    Directive::named(word).map(|directive| directive.home).filter(|home| *home != Home::Inner)
}

const VARIABLES: &str = "{.align N} {.v2, .v4} .type name{<count>, [length]...}{ = value}, ...;";

/// The gates are those of ptxas, which are at times older than the manual's.
pub const STANDARD: &[Directive] = &{
    use Home::*;
    [
        row(Either, ".reg", VARIABLES, (1, 0), 10),
        row(Either, ".param", VARIABLES, (1, 0), 10),
        row(Either, ".local", VARIABLES, (1, 0), 10),
        row(Either, ".shared", VARIABLES, (1, 0), 10),
        row(Either, ".global", VARIABLES, (1, 0), 10),
        row(Either, ".const", VARIABLES, (1, 0), 10),
        row(Either, ".tex", ".u32 name, ...;", (1, 0), 10).until(1, 5),
        row(Either, ".visible", "declaration", (1, 0), 10),
        row(Either, ".extern", "declaration", (1, 0), 10),
        row(Either, ".weak", "declaration", (3, 1), 10),
        row(Either, ".common", ".global declaration", (5, 0), 10),
        row(Either, ".align", "bytes", (1, 0), 10),
        row(Either, ".attribute", "(attribute, ...)", (1, 0), 10),
        row(Either, ".func", "{(results)} name{(parameters)} {directives} { body }", (1, 0), 10),
        row(Either, ".target", "sm_XX{, option...}", (1, 0), 10),
        row(Either, ".alias", "alias, function;", (6, 3), 30),
        row(Either, ".pragma", "\"text\", ...;", (2, 0), 10),
        row(Module, ".version", "major.minor", (1, 0), 10),
        row(Module, ".address_size", "bits", (2, 3), 10),
        row(Module, ".entry", "name{(parameters)} {directives} { body }", (1, 0), 10),
        row(Module, ".file", "index \"path\"{, timestamp, size}", (1, 0), 10),
        row(Module, ".section", ".name { labels and data }", (2, 0), 10),
        row(Module, ".nv_intermediate_source_section", "{ code blocks }", (9, 4), 10),
        row(Module, ".metadata_section", "{ elements }", (1, 0), 10),
        row(Module, "@@DWARF", "data", (1, 0), 10).until(2, 0),
        row(
            Body,
            ".loc",
            "file line column{, function_name label, inlined_at file line column}",
            (1, 0),
            10,
        ),
        row(Body, ".loc_intermediate", "file line column", (9, 4), 10),
        row(Labelled, ".branchtargets", "label{<count>}, ...;", (6, 0), 30),
        row(Labelled, ".calltargets", "function, ...;", (2, 1), 20),
        row(Labelled, ".callprototype", "{(results)} _ {(parameters)} {directives};", (2, 1), 20),
        row(Signature, ".maxnreg", "n", (1, 3), 10),
        row(Signature, ".local_maxnreg", "n", (8, 8), 10),
        row(Signature, ".maxntid", "x{, y{, z}}", (1, 3), 10),
        row(Signature, ".reqntid", "x{, y{, z}}", (2, 1), 10),
        row(Signature, ".minnctapersm", "n", (2, 0), 10),
        row(Signature, ".maxnctapersm", "n", (1, 3), 10).until(2, 1),
        row(Signature, ".reqnctapercluster", "x{, y{, z}}", (7, 8), 90),
        row(Signature, ".explicitcluster", "", (7, 8), 90),
        row(Signature, ".maxclusterrank", "n", (7, 8), 90),
        row(Signature, ".blocksareclusters", "", (9, 0), 90),
        row(Signature, ".minperctamemory", "bytes", (9, 4), 80),
        row(Signature, ".noreturn", "", (6, 4), 30),
        row(Signature, ".abi_preserve", "n", (9, 0), 80),
        row(Signature, ".abi_preserve_control", "n", (9, 0), 80),
        row(Signature, ".language", "number or \"name\", ...", (9, 2), 10),
        row(Inner, ".ptr", "{.space} {.align N}", (2, 2), 10),
        row(Inner, ".hidden", ".param parameter", (8, 8), 10),
        row(Inner, ".managed", "", (4, 0), 30),
        row(Inner, ".unified", "(upper, lower)", (8, 0), 90),
    ]
};
