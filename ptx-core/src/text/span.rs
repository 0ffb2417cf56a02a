//! Where a node stands in its source text.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;

pub use ptx_macros::Spanned;

/// A range of bytes in the text that was parsed.
///
/// Spans are equal if they cover the same bytes. Nodes compare without their spans, so a node built in code, which
/// has the empty [`Span::default`], equals the same node parsed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
// One word, the end in its high half: a span that is stored in halves stalls the load that copies it.
#[repr(Rust, packed(4))]
pub struct Span(u64);

impl Span {
    pub(crate) const EMPTY: Self = Self(0);

    /// The span of these bytes. Offsets are held in 32 bits, and larger ones saturate.
    pub fn new(range: Range<usize>) -> Self {
        let offset = |at: usize| u32::try_from(at).unwrap_or(u32::MAX);
        Self::between(offset(range.start), offset(range.end))
    }

    /// The bytes, for slicing the source text.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start() as usize..self.end() as usize
    }

    /// Whether it covers no text, as for a node built in code.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.start() >= self.end()
    }

    /// The smallest span that covers both. An empty span adds nothing.
    #[must_use]
    #[inline]
    pub fn join(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::between(self.start().min(other.start()), self.end().max(other.end())),
        }
    }

    /// The span of a token. The parser's size limit keeps its offsets within 32 bits.
    #[inline]
    pub(crate) fn of_token(range: Range<usize>) -> Self {
        Self::between(range.start as u32, range.end as u32)
    }

    /// From the start of this span to the end of a later one.
    #[inline]
    pub(crate) fn to(self, last: Self) -> Self {
        Self::between(self.start(), last.end())
    }

    fn between(start: u32, end: u32) -> Self {
        Self(u64::from(start) | u64::from(end) << 32)
    }

    fn start(self) -> u32 {
        self.0 as u32
    }

    fn end(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Span {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.start(), self.end()).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Span {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <(u32, u32)>::deserialize(deserializer).map(|(start, end)| Self::between(start, end))
    }
}

/// By the start, and then by the end.
impl Ord for Span {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.start(), self.end()).cmp(&(other.start(), other.end()))
    }
}

impl PartialOrd for Span {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.range().fmt(f)
    }
}

/// A node that knows where it stood in the source.
///
/// `#[derive(Spanned)]` uses a struct's `span` field, or else joins the spans of all its fields. On an
/// enum it does the same for each variant.
pub trait Spanned {
    /// The bytes that the node was parsed from.
    fn span(&self) -> Span;
}

impl Spanned for Span {
    fn span(&self) -> Span {
        *self
    }
}

impl<T: Spanned + ?Sized> Spanned for &T {
    fn span(&self) -> Span {
        T::span(self)
    }
}

impl<T: Spanned + ?Sized> Spanned for Box<T> {
    fn span(&self) -> Span {
        T::span(self)
    }
}

impl<T: Spanned> Spanned for Option<T> {
    fn span(&self) -> Span {
        self.as_slice().span()
    }
}

impl<T: Spanned> Spanned for [T] {
    fn span(&self) -> Span {
        self.iter().map(T::span).fold(Span::default(), Span::join)
    }
}

impl<T: Spanned> Spanned for Vec<T> {
    fn span(&self) -> Span {
        self.as_slice().span()
    }
}
