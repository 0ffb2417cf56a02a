//! NVIDIA's instructions, a struct for each operation, and the enums of their modifiers.

#[macro_use]
mod target_groups;

// Arithmetic, comparison, logic and conversion
mod arithmetic;
mod bits;
mod compare;
mod convert;
mod float;
mod integer;
mod logic;
mod mixed;
mod mov;
pub use arithmetic::*;
pub use bits::*;
pub use compare::*;
pub use convert::*;
pub use float::*;
pub use integer::*;
pub use logic::*;
pub use mixed::*;
pub use mov::*;

// Control flow, stack, video and the rest
mod flow;
mod misc;
mod stack;
mod video;
pub use flow::*;
pub use misc::*;
pub use stack::*;
pub use video::*;

// Loads, stores, atomics and caches
mod atomic;
mod cache;
mod load_store;
pub use atomic::*;
pub use cache::*;
pub use load_store::*;

// Barriers, fences and warp collectives
mod barrier;
mod fence;
mod mbarrier;
mod warp;
pub use barrier::*;
pub use fence::*;
pub use mbarrier::*;
pub use warp::*;

// Asynchronous copies, multimem and fabric
mod async_copy;
mod fabric;
mod multimem;
mod tensor;
pub use async_copy::*;
pub use fabric::*;
pub use multimem::*;
pub use tensor::*;

// Textures and surfaces
mod surface;
mod texture;
pub use surface::*;
pub use texture::*;

// Matrices
mod matrix;
mod tcgen05;
pub use matrix::*;
pub use tcgen05::*;

// Modifiers that several families share
mod modifiers;
pub use modifiers::*;
