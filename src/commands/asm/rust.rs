//! The `asm!` calls of Rust.

use std::collections::HashMap;

use ptx_instructions::Type;
use ptx_instructions::template::Hole;

use super::groups::{inside, split};
use super::lexer::{Language, Token, tokens};
use super::literal::{Letter, letters};
use super::statement::{Operand, Statement, place, text};
use ptx_instructions::Code;

/// Each call, or `None` for one that a macro builds.
pub fn statements(source: &str) -> Vec<Option<Statement>> {
    let tokens = tokens(source, Language::Rust);
    let (mut found, mut rest) = (Vec::new(), &tokens[..]);
    while let [name, bang, after @ ..] = rest {
        let is_call = matches!(name.text, "asm" | "global_asm" | "naked_asm") && bang.text == "!";
        let inner = is_call.then(|| inside(after)).flatten();
        found.extend(inner.map(statement));
        rest = &rest[1 + inner.map_or(0, <[_]>::len)..];
    }
    found
}

fn statement(tokens: &[Token<'_>]) -> Option<Statement> {
    let (mut statement, mut template, mut operands, mut is_raw) =
        (Statement::default(), Vec::new(), Operands::default(), false);
    for argument in split(tokens, ",") {
        match argument {
            [literal] if literal.is_string() => {
                template.extend(letters(literal, Language::Rust));
                template.push(Letter {
                    value: '\n',
                    place: literal.place().end - 1..literal.place().end,
                });
            }
            [first, rest @ ..] if first.text == "options" && inside(rest).is_some() => {
                is_raw |= rest.iter().any(|option| option.text == "raw")
            }
            [first, ..] if matches!(first.text, "$" | "#") => return None,
            _ => match operands.add(argument, &mut statement) {
                // Among the operands, this is the rest of an expression such as `f::<A, B>()`.
                None if !argument.is_empty() && !statement.has_operands => return None,
                added => statement.has_operands |= added.is_some(),
            },
        }
    }
    let mut rest = &template[..];
    while !rest.is_empty() {
        rest = &rest[operands.expand(rest, is_raw, &mut statement)..];
    }
    Some(statement)
}

#[derive(Default)]
struct Operands {
    /// What messages call each, and what it is.
    all: Vec<(String, Operand)>,
    /// By number and by name.
    positions: HashMap<String, usize>,
    /// The number that `{}` means.
    next: usize,
}

impl Operands {
    /// Reads `name = out(reg32) x` and its like.
    fn add(&mut self, tokens: &[Token<'_>], statement: &mut Statement) -> Option<()> {
        let (name, tokens) = match tokens {
            [name, equals, rest @ ..] if equals.text == "=" => (Some(name.text.to_owned()), rest),
            _ => (None, tokens),
        };
        let (keyword, rest) = tokens.split_first()?;
        let (hole, reason) = match keyword.text {
            "const" => (Hole::Integer, "`const`".to_owned()),
            "sym" | "label" => (Hole::Name, format!("`{}`", keyword.text)),
            "in" | "out" | "lateout" | "inout" | "inlateout" | "clobber_abi" => {
                let class = inside(rest)?.first()?;
                let ty = [("reg16", Type::B16), ("reg32", Type::B32), ("reg64", Type::B64)]
                    .into_iter()
                    .find_map(|(name, ty)| (name == class.text).then_some(ty));
                if class.text != "$" {
                    statement.is_ptx = statement.is_ptx.max(Some(ty.is_some()));
                }
                if class.text != "$" && ty.is_none() {
                    let message = format!(
                        "PTX has no register class {}; it has reg16, reg32 and reg64",
                        class.text
                    );
                    statement.fault(Code::AsmConstraint, class.place(), message);
                }
                (
                    if keyword.text == "in" { Hole::Input(ty) } else { Hole::Register(ty) },
                    format!("`{}({})`", keyword.text, class.text),
                )
            }
            _ => return None,
        };
        let number = self.all.len().to_string();
        let shown = format!("{{{}}}", name.as_ref().unwrap_or(&number));
        self.positions.extend(name.into_iter().chain([number]).map(|key| (key, self.all.len())));
        self.all.push((shown, Operand { hole, reason }));
        Some(())
    }

    /// Adds the letter or the placeholder that `rest` starts with, and gives its length.
    fn expand(&mut self, rest: &[Letter], is_raw: bool, statement: &mut Statement) -> usize {
        let value = rest[0].value;
        if is_raw || !matches!(value, '{' | '}') {
            statement.push_letter(rest[0].clone());
            return 1;
        }
        if rest.get(1).is_some_and(|next| next.value == value) {
            statement.push_letter(Letter { value, place: place(&rest[..2]) });
            return 2;
        }
        let inner = rest[1..]
            .iter()
            .take_while(|letter| letter.value.is_alphanumeric() || "_: ".contains(letter.value))
            .count();
        let Some(written) =
            rest.get(..inner + 2).filter(|written| value == '{' && written[inner + 1].value == '}')
        else {
            statement.fault(
                Code::AsmOperand,
                rest[0].place.clone(),
                format!("a brace of PTX is written twice here, as {value}{value}"),
            );
            statement.push_letter(rest[0].clone());
            return 1;
        };
        let mut key =
            text(&written[1..=inner]).split(':').next().unwrap_or_default().trim().to_owned();
        if key.is_empty() {
            key = self.next.to_string();
            self.next += 1;
        }
        match self.positions.get(&key).map(|position| self.all[*position].clone()) {
            Some((name, operand)) => statement.push_hole(name, operand, written),
            None => statement.push_missing(written, self.all.len()),
        }
        written.len()
    }
}
