//! The tokens of PTX. The lexer knows no opcodes and reserves no words.
//!
//! Free text and counted digits are left to callbacks. As patterns they would make up most of the
//! state machine, and so of its time to compile.

use logos::{Filter, Lexer, Logos};

/// The kind of a token.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(subpattern name = r"[a-zA-Z][a-zA-Z0-9_$]*|[_$%][a-zA-Z0-9_$]+")]
#[logos(subpattern more = r"[a-zA-Z0-9_$]*(::[a-zA-Z0-9_]+(:[0-9]+)?)*")]
// ptxas takes Ctrl-Z as a blank.
#[logos(skip r"[ \t\r\n\x0c\x1a]+")]
#[logos(skip("//", callback = rest_of_line))]
pub(crate) enum Kind {
    #[regex("(?&name)")]
    Name,
    /// A name with dotted words: a whole instruction head, or `%tid.x`.
    #[regex(r"(?&name)(\.[a-zA-Z0-9_$](?&more))+")]
    Dotted,
    /// One dotted word on its own: a directive, a type, or a modifier after a blank.
    #[regex(r"\.[0-9]*[a-zA-Z_$](?&more)", priority = 1)]
    Directive,
    #[regex("([0-9]+|0[xX][0-9a-fA-F]+|0[bB][01]+)U?")]
    #[token("0", zero, priority = 3)]
    Integer,
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+")]
    Decimal,
    /// `0f` and 8 hexadecimal digits.
    Single,
    /// `0d` and 16 hexadecimal digits.
    Double,
    /// There are no escapes, and a string may span lines.
    #[token("\"", string)]
    String,
    /// A line marker, or a line for the C preprocessor.
    #[token("#", rest_of_line)]
    Hash,
    #[token("@@DWARF")]
    Dwarf,
    /// The start of a comment that is never closed.
    #[token("/*", block_comment)]
    OpenComment,
    #[token("_")]
    Sink,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token("@")]
    At,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("=")]
    Assign,
    #[token("?")]
    Question,
    #[token("!")]
    Bang,
    #[token("~")]
    Tilde,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("%")]
    Percent,
    #[token("<<")]
    ShiftLeft,
    #[token(">>")]
    ShiftRight,
    #[token("<")]
    Less,
    #[token(">")]
    Greater,
    #[token("<=")]
    LessEqual,
    #[token(">=")]
    GreaterEqual,
    #[token("==")]
    Equal,
    #[token("!=")]
    NotEqual,
    #[token("&")]
    Ampersand,
    #[token("^")]
    Caret,
    #[token("|")]
    Pipe,
    #[token("&&")]
    AndAnd,
    #[token("||")]
    OrOr,
    /// Text that starts no token.
    Invalid,
    End,
}

/// The length of free text up to `end`. ptxas refuses NUL even in a comment.
fn free_text_length(text: &str, end: u8) -> usize {
    text.bytes().position(|byte| byte == end || byte == 0).unwrap_or(text.len())
}

/// ptxas ends a line only at LF.
pub(super) fn line_length(text: &str) -> usize {
    free_text_length(text, b'\n')
}

/// The length of what follows a `/*`, through the `*/`.
pub(super) fn block_comment_length(text: &str) -> Option<usize> {
    let mut pairs = text.as_bytes().windows(2).take_while(|pair| pair[0] != 0);
    Some(pairs.position(|pair| pair == b"*/")? + "*/".len())
}

fn rest_of_line(lexer: &mut Lexer<'_, Kind>) {
    lexer.bump(line_length(lexer.remainder()));
}

fn string(lexer: &mut Lexer<'_, Kind>) -> bool {
    lexer.bump(free_text_length(lexer.remainder(), b'"'));
    let is_closed = lexer.remainder().starts_with('"');
    lexer.bump(is_closed.into());
    is_closed
}

fn block_comment(lexer: &mut Lexer<'_, Kind>) -> Filter<()> {
    let Some(length) = block_comment_length(lexer.remainder()) else { return Filter::Emit(()) };
    lexer.bump(length);
    Filter::Skip
}

/// A lone `0`, or the start of a float that is written as its bits.
fn zero(lexer: &mut Lexer<'_, Kind>) -> Kind {
    let (kind, digits) = match lexer.remainder().as_bytes() {
        [b'f' | b'F', rest @ ..] => (Kind::Single, rest.get(..8)),
        [b'd' | b'D', rest @ ..] => (Kind::Double, rest.get(..16)),
        _ => return Kind::Integer,
    };
    match digits {
        Some(digits) if digits.iter().all(u8::is_ascii_hexdigit) => {
            lexer.bump(1 + digits.len());
            kind
        }
        _ => Kind::Integer,
    }
}

/// The lexer on its own, for the benchmark.
pub fn count_tokens(text: &str) -> usize {
    Kind::lexer(text).count()
}

/// Whether `text` is one token of this kind, with nothing around it.
pub(crate) fn is_token(text: &str, kind: Kind) -> bool {
    let mut lexer = Kind::lexer(text);
    lexer.next() == Some(Ok(kind)) && lexer.span() == (0..text.len())
}

/// The dotted words of `text`, each with its dot: `.global.u32` gives `.global` and `.u32`. A leading
/// opcode comes first, without one.
pub(crate) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = 1 + text.as_bytes().get(1..)?.iter().take_while(|b| **b != b'.').count();
        let (word, rest) = text.split_at(length);
        text = rest;
        Some(word)
    })
}

/// Where the `.source_end` stands that ends embedded source. ptxas wants it on a line of its own.
pub(crate) fn source_end(text: &str) -> Option<usize> {
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        let indented = line.trim_start_matches([' ', '\t']);
        if indented.trim_ascii_end() == ".source_end" {
            return Some(at + line.len() - indented.len());
        }
        at += line.len();
    }
    None
}

/// Whether a name can have this character.
pub(crate) fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$' | '%')
}
