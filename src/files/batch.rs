//! One job on many files: in parallel, reported in order, and with a progress bar if it takes long.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::report::status::{Failure, Harmless, Outcome, output, tell};

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// What there is to say about one file.
#[derive(Default)]
pub struct Messages {
    pub stdout: Vec<u8>,
    pub stderr: Harmless,
    pub failure: Option<Failure>,
}

impl Messages {
    pub fn failed(failure: Failure, stderr: impl Into<Harmless>) -> Self {
        Self { stdout: Vec::new(), stderr: stderr.into(), failure: Some(failure) }
    }

    /// Writes both texts.
    pub fn say(&self) -> Outcome {
        tell(&self.stderr);
        output(|out| out.write_all(&self.stdout))
    }
}

/// Ends with the worst failure of any file.
pub fn run(files: &[PathBuf], work: impl Fn(&Path) -> Messages + Sync) -> Outcome {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files");
    let bar = ProgressBar::with_draw_target(Some(files.len() as u64), ProgressDrawTarget::hidden())
        .with_style(style.expect("the template is valid"));
    let counted = |file: &PathBuf| {
        let said = work(file);
        if bar.is_hidden() && files.len() > 1 && bar.elapsed() > PATIENCE {
            // This draws only on a terminal.
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(1);
        said
    };
    let mut worst = None;
    in_order(files.iter().collect(), counted, |said: Messages| {
        worst = worst.max(said.failure);
        if !(said.stdout.is_empty() && said.stderr.as_str().is_empty()) {
            worst = worst.max(bar.suspend(|| said.say()).err());
        }
    });
    bar.finish_and_clear();
    worst.map_or(Ok(()), Err)
}

/// Does `work` on every job, on several cores, and hands each result to `take` once all earlier ones have been.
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
