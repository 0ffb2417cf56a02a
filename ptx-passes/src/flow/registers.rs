//! The registers of a function by number, and which of them each statement reads and writes.

use std::fmt;

use ptx_core::semantics::State;
use ptx_core::{Flow, Guarded, InstructionSet, Names, Symbol};
use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::edges::Lists;
use super::graph::Graph;
use super::ids::{RegisterId, StatementId};

/// The registers that a function's instructions name, and the [carry flag](RegisterId::CARRY).
///
/// A vector register is one register. A call reads, and may write, those of module scope, which old PTX has.
#[derive(Debug, Default)]
pub struct Registers<'r> {
    /// Without the carry flag.
    symbols: Vec<Symbol<'r>>,
    ids: FxHashMap<Symbol<'r>, RegisterId>,
    read: Lists<RegisterId>,
    written: Lists<RegisterId>,
    /// For each statement, how many of its first writes surely happen.
    certain: Vec<u32>,
    /// Those that the caller can read afterwards.
    pub(super) results: RegisterSet,
}

impl<'r> Registers<'r> {
    /// The registers of this function.
    pub fn new<I: InstructionSet>(graph: &Graph<'r, I>) -> Self {
        let mut registers = Self::scan(graph, &[]);
        let shared = Vec::from_iter(
            registers.symbols.iter().copied().filter(|symbol| symbol.is_module_scope()),
        );
        if !shared.is_empty() {
            registers = Self::scan(graph, &shared);
        }
        let names = graph.all_statements().first().map(|(_, names)| *names);
        let returned =
            graph.function().returns().iter().filter_map(|each| names?.lookup(each.name.as_ref()?));
        for symbol in returned.chain(shared) {
            if let Some(id) = registers.id(symbol) {
                registers.results.insert(id);
            }
        }
        registers
    }

    fn scan<I: InstructionSet>(graph: &Graph<'r, I>, shared: &[Symbol<'r>]) -> Self {
        let (mut registers, mut read, mut written) = (Self::default(), Vec::new(), Vec::new());
        for (statement, names) in graph.all_statements() {
            let certain = statement
                .as_instruction()
                .map_or(0, |each| registers.add(each, *names, shared, &mut read, &mut written));
            registers.read.push(read.drain(..));
            registers.written.push(written.drain(..));
            registers.certain.push(certain as u32);
        }
        registers
    }

    /// Gives the number of certain writes.
    fn add<I: InstructionSet>(
        &mut self,
        instruction: &Guarded<I>,
        names: Names<'r>,
        shared: &[Symbol<'r>],
        read: &mut Vec<RegisterId>,
        written: &mut Vec<RegisterId>,
    ) -> usize {
        let effects = instruction.effects();
        read.extend(instruction.registers_read(names).map(|symbol| self.number(symbol)));
        read.extend(effects.reads(State::Carry).then_some(RegisterId::CARRY));
        written.extend(instruction.registers_written(names).map(|symbol| self.number(symbol)));
        let certain =
            written.len() + usize::from(effects.writes(State::Carry) && effects.is_stated());
        written.extend(effects.writes(State::Carry).then_some(RegisterId::CARRY));
        let flow = instruction.flow();
        for symbol in shared.iter().filter(|_| matches!(flow, Flow::Call | Flow::Unknown)) {
            read.push(self.number(*symbol));
            written.push(self.number(*symbol));
        }
        if instruction.guard.is_some() || flow == Flow::Unknown { 0 } else { certain }
    }

    fn number(&mut self, symbol: Symbol<'r>) -> RegisterId {
        *self.ids.entry(symbol).or_insert_with(|| {
            self.symbols.push(symbol);
            RegisterId::new(self.symbols.len())
        })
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
        self.read.of(statement.index())
    }

    /// The registers that it may write.
    pub fn written(&self, statement: StatementId) -> &[RegisterId] {
        self.written.of(statement.index())
    }

    /// Those of them that surely lose their old values: none under a guard.
    pub fn overwritten(&self, statement: StatementId) -> &[RegisterId] {
        &self.written(statement)[..self.certain[statement.index()] as usize]
    }

    /// Turns the registers that are live after a statement into those that are live before it.
    pub fn step_back(&self, statement: StatementId, live: &mut RegisterSet) {
        self.overwritten(statement).iter().for_each(|register| _ = live.remove(*register));
        self.read(statement).iter().for_each(|register| _ = live.insert(*register));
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

impl fmt::Debug for RegisterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
