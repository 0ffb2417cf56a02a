//! Basic blocks.

use std::fmt;

use ptx_core::resolved::Call;
use ptx_core::{
    Diagnostic, Function, Guarded, InstructionSet, Names, Resolution, Span, Spanned, Statement,
};

use super::edges::{Edges, Search};
use super::ids::{BlockId, FunctionTag, StatementId};
use super::jumps::{Jumps, Target};

/// The control-flow graph of one function, across its nested blocks.
///
/// Nothing leads to the [entry](Self::entry). Every `ret`, `exit` and `trap`, and the end of the body, leads to
/// the [exit](Self::exit), which has no statements. A call does not end a block, and nor does a guard on an
/// instruction that stays on its way. A branch whose targets are not known leads to one more empty block, and
/// that to every label.
pub struct Graph<'r, I> {
    function: &'r Function<I>,
    statements: Vec<(&'r Statement<I>, Names<'r>)>,
    pub(super) shape: Shape,
}

type CallSite<'r, I> = (StatementId, &'r Guarded<I>, Call<'r>);

/// All that does not depend on the instruction set.
pub(super) struct Shape {
    function: FunctionTag,
    /// The first statement of each block, and then the number of statements.
    starts: Vec<u32>,
    pub(super) successors: Edges,
    pub(super) predecessors: Edges,
    /// Where each block goes without a jump.
    next: Vec<Option<BlockId>>,
    pub(super) reverse_postorder: Vec<BlockId>,
}

impl Shape {
    pub(super) const ENTRY: BlockId = BlockId(0);

    /// `falls_through` has an answer for each instruction, and `None` for any other statement.
    fn new(function: FunctionTag, falls_through: &[Option<bool>], jumps: &Jumps) -> Self {
        let mut starts = leaders(falls_through, jumps);
        let (count, end) = (starts.len(), falls_through.len() as u32);
        let has_any = jumps.all.iter().any(|(_, target)| *target == Target::AnyLabel);
        let (any, exit) = (count, count + usize::from(has_any));
        starts.resize(exit + 2, end);
        let block_of = |at: usize| starts.partition_point(|start| *start as usize <= at) - 1;

        let follower = |block: usize| {
            let own = &falls_through[starts[block] as usize..starts[block + 1] as usize];
            let goes_on = block < count && own.iter().rev().find_map(|each| *each).unwrap_or(true);
            goes_on.then(|| BlockId::new(if block + 1 < count { block + 1 } else { exit }))
        };
        let next: Vec<_> = (0..=exit).map(follower).collect();
        let mut edges: Vec<_> =
            (0..=exit).filter_map(|from| Some((from, next[from]?.index()))).collect();
        edges.extend(jumps.all.iter().map(|(from, target)| match target {
            Target::Label(at) => (block_of(*from), block_of(*at)),
            Target::AnyLabel => (block_of(*from), any),
            Target::Exit => (block_of(*from), exit),
        }));
        let labels = (0..jumps.is_target.len()).filter(|at| has_any && jumps.is_target[*at]);
        edges.extend(labels.map(|at| (any, block_of(at))));
        edges.sort_unstable();
        edges.dedup();

        let lists = |pair: fn(&(usize, usize)) -> (usize, BlockId)| {
            Edges::grouped(exit + 1, edges.iter().map(pair).collect())
        };
        let successors = lists(|&(from, to)| (from, BlockId::new(to)));
        let predecessors = lists(|&(from, to)| (to, BlockId::new(from)));
        let reverse_postorder =
            Search::new(&successors, Self::ENTRY).postorder.into_iter().rev().collect();
        Self { function, starts, successors, predecessors, next, reverse_postorder }
    }

    pub(super) fn blocks(
        &self,
    ) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        (0..self.next.len()).map(BlockId::new)
    }

    pub(super) fn exit(&self) -> BlockId {
        BlockId::new(self.next.len() - 1)
    }

    pub(super) fn statements(
        &self,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = StatementId> + ExactSizeIterator + use<> {
        let function = self.function;
        (self.starts[block.index()]..self.starts[block.index() + 1])
            .map(move |position| StatementId { function, position })
    }

    pub(super) fn statement(&self, position: u32) -> StatementId {
        StatementId { function: self.function, position }
    }

    pub(super) fn block_of(&self, statement: StatementId) -> BlockId {
        BlockId::new(self.starts.partition_point(|start| *start <= statement.position) - 1)
    }
}

