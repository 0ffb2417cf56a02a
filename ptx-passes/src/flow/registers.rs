//! The registers of a function by number, and which of them each statement reads and writes.

use std::fmt;
use std::sync::OnceLock;

use ptx_core::semantics::{Effects, State};
use ptx_core::{Flow, Guarded, InstructionSet, Names, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bits::Bits;
use super::edges::Lists;
use super::graph::Graph;
use super::held::{Asynchrony, held_at_waits};
use super::ids::{RegisterId, StatementId};

/// The registers that a function's instructions name, and the [carry flag](RegisterId::CARRY).
///
/// A vector register is one register, and a write to one component does not overwrite it. A wait reads the
/// registers that asynchronous operations hold at that point. A call reads, and may write, the registers of module
/// scope, which old PTX has.
#[derive(Debug, Default)]
pub struct Registers<'r> {
    /// Without the carry flag.
    symbols: Vec<Symbol<'r>>,
    ids: FxHashMap<Symbol<'r>, RegisterId>,
    /// Those that each statement names, and the carry flag.
    pub(super) read: Lists<RegisterId>,
    pub(super) written: Lists<RegisterId>,
    /// For each statement, how many of its first writes surely happen.
    certain: Vec<u32>,
    unnamed: FxHashMap<StatementId, Unnamed>,
    results: RegisterSet,
}

/// The registers that a wait or a call uses without naming them. Lists of them for all statements could take
/// quadratic room, so they are sets until someone asks for a list.
#[derive(Debug, Default)]
pub(super) struct Unnamed {
    pub(super) read: RegisterSet,
    pub(super) written: RegisterSet,
    all_read: OnceLock<Vec<RegisterId>>,
    all_written: OnceLock<Vec<RegisterId>>,
}

impl<'r> Registers<'r> {
    /// The registers of this function.
    pub fn new<I: InstructionSet>(graph: &Graph<'r, I>) -> Self {
        let (mut registers, mut calls, mut asynchrony) = (Self::default(), Vec::new(), Vec::new());
        for (index, (statement, names)) in graph.all_statements().iter().enumerate() {
            let Some(instruction) = statement.as_instruction() else {
                registers.read.push([]);
                registers.written.push([]);
                registers.certain.push(0);
                continue;
            };
            let (at, effects) = (graph.shape.statement(index as u32), instruction.effects());
            registers.add(instruction, effects, *names);
            if matches!(instruction.flow(), Flow::Call | Flow::Unknown) {
                calls.push(at);
            }
            let id = |name: &str| registers.id(names.lookup(name)?);
            asynchrony.extend(Asynchrony::of(instruction, effects, id).map(|each| (at, each)));
        }

        let mut shared = RegisterSet::default();
        let is_shared =
            |id: &RegisterId| registers.symbol(*id).is_some_and(Symbol::is_module_scope);
        shared.extend(registers.all().filter(is_shared));
        for call in calls.into_iter().filter(|_| !shared.is_empty()) {
            let (read, written) = (shared.clone(), shared.clone());
            registers.unnamed.insert(call, Unnamed { read, written, ..Unnamed::default() });
        }
        for (wait, held) in held_at_waits(&graph.shape, &asynchrony) {
            registers.unnamed.entry(wait).or_default().read.union(&held);
        }

        let names = graph.all_statements().first().map(|(_, names)| *names);
        let returned = graph.function().returns().iter();
        shared
            .extend(returned.filter_map(|each| registers.id(names?.lookup(each.name.as_ref()?)?)));
        Self { results: shared, ..registers }
    }

    fn add<I: InstructionSet>(
        &mut self,
        instruction: &Guarded<I>,
        effects: Effects,
        names: Names<'r>,
    ) {
        let Self { symbols, ids, read, written, certain, .. } = self;
        let mut number = |symbol: Symbol<'r>| {
            *ids.entry(symbol).or_insert_with(|| {
                symbols.push(symbol);
                RegisterId::new(symbols.len())
            })
        };
        let carry = |is_used: bool| is_used.then_some(RegisterId::CARRY);

        let mut vectors_read = FxHashSet::default();
        let sources = instruction.registers_read(names).inspect(|symbol| {
            vectors_read.extend(symbol.vector().map(|_| *symbol));
        });
        read.push(sources.map(&mut number).chain(carry(effects.reads(State::Carry))));

