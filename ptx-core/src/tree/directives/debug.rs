//! Debug information: source positions, DWARF data and embedded source.

use ptx_macros::node;

use crate::text::{Span, Spanned};
use crate::tree::{
    Integer, Label, Literal, Name, Packed, SectionName, SourceText, StringLiteral, words,
};

/// `.file 1 "a.cu", timestamp, size`.
#[node]
pub struct File {
    /// The number by which `.loc` refers to the file.
    pub index: u32,
    /// The path.
    pub path: StringLiteral,
    /// When the file was last changed.
    pub timestamp: Option<u64>,
    /// Its size in bytes. Without a timestamp, it prints after a timestamp of 0.
    pub size: Option<u64>,
    pub span: Span,
}

/// `.loc 1 2 3`: the source position of the instructions that follow.
#[node]
pub struct Loc {
    /// The position.
    pub position: SourcePosition,
    /// Where the code was inlined.
    pub inlined: Option<Box<Inlined>>,
    pub span: Span,
}

impl Loc {
    /// `.loc file line column`.
    pub fn new(file: u32, line: u32, column: u32) -> Self {
        let position = SourcePosition { file, line, column };
        Self { position, inlined: None, span: Span::default() }
    }
}

/// A place in a file that `.file` names.
#[node(Copy)]
pub struct SourcePosition {
    /// The index of the file.
    pub file: u32,
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// `function_name label, inlined_at 1 2 3`.
#[node]
pub struct Inlined {
    /// Where the name of the inlined function stands in `.debug_str`.
    pub function_name: DebugAddress,
    /// The position of the call.
    pub at: SourcePosition,
    pub span: Span,
}

/// `label`, `label+4` or `.debug_str+4`.
#[node]
pub struct DebugAddress {
    /// What the offset counts from.
    pub base: DebugSymbol,
    /// The bytes added.
    pub offset: Option<u64>,
    pub span: Span,
}

/// What debug information can refer to.
#[node(Spanned)]
pub enum DebugSymbol {
    /// A label, a variable or a function.
    Name(Name),
    /// The start of a section.
    Section(SectionName),
}

/// `# 7 "a.cu" 1` or `#line 7 "a.cu"`, as the C preprocessor leaves them.
#[node]
pub struct LineMarker {
    /// Whether the word `line` is written.
    #[cfg_attr(feature = "serde", serde(default))]
    pub keyword: bool,
    /// The number of the next line.
    pub line: u32,
    /// The file that it comes from.
    pub path: StringLiteral,
    /// The preprocessor's flags, one digit each.
    #[cfg_attr(feature = "serde", serde(default))]
    pub flags: Vec<u8>,
    pub span: Span,
}

/// `.section .debug_info { ... }`.
#[node]
pub struct Section {
    /// The name.
    pub name: SectionName,
    /// The labels and data.
    pub lines: Packed<SectionLine>,
    pub span: Span,
}

/// One line of a [`Section`].
#[node(Spanned)]
pub enum SectionLine {
    /// `name:`.
    Label(Label),
    /// `.b8 1, 2`.
    Data(Data),
}

/// `.b8 1, 2` or `.b64 label`.
#[node]
pub struct Data {
    /// The size of each value.
    pub width: DataWidth,
    /// The values.
    pub value: DataValue,
    pub span: Span,
}

/// What a line of [`Data`] holds.
#[node]
pub enum DataValue {
    /// `1, 2`.
    Integers(Packed<Integer>),
    /// `label+4`.
    Address(DebugAddress),
    /// `end-start`.
    Difference(Name, Name),
}

/// One `@@DWARF` line, the form that debug sections had before PTX 2.0.
#[node]
pub struct Dwarf {
    /// What follows `@@DWARF`.
    pub line: DwarfLine,
    pub span: Span,
}

/// What a [`Dwarf`] line says.
#[node]
pub enum DwarfLine {
    /// `.section .debug_info, "flags", @progbits`.
    Section(SectionName, StringLiteral),
    /// `.byte 1, 2`.
    Data(Data),
}

/// `.nv_intermediate_source_section { ... }`.
#[node]
pub struct IntermediateSource {
    /// The code blocks.
    pub blocks: Vec<CodeBlock>,
    pub span: Span,
}

/// `.code_block { ... }`: the text of a program in the language that the PTX was compiled from.
#[node]
pub struct CodeBlock {
    /// The name of that language.
    pub ir_name: StringLiteral,
    /// The index of the `.file` that stands for the text.
    pub file: u32,
    /// The text.
    pub source: SourceText,
    pub span: Span,
}

words! {
    /// The word that starts a line of [`Data`].
    #[node(Copy)]
    pub enum DataWidth {
        B8 = ".b8",
        B16 = ".b16",
        B32 = ".b32",
        B64 = ".b64",
        Byte = ".byte",
        FourByte = ".4byte",
        Quad = ".quad",
    }
    /// The word, such as `.b8`.
    pub fn word;
}

impl DataWidth {
    /// The size of one value in bits.
    pub fn bits(self) -> u32 {
        match self {
            Self::B8 | Self::Byte => 8,
            Self::B16 => 16,
            Self::B32 | Self::FourByte => 32,
            Self::B64 | Self::Quad => 64,
        }
    }

    /// Whether ptxas takes this number. It holds only bytes and half-words to their unsigned range.
    #[inline]
    pub(crate) fn holds(self, integer: Literal) -> bool {
        integer.magnitude
            <= match (integer.negative, self.bits()) {
                (true, bits) => 1 << (bits - 1),
                (false, bits @ (8 | 16)) => (1 << bits) - 1,
                (false, _) => u64::MAX,
            }
    }
}
