//! One job on many files: in parallel, reported in order, and with a progress bar if it takes long.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::parallel;
use crate::report::status::{Failure, Outcome, output, tell};
use crate::report::terminal::Harmless;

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
    parallel::in_order(files.iter().collect(), counted, |Messages { stdout, stderr, failure }| {
        worst = worst.max(failure);
        if !(stdout.is_empty() && stderr.as_str().is_empty()) {
            bar.suspend(|| {
                tell(&stderr);
                worst = worst.max(output(|out| out.write_all(&stdout)).err());
            });
        }
    });
    bar.finish_and_clear();
    worst.map_or(Ok(()), Err)
}
