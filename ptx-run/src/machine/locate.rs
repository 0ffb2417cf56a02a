//! From an address to the variable or the allocation that it points into.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ptx_instructions::{Code, Memory, Space};

use super::access::Access;
use super::cluster::Common;
use super::context::{Warp, WarpState};
use super::fault::Fault;
use super::grid::{Grid, lock};
use crate::hazards::shadow::Shadow;
use crate::memory::allocations::Allocation;
use crate::memory::region::Region;
use crate::memory::windows::{self, FIRST_OFFSET, RANK_SHIFT, TENSOR_BYTES};

const MOST_KNOWN: usize = 16;

/// An allocation that a cluster finds without a lock.
pub(super) struct Known {
    allocation: Arc<Allocation>,
    shadow: Option<Arc<Shadow>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    /// With the position among those known.
    Global(usize),
    Const(usize),
    /// With the rank of the block.
    Shared(usize),
    Tensor(usize),
    /// With the lane.
    Local(usize),
    Params,
}

/// A variable or an allocation, in the addresses that an access uses.
pub(super) struct Object {
    pub(super) home: Home,
    pub(super) bytes: Range<u64>,
    /// The address of the first byte of its region.
    pub(super) origin: u64,
}

impl Home {
    #[inline(always)]
    pub(super) fn parts<'a>(
        self,
        grid: &'a Grid<'_>,
        common: &'a Common,
        state: &'a WarpState,
    ) -> (&'a Region, Option<&'a Shadow>) {
        let checked = |shadow| Some(shadow).filter(|_| grid.is_checked);
        match self {
            Self::Global(at) | Self::Const(at) => {
                (&common.known[at].allocation.region, common.known[at].shadow.as_deref())
            }
            Self::Shared(rank) => {
                (&common.blocks[rank].shared, checked(&common.blocks[rank].shadow))
            }
            Self::Tensor(rank) => {
                (&common.blocks[rank].tensor, checked(&common.blocks[rank].tensor_shadow))
            }
            Self::Local(lane) => (&state.stacks[lane].memory, None),
            Self::Params => (&grid.params, None),
        }
    }
}

/// The state space of an address, and its offset in that.
#[inline(always)]
pub(crate) fn split(memory: Memory, address: u64) -> (Space, u64) {
    match memory {
        Memory::Space(space) => (space, address),
        _ => (windows::space_of(address), address - windows::base(windows::space_of(address))),
    }
}

