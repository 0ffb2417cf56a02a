//! What stands between a bracket and its partner.

use super::token::{Kind, Token};

/// The tokens inside the bracket that `tokens` starts with, if it has a partner.
pub fn inside<'t, 's>(tokens: &'t [Token<'s>]) -> Option<&'t [Token<'s>]> {
    let rest = tokens.split_first().filter(|(open, _)| open.kind == Kind::Open)?.1;
    let inner = split(rest, "").next()?;
    (inner.len() < rest.len()).then_some(inner)
}

/// The same, if nothing follows the partner.
pub fn enclosed<'t, 's>(tokens: &'t [Token<'s>]) -> Option<&'t [Token<'s>]> {
    inside(tokens).filter(|inner| inner.len() + 2 == tokens.len())
}

/// The length of the first token, or of the whole group that it opens. One that is not closed takes all.
pub fn tree_length(tokens: &[Token<'_>]) -> usize {
    match tokens.first() {
        Some(first) if first.kind != Kind::Open => 1,
        _ => inside(tokens).map_or(tokens.len(), |inner| inner.len() + 2),
    }
}

/// The parts between the separators that no bracket encloses, up to a closing bracket without a partner.
pub fn split<'t, 's>(
    tokens: &'t [Token<'s>],
    separator: &'static str,
) -> impl Iterator<Item = &'t [Token<'s>]> {
    let mut rest = Some(tokens);
    std::iter::from_fn(move || {
        let (tokens, mut depth) = (rest.take()?, 0);
        let end = tokens.iter().position(|token| {
            depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
            depth < 0 || depth == 0 && token.is(separator)
        });
        rest = end.filter(|_| depth == 0).map(|end| &tokens[end + 1..]);
        Some(&tokens[..end.unwrap_or(tokens.len())])
    })
}

/// Whether the tokens start with these texts.
pub fn starts_with(tokens: &[Token<'_>], texts: &[&str]) -> bool {
    tokens.len() >= texts.len() && tokens.iter().zip(texts).all(|(token, text)| token.is(text))
}
