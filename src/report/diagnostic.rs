//! A diagnostic as people and programs read it.

use std::borrow::Cow;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use ptx_instructions::text::LineIndex;
use ptx_instructions::{Code, Diagnostic, Severity, Span, Spanned};
use ptx_passes::lines::Place;
use serde::Serialize;

use super::status::{Failure, Harmless, escaped, escaped_line};
use crate::demangle::demangle;
use crate::files::input::{Input, Unread};

/// How many characters of a long line are shown before the fault, and from its start on.
const BEFORE: usize = 50;
const AFTER: usize = 80;

/// How many places of a chain of inlined calls are shown.
const INLINED: usize = 16;

/// One diagnostic. Its fields are those of the JSON object.
#[derive(Default, Serialize)]
pub struct Report<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    severity: &'static str,
    code: &'static str,
    message: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Repair<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<Report<'a>>,
    /// The line that the PTX was compiled from, and then the calls that it was inlined at.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    source: Vec<SourceLine>,
    /// The text and the bytes at fault, unless the fault is the whole file's.
    #[serde(skip)]
    place: Option<(&'a str, Range<usize>)>,
}

#[derive(Serialize)]
struct SourceLine {
    file: Option<String>,
    line: u32,
    column: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<String>,
    #[serde(skip)]
    text: String,
}

#[derive(Default, Serialize)]
struct Repair<'a> {
    span: Span,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    replacement: &'a str,
}

impl<'a> Report<'a> {
    pub fn of(diagnostic: &'a Diagnostic, input: &'a Input) -> Self {
        let (span, fix) = (diagnostic.span(), diagnostic.fix());
        Self {
            file: &input.name,
            line: diagnostic.line().unwrap_or(1),
            column: diagnostic.column().unwrap_or(1),
            end_line: 1,
            end_column: 1,
            severity: match diagnostic.severity() {
                Severity::Error => "error",
                Severity::Warning => "warning",
                _ => "note",
            },
            code: diagnostic.code(),
            message: diagnostic.message().into(),
            help: diagnostic.help(),
            fix: fix.map(|fix| Repair {
                span: fix.span,
                replacement: &fix.replacement,
                ..Repair::default()
            }),
            expected: diagnostic.expected(),
            suggestion: diagnostic.suggestion(),
            related: diagnostic.related().iter().map(|note| Self::of(note, input)).collect(),
            source: Vec::new(),
            place: (span.range().end > 0).then(|| (input.text.as_str(), span.range())),
        }
    }

    pub fn unread(unread: &'a Unread) -> Self {
        Self {
            file: &unread.name,
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 1,
            severity: "error",
            code: if unread.failure() == Failure::Faults { Code::Limit } else { Code::Unreadable }
                .name(),
            message: format!("cannot read the file: {}", unread.error).into(),
            ..Self::default()
        }
    }

    /// The same with the place that `.loc` gives.
    pub fn compiled_from(self, place: Option<Place<'_>>) -> Self {
        let chain = std::iter::successors(place, |place| place.caller()).take(INLINED);
        let plain = |name: &str| demangle(name).unwrap_or_else(|| name.to_owned());
        let source = chain.map(|place| SourceLine {
            file: place.file().map(str::to_owned),
            line: place.line(),
            column: place.column(),
            function: place.inlined_function().map(plain),
            text: place.to_string(),
        });
        Self { source: source.collect(), ..self }
    }

    /// Works out where the fault ends and where its fix lies, which only programs are told.
    pub fn measure(&mut self, lines: &LineIndex) {
        let position = |offset| (lines.line(offset), lines.column(offset));
        if let Some((_, fault)) = &self.place {
            (self.end_line, self.end_column) = position(fault.end);
        }
        if let Some(fix) = &mut self.fix {
            (fix.line, fix.column) = position(fix.span.range().start);
            (fix.end_line, fix.end_column) = position(fix.span.range().end);
        }
        self.related.iter_mut().for_each(|note| note.measure(lines));
    }

    /// One line as compilers write it, which editors know.
    pub fn short(&self) -> String {
        let Self { file, line, column, severity, code, message, .. } = self;
        let help = self.help.map_or(String::new(), |help| format!(" ({help})"));
        let notes: String = self.notes().map(|note| format!(" ({note})")).collect();
        let words = format!("{message}{help}{notes}").replace('\n', " ");
        escaped_line(&format!("{file}:{line}:{column}: {severity}[{code}]: {words}")) + "\n"
    }

