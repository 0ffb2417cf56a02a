//! The modifiers that recur across the ISA, apart from types. Values are only ever appended.

use ptx_macros::ptx;

use super::modifier::{Modifier, number_in};

/// A state space.
#[ptx(
    "{ .reg, .sreg, .const, .global, .local, .param{::entry, ::func}, .shared{::cta, ::cluster}, .tex }"
)]
#[non_exhaustive]
pub enum Space {}

impl Space {
    /// The space without its `::` qualifier: `.shared` for `.shared::cta`.
    #[must_use]
    pub fn base(self) -> Self {
        match self {
            Self::ParamEntry | Self::ParamFunc => Self::Param,
            Self::SharedCta | Self::SharedCluster => Self::Shared,
            other => other,
        }
    }
}

/// The memory ordering semantics of an access or a fence.
#[ptx("{ .weak, .volatile, .relaxed, .acquire, .release, .acq_rel, .sc }")]
#[non_exhaustive]
pub enum Sem {}

/// The threads that can observe the ordering of an access.
#[ptx("{ .cta, .cluster, .gpu, .sys }")]
#[non_exhaustive]
pub enum Scope {}

/// A rounding mode, to a float or (ending in `i`) to an integer.
#[ptx("{ .rn, .rz, .rm, .rp, .rna, .rs, .rni, .rzi, .rmi, .rpi }")]
#[non_exhaustive]
pub enum Rounding {}

/// A comparison operator.
#[ptx(
    "{ .eq, .ne, .lt, .le, .gt, .ge, .lo, .ls, .hi, .hs, .equ, .neu, .ltu, .leu, .gtu, .geu, .num, .nan }"
)]
#[non_exhaustive]
pub enum Comparison {}

/// The number of elements of a vector.
#[ptx("{ .v2, .v4, .v8 }")]
#[non_exhaustive]
pub enum VectorWidth {}

impl VectorWidth {
    /// The number of elements.
    pub fn elements(self) -> u32 {
        number_in(self.word()).unwrap_or(1)
    }
}
