//! The `asm` statements of CUDA C++.

use std::collections::HashMap;

use ptx_instructions::Type;
use ptx_instructions::template::Hole;

use super::groups::{inside, split};
use super::lexer::{Kind, Language, Token, tokens};
use super::literal::{Letter, letters};
use super::statement::{Operand, Statement, place, text};
use ptx_instructions::Code;

/// Each statement, or `None` for one that the preprocessor builds or drops.
pub fn statements(source: &str) -> Vec<Option<Statement>> {
    let tokens = tokens(source, Language::Cpp);
    let (mut found, mut conditions, mut end) = (Vec::new(), Conditions::default(), 0);
    for (at, token) in tokens.iter().enumerate() {
        if token.kind == Kind::Directive {
            conditions.follow(token.text);
        }
        if at < end || !matches!(token.text, "asm" | "__asm" | "__asm__") {
            continue;
        }
        // A qualifier is `volatile`, `inline` or a macro for one.
        let rest = &tokens[at + 1..];
        let rest =
            &rest[rest.iter().take(3).take_while(|token| token.kind == Kind::Word).count()..];
        if rest.first().is_none_or(|open| open.text != "(") {
            continue;
        }
        let Some(inner) = inside(rest) else { continue };
        let statement = statement(inner).filter(|_| conditions.current().is_live);
        end = at + inner.len();
        found.push(statement.map(|each| Statement {
            depends_on_arch: conditions.current().depends_on_arch,
            ..each
        }));
    }
    found
}

#[derive(Clone, Copy)]
struct Condition {
    is_live: bool,
    depends_on_arch: bool,
}

/// The open `#if`s, innermost last. Each includes those around it.
#[derive(Default)]
struct Conditions(Vec<Condition>);

impl Conditions {
    fn current(&self) -> Condition {
        self.0.last().copied().unwrap_or(Condition { is_live: true, depends_on_arch: false })
    }

    fn follow(&mut self, directive: &str) {
        let line = directive[1..].split("//").next().unwrap_or_default().trim();
        let earlier =
            if line.starts_with("el") || line.starts_with("endif") { self.0.pop() } else { None };
        if line.starts_with("if") || line.starts_with("el") {
            let outer = self.current();
            self.0.push(Condition {
                is_live: outer.is_live && line.split_whitespace().skip(1).ne(["0"]),
                depends_on_arch: earlier.unwrap_or(outer).depends_on_arch
                    || line.contains("__CUDA_ARCH"),
            });
        }
    }
}

