//! What a module says of itself: its faults, its names, its requirements and its kernels.
//!
//! Start at [`Module::check`](crate::Module::check), [`Module::resolve`](crate::Module::resolve) or
//! [`Module::kernel_facts`](crate::Module::kernel_facts).

pub use crate::check::{Feature, Requirements};
pub use crate::diagnostic::{Code, Diagnostic, Fix, Severity};
pub use crate::isa::{Target, TargetOption, Version};
pub use crate::kernel::{KernelFacts, LaunchBounds, ParameterLayout};
pub use crate::resolve::{
    Names, Occurrence, Reference, References, Resolution, Symbol, SymbolKind, Usage,
};