/// The first statement of each block. Labels that follow each other share one.
fn leaders(falls_through: &[Option<bool>], jumps: &Jumps) -> Vec<u32> {
    let mut jumping = jumps.all.iter().map(|(at, _)| *at).peekable();
    let (mut starts, mut after_jump, mut is_open) = (vec![0], None, false);
    for (at, (instruction, is_target)) in falls_through.iter().zip(&jumps.is_target).enumerate() {
        if *is_target && !is_open {
            starts.push(after_jump.take().unwrap_or(at) as u32);
            is_open = true;
        } else if instruction.is_some() {
            starts.extend(after_jump.take().map(|start| start as u32));
            is_open = false;
            after_jump = (*instruction == Some(false)).then_some(at + 1);
            while jumping.next_if_eq(&at).is_some() {
                after_jump = Some(at + 1);
            }
        }
    }
    starts
}

impl<'r, I: InstructionSet> Graph<'r, I> {
    /// The graph of this function. That of a prototype has only an entry and an exit.
    ///
    /// # Panics
    /// The function is not borrowed from the module that was resolved.
    pub fn new(function: &'r Function<I>, resolution: &'r Resolution<'_, I>) -> Self {
        let statements: Vec<_> = resolution.statements(function).collect();
        let falls_through =
            statements.iter().map(|(each, _)| each.as_instruction().map(Guarded::falls_through));
        let shape = Shape::new(
            FunctionTag::of(&function.name),
            &falls_through.collect::<Vec<_>>(),
            &Jumps::new(&statements),
        );
        Self { function, statements, shape }
    }

    /// The calls in source order, each with its operands bound to their parameters.
    ///
    /// # Errors
    /// As for [`InstructionSet::call`].
    pub fn calls(&self) -> Result<Vec<CallSite<'r, I>>, Diagnostic> {
        let bound = |(at, each): (StatementId, &'r Guarded<I>)| {
            Some(each.call(self.names(at)).transpose()?.map(|call| (at, each, call)))
        };
        self.all_instructions().filter_map(bound).collect()
    }

    /// The text that a block covers. A nested block counts with the statements in it, and not by itself.
    pub fn span(&self, block: BlockId) -> Span {
        let all = self.statements(block).map(|at| self.statement(at));
        let own = all.filter(|each| !matches!(each, Statement::Block(_)));
        own.map(Spanned::span).fold(Span::default(), Span::join)
    }
}

impl<'r, I> Graph<'r, I> {
    /// The function that it is the graph of.
    pub fn function(&self) -> &'r Function<I> {
        self.function
    }

    /// Every block in source order, those that cannot be reached included.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<I> {
        self.shape.blocks()
    }

    /// The first block.
    pub fn entry(&self) -> BlockId {
        Shape::ENTRY
    }

    /// The last block.
    pub fn exit(&self) -> BlockId {
        self.shape.exit()
    }

    /// The blocks that can run directly after this one, each once, in source order.
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.shape.successors.of(block.index())
    }

    /// The blocks that can run directly before this one, each once, in source order.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.shape.predecessors.of(block.index())
    }

    /// The successor that is reached without a jump, as when the guard of a branch is false.
    pub fn fall_through(&self, block: BlockId) -> Option<BlockId> {
        self.shape.next[block.index()]
    }

    /// The blocks that the entry can reach, each before its successors except along the edges that close loops.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.shape.reverse_postorder
    }

    /// The statements of a block in order: labels and directives too.
    pub fn statements(
        &self,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = StatementId> + ExactSizeIterator + use<I> {
        self.shape.statements(block)
    }

    /// The instructions among those.
    pub fn instructions(
        &self,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = (StatementId, &'r Guarded<I>)> {
        self.statements(block).filter_map(|at| Some((at, self.statement(at).as_instruction()?)))
    }

    /// The instructions of all blocks, in source order.
    pub fn all_instructions(
        &self,
    ) -> impl DoubleEndedIterator<Item = (StatementId, &'r Guarded<I>)> {
        self.blocks().flat_map(|block| self.instructions(block))
    }

    /// The statement at this position in [`Function::walk`], as [`Resolution::statement`] gives it for a label.
    pub fn statement_at(&self, position: usize) -> Option<StatementId> {
        (position < self.statements.len()).then(|| self.shape.statement(position as u32))
    }

    /// The block that holds a statement.
    pub fn block_of(&self, statement: StatementId) -> BlockId {
        self.shape.block_of(statement)
    }

    /// The statement in the tree. [`StatementId::index`] is its position in [`Function::walk`].
    pub fn statement(&self, statement: StatementId) -> &'r Statement<I> {
        self.statements[statement.index()].0
    }

    /// The names that a statement sees.
    pub fn names(&self, statement: StatementId) -> Names<'r> {
        self.statements[statement.index()].1
    }

    pub(super) fn all_statements(&self) -> &[(&'r Statement<I>, Names<'r>)] {
        &self.statements
    }
}

impl<I> fmt::Debug for Graph<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.blocks().map(|block| (block, self.successors(block)))).finish()
    }
}
