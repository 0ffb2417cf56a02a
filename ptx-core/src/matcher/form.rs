//! A form: one syntax line, with a value for each modifier and a choice of its optional operands.
//!
//! All that a declaration says about an instruction depends only on its form. Parser, printer and
//! checker each work a form out once, and look it up for every later instruction that has it.

use std::borrow::Cow;

use super::head::holds_values;
use super::outline::Outline;
use super::place::{Misfit, Place, Position};
use super::spec::Spec;
use crate::declaration::matched::{NO_SOURCES, Sources};
use crate::declaration::operand_type::{Held, Stored};
use crate::declaration::table::{
    Declaration, Fields, FormGate, Holds, Line, Piece, Rule, Shape, Test, Values,
};
use crate::declaration::{Arg, Declared, Punctuation};
use crate::isa::Version;
use crate::isa::gate::Platform;
use crate::text::Span;
use crate::tree::{Address, Name};

pub struct Form {
    pub declaration: &'static Declaration,
    pub line: u8,
    pub values: Values,
    /// A bit for each operand field that is present.
    pub present: u32,
    pub places: Vec<Place>,
    /// The place of each operand field.
    pub(crate) sources: Sources,
    /// Whether some places are elements of a vector, so that places and `Arg`s differ.
    pub(crate) has_elements: bool,
    /// The number of `Arg`s.
    pub(crate) args: usize,
    outline: Outline,
    /// Whether operands that the outline admits keep the open rules too.
    is_settled: bool,
    /// The version from which no target has the form.
    pub(crate) until: Option<Version>,
    /// A rule that the form breaks, whatever its operands are.
    pub broken: Option<&'static Rule>,
    /// The rules that depend on the operands.
    pub(crate) open_rules: Vec<&'static Rule>,
}

impl Form {
    /// The forms of a line with these values: one for each choice of optional operands that `keep`
    /// accepts, given the operand fields present and whether the choice breaks a rule.
    pub fn all(
        declaration: &'static Declaration,
        line: u8,
        values: &Values,
        keep: &dyn Fn(u32, bool) -> bool,
    ) -> Vec<Self> {
        let pieces = declaration.lines[usize::from(line)].pieces;
        let every_group = pieces.iter().fold(0, |groups, piece| groups | piece.groups);
        let mut forms = Vec::new();
        for groups in 0..=every_group {
            let chosen = pieces.iter().filter(|piece| piece.groups & !groups == 0);
            // An inner group without its outer one repeats another choice.
            if chosen.clone().fold(0, |used, piece| used | piece.groups) != groups {
                continue;
            }
            let present = chosen.clone().fold(0, |present, piece| match piece.holds {
                Holds::Field(field) => present | 1 << field,
                Holds::Sink | Holds::Integer(_) => present,
            });
            let fields = Fields { declaration, values, present, operands: None, around: None };
            let rules = declaration.rules_of(line);
            let broken = rules.clone().find(|rule| fields.keeps(&rule.test) == Some(false));
            if keep(present, broken.is_some()) {
                let places = places(&fields, &chosen.collect::<Vec<_>>());
                let mut sources = NO_SOURCES;
                for (source, place) in (0..).zip(&places) {
                    if let Some(field) = place.field() {
                        sources[usize::from(field)] = source;
                    }
                }
                let open_rules: Vec<_> =
                    rules.filter(|rule| fields.keeps(&rule.test).is_none()).collect();
                forms.push(Self {
                    declaration,
                    line,
                    values: *values,
                    present,
                    args: places.last().map_or(0, |last| usize::from(last.position.arg) + 1),
                    until: removal(&fields, line),
                    outline: Outline::of_places(&places),
                    is_settled: open_rules.iter().all(|rule| settles(&fields, &places, rule)),
                    has_elements: places.iter().any(|place| place.position.element.is_some()),
                    places,
                    sources,
                    broken,
                    open_rules,
                });
            }
        }
        forms
    }

    /// The forms that have exactly these fields, the legal ones first. There are none if a value was
    /// changed in code to a combination that no line has.
    pub(crate) fn with_fields(
        declaration: &'static Declaration,
        values: &Values,
        present: u32,
    ) -> Vec<Self> {
        let mut forms: Vec<Self> = (0..)
            .zip(declaration.lines)
            .filter(|(_, line)| holds_values(declaration, line, values))
            .flat_map(|(line, _)| {
                Self::all(declaration, line, values, &|found, _| found == present)
            })
            .collect();
        crate::order::sort_by(&mut forms, |form| (form.broken.is_some().into(), 0));
        forms
    }

