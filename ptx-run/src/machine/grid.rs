//! One launch: its clusters are handed to the threads of the host.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use ptx_instructions::Diagnostic;
use rustc_hash::FxHashMap;

use super::cluster::Cluster;
use super::special::{SMS, Thread};
use crate::hazards::order::Messages;
use crate::hazards::shadow::Shadow;
use crate::host::launch::{Launch, Options};
use crate::host::observer::Observer;
use crate::memory::allocations::Allocations;
use crate::memory::region::Region;
use crate::program::code::Code;

/// A grid with fewer threads than this is over before a thread of the host would have started.
const THREADS_FOR_A_WORKER: u64 = 2048;

pub(crate) struct Grid<'a> {
    pub(crate) code: &'a Code,
    pub(super) launch: Launch,
    pub(super) options: &'a Options,
    pub(crate) is_checked: bool,
    /// The blocks of a cluster, and the threads and the warps of a block.
    pub(crate) ranks: u32,
    pub(super) threads: u32,
    pub(crate) warps: u32,
    pub(super) memory: &'a Allocations,
    pub(super) params: Region,
    /// See [`SpecialValue::Workspace`](super::special::SpecialValue::Workspace).
    pub(crate) workspace: u64,
    pub(super) shadows: Mutex<FxHashMap<u64, Arc<Shadow>>>,
    /// Whoever makes a strong access to global memory holds this.
    pub(super) messages: Mutex<Messages>,
    /// What each block has printed, and the sum of the lengths.
    pub(crate) output: Mutex<(BTreeMap<u32, Vec<u8>>, usize)>,
    /// Grows when a cluster has changed global memory.
    pub(super) epoch: AtomicU64,
    pub(super) is_over: AtomicBool,
    deadline: Option<Instant>,
    queue: Mutex<Queue>,
    has_news: Condvar,
}

#[derive(Default)]
struct Queue {
    started: u32,
    running: usize,
    idle_workers: usize,
    /// Those that wait for others.
    parked: VecDeque<Cluster>,
    /// The fault of the lowest block.
    fault: Option<(u32, Diagnostic)>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn coordinates(number: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [number % x, number / x % y, number / x / y]
}

impl<'a> Grid<'a> {
    /// The launch must be within the limits.
    pub(crate) fn new(
        code: &'a Code,
        launch: Launch,
        options: &'a Options,
        memory: &'a Allocations,
        params: Region,
    ) -> Self {
        let (ranks, threads) =
            (launch.cluster.map_or(1, |shape| shape.count() as u32), launch.block.count() as u32);
        let (is_checked, warps, deadline) = (
            options.checks,
            threads.div_ceil(32),
            options.timeout.and_then(|limit| Instant::now().checked_add(limit)),
        );
        let (shadows, messages, output, epoch, is_over, queue, has_news) = Default::default();
        Self {
            code,
            launch,
            options,
            is_checked,
            ranks,
            threads,
            warps,
            memory,
            params,
            workspace: 0,
            shadows,
            messages,
            output,
            epoch,
            is_over,
            deadline,
            queue,
            has_news,
        }
    }

    /// Blocks are numbered cluster by cluster.
    pub(super) fn thread(&self, block: u32, thread: u32) -> Thread {
        let Launch { grid, cluster, shared, .. } = self.launch;
        let (shape, rank) = (cluster.map_or([1; 3], |shape| shape.0), block % self.ranks);
        let (outer, inner) = (
            coordinates(block / self.ranks, [0, 1, 2].map(|axis| grid.0[axis] / shape[axis])),
            coordinates(rank, shape),
        );
        Thread {
            index: coordinates(thread, self.launch.block.0),
            block_shape: self.launch.block.0,
            block: [0, 1, 2].map(|axis| outer[axis] * shape[axis] + inner[axis]),
            grid_shape: grid.0,
            cluster_shape: shape,
            rank,
            warp: thread / 32,
            lane: thread % 32,
            number_of_block: block,
            is_explicit_cluster: cluster.is_some(),
            dynamic_shared: shared,
            total_shared: (self.code.static_shared + shared).next_multiple_of(128),
        }
    }

    pub(super) fn name_of(&self, block: u32, thread: u32) -> String {
        let Thread { index: [x, y, z], block: [bx, by, bz], .. } = self.thread(block, thread);
        format!("thread ({x}, {y}, {z}) of block ({bx}, {by}, {bz})")
    }

