//! Identifiers.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use lean_string::LeanString;

#[cfg(feature = "serde")]
use super::text::Stored;
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::text::{Kind, Span, Spanned, is_token};

/// The name of a register, variable, function or label. It derefs to `str`.
///
/// Only its declaration tells which of these it is. A `Name` always holds text that reads back as
/// one identifier.
///
/// ```
/// use ptx_instructions::Name;
///
/// assert_eq!(Name::new("%r1")?, "%r1");
/// assert!(Name::new("%r1; exit").is_err());
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Stored"))]
pub struct Name {
    /// Up to 16 bytes need no allocation, and a longer text is shared between clones.
    #[cfg_attr(feature = "serde", serde(serialize_with = "as_text"))]
    text: LeanString,
    pub(crate) span: Span,
}

impl Name {
    /// The name with this text.
    ///
    /// # Errors
    /// The text is not one PTX identifier.
    pub fn new(text: &str) -> Result<Self, Diagnostic> {
        if is_token(text, Kind::Name) && !is_keyword(text) {
            return Ok(Self::lexed(text, Span::default()));
        }
        let message = format!("{:?} is not a PTX identifier", clipped(text));
        Err(Diagnostic::error(Code::BadName, Span::default(), message))
    }

    /// For text that the lexer has vouched for.
    pub(crate) fn lexed(text: &str, span: Span) -> Self {
        Self { text: text.into(), span }
    }

    /// The name that stands there in `source`.
    pub(crate) fn at(source: &str, span: Span) -> Self {
        Self::lexed(&source[span.range()], span)
    }

    /// The same if it needs no allocation. This calls nothing, so its caller saves no registers.
    #[inline(always)]
    pub(crate) fn short_at(source: &str, span: Span) -> Option<Self> {
        let text = source.get(span.range()).filter(|text| text.len() < size_of::<LeanString>())?;
        Some(Self { text: text.into(), span })
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.text.as_str()
    }
}

/// The only words that ptxas does not take as names.
pub(crate) fn is_keyword(text: impl AsRef<[u8]>) -> bool {
    matches!(text.as_ref(), b"WARP_SZ" | b"function_name" | b"inlined_at")
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.text.as_str()
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self
    }
}

impl std::borrow::Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.as_str().cmp(other)
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl std::str::FromStr for Name {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        Self::new(text)
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Stored> for Name {
    type Error = Diagnostic;

    fn try_from(Stored { text, span }: Stored) -> Result<Self, Diagnostic> {
        Ok(Self { span, ..Self::new(&text)? })
    }
}

#[cfg(feature = "serde")]
fn as_text<S: serde::Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text)
}

/// `%r12` as `%r` and 12. ptxas takes all the digits, so `%r1<4>` declares nothing that can be named, and
/// it keeps the low 32 bits of their value.
pub(crate) fn split_number(name: &str) -> Option<(&str, u32)> {
    let (mut length, mut number, mut weight) = (name.len(), 0u32, 1u32);
    for byte in name.bytes().rev().take_while(u8::is_ascii_digit) {
        number = number.wrapping_add(weight.wrapping_mul(u32::from(byte - b'0')));
        weight = weight.wrapping_mul(10);
        length -= 1;
    }
    (length < name.len()).then(|| (&name[..length], number))
}
