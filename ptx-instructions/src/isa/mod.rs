//! NVIDIA's instructions, a struct for each operation, and the enums of their modifiers.

// Arithmetic, comparison, logic and conversion

// Control flow, stack, video and the rest
mod flow;
pub use flow::*;

// Loads, stores, atomics and caches

// Barriers, fences and warp collectives

// Asynchronous copies, multimem and fabric

// Textures and surfaces

// Matrices

// Modifiers that several families share
mod modifiers;
pub use modifiers::*;
