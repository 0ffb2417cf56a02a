//! What stands between a bracket and its partner.

use super::lexer::{Kind, Token};

/// The tokens inside the bracket that `tokens` starts with. Without a partner, that is all of them.
pub fn inside<'t, 's>(tokens: &'t [Token<'s>]) -> Option<&'t [Token<'s>]> {
    let (open, rest) = tokens.split_first()?;
    (open.kind == Kind::Open).then(|| split(rest, "").next().unwrap_or_default())
}

/// The parts between the separators that no bracket encloses, up to a closing bracket without a partner.
pub fn split<'t, 's>(
    tokens: &'t [Token<'s>],
    separator: &'t str,
) -> impl Iterator<Item = &'t [Token<'s>]> {
    let mut rest = Some(tokens);
    std::iter::from_fn(move || {
        let (tokens, mut depth) = (rest.take()?, 0);
        let end = tokens.iter().position(|token| {
            depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
            depth < 0 || depth == 0 && token.text == separator
        });
        rest = end.filter(|_| depth == 0).map(|end| &tokens[end + 1..]);
        Some(&tokens[..end.unwrap_or(tokens.len())])
    })
}
