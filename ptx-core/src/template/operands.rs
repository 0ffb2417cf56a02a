//! The operands of an instruction with holes, laid into the places of one form.

use super::holes::{Hole, Holes};
use crate::declaration::matched::Sources;
use crate::declaration::operand_type::Stored;
use crate::declaration::table::{Declaration, Holds, Keyword, Shape, Values};
use crate::declaration::{Arg, Declared, Flow, Punctuation};
use crate::matcher::{Form, Misfit, Place};
use crate::resolve::Names;
use crate::text::{Span, Spanned};
use crate::tree::Operand;

/// An instruction that shows only the operands of which all is known. The checker passes over the others, and a
/// rule that asks about one is not broken.
pub(crate) struct PartialInstruction {
    declaration: &'static Declaration,
    values: Values,
    present: u32,
    sources: Sources,
    span: Span,
    /// For each place.
    known: Vec<Option<Operand>>,
}

impl Declared for PartialInstruction {
    fn declaration(&self) -> &'static Declaration {
        self.declaration
    }

    fn whole_span(&self) -> Span {
        self.span
    }

    fn describe(&self, values: &mut Values) -> u32 {
        *values = self.values;
        self.present
    }

    fn operand(&self, field: u8) -> Option<&dyn Stored> {
        Some(self.known.get(usize::from(self.sources[usize::from(field)]))?.as_ref()?)
    }
}

