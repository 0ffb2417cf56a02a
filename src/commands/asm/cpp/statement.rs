//! The syntax of `asm(...)`, in tokens that have no macros left.

use std::collections::HashMap;
use std::ops::Range;

use ptx_instructions::template::Hole;

use super::lexer::tokens;
use crate::commands::asm::language::Language;
use crate::commands::asm::placeholders::expand_percents;
use crate::commands::asm::sites::{Reading, Skip};
use crate::commands::asm::statement::Statement;
use crate::commands::asm::text::budget::{Budget, Exhausted};
use crate::commands::asm::text::groups::{enclosed, inside, split, tree_length};
use crate::commands::asm::text::integer::{Words, evaluate};
use crate::commands::asm::text::literal::{Letter, letters, text};
use crate::commands::asm::text::token::{Kind, Token, place_of};

pub const KEYWORDS: [&str; 3] = ["asm", "__asm", "__asm__"];

/// A qualifier is `volatile`, `inline`, `goto` or a macro for one.
pub const MOST_QUALIFIERS: usize = 3;

pub fn is_keyword(token: &Token<'_>) -> bool {
    token.kind == Kind::Word && KEYWORDS.contains(&&*token.text)
}

/// The position of the `(`, if the tokens start with a statement.
pub fn opening(tokens: &[Token<'_>]) -> Option<usize> {
    let rest = tokens.split_first().filter(|(first, _)| is_keyword(first))?.1;
    let qualifiers = rest
        .iter()
        .take(MOST_QUALIFIERS)
        .take_while(|token| matches!(token.kind, Kind::Word | Kind::Unknown))
        .count();
    rest.get(qualifiers)?.is("(").then_some(1 + qualifiers)
}

pub fn has_statement(text: &str) -> bool {
    let tokens = Vec::from_iter(tokens(text));
    (0..tokens.len()).any(|at| opening(&tokens[at..]).is_some())
}

/// Each statement among the tokens, with the place of its keyword.
pub fn all(
    tokens: &[Token<'_>],
    budget: &mut Budget,
) -> Result<Vec<(Range<usize>, Reading)>, Exhausted> {
    let mut found = Vec::new();
    for at in 0..tokens.len() {
        let Some(open) = opening(&tokens[at..]) else { continue };
        let (head, rest) = tokens[at..].split_at(open);
        let group = &rest[..tree_length(rest)];
        budget.spend_on(group)?;
        let reading =
            enclosed(group).ok_or(Skip::Unclosed).and_then(|inner| statement(&head[1..], inner));
        found.push((head[0].place.clone(), reading));
    }
    Ok(found)
}

fn statement(qualifiers: &[Token<'_>], tokens: &[Token<'_>]) -> Reading {
    // A macro that is not known may well stand for `volatile`.
    let is_volatile = qualifiers.iter().any(|word| word.text.trim_matches('_') != "inline");
    let (mut statement, mut names) =
        (Statement { is_volatile, ..Statement::default() }, HashMap::new());
    let mut sections = split(tokens, ":");
    let template = sections.next().and_then(joined).ok_or(Skip::Text)?;
    for (is_output, section) in [true, false].into_iter().zip(&mut sections) {
        for mut rest in split(section, ",") {
            // nvcc does without the commas.
            while !rest.is_empty() {
                rest = add_operand(rest, is_output, &mut statement, &mut names)
                    .ok_or(Skip::Operands)?;
            }
        }
    }
    for clobber in split(sections.next().unwrap_or_default(), ",").filter(|each| !each.is_empty()) {
        match joined(clobber) {
            Some(name) => statement.add_clobber(&text(&name), place_of(clobber)),
            None => statement.clobbers_memory = true,
        }
    }
    // nvcc looks at `%` only in a statement that has operands.
    if statement.operands.is_empty() {
        template.iter().for_each(|letter| statement.push_letter(letter));
    } else {
        expand_percents(&mut statement, &template, &names);
    }
    Ok(statement)
}

/// The letters of adjacent literals, if there is nothing else.
fn joined(tokens: &[Token<'_>]) -> Option<Vec<Letter>> {
    let is_plain = !tokens.is_empty() && tokens.iter().all(Token::is_string);
    is_plain.then(|| tokens.iter().flat_map(|token| letters(token, Language::Cpp)).collect())
}

/// Reads `[name] "constraint" (value)`, and gives what follows.
fn add_operand<'t, 's>(
    tokens: &'t [Token<'s>],
    is_output: bool,
    statement: &mut Statement,
    names: &mut HashMap<String, usize>,
) -> Option<&'t [Token<'s>]> {
    let number = statement.operands.len();
    let (name, tokens) = match tokens {
        [open, name, _, rest @ ..] if open.is("[") => {
            names.insert(name.text.to_string(), number);
            (format!("%[{}]", name.text), rest)
        }
        _ => (format!("%{number}"), tokens),
    };
    let (literals, rest) = tokens.split_at(tokens.iter().position(|token| token.is("("))?);
    let (constraint, value) = (text(&joined(literals)?), inside(rest)?);
    statement.add_operand(name, &constraint, is_output, literals[0].place.clone());
    let operand = &mut statement.operands[number];
    // Beyond 31 bits, what nvcc prints depends on the value's type.
    if operand.hole == Hole::Integer {
        operand.value = evaluate(value, &Variables, i32::MAX.into());
    }
    Some(&rest[value.len() + 2..])
}

/// The words of an operand's value, which only the compiler knows.
struct Variables;

impl Words for Variables {
    fn value(&self, _: &str) -> Option<i64> {
        None
    }

    fn is_defined(&self, _: &str) -> Option<bool> {
        None
    }
}
