//! The stable names of the kinds of fault. `docs/diagnostics.md` explains each.

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Code {
            $($variant,)*
            /// One that another crate names.
            Other(&'static str),
        }

        impl Code {
            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Other(name) => name,
                }
            }
        }
    };
}

codes! {
    // The text
    BadCharacter = "bad-character",
    Unterminated = "unterminated",
    BadNumber = "bad-number",
    BadName = "bad-name",
    BadText = "bad-text",
    NotPtx = "not-ptx",
    Encoding = "encoding",
    Preprocessor = "preprocessor",
    Limit = "limit",

    // The module's grammar
    Syntax = "syntax",
    BadConstant = "bad-constant",
    Header = "header",
    UnknownDirective = "unknown-directive",
    Misplaced = "misplaced",
    UnclosedBlock = "unclosed-block",
    BadDeclaration = "bad-declaration",
    BadValue = "bad-value",

    // One instruction against its declaration
    UnknownOpcode = "unknown-opcode",
    UnknownModifier = "unknown-modifier",
    MissingModifier = "missing-modifier",
    ModifierConflict = "modifier-conflict",
    ModifierOrder = "modifier-order",
    IllegalCombination = "illegal-combination",
    OperandCount = "operand-count",
    OperandKind = "operand-kind",
    OperandRange = "operand-range",
    VectorLength = "vector-length",

    // The full check
    Undeclared = "undeclared",
    Redeclared = "redeclared",
    Undefined = "undefined",
    BadInitializer = "bad-initializer",
    BadDirective = "bad-directive",
    OperandType = "operand-type",
    StateSpace = "state-space",
    CallSignature = "call-signature",
    NeedsVersion = "needs-version",
    NeedsTarget = "needs-target",
    Removed = "removed",
    UnknownVersion = "unknown-version",
    UnknownTarget = "unknown-target",
    Unchecked = "unchecked",
    WrittenInput = "written-input",

    // Building and editing
    NoRoundTrip = "no-round-trip",
    BadEdit = "bad-edit",
    BadRename = "bad-rename",
    BadLowering = "bad-lowering",
    ChangedMeaning = "changed-meaning",
}
