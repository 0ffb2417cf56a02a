//! A cursor over the notation's characters.

use std::rc::Rc;

use super::mistake::{Mistake, Place, Result};
use super::word::{Word, is_word_character};

/// Deeper nesting is a mistake, and must not overflow the compiler's stack.
const MAX_DEPTH: u32 = 64;

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    pub(super) rest: &'a str,
    /// The text from the start of the current statement.
    text: &'a str,
    /// The current statement, up to its `;`.
    pub(super) statement: Rc<str>,
    depth: u32,
}

/// The manual also divides a block by lines of dashes.
pub(super) fn without_comments(text: &str) -> String {
    let is_rule =
        |line: &&str| line.trim().len() > 2 && line.trim().bytes().all(|byte| byte == b'-');
    let lines = text.lines().filter(|line| !is_rule(line));
    let lines: Vec<&str> =
        lines.map(|line| line.split_once("//").map_or(line, |(code, _)| code)).collect();
    lines.join("\n")
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Reads each statement, and gives the mistakes of all of them.
pub(super) fn each_statement(
    text: &str,
    mut read: impl FnMut(&mut Scanner<'_>) -> Result<()>,
) -> Vec<Mistake> {
    let text = without_comments(text);
    let (mut scanner, mut mistakes) = (Scanner::new(&text), Vec::new());
    while scanner.next_statement() {
        if let Err(mistake) = read(&mut scanner) {
            mistakes.push(mistake);
            scanner.rest = scanner.text.split_once(';').map_or("", |(_, rest)| rest);
        }
    }
    mistakes
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let statement = text.split(';').next().unwrap_or(text).into();
        Self { rest: text, text, statement, depth: 0 }
    }

    /// Moves to the start of the next statement, if there is one.
    pub(super) fn next_statement(&mut self) -> bool {
        *self = Self::new(self.rest.trim_start());
        !self.rest.is_empty()
    }

    pub(super) fn end_statement(&mut self) -> Result<()> {
        if self.eat(";") || self.rest.is_empty() { Ok(()) } else { Err(self.expected("`;`")) }
    }

    /// Whether the statement has nothing more.
    pub(super) fn at_end(&self) -> bool {
        self.sees(";") || self.rest.trim_start().is_empty()
    }

    /// Whether a line break comes before the next word, or has just been passed.
    pub(super) fn at_line_break(&self) -> bool {
        let read = self.text[..self.offset()].trim_end();
        self.text[read.len()..self.next_offset()].contains('\n')
    }

    /// How many bytes of the statement have been read.
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Where the next word of the statement starts.
    pub(super) fn next_offset(&self) -> usize {
        self.text.len() - self.rest.trim_start().len()
    }

    fn place(&self, start: usize, end: usize) -> Option<Place> {
        let length = self.statement.len();
        Some(Place { statement: self.statement.clone(), bytes: start.min(length)..end.min(length) })
    }

    /// The word that has been read since this offset.
    pub(super) fn word_since(&self, start: usize) -> Word {
        let text = self.text[start..self.offset()].to_owned();
        Word { text, place: self.place(start, self.offset()) }
    }

    /// The part of the statement that has been read.
    pub(super) fn read(&self) -> String {
        on_one_line(&self.text[..self.offset()])
    }

    /// Consumes the text up to the next `;`.
    pub(super) fn through_statement(&mut self) -> String {
        on_one_line(self.take_while(|c| c != ';'))
    }

    pub(super) fn blanks(&mut self) -> &'a str {
        self.take_while(char::is_whitespace)
    }

    pub(super) fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Whether `text` comes next, after any blanks.
    pub(super) fn sees(&self, text: &str) -> bool {
        self.rest.trim_start().starts_with(text)
    }

    /// Consumes `text` if it comes next, with no blank before it.
    pub(super) fn eat_here(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.blanks();
        self.eat_here(text)
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// An operand's name, an opcode or a keyword. It may hold `-`, as in `cache-policy`.
    pub(super) fn name(&mut self) -> Option<Word> {
        self.blanks();
        let starts = self.rest.starts_with(|c: char| c.is_ascii_alphabetic());
        starts.then(|| self.take_word(|c| is_word_character(c) || c == '-'))
    }

    /// Consumes a name, which stands for `what`.
    pub(super) fn expect_name(&mut self, what: &str) -> Result<Word> {
        self.name().ok_or_else(|| self.expected(what))
    }

    pub(super) fn take_word(&mut self, keep: impl Fn(char) -> bool) -> Word {
        let start = self.offset();
        self.take_while(keep);
        self.word_since(start)
    }

    /// Consumes this word, unless it is the start of an opcode such as `flow.wait`.
    pub(super) fn keyword(&mut self, word: &str) -> bool {
        let mut ahead = self.clone();
        let continues = |c: char| is_word_character(c) || "-.<{".contains(c);
        let found = ahead.eat(word) && !ahead.rest.starts_with(continues);
        if found {
            *self = ahead;
        }
        found
    }

    pub(super) fn sees_keyword(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.clone().keyword(word))
    }

    /// A Rust path such as `a::B`.
    pub(super) fn path(&mut self) -> Word {
        self.blanks();
        self.take_word(|c| is_word_character(c) || c == ':')
    }

    /// Consumes `path()` if it comes next.
    pub(super) fn call(&mut self) -> Option<Word> {
        let mut ahead = self.clone();
        let path = ahead.path();
        (!path.is_empty() && ahead.eat_here("()")).then(|| {
            *self = ahead;
            path
        })
    }

    /// A word with its dot, such as `.L2::128B`.
    pub(super) fn dotted(&mut self) -> Result<Word> {
        let start = self.next_offset();
        if !self.eat(".") {
            return Err(self.expected("a word with a dot, such as `.u32`"));
        }
        self.word()?;
        Ok(self.word_since(start))
    }

    /// A word such as `L2::128B`.
    pub(super) fn word(&mut self) -> Result<Word> {
        let (start, mut has_suffix) = (self.offset(), false);
        loop {
            if self.take_while(is_word_character).is_empty() {
                return Err(self.expected("a word of letters, digits and `_`"));
            }
            // A ratio, as in `.sp::2:4`.
            if has_suffix && matches!(self.rest.as_bytes(), [b':', b'0'..=b'9', ..]) {
                self.eat_here(":");
            } else if !self.rest.starts_with("::{") && self.eat_here("::") {
                has_suffix = true;
            } else {
                return Ok(self.word_since(start));
            }
        }
    }

    pub(super) fn integer(&mut self) -> Result<i64> {
        self.blanks();
        let before = self.clone();
        let sign = if self.eat_here("-") { -1 } else { 1 };
        let radix = if self.eat_here("0x") { 16 } else { 10 };
        let digits = i64::from_str_radix(self.take_while(is_word_character), radix);
        digits.map(|value| sign * value).map_err(|_| before.expected("an integer"))
    }

    pub(super) fn count(&mut self) -> Result<u32> {
        let before = self.clone();
        u32::try_from(self.integer()?).map_err(|_| before.expected("a count"))
    }

    /// Items with `,` between them.
    pub(super) fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.separated(",", item)
    }

    pub(super) fn separated<T>(
        &mut self,
        separator: &str,
        item: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Counts a bracket or an operator against the statement's limit.
    pub(super) fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            Err(self.fault("this is nested too deeply; split it"))
        } else {
            Ok(())
        }
    }

    /// A mistake with a mark under what comes next.
    pub(super) fn expected(&self, what: &str) -> Mistake {
        let found: String =
            self.rest.trim_start().chars().take_while(|c| !c.is_whitespace()).take(24).collect();
        let message = if found.is_empty() {
            format!("expected {what}, found the end")
        } else if self.rest.starts_with(char::is_whitespace) && self.read().ends_with(['.', ':']) {
            format!("expected {what}, found a blank")
        } else {
            format!("expected {what}, found `{found}`")
        };
        Mistake { message, place: self.place(self.next_offset(), self.next_offset()) }
    }

    /// A mistake with a mark under what was read last, back to the blank before it.
    pub(super) fn fault(&self, message: impl Into<String>) -> Mistake {
        let read = self.text[..self.offset()].trim_end();
        let start = read.trim_end_matches(|c: char| !c.is_whitespace()).len();
        Mistake { message: message.into(), place: self.place(start, read.len()) }
    }
}
