//! Timing stages in turns, so that none finds the caches and the allocator as it left them.

use std::time::{Duration, Instant};

use crate::inputs::{File, Input};

const LEAST_ROUNDS: usize = 15;
const LEAST_TIME: Duration = Duration::from_secs(4);

/// A name, and work that drops its result.
pub type Stage = (&'static str, fn(&File));

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints the median time of each stage, the median of its ratios to the first stage of the same round, and the ratio
/// of their best times.
pub fn compare(input: &Input, stages: &[Stage]) {
    let seconds = |(_, work): &Stage| {
        let start = Instant::now();
        input.files.iter().for_each(work);
        start.elapsed().as_secs_f64()
    };
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < LEAST_ROUNDS || start.elapsed() < LEAST_TIME {
        rounds.push(Vec::from_iter(stages.iter().map(seconds)));
    }
    let bytes: usize = input.files.iter().map(|file| file.text.len()).sum();
    println!("{}: {bytes} bytes, {} rounds", input.name, rounds.len());
    for (at, (name, _)) in stages.iter().enumerate() {
        let milliseconds = median(rounds.iter().map(|round| 1e3 * round[at]));
        let ratio = median(rounds.iter().map(|round| round[at] / round[0]));
        let best = |at: usize| rounds.iter().map(|round| round[at]).fold(f64::MAX, f64::min);
        let of_best = best(at) / best(0);
        println!("  {name:<32}{milliseconds:>10.2} ms {ratio:>8.2} times {of_best:>8.2} at best");
    }
}
