//! What a thread knows to have happened: for each agent of each block, a time.
//!
//! A clock is a persistent tree over the blocks, so a copy is free, and a join costs only what differs.

use std::sync::Arc;

/// Who makes an access: a thread, or what works for it in the background. The thread is in the low ten bits.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Agent(pub(crate) u16);

/// The kinds of agent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Engine {
    Thread,
    Copies,
    BulkReads,
    BulkWrites,
    /// `wgmma` and `tcgen05`.
    Products,
    /// The operations that report to an mbarrier. In place of a thread, it has the number of that.
    Mbarrier,
}

impl Agent {
    pub(crate) fn new(engine: Engine, thread: usize) -> Self {
        Self((engine as u16) << 10 | (thread % 1024) as u16)
    }

    pub(crate) fn is_thread(self) -> bool {
        self.0 < 1024
    }

    pub(crate) fn thread(self) -> Option<u32> {
        (self.0 >> 10 != Engine::Mbarrier as u16).then_some(u32::from(self.0) % 1024)
    }
}

/// What is known of one block.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct View {
    /// The time up to which all its threads are known.
    threads: u32,
    /// Later times of single agents, 32 to a row, in the order of the rows.
    rows: Vec<(u16, [u32; 32])>,
}

impl View {
    #[inline]
    pub(crate) fn covers(&self, agent: Agent, time: u32) -> bool {
        let own = |(row, times): &(u16, [u32; 32])| {
            *row == agent.0 / 32 && times[usize::from(agent.0 % 32)] >= time
        };
        (agent.is_thread() && self.threads >= time) || self.rows.iter().any(own)
    }

    fn row(&mut self, row: u16) -> &mut [u32; 32] {
        let at = self.rows.partition_point(|(other, _)| *other < row);
        if self.rows.get(at).is_none_or(|(other, _)| *other != row) {
            self.rows.insert(at, (row, [0; 32]));
        }
        &mut self.rows[at].1
    }

    fn forget_covered(&mut self) {
        let threads = self.threads;
        self.rows.retain(|(row, times)| *row >= 32 || times.iter().any(|time| *time > threads));
    }
}

#[derive(Clone, Default)]
pub(crate) struct Clock(Option<Arc<Node>>);

enum Node {
    Leaf(u32, View),
    /// By the next digit of the block's number, from the lowest.
    Inner([Clock; 8]),
}

fn digit(block: u32, depth: u32) -> usize {
    (u64::from(block) >> (3 * depth)) as usize % 8
}

impl Clock {
    fn of(node: Node) -> Self {
        Self(Some(Arc::new(node)))
    }

    /// Knows these agents, which share a row, up to this time.
    pub(crate) fn of_agents(block: u32, first: Agent, lanes: u32, time: u32) -> Self {
        let times = std::array::from_fn(|lane| if lanes >> lane & 1 != 0 { time } else { 0 });
        Self::of(Node::Leaf(block, View { threads: 0, rows: vec![(first.0 / 32, times)] }))
    }

    pub(crate) fn of_agent(block: u32, agent: Agent, time: u32) -> Self {
        Self::of_agents(block, agent, 1 << (agent.0 % 32), time)
    }

    /// Knows every thread of a block up to this time.
    pub(crate) fn of_block(block: u32, time: u32) -> Self {
        Self::of(Node::Leaf(block, View { threads: time, rows: Vec::new() }))
    }

    #[inline]
    pub(crate) fn view(&self, block: u32) -> Option<&View> {
        let (mut node, mut depth) = (self.0.as_deref()?, 0);
        loop {
            match node {
                Node::Leaf(own, view) => return (*own == block).then_some(view),
                Node::Inner(children) => node = children[digit(block, depth)].0.as_deref()?,
            }
            depth += 1;
        }
    }

    /// Whether it is the very same, which is enough to know that a join adds nothing.
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    #[inline]
    pub(crate) fn join(&mut self, other: &Self) {
        if other.0.is_some() && !self.is(other) {
            *self = self.joined(other, 0);
        }
    }

    /// One of the two themselves, if that knows all.
    fn joined(&self, other: &Self, depth: u32) -> Self {
        let (Some(ours), Some(theirs), false) =
            (self.0.as_deref(), other.0.as_deref(), self.is(other))
        else {
            return if self.0.is_some() { self.clone() } else { other.clone() };
        };
        if let (Node::Leaf(block, a), Node::Leaf(same, b)) = (ours, theirs)
            && block == same
        {
            let mut view = View { threads: a.threads.max(b.threads), rows: a.rows.clone() };
            for (row, times) in &b.rows {
                view.row(*row)
                    .iter_mut()
                    .zip(times)
                    .for_each(|(own, time)| *own = (*own).max(*time));
            }
            view.forget_covered();
            return match (view == *a, view == *b) {
                (_, true) => other.clone(),
                (true, _) => self.clone(),
                _ => Self::of(Node::Leaf(*block, view)),
            };
        }
        let (a, b) = (self.children(depth), other.children(depth));
        let children: [Self; 8] = std::array::from_fn(|at| a[at].joined(&b[at], depth + 1));
        let is_all = |side: &[Self; 8]| children.iter().zip(side).all(|(new, old)| new.is(old));
        match (is_all(&a), is_all(&b)) {
            (_, true) => other.clone(),
            (true, _) => self.clone(),
            _ => Self::of(Node::Inner(children)),
        }
    }

    fn children(&self, depth: u32) -> [Self; 8] {
        match self.0.as_deref() {
            Some(Node::Inner(children)) => children.clone(),
            Some(Node::Leaf(block, _)) => std::array::from_fn(|at| {
                if at == digit(*block, depth) { self.clone() } else { Self::default() }
            }),
            None => Default::default(),
        }
    }
}
