//! The lines of a source text, and how new text is fitted among them.

use std::ops::Range;

use crate::text::{Lexer, LineIndex, Spanned, TokenKind};

const BLANKS: [char; 4] = [' ', '\t', '\r', '\x0c'];

/// A text with its lines.
pub(crate) struct Lines<'a> {
    source: &'a str,
    index: LineIndex,
}

/// What comes after a node, past blanks and comments.
pub(crate) enum Following {
    /// The start of the next line.
    Line(usize),
    /// More code on the same line.
    Code(usize),
    /// The end of a text whose last line has no ending.
    End,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(source: &'a str) -> Self {
        Self { source, index: LineIndex::new(source) }
    }

    /// The start of the line, if only blanks come before `at`.
    pub(crate) fn blank_before(&self, at: usize) -> Option<usize> {
        let before = self.source[..at].trim_end_matches(BLANKS);
        (before.is_empty() || before.ends_with('\n')).then_some(before.len())
    }

    /// The start of the next line or the end of the text, if only blanks come after `at`.
    pub(crate) fn blank_after(&self, at: usize) -> Option<usize> {
        let after = self.source[at..].trim_start_matches(BLANKS);
        let rest = if after.is_empty() { after } else { after.strip_prefix('\n')? };
        Some(self.source.len() - rest.len())
    }

    pub(crate) fn following(&self, at: usize) -> Following {
        let mut lexer = Lexer::new(self.source);
        lexer.advance(at);
        for lexeme in lexer {
            let start = lexeme.span().range().start;
            match (lexeme.kind(), lexeme.as_str().find('\n')) {
                (TokenKind::Blank, Some(end)) => return Following::Line(start + end + 1),
                (TokenKind::Blank | TokenKind::Comment, _) => {}
                _ => return Following::Code(start),
            }
        }
        Following::End
    }

    /// The indentation and line ending for text that goes beside this node.
    pub(crate) fn style(&self, node: &Range<usize>) -> Style<'a> {
        let line = self.index.line(node.start);
        let start = self.index.start(line).unwrap_or(0);
        let is_crlf = self.source[..self.index.start(line + 1).unwrap_or(start)].ends_with("\r\n");
        Style { indent: self.indent(start), ending: if is_crlf { "\r\n" } else { "\n" } }
    }

    /// Like [`Lines::style`], but a label is often set out to the left, and the code below it is not.
    pub(crate) fn statement_style(&self, node: &Range<usize>) -> Style<'a> {
        let mut style = self.style(node);
        if self.source[node.clone()].ends_with(':')
            && let Following::Line(mut start) = self.following(node.end)
        {
            while let Some(next) = self.blank_after(start).filter(|next| *next > start) {
                start = next;
            }
            style.indent =
                std::cmp::max_by_key(self.indent(start), style.indent, |indent| indent.len());
        }
        style
    }

    fn indent(&self, line_start: usize) -> &'a str {
        let line = &self.source[line_start..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Style<'a> {
    pub(crate) indent: &'a str,
    pub(crate) ending: &'static str,
}

impl Style<'_> {
    /// The text with this ending on its lines, and this indentation on all but the first.
    pub(crate) fn fit(self, text: &str) -> String {
        let strings = Lexer::new(text).filter(|lexeme| lexeme.kind() == TokenKind::String);
        let mut strings = strings.map(|string| string.span().range()).peekable();
        let (mut fitted, mut at) = (String::with_capacity(text.len()), 0);
        for line in text.split_inclusive('\n') {
            at += line.len();
            let Some(line) = line.strip_suffix('\n') else {
                fitted.push_str(line);
                break;
            };
            fitted.extend([line.strip_suffix('\r').unwrap_or(line), self.ending]);
            while strings.next_if(|string| string.end < at).is_some() {}
            // A string may span lines, and blanks there would become part of it.
            let in_string = strings.peek().is_some_and(|string| string.start < at);
            if !in_string && !text[at..].starts_with(['\r', '\n']) {
                fitted.push_str(self.indent);
            }
        }
        fitted
    }
}

/// Whether the text ends in a comment or a line marker, which would swallow code after it.
pub(crate) fn takes_rest_of_line(text: &str) -> bool {
    let probe = format!("{text};");
    text.contains(['/', '#']) && Lexer::new(&probe).last().is_none_or(|last| last.as_str() != ";")
}