impl Holes<'_> {
    /// The operand of each place, or `None` where a hole is all of it. There are none if the operands are too many,
    /// too few or grouped otherwise.
    pub(crate) fn align<'a>(
        &self,
        form: &Form,
        args: &'a [Arg],
    ) -> Option<Vec<Option<&'a Operand>>> {
        let groups = Vec::from_iter(form.places.chunk_by(|a, b| a.position.arg == b.position.arg));
        let (wanted, mut written) = (
            operands(&groups, |places| places[0].punctuation),
            operands(args, |arg| arg.punctuation),
        );
        let is = |hole: Hole, args: &[Arg]| matches!(args, [only] if self.exactly(&only.operand) == Some(hole));
        // Between the first list and the last, nothing is known of the positions.
        if let Some(first) = written.iter().position(|args| is(Hole::List, args)) {
            let last = written.iter().rposition(|args| is(Hole::List, args))?;
            let spliced = wanted.len().checked_sub(written.len() - (last + 1 - first))?;
            written.splice(first..=last, vec![written[first]; spliced]);
        }
        (wanted.len() == written.len()).then_some(())?;
        let mut aligned = Vec::new();
        for (groups, args) in wanted.into_iter().zip(written) {
            if is(Hole::Any, args) || is(Hole::List, args) {
                aligned.extend(groups.iter().flat_map(|places| *places).map(|_| None));
                continue;
            }
            groups
                .iter()
                .map(|places| places[0].punctuation)
                .eq(args.iter().map(|arg| arg.punctuation))
                .then_some(())?;
            for (place, Arg { operand, .. }) in groups
                .iter()
                .zip(args)
                .flat_map(|(places, arg)| places.iter().map(move |place| (place, arg)))
            {
                let operand = match (place.position.element, operand) {
                    (None, _) => Some(operand),
                    _ if self.exactly(operand) == Some(Hole::Any)
                        || self.has(Hole::List, operand) =>
                    {
                        None
                    }
                    (Some((index, count)), Operand::Vector(vector))
                        if vector.elements.len() == usize::from(count) =>
                    {
                        Some(&vector.elements[usize::from(index)])
                    }
                    _ => return None,
                };
                aligned.push(operand.filter(|operand| self.exactly(*operand) != Some(Hole::Any)));
            }
        }
        Some(aligned)
    }

    /// Why the operand fits its place with no filling of its holes.
    pub(crate) fn misfit(&self, place: &Place, operand: &Operand) -> Option<Misfit> {
        let has = |hole| self.has(hole, operand);
        let is_number =
            matches!(operand, Operand::Constant(_)) && (has(Hole::Integer) || has(Hole::Any));
        let is_register = matches!(self.exactly(operand), Some(Hole::Register(_) | Hole::Input(_)));
        let Err(misfit) = place.fit(operand, false) else {
            let is_label = place.spec.is_reference() && !place.spec.has(Keyword::Callee);
            return (is_register && is_label).then_some(Misfit::Kind);
        };
        let may_fit = match misfit {
            Misfit::Range => is_number || has(Hole::Integer),
            Misfit::ConstantType => has(Hole::Any),
            Misfit::Length => {
                has(Hole::List)
                    && (!place.spec.lengths.is_empty() || place.spec.has(Keyword::Packed))
            }
            Misfit::Selector => {
                has(Hole::Modifier) || (has(Hole::Any) && matches!(operand, Operand::Minus(_)))
            }
            Misfit::Kind if matches!(place.piece.holds, Holds::Integer(_)) => is_number,
            // A name stands in for what may be a constant, as in `-#a`.
            Misfit::Kind => {
                let is_compound =
                    matches!(operand, Operand::Minus(_) | Operand::Not(_) | Operand::Offset(_));
                has(Hole::Any)
                    && is_compound
                    && place.piece.shape == Shape::Value
                    && !place.spec.is_destination()
            }
            Misfit::FieldType => !self.within(operand.span()).is_empty(),
            _ => false,
        };
        (!may_fit).then_some(misfit)
    }

    pub(crate) fn loose(
        &self,
        form: &Form,
        aligned: &[Option<&Operand>],
        names: Names<'_>,
        span: Span,
    ) -> PartialInstruction {
        let known = form
            .places
            .iter()
            .zip(aligned)
            .map(|(place, operand)| self.known(place, (*operand)?, names));
        let mut known = Vec::from_iter(known);
        // A call is judged as a whole, against the signature.
        if form.declaration.flow == Flow::Call
            && (known.contains(&None) || !self.has_fixed_declarations)
        {
            known.clear();
        }
        let Form { declaration, values, present, sources, .. } = *form;
        PartialInstruction { declaration, values, present, sources, span, known }
    }

    fn known(&self, place: &Place, operand: &Operand, names: Names<'_>) -> Option<Operand> {
        let is_open = |operand: &Operand| operand.names().any(|name| self.is_open(name, names));
        let varies =
            matches!(operand, Operand::Constant(_)) && !self.within(operand.span()).is_empty();
        let mut known = operand.clone();
        // The elements of a vector have one type, so a known register can stand in for the others.
        if let Operand::Vector(vector) = &mut known
            && !place.spec.has(Keyword::Indexed)
            && let Some(model) = vector
                .elements
                .iter()
                .find(|each| each.as_name().is_some() && !is_open(each))
                .cloned()
        {
            vector
                .elements
                .iter_mut()
                .filter(|each| is_open(each))
                .for_each(|each| *each = model.clone());
        }
        let is_partial = self.has(Hole::List, operand) || self.has(Hole::Modifier, operand);
        Some(known).filter(|known| {
            !varies && !is_partial && !is_open(known) && place.fit(known, false).is_ok()
        })
    }

    fn has(&self, hole: Hole, operand: &Operand) -> bool {
        self.within(operand.span()).iter().any(|each| each.hole == hole)
    }
}

/// The parts of each operand, as a reader counts them.
fn operands<T>(mut parts: &[T], punctuation: fn(&T) -> Punctuation) -> Vec<&[T]> {
    let mut operands = Vec::new();
    while !parts.is_empty() {
        let length = 1 + Punctuation::starts(parts.iter().map(punctuation))
            .skip(1)
            .take_while(|starts| !starts)
            .count();
        operands.extend(parts.split_off(..length));
    }
    operands
}
