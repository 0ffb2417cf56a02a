//! Work on every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The result of `work` for each job, in order.
pub fn in_parallel<J: Sync, R: Send>(jobs: &[J], work: impl Fn(&J) -> R + Sync) -> Vec<R> {
    let started = AtomicUsize::new(0);
    let worker = || {
        let next = || Some(started.fetch_add(1, Ordering::Relaxed)).filter(|at| *at < jobs.len());
        std::iter::from_fn(next).map(|at| (at, work(&jobs[at]))).collect::<Vec<_>>()
    };
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let cores = 0..thread::available_parallelism().unwrap().get();
        let workers: Vec<_> = cores.map(|_| scope.spawn(worker)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}
