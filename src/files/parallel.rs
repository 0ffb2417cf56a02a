//! Work on several cores, with the results in order.

use std::collections::HashMap;
use std::sync::{Mutex, mpsc};
use std::thread;

/// Does `work` on every job, and hands each result to `take` once all earlier ones have been.
pub fn in_order<J: Send, R: Send>(
    jobs: Vec<J>,
    work: impl Fn(J) -> R + Sync,
    mut take: impl FnMut(R),
) {
    if jobs.len() == 1 {
        return jobs.into_iter().map(work).for_each(take);
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
    let (jobs, work) = (&Mutex::new(jobs.into_iter().enumerate()), &work);
    let next = || jobs.lock().ok()?.next();
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for sender in vec![sender; threads] {
            scope.spawn(move || {
                std::iter::from_fn(next)
                    .try_for_each(|(index, job)| sender.send((index, work(job))).ok())
            });
        }
        let (mut early, mut next) = (HashMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&next) {
                take(result);
                next += 1;
            }
        }
    });
}
