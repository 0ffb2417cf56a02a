//! The trait of the nodes that print, and the text that they write to.

use std::fmt;

use logos::Logos;

use super::token::{Token, tokens};
use crate::matcher::FormCache;
use crate::text::Kind;
use crate::text::{Lexer, is_in_name};

/// A node that can be written as PTX. The nodes of this library also implement `Display` with it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no PTX syntax",
    note = "derive `Unparse` for it; or for a modifier such as `Type`, put `#[parse(modifier)]` on the field"
)]
pub trait Unparse {
    /// Appends the node's text.
    fn unparse(&self, out: &mut Printer);

    /// The node as PTX text.
    fn to_text(&self) -> String {
        let mut out = Printer::default();
        self.unparse(&mut out);
        out.finish()
    }

    /// The node as PTX tokens, with each modifier on its own.
    fn to_tokens(&self) -> Vec<Token> {
        tokens(Kind::lexer(&self.to_text())).collect()
    }
}

/// The text that [`Unparse`] nodes write to.
#[derive(Default)]
pub struct Printer {
    text: String,
    pub(super) forms: FormCache<Box<str>>,
    /// The blocks that are open.
    pub(super) depth: usize,
}

impl Printer {
    /// Appends text as it is.
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Sets the next node apart from the last: on a new line after a statement, a label or a `{`, and else
    /// by a blank. At the start of the text, and after a blank, it does nothing.
    pub fn separate(&mut self) {
        match self.text.chars().next_back() {
            Some(';' | ':' | '{' | '}') => self.line(self.depth),
            Some(last) if !last.is_whitespace() => self.push(" "),
            _ => {}
        }
    }

    /// Runs `write`, and puts a blank before what it appends if that would run into the last token.
    pub fn apart(&mut self, write: impl FnOnce(&mut Self)) {
        let seam = self.text.len();
        write(self);
        if runs_together(&self.text, seam) {
            self.text.insert(seam, ' ');
        }
    }

    /// The text written so far.
    pub fn finish(self) -> String {
        self.text
    }

    /// Appends nodes with `, ` between them.
    pub(super) fn list<T: Unparse>(&mut self, nodes: &[T]) {
        for (index, node) in nodes.iter().enumerate() {
            if index > 0 {
                self.push(", ");
            }
            node.unparse(self);
        }
    }

    pub(super) fn number(&mut self, value: u64) {
        self.push(itoa::Buffer::new().format(value));
    }

    /// Appends `text` and then a number.
    pub(super) fn numbered(&mut self, text: &str, value: impl Into<u64>) {
        self.push(text);
        self.number(value.into());
    }

    /// Appends a number between two texts, if there is one.
    pub(super) fn enclosed(&mut self, before: &str, value: Option<impl Into<u64>>, after: &str) {
        if let Some(value) = value {
            self.numbered(before, value);
            self.push(after);
        }
    }

    /// Starts a line with this many tabs.
    pub(super) fn line(&mut self, depth: usize) {
        self.text.push('\n');
        for _ in 0..depth {
            self.text.push('\t');
        }
    }

    pub(super) fn format(&mut self, text: fmt::Arguments<'_>) {
        fmt::Write::write_fmt(&mut self.text, text).expect("writing to a string cannot fail");
    }
}

/// Whether the texts before and after a place would be read as other tokens than each has on its own.
fn runs_together(text: &str, seam: usize) -> bool {
    let (before, after) = text.split_at(seam);
    let Some((last, next)) = before.chars().next_back().zip(after.chars().next()) else {
        return false;
    };
    let is_in_word = |c: char| is_in_name(c) || c == '.';
    let word = before.rsplit(|c: char| !is_in_word(c) && c != ':').next().unwrap_or_default();
    match (last, next) {
        // Modifiers follow each other and an opcode, as in `.global.u32`. A name or a number has to end first.
        (_, '.') if word.starts_with('.') && !word.contains(':') => false,
        (':', ':') => word.contains('.'),
        (_, ':') => word.contains('.') && after.starts_with("::"),
        ('%', _) if word == "%" => is_in_name(next),
        _ if is_in_word(last) => is_in_word(next) || next == '%',
        _ => !last.is_whitespace() && Lexer::new(&format!("{last}{next}")).count() == 1,
    }
}

impl fmt::Debug for Printer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Printer").field("text", &self.text).finish_non_exhaustive()
    }
}

impl<T: Unparse + ?Sized> Unparse for Box<T> {
    fn unparse(&self, out: &mut Printer) {
        T::unparse(self, out);
    }
}

impl Unparse for Token {
    fn unparse(&self, out: &mut Printer) {
        out.push(self.as_str());
    }
}
