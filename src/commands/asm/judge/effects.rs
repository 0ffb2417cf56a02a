//! Warnings about what a statement does and the compiler is not told.

use ptx_instructions::semantics::{State, Threads};
use ptx_instructions::{Code, Diagnostic, Flow, Memory, Space, Span};

use super::outline::{Meaning, Outline};
use crate::commands::asm::statement::{Dialect, Statement};

pub fn missing_volatile(
    statement: &Statement,
    outline: &Outline,
    source: &str,
) -> Option<Diagnostic> {
    statement.is_removable().then_some(())?;
    let (step, meaning) = outline.meanings().find(|(_, meaning)| has_side_effect(meaning))?;
    let message = format!(
        "{} has a side effect, but the compiler may remove, merge or move this statement",
        meaning.mnemonic
    );
    Some(advised(
        Diagnostic::warning(Code::MissingVolatile, statement.place_of(step.bytes.clone()), message),
        statement,
        source,
    ))
}

/// A branch stays within the statement, and nothing is known of a function that it calls. What only the threads of a
/// warp do together is no side effect, since the compilers take every statement to be convergent.
fn has_side_effect(meaning: &Meaning) -> bool {
    let Meaning { effects, flow, accesses, .. } = meaning;
    if matches!(flow, Flow::Branch | Flow::Call)
        || meaning.passes_arguments()
        || !effects.is_stated()
    {
        return false;
    }
    *flow != Flow::Next
        || accesses.iter().any(|(access, _)| access.writes())
        || effects.is_volatile() && !effects.is_volatile_only_by_place()
        || effects.ordering().is_some()
        || effects.starts().is_some()
        || effects.synchronizes().is_some_and(|threads| threads != Threads::Warp)
        || [State::Stack, State::Cache, State::Other].into_iter().any(|state| effects.writes(state))
}

/// The same with how to make a statement volatile.
fn advised(warning: Diagnostic, statement: &Statement, source: &str) -> Diagnostic {
    let advice = match statement.dialect {
        Dialect::Cpp => "write `asm volatile`",
        Dialect::Rust => "drop the option `pure`",
        Dialect::CudaOxide => "drop the option `register_only`",
        Dialect::Triton => "pass is_pure=False",
        Dialect::Mlir => "pass has_side_effects=True",
    };
    let which = if warning.kind() == Code::LostCarry { " for the earlier one" } else { "" };
    let warning = warning.with_help(format!("{advice}{which}"));
    let end = statement.keyword.end;
    match source.get(statement.keyword.clone()).map(|word| word.trim_matches('_')) {
        Some("asm") if statement.dialect == Dialect::Cpp => {
            warning.with_fix(Span::new(end..end), " volatile")
        }
        _ => warning,
    }
}

pub fn missing_clobber(statement: &Statement, outline: &Outline) -> Option<Diagnostic> {
    (!statement.clobbers_memory).then_some(())?;
    let (step, meaning) = outline.meanings().find(|(_, Meaning { effects, accesses, .. })| {
        // The compiler keeps no value of its own in these.
        let is_apart = |memory| {
            matches!(
                memory,
                Memory::Space(Space::Const | Space::Param) | Memory::Tensor | Memory::Texture
            )
        };
        let touches = effects.ordering().is_some()
            || effects.waits_for().is_some()
            || accesses.iter().any(|(_, memory)| !is_apart(*memory));
        effects.is_stated() && touches
    })?;
    let message = format!(
        "{} accesses or orders memory, but the compiler may move other accesses past it",
        meaning.mnemonic
    );
    let help = match statement.dialect {
        Dialect::Cpp => "add the clobber \"memory\"",
        Dialect::Rust => "drop the option `nomem` or `readonly`",
        Dialect::CudaOxide => "add `clobber(\"memory\")`",
        Dialect::Triton | Dialect::Mlir => "add ~{memory} to the constraints",
    };
    Some(
        Diagnostic::warning(Code::MissingClobber, statement.place_of(step.bytes.clone()), message)
            .with_help(help),
    )
}

/// The carry flag, from one statement of a file to the next.
#[derive(Default)]
pub struct Carry<'s> {
    /// The statement that set it last, and the place of that instruction.
    setter: Option<(&'s Statement, Span)>,
}

impl<'s> Carry<'s> {
    pub fn follow(
        &mut self,
        statement: &'s Statement,
        outline: &Outline,
        source: &str,
    ) -> Option<Diagnostic> {
        let (mut earlier, mut warning) =
            (self.setter.filter(|(setter, _)| setter.is_removable()), None);
        for (step, meaning) in outline
            .meanings()
            .filter(|(_, meaning)| meaning.effects.is_stated() && meaning.flow != Flow::Call)
        {
            let place = || statement.place_of(step.bytes.clone());
            if meaning.effects.reads(State::Carry)
                && let Some((setter, set_at)) = earlier.take()
            {
                let message = format!(
                    "{} takes its carry from a statement that the compiler may remove or move",
                    meaning.mnemonic
                );
                let lost = Diagnostic::warning(Code::LostCarry, place(), message);
                warning = Some(advised(
                    lost.with_related(set_at, "this statement sets the carry"),
                    setter,
                    source,
                ));
            }
            if meaning.effects.writes(State::Carry) {
                (earlier, self.setter) = (None, Some((statement, place())));
            }
        }
        warning
    }
}