fn statement(tokens: &[Token<'_>]) -> Option<Statement> {
    if tokens.iter().any(|token| token.kind == Kind::Directive) {
        return None;
    }
    let mut sections = split(tokens, ":");
    let template = joined(sections.next()?)?;
    let (mut statement, mut operands) = (Statement::default(), Operands::default());
    for (is_output, section) in [true, false].into_iter().zip(&mut sections) {
        for operand in split(section, ",").filter(|operand| !operand.is_empty()) {
            operands.add(operand, is_output, &mut statement)?;
        }
    }
    if sections.flatten().any(|clobber| clobber.is_string() && clobber.text != "\"memory\"") {
        statement.is_ptx = Some(false);
    }
    statement.has_operands = !operands.all.is_empty();
    let mut rest = &template[..];
    while !rest.is_empty() {
        rest = &rest[operands.expand(rest, &mut statement)?..];
    }
    Some(statement)
}

/// The letters of adjacent literals, if there is nothing else.
fn joined(tokens: &[Token<'_>]) -> Option<Vec<Letter>> {
    let is_plain = !tokens.is_empty() && tokens.iter().all(Token::is_string);
    is_plain.then(|| tokens.iter().flat_map(|token| letters(token, Language::Cpp)).collect())
}

#[derive(Default)]
struct Operands {
    /// What messages call each, and what it is.
    all: Vec<(String, Operand)>,
    /// By what follows the `%`: a number, or a name in brackets.
    positions: HashMap<String, usize>,
}

impl Operands {
    /// Reads `[name] "constraint" (value)`.
    fn add(
        &mut self,
        tokens: &[Token<'_>],
        is_output: bool,
        statement: &mut Statement,
    ) -> Option<()> {
        let (name, tokens) = match tokens {
            [open, name, _, rest @ ..] if open.text == "[" => {
                (Some(format!("[{}]", name.text)), rest)
            }
            _ => (None, tokens),
        };
        let (literals, value) = tokens.split_at(tokens.iter().position(|token| token.text == "(")?);
        (inside(value)?.len() + 2 == value.len()).then_some(())?;
        let (constraint, place) = (text(&joined(literals)?), literals[0].place());
        let letter = constraint.trim_start_matches(['=', '+', '&']);
        if is_output != constraint.starts_with(['=', '+']) {
            let rule =
                if is_output { "an output starts with = or +" } else { "an input has no = or +" };
            statement.fault(
                Code::AsmConstraint,
                place.clone(),
                format!("the constraint of {rule}"),
            );
        }
        let number = self.all.len().to_string();
        let tied = self.positions.get(letter).map(|position| self.all[*position].clone());
        let operand = tied.unwrap_or_else(|| {
            let hole = hole(letter, is_output).unwrap_or_else(|| {
                statement.is_ptx = Some(false);
                let message =
                    format!("PTX has no constraint {letter:?}; it has h, r, l, q, f, d, n and C");
                statement.fault(Code::AsmConstraint, place, message);
                Hole::Any
            });
            (
                format!("%{}", name.as_ref().unwrap_or(&number)),
                Operand { hole, reason: format!("the constraint {constraint:?}") },
            )
        });
        self.positions.extend(name.into_iter().chain([number]).map(|key| (key, self.all.len())));
        self.all.push(operand);
        Some(())
    }

    /// Adds the letter or the placeholder that `rest` starts with, and gives its length.
    fn expand(&self, rest: &[Letter], statement: &mut Statement) -> Option<usize> {
        let run = |from: usize, test: fn(&char) -> bool| {
            from + rest[from..].iter().take_while(|letter| test(&letter.value)).count()
        };
        let length = match (rest[0].value, rest.get(1).map(|letter| letter.value)) {
            ('%', Some('0'..='9')) => run(1, char::is_ascii_digit),
            ('%', Some('[')) => rest.len().min(run(2, |c| c.is_alphanumeric() || *c == '_') + 1),
            ('%', Some(value @ ('%' | '{' | '|' | '}'))) => {
                statement.push_letter(Letter { value, place: place(&rest[..2]) });
                return Some(2);
            }
            // A number that is unique to each copy of the statement.
            ('%', Some('=')) => {
                statement.push_hole(
                    "%=".to_owned(),
                    Operand { hole: Hole::Integer, reason: String::new() },
                    &rest[..2],
                );
                return Some(2);
            }
            _ => {
                statement.push_letter(rest[0].clone());
                return Some(1);
            }
        };
        let written = &rest[..length];
        match self.positions.get(&text(&written[1..])).map(|position| self.all[*position].clone()) {
            Some((name, operand)) if operand.hole == Hole::Modifiers => {
                // Anywhere but in the head of an instruction, such text can change all that follows.
                let before = statement.parts.last()?;
                let is_in_head =
                    before.operand.as_ref().map_or(
                        before.text.ends_with(|c: char| c.is_ascii_alphanumeric()),
                        |each| each.hole == Hole::Modifiers,
                    );
                is_in_head.then(|| statement.push_hole(name, operand, written))?;
            }
            Some((name, operand)) => statement.push_hole(name, operand, written),
            None => statement.push_missing(written, self.all.len()),
        }
        Some(length)
    }
}

/// nvcc declares the integer registers as bit types. Clang also has `i` and `b`.
fn hole(constraint: &str, is_output: bool) -> Option<Hole> {
    let ty = match constraint {
        "h" => Type::B16,
        "r" => Type::B32,
        "l" => Type::B64,
        "q" => Type::B128,
        "f" => Type::F32,
        "d" => Type::F64,
        "b" => Type::Pred,
        "n" | "i" => return Some(Hole::Integer),
        "C" => return Some(Hole::Modifiers),
        _ => return None,
    };
    Some(if is_output { Hole::Register(Some(ty)) } else { Hole::Input(Some(ty)) })
}
