//! Operands that have a syntax of their own.

use ptx_macros::node;

use crate::text::Span;
use crate::tree::{Mark, Name};

/// The tokens of an operand such as `%t0[0:3]`, which only an [`Own`](crate::vendor::Own) field takes.
#[node]
pub struct Tokens {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "checked_pieces"))]
    pub(crate) pieces: Vec<Piece>,
    pub(crate) span: Span,
}

#[node]
pub(crate) enum Piece {
    Name(Name),
    Mark(Mark),
}

impl Piece {
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Name(name) => name,
            Self::Mark(mark) => mark,
        }
    }
}

impl Tokens {
    /// The brackets that are open after this token, or `None` if the operand ends before it.
    pub(crate) fn depth_after(depth: u32, token: &str) -> Option<u32> {
        match token {
            "[" | "(" | "{" => Some(depth + 1),
            "]" | ")" | "}" => depth.checked_sub(1),
            "," | "|" if depth == 0 => None,
            ";" | "" => None,
            _ => Some(depth),
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Name(name) => Some(name),
            Piece::Mark(_) => None,
        })
    }

    pub(crate) fn names_mut(&mut self) -> impl Iterator<Item = &mut Name> {
        self.pieces.iter_mut().filter_map(|piece| match piece {
            Piece::Name(name) => Some(name),
            Piece::Mark(_) => None,
        })
    }
}

#[cfg(feature = "serde")]
fn checked_pieces<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Piece>, D::Error> {
    let pieces: Vec<Piece> = serde::Deserialize::deserialize(from)?;
    match pieces.iter().map(Piece::text).try_fold(0, Tokens::depth_after) {
        Some(0) if !pieces.is_empty() => Ok(pieces),
        _ => Err(serde::de::Error::custom("these tokens are not one operand")),
    }
}
