//! Byte offsets to lines and columns.

/// Where the lines of a text start. As in ptxas, a line ends only at LF.
///
/// ```
/// use ptx_instructions::text::LineIndex;
///
/// let lines = LineIndex::new("ret;\n/* é */ exit;");
/// assert_eq!((lines.line(14), lines.column(14), lines.start(2)), (2, 9, Some(5)));
/// ```
#[derive(Clone, Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    /// The bytes that start no column: all but the first of a character, and a byte order mark.
    uncounted: Vec<u32>,
}

impl LineIndex {
    /// The index of a text. Like a [`Span`](crate::Span), it covers the first 4 GiB.
    pub fn new(text: &str) -> Self {
        let (mut starts, mut uncounted) = (vec![0], Vec::new());
        uncounted.extend(text.starts_with('\u{feff}').then_some(0));
        for (at, byte) in (0..u32::MAX).zip(text.bytes()) {
            match byte {
                b'\n' => starts.push(at + 1),
                0x80..0xc0 => uncounted.push(at),
                _ => {}
            }
        }
        Self { starts, uncounted }
    }

    /// The line of the byte at this offset, from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|start| *start as usize <= offset)
    }

    /// Its column in characters, from 1.
    pub fn column(&self, offset: usize) -> usize {
        let counted = |end: usize| end - self.uncounted.partition_point(|at| (*at as usize) < end);
        1 + counted(offset) - counted(self.starts[self.line(offset) - 1] as usize)
    }

    /// The offset at which a line starts, if the text has that line.
    pub fn start(&self, line: usize) -> Option<usize> {
        self.starts.get(line.checked_sub(1)?).map(|start| *start as usize)
    }
}