    pub fn syntax(&self) -> &'static Line {
        &self.declaration.lines[usize::from(self.line)]
    }

    /// The opcode and the modifiers, in the order of the line.
    pub fn head(&self) -> String {
        self.declaration.spell(self.syntax().slots, &self.values).collect()
    }

    /// The instruction's name, such as `mul.lo`.
    pub(crate) fn name(&self) -> String {
        self.declaration.spell(self.syntax().name(), &self.values).collect()
    }

    /// The modifiers and the operands' presence, for conditions. Add what else is known.
    pub(crate) fn fields(&self) -> Fields<'_> {
        let Self { declaration, values, present, .. } = self;
        Fields { declaration, values, present: *present, operands: None, around: None }
    }

    /// Whether these operands make an instruction of this form.
    pub(crate) fn takes(&self, args: &[Arg], outline: Outline, by_spelling: bool) -> bool {
        args.len() == self.args
            && (self.surely_takes(outline)
                || (self.misfit(args, by_spelling).is_none() && self.keeps_open_rules(args)))
    }

    /// Whether the right number of operands with this outline make an instruction of this form, whatever
    /// their values are.
    #[inline]
    pub(crate) fn surely_takes(&self, outline: Outline) -> bool {
        self.is_settled && self.outline.admits(outline)
    }

    /// Whether this instruction keeps the open rules, as far as that shows without evaluating them.
    pub(crate) fn surely_keeps_rules(&self, node: &dyn Declared) -> bool {
        let is_simple = |place: &Place| {
            let held = place.field().and_then(|field| node.operand(field)).map(Stored::held);
            matches!(held, Some(Held::Address(Address { base: Some(_), unified: false, .. })))
        };
        let mut addresses = self.places.iter().filter(|place| place.piece.shape == Shape::Address);
        self.open_rules.is_empty() || (self.is_settled && addresses.all(is_simple))
    }

    /// Whether a module of this version can have the form. A text without one can have any.
    #[inline]
    pub(crate) fn is_in(&self, version: Option<Version>) -> bool {
        self.until.is_none_or(|until| version < Some(until))
    }

    fn keeps_open_rules(&self, args: &[Arg]) -> bool {
        self.with_args(args, |fields| self.rule_broken_by(fields).is_none())
    }

    /// The first place whose operand does not fit. No reason means that the punctuation differs.
    pub(crate) fn misfit(
        &self,
        args: &[Arg],
        by_spelling: bool,
    ) -> Option<(&Place, Option<Misfit>)> {
        self.places.iter().find_map(|place| match place.position.find(args) {
            Some(operand)
                if args[usize::from(place.position.arg)].punctuation == place.punctuation =>
            {
                place.fit(operand, by_spelling).err().map(|misfit| (place, Some(misfit)))
            }
            _ => Some((place, None)),
        })
    }

    /// Whether an instruction with this form's fields is one that the parser would have made.
    pub(crate) fn fits(&self, node: &dyn Declared) -> bool {
        let operand = |field: u8| node.get(field);
        self.places.iter().all(|place| {
            place.field().and_then(operand).is_none_or(|operand| place.fit(&operand, false).is_ok())
        }) && self.rule_broken_by(&Fields { operands: Some(&operand), ..self.fields() }).is_none()
    }

    pub(crate) fn rule_broken_by(&self, fields: &Fields<'_>) -> Option<&'static Rule> {
        let breaks = |rule: &&Rule| fields.keeps(&rule.test) == Some(false);
        self.broken.or_else(|| self.open_rules.iter().copied().find(breaks))
    }

    /// Turns operands that fit into one `Arg` for each place.
    #[cold]
    pub(crate) fn spread(&self, args: &mut Vec<Arg>) {
        let operands = self.places.iter().filter_map(|place| place.position.find(args).cloned());
        *args = operands.map(Arg::plain).collect();
    }

    pub(crate) fn with_args<T>(&self, args: &[Arg], work: impl FnOnce(&Fields<'_>) -> T) -> T {
        let place = |field: u8| self.places.get(usize::from(self.sources[usize::from(field)]));
        let operand = |field: u8| place(field)?.position.find(args).map(Cow::Borrowed);
        work(&Fields { operands: Some(&operand), ..self.fields() })
    }
}

/// Whether a rule holds once the addresses are known to be simple. No condition tells two of those apart.
fn settles(fields: &Fields<'_>, places: &[Place], rule: &Rule) -> bool {
    let address = |field: u8| {
        let place = places.iter().find(|place| place.field() == Some(field))?;
        let any = || Cow::Owned(Address::new(Name::lexed("a", Span::EMPTY)).into());
        (place.piece.shape == Shape::Address).then(any)
    };
    !matches!(rule.test, Test::Call(_))
        && Fields { operands: Some(&address), ..*fields }.keeps(&rule.test) == Some(true)
}

fn removal(fields: &Fields<'_>, line: u8) -> Option<Version> {
    let applies = |each: &&FormGate| each.gate.removed && fields.holds(&each.when) == Some(true);
    let gates = fields.declaration.gates_of(line).filter(applies);
    let options = gates.flat_map(|each| each.gate.options);
    options.filter(|option| option.targets.is_empty()).filter_map(|option| option.version).min()
}

fn places(fields: &Fields<'_>, pieces: &[&'static Piece]) -> Vec<Place> {
    let args: Vec<&[&Piece]> = pieces.chunk_by(|a, b| a.brace != 0 && a.brace == b.brace).collect();
    let bracket_at = |arg: usize| args.get(arg).map_or(0, |pieces| pieces[0].bracket);
    let mut places = Vec::with_capacity(pieces.len());
    for (arg, elements) in args.iter().enumerate() {
        let punctuation = match elements[0].bracket {
            0 if elements[0].piped => Punctuation::Pipe,
            0 => Punctuation::Comma,
            bracket if bracket != bracket_at(arg.wrapping_sub(1)) => Punctuation::OpenBracket,
            bracket if bracket != bracket_at(arg + 1) => Punctuation::CloseBracket,
            _ => Punctuation::Comma,
        };
        for (index, &piece) in elements.iter().enumerate() {
            let element = (piece.brace != 0).then_some((index as u8, elements.len() as u8));
            let position = Position { arg: arg as u8, element };
            let spec = Spec::new(fields, piece);
            let mut place =
                Place { piece, position, punctuation, spec, filter: None, takes_name: false };
            place.filter =
                place.declared(fields.declaration).and_then(|field| field.filter.as_ref());
            place.takes_name = place.takes_any_name();
            places.push(place);
        }
    }
    places
}

impl Platform<'_> {
    /// Whether it has the form, as far as these fields tell which gates apply.
    pub(crate) fn has(self, form: &Form, fields: &Fields<'_>) -> bool {
        let mut gates = form.declaration.gates_of(form.line);
        gates.all(|each| fields.holds(&each.when) != Some(true) || self.meets(each.gate))
    }
}
