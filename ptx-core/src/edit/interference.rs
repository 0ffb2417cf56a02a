//! Whether the replacement of an instruction disturbs the code around it.

use crate::declaration::State;
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::query::InstructionSet;
use crate::span::Span;
use crate::tree::{Block, Name, Statement};

/// What is needed of an instruction once it has been replaced.
pub(super) struct Original {
    names: Vec<Name>,
    reads_carry: bool,
    may_write_carry: bool,
    span: Span,
}

impl Original {
    pub(super) fn new(instruction: &impl InstructionSet, span: Span) -> Self {
        let (effects, mut names) = (instruction.effects(), Vec::new());
        instruction.operands().for_each(|operand| names.extend(operand.names().cloned()));
        Self {
            names,
            reads_carry: effects.is_stated() && effects.reads(State::Carry),
            may_write_carry: effects.writes(State::Carry),
            span,
        }
    }
}

/// Follows the replacements of a module in source order.
#[derive(Default)]
pub(super) struct Interference {
    /// The instruction that left the carry flag alone, and whose replacement does not.
    carry_lost_at: Option<Span>,
}

impl Interference {
    pub(super) fn admit<J: InstructionSet>(
        &mut self,
        original: &Original,
        replacement: &Block<J>,
    ) -> Result<(), Diagnostic> {
        if let Some(span) = self.carry_lost_at.filter(|_| original.reads_carry) {
            let message =
                "the replacement overwrites the carry flag, which a later instruction reads";
            return Err(Diagnostic::error(Code::BadLowering, span, message));
        }
        let writes_carry = replacement.instructions().any(|instruction| {
            let effects = instruction.effects();
            effects.is_stated() && effects.writes(State::Carry)
        });
        if original.may_write_carry {
            self.carry_lost_at = None;
        } else if writes_carry {
            self.carry_lost_at = Some(original.span);
        }

        let is_hidden = |name: &&Name| replacement.walk().any(|each| declares(each, name));
        let Some(name) = original.names.iter().find(is_hidden) else { return Ok(()) };
        let message = format!("the replacement declares {}, which hides an operand", clipped(name));
        Err(Diagnostic::error(Code::BadLowering, original.span, message)
            .with_help("`FreshNames` gives names that clash with nothing"))
    }
}

fn declares<J>(statement: &Statement<J>, name: &Name) -> bool {
    match statement {
        Statement::Variables(declaration) => {
            declaration.variables.iter().any(|variable| variable.declares(name))
        }
        Statement::Label(label) => label.name == *name,
        _ => false,
    }
}
