//! Near misses: a legal statement with one thing changed. Some are still legal.

use fastrand::Rng;
use ptx_instructions::__private::{Declaration, Punctuation};

use crate::operands::REGISTERS;
use crate::statement::{Arg, Statement};

pub fn near_miss(
    statement: &Statement,
    declaration: &'static Declaration,
    rng: &mut Rng,
) -> Statement {
    let mut miss = statement.clone();
    if miss.args.is_empty() || rng.u8(..5) < 2 {
        modifiers(&mut miss, declaration, rng);
    } else {
        operands(&mut miss, rng);
    }
    miss
}

fn modifiers(
    Statement { words, name_length, .. }: &mut Statement,
    declaration: &'static Declaration,
    rng: &mut Rng,
) {
    let slots = declaration.lines.iter().flat_map(|line| &line.slots[line.name().len()..]);
    let vocabulary: Vec<&[&str]> = slots.map(|slot| declaration.words_of(slot)).collect();
    let own = rng.choice(vocabulary).and_then(|words| rng.choice(words)).copied().unwrap_or(".u32");
    let chosen = rng.choice(*name_length..words.len());
    match (rng.u8(..8), chosen) {
        (0 | 1, Some(index)) => drop(words.remove(index)),
        // Another value of the same Rust enum, whether or not the declaration lists it.
        (2..=4, Some(index)) => {
            let field =
                declaration.modifiers.iter().find(|field| field.words.contains(&words[index]));
            words[index] = field.and_then(|field| rng.choice(field.words)).copied().unwrap_or(own);
        }
        (5, _) => rng.shuffle(&mut words[*name_length..]),
        _ => words.insert(rng.usize(*name_length..=words.len()), own),
    }
}

fn operands(Statement { args, .. }: &mut Statement, rng: &mut Rng) {
    let index = rng.usize(..args.len());
    let arg = &mut args[index];
    let (is_plain, starts_bracket) =
        (arg.punctuation == Punctuation::Comma, arg.punctuation == Punctuation::OpenBracket);
    let is_address = arg.elements[0].starts_with('[');
    let pick = |rng: &mut Rng, choices: &[&str]| choices[rng.usize(..choices.len())].to_owned();
    match rng.u8(..10) {
        0 if is_plain || arg.punctuation == Punctuation::Pipe => drop(args.remove(index)),
        1 => args.push(Arg::scalar(pick(rng, &["%r1", "%rd1", "%p1", "1"]))),
        2 if arg.braced && arg.elements.len() > 1 && rng.bool() => drop(arg.elements.pop()),
        2 if arg.braced => arg.elements.push(arg.elements[0].clone()),
        2..=5 if is_address => {
            arg.elements[0] = pick(
                rng,
                &[
                    "[%r1]", "[%rd1]", "[%f1]", "[%fd1]", "[%rs1]", "[gvar]", "[svar]", "[lvar]",
                    "[cvar]", "[64]",
                ],
            );
        }
        2..=5 if !starts_bracket => {
            let changed = match arg.elements[0].parse::<i64>() {
                Ok(value) if rng.bool() => {
                    [value - 1, value + 1, value * 2][rng.usize(..3)].to_string()
                }
                _ => pick(
                    rng,
                    &[
                        "1",
                        "0",
                        "-1",
                        "33",
                        "1.0",
                        "0f3F800000",
                        "%tid.x",
                        "%laneid",
                        "!%p1",
                        "-%r1",
                        "gvar",
                        "%v4.y",
                        "%v2",
                        "%v4",
                    ],
                ),
            };
            (arg.elements, arg.braced) = (vec![changed], false);
        }
        _ => {
            let (prefix, _) = REGISTERS[rng.usize(..REGISTERS.len())];
            for (number, element) in (1..).zip(&mut arg.elements) {
                *element = if is_address {
                    format!("[{prefix}{number}]")
                } else {
                    format!("{prefix}{number}")
                };
            }
        }
    }
}
