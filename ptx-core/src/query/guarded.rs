//! The questions of [`InstructionSet`], for an instruction with its guard.

use super::answers;
use super::argument::Argument;
use super::effects::Effects;
use super::instruction_set::InstructionSet;
use super::memory::MemoryAccess;
use crate::declaration::Flow;
use crate::diagnostic::Diagnostic;
use crate::isa::{Modifier, Type};
use crate::resolve::{Names, Symbol};
use crate::tree::{Guarded, Name, Operand};

impl<I: InstructionSet> Guarded<I> {
    /// See [`InstructionSet::opcode`].
    pub fn opcode(&self) -> &str {
        self.instruction.opcode()
    }

    /// See [`InstructionSet::mnemonic`].
    pub fn mnemonic(&self) -> String {
        self.instruction.mnemonic()
    }

    /// See [`InstructionSet::modifiers`].
    pub fn modifiers(&self) -> impl Iterator<Item = &str> {
        self.instruction.modifiers()
    }

    /// See [`InstructionSet::modifier`].
    pub fn modifier<M: Modifier>(&self) -> Option<M> {
        self.instruction.modifier()
    }

    /// See [`InstructionSet::declared_modifier`].
    pub fn declared_modifier<M: Modifier>(&self) -> Option<M> {
        self.instruction.declared_modifier()
    }

    /// See [`InstructionSet::result_type`].
    pub fn result_type(&self) -> Option<Type> {
        self.instruction.result_type()
    }

    /// See [`InstructionSet::source_type`].
    pub fn source_type(&self) -> Option<Type> {
        self.instruction.source_type()
    }

    /// See [`InstructionSet::operands`]. The guard is not an operand.
    pub fn operands(&self) -> impl Iterator<Item = Argument<'_>> {
        self.instruction.operands()
    }

    /// See [`InstructionSet::replace_operands`].
    ///
    /// # Errors
    /// The type of a field cannot hold its new operand. Then no operand changes.
    pub fn replace_operands(
        &mut self,
        replace: impl FnMut(&Argument<'_>) -> Option<Operand>,
    ) -> Result<(), Diagnostic> {
        self.instruction.replace_operands(replace)
    }

    /// The guard's predicate, and then [`InstructionSet::reads`].
    pub fn reads(&self) -> impl Iterator<Item = Name> {
        self.guard.iter().map(|guard| guard.predicate.clone()).chain(self.instruction.reads())
    }

    /// See [`InstructionSet::writes`]. Under a guard, they may keep their old values.
    pub fn writes(&self) -> impl Iterator<Item = Name> {
        self.instruction.writes()
    }

    /// The guard's predicate, and then [`InstructionSet::registers_read`].
    pub fn registers_read<'r>(&self, names: Names<'r>) -> impl Iterator<Item = Symbol<'r>> {
        let predicate = self.guard.as_ref().map(|guard| &guard.predicate);
        answers::registers_read(self.instruction.__node(), predicate, names).into_iter()
    }

    /// See [`InstructionSet::registers_written`]. Under a guard, they may keep their old values.
    pub fn registers_written<'r>(&self, names: Names<'r>) -> impl Iterator<Item = Symbol<'r>> {
        self.instruction.registers_written(names)
    }

    /// See [`InstructionSet::memory_accesses`].
    pub fn memory_accesses(&self) -> impl Iterator<Item = MemoryAccess> {
        self.instruction.memory_accesses()
    }

    /// See [`InstructionSet::effects`]. Under a guard, they may not happen.
    pub fn effects(&self) -> Effects {
        let predicate = self.guard.as_ref().map(|guard| &guard.predicate);
        answers::effects(self.instruction.__node(), predicate, I::__set())
    }

    /// See [`InstructionSet::is_removable`].
    pub fn is_removable(&self) -> bool {
        self.effects().is_removable()
    }

    /// See [`InstructionSet::held`].
    pub fn held(&self) -> impl Iterator<Item = Name> {
        self.instruction.held()
    }

    /// The guard's predicate, and then [`InstructionSet::divergence_sources`].
    pub fn divergence_sources(&self) -> impl Iterator<Item = Name> {
        let predicate = self.guard.iter().map(|guard| guard.predicate.clone());
        predicate.chain(self.instruction.divergence_sources())
    }

    /// See [`InstructionSet::flow`].
    pub fn flow(&self) -> Flow {
        self.instruction.flow()
    }

    /// Whether the next statement can run after it, as it always can under a guard.
    pub fn falls_through(&self) -> bool {
        self.guard.is_some() || self.instruction.falls_through()
    }

    /// See [`InstructionSet::targets`].
    pub fn targets(&self) -> impl Iterator<Item = Name> {
        self.instruction.targets()
    }

    /// See [`InstructionSet::validate`].
    ///
    /// # Errors
    /// Its text would be refused, or would read back as another value.
    pub fn validate(&self) -> Result<(), Diagnostic> {
        self.instruction.validate()
    }
}
