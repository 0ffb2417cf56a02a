//! Finding operands that two forms both take.

use crate::declaration::table::{Holds, Range};
use crate::declaration::{Arg, Punctuation, Unknown};
use crate::matcher::{Form, Outline, Place};
use crate::parse::{Parser, parse_instruction};
use crate::print::Unparse;
use crate::text::Span;
use crate::tree::{Address, Component, List, Name, Negated, Operand, Vector};

/// How many combinations of operands are shown to the rules, and how many values of one range are tried.
const TRIES: usize = 4096;

/// A statement with this head that both forms take.
pub(super) fn common_operands(head: &str, forms: [&Form; 2]) -> Option<String> {
    let marks = punctuation(forms[0]);
    if marks != punctuation(forms[1]) {
        return None;
    }
    let examples = forms.iter().flat_map(|form| form.declaration.examples);
    let borrowed: Vec<Operand> = examples.flat_map(|example| example_operands(example)).collect();
    let choices = (0..marks.len()).map(|arg| {
        let places = forms.iter().flat_map(|form| &form.places);
        let places: Vec<&Place> =
            places.filter(|place| usize::from(place.position.arg) == arg).collect();
        let mut choices = samples(&places);
        choices.extend(vectors(&places, &borrowed));
        choices.extend(borrowed.iter().cloned());
        choices.retain(|operand| places.iter().all(|place| fits(place, operand)));
        (!choices.is_empty()).then_some(choices)
    });
    let choices: Vec<Vec<Operand>> = choices.collect::<Option<_>>()?;
    let combinations = choices.iter().fold(1_usize, |count, each| count.saturating_mul(each.len()));
    let mut tries = (0..combinations.min(TRIES)).map(|mut number| {
        let pick = |(choices, &punctuation): (&Vec<Operand>, &Punctuation)| {
            let operand = choices[number % choices.len()].clone();
            number /= choices.len();
            Arg { operand, punctuation }
        };
        choices.iter().zip(&marks).map(pick).collect::<Vec<_>>()
    });
    let args =
        tries.find(|args| forms.iter().all(|form| form.takes(args, Outline::of(args), true)))?;
    Some(Unknown::new(head, args, Span::default()).to_text())
}

fn punctuation(form: &Form) -> Vec<Punctuation> {
    let args = form.places.chunk_by(|a, b| a.position.arg == b.position.arg);
    args.map(|places| places[0].punctuation).collect()
}

fn fits(place: &Place, operand: &Operand) -> bool {
    place.position.within(operand).is_some_and(|operand| place.fit(operand, true).is_ok())
}

fn name(text: &str) -> Name {
    Name::lexed(text, Span::default())
}

/// One operand of each kind, and the constants and selectors that these places ask for.
fn samples(places: &[&Place]) -> Vec<Operand> {
    let a = || name("a");
    let mut samples = vec![a().into(), Address::new(a()).into(), List::from_iter([a()]).into()];
    samples.push(Operand::Sink(Span::default()));
    samples.extend([0.into(), 1.into(), 1_f32.into(), 1_f64.into()]);
    samples.extend([Operand::Not, Operand::Minus].map(|sign| sign(Box::new(Negated::new(a())))));
    let all_allow = |value: &i64| {
        let mut stated = places.iter().map(|place| place.spec.ranges);
        stated.all(|ranges| ranges.is_empty() || Range::any_holds(ranges, *value))
    };
    for place in places {
        if let Holds::Integer(value) = place.piece.holds {
            samples.push(value.into());
        }
        for &Range(first, last, step) in place.spec.ranges {
            let step = step.unsigned_abs().try_into().unwrap_or(usize::MAX);
            let common = (first..=last).step_by(step).take(TRIES).find(all_allow);
            samples.extend(common.into_iter().chain([last]).map(Operand::from));
        }
        for pattern in place.piece.selectors {
            samples.push(Component::new(a(), selector(pattern)).into());
        }
    }
    samples
}

/// The first selector of a pattern: `h00` for `h[0-3][0-3]`.
fn selector(pattern: &str) -> Name {
    let parts = pattern.split(']').map(|part| part.split('-').next().unwrap_or(part));
    name(&parts.collect::<String>().replace('[', ""))
}

/// Vectors of each length that these places ask for.
fn vectors(places: &[&Place], borrowed: &[Operand]) -> Vec<Operand> {
    let stated = places.iter().flat_map(|place| place.spec.lengths.iter().copied()).chain([2, 4]);
    let mut vectors: Vec<Vector> = Vec::new();
    for length in stated.filter(|length| *length as usize <= TRIES) {
        for element in [name("a").into(), Operand::from(0)] {
            vectors.push((0..length).map(|_| element.clone()).collect());
        }
    }
    // In `{a, b}` each element has a place of its own.
    if let Some((_, count)) = places.iter().find_map(|place| place.position.element) {
        let element = |index: u8| {
            let mut here = places.to_vec();
            here.retain(|place| place.position.element == Some((index, count)));
            let mut choices = samples(&here).into_iter().chain(borrowed.iter().cloned());
            choices.find(|operand| here.iter().all(|place| place.fit(operand, true).is_ok()))
        };
        vectors.extend((0..count).map(element).collect::<Option<Vector>>());
    }
    vectors.into_iter().map(Operand::Vector).collect()
}

fn example_operands(example: &str) -> Vec<Operand> {
    let unknown = parse_instruction::<Unknown>(&mut Parser::new(example));
    unknown.into_iter().flat_map(|unknown| unknown.args).map(|arg| arg.operand).collect()
}