    pub(super) fn has_shared(&self) -> bool {
        self.launch.shared > 0 || !self.code.shared.is_empty()
    }

    pub(super) fn shared_end(&self) -> u64 {
        self.code.dynamic_start + self.launch.shared
    }

    pub(super) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    fn clusters(&self) -> u32 {
        (self.launch.grid.count() / u64::from(self.ranks)) as u32
    }

    pub(crate) fn run(&self, observer: Option<&mut dyn Observer>) -> Result<(), Diagnostic> {
        let worth = (self.launch.grid.count() * u64::from(self.threads))
            .div_ceil(THREADS_FOR_A_WORKER) as usize;
        let workers = match self.options.threads {
            _ if observer.is_some() => 1,
            0 if worth > 1 => {
                std::thread::available_parallelism().map_or(1, usize::from).min(worth)
            }
            threads => threads,
        };
        std::thread::scope(|scope| {
            // Where the host has no more threads to give, those that there are do the work.
            (1..workers.min(self.clusters() as usize)).for_each(|_| {
                drop(std::thread::Builder::new().spawn_scoped(scope, || self.work(None)))
            });
            self.work(observer);
        });
        lock(&self.queue).fault.take().map_or(Ok(()), |(_, fault)| Err(fault))
    }

    fn work(&self, mut observer: Option<&mut dyn Observer>) {
        let (mut spare, mut has_parked) = (None, false);
        let _ender = EndOnPanic(self);
        while let Some(job) = self.next(has_parked) {
            let mut cluster = job.unwrap_or_else(|number| {
                let mut cluster = spare.take().unwrap_or_else(|| Cluster::new(self));
                cluster.start(self, number);
                cluster
            });
            let result = cluster.run(self, &mut observer);
            if let (Ok(true), Some(progress)) = (&result, &self.options.progress) {
                progress.fetch_add(self.ranks.into(), SeqCst);
            }
            let mut queue = lock(&self.queue);
            (queue.running, has_parked) = (queue.running - 1, matches!(result, Ok(false)));
            match result {
                Ok(true) => spare = Some(cluster),
                Ok(false) => queue.parked.push_back(cluster),
                Err(fault) => self.fail(&mut queue, cluster.common.first_block, fault),
            }
            if queue.idle_workers > 0 {
                self.has_news.notify_all();
            }
        }
    }

    fn fail(&self, queue: &mut Queue, block: u32, fault: Diagnostic) {
        if queue.fault.as_ref().is_none_or(|(other, _)| block < *other) {
            queue.fault = Some((block, fault));
        }
        self.is_over.store(true, SeqCst);
        self.has_news.notify_all();
    }

    /// A parked cluster, or else the number of one to start. One that has just been parked may wait for a new one.
    fn next(&self, has_parked: bool) -> Option<Result<Cluster, u32>> {
        // As many as a large GPU holds at a time.
        let resident = (SMS * (64 / self.warps).min(32) / self.ranks) as usize;
        let mut queue = lock(&self.queue);
        while !self.is_over.load(SeqCst) {
            let can_start =
                queue.started < self.clusters() && queue.parked.len() + queue.running < resident;
            let may_go_on = |each: &Cluster| {
                each.watch.epoch != self.epoch.load(SeqCst) || !(can_start || each.watch.is_stuck)
            };
            let parked = if can_start && has_parked {
                None
            } else {
                queue.parked.iter().position(may_go_on)
            };
            if parked.is_some() || can_start {
                (queue.running, queue.started) =
                    (queue.running + 1, queue.started + u32::from(parked.is_none()));
                return Some(
                    parked
                        .and_then(|at| queue.parked.remove(at))
                        .ok_or(queue.started.wrapping_sub(1)),
                );
            }
            if queue.running == 0 {
                let mut first =
                    queue.parked.drain(..).min_by_key(|each| each.common.first_block)?;
                self.fail(&mut queue, 0, first.diagnose(self));
                break;
            }
            queue.idle_workers += 1;
            queue = self.has_news.wait(queue).unwrap_or_else(PoisonError::into_inner);
            queue.idle_workers -= 1;
        }
        None
    }
}

/// If a vendor's instruction panics, the other workers must not wait for its cluster.
struct EndOnPanic<'a>(&'a Grid<'a>);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _queue = lock(&self.0.queue);
            self.0.is_over.store(true, SeqCst);
            self.0.has_news.notify_all();
        }
    }
}
