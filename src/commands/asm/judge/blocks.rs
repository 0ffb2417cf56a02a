//! Blocks that one statement opens and a later one closes.

use ptx_instructions::text::Lexer;

use crate::commands::asm::statement::Statement;

/// The braces that a statement's text lacks, because other statements have them.
#[derive(Clone, Copy, Default)]
pub struct Braces {
    pub before: usize,
    pub after: usize,
    /// Whether an earlier statement has opened a block that lasts beyond this one.
    pub is_within: bool,
}

/// The braces of each of a file's statements. One that has no partner gets none, and so is an error.
pub fn pair(statements: &[&Statement]) -> Vec<Braces> {
    let unmatched = Vec::from_iter(statements.iter().map(|statement| unmatched(statement)));
    // Macros and the branches of an `#if` do not run in the order of the file.
    let is_loose = statements
        .iter()
        .zip(&unmatched)
        .any(|(each, braces)| each.is_conditional && *braces != (0, 0));
    let is_anywhere = is_loose
        || unmatched.iter().map(|each| each.0).sum::<usize>()
            == unmatched.iter().map(|each| each.1).sum::<usize>();
    let (has_closer, has_opener) =
        (unmatched.iter().any(|each| each.0 > 0), unmatched.iter().any(|each| each.1 > 0));
    let mut all = vec![Braces::default(); statements.len()];
    // The statement that has each open brace.
    let mut open: Vec<usize> = Vec::new();
    for (position, &(closed, opened)) in unmatched.iter().enumerate() {
        let paired = closed.min(open.len());
        open.drain(open.len() - paired..).for_each(|opener| all[opener].after += 1);
        all[position].before = if is_anywhere && has_opener { closed } else { paired };
        all[position].is_within = !open.is_empty();
        open.extend(std::iter::repeat_n(position, opened));
    }
    if is_anywhere && has_closer {
        open.into_iter().for_each(|opener| all[opener].after += 1);
    }
    all
}

/// How many blocks it closes that it did not open, and how many it leaves open.
fn unmatched(statement: &Statement) -> (usize, usize) {
    Lexer::new(&statement.text).fold((0, 0), |(closed, opened), lexeme| match lexeme.as_str() {
        "{" => (closed, opened + 1),
        "}" if opened > 0 => (closed, opened - 1),
        "}" => (closed + 1, opened),
        _ => (closed, opened),
    })
}
