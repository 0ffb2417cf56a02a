//! The stable names of the kinds of fault. `docs/diagnostics.md` explains each.

use std::fmt;

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// The kind of a fault. The manual's page on diagnostics explains each, and `Display` gives its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
            /// One of your own.
            Other(&'static str),
        }

        impl Code {
            /// Every code that the library and the command give.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name, which stays the same in every release.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Other(name) => name,
                }
            }
        }
    };
}

impl From<&'static str> for Code {
    fn from(name: &'static str) -> Self {
        Self::ALL.iter().copied().find(|code| code.name() == name).unwrap_or(Self::Other(name))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

codes! {
    // The text
    Unreadable = "unreadable",
    BadCharacter = "bad-character",
    Unterminated = "unterminated",
    BadNumber = "bad-number",
    BadName = "bad-name",
    BadText = "bad-text",
    NotPtx = "not-ptx",
    Encoding = "encoding",
    Preprocessor = "preprocessor",
    Limit = "limit",
    BadAllow = "bad-allow",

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
    AsmOperand = "asm-operand",
    AsmConstraint = "asm-constraint",

    // Running
    OutOfBounds = "out-of-bounds",
    Misaligned = "misaligned",
    Uninitialized = "uninitialized",
    Race = "race",
    Divergence = "divergence",
    Deadlock = "deadlock",
    Trap = "trap",
    StackOverflow = "stack-overflow",
    Stopped = "stopped",
    BadLaunch = "bad-launch",
    CannotRun = "cannot-run",

    // Inline asm that compiles
    UnusedOperand = "unused-operand",
    UnsetOutput = "unset-output",
    MissingVolatile = "missing-volatile",
    LostCarry = "lost-carry",
    UnscopedName = "unscoped-name",
    MissingClobber = "missing-clobber",
    EarlyWrite = "early-write",
    Skipped = "skipped",

    // Building and editing
    NoRoundTrip = "no-round-trip",
    BadEdit = "bad-edit",
    BadRename = "bad-rename",
    BadLowering = "bad-lowering",
    ChangedMeaning = "changed-meaning",
    Link = "link",
    DroppedDwarf = "dropped-dwarf",
}
