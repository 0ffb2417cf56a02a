//! The lines of a signature that stay whole, since a comment at their end is about what they hold.

use super::atoms::Atom;
use super::marks::Start;
use crate::text::Kind;

/// Joins the parameters, the `)` and the `{` of such lines to what stands before them. `is_remarked` tells whether a
/// comment follows the last of the pieces on its line.
pub(super) fn join_remarked_lines(pieces: &mut [Atom<'_>], is_remarked: bool) {
    let is_of_signature =
        |start| matches!(start, Start::Parameter | Start::AfterParameters | Start::Open);
    let mut first = 0;
    while first < pieces.len() {
        let goes_on = |piece: &&Atom<'_>| {
            piece.gap.line_breaks == 0 && piece.start.is_none_or(is_of_signature)
        };
        let end = first + 1 + pieces[first + 1..].iter().take_while(goes_on).count();
        let ends_in_comment = match pieces.get(end) {
            Some(next) => next.gap.line_breaks > 0 && pieces[end - 1].kind.is_none(),
            None => is_remarked,
        };
        if ends_in_comment {
            join(&mut pieces[first..end]);
        }
        // The comment before a comma keeps that from the line of its parameter, so it leads the next.
        if first > 0
            && pieces[first - 1].kind.is_none()
            && let [comma, next, ..] = &mut pieces[first..end]
            && comma.kind == Some(Kind::Comma)
            && next.start == Some(Start::Parameter)
        {
            (next.start, next.is_joined) = (None, true);
        }
        first = end;
    }
}

fn join(line: &mut [Atom<'_>]) {
    let has = |start| line.iter().any(|piece| piece.start == Some(start));
    let Some(first) = line.iter().position(|piece| piece.start == Some(Start::Parameter)) else {
        return;
    };
    let opens_list = line[..first].iter().any(|piece| piece.kind == Some(Kind::OpenParen));
    // After a whole list the comment is about the function, or about its body.
    let from = match opens_list && has(Start::AfterParameters) {
        true if has(Start::Open) => return,
        true => first,
        false => first + 1,
    };
    for piece in line[from..].iter_mut().filter(|piece| piece.start.is_some()) {
        piece.is_joined = true;
        if piece.start == Some(Start::Open) {
            break;
        }
        piece.start = None;
    }
}
