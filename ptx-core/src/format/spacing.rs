//! Whether a blank stands between two tokens on a line.

use super::atoms::Atom;
use crate::text::Kind::{self, *};

/// What the next blank depends on.
#[derive(Clone, Copy, Default)]
pub(super) struct Spacing {
    /// The last token, unless a statement starts here.
    last: Option<Kind>,
    /// Whether that is an operator without blanks, or a sign.
    is_tight: bool,
    /// Whether that is a word after which a bracket starts a list, and no index or call.
    leads_list: bool,
    /// The `?` and the `<` of a range that still lack their partner.
    questions: u32,
    is_in_range: bool,
}

impl Spacing {
    /// Moves past the token, and tells whether a blank stands before it.
    pub(super) fn before(&mut self, kind: Kind, piece: &Atom<'_>) -> bool {
        let follows_value = self
            .last
            .is_some_and(|last| is_word(last) || matches!(last, CloseParen | CloseBracket));
        let (is_spaced, is_tight) = match kind {
            Comma | Semicolon | CloseParen | CloseBracket | CloseBrace => (false, false),
            OpenParen | OpenBracket => (!follows_value || self.leads_list, true),
            OpenBrace | At | Bang | Tilde => (true, true),
            Plus | Minus | Pipe => (!follows_value, true),
            Less if self.last == Some(Name) => (false, true),
            Greater if self.is_in_range => (false, false),
            Colon if self.questions > 0 => (true, false),
            // In a vendor's operand such as `%t[0:3]`.
            Colon => (piece.gap.is_blank && self.last == Some(Colon), false),
            // Words that touch, as in `.ptr.global`, may be one token to ptxas.
            _ if is_word(kind) && self.last.is_some_and(|last| is_word(last) || last == Colon) => {
                (piece.gap.is_blank, false)
            }
            _ => (true, false),
        };
        let is_spaced = is_spaced && self.last.is_some() && !self.is_tight;
        *self = Self {
            last: Some(kind),
            is_tight,
            leads_list: matches!(piece.text, ".func" | ".callprototype" | "_"),
            questions: (self.questions + u32::from(kind == Question))
                .saturating_sub(u32::from(kind == Colon)),
            is_in_range: if matches!(kind, Less | Greater) { is_tight } else { self.is_in_range },
        };
        is_spaced
    }
}

fn is_word(kind: Kind) -> bool {
    matches!(kind, Name | Dotted | Directive | Integer | Decimal | Single | Double | Sink)
}
