//! Turning a module of one instruction set into a module of another.

use std::marker::PhantomData;

use super::carry::CarryFlow;
use super::convert::item;
use super::guarding::{declares, promises_uniformity, under_guard};
use super::mapping::Mapping;
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::query::InstructionSet;
use crate::tree::{Block, Guarded, Module, Statement, Storage, VendorDirective, Word};
use crate::visit::{VisitMut, respan};

impl<I: InstructionSet> Module<I> {
    /// The same module in the instruction set `J`, with what `lower` gives in the place of each instruction.
    ///
    /// For several instructions, give a block: it also holds their temporary registers. The guard of the
    /// original goes on each of them, or on a branch around them where that would change their meaning. They
    /// take the span of the original. A vendor's type or state space that `J` lacks becomes its stand-in.
    ///
    /// ```
    /// use ptx_instructions::{Instruction, Module, ptx};
    ///
    /// #[ptx("acme.nap;")]
    /// pub struct Nap;
    ///
    /// let module: Module<Nap> = ".version 8.0 .target sm_80 .func f(.reg .pred p) { @p acme.nap; }".parse()?;
    /// let lowered: Module<Instruction> = module.lower(|_| "{ nanosleep.u32 9; nanosleep.u32 9; }".parse())?;
    /// assert_eq!(lowered.to_string().matches("@p nanosleep.u32 9;").count(), 2);
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `lower`. Or a replacement needs a branch around it, and `J` declares none. Or the
    /// module has a directive that `J` lacks: [take those out](Self::take_directives) first. Or it has a target or a
    /// special register that `J` lacks: [map those](Self::lower_with). Or a replacement
    /// declares a name that the original uses, or overwrites a carry flag that is still needed. Or the module
    /// passed [`check`](Self::check), and the result does not.
    pub fn lower<J, E>(
        self,
        lower: impl FnMut(I) -> Result<Statement<J>, E>,
    ) -> Result<Module<J>, E>
    where
        J: InstructionSet,
        E: From<Diagnostic>,
    {
        self.lower_with(&Mapping::default(), lower)
    }

    /// The same, with the vendor's targets and special registers replaced as `mapping` says.
    ///
    /// # Errors
    /// As for [`lower`](Self::lower).
    pub fn lower_with<J, E>(
        self,
        mapping: &Mapping,
        mut lower: impl FnMut(I) -> Result<Statement<J>, E>,
    ) -> Result<Module<J>, E>
    where
        J: InstructionSet,
        E: From<Diagnostic>,
    {
        let must_pass = !self.check().iter().any(Diagnostic::is_error);
        let mut module = Module { items: Vec::with_capacity(self.items.len()), span: self.span };
        for each in self.items {
            let mut carry = CarryFlow::new(&each);
            module
                .items
                .push(item(each, &mut |original| replacement(original, &mut lower, &mut carry))?);
            carry.verify()?;
        }
        let mut lost = LostWords { directive: None, set: PhantomData };
        lost.visit_module(&mut module);
        if let Some(error) = lost.directive {
            return Err(error.into());
        }
        mapping.apply::<I, J>(&mut module)?;
        match must_pass.then(|| module.check().into_iter().find(Diagnostic::is_error)).flatten() {
            Some(fault) => Err(fault.into()),
            None => Ok(module),
        }
    }
}

/// What `lower` gives for one instruction, under its guard and with its span.
fn replacement<I: InstructionSet, J: InstructionSet, E: From<Diagnostic>>(
    original: Guarded<I>,
    lower: &mut impl FnMut(I) -> Result<Statement<J>, E>,
    carry: &mut CarryFlow,
) -> Result<Statement<J>, E> {
    carry.original(&original);
    let mut operands = Vec::new();
    original.operands().for_each(|operand| operands.extend(operand.names().cloned()));
    let (was_uniform, Guarded { guard, instruction, span }) =
        (promises_uniformity(&original), original);

    let mut block = Block::from_iter([lower(instruction)?]);
    carry.replacement(&block);
    if let Some(name) = operands.iter().find(|name| block.walk().any(|each| declares(each, name))) {
        let message = format!("the replacement declares {}, which hides an operand", clipped(name));
        let error = Diagnostic::error(Code::BadLowering, span, message);
        return Err(error.with_help("`FreshNames` gives names that clash with nothing").into());
    }
    // An instruction that is passed on keeps the spans of its operands.
    let inner = block.statements[0].as_instruction().map(|new| new.instruction.span().range());
    let is_kept = inner
        .is_some_and(|inner| inner.start >= span.range().start && inner.end == span.range().end);
    if let Some(guard) = &guard {
        block = under_guard(block, guard, was_uniform, span)?;
    }
    match &mut block.statements[0] {
        Statement::Instruction(kept) if is_kept => kept.span = span,
        new => respan(new, span),
    }
    Ok(block.statements.swap_remove(0))
}

/// Drops the vendor's types and state spaces that the set `J` lacks, and finds the first directive that it lacks.
struct LostWords<J> {
    directive: Option<Diagnostic>,
    set: PhantomData<J>,
}

impl<J: InstructionSet> VisitMut for LostWords<J> {
    type Set = J;

    fn visit_storage(&mut self, storage: &mut Storage) {
        let is_lost = |word: &Word| J::__set().index().word(word).is_none();
        if storage.space.vendor().is_some_and(is_lost) {
            storage.space = storage.space.like().into();
        }
        if storage.ty.vendor().is_some_and(is_lost) {
            storage.ty = storage.ty.like().into();
        }
    }

    fn visit_vendor_directive(&mut self, VendorDirective { word, span, .. }: &mut VendorDirective) {
        if self.directive.is_none() && J::__set().index().directive(word).is_none() {
            let message = format!("the new set has no directive {}", clipped(word));
            let error = Diagnostic::error(Code::BadLowering, *span, message);
            self.directive = Some(error.with_help("remove it first, with `take_directives`"));
        }
    }

    fn visit_instruction(&mut self, _: &mut Guarded<J>) {}

    fn visits_numbers(&self) -> bool {
        false
    }
}
