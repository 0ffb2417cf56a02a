//! The questions that every instruction answers, standard or not.

use std::any::Any;
use std::fmt::{Debug, Display};
use std::hash::Hash;

use super::argument::{Argument, arguments};
use super::call::{Call, call};
use super::effects::Effects;
use super::memory::{MemoryAccess, memory_accesses};
use super::untyped;
use crate::declaration::{Flow, Member, Node, NodeMut, OperandType, Role, Syntax, Unknown};
use crate::diagnostic::{Code, Diagnostic};
use crate::isa::{Modifier, Type};
use crate::parse::{Parse, parse_whole};
use crate::print::Unparse;
use crate::resolve::{Names, Symbol};
use crate::text::Spanned;
use crate::tree::{Guarded, Name, Operand, Statement};

/// An instruction set: an enum marked `#[ptx]`, or a single declared struct.
///
/// Only `#[ptx]` implements it. Its methods answer from the instruction's declaration, so they work
/// alike for NVIDIA's instructions and a vendor's. For an [`Unknown`](crate::Unknown) they give the most that it could do.
/// [`Guarded`](crate::Guarded) has the same methods, and counts the guard too.
///
/// ```
/// use ptx_instructions::{Access, Instruction, InstructionSet, Space};
///
/// let load: Instruction = "ld.global.b32 %r1, [%rd1+8];".parse()?;
/// assert_eq!((load.opcode(), load.modifier()), ("ld", Some(Space::Global)));
/// assert!(load.reads().eq(["%rd1"]) && load.writes().eq(["%r1"]));
/// let access = load.memory_accesses().next().unwrap();
/// assert_eq!((access.kind, access.bytes), (Access::Load, Some(4)));
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
pub trait InstructionSet:
    Member + Parse + Unparse + Spanned + Clone + Debug + Display + Eq + Hash
{
    /// The declarations of the set, in order of priority.
    fn syntax() -> impl Iterator<Item = Syntax> {
        Self::__set().index().entries.iter().map(|entry| Syntax(entry.declaration))
    }

    /// The declaration of this instruction. An [`Unknown`](crate::Unknown) has none.
    fn declared_by(&self) -> Option<Syntax> {
        match self.__node() {
            Node::Declared(node) => Some(Syntax(node.declaration())),
            Node::Unknown(_) => None,
        }
    }

    /// The struct that holds it, within any sets. For a modifier that a vendor adds, that is the vendor's struct.
    ///
    /// ```
    /// use ptx_instructions::{Instruction, InstructionSet, isa};
    ///
    /// let ret: Instruction = "ret.uni;".parse()?;
    /// assert!(ret.as_any().downcast_ref::<isa::Ret>().unwrap().uni);
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    fn as_any(&self) -> &dyn Any {
        match self.__node() {
            Node::Declared(node) => node,
            Node::Unknown(unknown) => unknown,
        }
    }

    /// The first word: `mul` for `mul.lo.s32`.
    fn opcode(&self) -> &str {
        untyped::words(self.__node()).next().unwrap_or_default()
    }

    /// The instruction's name: `mul.lo` for `mul.lo.s32`.
    fn mnemonic(&self) -> String {
        untyped::mnemonic(self.__node())
    }

    /// Every word after the opcode, with its dot, in the order that they print.
    fn modifiers(&self) -> impl Iterator<Item = &str> {
        untyped::words(self.__node()).skip(1)
    }

    /// The first of the [`modifiers`](Self::modifiers) that is an `M`: for `cvt` or a copy, the type or state space
    /// of the destination. A word that the declaration gives another meaning is none, so the `.lo` of `mul.lo` is no
    /// [`Comparison`](crate::Comparison).
    fn modifier<M: Modifier>(&self) -> Option<M> {
        untyped::word_of_type(self.__node(), M::WORDS).and_then(M::from_word)
    }

    /// The type of the values that it writes: `.pred` for `setp`, and `.s64` for `mul.wide.s32`.
    /// Where registers pack them, as for `mma`, [`Argument::ty`] is the type of a register.
    fn result_type(&self) -> Option<Type> {
        untyped::type_of(self.__node(), Role::writes)
    }

    /// The type of the values that it works on, from registers or memory: `.f16` for `cvt.f32.f16`. If the
    /// head gives several, it is that of the first source.
    fn source_type(&self) -> Option<Type> {
        untyped::type_of(self.__node(), |role| role == Role::Read)
    }

    /// The operands in the order written, with their fields and roles. `d|p` and `[a, b]` give two each.
    /// A `_` or a number that the syntax line fixes has no field, and is left out.
    fn operands(&self) -> impl Iterator<Item = Argument<'_>> {
        arguments(self.__node())
    }

    /// The operand in one of its fields, with its role and type.
    ///
    /// ```
    /// use ptx_instructions::{InstructionSet, Type, isa::Mul};
    ///
    /// let mul: Mul = "mul.wide.u16 %r1, %rs1, 3;".parse()?;
    /// assert_eq!(mul.argument(&mul.d).ty(), Some(Type::U32));
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    ///
    /// # Panics
    /// `field` is not borrowed from this instruction.
    #[track_caller]
    fn argument<T: OperandType>(&self, field: &T) -> Argument<'_> {
        self.operands()
            .find(|argument| argument.is(field))
            .expect("the field is one of this instruction")
    }

    /// What it calls and passes, given the names that its statement sees. `None` if it is no call.
    ///
    /// # Errors
    /// A name is not declared, or the call does not suit its callee. [`check`](crate::Module::check) finds both.
    fn call<'r>(&self, names: Names<'r>) -> Result<Option<Call<'r>>, Diagnostic> {
        call(self.__node(), names)
    }

    /// Replaces each operand for which `replace` gives `Some`. Only [`validate`](Self::validate) tells
    /// whether the result is legal.
    ///
    /// # Errors
    /// The type of a field cannot hold its new operand. Then no operand changes.
    fn replace_operands(
        &mut self,
        mut replace: impl FnMut(&Argument<'_>) -> Option<Operand>,
    ) -> Result<(), Diagnostic> {
        let mut changed = None;
        for argument in self.operands() {
            if let Some(operand) = replace(&argument) {
                let index = argument.facts.index;
                match changed.get_or_insert_with(|| self.clone()).__node_mut() {
                    NodeMut::Declared(node) => node.store(index as u8, operand)?,
                    NodeMut::Unknown(unknown) => unknown.args[index].operand = operand,
                }
            }
        }
        if let Some(changed) = changed {
            *self = changed;
        }
        Ok(())
    }

    /// The names whose values it uses, in the order written: sources, accumulators, the names in
    /// addresses, and a vector register of which it writes only one component. Labels have no value.
    ///
    /// Variables, special registers and a callee are among them. [`registers_read`](Self::registers_read)
    /// leaves those out.
    fn reads(&self) -> impl Iterator<Item = Name> {
        untyped::reads(self.__node()).into_iter()
    }

    /// The names that it gives new values, in the order written: registers, and the results of a call.
    fn writes(&self) -> impl Iterator<Item = Name> {
        untyped::writes(self.__node()).into_iter()
    }

    /// The registers among [`reads`](Self::reads), given the names that its statement sees. Those come
    /// from [`Resolution::statements`](crate::Resolution::statements).
    fn registers_read<'r>(&self, names: Names<'r>) -> impl Iterator<Item = Symbol<'r>> {
        untyped::registers_read(self.__node(), None, names).into_iter()
    }

    /// The registers among [`writes`](Self::writes), given the names that its statement sees.
    fn registers_written<'r>(&self, names: Names<'r>) -> impl Iterator<Item = Symbol<'r>> {
        untyped::registers_written(self.__node(), names).into_iter()
    }

    /// Its loads, stores and atomics, in the order of their operands.
    fn memory_accesses(&self) -> impl Iterator<Item = MemoryAccess> {
        memory_accesses(self.__node())
    }

    /// What it does beyond that. A special register counts by its spelling, so reading `%clock` is volatile.
    fn effects(&self) -> Effects {
        untyped::effects(self.__node(), None, Self::__set())
    }

    /// Whether it may be removed if its results are unused. The carry flag is one of the results: see
    /// [`Effects::is_removable`].
    fn is_removable(&self) -> bool {
        self.effects().is_removable()
    }

    /// The names that it goes on reading or writing until the wait for what it [starts](Effects::starts).
    fn held(&self) -> impl Iterator<Item = Name> {
        untyped::held(self.__node()).into_iter()
    }

    /// Those of its [`reads`](Self::reads) that pass a difference between the threads of a warp on to its
    /// results. The predicate of `vote` does not, since all threads get the same answer.
    fn divergence_sources(&self) -> impl Iterator<Item = Name> {
        untyped::divergence_sources(self.__node()).into_iter()
    }

    /// Where control goes when it runs.
    fn flow(&self) -> Flow {
        untyped::flow(self.__node())
    }

    /// Whether the next statement can run after it, as it can after a branch that is declared `or next`.
    fn falls_through(&self) -> bool {
        !matches!(self.__node(), Node::Declared(node) if !node.declaration().falls_through)
    }

    /// Where a branch or a call goes: a label, a `.branchtargets` list, a function, or a register that
    /// points to one.
    fn targets(&self) -> impl Iterator<Item = Name> {
        untyped::targets(self.__node())
    }

    /// Applies the parser's rules to a value that was built or changed in code.
    ///
    /// # Errors
    /// Its text would be refused, or would read back as another value.
    fn validate(&self) -> Result<(), Diagnostic> {
        let text = self.to_text();
        match parse_whole::<Self>(&text) {
            Ok(read) if read == *self => Ok(()),
            Ok(_) => {
                let message = format!("`{text}` would read back as another instruction");
                Err(Diagnostic::error(Code::IllegalCombination, self.span(), message))
            }
            Err(error) => Err(error.moved_to(self.span())),
        }
    }
}

/// The set that takes every instruction, and knows none.
impl InstructionSet for Unknown {}

/// An instruction without a guard.
impl<T: InstructionSet + Into<I>, I> From<T> for Statement<I> {
    fn from(instruction: T) -> Self {
        Self::Instruction(Guarded::new(instruction))
    }
}
