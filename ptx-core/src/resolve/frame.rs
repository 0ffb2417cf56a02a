//! The memory and the registers that one call of a function has to itself.

use std::ptr::from_ref;

use rustc_hash::FxHashMap;

use super::resolution::Resolution;
use super::symbol::{Symbol, SymbolKind};
use crate::InstructionSet;
use crate::isa::Space;
use crate::tree::{Function, align_up};

/// The layout of a function's `.local` and `.param` variables, and a number for each of its registers.
///
/// The variables lie in one piece of memory, in the order of their declarations, and none overlaps another. Among them
/// are the parameters of a `.func`, and those that its body declares for calls. A kernel's own parameters are not: see
/// [`KernelFacts`](crate::KernelFacts). ptxas is free to choose another layout. Sizes saturate.
#[derive(Clone, Debug)]
pub struct Frame<'r> {
    variables: Vec<(Symbol<'r>, u64)>,
    /// The offset of each variable and the number of each register. A range stands for its members.
    starts: FxHashMap<Symbol<'r>, u64>,
    size: u64,
    align: u32,
    registers: u64,
}

impl<I: InstructionSet> Resolution<'_, I> {
    /// The frame of a function.
    ///
    /// ```
    /// let text = ".version 8.0 .target sm_80 .func f(.param .u8 a) { .reg .b32 r<4>; .local .u32 b[2]; ret; }";
    /// let module = ptx_instructions::parse(text)?;
    /// let (resolution, function) = (module.resolve(), module.functions().next().unwrap());
    /// let (frame, (_, names)) = (resolution.frame(function), resolution.statements(function).last().unwrap());
    /// assert_eq!((frame.offset(names.lookup("b").unwrap()), frame.size()), (Some(4), 12));
    /// assert_eq!((frame.register(names.lookup("r3").unwrap()), frame.register_count()), (Some(3), 4));
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    ///
    /// # Panics
    /// The function is not borrowed from the module that was resolved.
    pub fn frame(&self, function: &Function<I>) -> Frame<'_> {
        let start = self
            .functions
            .get(&from_ref(function).addr())
            .expect("the function belongs to the resolved module")
            .time;
        let later_places = &self.places[self.places.partition_point(|place| place.time <= start)..];
        let end = later_places.first().map_or(u32::MAX, |place| place.time);
        let later = &self.tables.entries
            [self.tables.entries.partition_point(|entry| entry.at.time < start)..];
        let own = later
            .iter()
            .take_while(|entry| entry.at.time < end)
            .map(|entry| Symbol { entry, member: None });
        let mut frame = Frame {
            variables: Vec::new(),
            starts: FxHashMap::default(),
            size: 0,
            align: 1,
            registers: 0,
        };
        for symbol in own.filter(|symbol| !symbol.is_module_scope()) {
            let count = u64::from(symbol.entry.count.unwrap_or(1));
            let is_launched = function.is_kernel() && symbol.kind() == SymbolKind::Parameter;
            match (symbol.like_space().map(Space::base), symbol.extent()) {
                (Some(Space::Reg), _) => {
                    frame.starts.insert(symbol, frame.registers);
                    frame.registers += count * u64::from(symbol.entry.lanes);
                }
                (Some(Space::Local | Space::Param), Some(extent)) if !is_launched => {
                    let offset = align_up(frame.size, extent.align);
                    frame.starts.insert(symbol, offset);
                    frame.variables.push((symbol, offset));
                    let before_last = count.saturating_sub(1).saturating_mul(stride(symbol));
                    frame.size = offset.saturating_add(before_last).saturating_add(extent.size());
                    frame.align = frame.align.max(extent.align);
                }
                _ => {}
            }
        }
        frame
    }
}

/// From one member of a range of variables to the next.
fn stride(symbol: Symbol<'_>) -> u64 {
    symbol.extent().map_or(0, |extent| align_up(extent.size(), extent.align))
}

impl<'r> Frame<'r> {
    /// Each variable and parameter with its offset. A range stands for its members.
    pub fn variables(&self) -> &[(Symbol<'r>, u64)] {
        &self.variables
    }

    /// The offset of a variable or a parameter, if it lies in this frame.
    pub fn offset(&self, symbol: Symbol<'r>) -> Option<u64> {
        self.place(symbol, stride(symbol)).filter(|_| !symbol.is_register())
    }

    /// The bytes that they take together.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The alignment that the start of the frame needs.
    pub fn align(&self) -> u32 {
        self.align
    }

    /// The number of a register that the function declares, used or not. A vector has one for each component, and
    /// this is that of its first.
    pub fn register(&self, symbol: Symbol<'r>) -> Option<u64> {
        self.place(symbol, symbol.entry.lanes.into()).filter(|_| symbol.is_register())
    }

    /// How many numbers there are. They start at 0, and have no gaps.
    pub fn register_count(&self) -> u64 {
        self.registers
    }

    fn place(&self, symbol: Symbol<'r>, stride: u64) -> Option<u64> {
        let start = self.starts.get(&symbol.range().unwrap_or(symbol))?;
        Some(start.saturating_add(stride.saturating_mul(symbol.member.unwrap_or(0).into())))
    }
}
