//! The last accesses to each word, and the test of a new one against them.

use std::sync::Mutex;

use super::clock::{Agent, Clock, View};

/// The words under one lock.
pub(crate) const CHUNK: usize = 256;

/// One access to a word. Time 0 means none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stamp {
    pub(crate) block: u32,
    pub(crate) time: u32,
    /// The step, and below it the strength and the bytes.
    packed: u32,
    pub(crate) agent: Agent,
    /// Another reader in the block, or another writer of the same value. It is `agent` if there is none.
    other: Agent,
}

impl Stamp {
    /// `strength` is 0 for a weak access, and else one more than the level of its scope.
    #[inline]
    pub(crate) fn new(block: u32, time: u32, agent: Agent, step: u32, strength: u32) -> Self {
        Self { block, time, packed: step << 6 | strength << 4, agent, other: agent }
    }

    #[inline]
    pub(crate) fn by(self, agent: Agent, bytes: u8) -> Self {
        Self { packed: self.packed | u32::from(bytes), agent, other: agent, ..self }
    }

    pub(crate) fn step(self) -> u32 {
        self.packed >> 6
    }

    pub(crate) fn strength(self) -> u32 {
        self.packed >> 4 & 3
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Cell {
    write: Stamp,
    read: Stamp,
}

/// The cells of an allocation. A chunk takes memory once it is touched.
pub(crate) struct Shadow(pub(crate) Vec<Mutex<Vec<Cell>>>);

impl Shadow {
    pub(crate) fn new(bytes: u64) -> Self {
        Self((0..bytes.div_ceil(4 * CHUNK as u64)).map(|_| Mutex::default()).collect())
    }
}

/// An earlier access that a new one races with.
#[derive(Clone, Copy)]
pub(crate) struct Conflict {
    pub(crate) earlier: Stamp,
    pub(crate) is_write: bool,
    /// Whether all that is missing is a fence between proxies.
    pub(crate) needs_proxy_fence: bool,
}

/// What the lanes that make an access know.
pub(crate) struct Judge<'a> {
    pub(crate) clock: &'a Clock,
    pub(crate) own: Option<&'a View>,
    /// The blocks of their cluster.
    pub(crate) cluster: std::ops::Range<u32>,
    /// Whether the cells are of shared memory, where any other cluster's stamp is left over from an earlier block.
    pub(crate) is_shared: bool,
    /// For an access through the asynchronous proxy, the time of the cluster's last proxy fence.
    pub(crate) proxy_fence: Option<u32>,
    /// The warp's last shuffle or vote: its first thread, the lanes and the time. A load is over by then.
    pub(crate) meeting: (u32, u32, u32),
}

impl Judge<'_> {
    /// Whether an earlier access by this agent comes before the new one, which `thread` makes or starts.
    #[inline(always)]
    fn is_ordered(&self, earlier: Stamp, agent: Agent, new: Stamp, thread: Agent) -> bool {
        if earlier.block == new.block {
            return agent == new.agent
                || agent == thread
                || self.own.is_some_and(|view| view.covers(agent, earlier.time));
        }
        earlier.time == 0
            || (self.is_shared && !self.cluster.contains(&earlier.block))
            || self.clock.view(earlier.block).is_some_and(|view| view.covers(agent, earlier.time))
    }

    #[inline(always)]
    fn races(&self, earlier: Stamp, agent: Agent, new: Stamp, thread: Agent) -> bool {
        if earlier.packed & new.packed & 0xF == 0 || self.is_ordered(earlier, agent, new, thread) {
            return false;
        }
        let distance = u32::from(earlier.block != new.block)
            + u32::from(!self.cluster.contains(&earlier.block));
        earlier.strength().min(new.strength()) <= distance
    }

    #[inline(always)]
    pub(crate) fn read(&self, cell: &mut Cell, new: Stamp, thread: Agent) -> Result<(), Conflict> {
        let Cell { write, read } = *cell;
        // Of several writers of one value, the reader may know any.
        if write.other == write.agent && self.races(write, write.agent, new, thread) {
            return Err(Conflict { earlier: write, is_write: true, needs_proxy_fence: false });
        }
        if let Some(fence) = self.proxy_fence
            && write.packed & new.packed & 0xF != 0
            && write.agent.is_thread()
            && write.time > fence
            && self.cluster.contains(&write.block)
        {
            return Err(Conflict { earlier: write, is_write: true, needs_proxy_fence: true });
        }
        if self.is_ordered(read, read.agent, new, thread)
            && (read.other == read.agent || self.is_ordered(read, read.other, new, thread))
        {
            cell.read = new;
        } else if read.block == new.block
            && new.agent != read.agent
            && new.packed & 0x3F == read.packed & 0x3F
        {
            cell.read.other = new.agent;
        }
        Ok(())
    }

    /// Whether a thread has met the one that made an earlier read since then. Cooperative groups rely on that.
    fn have_met(&self, read: Stamp, reader: Agent, new: Stamp) -> bool {
        let (first, lanes, time) = self.meeting;
        let was_there =
            |agent: Agent| lanes.unbounded_shr(u32::from(agent.0).wrapping_sub(first)) & 1 != 0;
        read.block == new.block && read.time <= time && was_there(reader) && was_there(new.agent)
    }

    /// A write that leaves the value as it is does not race with another write, and a swap races with no read.
    #[inline(always)]
    pub(crate) fn write(
        &self,
        cell: &mut Cell,
        mut new: Stamp,
        thread: Agent,
        has_changed: bool,
        is_swap: bool,
    ) -> Result<(), Conflict> {
        let Cell { write, read } = *cell;
        if self.races(write, write.agent, new, thread) {
            if has_changed {
                return Err(Conflict { earlier: write, is_write: true, needs_proxy_fence: false });
            }
            new.other = Agent(!new.agent.0);
        }
        if is_swap {
            new.other = Agent(!new.agent.0);
        } else if let Some(agent) = [read.agent, read.other].into_iter().find(|agent| {
            self.races(read, *agent, new, thread) && !self.have_met(read, *agent, new)
        }) {
            return Err(Conflict {
                earlier: Stamp { agent, ..read },
                is_write: false,
                needs_proxy_fence: false,
            });
        }
        cell.write = new;
        Ok(())
    }
}