impl Warp<'_> {
    /// The rank of the block that an address of shared memory points into, and the offset there.
    #[inline(always)]
    pub(crate) fn rank_of(&self, address: u64) -> (usize, u64) {
        let rank =
            (address >> RANK_SHIFT).checked_sub(1).map_or(self.state.rank, |rank| rank as usize);
        (rank, address % (1 << RANK_SHIFT))
    }

    /// An address of shared memory that is the same for every thread of the cluster. `None` for another space.
    pub(crate) fn in_cluster(&self, memory: Memory, address: u64) -> Option<u64> {
        let (space, address) = split(memory, address);
        let (rank, offset) = self.rank_of(address);
        (space.base() == Space::Shared).then(|| (rank as u64 + 1) << RANK_SHIFT | offset)
    }

    /// What may hold the address. The caller tests whether it does.
    #[inline(always)]
    pub(super) fn locate(
        &mut self,
        lane: usize,
        memory: Memory,
        address: u64,
    ) -> Result<Option<Object>, Fault> {
        let (code, (space, offset)) = (self.grid.code, split(memory, address));
        let object = |home, bytes: Range<u64>, origin: u64| Object {
            home,
            bytes: origin + bytes.start..origin + bytes.end,
            origin,
        };
        let window = address - offset;
        Ok(match space {
            _ if memory == Memory::Tensor => {
                Some(object(Home::Tensor(self.state.rank), 0..TENSOR_BYTES, 0))
            }
            Space::Shared | Space::SharedCta | Space::SharedCluster => {
                let (rank, offset) = self.rank_of(offset);
                let is_there = rank == self.state.rank
                    || space == Space::SharedCluster
                        && self.common.blocks.get(rank).is_some_and(|block| block.live_warps > 0);
                let bytes = match offset < code.dynamic_start {
                    true => code
                        .shared
                        .get(code.shared.partition_point(|each| each.bytes.end <= offset))
                        .map(|each| each.bytes.clone()),
                    false => Some(code.dynamic_start..self.grid.shared_end()),
                };
                bytes
                    .filter(|_| is_there)
                    .map(|bytes| object(Home::Shared(rank), bytes, address - offset))
            }
            Space::Local => {
                self.need_stacks()?;
                let found = self.state.stacks[lane]
                    .variables(code, offset)
                    .find(|(bytes, _)| bytes.contains(&offset));
                found.map(|(bytes, _)| object(Home::Local(lane), bytes, window))
            }
            Space::ParamEntry => {
                Some(object(Home::Params, 0..code.param_bytes, window + FIRST_OFFSET))
            }
            _ => self.allocation(space, offset.wrapping_add(windows::base(space))).map(|at| {
                let Allocation { start, size, lead, .. } = *self.common.known[at].allocation;
                object(
                    if space == Space::Const { Home::Const(at) } else { Home::Global(at) },
                    lead..lead + size,
                    start - lead - windows::base(space) + window,
                )
            }),
        })
    }

    /// The position among those known of the allocation at a generic address.
    #[inline(always)]
    fn allocation(&mut self, space: Space, address: u64) -> Option<usize> {
        let holds = |each: &Allocation| {
            address.wrapping_sub(each.start) < each.size && !each.is_freed.load(Relaxed)
        };
        let known = &mut self.common.known;
        (windows::space_of(address) == space).then_some(())?;
        known.iter().position(|each| holds(&each.allocation)).or_else(|| {
            let allocation = self.grid.memory.near(address).filter(|each| holds(each))?;
            let shadow = || {
                lock(&self.grid.shadows)
                    .entry(allocation.start)
                    .or_insert_with(|| Arc::new(Shadow::new(allocation.lead + allocation.size)))
                    .clone()
            };
            let shadow = (self.grid.is_checked && space == Space::Global).then(shadow);
            known.truncate(MOST_KNOWN - 1);
            known.insert(0, Known { allocation, shadow });
            Some(0)
        })
    }

    /// An address in words, with the nearest variable or allocation.
    pub(super) fn describe(&self, lane: usize, memory: Memory, address: u64) -> String {
        if memory == Memory::Tensor {
            return format!(
                "lane {} and column {} of tensor memory",
                address / 2048,
                address % 2048 / 4
            );
        }
        let (code, (space, mut offset)) = (self.grid.code, split(memory, address));
        let quoted = |(bytes, name): (Range<u64>, &str)| (bytes, format!("`{name}`"));
        let (word, objects): (_, Vec<_>) = match space.base() {
            Space::Shared => {
                let rank;
                (rank, offset) = self.rank_of(offset);
                match self.common.blocks.get(rank) {
                    None => {
                        return format!(
                            "the shared address {address:#x}, which is that of no block of the cluster"
                        );
                    }
                    Some(_) if rank != self.state.rank && space != Space::SharedCluster => {
                        return format!(
                            "the shared memory of block {rank} of the cluster, which needs `.shared::cluster`"
                        );
                    }
                    Some(block) if block.live_warps == 0 => {
                        return format!(
                            "the shared memory of block {rank} of the cluster, which has exited"
                        );
                    }
                    Some(_) => {}
                }
                let dynamic = (
                    code.dynamic_start..self.grid.shared_end(),
                    "the dynamic shared memory".to_owned(),
                );
                let is_likely =
                    |(bytes, _): &(Range<u64>, String)| !bytes.is_empty() || offset >= bytes.start;
                (
                    "shared",
                    code.shared
                        .iter()
                        .map(|each| quoted((each.bytes.clone(), &each.name)))
                        .chain(Some(dynamic).filter(is_likely))
                        .collect(),
                )
            }
            Space::Local => (
                "local",
                self.state
                    .stacks
                    .get(lane)
                    .into_iter()
                    .flat_map(|stack| stack.variables(code, offset))
                    .map(quoted)
                    .collect(),
            ),
            Space::Param => (
                "parameter",
                vec![(
                    FIRST_OFFSET..FIRST_OFFSET + code.param_bytes,
                    "the kernel's parameters".to_owned(),
                )],
            ),
            _ => {
                offset = offset.wrapping_add(windows::base(space));
                let near = self
                    .grid
                    .memory
                    .near(offset)
                    .map(|each| (each.start..each.start + each.size, each.name.clone()));
                (
                    if space == Space::Const { "constant" } else { "global" },
                    near.into_iter().collect(),
                )
            }
        };
        let distance = |bytes: &Range<u64>| {
            bytes
                .start
                .saturating_sub(offset)
                .max(offset.saturating_add(1).saturating_sub(bytes.end))
        };
        match objects
            .into_iter()
            .min_by_key(|(bytes, _)| distance(bytes))
            .filter(|(bytes, _)| distance(bytes) < 1 << 35)
        {
            Some((bytes, name)) => format!(
                "byte {} of {name}, which has {} bytes of {word} memory",
                offset.wrapping_sub(bytes.start) as i64,
                bytes.end - bytes.start
            ),
            None => format!(
                "the {word} address {address:#x}, which is near nothing that is allocated, or has been freed"
            ),
        }
    }

    #[cold]
    pub(super) fn stray(
        &self,
        code: Code,
        lane: usize,
        access: Access,
        address: u64,
        what: &str,
    ) -> Fault {
        let place = self.describe(lane, access.memory, address);
        Fault::new(
            code,
            lane,
            format!("{} of {} bytes {what}: at {place}", access.kind.noun(), access.size),
        )
    }
}
