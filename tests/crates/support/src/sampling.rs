//! Running only a part of the cases, for the tests that wait on ptxas.

fn number(variable: &str) -> usize {
    std::env::var(variable).map_or(1, |text| text.parse().unwrap())
}

/// `SEED`, or 1.
pub fn seed() -> u64 {
    number("SEED") as u64
}

/// `SAMPLE=4` runs one case in four. By default all are run.
pub fn one_in() -> usize {
    number("SAMPLE")
}

/// The cases to run.
pub fn sampled<T>(mut all: Vec<T>) -> Vec<T> {
    let kept = all.len().div_ceil(one_in());
    println!("{kept} of {} cases", all.len());
    fastrand::Rng::with_seed(seed()).shuffle(&mut all);
    all.truncate(kept);
    all
}