    /// The related places, for the formats that have one line for a diagnostic.
    fn notes(&self) -> impl Iterator<Item = String> {
        self.related.iter().map(|note| format!("line {}: {}", note.line, note.message))
    }

    /// A workflow command of GitHub Actions, which shows as an annotation.
    pub fn github(&self) -> String {
        let data = |text: &str| {
            escaped(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
        };
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let Self { line, column, end_line, end_column, .. } = *self;
        let level = if self.severity == "note" { "notice" } else { self.severity };
        let file = property(self.file.strip_prefix("./").unwrap_or(self.file));
        // GitHub takes columns only within one line, and counts the last one in.
        let columns = match line == end_line {
            true => format!(",col={column},endColumn={}", column.max(end_column - 1)),
            false => String::new(),
        };
        let help = self.help.map_or(String::new(), |help| format!("\nhelp: {help}"));
        let notes: String = self.notes().map(|note| format!("\n{note}")).collect();
        let (title, words) = (property(self.code), data(&format!("{}{help}{notes}", self.message)));
        format!(
            "::{level} file={file},line={line},endLine={end_line}{columns},title={title}::{words}\n"
        )
    }

    /// One line of JSON.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("strings and numbers always serialise") + "\n"
    }

    /// The message above its source line, with the colours of a terminal.
    pub fn drawn(&self) -> Harmless {
        let blocks: String = std::iter::once(self).chain(&self.related).map(Self::block).collect();
        Harmless::coloured(blocks + "\n")
    }

    fn block(&self) -> String {
        let level = match self.severity {
            "error" => Level::ERROR,
            "warning" => Level::WARNING,
            _ => Level::NOTE,
        };
        let file = escaped_line(self.file);
        let mut group =
            Group::with_title(level.primary_title(escaped(&self.message)).id(self.code));
        let mut drawn_column = self.column;
        let place = self.place.clone();
        if let Some((line, fault)) = place.and_then(|(text, fault)| window(text, fault)) {
            drawn_column = line[..fault.start].chars().count() + 1;
            let snippet = Snippet::source(line).path(&file).line_start(self.line);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(fault)));
        } else {
            group = group.element(Origin::path(&file));
        }
        group = group.elements(self.help.map(|help| Level::HELP.message(escaped(help))));
        for (depth, SourceLine { function, text, .. }) in self.source.iter().enumerate() {
            let lead = if depth == 0 { "compiled from" } else { "inlined at" };
            let within = function.as_ref().map_or(String::new(), |name| format!(", in {name}"));
            group =
                group.element(Level::NOTE.message(escaped_line(&format!("{lead} {text}{within}"))));
        }
        let text = Renderer::styled().term_width(4 * (BEFORE + AFTER)).render(&[group]) + "\n";
        // The renderer counts columns from the start of the window, and takes no other.
        let origin = |column: usize| format!(":{}:{column}\n", self.line);
        text.replacen(&origin(drawn_column), &origin(self.column), 1)
    }
}

/// The line on which a fault starts, cut to the part around it, and the fault's bytes in that.
fn window(text: &str, fault: Range<usize>) -> Option<(String, Range<usize>)> {
    let (before, after) = text.split_at_checked(fault.start)?;
    let before = before.strip_prefix('\u{feff}').unwrap_or(before);
    let on_line = |c: &char| *c != '\n';
    let left: usize =
        before.chars().rev().take_while(on_line).take(BEFORE).map(char::len_utf8).sum();
    let right: usize = after.chars().take_while(on_line).take(AFTER).map(char::len_utf8).sum();
    let ((hidden, before), (after, rest)) =
        (before.split_at(before.len() - left), after.split_at(right));
    let dots = |next: Option<char>| if next.as_ref().is_some_and(on_line) { "..." } else { "" };
    let (lead, after) = (dots(hidden.chars().next_back()), after.trim_end_matches('\r'));
    let (marked, after) = after.split_at_checked(fault.len()).unwrap_or((after, ""));
    let [before, marked, after] = [before, marked, after].map(escaped);
    let start = lead.len() + before.len();
    let line = [lead, &before, &marked, &after, dots(rest.chars().next())].concat();
    Some((line, start..start + marked.len()))
}
