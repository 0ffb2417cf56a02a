//! Work on several cores, with the results in order.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Does `work` on every job, and hands each result to `take` once all earlier ones have been.
pub fn in_order<J: Sync, R: Send>(
    jobs: &[J],
    work: impl Fn(&J) -> R + Sync,
    mut take: impl FnMut(R),
) {
    if let [job] = jobs {
        return take(work(job));
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
    let (started, work) = (&AtomicUsize::new(0), &work);
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for sender in vec![sender; threads] {
            scope.spawn(move || {
                loop {
                    let index = started.fetch_add(1, Ordering::Relaxed);
                    if jobs.get(index).is_none_or(|job| sender.send((index, work(job))).is_err()) {
                        break;
                    }
                }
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
