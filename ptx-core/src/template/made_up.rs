//! Keeping the values that stand in for holes out of messages.

use super::filled::Filled;
use super::placeholder::Placeholder;
use crate::diagnostic::{Diagnostic, clipped};
use crate::text::{Span, Spanned, is_in_name};

/// How many pieces before and after the start of a fault are searched for the words that its message may have.
const REACH: usize = 64;

impl Filled<'_> {
    /// The fault with the holes themselves where it quotes a value that was made up for one.
    pub(super) fn requoted(&self, fault: &Diagnostic) -> Diagnostic {
        let bytes = fault.span().range();
        let at = self.placed.partition_point(|(start, _)| *start <= bytes.start).saturating_sub(1);
        let mut within =
            (at..self.placed.len()).take_while(|index| self.placed[*index].0 < bytes.end);
        let mut fault = fault.clone();
        if within.any(|index| self.is_made_up(index)) {
            fault.requote(&clipped(&self.as_written(fault.span())));
        }
        let near = at.saturating_sub(REACH)..self.placed.len().min(at + REACH);
        for index in near.filter(|index| self.is_made_up(*index)) {
            let word = self.word_around(index);
            let start = word.range().start;
            let between = &self.text[start.min(bytes.start)..start.max(bytes.start)];
            if between.contains(';') {
                continue;
            }
            let (made_up, written) = (&self.text[word.range()], self.as_written(word));
            // A word that is only the value may as well be the message's own, unless it has a sign.
            if word != self.span_of(index) {
                fault.respell(made_up, &written);
            } else if self.text[..start].trim_end().ends_with('-') {
                fault.respell(&format!("-{made_up}"), &format!("-{written}"));
            }
        }
        fault
    }

    fn is_made_up(&self, index: usize) -> bool {
        use Placeholder::{Number, Parameter, String, Word};
        matches!(self.placed[index].1, Some(Number(_) | String | Word(_) | Parameter))
    }

    /// The modifier or the name that a piece is a part of.
    fn word_around(&self, index: usize) -> Span {
        let piece = self.span_of(index).range();
        let before = self.text[..piece.start].trim_end_matches(is_in_name);
        let start = before.strip_suffix(['.', '%']).unwrap_or(before).len();
        let end = self.text.len() - self.text[piece.end..].trim_start_matches(is_in_name).len();
        Span::new(start..end)
    }

    /// This part of the text, with each hole as its author wrote it.
    fn as_written(&self, span: Span) -> String {
        let bytes = span.range();
        let first = self.placed.partition_point(|(start, _)| *start <= bytes.start);
        let mut text = String::new();
        for index in first.saturating_sub(1)..self.placed.len() {
            let piece = self.span_of(index).range();
            if piece.start >= bytes.end {
                break;
            }
            text += match self.pieces[index].hole {
                Some(_) => &self.pieces[index].text,
                None => &self.text[piece.start.max(bytes.start)..piece.end.min(bytes.end)],
            };
        }
        text
    }
}
