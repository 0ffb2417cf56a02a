//! From a kernel and the functions that it can reach to steps.

use std::any::Any;
use std::collections::hash_map::Entry;

use ptx_instructions::resolved::{Binding, Call as Bound};
use ptx_instructions::{
    Argument, Code as ErrorCode, Diagnostic, Function as Source, Guard, InstructionSet,
    KernelFacts, Module, Names, Parameter,
};
use ptx_instructions::{Resolution, Span, Spanned, Statement, Symbol, SymbolKind, Target};
use ptx_passes::CallGraph;
use rustc_hash::FxHashMap;

use super::code::{Body, Code, Function, Variable};
use super::decoder::{Decoder, Unsupported};
use super::layout::{GAP, Layout};
use super::load::{Addresses, Finder, cannot_run};
use super::meanings::Meanings;
use super::operands::{Place, Slot};
use super::step::{Action, Call, Callee, Passed, Step};
use crate::hazards::undefined::Spread;
use crate::machine::system::SystemCall;

/// Each takes 256 bytes in every warp of a cluster.
const MOST_SLOTS: u32 = 1 << 20;

pub(super) fn translate<I: InstructionSet>(
    module: &Module<I>,
    name: &str,
    addresses: &Addresses,
    meanings: &Meanings,
) -> Result<Code, Diagnostic> {
    let missing = || {
        Diagnostic::error(
            ErrorCode::BadLaunch,
            Span::default(),
            format!("the module has no kernel {name:?}"),
        )
    };
    let position = module.kernels().position(|kernel| kernel.name == name).ok_or_else(missing)?;
    Context::new(&module.resolve(), addresses, meanings).kernel(position)
}

/// What all kernels of a module share.
pub(super) struct Context<'a, 'r, I> {
    resolution: &'r Resolution<'r, I>,
    facts: Vec<KernelFacts<'r, I>>,
    calls: CallGraph<'r>,
    finder: Finder<'r>,
    addresses: &'a Addresses,
    meanings: &'a Meanings,
    /// How many instructions of the module stand before each function.
    firsts: FxHashMap<&'r str, u32>,
}

/// One kernel on its way to steps. This part is the same for every instruction set.
struct Translation<'a, 'r> {
    layout: Layout<'a, 'r>,
    meanings: &'a Meanings,
    positions: FxHashMap<Symbol<'r>, usize>,
    carry: Slot,
    instruction: u32,
}

/// An instruction of any set.
struct Site<'s, 'r> {
    instruction: &'s dyn Any,
    arguments: Vec<Argument<'s>>,
    guard: Option<&'s Guard>,
    call: Option<Bound<'r>>,
    head: &'s dyn Fn() -> String,
    span: Span,
}

impl<'a, 'r, I: InstructionSet> Context<'a, 'r, I> {
    pub(super) fn new(
        resolution: &'r Resolution<'r, I>,
        addresses: &'a Addresses,
        meanings: &'a Meanings,
    ) -> Self {
        let (mut firsts, mut count) = (FxHashMap::default(), 0);
        for function in resolution.module().functions().filter(|function| function.body.is_some()) {
            firsts.insert(function.name.as_str(), count);
            count += function.instructions().count() as u32;
        }
        let (facts, calls, finder) = (
            resolution.module().kernel_facts(),
            CallGraph::new(resolution),
            Finder::new(resolution),
        );
        Self { resolution, facts, calls, finder, addresses, meanings, firsts }
    }

