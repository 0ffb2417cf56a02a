//! The source line of each instruction, for profilers and debuggers.
//!
//! ```
//! let module = ptx_instructions::parse(r#".version 8.0 .target sm_80
//!     .entry k() { .loc 1 20 5  .loc 2 3 1, function_name F, inlined_at 1 20 5  ret; }
//!     .file 1 "main.cu"  .file 2 "util.h"  .section .debug_str { F: .b8 102, 0 }"#)?;
//! let lines = ptx_passes::lines::SourceLines::new(&module);
//! let place = lines.at(module.instructions().next().unwrap().span).unwrap();
//! assert_eq!((place.to_string().as_str(), place.inlined_function()), ("util.h:3:1", Some("f")));
//! assert_eq!(place.caller().unwrap().to_string(), "main.cu:20:5");
//! # Ok::<(), ptx_instructions::Diagnostic>(())
//! ```

use std::borrow::Cow;
use std::fmt;

use ptx_core::tree::{DataValue, DebugAddress, DebugSymbol, SectionLine, SourcePosition};
use ptx_core::{Function, Guarded, Item, Module, Span, Statement};
use rustc_hash::FxHashMap;

use crate::debug::STRINGS;

/// What the `.loc` and `.file` directives of a module say.
#[derive(Debug, Default)]
pub struct SourceLines<'m> {
    files: FxHashMap<u32, &'m str>,
    /// One for each `.loc`, in source order.
    frames: Vec<Frame>,
    /// The names of inlined functions.
    functions: Vec<String>,
    /// For each function with a body, by its name: the number of its first frame.
    first_frames: FxHashMap<&'m str, usize>,
}

#[derive(Debug)]
struct Frame {
    position: SourcePosition,
    function: Option<usize>,
    caller: Option<usize>,
    /// The bytes of PTX from the `.loc` to the end of its function.
    text: std::ops::Range<usize>,
}

/// A place in a source file. `Display` gives `file:line:column`.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    lines: &'a SourceLines<'a>,
    frame: &'a Frame,
}

impl<'m> SourceLines<'m> {
    /// Reads the directives of a module.
    pub fn new<I>(module: &'m Module<I>) -> Self {
        let mut lines = Self::default();
        lines.files.extend(module.items.iter().filter_map(|item| match item {
            Item::File(file) => Some((file.index, file.path.as_str())),
            _ => None,
        }));
        let (strings, mut numbers, mut latest) =
            (Strings::new(module), FxHashMap::default(), FxHashMap::default());
        for function in module.functions().filter(|function| function.body.is_some()) {
            lines.first_frames.insert(&function.name, lines.frames.len());
            for statement in function.walk() {
                let Statement::Loc(loc) = statement else { continue };
                let start =
                    loc.inlined.as_ref().and_then(|call| strings.start(&call.function_name));
                let name = start.map(|start| {
                    *numbers.entry(start).or_insert_with(|| {
                        lines.functions.push(strings.text(start));
                        lines.functions.len() - 1
                    })
                });
                // The call is the latest `.loc` with its position, which may have been inlined in turn.
                let caller = loc.inlined.as_ref().and_then(|call| latest.get(&call.at).copied());
                latest.insert(loc.position, lines.frames.len());
                let text = loc.span.range().start..function.span.range().end;
                lines.frames.push(Frame { position: loc.position, function: name, caller, text });
            }
        }
        lines
    }

    /// Each instruction of one of the module's functions, with its place if a `.loc` comes before it.
    pub fn instructions<'a, I>(
        &'a self,
        function: &'a Function<I>,
    ) -> impl Iterator<Item = (&'a Guarded<I>, Option<Place<'a>>)> {
        let first =
            self.first_frames.get(function.name.as_str()).map_or(self.frames.len(), |first| *first);
        let (mut frames, mut current) = (self.frames[first..].iter(), None);
        function.walk().filter_map(move |statement| {
            if let Statement::Loc(_) = statement {
                current = frames.next().map(|frame| Place { lines: self, frame });
            }
            Some((statement.as_instruction()?, current))
        })
    }

    /// The place of whatever starts at this span, such as a diagnostic, in a module as it was parsed.
    pub fn at(&self, span: Span) -> Option<Place<'_>> {
        let start = span.range().start;
        let frame =
            self.frames[..self.frames.partition_point(|frame| frame.text.start <= start)].last()?;
        frame.text.contains(&start).then_some(Place { lines: self, frame })
    }
}

impl<'a> Place<'a> {
    /// The path, if a `.file` has the index.
    pub fn file(self) -> Option<&'a str> {
        self.lines.files.get(&self.frame.position.file).copied()
    }

    /// The line, from 1. Compilers write 0 for code that belongs to no line.
    pub fn line(self) -> u32 {
        self.frame.position.line
    }

    /// The column, from 1, or 0 if the compiler gave none.
    pub fn column(self) -> u32 {
        self.frame.position.column
    }

    /// The name of the inlined function that it lies in, as the compiler mangled it.
    pub fn inlined_function(self) -> Option<&'a str> {
        Some(&self.lines.functions[self.frame.function?])
    }

    /// The call of that function. Follow it for the whole chain.
    pub fn caller(self) -> Option<Self> {
        Some(Self { frame: &self.lines.frames[self.frame.caller?], ..self })
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file() {
            Some(path) => f.write_str(path)?,
            None => write!(f, "<file {}>", self.frame.position.file)?,
        }
        write!(f, ":{}:{}", self.line(), self.column())
    }
}

impl fmt::Debug for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Place({self})")
    }
}

/// The bytes of `.debug_str`, and where its labels stand.
#[derive(Default)]
struct Strings<'m> {
    bytes: Vec<u8>,
    labels: FxHashMap<&'m str, usize>,
}

impl<'m> Strings<'m> {
    fn new<I>(module: &'m Module<I>) -> Self {
        let mut strings = Self::default();
        for section in module.sections().filter(|section| section.name.as_str() == STRINGS) {
            for line in section.lines.iter() {
                if let Cow::Borrowed(SectionLine::Label(label)) = line {
                    strings.labels.insert(&label.name, strings.bytes.len());
                } else if let SectionLine::Data(data) = &*line
                    && let DataValue::Integers(values) = &data.value
                {
                    let width = data.width.bits() as usize / 8;
                    for value in values.iter() {
                        strings.bytes.extend(&value.value().to_le_bytes()[..width]);
                    }
                }
            }
        }
        strings
    }

    fn start(&self, address: &DebugAddress) -> Option<usize> {
        let base = match &address.base {
            DebugSymbol::Name(label) => *self.labels.get(label.as_str())?,
            _ => 0,
        };
        base.checked_add(address.offset.unwrap_or(0).try_into().ok()?)
            .filter(|start| *start < self.bytes.len())
    }

    fn text(&self, start: usize) -> String {
        let bytes = self.bytes[start..].split(|byte| *byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(bytes).into_owned()
    }
}
