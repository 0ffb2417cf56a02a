//! Where the state spaces lie among the generic addresses.

use ptx_instructions::Space;

/// Global allocations start here, and lie 64 GiB apart.
pub(crate) const GLOBAL: u64 = 0x2000_0000_0000;
pub(crate) const GLOBAL_STRIDE: u64 = 1 << 36;
/// Where Linux puts a program, its heap and its mappings. No made-up address is among these.
pub(crate) const HOST: std::ops::Range<u64> = 0x5000_0000_0000..1 << 48;
/// The address of a function is this, plus 16 times its position in the module.
pub(crate) const CODE: u64 = 0x0F00_0000_0000;

const SHARED: u64 = 0x1000_0000_0000;
const LOCAL: u64 = 0x1100_0000_0000;
const CONST: u64 = 0x1200_0000_0000;
const PARAM: u64 = 0x1300_0000_0000;
const SIZE: u64 = 1 << 32;

/// No state space has anything below this address, so that a null pointer faults.
pub(crate) const FIRST_OFFSET: u64 = 1024;
/// An address of shared memory has the rank of its block plus one from this bit on, or 0 for the thread's own block.
pub(crate) const RANK_SHIFT: u32 = 24;

/// Tensor memory has 128 lanes of 512 words.
pub(crate) const TENSOR_BYTES: u64 = 128 * 512 * 4;

/// What an address of this space needs added to be generic.
#[inline]
pub(crate) fn base(space: Space) -> u64 {
    match space.base() {
        Space::Shared => SHARED,
        Space::Local => LOCAL,
        Space::Const => CONST,
        Space::Param => PARAM,
        _ => 0,
    }
}

/// The space that a generic address points into.
#[inline]
pub(crate) fn space_of(generic: u64) -> Space {
    match generic & !(SIZE - 1) {
        SHARED => Space::SharedCluster,
        LOCAL => Space::Local,
        CONST => Space::Const,
        PARAM => Space::ParamEntry,
        _ => Space::Global,
    }
}
