//! The buffers, variables and heap blocks of a device.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, PoisonError, RwLock};

use ptx_instructions::Space;

use super::region::Region;
use super::windows::{self, FIRST_OFFSET, GLOBAL, GLOBAL_STRIDE, HOST};

/// The most that one allocation holds, which leaves as much again unused behind it.
const MOST_BYTES: u64 = GLOBAL_STRIDE / 2;
/// What `malloc` may hand out at a time, as with CUDA's default limit.
const HEAP_BYTES: u64 = 8 << 20;

pub(crate) struct Allocation {
    /// Its generic address.
    pub(crate) start: u64,
    pub(crate) size: u64,
    pub(crate) name: String,
    pub(crate) region: Region,
    /// The unused bytes of the region before its start.
    pub(crate) lead: u64,
    pub(crate) is_freed: AtomicBool,
    pub(crate) is_heap: bool,
}

pub(crate) struct Allocations(RwLock<Table>, u64);

impl Default for Allocations {
    fn default() -> Self {
        static DEVICES: AtomicU64 = AtomicU64::new(0);
        Self(RwLock::default(), DEVICES.fetch_add(1, Relaxed))
    }
}

#[derive(Default)]
struct Table {
    by_start: BTreeMap<u64, Arc<Allocation>>,
    /// No address is used twice, so that a stale one faults.
    globals: u64,
    constants: u64,
    heap_blocks: u64,
    heap_bytes: u64,
}

impl Allocation {
    pub(crate) fn new(start: u64, size: u64, name: String) -> Option<Self> {
        let region = Region::zeroed(usize::try_from(size).ok().filter(|_| size <= MOST_BYTES)?)?;
        Some(Self {
            start,
            size,
            name,
            region,
            lead: 0,
            is_freed: AtomicBool::new(false),
            is_heap: false,
        })
    }
}

impl Allocations {
    /// Tells one device's from another's.
    pub(crate) fn id(&self) -> u64 {
        self.1
    }

    fn change<T>(&self, change: impl FnOnce(&mut Table) -> T) -> T {
        change(&mut self.0.write().unwrap_or_else(PoisonError::into_inner))
    }

    /// Zeros in `.global` or `.const`. `None` if there is no room.
    pub(crate) fn allocate(
        &self,
        space: Space,
        size: u64,
        name: String,
    ) -> Option<Arc<Allocation>> {
        self.change(|table| {
            let start = if space == Space::Const {
                // An address of this space must fit in 32 bits.
                let offset = table.constants + FIRST_OFFSET.next_multiple_of(1 << 12);
                table.constants = offset
                    .checked_add(size)?
                    .checked_next_multiple_of(1 << 16)
                    .filter(|end| *end < 1 << 32)?;
                windows::base(space) + offset
            } else {
                table.globals += 1;
                if GLOBAL + table.globals * GLOBAL_STRIDE == HOST.start {
                    table.globals += (HOST.end - HOST.start) / GLOBAL_STRIDE;
                }
                table.globals.checked_mul(GLOBAL_STRIDE)?.checked_add(GLOBAL)?
            };
            Some(table.insert(Allocation::new(start, size, name)?))
        })
    }

    /// Zeros whose address is the one that they have on the host.
    pub(crate) fn allocate_on_host(&self, size: u64, name: String) -> Option<Arc<Allocation>> {
        const PAGE: u64 = 4096;
        let room = Allocation::new(0, size.checked_add(2 * PAGE)?, name)?;
        let start = room.region.address().next_multiple_of(PAGE);
        let allocation = Allocation { start, size, lead: start - room.region.address(), ..room };
        (windows::space_of(start) == Space::Global)
            .then(|| self.change(|table| table.insert(allocation)))
    }

    /// Whether it is among the addresses that are made up for global and constant memory, even if it is free now.
    pub(crate) fn is_made_up(&self, address: u64) -> bool {
        let end = GLOBAL + (self.change(|table| table.globals) + 1) * GLOBAL_STRIDE;
        (GLOBAL..end).contains(&address) && !HOST.contains(&address)
            || windows::space_of(address) == Space::Const
    }

    /// A block for `malloc`.
    pub(crate) fn allocate_on_heap(&self, size: u64) -> Option<Arc<Allocation>> {
        self.change(|table| {
            table.heap_bytes =
                table.heap_bytes.checked_add(size.max(16)).filter(|bytes| *bytes <= HEAP_BYTES)?;
            table.heap_blocks += 1;
            let start = (1 << 62) + table.heap_blocks * 2 * HEAP_BYTES;
            let block = Allocation::new(start, size, "a block from malloc".to_owned())?;
            Some(table.insert(Allocation { is_heap: true, ..block }))
        })
    }

    /// Whether one starts there, and is on the heap or not as the caller thinks.
    pub(crate) fn free(&self, start: u64, is_heap: bool) -> bool {
        self.change(|table| {
            let Some(found) = table.by_start.get(&start).filter(|found| found.is_heap == is_heap)
            else {
                return false;
            };
            found.is_freed.store(true, Relaxed);
            table.heap_bytes -= if is_heap { found.size.max(16) } else { 0 };
            table.by_start.remove(&start).is_some()
        })
    }

    /// The one that holds this address, or else the nearest.
    pub(crate) fn near(&self, address: u64) -> Option<Arc<Allocation>> {
        let table = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let (below, above) =
            (table.by_start.range(..=address).next_back(), table.by_start.range(address..).next());
        let distance = |each: &&Arc<Allocation>| {
            each.start
                .saturating_sub(address)
                .max(address.saturating_add(1).saturating_sub(each.start + each.size))
        };
        [below, above].into_iter().flatten().map(|(_, each)| each).min_by_key(distance).cloned()
    }
}

impl Table {
    fn insert(&mut self, allocation: Allocation) -> Arc<Allocation> {
        let allocation = Arc::new(allocation);
        self.by_start.insert(allocation.start, allocation.clone());
        allocation
    }
}
