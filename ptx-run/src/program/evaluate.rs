//! One pure instruction on constants, for folding.

use ptx_instructions::{Code, Diagnostic, InstructionSet, Name, Operand, Type};

use super::decoder::{Decoder, Unsupported};
use super::meanings::Meanings;
use super::operands::{Element, Place, Slot};
use super::step::Action;
use crate::machine::registers::Rows;

/// How far a GPU's result is sure to equal ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quality {
    /// The manual defines every bit, apart from those of a NaN that it leaves open.
    Exact,
    /// The manual gives a bound, which ours keeps too.
    Approximate,
    /// The manual leaves the result open for these values, as for a division by zero.
    Unspecified,
}

/// What an instruction gives for some values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Each register that it writes with its bits, in the order written.
    pub results: Vec<(Name, u128)>,
    /// The carry flag, if it sets that.
    pub carry: Option<bool>,
    /// Whether a GPU gives the same.
    pub quality: Quality,
}

/// The registers of one thread, as the operands come to need them.
struct Values<'a> {
    rows: Rows,
    results: Vec<(Name, Element, u32)>,
    value_of: &'a dyn Fn(&Name) -> Option<u128>,
}

const CARRY: Slot = Slot(2);

impl Values<'_> {
    fn element(
        &mut self,
        operand: &Operand,
        ty: Type,
        is_read: bool,
        is_written: bool,
    ) -> Option<Element> {
        let (name, addend, selector) = match operand {
            Operand::Sink(_) => return Some(Element::new(Slot::SINK)),
            Operand::Constant(constant) => {
                let bits = constant.to_bits(ty)?;
                let high = (ty.bits() > 64).then(|| self.rows.push((bits >> 64) as u64));
                return Some(Element {
                    constant: Some(bits as u64),
                    high,
                    ..Element::new(self.rows.push(bits as u64))
                });
            }
            Operand::Not(inner) => {
                let element = self.element(&inner.operand, ty, true, false)?;
                self.rows[element.slot][0] ^= 1;
                return Some(element);
            }
            Operand::Minus(inner) => {
                return Some(Element {
                    is_negated: true,
                    ..self.element(&inner.operand, ty, true, false)?
                });
            }
            Operand::Name(name) => (name, 0, None),
            Operand::Offset(sum) => (&sum.base, sum.offset.to_bits(Type::B64)?, None),
            Operand::Component(part) if part.lane().is_none() => {
                (&part.register, 0, Some(part.selector.clone()))
            }
            _ => return None,
        };
        let value = if is_read { (self.value_of)(name)?.wrapping_add(addend) } else { 0 };
        let (slot, high) = (
            self.rows.push(value as u64),
            (ty.bits() > 64).then(|| self.rows.push((value >> 64) as u64)),
        );
        let element = Element { high, selector, ..Element::new(slot) };
        self.results.extend(is_written.then(|| (name.clone(), element.clone(), ty.bits())));
        Some(element)
    }
}

impl Meanings {
    /// Computes one instruction that goes from values to values. `value_of` gives the bits of each register that it
    /// reads. A result has the width of the instruction's type, even where a wider register may take it.
    ///
    /// ```
    /// use ptx_instructions::Instruction;
    /// use ptx_run::{Meanings, Quality};
    ///
    /// let div: Instruction = "div.s32 q, n, -2;".parse()?;
    /// let folded = Meanings::new().evaluate(&div, |name| (name == "n").then_some(7))?;
    /// assert_eq!((folded.results[0].1 as i32, folded.quality), (-3, Quality::Exact));
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// A source has no value, the instruction reads the carry flag or is not pure, or it is not implemented.
    pub fn evaluate<I: InstructionSet>(
        &self,
        instruction: &I,
        value_of: impl Fn(&Name) -> Option<u128>,
    ) -> Result<Evaluation, Diagnostic> {
        self.evaluate_with_carry(instruction, None, value_of)
    }

    /// The same with a value for the carry flag.
    ///
    /// # Errors
    /// As for [`evaluate`](Self::evaluate).
    pub fn evaluate_with_carry<I: InstructionSet>(
        &self,
        instruction: &I,
        carry: Option<bool>,
        value_of: impl Fn(&Name) -> Option<u128>,
    ) -> Result<Evaluation, Diagnostic> {
        let refusal = |Unsupported(reason)| {
            Diagnostic::error(
                Code::CannotRun,
                instruction.span(),
                format!("`{instruction}` cannot be evaluated: {reason}"),
            )
        };
        let mut rows = Rows::zeroed(2);
        rows.push(carry.unwrap_or(false).into());
        let mut values = Values { rows, results: Vec::new(), value_of: &value_of };
        let operands = instruction.operands().map(|argument| {
            let elements = match argument.operand() {
                Operand::Vector(vector) => &vector.elements[..],
                scalar => std::slice::from_ref(scalar),
            };
            let (ty, role) = (argument.ty().unwrap_or(Type::B64), argument.role());
            let elements =
                elements.iter().map(|each| values.element(each, ty, role.reads(), role.writes()));
            let place = elements.collect::<Option<_>>().map_or_else(
                || Place::Unsupported(format!("`{argument}` has no known value")),
                Place::Elements,
            );
            (argument, place)
        });
        let mut step = Decoder::new(operands.collect(), CARRY);
        let Action::Compute(compute) =
            self.decode(instruction.as_any(), &mut step).map_err(refusal)?.0
        else {
            return Err(refusal(Unsupported::new("it does more than compute a value")));
        };
        if carry.is_none() && step.reads.contains(&CARRY) {
            return Err(refusal(Unsupported::new("the carry flag has no known value")));
        }
        let is_unspecified = step.is_unspecified.as_ref().is_some_and(|test| test(&values.rows));
        compute(&mut values.rows, 1);
        let first = |slot: Slot| u128::from(values.rows[slot][0]);
        let results = values.results.iter().map(|(name, element, bits)| {
            (
                name.clone(),
                (first(element.slot) | element.high.map_or(0, first) << 64)
                    & u128::MAX >> 128_u32.saturating_sub(*bits),
            )
        });
        Ok(Evaluation {
            results: results.collect(),
            carry: step.writes.contains(&CARRY).then(|| first(CARRY) & 1 != 0),
            quality: if is_unspecified { Quality::Unspecified } else { step.quality },
        })
    }
}