    /// The kernel at this position among the module's.
    pub(super) fn kernel(&self, position: usize) -> Result<Code, Diagnostic> {
        let (facts, module) = (&self.facts[position], self.resolution.module());
        let (name, span) = (&facts.kernel.name, facts.kernel.name.span());
        let mut targets = module
            .targets()
            .flat_map(|each| each.architectures())
            .filter_map(|name| Target::of::<I>(name).ok());
        let sm = targets.by_ref().last().map_or(0, |target| target.number());
        if module.address_size() == Some(32) || sm < 20 {
            return Err(cannot_run(
                span,
                "only a module with 64-bit addresses, for sm_20 or later, can run",
            ));
        }
        let KernelFacts { params, param_bytes, static_shared, bounds, .. } = facts.clone();
        let code = Code {
            name: name.to_string(),
            params,
            param_bytes,
            static_shared,
            bounds,
            ..Code::default()
        };
        let mut layout = Layout::new(code, &self.finder, self.addresses, self.meanings);
        let (reached, positions) =
            self.reached(self.resolution.module_scope().lookup(name).into_iter().collect());
        for (position, symbol) in reached.iter().enumerate() {
            let (name, frame, is_recursive) =
                (symbol.to_string(), layout.slot(), self.calls.is_recursive(*symbol));
            let body = SystemCall::named(&name).map_or(Body::Missing, Body::System);
            let body = if self.firsts.contains_key(name.as_str()) { Body::Steps(0) } else { body };
            let (params, returns, variables, registers) = Default::default();
            layout.code.functions.push(Function {
                name,
                body,
                params,
                returns,
                frame,
                variables,
                align: 16,
                registers,
                is_recursive,
            });
            layout
                .code
                .by_address
                .extend(layout.address_of(*symbol).map(|address| (address, position)));
        }
        let mut translation = Translation {
            carry: layout.slot(),
            layout,
            meanings: self.meanings,
            positions,
            instruction: 0,
        };
        for (position, symbol) in reached.iter().enumerate().rev() {
            if let Some(function) =
                self.resolution.function(*symbol).filter(|function| function.body.is_some())
            {
                self.function(&mut translation, position, function)?;
            }
        }
        if translation.layout.code.slots > MOST_SLOTS {
            return Err(cannot_run(
                span,
                format!(
                    "a kernel and its functions may use at most {MOST_SLOTS} registers and constants"
                ),
            ));
        }
        Ok(with_steps_for_labels(translation.layout.finish()))
    }

    /// These functions and all that they can call, and the position of each. An alias has that of its target.
    fn reached(&self, mut all: Vec<Symbol<'r>>) -> (Vec<Symbol<'r>>, FxHashMap<Symbol<'r>, usize>) {
        let (mut positions, mut next): (FxHashMap<_, _>, _) =
            (all.iter().copied().zip(0..).collect(), 0);
        while let Some(caller) = all.get(next).copied() {
            for callee in self.calls.callees(caller) {
                let target = self.resolution.alias_target(callee).unwrap_or(callee);
                if let Entry::Vacant(entry) = positions.entry(target) {
                    entry.insert(all.len());
                    all.push(target);
                }
                positions.insert(callee, positions[&target]);
            }
            next += 1;
        }
        (all, positions)
    }

    fn function(
        &self,
        translation: &mut Translation<'_, 'r>,
        position: usize,
        function: &'r Source<I>,
    ) -> Result<(), Diagnostic> {
        translation.instruction = self.firsts[function.name.as_str()];
        translation.begin(position, self.resolution.frame(function).variables());
        let mut statements = self.resolution.statements(function).peekable();
        let scope = statements.peek().map(|(_, names)| *names).filter(|_| !function.is_kernel());
        translation
            .signature(scope, function.params(), function.returns())
            .map_err(|reason| cannot_run(function.span, reason))?;
        for (statement, names) in statements {
            match statement {
                Statement::Label(label) => {
                    names.lookup(&label.name).into_iter().for_each(|label| translation.place(label))
                }
                Statement::Instruction(each) => {
                    let head = || std::iter::once(each.opcode()).chain(each.modifiers()).collect();
                    let (instruction, guard, span) =
                        (each.instruction.as_any(), each.guard.as_deref(), each.span);
                    translation.instruction(
                        Site {
                            instruction,
                            arguments: each.operands().collect(),
                            guard,
                            call: each.call(names)?,
                            head: &head,
                            span,
                        },
                        names,
                    )?;
                }
                _ => {}
            }
        }
        let end = function.span.range().end;
        translation
            .push(Action::Return, None, Span::new(end.saturating_sub(1)..end))
            .is_preparation = true;
        Ok(())
    }
}

