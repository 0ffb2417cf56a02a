//! Buffers, and the other values that a kernel is given.

use ptx_instructions::{Diagnostic, ParameterLayout};

use super::launch::bad_launch;
use super::tensor_map::TensorMap;
use crate::program::load::Kernel;

/// Some bytes of a device's memory. A copy names the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    address: u64,
    size: u64,
}

impl Buffer {
    /// The bytes from this address on, which may be a part of an allocation.
    pub fn new(address: u64, size: u64) -> Self {
        Self { address, size }
    }

    /// The generic address of its start, as a kernel takes it.
    pub fn address(self) -> u64 {
        self.address
    }

    /// In bytes.
    pub fn size(self) -> u64 {
        self.size
    }
}

/// One argument of a launch. `into()` makes it from a number, a [`Buffer`], a [`TensorMap`] or the bytes of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    bytes: Vec<u8>,
    /// `None` for plain bytes.
    is_float: Option<bool>,
}

macro_rules! numbers {
    ($is_float:literal: $($ty:ty)*) => {$(
        impl From<$ty> for Value {
            fn from(number: $ty) -> Self {
                Self { bytes: number.to_le_bytes().into(), is_float: Some($is_float) }
            }
        }
    )*};
}

numbers!(false: u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);
numbers!(true: f32 f64);

impl From<Buffer> for Value {
    fn from(buffer: Buffer) -> Self {
        buffer.address.into()
    }
}

impl From<&[u8]> for Value {
    fn from(bytes: &[u8]) -> Self {
        Self { bytes: bytes.into(), is_float: None }
    }
}

impl From<TensorMap> for Value {
    fn from(map: TensorMap) -> Self {
        map.to_bytes()[..].into()
    }
}

impl Value {
    fn suits(&self, layout: &ParameterLayout) -> bool {
        let ty = layout.parameter.storage.ty.like();
        let is_other_kind =
            |is_float| if is_float { ty.is_integer() } else { ty.is_float() && ty.bits() > 16 };
        self.bytes.len() as u64 == layout.size && !self.is_float.is_some_and(is_other_kind)
    }
}

impl Kernel {
    /// Its parameters for people, a line for each.
    pub fn signature(&self) -> String {
        let line = |(position, layout): (usize, &ParameterLayout)| {
            format!("\n  {position}: {}", layout.parameter)
        };
        let lines: String = self.params().iter().enumerate().map(line).collect();
        format!(
            "{} takes {}",
            self.name(),
            if lines.is_empty() { "no arguments".to_owned() } else { format!("these:{lines}") }
        )
    }

    /// The buffer of parameters that holds these arguments.
    pub(super) fn pack(&self, arguments: &[Value]) -> Result<Vec<u8>, Diagnostic> {
        let wrong = |message: String| bad_launch(message).with_help(self.signature());
        if arguments.len() != self.params().len() {
            return Err(wrong(format!(
                "the number of arguments is {}, and that of parameters {}",
                arguments.len(),
                self.params().len()
            )));
        }
        let mut bytes = vec![0; self.0.param_bytes as usize];
        for (position, (value, layout)) in arguments.iter().zip(self.params()).enumerate() {
            if !value.suits(layout) {
                let kind = value
                    .is_float
                    .map_or("a struct", |is_float| if is_float { "a float" } else { "an integer" });
                let ty = layout.parameter.storage.ty.word();
                return Err(wrong(format!(
                    "argument {position} is {kind} of {} bytes, but its parameter has {} bytes of {ty}",
                    value.bytes.len(),
                    layout.size
                )));
            }
            bytes[layout.offset as usize..][..value.bytes.len()].copy_from_slice(&value.bytes);
        }
        Ok(bytes)
    }
}
