//! Loads, stores and copies.

mod async_copy;
mod atomic;
mod load_store;
mod tensor;

pub(super) use atomic::Update;

files!(async_copy atomic load_store tensor);
