//! A stand-in for `libcuda.so.1` over `ptx-run`. `ptx-tools exec` puts it in the driver's place.
//!
//! All work is done before its call returns, under one lock. Only `pointers` touches the caller's memory.

#![allow(non_snake_case, reason = "the names are those of cuda.h")]

/// Defines functions of the driver API, and a table of them. After `needs` stands what must hold before the body runs,
/// which is given the [`Driver`](state::Driver). Further names after `|` are versions with the same signature.
macro_rules! calls {
    ($(needs $need:ident: fn $($name:ident)|+ ($($parameters:tt)*) $driver:pat => $body:expr;)*) => {
        $(calls!(@each $need [$($name)+] ($($parameters)*) $driver => $body);)*

        pub(crate) fn find(name: &str) -> Option<*const ()> {
            match name {
                $($(stringify!($name) => Some($name as *const ()),)+)*
                _ => None,
            }
        }
    };
    (@each $need:ident [$($name:ident)+] $parameters:tt $driver:pat => $body:expr) => {
        $(calls!(@one $need $name $parameters $driver => $body);)+
    };
    (@one $need:ident $name:ident ($($parameter:ident: $ty:ty),*) $driver:pat => $body:expr) => {
        /// # Safety
        /// The arguments must be as NVIDIA's reference says.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $ty),*) -> u32 {
            crate::state::enter(stringify!($name), crate::state::Need::$need, &mut |$driver| $body)
        }
    };
}

mod contexts;
mod device;
mod errors;
mod launch;
mod lookup;
mod memory;
mod modules;
mod pointers;
mod refused;
mod state;
mod streams;
