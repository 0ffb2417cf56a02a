//! The left side of a rule of `macro_rules!`, against the tokens of a call.

use std::collections::HashMap;

use crate::commands::asm::text::budget::{Budget, DEEPEST, Exhausted};
use crate::commands::asm::text::groups::{enclosed, inside, tree_length};
use crate::commands::asm::text::token::{Kind, Token};

/// What the variables of a rule stand for.
#[derive(Default)]
pub struct Bindings<'t, 's> {
    pub fragments: HashMap<&'t str, &'t [Token<'s>]>,
    /// For each `$(...)*`: its pattern, and the bindings of each round.
    pub repetitions: Vec<(&'t [Token<'s>], Vec<Bindings<'t, 's>>)>,
}

/// `$(body) separator operator`.
pub struct Repetition<'t, 's> {
    pub body: &'t [Token<'s>],
    pub separator: &'t [Token<'s>],
    operator: &'t str,
    /// How many tokens all of it has.
    pub length: usize,
}

impl<'t, 's> Repetition<'t, 's> {
    /// The one that the tokens start with.
    pub fn at(tokens: &'t [Token<'s>]) -> Option<Self> {
        let [dollar, open, ..] = tokens else { return None };
        (dollar.is("$") && open.is("(")).then_some(())?;
        let body = inside(&tokens[1..])?;
        let after = &tokens[body.len() + 3..];
        let end = after.iter().take(4).position(|token| matches!(&*token.text, "*" | "+" | "?"));
        let (separator, operator) =
            end.map_or((&[][..], ""), |end| (&after[..end], &*after[end].text));
        Some(Self {
            body,
            separator,
            operator,
            length: body.len() + 3 + separator.len() + operator.len(),
        })
    }
}

pub struct Matcher<'b>(pub &'b mut Budget);

impl Matcher<'_> {
    /// The bindings, if the pattern takes all of the input.
    pub fn all<'t, 's>(
        &mut self,
        pattern: &'t [Token<'s>],
        mut input: &'t [Token<'s>],
    ) -> Result<Option<Bindings<'t, 's>>, Exhausted> {
        let mut bindings = Bindings::default();
        let matches = self.start(pattern, &mut input, &mut bindings, 0)?;
        Ok((matches && input.is_empty()).then_some(bindings))
    }

    /// Takes what the pattern matches from the start of the input.
    fn start<'t, 's>(
        &mut self,
        mut pattern: &'t [Token<'s>],
        input: &mut &'t [Token<'s>],
        bindings: &mut Bindings<'t, 's>,
        depth: usize,
    ) -> Result<bool, Exhausted> {
        if depth > DEEPEST {
            return Err(Exhausted);
        }
        self.0.spend(1 + pattern.len())?;
        while let Some(first) = pattern.first() {
            if let Some(repetition) = Repetition::at(pattern) {
                let rounds = self.rounds(&repetition, input, depth)?;
                if rounds.is_empty() && repetition.operator == "+" {
                    return Ok(false);
                }
                bindings.repetitions.push((repetition.body, rounds));
                pattern = &pattern[repetition.length..];
            } else if let [dollar, name, colon, kind, rest @ ..] = pattern
                && dollar.is("$")
                && colon.is(":")
            {
                let Some(length) = fragment_length(&kind.text, input, rest.first()) else {
                    return Ok(false);
                };
                self.0.spend(length)?;
                bindings.fragments.insert(&name.text, &input[..length]);
                (pattern, *input) = (rest, &input[length..]);
            } else if input.split_off_first().is_some_and(|token| token.text == first.text) {
                pattern = &pattern[1..];
            } else {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn rounds<'t, 's>(
        &mut self,
        repetition: &Repetition<'t, 's>,
        input: &mut &'t [Token<'s>],
        depth: usize,
    ) -> Result<Vec<Bindings<'t, 's>>, Exhausted> {
        let mut rounds = Vec::new();
        while rounds.is_empty() || repetition.operator != "?" {
            let (mut rest, mut round) = (*input, Bindings::default());
            let separator = if rounds.is_empty() { &[] } else { repetition.separator };
            let matches = self.start(separator, &mut rest, &mut round, depth + 1)?
                && self.start(repetition.body, &mut rest, &mut round, depth + 1)?;
            if !matches || rest.len() == input.len() {
                break;
            }
            *input = rest;
            rounds.push(round);
        }
        Ok(rounds)
    }
}

/// How many tokens a fragment of this kind takes. Rust lets only a few tokens follow each kind, so it needs no parser.
fn fragment_length(kind: &str, input: &[Token<'_>], follower: Option<&Token<'_>>) -> Option<usize> {
    if kind == "vis" {
        let [first, rest @ ..] = input else { return Some(0) };
        let is_restricted = rest.first().is_some_and(|open| open.is("("));
        return Some(if first.is("pub") {
            1 + if is_restricted { tree_length(rest) } else { 0 }
        } else {
            0
        });
    }
    let first = input.first().filter(|first| first.kind != Kind::Close)?;
    let is_literal = |token: &Token<'_>| {
        token.kind == Kind::Number
            || token.text.ends_with(['"', '\'', '#']) && token.text.len() > 1
            || token.is("true")
            || token.is("false")
    };
    match kind {
        "tt" => Some(tree_length(input)),
        "ident" => (first.kind == Kind::Word).then_some(1),
        "lifetime" => first.text.starts_with('\'').then_some(1),
        "block" => first.is("{").then(|| tree_length(input)),
        "literal" => {
            let sign = usize::from(first.is("-"));
            input.get(sign).is_some_and(is_literal).then_some(sign + 1)
        }
        _ => Some(phrase_length(kind, input, follower)).filter(|length| *length > 0),
    }
}

/// The length of an expression, a type, a pattern, a statement or an item.
fn phrase_length(kind: &str, input: &[Token<'_>], follower: Option<&Token<'_>>) -> usize {
    let is_type = matches!(kind, "ty" | "path");
    let (mut at, mut angles) = (0, 0_usize);
    while let Some(token) = input.get(at).filter(|token| token.kind != Kind::Close) {
        let before = input[..at].last().map_or("", |before| &before.text);
        let is_arrow = token.is("=") && input.get(at + 1).is_some_and(|next| next.is(">"));
        let is_follower = at > 0
            && follower.is_some_and(|each| {
                each.text == token.text && !token.is(":") && !is_arrow && !token.is("=")
            });
        let ends_type = is_type && (token.is("=") || token.is("{"));
        let length = tree_length(&input[at..]);
        if kind == "item" {
            if token.is(";") || token.is("{") && enclosed(&input[at..at + length]).is_some() {
                return at + length;
            }
        } else if angles == 0
            && (token.is(",") || token.is(";") || is_arrow || is_follower || ends_type)
        {
            break;
        } else if token.is("<") && (is_type || angles > 0 || before == ":") {
            angles += 1;
        } else if token.is(">") && before != "-" {
            angles = angles.saturating_sub(1);
        }
        at += length;
    }
    at
}
