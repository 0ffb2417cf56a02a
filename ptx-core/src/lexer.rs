//! Text to tokens. The lexer knows no opcodes and reserves no words.

use logos::Logos;

/// The kind of a token.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(subpattern name = r"[a-zA-Z][a-zA-Z0-9_$]*|[_$%][a-zA-Z0-9_$]+")]
#[logos(subpattern more = r"[a-zA-Z0-9_$]*(::[a-zA-Z0-9_]+(:[0-9]+)?)*")]
// ptxas takes Ctrl-Z as a blank, ends a line comment only at LF, and refuses NUL even in a comment.
#[logos(skip r"[ \t\r\n\x0c\x1a]+")]
#[logos(skip(r"//[^\n\x00]*", allow_greedy = true))]
#[logos(skip r"/\*[^*\x00]*\*+([^/*\x00][^*\x00]*\*+)*/")]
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
    Integer,
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+")]
    Decimal,
    #[regex("0[fF][0-9a-fA-F]{8}")]
    Single,
    #[regex("0[dD][0-9a-fA-F]{16}")]
    Double,
    /// There are no escapes, and a string may span lines.
    #[regex(r#""[^"\x00]*""#)]
    String,
    /// A line marker, or a line for the C preprocessor.
    #[regex(r"#[^\n\x00]*", allow_greedy = true)]
    Hash,
    #[token("@@DWARF")]
    Dwarf,
    #[token("/*")]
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
