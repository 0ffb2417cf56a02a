//! The `$0` of LLVM, and the `{$r0}` of NVVM's `inline_ptx`.

use std::collections::HashMap;

use ptx_instructions::template::Hole;

use crate::commands::asm::placeholders::run_end;
use crate::commands::asm::statement::{Direction, Operand, Statement};
use crate::commands::asm::text::literal::{Letter, place, text};

/// Adds the operands and the clobbers of a list such as `=r,r,~{memory}`.
pub fn add_constraints(statement: &mut Statement, list: &[Letter]) {
    for written in list.split(|letter| letter.value == ',').filter(|each| !each.is_empty()) {
        let (constraint, name) = (text(written), format!("${}", statement.operands.len()));
        match constraint.trim().strip_prefix('~') {
            Some(clobber) => {
                statement.add_clobber(clobber.trim_matches(['{', '}']), place(written))
            }
            None => statement.add_operand(
                name,
                constraint.trim(),
                constraint.contains(['=', '+']),
                place(written),
            ),
        }
    }
}

/// Adds a template to a statement that has its operands.
pub fn expand_dollars(statement: &mut Statement, mut rest: &[Letter]) {
    while let Some(first) = rest.first() {
        let written = match (first.value, rest.get(1).map(|second| second.value)) {
            ('$', Some('$')) => &rest[..2],
            ('$', Some('{')) => {
                &rest[..rest.len().min(run_end(rest, 2, |c| c.is_alphanumeric() || c == ':') + 1)]
            }
            ('$', _) => &rest[..run_end(rest, 1, |c| c.is_ascii_digit())],
            _ => {
                statement.push_letter(first);
                rest = &rest[1..];
                continue;
            }
        };
        match text(&written[1..]).trim_matches(['{', '}']) {
            "$" => statement.push_escaped('$', written),
            ":uid" => statement.push_unique(written),
            "" => {
                statement.push_faulty(written, "a $ of PTX is written twice here, as $$".to_owned())
            }
            number => statement.push_operand(
                number.split(':').next().and_then(|number| number.parse().ok()),
                written,
            ),
        }
        rest = &rest[written.len()..];
    }
}

/// Adds a template whose placeholders tell what is read and written. Its operands have no known types.
pub fn expand_roles(statement: &mut Statement, mut rest: &[Letter]) {
    let mut numbers = HashMap::new();
    while let Some(first) = rest.first() {
        let Some((written, hole, direction)) = role(rest) else {
            statement.push_letter(first);
            rest = &rest[1..];
            continue;
        };
        let number = *numbers.entry(text(written)).or_insert_with(|| {
            statement.operands.push(Operand::new(
                text(written),
                hole,
                direction,
                String::new(),
                place(written),
            ));
            statement.operands.len() - 1
        });
        statement.push_operand(Some(number), written);
        rest = &rest[written.len()..];
    }
}

/// The `{$r0}`, `{$w0}` or `{$rw0}` that the letters start with.
fn role(letters: &[Letter]) -> Option<(&[Letter], Hole, Direction)> {
    (letters[0].value == '{' && letters.get(1)?.value == '$').then_some(())?;
    let written = letters.get(..=run_end(letters, 2, |c| c.is_ascii_alphanumeric()))?;
    match text(&written[2..]).strip_suffix('}')?.trim_end_matches(|c: char| c.is_ascii_digit()) {
        // What is read may be a constant.
        "r" => Some((written, Hole::Any, Direction::In)),
        "w" => Some((written, Hole::Register(None), Direction::Out)),
        "rw" => Some((written, Hole::Register(None), Direction::InOut)),
        _ => None,
    }
}
