//! Generated PTX, and ptxas as its judge.
//!
//! ```sh
//! PTXAS=path/to/ptxas cargo test --release -p differential --test ptxas -- --ignored --nocapture
//! ```
//!
//! `ONLY='^(Ld|St)$'` narrows the statements to the structs that match, and `PART=forms` or `PART=gates` runs
//! one half of them. `DRAW=7` generates other statements and mutants. With `SAMPLE=4` each version and target
//! gets a quarter of the statements, which `SEED` chooses. Deliberate differences are listed in `known/`.

pub mod generate;
pub mod known;
pub mod modules;
pub mod mutate;
pub mod operands;
pub mod oracle;
pub mod setting;
pub mod statement;
