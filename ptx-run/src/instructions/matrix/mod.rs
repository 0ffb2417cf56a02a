//! Matrices. A product is summed in 64 bits and rounded once, since the manual leaves its precision open.

mod descriptor;
mod fragment;
mod mma;
mod movement;
mod tcgen05;
mod tensor_memory;
mod wgmma;

files!(mma movement tcgen05 tensor_memory wgmma);
