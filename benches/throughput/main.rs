//! Bytes per second of each stage, beside a bare logos pass. `docs/performance.md` has the method.

mod stages;

fn main() {
    divan::main();
}
