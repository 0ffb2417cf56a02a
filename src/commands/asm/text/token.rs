//! A token of C++, Rust or Python, as far as finding an `asm` statement takes.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// A literal with its prefix and its quotes.
    String,
    /// A string that a macro made of another token. Its value is its text.
    Spelled,
    /// What stands for text that is not known, such as a parameter where its macro is defined.
    Unknown,
    Open,
    Close,
    Other,
}

#[derive(Clone)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: Cow<'s, str>,
    /// Where a fault in it is shown.
    pub place: Range<usize>,
    /// Whether the file has this very text there. It has not if a macro pasted it, or brought it from another file.
    pub is_exact: bool,
    pub follows_blank: bool,
    pub starts_line: bool,
    /// Whether C++'s preprocessor must leave it alone, as it does a macro's name within that macro, and a word
    /// that it has found to be no macro.
    pub is_final: bool,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text && self.kind != Kind::Spelled
    }

    pub fn is_string(&self) -> bool {
        matches!(self.kind, Kind::String | Kind::Spelled)
    }

    /// Whether it is a word in capitals, as macros are by custom.
    pub fn looks_like_macro(&self) -> bool {
        self.kind == Kind::Word && !self.text.contains(char::is_lowercase)
    }

    /// A token that a macro made, at the place of this one.
    pub fn made<'t>(&self, kind: Kind, text: impl Into<Cow<'t, str>>) -> Token<'t> {
        Token {
            kind,
            text: text.into(),
            place: self.place.clone(),
            is_exact: false,
            follows_blank: self.follows_blank,
            starts_line: false,
            is_final: false,
        }
    }
}

/// The kind and the length of what a text starts with. Blanks and comments have no kind, and a line break that ends a
/// line comes alone.
pub type Lexer = fn(&str) -> (Option<Kind>, usize);

pub fn tokens(source: &str, lexer: Lexer) -> impl Iterator<Item = Token<'_>> {
    let mut at = if source.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let mut is_first = true;
    std::iter::from_fn(move || {
        let (mut follows_blank, mut starts_line) = (false, std::mem::take(&mut is_first));
        while at < source.len() {
            let (kind, length) = lexer(&source[at..]);
            let (text, place) = (&source[at..at + length], at..at + length);
            at += length;
            if let Some(kind) = kind {
                let (text, is_exact, is_final) = (text.into(), true, false);
                return Some(Token {
                    kind,
                    text,
                    place,
                    is_exact,
                    follows_blank,
                    starts_line,
                    is_final,
                });
            }
            follows_blank = true;
            starts_line |= text == "\n";
        }
        None
    })
}

/// The length of the identifier that a text starts with.
pub fn word_length(text: &str) -> usize {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    text.bytes().take_while(is_in_word).count()
}

/// The kind of a character that is no part of a word or a literal.
pub fn punctuation(byte: u8) -> Kind {
    match byte {
        b'(' | b'[' | b'{' => Kind::Open,
        b')' | b']' | b'}' => Kind::Close,
        _ => Kind::Other,
    }
}

/// The strings that `#x` and `stringify!` make of tokens. They stay apart, so that each keeps its place.
pub fn spelled<'s>(tokens: &[Token<'s>]) -> Vec<Token<'s>> {
    let mut strings = Vec::new();
    for token in tokens {
        if token.follows_blank && !strings.is_empty() {
            strings.push(token.made(Kind::Spelled, " "));
        }
        let kind = if token.kind == Kind::Unknown { Kind::Unknown } else { Kind::Spelled };
        strings.push(Token { kind, ..token.clone() });
    }
    strings
}

/// From the first token to the last, or only the first if a macro has put them in another order.
pub fn place_of(tokens: &[Token<'_>]) -> Range<usize> {
    let ends = tokens.first().zip(tokens.last());
    ends.map_or(0..0, |(first, last)| first.place.start..last.place.end.max(first.place.end))
}
