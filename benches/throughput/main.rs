//! Each stage against a bare logos pass. `docs/performance.md` has the method.

mod inputs;
mod stages;
mod turns;

fn main() {
    for input in inputs::all() {
        turns::compare(&input, &stages::ALL);
    }
}
