//! Warnings about operands that are not used as their constraints say.

use std::collections::HashSet;
use std::ops::Range;

use ptx_instructions::template::Hole;
use ptx_instructions::text::{Lexer, TokenKind};
use ptx_instructions::{Code, Diagnostic, Role, Span};

use super::outline::{Condition, Meaning, Outline, Step};
use crate::commands::asm::statement::{Dialect, Direction, Operand, Statement};

/// What the instructions do with one operand.
#[derive(Clone, Default)]
struct Uses<'o> {
    is_named: bool,
    /// The first read that no write comes before.
    early_read: Option<Range<usize>>,
    /// The position of each step that may write it, the step, and the operand's bytes there.
    writes: Vec<(usize, &'o Step, Range<usize>)>,
}

pub fn warnings(statement: &Statement, outline: &Outline, source: &str) -> Vec<Diagnostic> {
    // A statement without instructions is there just to hide its operands from the optimiser.
    if outline.steps.is_empty() && !has_code_in_comment(&statement.text) {
        return Vec::new();
    }
    let mut all = vec![Uses::default(); statement.operands.len()];
    statement
        .pieces
        .iter()
        .filter_map(|piece| piece.operand)
        .for_each(|each| all[each].is_named = true);
    let (mut last_input, mut told) = (None, HashSet::new());
    for (position, step) in outline.steps.iter().enumerate() {
        let uses = step.uses(statement);
        for (number, bytes, _) in uses.iter().filter(|(.., role)| *role == Role::Read) {
            if all[*number].writes.is_empty() {
                all[*number].early_read.get_or_insert(bytes.clone());
            }
            if matches!(statement.operands[*number].hole, Hole::Input(_)) {
                last_input = Some((position, &statement.operands[*number]));
            }
        }
        if step.condition == Condition::default() && uses.iter().any(|(.., role)| role.writes()) {
            told.extend(step.meaning.iter().flat_map(Meaning::reads));
        }
        for (number, bytes, _) in uses.into_iter().filter(|(.., role)| role.writes()) {
            all[number].writes.push((position, step, bytes));
        }
    }
    // An operand that it does not name can still tie a wait or a fence to the code that uses that value.
    let orders = outline
        .meanings()
        .any(|(_, meaning)| !meaning.effects.is_removable() && meaning.accesses.is_empty());
    let may_be_unused = |operand: &Operand| {
        statement.has_packed_operands || orders && operand.direction == Direction::InOut
    };
    let mut found = Vec::new();
    for (operand, uses) in
        statement.operands.iter().zip(&all).filter(|(each, _)| each.tied_to.is_none())
    {
        if operand.direction == Direction::Out {
            found.extend(unset(operand, uses, &told, statement, source));
            found.extend(
                last_input.and_then(|input| written_early(operand, uses, input, statement)),
            );
        } else if !uses.is_named && !may_be_unused(operand) {
            let message = format!("operand {} is never used", operand.name);
            let warning =
                Diagnostic::warning(Code::UnusedOperand, Span::new(operand.place.clone()), message);
            found.push(
                warning.with_help("check the numbers of the placeholders, or remove the operand"),
            );
        }
    }
    found
}

/// Whether a `//` comment has a `;`, as when the line break after the comment is missing.
fn has_code_in_comment(text: &str) -> bool {
    let mut comments = Lexer::new(text).filter(|lexeme| lexeme.kind() == TokenKind::Comment);
    comments.any(|comment| comment.as_str().starts_with("//") && comment.as_str().contains(';'))
}

/// `told` has the names that an output is always computed from. If the condition of a write is one, the caller learns
/// whether there is a value.
fn unset(
    operand: &Operand,
    uses: &Uses<'_>,
    told: &HashSet<&str>,
    statement: &Statement,
    source: &str,
) -> Option<Diagnostic> {
    let name = &operand.name;
    let (place, message) = match (&uses.early_read, uses.writes.first()) {
        (Some(read), _) => (
            statement.place_of(read.clone()),
            format!("output {name} is read before it is written"),
        ),
        (None, None) => {
            let message = format!("output {name} is never written");
            return Some(Diagnostic::warning(
                Code::UnsetOutput,
                Span::new(operand.place.clone()),
                message,
            ));
        }
        // Writes under different conditions may well cover every case between them.
        (None, Some((_, first, bytes))) => {
            let is_conditional =
                first.condition.predicate().is_some_and(|name| !told.contains(name));
            let is_alone = uses.writes.iter().all(|(_, step, _)| step.condition == first.condition);
            (is_conditional && is_alone).then_some(())?;
            let how = if first.condition.guard.is_some() {
                "under a guard"
            } else {
                "where a branch may pass over it"
            };
            (statement.place_of(bytes.clone()), format!("output {name} is written only {how}"))
        }
    };
    let repair = match statement.dialect {
        Dialect::Cpp => "write + in place of =",
        Dialect::Rust | Dialect::CudaOxide => "make it `inout`",
        Dialect::Triton | Dialect::Mlir => "tie an input to it by its number",
    };
    let help = format!("an output starts with no value; to keep the old one, {repair}");
    let warning = Diagnostic::warning(Code::UnsetOutput, place, message).with_help(help);
    let start = operand.place.start;
    let is_plain = statement.dialect == Dialect::Cpp
        && source.get(operand.place.clone()).is_some_and(|text| text.starts_with("\"="));
    Some(if is_plain { warning.with_fix(Span::new(start + 1..start + 2), "+") } else { warning })
}

fn written_early(
    operand: &Operand,
    uses: &Uses<'_>,
    (last_read, input): (usize, &Operand),
    statement: &Statement,
) -> Option<Diagnostic> {
    let (.., bytes) =
        uses.writes.first().filter(|(position, ..)| *position < last_read && !operand.is_early)?;
    let message = format!(
        "output {} is written before input {} is read, and may share its register",
        operand.name, input.name
    );
    let help =
        if statement.dialect == Dialect::Rust { "make it `out`" } else { "write =& in place of =" };
    Some(
        Diagnostic::warning(Code::EarlyWrite, statement.place_of(bytes.clone()), message)
            .with_help(help),
    )
}
