//! What a program on the host holds and calls.

pub(crate) mod arguments;
pub(crate) mod device;
pub(crate) mod launch;
pub(crate) mod observer;
pub(crate) mod tensor_map;
