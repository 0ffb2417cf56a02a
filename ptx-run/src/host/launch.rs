//! The shape of a launch, its limits, and how it is run.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use ptx_instructions::{Code as ErrorCode, Diagnostic, Span};

use crate::program::code::Code;

/// The shared memory of a block on the largest GPUs.
const MOST_SHARED: u64 = 227 << 10;

/// A size in x, y and z. `into()` makes it from one number, or from an array of up to three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dimensions(pub [u32; 3]);

impl Dimensions {
    /// The product of the three.
    pub fn count(self) -> u64 {
        self.0.iter().fold(1, |count, each| count.saturating_mul((*each).into()))
    }
}

impl From<u32> for Dimensions {
    fn from(x: u32) -> Self {
        Self([x, 1, 1])
    }
}

impl From<[u32; 2]> for Dimensions {
    fn from([x, y]: [u32; 2]) -> Self {
        Self([x, y, 1])
    }
}

impl From<[u32; 3]> for Dimensions {
    fn from(all: [u32; 3]) -> Self {
        Self(all)
    }
}

impl fmt::Display for Dimensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {} x {}", self.0[0], self.0[1], self.0[2])
    }
}

/// How many threads run a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    /// In blocks, also with clusters.
    pub grid: Dimensions,
    /// In threads.
    pub block: Dimensions,
    /// In blocks. Without it, the kernel's `.reqnctapercluster` holds.
    pub cluster: Option<Dimensions>,
    /// The bytes of dynamic shared memory.
    pub shared: u64,
}

pub(crate) fn bad_launch(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(ErrorCode::BadLaunch, Span::default(), message)
}

impl Launch {
    /// One without clusters or dynamic shared memory.
    pub fn new(grid: impl Into<Dimensions>, block: impl Into<Dimensions>) -> Self {
        Self { grid: grid.into(), block: block.into(), cluster: None, shared: 0 }
    }

    /// The same in clusters of this shape.
    #[must_use]
    pub fn cluster(self, shape: impl Into<Dimensions>) -> Self {
        Self { cluster: Some(shape.into()), ..self }
    }

    /// The same with this many bytes of dynamic shared memory.
    #[must_use]
    pub fn shared(self, bytes: u64) -> Self {
        Self { shared: bytes, ..self }
    }

    /// The launch with the kernel's own shape of cluster, if CUDA would take it.
    pub(super) fn checked(self, code: &Code) -> Result<Self, Diagnostic> {
        let (Self { grid, block, shared, .. }, bounds) = (self, &code.bounds);
        let [most_threads, required_threads, required_cluster] =
            [bounds.max_threads, bounds.required_threads, bounds.cluster_shape]
                .map(|shape| shape.map(Dimensions));
        let cluster = self.cluster.or(required_cluster);
        let (shape, ranks) =
            (cluster.unwrap_or(1.into()), bounds.max_cluster_rank.map_or(16, |most| most.min(16)));
        let is_within = |shape: Dimensions, most: [u32; 3]| {
            shape.0.iter().zip(most).all(|(size, most)| (1..=most).contains(size))
        };
        Err(bad_launch(if !is_within(block, [1024, 1024, 64]) || block.count() > 1024 {
            format!("a block has 1 to 1024 threads, and at most 64 in z, so it cannot be {block}")
        } else if !is_within(grid, [i32::MAX as u32, 65535, 65535])
            || grid.count() > u32::MAX.into()
        {
            format!(
                "a grid has 1 to 2147483647 blocks in x, up to 65535 in y and z, and fewer than 2^32 in all, so it cannot be {grid}"
            )
        } else if let Some(required) = required_threads.filter(|required| *required != block) {
            format!("the kernel's .reqntid asks for blocks of {required}, not {block}")
        } else if let Some(most) = most_threads.filter(|most| most.count() < block.count()) {
            format!(
                "the kernel's .maxntid allows {} threads in a block, not {}",
                most.count(),
                block.count()
            )
        } else if let Some(required) = required_cluster.filter(|required| *required != shape) {
            format!("the kernel's .reqnctapercluster asks for clusters of {required}, not {shape}")
        } else if bounds.explicit_cluster && cluster.is_none() {
            "the kernel has .explicitcluster, so the launch must give the shape of a cluster"
                .to_owned()
        } else if !(1..=ranks.into()).contains(&shape.count()) {
            format!("a cluster of this kernel has 1 to {ranks} blocks, so it cannot be {shape}")
        } else if grid.0.iter().zip(shape.0).any(|(blocks, each)| blocks % each != 0) {
            format!("a grid of {grid} blocks cannot be cut into clusters of {shape}")
        } else if code.static_shared.saturating_add(shared) > MOST_SHARED
            || code.dynamic_start > 1 << 23
        {
            format!(
                "a block has at most {MOST_SHARED} bytes of shared memory, not {} static and {shared} dynamic",
                code.static_shared
            )
        } else {
            return Ok(Self { cluster, ..self });
        }))
    }
}

/// How a [`Device`](crate::Device) runs its kernels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Whether to look for races and undefined values, which is the default. The other faults are always found.
    pub checks: bool,
    /// How many threads of the host run blocks. The default, 0, takes all cores for a large grid.
    pub threads: usize,
    /// After this long, a launch ends with the place where it was.
    pub timeout: Option<Duration>,
    /// Whether the warps of a block take their turns from the last to the first, as a second schedule to try.
    pub backwards: bool,
    /// Counts the blocks that have ended, for another thread to show.
    pub progress: Option<Arc<AtomicU64>>,
}

impl Default for Options {
    fn default() -> Self {
        Self { checks: true, threads: 0, timeout: None, backwards: false, progress: None }
    }
}