        // A write to one component also reads the vector, whose other components stay.
        let (partly, wholly): (Vec<_>, Vec<_>) =
            instruction.registers_written(names).partition(|symbol| vectors_read.contains(symbol));
        let (flow, writes_carry) = (instruction.flow(), effects.writes(State::Carry));
        // A call need not keep the carry flag, but it may.
        let sets_carry = writes_carry && effects.is_stated() && flow != Flow::Call;
        let is_sure = instruction.guard.is_none() && flow != Flow::Unknown;
        certain.push(if is_sure { wholly.len() as u32 + u32::from(sets_carry) } else { 0 });
        let mut all: Vec<_> =
            wholly.into_iter().map(&mut number).chain(carry(writes_carry)).collect();
        all.extend(partly.into_iter().map(number));
        written.push(all);
    }

    /// Every register: the carry flag, and then the others in the order of their first use.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = RegisterId> + ExactSizeIterator + use<> {
        (0..self.symbols.len() + 1).map(RegisterId::new)
    }

    /// The number of a register, if an instruction names it.
    pub fn id(&self, symbol: Symbol<'r>) -> Option<RegisterId> {
        self.ids.get(&symbol).copied()
    }

    /// What a number stands for. The carry flag has no symbol.
    pub fn symbol(&self, register: RegisterId) -> Option<Symbol<'r>> {
        Some(self.symbols[register.index().checked_sub(1)?])
    }

    /// The registers that a statement reads, its guard included.
    pub fn read(&self, statement: StatementId) -> &[RegisterId] {
        let named = self.read.of(statement.index());
        let Some(unnamed) = self.unnamed(statement) else { return named };
        unnamed.all_read.get_or_init(|| named.iter().copied().chain(unnamed.read.iter()).collect())
    }

    /// The registers that it may write.
    pub fn written(&self, statement: StatementId) -> &[RegisterId] {
        let named = self.written.of(statement.index());
        let Some(unnamed) = self.unnamed(statement) else { return named };
        let all = || named.iter().copied().chain(unnamed.written.iter()).collect();
        unnamed.all_written.get_or_init(all)
    }

    /// Those of them that surely lose their old values: none under a guard.
    pub fn overwritten(&self, statement: StatementId) -> &[RegisterId] {
        &self.written.of(statement.index())[..self.certain[statement.index()] as usize]
    }

    /// The registers that the caller can read afterwards, and which are live at the exit for that reason.
    pub fn results(&self) -> &RegisterSet {
        &self.results
    }

    /// Turns the registers that are live after a statement into those that are live before it.
    pub fn step_back(&self, statement: StatementId, live: &mut RegisterSet) {
        self.overwritten(statement).iter().for_each(|register| _ = live.remove(*register));
        live.extend(self.read.of(statement.index()).iter().copied());
        if let Some(unnamed) = self.unnamed(statement) {
            live.union(&unnamed.read);
        }
    }

    pub(super) fn unnamed(&self, statement: StatementId) -> Option<&Unnamed> {
        self.unnamed.get(&statement)
    }
}

/// A set of registers. A copy is cheap, since it shares its memory until it changes.
#[derive(Clone, Default)]
pub struct RegisterSet(Bits);

impl RegisterSet {
    /// Whether it holds this register.
    pub fn contains(&self, register: RegisterId) -> bool {
        self.0.contains(register.index())
    }

    /// Adds a register, and tells whether it is new.
    pub fn insert(&mut self, register: RegisterId) -> bool {
        self.0.set(register.index(), true)
    }

    /// Takes a register out, and tells whether it was there.
    pub fn remove(&mut self, register: RegisterId) -> bool {
        self.0.set(register.index(), false)
    }

    /// Adds those of another set, and tells whether any is new.
    pub fn union(&mut self, other: &Self) -> bool {
        self.0.union(&other.0)
    }

    /// How many it holds.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// The registers, by their numbers.
    pub fn iter(&self) -> impl Iterator<Item = RegisterId> {
        self.0.within(0..usize::MAX).map(RegisterId::new)
    }
}

impl Extend<RegisterId> for RegisterSet {
    fn extend<T: IntoIterator<Item = RegisterId>>(&mut self, registers: T) {
        registers.into_iter().for_each(|register| _ = self.insert(register));
    }
}

impl fmt::Debug for RegisterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
