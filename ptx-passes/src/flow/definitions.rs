//! Which writes may have given a register the value that a statement reads.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use ptx_core::Symbol;
use rustc_hash::FxHashSet;

use super::bits::Bits;
use super::edges::Lists;
use super::graph::{Graph, Shape};
use super::ids::{BlockId, RegisterId, StatementId};
use super::registers::Registers;
use super::solver::{Direction, Problem, Solution, solve_shape};

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Definition {
    /// From before the function. Unless the register is a parameter, it is not initialised.
    Entry,
    /// From this instruction.
    Statement(StatementId),
}

/// The definitions that reach each statement of a function.
pub struct Definitions<'a> {
    flow: Reaching<'a>,
    solution: Solution<Bits>,
}

struct Reaching<'a> {
    shape: &'a Shape,
    registers: &'a Registers<'a>,
    /// For each register, `None` for the entry and then the positions of statements. The place of one among all is
    /// its bit.
    definitions: Lists<Option<u32>>,
}

impl Reaching<'_> {
    /// How many of the register's definitions come before this statement.
    fn before(&self, statement: StatementId, register: RegisterId) -> usize {
        let own = self.definitions.of(register.index());
        own.partition_point(|each| *each < Some(statement.position))
    }

    fn definition(&self, position: Option<u32>) -> Definition {
        position.map_or(Definition::Entry, |at| Definition::Statement(self.shape.statement(at)))
    }

    /// The bits of the register's definitions.
    fn bits(&self, register: RegisterId) -> Range<usize> {
        self.definitions.range(register.index())
    }
}

impl Problem for Reaching<'_> {
    type Fact = Bits;

    const DIRECTION: Direction = Direction::Forward;

    fn bottom(&self) -> Bits {
        Bits::default()
    }

    fn boundary(&self) -> Bits {
        let mut bits = Bits::default();
        for register in self.registers.all() {
            bits.set(self.bits(register).start, true);
        }
        bits
    }

    fn join(&self, bits: &mut Bits, other: &Bits) -> bool {
        bits.union(other)
    }

    fn transfer(&mut self, block: BlockId, bits: &mut Bits) {
        for at in self.shape.statements(block) {
            self.registers.overwritten(at).iter().for_each(|each| bits.clear(self.bits(*each)));
            for &register in self.registers.written.of(at.index()) {
                bits.set(self.bits(register).start + self.before(at, register), true);
            }
        }
    }
}

impl<'a> Definitions<'a> {
    /// Solves it for a graph and the registers of that graph.
    pub fn new<I>(graph: &'a Graph<'_, I>, registers: &'a Registers<'_>) -> Self {
        Self::of(&graph.shape, registers)
    }

    fn of(shape: &'a Shape, registers: &'a Registers<'a>) -> Self {
        let mut all: Vec<_> = registers.all().map(|id| (id.index(), None)).collect();
        for at in shape.blocks().flat_map(|block| shape.statements(block)) {
            let written = registers.written.of(at.index()).iter();
            all.extend(written.map(|id| (id.index(), Some(at.position))));
        }
        all.sort_unstable();
        all.dedup();
        let mut flow =
            Reaching { shape, registers, definitions: Lists::grouped(registers.all().len(), all) };
        Self { solution: solve_shape(shape, &mut flow), flow }
    }

    /// The definitions whose value a register may hold just before a statement, in source order.
    pub fn reaching(&self, statement: StatementId, register: RegisterId) -> Vec<Definition> {
        let Reaching { shape, registers, definitions } = &self.flow;
        if registers.symbol(register).is_some_and(Symbol::is_module_scope) {
            return self.search(statement, register);
        }
        let (block, own) = (shape.block_of(statement), definitions.of(register.index()));
        let mut found = Vec::new();
        let mut is_overwritten = false;
        for position in own[..self.flow.before(statement, register)].iter().rev() {
            match self.flow.definition(*position) {
                Definition::Statement(at) if !is_overwritten && shape.block_of(at) == block => {
                    found.push(Definition::Statement(at));
                    is_overwritten = registers.overwritten(at).contains(&register);
                }
                _ => break,
            }
        }
        if !is_overwritten {
            let (bits, range) = (self.solution.at_start(block), self.flow.bits(register));
            found.extend(
                bits.within(range.clone()).map(|bit| self.flow.definition(own[bit - range.start])),
            );
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Every call may write every register of module scope, which is too many definitions for a table. So this
    /// walks back from the statement.
    fn search(&self, statement: StatementId, register: RegisterId) -> Vec<Definition> {
        let Reaching { shape, registers, .. } = &self.flow;
        let (mut found, mut seen) = (BTreeSet::new(), FxHashSet::default());
        let mut pending = vec![(shape.block_of(statement), Some(statement))];
        'blocks: while let Some((block, end)) = pending.pop() {
            for at in shape.statements(block).rev().filter(|at| end.is_none_or(|end| *at < end)) {
                if registers.written.of(at.index()).contains(&register)
                    || registers.unnamed(at).is_some_and(|each| each.written.contains(register))
                {
                    found.insert(Definition::Statement(at));
                }
                if registers.overwritten(at).contains(&register) {
                    continue 'blocks;
                }
            }
            found.extend((block == Shape::ENTRY).then_some(Definition::Entry));
            let before = shape.predecessors.of(block.index()).iter();
            pending.extend(before.filter(|from| seen.insert(**from)).map(|from| (*from, None)));
        }
        found.into_iter().collect()
    }
}

impl fmt::Debug for Definitions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Definitions").finish_non_exhaustive()
    }
}
