//! The one data-flow solver.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Shape};
use super::ids::BlockId;

/// Which way facts travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the entry, along the edges.
    Forward,
    /// From the exit, against the edges.
    Backward,
}

/// A data-flow problem, for [`solve`]. A fact may grow only a finite number of times.
pub trait Problem {
    /// What is known at one point.
    type Fact: Clone;

    /// Which way facts travel.
    const DIRECTION: Direction;

    /// The fact where nothing has arrived yet. Joining it to another changes nothing.
    fn bottom(&self) -> Self::Fact;

    /// The fact at the entry, or for a backward problem at the exit.
    fn boundary(&self) -> Self::Fact {
        self.bottom()
    }

    /// Adds what holds on another path to `fact`, and tells whether that changed it.
    fn join(&self, fact: &mut Self::Fact, other: &Self::Fact) -> bool;

    /// Takes a fact through a block, in the problem's direction.
    fn transfer(&mut self, block: BlockId, fact: &mut Self::Fact);
}

/// The facts at both ends of every block.
#[derive(Debug)]
pub struct Solution<F> {
    starts: Vec<F>,
    ends: Vec<F>,
}

impl<F> Solution<F> {
    /// The fact before the block's first statement, whatever the direction.
    pub fn at_start(&self, block: BlockId) -> &F {
        &self.starts[block.index()]
    }

    /// The fact after its last statement.
    pub fn at_end(&self, block: BlockId) -> &F {
        &self.ends[block.index()]
    }
}

/// Finds the least facts that agree with the problem, for every block: those that cannot be reached too.
pub fn solve<I, P: Problem>(graph: &Graph<'_, I>, problem: &mut P) -> Solution<P::Fact> {
    solve_shape(&graph.shape, problem)
}

pub(super) fn solve_shape<P: Problem>(shape: &Shape, problem: &mut P) -> Solution<P::Fact> {
    let (edges, first) = match P::DIRECTION {
        Direction::Forward => (&shape.successors, Shape::ENTRY),
        Direction::Backward => (&shape.predecessors, shape.exit()),
    };
    let mut before = vec![problem.bottom(); edges.len()];
    let mut after = before.clone();
    before[first.index()] = problem.boundary();
    let mut work = Worklist::new(shape, P::DIRECTION);
    while let Some(block) = work.take() {
        let mut fact = before[block.index()].clone();
        problem.transfer(block, &mut fact);
        for next in edges.of(block.index()) {
            if problem.join(&mut before[next.index()], &fact) {
                work.add(*next);
            }
        }
        after[block.index()] = fact;
    }
    match P::DIRECTION {
        Direction::Forward => Solution { starts: before, ends: after },
        Direction::Backward => Solution { starts: after, ends: before },
    }
}

/// The blocks to visit, in sweeps. One that lies behind the current block waits for the next sweep.
///
/// The sweeps go there and back. If all went one way, a chain of backward branches would take a sweep for each.
struct Worklist {
    order: Vec<BlockId>,
    rank: Vec<usize>,
    is_pending: Vec<bool>,
    /// Each with its sweep and its position in that.
    pending: BinaryHeap<Reverse<(usize, usize)>>,
    current: (usize, usize),
}

impl Worklist {
    fn new(shape: &Shape, direction: Direction) -> Self {
        let mut rank = vec![usize::MAX; shape.blocks().len()];
        shape.reverse_postorder.iter().for_each(|block| rank[block.index()] = 0);
        let unreached = shape.blocks().filter(|block| rank[block.index()] != 0);
        let mut order: Vec<_> = unreached.chain(shape.reverse_postorder.iter().copied()).collect();
        if direction == Direction::Backward {
            order.reverse();
        }
        order.iter().enumerate().for_each(|(position, block)| rank[block.index()] = position);
        let pending = (0..order.len()).map(|rank| Reverse((0, rank))).collect();
        Self { is_pending: vec![true; order.len()], order, rank, pending, current: (0, 0) }
    }

    fn take(&mut self) -> Option<BlockId> {
        Reverse(self.current) = self.pending.pop()?;
        let (sweep, position) = self.current;
        let rank = self.turned(sweep, position);
        self.is_pending[rank] = false;
        Some(self.order[rank])
    }

    fn add(&mut self, block: BlockId) {
        let (rank, (sweep, current)) = (self.rank[block.index()], self.current);
        if !std::mem::replace(&mut self.is_pending[rank], true) {
            let sweep = sweep + usize::from(self.turned(sweep, rank) <= current);
            self.pending.push(Reverse((sweep, self.turned(sweep, rank))));
        }
    }

    /// Turns a rank into a position in this sweep, or the other way round.
    fn turned(&self, sweep: usize, number: usize) -> usize {
        if sweep.is_multiple_of(2) { number } else { self.order.len() - 1 - number }
    }
}
