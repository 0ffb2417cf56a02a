//! Operands that have a syntax of their own.

use ptx_macros::node;

use crate::isa::{Role, Type};
use crate::text::{Span, Spanned};
use crate::tree::{Mark, Name};

/// The tokens of an operand such as `%t0[0:3]`, which only an [`Own`](crate::vendor::Own) field takes.
#[node]
pub struct Tokens {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "checked_pieces"))]
    pub(crate) pieces: Vec<Piece>,
    /// For each name, what the type of the field says of it. Empty if that says nothing.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) parts: Vec<Part>,
    pub(crate) span: Span,
}

/// What is said of a name within an operand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    pub(crate) role: Option<Role>,
    pub(crate) ty: Option<Type>,
}

/// A name within an operand, as its instruction uses it.
pub(crate) struct NameUse<'a> {
    pub(crate) name: &'a Name,
    pub(crate) role: Role,
    pub(crate) ty: Option<Type>,
    /// Whether the facts of the whole operand are about it.
    pub(crate) is_main: bool,
    /// Whether it is followed by a component, which makes it a vector.
    pub(crate) has_lane: bool,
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

    /// The names, in an operand of this role. Those in square brackets are read, and the others have that role.
    pub(crate) fn uses(&self, whole: Role) -> impl Iterator<Item = NameUse<'_>> {
        let (mut depth, mut parts) = (0, self.parts.iter());
        self.pieces.iter().enumerate().filter_map(move |(at, piece)| {
            depth += i32::from(piece.text() == "[") - i32::from(piece.text() == "]");
            let Piece::Name(name) = piece else { return None };
            let Part { role, ty } = parts.next().copied().unwrap_or_default();
            let next = self.pieces.get(at + 1).map_or("", Piece::text);
            let is_main = depth == 0 && role.is_none() && ty.is_none();
            let role = role.unwrap_or(match whole {
                _ if depth > 0 => Role::Read,
                // What is written to a part of a register leaves the rest as it was.
                Role::Write if next.starts_with(['[', '.']) => Role::Modify,
                _ => whole,
            });
            Some(NameUse {
                name,
                role,
                ty,
                is_main,
                has_lane: [".x", ".y", ".z", ".w"].contains(&next),
            })
        })
    }

    /// Turns these names into plain words, which refer to nothing.
    pub(crate) fn make_keywords(&mut self, is_keyword: impl Fn(&Name) -> bool) {
        for piece in &mut self.pieces {
            if let Piece::Name(name) = piece
                && is_keyword(name)
                && let Ok(word) = Mark::at(name, name.span())
            {
                *piece = Piece::Mark(word);
            }
        }
    }

    /// Does so with the `key` of `key = value`.
    pub(crate) fn make_key_a_word(&mut self) {
        for at in 1..self.pieces.len() {
            if let ("=", Piece::Name(key)) = (self.pieces[at].text(), &self.pieces[at - 1])
                && let Ok(word) = Mark::at(key, key.span())
            {
                self.pieces[at - 1] = Piece::Mark(word);
            }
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
