//! Runs PTX kernels on the CPU, and finds the bugs that ptxas accepts.
//!
//! ```
//! use ptx_run::{Device, Launch};
//!
//! let module = ptx_instructions::parse(
//!     ".version 8.0 .target sm_80 .address_size 64
//!      .entry count(.param .u64 out) { .reg .u64 p; ld.param.u64 p, [out]; red.global.add.u32 [p], 1; }",
//! )?;
//! let mut device = Device::new();
//! let program = device.load(module)?;
//! let out = device.upload(&[0_u32])?;
//! device.launch(&program.kernel("count")?, Launch::new(3, 64), &[out.into()])?;
//! assert_eq!(device.read::<u32>(out)?, [192]);
//! # Ok::<(), ptx_instructions::Diagnostic>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Run a kernel | [`Device`] |
//! | Say what a vendor's instruction computes | [`Execute`], [`Meanings`] |
//! | Fold one instruction on constants | [`Meanings::evaluate`] |
//! | Watch each step and each access | [`Observer`] |
//!
//! The manual of `ptx-instructions` has a page on running, and one on hazards.

#![deny(missing_docs)]

mod hazards;
mod host;
mod instructions;
mod machine;
mod memory;
mod number;
mod program;

pub use host::arguments::{Buffer, Value};
pub use host::device::Device;
pub use host::launch::{Dimensions, Launch, Options};
pub use host::observer::{MemoryEvent, Observer, StepEvent};
pub use host::tensor_map::{Swizzle, TensorMap};
pub use machine::context::Warp;
pub use machine::fault::Fault;
pub use machine::special::Thread;
pub use number::Scalar;
pub use program::decoder::{Decoder, Described, Meaning, Unsupported};
pub use program::evaluate::{Evaluation, Quality};
pub use program::load::{Kernel, Program};
pub use program::meanings::{Execute, Meanings};
pub use program::operands::{Pointer, Slot};
