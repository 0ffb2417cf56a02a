//! Pieces of text in the tree. Each holds only what reads back as itself, however it was made.

use std::fmt;
use std::ops::Deref;

use logos::Logos;
use ptx_macros::NodeEq;

use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::isa::{Modifier, Space, Type};
use crate::text::{Kind, Span, Spanned, is_token, source_end};
use crate::tree::DataWidth;

macro_rules! text {
    ($(#[$doc:meta])* $node:ident, $what:literal, $fault:expr) => {
        $(#[$doc])*
        #[derive(Clone, NodeEq, Spanned)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(try_from = "Stored", into = "Stored"))]
        pub struct $node {
            text: Box<str>,
            pub(crate) span: Span,
        }

        impl $node {
            /// The node with this text.
            ///
            /// # Errors
            /// The text would not read back as itself.
            #[allow(dead_code, reason = "one of these nodes is private")]
            pub fn new(text: &str) -> Result<Self, Diagnostic> {
                Self::at(text, Span::default())
            }

            pub(crate) fn at(text: &str, span: Span) -> Result<Self, Diagnostic> {
                let Some(fault) = $fault(text) else {
                    return Ok(Self { text: text.into(), span });
                };
                let message = format!("{:?} cannot be {}: {fault}", clipped(text), $what);
                Err(Diagnostic::error(Code::BadText, span, message))
            }

            /// The text.
            pub fn as_str(&self) -> &str {
                &self.text
            }
        }

        impl Deref for $node {
            type Target = str;

            fn deref(&self) -> &str {
                &self.text
            }
        }

        impl fmt::Debug for $node {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.as_str().fmt(f)
            }
        }

        #[cfg(feature = "serde")]
        impl TryFrom<Stored> for $node {
            type Error = Diagnostic;

            fn try_from(Stored { text, span }: Stored) -> Result<Self, Diagnostic> {
                Self::at(&text, span)
            }
        }

        #[cfg(feature = "serde")]
        impl From<$node> for Stored {
            fn from($node { text, span }: $node) -> Self {
                Self { text: text.into(), span }
            }
        }
    };
}

text! {
    /// What stands between two quotes. It derefs to `str`.
    ///
    /// PTX has no escapes, so a backslash is just a backslash and no string can hold a quote.
    ///
    /// ```
    /// use ptx_instructions::StringLiteral;
    ///
    /// assert_eq!(StringLiteral::new(r"C:\a.cu")?.as_str(), r"C:\a.cu");
    /// assert!(StringLiteral::new("a\"; exit").is_err());
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    StringLiteral, "a string", string_fault
}

text! {
    /// The name of a section with its dot, such as `.debug_info`. It derefs to `str`.
    SectionName, "the name of a section", section_fault
}

text! {
    /// The lines between `.source_begin` and `.source_end`. It derefs to `str`.
    SourceText, "embedded source", source_fault
}

text! {
    /// A vendor's word with its dot, such as `.scratch`. It derefs to `str`.
    Word, "a vendor's word", word_fault
}

text! {
    /// A token of an operand that has a syntax of its own, other than a name.
    Mark, "a token of an operand", mark_fault
}

fn word_fault(text: &str) -> Option<&'static str> {
    (!is_token(text, Kind::Directive)).then_some("that is a dot and the rest of one identifier")
}

fn mark_fault(text: &str) -> Option<&'static str> {
    match Kind::lexer(text).next() {
        Some(Ok(Kind::Semicolon | Kind::Hash | Kind::OpenComment | Kind::Dotted)) => {
            Some("it would end the operand")
        }
        Some(Ok(kind)) if is_token(text, kind) => None,
        _ => Some("it is not one token"),
    }
}

fn string_fault(text: &str) -> Option<&'static str> {
    if text.contains('"') { Some("PTX has no escape for a quote") } else { free_text_fault(text) }
}

fn source_fault(text: &str) -> Option<&'static str> {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    if source_end(text).is_some() {
        Some("the line `.source_end` would end it")
    } else if !last_line.trim_matches([' ', '\t']).is_empty() {
        Some("it does not end with a line break")
    } else {
        free_text_fault(text)
    }
}

fn free_text_fault(text: &str) -> Option<&'static str> {
    if text.contains('\0') {
        Some("it holds a NUL")
    } else if text.contains("\r\n") {
        Some("CRLF reads back as LF")
    } else if text.contains(char::REPLACEMENT_CHARACTER) {
        Some("it holds bytes that were not UTF-8; save the file as UTF-8")
    } else {
        None
    }
}

fn section_fault(text: &str) -> Option<&'static str> {
    let is_width = DataWidth::from_word(text).is_some();
    if !is_token(text, Kind::Directive) || !text[1..].starts_with(|c: char| c.is_ascii_alphabetic())
    {
        Some("that is a dot, a letter and the rest of one identifier")
    } else if is_width || Type::from_word(text).is_some() || Space::from_word(text).is_some() {
        Some("it is a reserved word")
    } else {
        None
    }
}

/// Text as it is stored, before it is checked.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Stored {
    pub(super) text: String,
    #[serde(default)]
    pub(super) span: Span,
}
