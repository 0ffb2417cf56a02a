//! Moving comments sideways, once all lines are known.

use std::ops::Range;

/// A tab in the source reaches the next multiple of this.
const TAB: usize = 8;

/// A longer line does not move the comments of shorter ones, unless their writer had them in one column.
const WIDEST_ALIGNED: usize = 80;

/// Nothing is padded by more columns than this for the sake of another line, which keeps the text linear.
const MOST_MOVE: usize = 200;

/// A comment in the text that the writer has made.
pub(super) struct Comment {
    pub(super) bytes: Range<usize>,
    /// Where it started in the source.
    pub(super) column: usize,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It stays where it starts.
    Plain,
    /// It follows the code of its line. Those with the same number share a column.
    Trailing(usize),
    /// It goes on with the trailing comment above it.
    Continued,
}

/// The column after this text, which starts at that one.
pub(super) fn column_after(text: &str, column: usize) -> usize {
    let (column, line) = text.rfind('\n').map_or((column, text), |at| (0, &text[at + 1..]));
    line.chars()
        .fold(column, |column, c| if c == '\t' { column / TAB * TAB + TAB } else { column + 1 })
}

/// The text with its trailing comments in columns, and with all lines of a comment moved as far as its first.
pub(super) fn arranged(text: String, comments: &[Comment]) -> String {
    if comments.is_empty() {
        return text;
    }
    let mut targets = trailing_columns(&text, comments).into_iter();
    let mut out = String::with_capacity(text.len() + text.len() / 16);
    let (mut copied, mut column, mut target) = (0, 0, 0);
    for comment in comments {
        let before = &text[copied..comment.bytes.start];
        out += before;
        column = column_after(before.trim_start_matches('\u{feff}'), column);
        if let Role::Trailing(_) = comment.role {
            target = targets.next().unwrap_or(0);
        }
        if comment.role == Role::Continued {
            target = target.min(MOST_MOVE);
            out.truncate(out.trim_end_matches(' ').len());
            column = 0;
        }
        if comment.role != Role::Plain {
            out.extend(std::iter::repeat_n(' ', target.saturating_sub(column)));
            column = column.max(target);
        }
        let start = out.len();
        write_moved(&text[comment.bytes.clone()], comment.column, column, &mut out);
        (copied, column) = (comment.bytes.end, column_after(&out[start..], column));
    }
    out + &text[copied..]
}

/// The column of each trailing comment.
fn trailing_columns(text: &str, comments: &[Comment]) -> Vec<usize> {
    let trailing: Vec<_> =
        comments.iter().filter(|comment| matches!(comment.role, Role::Trailing(_))).collect();
    let mut columns = Vec::new();
    for group in trailing.chunk_by(|a, b| a.role == b.role) {
        let own = |comment: &&Comment| {
            column_after(text[..comment.bytes.start].trim_start_matches('\u{feff}'), 0)
        };
        let own: Vec<_> = group.iter().map(own).collect();
        let widest = own.iter().copied().max().unwrap_or(0);
        let short = own.iter().copied().filter(|column| *column <= WIDEST_ALIGNED).max();
        let was_aligned = group.iter().all(|comment| comment.column == group[0].column);
        columns.extend(own.iter().map(|column| match short {
            Some(short) if *column <= short && !was_aligned => short,
            _ if widest > MOST_MOVE => (*column).max(short.unwrap_or(0)),
            _ => widest,
        }));
    }
    columns
}

/// Writes a comment that has moved between these columns. No line of it moves further left than all can.
fn write_moved(comment: &str, from: usize, to: usize, out: &mut String) {
    let mut lines = comment.split_inclusive('\n');
    out.extend(lines.next());
    let indent_of = |line: &'_ str| {
        let rest = line.trim_start_matches([' ', '\t']);
        let indent = column_after(&line[..line.len() - rest.len()], 0);
        (!rest.trim_ascii().is_empty()).then_some((indent, line.len() - rest.len()))
    };
    let least = lines.clone().filter_map(indent_of).map(|(indent, _)| indent).min().unwrap_or(0);
    let (left, right) = (from.saturating_sub(to).min(least), to.saturating_sub(from));
    for line in lines {
        match indent_of(line).filter(|_| from > 0 || to > 0) {
            Some((indent, blanks)) if right <= MOST_MOVE => {
                out.extend(std::iter::repeat_n(' ', indent - left + right));
                *out += &line[blanks..];
            }
            _ => *out += line,
        }
    }
}
