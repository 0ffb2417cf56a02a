//! The questions of [`InstructionSet`], for an instruction with its guard.

use super::argument::Argument;
use super::call::Call;
use super::effects::Effects;
use super::instruction_set::InstructionSet;
use super::memory::MemoryAccess;
use super::untyped;
use crate::declaration::{Flow, OperandType, Syntax};
use crate::diagnostic::Diagnostic;
use crate::isa::{Modifier, Type};
use crate::resolve::{Names, Symbol};
use crate::tree::{Guarded, Name, Operand};

/// The methods whose answers a guard does not change.
macro_rules! forward {
    ($($(#[$doc:meta])* fn $name:ident() -> $result:ty;)*) => {$(
        #[doc = concat!("See [`InstructionSet::", stringify!($name), "`].")]
        $(#[$doc])*
        pub fn $name(&self) -> $result {
            self.instruction.$name()
        }
    )*};
}

impl<I: InstructionSet> Guarded<I> {
    forward! {
        fn declared_by() -> Option<Syntax>;
        fn opcode() -> &str;
        fn mnemonic() -> String;
        fn modifiers() -> impl Iterator<Item = &str>;
        fn result_type() -> Option<Type>;
        fn source_type() -> Option<Type>;
        /// The guard is not an operand.
        fn operands() -> impl Iterator<Item = Argument<'_>>;
        /// Under a guard, they may keep their old values.
        fn writes() -> impl Iterator<Item = Name>;
        fn memory_accesses() -> impl Iterator<Item = MemoryAccess>;
        fn held() -> impl Iterator<Item = Name>;
        fn flow() -> Flow;
        fn targets() -> impl Iterator<Item = Name>;
        fn validate() -> Result<(), Diagnostic>;
    }

    /// See [`InstructionSet::modifier`].
    pub fn modifier<M: Modifier>(&self) -> Option<M> {
        self.instruction.modifier()
    }

    /// See [`InstructionSet::argument`].
    #[track_caller]
    pub fn argument<T: OperandType>(&self, field: &T) -> Argument<'_> {
        self.instruction.argument(field)
    }

    /// See [`InstructionSet::call`].
    ///
    /// # Errors
    /// A name is not declared, or the call does not suit its callee.
    pub fn call<'r>(&self, names: Names<'r>) -> Result<Option<Call<'r>>, Diagnostic> {
        self.instruction.call(names)
    }

    /// Replaces each name for which `new_name` gives `Some`, in the guard and within the operands.
    ///
    /// # Errors
    /// The type of a field does not take its operand with the new name. Then nothing changes.
    pub fn rename(
        &mut self,
        mut new_name: impl FnMut(&Name) -> Option<Name>,
    ) -> Result<(), Diagnostic> {
        let predicate = self.guard.as_ref().and_then(|guard| new_name(&guard.predicate));
        self.replace_operands(|argument| {
            let mut operand = argument.operand().clone();
            let changed = operand
                .names_mut()
                .filter_map(|name| new_name(name).map(|new| *name = new))
                .count();
            (changed > 0).then_some(operand)
        })?;
        if let Some((guard, predicate)) = self.guard.as_mut().zip(predicate) {
            guard.predicate = predicate;
        }
        Ok(())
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

    /// The guard's predicate, and then [`InstructionSet::registers_read`].
    pub fn registers_read<'r>(&self, names: Names<'r>) -> impl Iterator<Item = Symbol<'r>> {
        let predicate = self.guard.as_ref().map(|guard| &guard.predicate);
        untyped::registers_read(self.instruction.__node(), predicate, names).into_iter()
    }

    /// See [`InstructionSet::registers_written`]. Under a guard, they may keep their old values.
    pub fn registers_written<'r>(&self, names: Names<'r>) -> impl Iterator<Item = Symbol<'r>> {
        self.instruction.registers_written(names)
    }

    /// See [`InstructionSet::effects`]. Under a guard, they may not happen.
    pub fn effects(&self) -> Effects {
        let predicate = self.guard.as_ref().map(|guard| &guard.predicate);
        untyped::effects(self.instruction.__node(), predicate, I::__set())
    }

    /// See [`InstructionSet::is_removable`].
    pub fn is_removable(&self) -> bool {
        self.effects().is_removable()
    }

    /// The guard's predicate, and then [`InstructionSet::divergence_sources`].
    pub fn divergence_sources(&self) -> impl Iterator<Item = Name> {
        let predicate = self.guard.iter().map(|guard| guard.predicate.clone());
        predicate.chain(self.instruction.divergence_sources())
    }

    /// Whether the next statement can run after it, as it always can under a guard.
    pub fn falls_through(&self) -> bool {
        self.guard.is_some() || self.instruction.falls_through()
    }
}
