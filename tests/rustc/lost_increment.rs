//! A fault of rustc 1.95 that `Packed::push_packed` is written around, and the reason why CI tests an
//! optimised build. This program passes without `-O`, and fails with it:
//!
//! ```sh
//! rustc -O tests/rustc/lost_increment.rs && ./lost_increment
//! ```
//!
//! It passes again when the MIR pass `SimplifyComparisonIntegral` is turned off.

use std::hint::black_box;

#[inline]
fn count_if_some(count: &mut u32, value: Option<()>) -> bool {
    let is_some = value.is_some();
    *count += u32::from(is_some);
    is_some
}

fn main() {
    let mut count = 0;
    if !count_if_some(&mut count, black_box(Some(()))) {
        println!("none");
    }
    assert_eq!(count, 1);
}
