//! What an `impl Execute` is written with.

use std::fmt;

use ptx_instructions::{Argument, Operand, OperandType};

use super::evaluate::Quality;
use super::operands::{Element, Place, Pointer, Slot};
use super::step::{Action, Call};
use crate::hazards::undefined::Spread;
use crate::machine::context::Warp;
use crate::machine::fault::Fault;
use crate::machine::registers::{Rows, map, map_each};
use crate::number::Scalar;

/// What [`Execute::execute`](crate::Execute::execute) gives, as do the methods of [`Decoder`] that end it.
pub type Meaning = std::result::Result<Described, Unsupported>;

/// The proof that an instruction has been described.
pub struct Described(pub(crate) Action);

/// Why an instruction cannot run.
#[derive(Clone, Debug)]
pub struct Unsupported(pub(crate) String);

impl Unsupported {
    /// One with this reason, such as "`.rs` is not implemented".
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    /// One for a modifier, or anything else that has no meaning yet.
    pub(crate) fn of<T>(what: impl fmt::Display) -> Result<T, Self> {
        Err(Self(format!("{what} is not implemented")))
    }
}

type Judgement = Box<dyn Fn(&Rows) -> bool>;

/// Turns the fields of one instruction into places in a warp, and takes the function that computes its results.
pub struct Decoder<'a> {
    operands: Vec<(Argument<'a>, Place)>,
    pub(super) call: Option<Result<Call, Unsupported>>,
    pub(crate) reads: Vec<Slot>,
    pub(crate) writes: Vec<Slot>,
    pub(super) bases: Vec<Slot>,
    pub(crate) spread: Spread,
    pub(crate) quality: Quality,
    pub(crate) is_product: bool,
    pub(super) is_unspecified: Option<Judgement>,
    /// The slot of the carry flag.
    pub(super) carry: Slot,
}

type Result<T, E = Unsupported> = std::result::Result<T, E>;

