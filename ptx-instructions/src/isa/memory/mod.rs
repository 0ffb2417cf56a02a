//! Loads, stores, atomics, copies, textures and surfaces.

mod async_copy;
mod atomic;
mod cache;
mod fabric;
mod load_store;
mod multimem;
mod surface;
mod tensor;
mod texture;

pub use async_copy::*;
pub use atomic::*;
pub use cache::*;
pub use fabric::*;
pub use load_store::*;
pub use multimem::*;
pub use surface::*;
pub use tensor::*;
pub use texture::*;
