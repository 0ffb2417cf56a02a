//! Lines that start with `#`.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::parse::cursor::Parser;
use crate::text::Span;
use crate::tree::{LineMarker, StringLiteral};

const BLANKS: [char; 2] = [' ', '\t'];

impl Parser<'_> {
    /// Reads the lines that were passed over, except for the first `waiting`.
    pub(crate) fn line_markers(
        &mut self,
        waiting: usize,
        take: &mut dyn FnMut(Box<LineMarker>),
    ) -> Result<()> {
        self.refuse_preprocessor(waiting)?;
        for line in self.hash_lines.split_off(waiting) {
            match self.line_marker(line) {
                Ok(marker) => take(marker),
                Err(error) => self.report(error)?,
            }
        }
        Ok(())
    }

    /// The next line marker, if one stands before the current token.
    pub(crate) fn leading_marker(&mut self) -> Result<Option<Box<LineMarker>>> {
        let Some(line) = self.hash_lines.pop_front() else { return Ok(None) };
        self.refuse_directive(line)?;
        self.line_marker(line).map(Some)
    }

    /// Nothing after a line such as `#define` can be trusted to be PTX yet, so it ends the parse.
    pub(crate) fn refuse_preprocessor(&mut self, waiting: usize) -> Result<()> {
        (waiting..self.hash_lines.len())
            .try_for_each(|at| self.refuse_directive(self.hash_lines[at]))
    }

    fn refuse_directive(&mut self, line: Span) -> Result<()> {
        const WORDS: [&str; 12] = [
            "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif",
            "pragma", "error", "warning",
        ];

        let text = self.source[line.range()][1..].trim_start_matches(BLANKS);
        let word = text.split(|c: char| !c.is_ascii_lowercase()).next().unwrap_or_default();
        if WORDS.contains(&word) {
            let message = format!("`#{word}` needs the C preprocessor, which ptxas does not run");
            let error = Diagnostic::error(Code::Preprocessor, self.without_line_end(line), message);
            return Err(self.fatal(error.with_help("run `cpp -P` on the file first")));
        }
        Ok(())
    }

    fn without_line_end(&self, line: Span) -> Span {
        let start = line.range().start;
        Span::new(start..start + self.source[line.range()].trim_ascii_end().len())
    }

    fn line_marker(&mut self, line: Span) -> Result<Box<LineMarker>> {
        let span = self.without_line_end(line);
        let text = &self.source[span.range()];
        let Some((keyword, line, path, flags)) = parts(text) else {
            let message = "a line that starts with `#` is a line marker, such as `# 7 \"a.cu\"`";
            return Err(Diagnostic::error(Code::Preprocessor, span, message)
                .with_help("a comment starts with `//`"));
        };
        let quote = span.range().start + text.find('"').unwrap_or_default();
        let quoted = Span::new(quote..quote + path.len() + 2);
        let path = StringLiteral::at(&self.free_text(path, quoted), quoted)?;
        Ok(Box::new(LineMarker { keyword, line, path, flags, span }))
    }
}

/// Whether it has the word `line`, the number, the path and the flags.
fn parts(marker: &str) -> Option<(bool, u32, &str, Vec<u8>)> {
    let (before, rest) = marker[1..].trim_start_matches(BLANKS).split_once('"')?;
    let (path, after) = rest.split_once('"')?;
    let after_keyword = before.strip_prefix("line").and_then(|rest| rest.strip_prefix(BLANKS));
    let digits = after_keyword.unwrap_or(before).strip_suffix(BLANKS)?.trim_matches(BLANKS);
    let line = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    let mut words = after.split(BLANKS);
    words.next().filter(|touching| touching.is_empty())?;
    let flags = words
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().ok().filter(|_| word.len() == 1));
    Some((after_keyword.is_some(), line, path, flags.collect::<Option<_>>()?))
}
