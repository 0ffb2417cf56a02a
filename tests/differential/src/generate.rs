//! Legal statements, drawn from a declaration's tables.

use std::collections::HashSet;

use fastrand::Rng;
use ptx_instructions::__private::Member;
use ptx_instructions::__private::{Declaration, Form, MAX_FIELDS};
use ptx_instructions::Instruction;
use regex_lite::Regex;
use std::env;

use crate::operands;
use crate::statement::Statement;

/// What a statement is drawn to contain.
#[derive(Clone, Copy)]
enum Goal {
    Anything,
    Word { slot: usize, word: &'static str },
    Operand(u8),
}

/// Statements that between them have every line with each of its values and operands, as far as the
/// rules allow. The second result names the lines and values that no statement has.
pub fn covering(declaration: &'static Declaration, rng: &mut Rng) -> (Vec<Statement>, Vec<String>) {
    let (mut statements, mut gaps) = (Vec::new(), Vec::new());
    let (mut wanted, mut reached) = (HashSet::new(), HashSet::new());
    for (number, line) in declaration.lines.iter().enumerate() {
        let before = statements.len();
        let words = line.slots.iter().enumerate().flat_map(|(slot, place)| {
            declaration
                .words_of(place)
                .iter()
                .map(move |word| (Goal::Word { slot, word }, Some((place.field, *word))))
        });
        let operands = (0..declaration.operands.len() as u8).filter(|field| {
            line.pieces.iter().any(|piece| {
                piece.groups != 0
                    && piece.holds == ptx_instructions::__private::Holds::Field(*field)
            })
        });
        for (goal, value) in words.chain(operands.map(|field| (Goal::Operand(field), None))) {
            let is_settled = matches!(goal, Goal::Word { slot, .. }
                if slot > 0 && line.slots[slot].group == 0 && declaration.words_of(&line.slots[slot]).len() == 1);
            wanted.extend(value);
            if is_settled && statements.len() > before {
                reached.extend(value);
            } else if let Some(statement) =
                (0..600).find_map(|_| draw(declaration, number, goal, rng))
            {
                statements.push(statement);
                reached.extend(value);
            }
        }
        if statements.len() == before {
            gaps.push(format!("{}: {}", declaration.name, line.text));
        }
    }
    gaps.extend(
        wanted.difference(&reached).map(|(_, word)| format!("{}: {word}", declaration.name)),
    );
    (statements, gaps)
}

/// About `count` random statements.
pub fn sample(declaration: &'static Declaration, count: usize, rng: &mut Rng) -> Vec<Statement> {
    let lines = (0..declaration.lines.len()).cycle().take(count);
    lines
        .filter_map(|line| (0..50).find_map(|_| draw(declaration, line, Goal::Anything, rng)))
        .collect()
}

/// One try, which a rule may defeat.
fn draw(
    declaration: &'static Declaration,
    number: usize,
    goal: Goal,
    rng: &mut Rng,
) -> Option<Statement> {
    let line = &declaration.lines[number];
    let density = rng.f32() * 0.8;
    let mut groups: Vec<bool> = (0..64).map(|group| group == 0 || rng.f32() < density).collect();
    if let Goal::Word { slot, .. } = goal {
        groups[usize::from(line.slots[slot].group)] = true;
    }
    let mut values = [0; MAX_FIELDS];
    for (index, slot) in
        line.slots.iter().enumerate().filter(|(_, slot)| groups[usize::from(slot.group)])
    {
        let word = match goal {
            Goal::Word { slot, word } if slot == index => word,
            _ => rng.choice(declaration.words_of(slot))?,
        };
        if let Some(field) = slot.field.map(usize::from) {
            values[field] =
                1 + declaration.modifiers[field].words.iter().position(|known| *known == word)?
                    as u16;
        }
    }
    let has_goal =
        |present: u32| !matches!(goal, Goal::Operand(field) if present >> field & 1 == 0);
    let forms = Form::all(declaration, number as u8, &values, &|present, broken| {
        !broken && has_goal(present)
    });
    let form = rng.choice(&forms)?;
    let statement = Statement {
        words: declaration.spell(line.slots, &values).collect(),
        name_length: declaration.spell(line.name(), &values).count(),
        args: operands::of(form, rng),
    };
    statement.to_string().parse::<Instruction>().is_ok().then_some(statement)
}

pub fn declarations() -> Vec<&'static Declaration> {
    let only = Regex::new(&env::var("ONLY").unwrap_or_default()).unwrap();
    let all = Instruction::__set().index().entries.iter().map(|entry| entry.declaration);
    let chosen: Vec<_> = all.filter(|declaration| only.is_match(declaration.name)).collect();
    assert!(!chosen.is_empty(), "ONLY={only} matches the name of no struct");
    chosen
}

/// A generator for each declaration, so that a change to one leaves the others' samples alone.
pub fn rng(declaration: &Declaration) -> Rng {
    Rng::with_seed(
        declaration
            .name
            .bytes()
            .fold(support::draw(), |seed: u64, byte| seed.wrapping_mul(31) ^ u64::from(byte)),
    )
}
