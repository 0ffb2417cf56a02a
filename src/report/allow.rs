//! The comments that allow a code at one place: `// ptx-tools: allow(unused-operand)`.

use std::collections::HashMap;
use std::ops::Range;

use ptx_instructions::{Code, Diagnostic, Span, Spanned};

const MARK: &str = "ptx-tools:";

/// What starts a comment in PTX, C++, Rust or Python.
const OPENERS: [&str; 3] = ["//", "/*", "#"];

/// The parts of a text that decide what its comments cover.
pub struct Places {
    /// The bytes of each statement, since a comment covers all that touch its line.
    pub statements: Vec<Range<usize>>,
    /// The bytes of each string, in order. What looks like a comment there is none.
    pub strings: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Allowances<'t> {
    /// For each code, the bytes in which it is allowed. They are in order, and do not overlap.
    places: HashMap<&'t str, Vec<Range<usize>>>,
    /// What is wrong with the comments themselves.
    pub mistakes: Vec<Diagnostic>,
}

impl<'t> Allowances<'t> {
    /// `places` is called only if the text may have such a comment.
    pub fn of(text: &'t str, places: &dyn Fn() -> Places) -> Self {
        let mut found = Self::default();
        if !text.contains(MARK) {
            return found;
        }
        let Places { statements, strings } = places();
        let statements = merged(statements);
        // The codes of comments that stand alone, and so wait for the next line of code.
        let (mut waiting, mut start) = (Vec::new(), 0);
        for line in text.split_inclusive('\n') {
            for (at, _) in line.match_indices(MARK) {
                let before = line[..at].trim_end_matches([' ', '\t']);
                let follows_opener = OPENERS.iter().any(|opener| before.ends_with(opener));
                if follows_opener && !is_within(&strings, start + at) {
                    waiting.extend(found.codes(&line[at..], start + at));
                }
            }
            if has_code(line) {
                let place = widened(start..start + line.len(), &statements);
                for code in waiting.drain(..) {
                    found.places.entry(code).or_default().push(place.clone());
                }
            }
            start += line.len();
        }
        found.places.values_mut().for_each(|places| *places = merged(std::mem::take(places)));
        found
    }

    /// Reads a comment from its mark on.
    fn codes(&mut self, comment: &'t str, start: usize) -> Vec<&'t str> {
        let rest = comment[MARK.len()..].trim_start();
        let Some(list) = rest.strip_prefix("allow") else { return Vec::new() };
        let is_in_list = |c: char| c.is_ascii_alphanumeric() || "-_, ".contains(c);
        let list = list.trim_start().strip_prefix('(').and_then(|list| {
            let (list, after) = list.split_at(list.find(|c| !is_in_list(c))?);
            (after.starts_with(')') && !list.trim().is_empty()).then_some(list)
        });
        let warning = |message| {
            Diagnostic::warning(Code::BadAllow, Span::new(start..start + MARK.len()), message)
        };
        let Some(list) = list else {
            let mistake = warning("this comment allows nothing".to_owned());
            self.mistakes.push(mistake.with_help("write `ptx-tools: allow(CODE, ...)`"));
            return Vec::new();
        };
        let codes = Vec::from_iter(list.split([',', ' ']).filter(|code| !code.is_empty()));
        for code in codes.iter().filter(|code| known(code).is_none()) {
            let mut names = Code::ALL.iter().map(|code| code.name());
            let mistake = warning(format!("there is no code {code}"));
            self.mistakes.push(mistake.suggesting(code, &mut names));
        }
        codes
    }

    /// Whether a comment allows it at its own place, or at one that has a part in it.
    pub fn cover(&self, diagnostic: &Diagnostic) -> bool {
        let Some(places) = self.places.get(diagnostic.code()) else { return false };
        let mut all = std::iter::once(diagnostic).chain(diagnostic.related());
        all.any(|each| is_within(places, each.span().range().start))
    }
}

/// The places are in order, and do not overlap.
fn is_within(places: &[Range<usize>], at: usize) -> bool {
    let next = places.get(places.partition_point(|place| place.end <= at));
    next.is_some_and(|place| place.contains(&at))
}

/// The code of this name.
pub fn known(name: &str) -> Option<Code> {
    Code::ALL.iter().copied().find(|code| code.name() == name)
}

fn has_code(line: &str) -> bool {
    let mut rest = line.trim_start_matches('\u{feff}').trim();
    while let Some(comment) = rest.strip_prefix("/*") {
        rest = comment.split_once("*/").map_or("", |(_, after)| after.trim_start());
    }
    !(rest.is_empty() || rest.starts_with("//") || rest.starts_with('#') && !is_macro(rest))
}

/// In C++, a line that starts with `#` can still hold a statement.
fn is_macro(line: &str) -> bool {
    line[1..].trim_start().starts_with("define ")
}

fn widened(line: Range<usize>, statements: &[Range<usize>]) -> Range<usize> {
    let from = statements.partition_point(|each| each.end <= line.start);
    let touched = statements[from..].iter().take_while(|each| each.start < line.end);
    touched.fold(line.clone(), |all, each| all.start.min(each.start)..all.end.max(each.end))
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    ranges
}
