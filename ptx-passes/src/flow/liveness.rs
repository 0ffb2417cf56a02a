//! Which registers hold a value that may still be read.

use std::fmt;

use super::graph::{Graph, Shape};
use super::ids::{BlockId, RegisterId, StatementId};
use super::registers::{RegisterSet, Registers};
use super::solver::{Direction, Problem, Solution, solve_shape};

/// The live registers of a function. Its results in `.reg` are live at the exit.
///
/// To visit every statement of a block, copy [`at_end`](Self::at_end) and call [`Registers::step_back`].
pub struct Liveness<'a> {
    flow: Live<'a>,
    solution: Solution<RegisterSet>,
}

struct Live<'a> {
    shape: &'a Shape,
    registers: &'a Registers<'a>,
}

impl Problem for Live<'_> {
    type Fact = RegisterSet;

    const DIRECTION: Direction = Direction::Backward;

    fn bottom(&self) -> RegisterSet {
        RegisterSet::default()
    }

    fn boundary(&self) -> RegisterSet {
        self.registers.results().clone()
    }

    fn join(&self, live: &mut RegisterSet, other: &RegisterSet) -> bool {
        live.union(other)
    }

    fn transfer(&mut self, block: BlockId, live: &mut RegisterSet) {
        self.shape.statements(block).rev().for_each(|at| self.registers.step_back(at, live));
    }
}

impl<'a> Liveness<'a> {
    /// Solves it for a graph and the registers of that graph.
    pub fn new<I>(graph: &'a Graph<'_, I>, registers: &'a Registers<'_>) -> Self {
        Self::of(Live { shape: &graph.shape, registers })
    }

    fn of(mut flow: Live<'a>) -> Self {
        Self { solution: solve_shape(flow.shape, &mut flow), flow }
    }

    /// The registers that are live before a block.
    pub fn at_start(&self, block: BlockId) -> &RegisterSet {
        self.solution.at_start(block)
    }

    /// The registers that are live after it.
    pub fn at_end(&self, block: BlockId) -> &RegisterSet {
        self.solution.at_end(block)
    }

    /// The registers that are live after one statement. This walks back from the end of its block.
    pub fn after(&self, statement: StatementId) -> RegisterSet {
        let Live { shape, registers } = self.flow;
        let block = shape.block_of(statement);
        let mut live = self.at_end(block).clone();
        for at in shape.statements(block).rev().take_while(|at| *at > statement) {
            registers.step_back(at, &mut live);
        }
        live
    }

    /// The most registers that are live between two statements, of any type and without the carry flag.
    pub fn peak(&self) -> usize {
        let Live { shape, registers } = self.flow;
        let mut peak = 0;
        for block in shape.blocks() {
            let mut live = self.at_end(block).clone();
            let mut count = live.len();
            for at in shape.statements(block).rev() {
                count -=
                    registers.overwritten(at).iter().filter(|each| live.remove(**each)).count();
                let named = registers.read.of(at.index());
                count += named.iter().filter(|each| live.insert(**each)).count();
                if registers.unnamed(at).is_some_and(|unnamed| live.union(&unnamed.read)) {
                    count = live.len();
                }
                peak = peak.max(count - usize::from(live.contains(RegisterId::CARRY)));
            }
        }
        peak
    }
}

impl fmt::Debug for Liveness<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.solution.fmt(f)
    }
}
