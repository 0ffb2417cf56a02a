//! What the machine does for one instruction.

use ptx_instructions::Span;
use ptx_instructions::isa::Op;

use super::operands::Slot;
use crate::hazards::undefined::Spread;
use crate::machine::context::Warp;
use crate::machine::fault::Fault;
use crate::machine::registers::{Row, Rows};

pub(crate) type Compute = Box<dyn Fn(&mut Rows, u32) + Send + Sync>;
pub(crate) type Run = Box<dyn Fn(&mut Warp<'_>) -> Result<(), Fault> + Send + Sync>;
pub(crate) type Finish = Box<dyn Fn(&mut Warp<'_>, &Exchanged) + Send + Sync>;

pub(crate) struct Step {
    pub(crate) action: Action,
    /// The predicate, and whether it is negated.
    pub(crate) guard: Option<(Slot, bool)>,
    /// The sources that are no constants.
    pub(crate) reads: Box<[Slot]>,
    pub(crate) writes: Box<[Slot]>,
    /// What its addresses count from.
    pub(crate) bases: Box<[Slot]>,
    pub(crate) spread: Spread,
    /// Whether it may use the registers that an unfinished product owns.
    pub(crate) is_product: bool,
    /// Whether it only prepares an operand of the next step.
    pub(crate) is_preparation: bool,
    /// The position of its instruction among those of the module.
    pub(crate) instruction: u32,
    pub(crate) span: Span,
}

pub(crate) enum Action {
    /// From registers to registers, in these lanes.
    Compute(Compute),
    Run(Run),
    /// Runs once all threads of the warp are at this step.
    Together(Run),
    Exchange(Box<Exchange>),
    Barrier(Box<Barrier>),
    /// It holds the number of a label until the code is complete, and then a step.
    Branch(u32),
    Table(Slot, Box<[u32]>),
    Call(Box<Call>),
    Return,
    Exit,
    Unsupported(String),
}

/// A step that the lanes of a mask take together, though they may be at different copies of it.
pub(crate) struct Exchange {
    /// Steps with one key can meet.
    pub(crate) key: u64,
    /// Without it, the lanes that are at the step take part.
    pub(crate) members: Option<Slot>,
    pub(crate) value: Slot,
    pub(crate) finish: Finish,
}

/// The value of each lane that took part in an exchange.
pub(crate) struct Exchanged {
    pub(crate) values: Row,
    pub(crate) lanes: u32,
    /// The lanes whose value is undefined, and the step that such a value came from.
    pub(crate) undefined: u32,
    pub(crate) origin: u32,
}

pub(crate) struct Barrier {
    pub(crate) number: Slot,
    pub(crate) threads: Option<Slot>,
    pub(crate) waits: bool,
    pub(crate) is_aligned: bool,
    /// The operation, the result and the predicate of `bar.red`.
    pub(crate) reduction: Option<(Op, Slot, Slot)>,
}

pub(crate) struct Call {
    pub(crate) callee: Callee,
    pub(crate) arguments: Vec<Passed>,
    pub(crate) results: Vec<Passed>,
}

pub(crate) enum Callee {
    /// Its position among the functions of the code.
    Direct(usize),
    Pointer(Slot),
}

/// Where an argument or a result lies.
#[derive(Clone)]
pub(crate) enum Passed {
    /// With the bytes of each.
    Slots(Vec<Slot>, usize),
    /// In the frame that this slot points to. A size of 0 is that of the argument.
    Frame { frame: Slot, offset: u64, size: u64 },
}

impl Passed {
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Slots(slots, each) => (slots.len() * each) as u64,
            Self::Frame { size, .. } => *size,
        }
    }
}
