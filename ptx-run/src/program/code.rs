//! One kernel with all the functions that it can reach, ready to run.

use std::ops::Range;
use std::sync::Arc;

use ptx_instructions::LaunchBounds;
use ptx_instructions::ParameterLayout;
use rustc_hash::FxHashMap;

use super::operands::Slot;
use super::step::{Passed, Step};
use crate::machine::special::SpecialValue;
use crate::machine::system::SystemCall;
use crate::memory::windows::FIRST_OFFSET;

#[derive(Default)]
pub(crate) struct Code {
    pub(crate) name: String,
    /// Functions lie before their callers. The lanes with the lowest step run first, so a call ends before the
    /// lanes that made none go on.
    pub(crate) steps: Vec<Step>,
    /// The kernel is the first.
    pub(crate) functions: Vec<Function>,
    pub(crate) by_address: FxHashMap<u64, usize>,
    /// The step of each label.
    pub(crate) labels: Vec<u32>,
    pub(crate) slots: u32,
    pub(crate) constants: Vec<(Slot, u64)>,
    pub(crate) specials: Vec<(Slot, SpecialValue)>,
    /// The static variables, in the order of their addresses.
    pub(crate) shared: Vec<Variable>,
    pub(crate) dynamic_start: u64,
    /// As ptxas counts it, for the limits of a launch.
    pub(crate) static_shared: u64,
    pub(crate) params: Vec<ParameterLayout>,
    pub(crate) param_bytes: u64,
    pub(crate) bounds: LaunchBounds,
    /// The device whose addresses it holds.
    pub(crate) device: u64,
}

impl Code {
    /// The kernel's first step. Its steps are the last.
    pub(crate) fn start(&self) -> u32 {
        if let Body::Steps(first) = self.functions[0].body { first } else { 0 }
    }
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub(crate) bytes: Range<u64>,
    pub(crate) name: Arc<str>,
}

pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) body: Body,
    pub(crate) params: Vec<Passed>,
    pub(crate) returns: Vec<Passed>,
    /// The slot that points to its frame.
    pub(crate) frame: Slot,
    /// From the start of the frame.
    pub(crate) variables: Vec<Variable>,
    pub(crate) align: u64,
    /// The slots of its registers. A recursive call saves them.
    pub(crate) registers: Vec<Slot>,
    pub(crate) is_recursive: bool,
}

impl Function {
    /// Of its frame.
    pub(crate) fn size(&self) -> u64 {
        self.variables.last().map_or(0, |last| last.bytes.end)
    }

    /// Where its frame lies if it is the kernel.
    pub(crate) fn first_frame(&self) -> u64 {
        FIRST_OFFSET.next_multiple_of(self.align)
    }

    /// What a recursive call must keep.
    pub(crate) fn saved(&self) -> impl Iterator<Item = Slot> {
        self.registers.iter().copied().chain([self.frame])
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// Its first step.
    Steps(u32),
    System(SystemCall),
    Missing,
}
