//! Calls, returns and each thread's stack.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use ptx_instructions::Code as ErrorCode;

use super::context::Warp;
use super::fault::Fault;
use super::lanes::{State, by_value, each_lane, first_lane};
use crate::memory::region::Region;
use crate::program::code::{Body, Code, Function};
use crate::program::layout::GAP;
use crate::program::step::{Action, Call, Callee, Passed};

/// Twice the local memory that CUDA gives a thread, since ours has gaps. Saved registers count too.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub(super) struct Stack {
    pub(super) memory: Region,
    /// The kernel's is the first.
    frames: Vec<Frame>,
    /// What `alloca` has given, and arrays that took the size of their argument.
    extras: Vec<Range<u64>>,
    top: u64,
    /// The registers of the outer calls of recursive functions, and whether each is undefined.
    saved: Vec<(u64, bool)>,
}

#[derive(Clone, Copy, Hash)]
struct Frame {
    function: usize,
    base: u64,
    /// The step of the call, and the top of the stack before it.
    call: u32,
    below: u64,
}

/// The bytes of an argument or a result, and whether each is undefined.
type Bytes = Vec<(u8, bool)>;

impl Stack {
    /// The steps of the calls that have not returned, from the innermost.
    pub(super) fn calls(&self) -> impl Iterator<Item = u32> {
        self.frames.iter().skip(1).rev().map(|frame| frame.call)
    }

    /// The variables of the frame that an address falls in, and all the extras.
    pub(super) fn variables<'a>(
        &'a self,
        code: &'a Code,
        address: u64,
    ) -> impl Iterator<Item = (Range<u64>, &'a str)> {
        let Frame { function, base, .. } =
            self.frames[self.frames.partition_point(|frame| frame.base <= address).max(1) - 1];
        let named = code.functions[function]
            .variables
            .iter()
            .map(move |each| (base + each.bytes.start..base + each.bytes.end, &*each.name));
        named.chain(self.extras.iter().rev().map(|bytes| (bytes.clone(), "alloca")))
    }

    /// Undefined bytes on top.
    fn reserve(
        &mut self,
        lane: usize,
        size: u64,
        align: u64,
        is_checked: bool,
    ) -> Result<u64, Fault> {
        let start = (self.top + GAP / 4).next_multiple_of(align);
        if start.saturating_add(size).saturating_add(8 * self.saved.len() as u64) > MOST_BYTES {
            let message = format!(
                "the stack would grow past its limit of {MOST_BYTES} bytes, {} calls deep",
                self.frames.len().saturating_sub(1)
            );
            return Err(Fault::new(ErrorCode::StackOverflow, lane, message));
        }
        self.top = start + size;
        self.memory.renew(start as usize..self.top as usize, is_checked);
        Ok(start)
    }

    fn cut(&mut self, top: u64) {
        self.top = top;
        self.extras.truncate(self.extras.partition_point(|bytes| bytes.start < top));
    }
}

impl Hash for Stack {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.frames, &self.saved).hash(state);
        (0..self.top as usize / 4).for_each(|word| self.memory.load(4 * word, 4).hash(state));
    }
}

