//! A cursor over the notation's characters.

use super::quoting::{is_word_character, marked, on_one_line, places};

/// Deeper nesting is a mistake, and must not overflow the compiler's stack.
const MAX_DEPTH: u32 = 64;

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    pub(super) rest: &'a str,
    /// The text from the start of the current statement.
    statement: &'a str,
    depth: u32,
}

/// The manual also divides a block by lines of dashes.
pub(super) fn without_comments(text: &str) -> String {
    let is_rule =
        |line: &&str| line.trim().len() > 2 && line.trim().bytes().all(|byte| byte == b'-');
    let lines = text.lines().filter(|line| !is_rule(line));
    Vec::from_iter(lines.map(|line| line.split_once("//").map_or(line, |(code, _)| code)))
        .join("\n")
}

/// Reads each statement, and gives the mistakes of all of them.
pub(super) fn each_statement(
    text: &str,
    mut read: impl FnMut(&mut Scanner<'_>) -> Result<()>,
) -> Vec<String> {
    let text = without_comments(text);
    let (mut scanner, mut mistakes) = (Scanner::new(&text), Vec::new());
    while scanner.next_statement() {
        if let Err(mistake) = read(&mut scanner) {
            mistakes.push(mistake);
            scanner.rest = scanner.statement.split_once(';').map_or("", |(_, rest)| rest);
        }
    }
    mistakes
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, statement: text, depth: 0 }
    }

    /// Moves to the start of the next statement, if there is one.
    pub(super) fn next_statement(&mut self) -> bool {
        self.blanks();
        (self.statement, self.depth) = (self.rest, 0);
        !self.rest.is_empty()
    }

    pub(super) fn end_statement(&mut self) -> Result<()> {
        if self.eat(";") || self.rest.is_empty() { Ok(()) } else { Err(self.expected("`;`")) }
    }

    /// Whether a line break comes before the next word, or has just been passed.
    pub(super) fn at_line_break(&self) -> bool {
        let read = self.statement[..self.statement.len() - self.rest.len()].trim_end();
        self.statement[read.len()..self.statement.len() - self.rest.trim_start().len()]
            .contains('\n')
    }

    /// The whole of the current statement.
    pub(super) fn statement(&self) -> &'a str {
        let read = self.statement.len() - self.rest.len();
        let is_ended = self.statement[..read].trim_end().ends_with(';');
        let ahead = if is_ended { 0 } else { self.rest.find(';').unwrap_or(self.rest.len()) };
        &self.statement[..read + ahead]
    }

    /// The part of the statement that has been read.
    pub(super) fn read(&self) -> String {
        on_one_line(&self.statement[..self.statement.len() - self.rest.len()])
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
    pub(super) fn name(&mut self) -> Option<&'a str> {
        self.blanks();
        let starts = self.rest.starts_with(|c: char| c.is_ascii_alphabetic());
        starts.then(|| self.take_while(|c| is_word_character(c) || c == '-'))
    }

    /// Consumes this word, unless it is the start of an opcode such as `flow.wait`.
    pub(super) fn keyword(&mut self, word: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.name() == Some(word) && !ahead.rest.starts_with(['.', '<', '{']);
        if found {
            *self = ahead;
        }
        found
    }

    pub(super) fn sees_keyword(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.clone().keyword(word))
    }

    /// A Rust path such as `a::B`.
    pub(super) fn path(&mut self) -> &'a str {
        self.blanks();
        self.take_while(|c| is_word_character(c) || c == ':')
    }

    /// Consumes `path()` if it comes next.
    pub(super) fn call(&mut self) -> Option<String> {
        let mut ahead = self.clone();
        let path = ahead.path();
        (!path.is_empty() && ahead.eat_here("()")).then(|| {
            *self = ahead;
            path.to_owned()
        })
    }

    /// A word with its dot, such as `.L2::128B`.
    pub(super) fn dotted(&mut self) -> Result<String> {
        if !self.eat(".") {
            return Err(self.expected("a word with a dot, such as `.u32`"));
        }
        Ok(format!(".{}", self.word()?))
    }

    /// A word such as `L2::128B`.
    pub(super) fn word(&mut self) -> Result<String> {
        let mut word = String::new();
        loop {
            let part = self.take_while(is_word_character);
            if part.is_empty() {
                return Err(self.expected("a word of letters, digits and `_`"));
            }
            word.push_str(part);
            // A ratio, as in `.sp::2:4`.
            if word.contains("::") && matches!(self.rest.as_bytes(), [b':', b'0'..=b'9', ..]) {
                self.eat_here(":");
                word.push(':');
                continue;
            }
            if self.rest.starts_with("::{") || !self.eat_here("::") {
                return Ok(word);
            }
            word.push_str("::");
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

    pub(super) fn expected(&self, what: &str) -> String {
        let found: String =
            self.rest.trim_start().chars().take_while(|c| !c.is_whitespace()).take(24).collect();
        let message = match (
            found.is_empty(),
            self.rest.starts_with(char::is_whitespace) && self.read().ends_with(['.', ':']),
        ) {
            (true, _) => format!("expected {what}, found the end"),
            (_, true) => format!("expected {what}, found a blank"),
            _ => format!("expected {what}, found `{found}`"),
        };
        let at = (self.statement.len() - self.rest.trim_start().len()).min(self.statement().len());
        marked(&message, self.statement(), at..at)
    }

    /// A message, with a mark under the word that it is about, or else under the last that was read.
    pub(super) fn fault(&self, message: &str) -> String {
        let read = self.statement[..self.statement.len() - self.rest.len()].trim_end();
        let last = read.trim_end_matches(|c: char| !c.is_whitespace()).len()..read.len();
        marked(message, self.statement(), places(message, read).last().unwrap_or(last))
    }
}

/// An error is its message, which quotes the bad part.
pub(crate) type Result<T> = std::result::Result<T, String>;
