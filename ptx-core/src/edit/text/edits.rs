//! Changes to a source text, through the spans of its tree.

use std::fmt::{self, Display};
use std::ops::Range;

use super::line_markers::Enclosing;
use super::lines::{Following, Lines, takes_rest_of_line};
use crate::diagnostic::{Code, Diagnostic};
use crate::text::{Span, Spanned};
use crate::tree::{Function, Guarded, Item, Label, Statement, VariableDeclaration};

/// Changes to the text that a tree was parsed from. Every byte that they do not cover stays, comments too.
///
/// Spans always refer to the original text, so edits can be made in any order. New text takes the
/// indentation and the line ending of the node that it goes beside. It is not parsed.
///
/// ```
/// use ptx_instructions::{Edits, Instruction, Statement};
///
/// let source = "  @p ret; // why\n";
/// let statement: Statement<Instruction> = source.parse()?;
/// let mut edits = Edits::new(source);
/// edits.insert_before(&statement, "before:").insert_after(&statement, "after:");
/// assert_eq!(edits.apply()?, "  before:\n  @p ret; // why\n  after:\n");
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone)]
#[must_use = "edits change nothing until `apply` gives the new text"]
pub struct Edits<'a> {
    source: &'a str,
    edits: Vec<Edit>,
}

/// A whole statement or module item, so that another can stand before or after it.
///
/// An instruction without its guard is none: what went before it would take over the guard.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a whole statement or item",
    note = "pass the `Guarded`, `Statement` or `Item` around it, or use `Edits::replace`"
)]
pub trait Anchor: Spanned + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! anchors {
    ($($node:ident $(<$set:ident>)?),*) => {$(
        impl$(<$set>)? sealed::Sealed for $node$(<$set>)? {}
        impl$(<$set: Spanned>)? Anchor for $node$(<$set>)? {}
    )*};
}

anchors!(Item<I>, Function<I>, Statement<I>, Guarded<I>, Label, VariableDeclaration);

impl<T: Anchor> sealed::Sealed for &T {}
impl<T: Anchor> Anchor for &T {}
impl<T: Anchor> sealed::Sealed for Box<T> {}
impl<T: Anchor> Anchor for Box<T> {}

#[derive(Clone, Debug)]
struct Edit {
    action: Action,
    node: Span,
    text: String,
}

/// In the order that they take at one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Action {
    After,
    Before,
    Replace,
    Remove,
}

impl<'a> Edits<'a> {
    /// No edits yet, to this text.
    pub fn new(source: &'a str) -> Self {
        Self { source, edits: Vec::new() }
    }

    /// Puts `text` in the place of any node, or of a [`Span`].
    pub fn replace(&mut self, node: &impl Spanned, text: impl Display) -> &mut Self {
        self.add(Action::Replace, node.span(), text.to_string())
    }

    /// Adds statements or items directly before this one: after any label, and before the guard.
    pub fn insert_before(&mut self, node: &impl Anchor, text: impl Display) -> &mut Self {
        self.add(Action::Before, node.span(), text.to_string())
    }

    /// Adds statements or items directly after this one, and after a comment that trails it.
    pub fn insert_after(&mut self, node: &impl Anchor, text: impl Display) -> &mut Self {
        self.add(Action::After, node.span(), text.to_string())
    }

    /// Removes a statement or an item, and its line too if that leaves only blanks.
    pub fn remove(&mut self, node: &impl Anchor) -> &mut Self {
        self.add(Action::Remove, node.span(), String::new())
    }

    fn add(&mut self, action: Action, node: Span, text: String) -> &mut Self {
        self.edits.push(Edit { action, node, text });
        self
    }