impl Warp<'_> {
    /// Gives each lane the frame of the kernel, if it has none yet.
    pub(super) fn need_stacks(&mut self) -> Result<(), Fault> {
        if !self.state.stacks.is_empty() {
            return Ok(());
        }
        let kernel = &self.grid.code.functions[0];
        let stack = |lane: usize| {
            let mut stack = Stack { top: kernel.first_frame() - GAP / 4, ..Stack::default() };
            let base = stack.reserve(
                lane,
                if self.state.live >> lane & 1 != 0 { kernel.size() } else { 0 },
                1,
                self.is_checked(),
            )?;
            stack.frames.push(Frame { function: 0, base, call: 0, below: 0 });
            Ok(stack)
        };
        self.state.stacks = (0..32 - self.state.live.leading_zeros() as usize)
            .map(stack)
            .collect::<Result<_, _>>()?;
        Ok(())
    }

    pub(crate) fn stack_top(&mut self, lane: usize) -> Result<u64, Fault> {
        self.need_stacks()?;
        Ok(self.state.stacks[lane].top)
    }

    pub(crate) fn alloca(&mut self, lane: usize, size: u64, align: u64) -> Result<u64, Fault> {
        self.need_stacks()?;
        let stack = &mut self.state.stacks[lane];
        let start = stack.reserve(lane, size, align, self.grid.is_checked)?;
        stack.extras.push(start..start + size);
        Ok(start)
    }

    pub(crate) fn restore_stack(&mut self, lane: usize, top: u64) -> Result<(), Fault> {
        let highest = self.stack_top(lane)?;
        let stack = &mut self.state.stacks[lane];
        let lowest = stack
            .frames
            .last()
            .map_or(0, |frame| frame.base + self.grid.code.functions[frame.function].size());
        if !(lowest..=highest).contains(&top) {
            return Err(Fault::new(
                ErrorCode::OutOfBounds,
                lane,
                format!("{top:#x} is no place that `stacksave` gave in this call"),
            ));
        }
        stack.cut(top);
        Ok(())
    }

    fn fetch(&self, lane: usize, passed: &Passed) -> Bytes {
        match passed {
            Passed::Slots(slots, each) => {
                let bytes = |slot: &_| {
                    self.get(*slot, lane)
                        .to_le_bytes()
                        .map(|byte| (byte, self.state.registers.undefined(*slot) >> lane & 1 != 0))
                };
                slots.iter().flat_map(|slot| bytes(slot).into_iter().take(*each)).collect()
            }
            Passed::Frame { frame, offset, size } => {
                let (memory, start) =
                    (&self.state.stacks[lane].memory, (self.get(*frame, lane) + offset) as usize);
                (start..start + *size as usize)
                    .map(|at| (memory.load(at, 1) as u8, memory.is_undefined(at, 1)))
                    .collect()
            }
        }
    }

    fn deliver(&mut self, lane: usize, passed: &Passed, bytes: &[(u8, bool)]) {
        match passed {
            Passed::Slots(slots, each) => {
                for (slot, bytes) in slots.iter().zip(bytes.chunks((*each).max(1))) {
                    self.set(*slot, lane, value_of(bytes));
                    self.state.registers.mark(
                        *slot,
                        1 << lane,
                        u32::from(bytes.iter().all(|byte| byte.1)) << lane,
                        self.pc,
                    );
                }
            }
            Passed::Frame { frame, offset, size } => {
                let (start, stack) = (self.get(*frame, lane) + offset, &self.state.stacks[lane]);
                let end = if *size == 0 { stack.top } else { start + size };
                for (at, (byte, is_undefined)) in (start as usize..end as usize).zip(bytes) {
                    stack.memory.store(at, 1, (*byte).into());
                    stack.memory.mark(at, 1, !is_undefined);
                }
            }
        }
    }

    pub(super) fn call(&mut self, call: &Call) -> Result<(), Fault> {
        self.need_stacks()?;
        let pointer = match call.callee {
            Callee::Direct(function) => return self.enter(call, function, self.active),
            Callee::Pointer(pointer) => pointer,
        };
        self.require_defined(pointer, "is the function to call")?;
        let (code, row) = (self.grid.code, *self.row(pointer));
        let are_alike = |actual: &[Passed], formal: &[Passed]| {
            actual.len() == formal.len()
                && actual
                    .iter()
                    .zip(formal)
                    .all(|(actual, formal)| [0, actual.size()].contains(&formal.size()))
        };
        for (address, lanes) in by_value(self.active, |lane| row[lane]) {
            let fault = |code, message: String| Err(Fault::new(code, first_lane(lanes), message));
            match code
                .by_address
                .get(&address)
                .filter(|position| **position != 0)
                .map(|position| (*position, &code.functions[*position]))
            {
                None => {
                    return fault(
                        ErrorCode::OutOfBounds,
                        format!(
                            "this calls {address:#x}, which is the address of no function that it can call"
                        ),
                    );
                }
                Some((_, function @ Function { body: Body::Steps(_), .. }))
                    if !are_alike(&call.arguments, &function.params)
                        || !are_alike(&call.results, &function.returns) =>
                {
                    return fault(
                        ErrorCode::Trap,
                        format!(
                            "this calls {}, whose parameters are not those of the prototype",
                            function.name
                        ),
                    );
                }
                Some((position, _)) => self.enter(call, position, lanes)?,
            }
        }
        Ok(())
    }

    fn enter(&mut self, call: &Call, position: usize, lanes: u32) -> Result<(), Fault> {
        let (function, is_checked) = (&self.grid.code.functions[position], self.is_checked());
        for lane in each_lane(lanes) {
            let arguments: Vec<Bytes> =
                call.arguments.iter().map(|each| self.fetch(lane, each)).collect();
            match function.body {
                Body::Missing => {
                    return Err(Fault::new(
                        ErrorCode::CannotRun,
                        lane,
                        format!("this module does not define {}", function.name),
                    ));
                }
                Body::System(system) => {
                    let values = std::array::from_fn(|at| {
                        arguments.get(at).map_or(0, |bytes| value_of(bytes))
                    });
                    let result = self
                        .only(1 << lane, |warp| warp.system_call(system, values))?
                        .to_le_bytes()
                        .map(|byte| (byte, false));
                    call.results.iter().for_each(|place| self.deliver(lane, place, &result));
                    continue;
                }
                Body::Steps(_) => {}
            }
            let (registers, stack) = (&mut self.state.registers, &mut self.state.stacks[lane]);
            if function.is_recursive {
                stack.saved.extend(function.saved().map(|slot| {
                    (registers.rows[slot][lane], registers.undefined(slot) >> lane & 1 != 0)
                }));
            }
            let is_open =
                |(place, _): &(&Passed, &Bytes)| matches!(place, Passed::Frame { size: 0, .. });
            let open = function
                .params
                .iter()
                .zip(&arguments)
                .find(is_open)
                .map_or(0, |(_, bytes)| bytes.len() as u64);
            let (below, base) = (
                stack.top,
                stack.reserve(lane, function.size() + open, function.align, is_checked)?,
            );
            stack.extras.extend((open > 0).then_some(stack.top - open..stack.top));
            stack.frames.push(Frame { function: position, base, call: self.pc, below });
            registers.rows[function.frame][lane] = base;
            if is_checked {
                function.registers.iter().for_each(|slot| registers.forget(*slot, 1 << lane));
            }
            function
                .params
                .iter()
                .zip(&arguments)
                .for_each(|(place, bytes)| self.deliver(lane, place, bytes));
        }
        let target = if let Body::Steps(first) = function.body { first } else { self.pc + 1 };
        // A call goes back in the code, but is a loop only if it is recursive.
        let state = if function.is_recursive { self.jump(lanes, 0) } else { State::Ready };
        self.state.groups.place(state, target, lanes);
        Ok(())
    }

    pub(super) fn return_to_callers(&mut self) -> Result<(), Fault> {
        if self.pc >= self.grid.code.start() {
            return self.exit(self.active);
        }
        for lane in self.lanes() {
            let frame = self.state.stacks[lane]
                .frames
                .pop()
                .expect("a function runs only when it is called");
            let function = &self.grid.code.functions[frame.function];
            let results: Vec<Bytes> =
                function.returns.iter().map(|each| self.fetch(lane, each)).collect();
            let (registers, stack) = (&mut self.state.registers, &mut self.state.stacks[lane]);
            stack.cut(frame.below);
            if function.is_recursive {
                let saved = stack.saved.drain(stack.saved.len() - function.saved().count()..);
                for (slot, (value, is_undefined)) in function.saved().zip(saved) {
                    registers.rows[slot][lane] = value;
                    registers.mark(slot, 1 << lane, u32::from(is_undefined) << lane, frame.call);
                }
            }
            if let Action::Call(call) = self.action_at(frame.call) {
                call.results
                    .iter()
                    .zip(&results)
                    .for_each(|(place, bytes)| self.deliver(lane, place, bytes));
            }
            self.state.groups.place(State::Ready, frame.call + 1, 1 << lane);
        }
        Ok(())
    }
}

fn value_of(bytes: &[(u8, bool)]) -> u64 {
    bytes.iter().take(8).rev().fold(0, |value, (byte, _)| value << 8 | u64::from(*byte))
}
