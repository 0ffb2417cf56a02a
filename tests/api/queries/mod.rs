//! What an instruction tells about itself.

pub mod analysis;
pub mod effects;
pub mod memory_rules;
pub mod resolved;
pub mod roles;