    /// The original text.
    pub fn source(&self) -> &'a str {
        self.source
    }

    /// The text with every edit made. Insertions at one place keep the order of the calls.
    ///
    /// # Errors
    /// Two edits overlap, or a span is not part of this text, like that of a node built in code.
    pub fn apply(&self) -> Result<String, Diagnostic> {
        let (lines, enclosing) = (Lines::new(self.source), Enclosing::new(self.source));
        let mut splices = Vec::with_capacity(self.edits.len());
        for edit in &self.edits {
            if edit.node.is_empty() || self.source.get(edit.node.range()).is_none() {
                let message =
                    format!("the span {:?} is not a part of the text being edited", edit.node);
                let error = Diagnostic::error(Code::BadEdit, Span::default(), message);
                return Err(error.with_help("edit only nodes that were parsed from this text"));
            }
            let splice = match enclosing.around(edit.node) {
                None => edit.splice(self.source, &lines),
                Some(_) if edit.action == Action::Remove => edit.splice(self.source, &lines),
                Some(_)
                    if edit.action == Action::Replace
                        && edit.text.lines().all(|line| line.trim_start().starts_with('#')) =>
                {
                    edit.splice(self.source, &lines)
                }
                Some(_) if edit.action == Action::Replace => {
                    let message = "this line marker stands inside a statement, so only another marker can take its place";
                    return Err(
                        Diagnostic::error(Code::BadEdit, edit.node, message).located(self.source)
                    );
                }
                // In the tree, such a marker comes just after its statement.
                Some(node) => {
                    Edit { action: Action::After, node, ..edit.clone() }.splice(self.source, &lines)
                }
            };
            splices.push((splice, edit));
        }
        crate::order::sort_by(&mut splices, |((bytes, _), edit)| {
            (bytes.start, edit.action as usize)
        });

        let (mut result, mut done, mut last) =
            (String::with_capacity(self.source.len()), 0, Span::default());
        for ((bytes, text), edit) in splices {
            let Some(kept) = self.source.get(done..bytes.start) else {
                let message =
                    format!("an edit of bytes {:?} overlaps another of bytes {last:?}", edit.node);
                return Err(
                    Diagnostic::error(Code::BadEdit, edit.node, message).located(self.source)
                );
            };
            join(&mut result, kept, self.source, done);
            join(&mut result, &text, self.source, bytes.start);
            (done, last) = (bytes.end, edit.node);
        }
        join(&mut result, &self.source[done..], self.source, done);
        Ok(result)
    }
}

/// Appends `text`, with a blank if it would otherwise run into a word that it stood apart from at `seam`.
fn join(result: &mut String, text: &str, source: &str, seam: usize) {
    let in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '$');
    let glued = |before: &str, after: &str| before.ends_with(in_word) && after.starts_with(in_word);
    if glued(result, text) && !glued(&source[..seam], &source[seam..]) {
        result.push(' ');
    }
    result.push_str(text);
}

impl Edit {
    /// The bytes to take out, and what to put there.
    fn splice(&self, source: &str, lines: &Lines<'_>) -> (Range<usize>, String) {
        let node = self.node.range();
        let position = match self.action {
            Action::Remove => {
                let whole_lines = lines.blank_before(node.start).zip(lines.blank_after(node.end));
                return (whole_lines.map_or(node, |(start, end)| start..end), String::new());
            }
            Action::Replace => {
                let style = lines.style(&node);
                let mut text = style.fit(&self.text);
                if lines.blank_after(node.end).is_none() && takes_rest_of_line(&text) {
                    text.extend([style.ending, style.indent]);
                }
                return (node, text);
            }
            Action::Before => {
                lines.blank_before(node.start).map_or(Following::Code(node.start), Following::Line)
            }
            Action::After => lines.following(node.end),
        };
        let style = lines.statement_style(&node);
        let (indent, ending) = (style.indent, style.ending);
        let text = style.fit(
            self.text.strip_suffix('\n').map_or(&self.text, |text| text.trim_end_matches('\r')),
        );
        let first_indent = if text.starts_with(['\r', '\n']) { "" } else { indent };
        // The last line of the text, if it is empty, gets no indentation either.
        let text = text.strip_suffix(indent).filter(|rest| rest.ends_with('\n')).unwrap_or(&text);
        let (at, text) = match position {
            Following::Line(at) => (at, [first_indent, text, ending]),
            Following::Code(at) => (at, [text, ending, indent]),
            Following::End => (source.len(), [ending, first_indent, text]),
        };
        (at..at, if self.text.is_empty() { String::new() } else { text.concat() })
    }
}

impl fmt::Debug for Edits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.edits).finish()
    }
}
