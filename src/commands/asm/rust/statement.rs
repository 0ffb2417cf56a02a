//! The arguments of `asm!` and of `ptx_asm!`.

use std::collections::HashMap;

use ptx_instructions::template::Hole;
use ptx_instructions::{Code, Type};

use crate::commands::asm::language::Language;
use crate::commands::asm::placeholders::{expand_percents, run_end};
use crate::commands::asm::sites::{Reading, Skip};
use crate::commands::asm::statement::{Dialect, Direction, Operand, Origin, Scope, Statement};
use crate::commands::asm::text::groups::{inside, split, starts_with};
use crate::commands::asm::text::integer;
use crate::commands::asm::text::literal::{Letter, letters, place, text};
use crate::commands::asm::text::token::{Kind, Token, place_of};

pub const MACROS: [&str; 4] = ["asm", "global_asm", "naked_asm", "ptx_asm"];

/// The numbers of the operands that have a name.
type Names = HashMap<String, usize>;

/// Reads a call of the macro `name`. `string` gives the value of an argument that is text.
pub fn read<'s>(
    name: &str,
    tokens: &[Token<'s>],
    mut string: impl FnMut(&[Token<'s>]) -> Result<Vec<Letter>, Skip>,
) -> Reading {
    let mut statement =
        Statement { dialect: Dialect::Rust, is_volatile: true, ..Statement::default() };
    match name {
        "global_asm" => statement.scope = Scope::Module,
        "naked_asm" => statement.scope = Scope::WholeBody,
        "ptx_asm" => (statement.dialect, statement.origin) = (Dialect::CudaOxide, Origin::Ptx),
        _ => {}
    }
    let (mut template, mut names, mut options) = (Vec::new(), Names::new(), Vec::new());
    for argument in split(tokens, ",").filter(|argument| !argument.is_empty()) {
        let (first, list) = (&argument[0], inside(&argument[1..]).unwrap_or_default());
        if first.is("options") || first.is("clobber") {
            options.extend(list.iter().map(|option| option.text.trim_matches('"')));
        } else if first.is("clobber_abi") {
            statement.has_foreign_operand = true;
        } else if first.is("#") {
            return Err(Skip::Text);
        } else if add_operand(argument, &mut statement, &mut names)? {
            continue;
        } else if statement.operands.is_empty() {
            template.extend(string(argument)?);
            template
                .push(Letter { value: '\n', place: argument[argument.len() - 1].place.clone() });
        } else if first.is("$") {
            return Err(Skip::Operands);
        }
        // Anything else is the rest of an expression such as `f::<A, B>()`.
    }
    template.pop();
    let has = |option| options.contains(&option);
    statement.is_volatile = !has("pure") && !has("register_only");
    if statement.dialect == Dialect::CudaOxide {
        statement.clobbers_memory = has("memory");
        expand_percents(&mut statement, &template, &names);
    } else {
        statement.clobbers_memory = !has("nomem") && !has("readonly");
        expand_braces(&mut statement, &template, &names, has("raw"));
    }
    Ok(statement)
}

/// Reads `name = out(reg32) x` and its like, and tells whether the tokens are an operand.
fn add_operand(
    tokens: &[Token<'_>],
    statement: &mut Statement,
    names: &mut Names,
) -> Result<bool, Skip> {
    let number = statement.operands.len();
    let (name, tokens) = match tokens {
        [name, equals, rest @ ..] if equals.is("=") => {
            (Some(name.text.trim_start_matches("r#")), rest)
        }
        _ => (None, tokens),
    };
    let Some((keyword, rest)) = tokens.split_first() else { return Ok(false) };
    let shown = format!("{{{}}}", name.map_or(number.to_string(), str::to_owned));
    let constant = |hole| {
        Operand::new(
            shown.clone(),
            hole,
            Direction::In,
            format!("`{}`", keyword.text),
            keyword.place.clone(),
        )
    };
    match (&*keyword.text, inside(rest)) {
        ("const", _) => {
            let value =
                if let [literal] = rest { integer::literal(literal, Language::Rust) } else { None };
            statement.operands.push(Operand { value, ..constant(Hole::Integer) });
        }
        ("sym" | "label", _) => statement.operands.push(constant(Hole::Name)),
        ("in" | "out" | "inout", Some(class)) if statement.dialect == Dialect::CudaOxide => {
            let [constraint @ Token { kind: Kind::String, .. }] = class else {
                return Err(Skip::Operands);
            };
            let letters = text(&letters(constraint, Language::Rust));
            statement.add_operand(
                format!("%{number}"),
                &letters,
                !keyword.is("in"),
                constraint.place.clone(),
            );
        }
        ("in" | "out" | "lateout" | "inout" | "inlateout", Some(class)) => {
            let ty = register_type(class, statement);
            let (hole, direction) = match &*keyword.text {
                "in" => (Hole::Input(ty), Direction::In),
                "out" | "lateout" => (Hole::Register(ty), Direction::Out),
                _ => (Hole::Register(ty), Direction::InOut),
            };
            // What goes to `_` is a scratch register, whose value nothing uses.
            let is_scratch = starts_with(&rest[class.len() + 2..], &["_"]);
            let direction = if is_scratch { Direction::InOut } else { direction };
            let reason = format!(
                "`{}({})`",
                keyword.text,
                String::from_iter(class.iter().map(|token| &*token.text))
            );
            let operand = Operand::new(shown, hole, direction, reason, keyword.place.clone());
            statement
                .operands
                .push(Operand { is_early: !keyword.text.contains("late"), ..operand });
        }
        _ => return Ok(false),
    }
    names.extend(name.map(|name| (name.to_owned(), number)));
    Ok(true)
}

fn register_type(class: &[Token<'_>], statement: &mut Statement) -> Option<Type> {
    // Anything longer comes from a macro.
    let [name] = class else { return None };
    let classes = [("reg16", Type::B16), ("reg32", Type::B32), ("reg64", Type::B64)];
    let ty = classes.into_iter().find(|(class, _)| name.is(class)).map(|(_, ty)| ty);
    if ty.is_some() {
        statement.origin = Origin::Ptx;
    } else {
        statement.has_foreign_operand = true;
        let message =
            format!("PTX has no register class {}; it has reg16, reg32 and reg64", name.text);
        statement.fault(Code::AsmConstraint, place_of(class), message);
    }
    ty
}

fn expand_braces(statement: &mut Statement, mut rest: &[Letter], names: &Names, is_raw: bool) {
    // The number that `{}` means.
    let mut next = 0;
    while let Some(first @ Letter { value, .. }) = rest.first() {
        let mut length = 1;
        if is_raw || !matches!(value, '{' | '}') {
            statement.push_letter(first);
        } else if rest.get(1).is_some_and(|second| second.value == *value) {
            length = 2;
            statement.push_escaped(*value, &rest[..2]);
        } else if let Some(written) = placeholder(rest) {
            length = written.len();
            let inner = text(&written[1..length - 1]);
            let (key, modifier) = inner.split_once(':').unwrap_or((&inner, ""));
            if !modifier.trim().is_empty() {
                let message = format!("{} has a modifier, which PTX has none of", text(written));
                statement.fault(Code::AsmOperand, place(written), message);
            }
            let number = match key.trim() {
                "" => {
                    next += 1;
                    Some(next - 1)
                }
                key => key.parse().ok().or(names.get(key).copied()),
            };
            statement.push_operand(number, written);
        } else {
            let message = format!("a brace of PTX is written twice here, as {value}{value}");
            statement.fault(Code::AsmOperand, first.place.clone(), message);
            statement.push_letter(first);
        }
        rest = &rest[length..];
    }
}

/// The `{...}` that the letters start with.
fn placeholder(letters: &[Letter]) -> Option<&[Letter]> {
    let end =
        run_end(letters, 1, |c| c.is_ascii_alphanumeric() || !c.is_ascii() || "_: ".contains(c));
    letters.get(..=end).filter(|written| written[0].value == '{' && written[end].value == '}')
}
