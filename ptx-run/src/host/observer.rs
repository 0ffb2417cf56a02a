//! Watching a run.

use ptx_instructions::{Memory, Span};

use crate::machine::special::Thread;

/// What a profiler implements, for [`Device::observe`](crate::Device::observe).
pub trait Observer {
    /// Some threads of a warp have come to an instruction.
    fn step(&mut self, _event: &StepEvent) {}

    /// A thread has read or written memory. A vector gives an event for each element.
    fn memory(&mut self, _event: &MemoryEvent) {}
}

/// One instruction in one warp.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StepEvent {
    /// Its position among the module's `instructions()`.
    pub instruction: usize,
    /// Its place in the text.
    pub span: Span,
    /// The thread in lane 0.
    pub first: Thread,
    /// A bit for each lane that runs it. None is set if its guard is false in all.
    pub lanes: u32,
}

/// One access by one thread.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryEvent {
    /// As in [`StepEvent`].
    pub instruction: usize,
    /// The place of the instruction in the text.
    pub span: Span,
    /// Who makes it or starts it.
    pub thread: Thread,
    /// The state space that it goes to, also if its address was generic, or tensor memory.
    pub memory: Memory,
    /// Within that.
    pub address: u64,
    /// Its length.
    pub bytes: usize,
    /// An atomic update both reads and writes.
    pub reads: bool,
    /// Whether it writes.
    pub writes: bool,
}