impl<'r> Translation<'_, 'r> {
    fn begin(&mut self, position: usize, variables: &[(Symbol<'r>, u64)]) {
        let layout = &mut self.layout;
        (layout.current, layout.frame) = (position, FxHashMap::default());
        let (function, mut free) = (&mut layout.code.functions[position], 0_u64);
        function.body = Body::Steps(layout.code.steps.len() as u32);
        // An array that takes the size of its argument comes last.
        let is_sized = |(symbol, _): &&(Symbol<'r>, u64)| symbol.size() != Some(0);
        for (symbol, _) in
            variables.iter().filter(is_sized).chain(variables.iter().filter(|each| !is_sized(each)))
        {
            let (size, align) =
                (symbol.size().unwrap_or(0).min(1 << 40), u64::from(symbol.align().unwrap_or(1)));
            let members = symbol
                .variable()
                .and_then(|(_, own)| own.count)
                .map_or(0, |count| u64::from(count.saturating_sub(1)));
            let start = free.next_multiple_of(align.max(4));
            let end =
                start + (size.next_multiple_of(align).saturating_mul(members).min(1 << 40) + size);
            // Those that only calls use are never indexed.
            free = end
                + if symbol.space() == Some(ptx_instructions::Space::Param) { 0 } else { GAP / 4 };
            layout.frame.insert(*symbol, start);
            function.align = function.align.max(align);
            function
                .variables
                .push(Variable { bytes: start..end, name: symbol.to_string().into() });
        }
    }

    fn signature(
        &mut self,
        scope: Option<Names<'r>>,
        params: &[Parameter],
        returns: &[Parameter],
    ) -> Result<(), String> {
        let mut passed = |list: &[Parameter]| {
            let each = |parameter: &Parameter| match scope
                .zip(parameter.name.as_ref())
                .and_then(|(names, name)| names.lookup(name))
            {
                Some(symbol) => self.layout.parameter(symbol),
                None => Ok(Passed::Slots(Vec::new(), 0)),
            };
            list.iter().map(each).collect::<Result<Vec<_>, _>>()
        };
        let lists = (passed(params)?, passed(returns)?);
        let function = &mut self.layout.code.functions[self.layout.current];
        (function.params, function.returns) = lists;
        Ok(())
    }

    fn place(&mut self, label: Symbol<'r>) {
        let number = self.layout.label(label);
        self.layout.code.labels[number as usize] = self.layout.code.steps.len() as u32;
    }

    fn push(&mut self, action: Action, guard: Option<(Slot, bool)>, span: Span) -> &mut Step {
        let (steps, instruction, (reads, writes, bases)) =
            (&mut self.layout.code.steps, self.instruction, Default::default());
        steps.push(Step {
            action,
            guard,
            reads,
            writes,
            bases,
            spread: Spread::Any,
            is_product: false,
            is_preparation: false,
            instruction,
            span,
        });
        steps.last_mut().expect("one was just added")
    }

    fn instruction(&mut self, site: Site<'_, 'r>, names: Names<'r>) -> Result<(), Diagnostic> {
        let guard = site.guard.and_then(|guard| {
            Some((self.layout.whole(names.lookup(&guard.predicate)?), guard.negated))
        });
        let mut operands = Vec::new();
        for argument in site.arguments.into_iter().filter(|_| site.call.is_none()) {
            let place = self.layout.place(&argument.resolve(names)?, argument.ty(), names);
            operands.push((argument, place.unwrap_or_else(Place::Unsupported)));
        }
        let mut decoder = Decoder::new(operands, self.carry);
        decoder.call = site.call.map(|call| self.call(&call).map_err(Unsupported));
        let action = match self.meanings.decode(site.instruction, &mut decoder) {
            Ok(described) => described.0,
            Err(Unsupported(reason)) => {
                Action::Unsupported(format!("{} cannot run: {reason}", (site.head)()))
            }
        };
        for (action, reads, result) in std::mem::take(&mut self.layout.preparations) {
            let step = self.push(action, None, site.span);
            (step.reads, step.writes, step.is_preparation) = (reads.into(), [result].into(), true);
        }
        let step = self.push(action, guard, site.span);
        (step.reads, step.writes, step.spread, step.is_product) =
            (decoder.reads.into(), decoder.writes.into(), decoder.spread, decoder.is_product);
        step.bases = decoder.bases.into();
        self.instruction += 1;
        Ok(())
    }

    fn call(&mut self, call: &Bound<'r>) -> Result<Call, String> {
        let callee = match self.positions.get(&call.callee) {
            _ if call.callee.kind() == SymbolKind::Register => {
                Callee::Pointer(self.layout.whole(call.callee))
            }
            Some(position)
                if !matches!(self.layout.code.functions[*position].body, Body::Missing) =>
            {
                Callee::Direct(*position)
            }
            _ => return Err(format!("this module does not define {}", call.callee)),
        };
        let mut passed = |bindings: &[Binding<'r>]| {
            let each = |binding: &Binding<'r>| {
                let storage = &binding.formal.storage;
                let size = storage.ty.like().bits().div_ceil(8)
                    * storage.vector.map_or(1, |width| width.elements());
                self.layout.passed(&binding.actual, size.into())
            };
            bindings.iter().map(each).collect::<Result<Vec<_>, _>>()
        };
        Ok(Call { callee, arguments: passed(&call.arguments)?, results: passed(&call.results)? })
    }
}

fn with_steps_for_labels(mut code: Code) -> Code {
    for step in &mut code.steps {
        let targets = match &mut step.action {
            Action::Branch(target) => std::slice::from_mut(target),
            Action::Table(_, targets) => targets,
            _ => &mut [],
        };
        targets.iter_mut().for_each(|target| *target = code.labels[*target as usize]);
    }
    code
}
