//! Whether the replacement of an instruction overwrites a carry flag that is still needed.

use rustc_hash::FxHashMap;

use crate::declaration::{Flow, State};
use crate::diagnostic::{Code, Diagnostic};
use crate::query::{Effects, InstructionSet};
use crate::text::Span;
use crate::tree::{Block, Guarded, Item, Name, Statement};

/// The instructions of one function in source order, with what they and their replacements do to the flag.
#[derive(Default)]
pub(crate) struct CarryFlow {
    steps: Vec<Step>,
    /// For each name, the steps that follow a label of that name.
    labels: FxHashMap<Name, Vec<usize>>,
    /// Whether an original instruction sets the flag for later ones.
    has_writer: bool,
}

struct Step {
    /// What the declaration of the original says, if it says anything.
    original: Option<Effects>,
    is_guarded: bool,
    reads: bool,
    writes: bool,
    falls_through: bool,
    targets: Vec<Name>,
    span: Span,
}

fn stated(instruction: &impl InstructionSet) -> Option<Effects> {
    Some(instruction.effects()).filter(|effects| effects.is_stated())
}

fn branch_targets(instruction: &impl InstructionSet) -> impl Iterator<Item = Name> {
    instruction.targets().filter(|_| instruction.flow() != Flow::Call)
}

impl CarryFlow {
    pub(crate) fn new<I>(item: &Item<I>) -> Self {
        let (mut flow, mut next) = (Self::default(), 0);
        let Item::Function(function) = item else { return flow };
        for statement in function.walk() {
            match statement {
                Statement::Instruction(_) => next += 1,
                Statement::Label(label) => {
                    flow.labels.entry(label.name.clone()).or_default().push(next)
                }
                _ => {}
            }
        }
        flow
    }

    pub(crate) fn original<I: InstructionSet>(&mut self, guarded: &Guarded<I>) {
        let original = stated(&guarded.instruction);
        let writes = original.is_some_and(|effects| effects.writes(State::Carry));
        self.has_writer |= writes && guarded.flow() != Flow::Call;
        self.steps.push(Step {
            original,
            is_guarded: guarded.guard.is_some(),
            reads: original.is_some_and(|effects| effects.reads(State::Carry)),
            writes,
            falls_through: guarded.falls_through(),
            targets: branch_targets(&guarded.instruction).collect(),
            span: guarded.span,
        });
    }

    /// Notes the replacement of the last original.
    pub(crate) fn replacement<J: InstructionSet>(&mut self, block: &Block<J>) {
        let Some(step) = self.steps.last_mut() else { return };
        let mut has_written = false;
        for Guarded { instruction, .. } in block.instructions() {
            let effects = stated(instruction);
            step.reads |=
                !has_written && effects.is_some_and(|effects| effects.reads(State::Carry));
            has_written |= effects.is_some_and(|effects| effects.writes(State::Carry));
            let is_own = |name: &Name| {
                block.walk().any(|each| matches!(each, Statement::Label(own) if own.name == *name))
            };
            step.targets.extend(branch_targets(instruction).filter(|name| !is_own(name)));
        }
        step.writes |= has_written;
    }

    pub(crate) fn verify(&self) -> Result<(), Diagnostic> {
        // An original that states no effects may be meant to set the flag, unless others do.
        let is_new_writer = |step: &Step| {
            step.writes
                && step.original.map_or(self.has_writer, |effects| !effects.writes(State::Carry))
        };
        if !self.steps.iter().any(is_new_writer) {
            return Ok(());
        }
        let mut steps = self.steps.iter().zip(self.needed_after());
        let Some((step, _)) = steps.find(|(step, is_needed)| *is_needed && is_new_writer(step))
        else {
            return Ok(());
        };
        let message = "the replacement overwrites the carry flag, which a later instruction reads";
        let error = Diagnostic::error(Code::BadLowering, step.span, message);
        Err(error.with_help("if the original sets the flag, declare `effects: writes(carry)`"))
    }

    /// For each step, whether a path from its end reads the flag before writing it.
    fn needed_after(&self) -> Vec<bool> {
        // After the steps come one node for the labels of each name, and one for any label.
        let (count, any) = (self.steps.len(), self.steps.len() + self.labels.len());
        let mut before = vec![Vec::new(); any + 1];
        let nodes: FxHashMap<&Name, usize> = self.labels.keys().zip(count..).collect();
        for (name, node) in &nodes {
            before[*node].push(any);
            self.labels[*name]
                .iter()
                .filter(|step| **step < count)
                .for_each(|step| before[*step].push(*node));
        }
        for (index, step) in self.steps.iter().enumerate() {
            step.targets
                .iter()
                .for_each(|name| before[nodes.get(name).copied().unwrap_or(any)].push(index));
            if step.falls_through && index + 1 < count {
                before[index + 1].push(index);
            }
        }
        let mut needed = vec![false; any + 1];
        let mut pending: Vec<usize> = (0..count).filter(|index| self.steps[*index].reads).collect();
        while let Some(node) = pending.pop() {
            for earlier in std::mem::take(&mut before[node]) {
                needed[earlier] = true;
                if self.steps.get(earlier).is_none_or(|step| step.is_guarded || !step.writes) {
                    pending.push(earlier);
                }
            }
        }
        needed
    }
}
