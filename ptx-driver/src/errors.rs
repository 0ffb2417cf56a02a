//! The values of `CUresult` that this library gives.

use std::ffi::{CStr, c_char};

use ptx_instructions::{Code, Diagnostic};

use crate::pointers::Out;

pub(crate) type Outcome<T = ()> = Result<T, Error>;

macro_rules! errors {
    ($($variant:ident $number:literal $name:literal $text:literal)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Error {
            $($variant = $number,)*
        }

        const WORDS: &[(u32, &CStr, &CStr)] = &[(0, c"CUDA_SUCCESS", c"no error"), $(($number, $name, $text)),*];
    };
}

errors! {
    InvalidValue 1 c"CUDA_ERROR_INVALID_VALUE" c"invalid argument"
    OutOfMemory 2 c"CUDA_ERROR_OUT_OF_MEMORY" c"out of memory"
    NotInitialized 3 c"CUDA_ERROR_NOT_INITIALIZED" c"initialization error"
    InvalidDevice 101 c"CUDA_ERROR_INVALID_DEVICE" c"invalid device ordinal"
    InvalidImage 200 c"CUDA_ERROR_INVALID_IMAGE" c"device kernel image is invalid"
    InvalidContext 201 c"CUDA_ERROR_INVALID_CONTEXT" c"invalid device context"
    NoBinary 209 c"CUDA_ERROR_NO_BINARY_FOR_GPU" c"no kernel image is available for execution on the device"
    InvalidPtx 218 c"CUDA_ERROR_INVALID_PTX" c"a PTX JIT compilation failed"
    FileNotFound 301 c"CUDA_ERROR_FILE_NOT_FOUND" c"file not found"
    InvalidHandle 400 c"CUDA_ERROR_INVALID_HANDLE" c"invalid resource handle"
    NotFound 500 c"CUDA_ERROR_NOT_FOUND" c"named symbol not found"
    IllegalAddress 700 c"CUDA_ERROR_ILLEGAL_ADDRESS" c"an illegal memory access was encountered"
    Timeout 702 c"CUDA_ERROR_LAUNCH_TIMEOUT" c"the launch timed out and was terminated"
    ContextDestroyed 709 c"CUDA_ERROR_CONTEXT_IS_DESTROYED" c"context is destroyed"
    Stack 714 c"CUDA_ERROR_HARDWARE_STACK_ERROR" c"hardware stack error"
    Misaligned 716 c"CUDA_ERROR_MISALIGNED_ADDRESS" c"misaligned address"
    LaunchFailed 719 c"CUDA_ERROR_LAUNCH_FAILED" c"unspecified launch failure"
    CooperationTooLarge 720 c"CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE" c"too many blocks in cooperative launch"
    InvalidClusterSize 912 c"CUDA_ERROR_INVALID_CLUSTER_SIZE" c"a kernel launch error has occurred due to cluster misconfiguration"
    NotSupported 801 c"CUDA_ERROR_NOT_SUPPORTED" c"operation not supported"
    Unknown 999 c"CUDA_ERROR_UNKNOWN" c"unknown error"
}

impl Error {
    pub(crate) fn of_launch(fault: &Diagnostic) -> Self {
        match fault.kind() {
            Code::BadLaunch => Self::InvalidValue,
            Code::OutOfBounds => Self::IllegalAddress,
            Code::Misaligned => Self::Misaligned,
            Code::Deadlock | Code::Stopped => Self::Timeout,
            Code::StackOverflow => Self::Stack,
            Code::CannotRun => Self::NotSupported,
            _ => Self::LaunchFailed,
        }
    }
}

pub(crate) fn require(holds: bool) -> Outcome {
    holds.then_some(()).ok_or(Error::InvalidValue)
}

fn word(error: u32, out: Out<*const c_char>, is_name: bool) -> Outcome {
    let found = WORDS.iter().find(|(number, ..)| *number == error);
    out.put(
        found
            .map_or(std::ptr::null(), |(_, name, text)| if is_name { name } else { text }.as_ptr()),
    )?;
    require(found.is_some())
}

calls! {
    needs Nothing: fn cuGetErrorName(error: u32, out: Out<*const c_char>) _ => word(error, out, true);
    needs Nothing: fn cuGetErrorString(error: u32, out: Out<*const c_char>) _ => word(error, out, false);
}