impl<'a> Decoder<'a> {
    pub(super) fn new(operands: Vec<(Argument<'a>, Place)>, carry: Slot) -> Self {
        let (reads, writes, spread, quality) =
            (Vec::new(), Vec::new(), Spread::Any, Quality::Exact);
        Self {
            operands,
            call: None,
            reads,
            writes,
            bases: Vec::new(),
            spread,
            quality,
            is_product: false,
            is_unspecified: None,
            carry,
        }
    }

    fn place(&self, field: &impl OperandType) -> Result<&Place> {
        match self.operands.iter().find(|(argument, _)| argument.is(field)) {
            Some((_, Place::Unsupported(reason))) => Err(Unsupported::new(reason)),
            Some((_, place)) => Ok(place),
            None => Err(Unsupported::new("its `Execute` names a field of another instruction")),
        }
    }

    pub(crate) fn elements(&self, field: &impl OperandType) -> Result<Vec<Element>> {
        match self.place(field)? {
            Place::Elements(elements) => Ok(elements.clone()),
            _ => Err(Unsupported::new("its `Execute` takes an address or a label for a value")),
        }
    }

    /// The slots of a source: one for each element of a vector, and two for 128 bits.
    ///
    /// # Errors
    /// The operand is no value, or is a special register that has none.
    pub fn inputs(&mut self, field: &impl OperandType) -> Result<Vec<Slot>> {
        let elements = self.elements(field)?;
        let slots = |each: &Element| [Some(each.slot), each.high].into_iter().flatten();
        self.reads.extend(elements.iter().filter(|each| each.constant.is_none()).flat_map(slots));
        Ok(elements.iter().flat_map(slots).collect())
    }

    /// The same for a destination.
    ///
    /// # Errors
    /// The operand is no value.
    pub fn outputs(&mut self, field: &impl OperandType) -> Result<Vec<Slot>> {
        let slots: Vec<_> = self
            .elements(field)?
            .iter()
            .flat_map(|each| [Some(each.slot), each.high])
            .flatten()
            .collect();
        self.writes.extend(slots.iter().filter(|slot| **slot != Slot::SINK));
        Ok(slots)
    }

    /// The slot of a scalar source. Of a wider register, it has the low 64 bits.
    ///
    /// # Errors
    /// As for [`inputs`](Self::inputs).
    pub fn input(&mut self, field: &impl OperandType) -> Result<Slot> {
        self.scalar(field)?;
        Ok(self.inputs(field)?[0])
    }

    /// The slot of a scalar destination.
    ///
    /// # Errors
    /// As for [`outputs`](Self::outputs).
    pub fn output(&mut self, field: &impl OperandType) -> Result<Slot> {
        if self.scalar(field)?.high.is_some() {
            return Unsupported::of("a register of 128 bits for a narrower result");
        }
        Ok(self.outputs(field)?[0])
    }

    pub(crate) fn scalar(&self, field: &impl OperandType) -> Result<Element> {
        let only = <[Element; 1]>::try_from(self.elements(field)?);
        only.map(|[only]| only).or_else(|_| Unsupported::of("a vector in the place of one value"))
    }

    /// The slot of an optional source, or one that holds 0.
    pub(crate) fn input_or_zero(&mut self, field: &Option<impl OperandType>) -> Result<Slot> {
        field.as_ref().map_or(Ok(Slot::ZERO), |field| self.input(field))
    }

    pub(crate) fn output_or_sink(&mut self, field: &Option<impl OperandType>) -> Result<Slot> {
        field.as_ref().map_or(Ok(Slot::SINK), |field| self.output(field))
    }

    /// The value of an operand that is a constant.
    ///
    /// # Errors
    /// It is none.
    pub fn constant(&self, field: &impl OperandType) -> Result<u64> {
        self.scalar(field)?
            .constant
            .map_or_else(|| Unsupported::of("a register in the place of a constant"), Ok)
    }

    /// An operand in brackets.
    ///
    /// # Errors
    /// It is none, or it points into a kind of memory that is not implemented.
    pub fn address(&mut self, field: &impl OperandType) -> Result<Pointer> {
        let &Place::Memory(pointer) = self.place(field)? else {
            return Err(Unsupported::new("its `Execute` takes a value for an address"));
        };
        self.bases.push(pointer.base);
        Ok(pointer)
    }

    /// The same for a variable or a generic address that stands without brackets of its own.
    pub(crate) fn bare_address(&mut self, field: &Operand) -> Result<Pointer> {
        let (base, variable) = (self.input(field)?, self.scalar(field)?.variable);
        Ok(variable.unwrap_or(Pointer {
            space: None,
            base,
            mask: u64::MAX,
            offset: 0,
            is_fixed: false,
        }))
    }

    pub(crate) fn labels(&self, field: &impl OperandType) -> Result<Vec<u32>> {
        match self.place(field)? {
            Place::Labels(labels) => Ok(labels.clone()),
            _ => Err(Unsupported::new("its `Execute` takes a value for a label")),
        }
    }

    /// The slot of the carry flag, as a source, a destination or both.
    pub(crate) fn carry(&mut self, is_read: bool, is_written: bool) -> (Slot, Slot) {
        self.reads.extend(is_read.then_some(self.carry));
        self.writes.extend(is_written.then_some(self.carry));
        (
            if is_read { self.carry } else { Slot::ZERO },
            if is_written { self.carry } else { Slot::SINK },
        )
    }

    /// Says that the manual gives only a bound for the result.
    pub fn approximate(&mut self) {
        self.quality = Quality::Approximate;
    }

    /// Says that the result is an address or an opaque value, which a GPU has its own of.
    pub(crate) fn depends_on_machine(&mut self) {
        self.quality = Quality::Unspecified;
    }

    /// Says for which values of these sources the manual leaves the result open.
    pub fn unspecified_if<const N: usize>(
        &mut self,
        sources: [Slot; N],
        test: impl Fn([u64; N]) -> bool + 'static,
    ) {
        self.is_unspecified = Some(Box::new(move |rows| test(sources.map(|slot| rows[slot][0]))));
    }

    /// Each thread computes its destinations from its sources, as bits. `compute` may be called with any values.
    pub fn map<const M: usize, const N: usize>(
        &mut self,
        destinations: [Slot; M],
        sources: [Slot; N],
        compute: impl Fn([u64; N]) -> [u64; M] + Send + Sync + 'static,
    ) -> Meaning {
        Ok(Described(Action::Compute(Box::new(move |rows, lanes| {
            map(rows, lanes, destinations, sources, &compute)
        }))))
    }

    /// `d = compute(sources)` on bits, one thread at a time, for what vector instructions would not speed up.
    pub(crate) fn each<const N: usize>(
        &mut self,
        d: &Operand,
        sources: [&Operand; N],
        compute: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
    ) -> Meaning {
        let (sources, d) = (self.slots(sources)?, self.output(d)?);
        self.each_of(d, sources, Box::new(compute))
    }

    pub(crate) fn each_of<const N: usize>(
        &mut self,
        d: Slot,
        sources: [Slot; N],
        compute: Box<dyn Fn([u64; N]) -> u64 + Send + Sync>,
    ) -> Meaning {
        Ok(Described(Action::Compute(Box::new(move |rows, lanes| {
            map_each(rows, lanes, d, sources, &*compute)
        }))))
    }

    pub(crate) fn slots<const N: usize>(&mut self, sources: [&Operand; N]) -> Result<[Slot; N]> {
        let mut slots = [Slot::ZERO; N];
        for (slot, source) in slots.iter_mut().zip(sources) {
            *slot = self.input(source)?;
        }
        Ok(slots)
    }

    /// `d = compute(a)`.
    ///
    /// # Errors
    /// An operand is no scalar.
    pub fn unary<A: Scalar, D: Scalar>(
        &mut self,
        d: &impl OperandType,
        a: &impl OperandType,
        compute: impl Fn(A) -> D + Send + Sync + 'static,
    ) -> Meaning {
        let (sources, d) = ([self.input(a)?], self.output(d)?);
        self.map([d], sources, move |[a]| [compute(A::from_bits(a)).to_bits()])
    }

    /// `d = compute(a, b)`.
    ///
    /// # Errors
    /// An operand is no scalar.
    pub fn binary<A: Scalar, B: Scalar, D: Scalar>(
        &mut self,
        d: &impl OperandType,
        [a, b]: [&impl OperandType; 2],
        compute: impl Fn(A, B) -> D + Send + Sync + 'static,
    ) -> Meaning {
        let (sources, d) = ([self.input(a)?, self.input(b)?], self.output(d)?);
        self.map([d], sources, move |[a, b]| [compute(A::from_bits(a), B::from_bits(b)).to_bits()])
    }

    /// `d = compute(a, b, c)`.
    ///
    /// # Errors
    /// An operand is no scalar.
    pub fn ternary<A: Scalar, B: Scalar, C: Scalar, D: Scalar>(
        &mut self,
        d: &impl OperandType,
        [a, b, c]: [&impl OperandType; 3],
        compute: impl Fn(A, B, C) -> D + Send + Sync + 'static,
    ) -> Meaning {
        let (sources, d) = ([self.input(a)?, self.input(b)?, self.input(c)?], self.output(d)?);
        self.map([d], sources, move |[a, b, c]| {
            [compute(A::from_bits(a), B::from_bits(b), C::from_bits(c)).to_bits()]
        })
    }

    /// Anything else, such as an access to memory. `run` gets the threads of a warp that are at the instruction.
    pub fn run(
        &mut self,
        run: impl Fn(&mut Warp<'_>) -> Result<(), Fault> + Send + Sync + 'static,
    ) -> Meaning {
        Ok(Described(Action::Run(Box::new(run))))
    }

    /// The same for an `.aligned` instruction: it runs once all threads of the warp are there.
    pub fn together(
        &mut self,
        run: impl Fn(&mut Warp<'_>) -> Result<(), Fault> + Send + Sync + 'static,
    ) -> Meaning {
        Ok(Described(Action::Together(Box::new(run))))
    }

    /// It changes nothing that a program can see, as a hint for a cache does.
    pub fn nothing(&mut self) -> Meaning {
        Ok(Described(Action::Compute(Box::new(|_, _| {}))))
    }

    /// The threads for which `is_taken` holds go to a label, and the others go on.
    ///
    /// # Errors
    /// The operand is no label.
    pub fn branch_if<const N: usize>(
        &mut self,
        label: &impl OperandType,
        sources: [Slot; N],
        is_taken: impl Fn([u64; N]) -> bool + Send + Sync + 'static,
    ) -> Meaning {
        let label = self.labels(label)?[0];
        self.run(move |warp| {
            sources.iter().try_for_each(|slot| warp.require_defined(*slot, "decides a branch"))?;
            let taken =
                warp.lanes().filter(|lane| is_taken(sources.map(|slot| warp.get(slot, *lane))));
            warp.divert(taken.fold(0, |lanes, lane| lanes | 1 << lane), label);
            Ok(())
        })
    }

    /// The call that the instruction's declaration describes.
    ///
    /// # Errors
    /// It is not declared with `flow call`.
    pub fn call(&mut self) -> Meaning {
        let call =
            self.call.take().ok_or_else(|| Unsupported::new("it is not declared as a call"))??;
        self.spread = Spread::Own;
        Ok(Described(Action::Call(Box::new(call))))
    }

    /// The thread ends.
    pub fn exit(&mut self) -> Meaning {
        Ok(Described(Action::Exit))
    }
}

impl fmt::Debug for Decoder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").finish_non_exhaustive()
    }
}

impl fmt::Debug for Described {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Described").finish_non_exhaustive()
    }
}
