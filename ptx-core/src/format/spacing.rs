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
    /// Whether the last token is the `:` of a `?`.
    follows_choice: bool,
    /// Whether the last token ends a value, so that a sign after it is an operator.
    follows_value: bool,
    /// Whether `+`, `-` and `|` have blanks around them too.
    is_wide: bool,
}

impl Spacing {
    /// For these tokens. Sums are tight, as compilers write them, unless there are operators that need their blanks.
    pub(super) fn of(pieces: &[Atom<'_>]) -> Self {
        let mut spacing = Self::default();
        let is_wide = pieces.iter().any(|piece| {
            let Some(kind) = piece.kind else { return false };
            let was_in_range = spacing.is_in_range;
            spacing.before(kind, piece);
            is_wide_operator(kind) && !was_in_range && !spacing.is_in_range
        });
        Self { is_wide, ..Self::default() }
    }

    /// For the operands, after a head.
    pub(super) fn restart(&mut self) {
        *self = Self { is_wide: self.is_wide, ..Self::default() };
    }

    /// Moves past the token, and tells whether a blank stands before it.
    pub(super) fn before(&mut self, kind: Kind, piece: &Atom<'_>) -> bool {
        let follows_value = self.follows_value;
        let (is_spaced, is_tight) = match kind {
            Comma | Semicolon | CloseParen | CloseBracket | CloseBrace => (false, false),
            OpenParen | OpenBracket => {
                let follows_word = follows_value || self.last == Some(Directive);
                (!follows_word || self.leads_list, true)
            }
            OpenBrace | At | Bang | Tilde => (true, true),
            // After a name or a vector it joins two destinations.
            Pipe if matches!(self.last, Some(Name | Sink | CloseBrace)) => (false, true),
            Plus | Minus | Pipe if follows_value => (self.is_wide, !self.is_wide),
            Plus | Minus | Pipe => (true, true),
            Less if self.last == Some(Name) => (false, true),
            Greater if self.is_in_range => (false, false),
            Colon if self.questions > 0 => (true, false),
            // In a vendor's operand such as `%t[0:3]`.
            Colon => (piece.gap.is_blank && self.last == Some(Colon), false),
            _ if self.follows_choice => (true, false),
            // Words that touch, as in `.ptr.global`, may be one token to ptxas.
            _ if is_word(kind) && self.last.is_some_and(|last| is_word(last) || last == Colon) => {
                (piece.gap.is_blank, false)
            }
            _ => (true, false),
        };
        let is_spaced = is_spaced && self.last.is_some() && !self.is_tight;
        *self = Self {
            last: Some(kind),
            is_wide: self.is_wide,
            follows_value: match kind {
                // Neither the `.b8` that starts a line of data nor a cast is a value.
                Directive => self.last.is_some(),
                CloseParen => self.last != Some(Directive),
                _ => is_word(kind) || kind == CloseBracket,
            },
            is_tight,
            follows_choice: kind == Colon && self.questions > 0,
            leads_list: matches!(piece.text, ".func" | ".callprototype" | "_"),
            questions: (self.questions + u32::from(kind == Question))
                .saturating_sub(u32::from(kind == Colon)),
            is_in_range: if matches!(kind, Less | Greater) { is_tight } else { self.is_in_range },
        };
        is_spaced
    }
}

fn is_wide_operator(kind: Kind) -> bool {
    let is_comparison =
        matches!(kind, Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual);
    let is_logical = matches!(kind, Ampersand | Caret | AndAnd | OrOr | Question);
    is_comparison || is_logical || matches!(kind, Star | Slash | Percent | ShiftLeft | ShiftRight)
}

fn is_word(kind: Kind) -> bool {
    matches!(kind, Name | Dotted | Directive | Integer | Decimal | Single | Double | Sink)
}
