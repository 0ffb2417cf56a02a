//! Writes random declarations and derived types, and keeps those that the macros take.

#![allow(dead_code, unused_imports, reason = "only a part of the macros' source is called")]

extern crate proc_macro;

#[path = "../../../../ptx-macros/src/arguments.rs"]
mod arguments;
mod declarations;
mod derived;
#[path = "../../../../ptx-macros/src/expand/mod.rs"]
mod expand;
#[path = "../../../../ptx-macros/src/model/mod.rs"]
mod model;
#[path = "../../../../ptx-macros/src/notation/mod.rs"]
mod notation;

use fastrand::Rng;

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn compiles(expansion: &proc_macro2::TokenStream) -> bool {
    !expansion.to_string().contains("compile_error !")
}

fn main() {
    println!("cargo::rerun-if-env-changed=GENERATOR_SEED");
    let mut random =
        Rng::with_seed(std::env::var("GENERATOR_SEED").map_or(0, |seed| seed.parse().unwrap()));
    let (types, derived) = derived::source(&mut random, 120);
    let source = derived + &declarations::source(&mut random, &types, 40);
    let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    std::fs::write(folder.join("generated.rs"), source).unwrap();
}
