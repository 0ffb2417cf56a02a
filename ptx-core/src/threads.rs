//! Numbered jobs on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Calls `work` once on each core. The calls share the numbers below `jobs` among them as they go.
#[inline]
pub(crate) fn on_all_cores(jobs: usize, work: &(dyn Fn(&mut dyn Iterator<Item = usize>) + Sync)) {
    let taken = AtomicUsize::new(0);
    let next = || Some(taken.fetch_add(1, Ordering::Relaxed)).filter(|job| *job < jobs);
    let work = || work(&mut std::iter::from_fn(next));
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, usize::from).min(jobs) {
            // A thread that cannot start leaves its share to the others.
            _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
