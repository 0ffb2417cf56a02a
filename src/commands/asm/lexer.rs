//! C++ and Rust as tokens, as far as finding an `asm` statement takes.

use std::ops::Range;

use logos::{Lexer, Logos, Skip};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Cpp,
    Rust,
}

#[derive(Logos, Clone, Copy, PartialEq, Eq)]
#[logos(extras = Language)]
#[logos(skip r"[ \t\r\n\x0c]+|\\\r?\n")]
#[logos(skip("//", callback = line_comment))]
#[logos(skip(r"/\*", callback = block_comment))]
pub enum Kind {
    /// An identifier, a keyword or a number.
    #[regex("[a-zA-Z_][a-zA-Z0-9_]*", word)]
    #[regex("[0-9]('?[a-zA-Z0-9_])*")]
    Word,
    #[token("\"", string)]
    String,
    RawString,
    /// A whole line for the preprocessor, or only the `#define` of one.
    #[token("#", directive)]
    Directive,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[regex(r"'([^'\\\n]|\\[^\n][^'\n]?)'")]
    Other,
}

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub start: usize,
}

impl Token<'_> {
    pub fn place(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_string(&self) -> bool {
        matches!(self.kind, Kind::String | Kind::RawString)
    }
}

pub fn tokens(source: &str, language: Language) -> Vec<Token<'_>> {
    let lexed = Kind::lexer_with_extras(source, language).spanned();
    lexed
        .map(|(kind, place)| Token {
            kind: kind.unwrap_or(Kind::Other),
            start: place.start,
            text: &source[place],
        })
        .collect()
}

/// Moves past `end`, or to the end of the source.
fn pass(lexer: &mut Lexer<'_, Kind>, end: &str) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(end).map_or(rest.len(), |at| at + end.len()));
}

fn line_comment(lexer: &mut Lexer<'_, Kind>) -> Skip {
    let rest = lexer.remainder();
    let is_end = |at: &usize| lexer.extras == Language::Rust || !is_continued(&rest[..*at]);
    lexer.bump(rest.match_indices('\n').map(|(at, _)| at).find(is_end).unwrap_or(rest.len()));
    Skip
}

/// Whether a line of C++ that ends with this text goes on in the next.
fn is_continued(line: &str) -> bool {
    line.ends_with('\\') || line.ends_with("\\\r")
}

/// Those of Rust nest.
fn block_comment(lexer: &mut Lexer<'_, Kind>) -> Skip {
    let mut open = 1;
    while open > 0 && !lexer.remainder().is_empty() {
        let start = lexer.slice().len();
        pass(lexer, "*/");
        let inner = lexer.slice()[start..].trim_end_matches("*/");
        open += if lexer.extras == Language::Rust { inner.matches("/*").count() } else { 0 };
        open -= 1;
    }
    Skip
}

/// A word may be the prefix of a raw string.
fn word(lexer: &mut Lexer<'_, Kind>) -> Kind {
    let rest = lexer.remainder();
    let delimited = match (lexer.extras, lexer.slice()) {
        (Language::Cpp, "R" | "u8R" | "uR" | "UR" | "LR") => {
            rest.strip_prefix('"').and_then(|rest| {
                // The standard allows a delimiter of 16 characters.
                let length = rest.bytes().take(17).position(|byte| byte == b'(')?;
                Some((length + 2, format!("){}\"", &rest[..length])))
            })
        }
        (Language::Rust, "r" | "br" | "cr") => {
            let hashes = rest.bytes().take_while(|byte| *byte == b'#').count();
            rest[hashes..].starts_with('"').then(|| (hashes + 1, format!("\"{}", &rest[..hashes])))
        }
        _ => None,
    };
    let Some((opening, closing)) = delimited else { return Kind::Word };
    lexer.bump(opening);
    pass(lexer, &closing);
    Kind::RawString
}

/// One of C++ that is not closed ends with its line, as in the prose under `#if 0`.
fn string(lexer: &mut Lexer<'_, Kind>) -> Kind {
    let (mut is_escaped, ends_with_line) = (false, lexer.extras == Language::Cpp);
    let rest = lexer.remainder();
    let end = rest.bytes().position(|byte| {
        let is_end = !is_escaped && (byte == b'"' || byte == b'\n' && ends_with_line);
        is_escaped = if is_escaped { byte == b'\r' } else { byte == b'\\' };
        is_end
    });
    lexer.bump(end.map_or(rest.len(), |at| at + 1));
    if end.is_some() && lexer.slice().ends_with('"') { Kind::String } else { Kind::Other }
}

/// The body of a macro may hold an `asm` statement. No other directive does.
fn directive(lexer: &mut Lexer<'_, Kind>) -> Kind {
    let before = lexer.source()[..lexer.span().start].trim_end_matches([' ', '\t', '\u{feff}']);
    let starts_line =
        before.is_empty() || before.strip_suffix('\n').is_some_and(|line| !is_continued(line));
    if lexer.extras == Language::Rust || !starts_line {
        return Kind::Other;
    }
    let rest = lexer.remainder().trim_start_matches([' ', '\t']);
    if !rest.starts_with("define") {
        lexer.bump(lexer.remainder().len() - rest.len() + directive_length(rest));
    }
    Kind::Directive
}

/// Up to the end of the line, or to a comment, which may go on beyond that.
fn directive_length(text: &str) -> usize {
    let ends = text.match_indices(['\n', '/']).find(|&(at, mark)| match mark {
        "/" => text[at..].starts_with("/*"),
        _ => !is_continued(&text[..at]),
    });
    ends.map_or(text.len(), |(at, _)| at)
}
