//! PTX as text: its tokens with the comments between them, and its lines.

mod lexer;
mod line_index;
pub(crate) mod span;
pub(crate) mod token_kinds;

pub use lexer::{Lexeme, Lexer, TokenKind};
pub use line_index::LineIndex;
pub(crate) use span::{Span, Spanned};
pub(crate) use token_kinds::{Kind, is_in_name, is_token, source_end, words};
