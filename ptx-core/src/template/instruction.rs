//! An instruction of a template, which is right if some filling of its holes is.

use std::ops::ControlFlow::{self, Break, Continue};

use logos::Logos;

use super::completion::{Written, completions};
use super::holes::{Hole, Holes};
use crate::check::checker::Checker;
use crate::check::instructions::site::Site;
use crate::check::needs::Needs;
use crate::declaration::Unknown;
use crate::declaration::table::Shape;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::matcher::head::HeadWords;
use crate::matcher::{Candidates, Form};
use crate::parse::explain::{self, Faulty};
use crate::print::tokens;
use crate::resolve::Names;
use crate::text::{Kind, Span, Spanned, words};
use crate::tree::Guard;

impl<'m> Checker<'m> {
    pub(crate) fn draft(
        &self,
        holes: &Holes<'_>,
        guard: Option<&Guard>,
        draft: &Unknown,
        names: Names<'m>,
    ) -> Result<()> {
        if let Some(guard) = guard.filter(|guard| !holes.is_open(&guard.predicate, names)) {
            self.guard(guard, names)?;
        }
        let spans = Vec::from_iter(word_spans(holes.text, draft));
        let written = Vec::from_iter(spans.iter().map(|span| match holes.within(*span) {
            [] => Written::Word(&holes.text[span.range()]),
            some if some.iter().any(|each| each.hole == Hole::Modifiers) => Written::Many,
            _ => Written::One,
        }));
        let keeps_unknown = self.index.unknown.is_some() && !holes.setting.refuses_unknown;
        if holes.exactly(draft).is_some()
            || (keeps_unknown && !Candidates::of(self.index, draft.head()).known)
        {
            return Ok(());
        }
        // A guard that is a hole may be absent.
        let guarded = guard.is_some_and(|guard| holes.exactly(guard).is_none());
        let is_fixed = written.iter().all(|each| matches!(each, Written::Word(_)));
        let mut trial = Trial {
            checker: self,
            holes,
            draft,
            names,
            guarded,
            is_fixed,
            nearest: None,
            needs: None,
        };
        let mut taken_head = None;
        let outcome = if is_fixed {
            let candidates = Candidates::of(self.index, draft.head());
            taken_head = candidates
                .known
                .then(|| Vec::from_iter(spans.iter().map(|span| &holes.text[span.range()])));
            candidates.forms.iter().try_for_each(|(_, form)| trial.form(form))
        } else {
            completions(self.index, &written, &mut |declaration, line, values, words| {
                let forms = Form::all(declaration, line, values, &|_, broken| !broken);
                if taken_head.is_none() && !forms.is_empty() {
                    taken_head = Some(words.to_vec());
                }
                forms.iter().try_for_each(|form| trial.form(form))
            })
        };
        // Where the search broke off, some filling may need less.
        if let (Some(uses), Some(needs), Continue(())) = (&self.uses, &mut trial.needs, outcome) {
            needs.first.drain(..).for_each(|(need, feature)| {
                uses.borrow_mut().note(need, feature.span, || feature.name)
            });
        }
        match outcome.is_break() || trial.needs.is_some() {
            true => Ok(()),
            false => Err(trial.refusal(&written, &spans, taken_head)),
        }
    }
}

fn word_spans<'a>(text: &'a str, draft: &'a Unknown) -> impl Iterator<Item = Span> + 'a {
    let mut lexer = Kind::lexer(text);
    lexer.bump(draft.span.range().start);
    tokens(lexer).take(words(draft.head()).count()).map(|token| token.span())
}

/// The search for a form that takes the instruction.
struct Trial<'a, 'm> {
    checker: &'a Checker<'m>,
    holes: &'a Holes<'a>,
    draft: &'a Unknown,
    names: Names<'m>,
    guarded: bool,
    /// Whether the head has no hole.
    is_fixed: bool,
    /// The fault of the form that got furthest: how many operands had their shape, and the error.
    nearest: Option<(usize, Diagnostic)>,
    /// While needs are noted: those that all legal forms so far have in common.
    needs: Option<Needs>,
}

impl Trial<'_, '_> {
    /// It breaks once the answer is known.
    fn form(&mut self, form: &Form) -> ControlFlow<()> {
        let outer = self.checker.uses.as_ref().map(|uses| uses.take());
        let verdict = self.verdict(form);
        let own = self.checker.uses.as_ref().zip(outer).map(|(uses, outer)| uses.replace(outer));
        match (verdict, own) {
            (Some(Ok(())), None) => return Break(()),
            (Some(Ok(())), Some(own)) => match &mut self.needs {
                Some(common) => common
                    .first
                    .retain(|(need, _)| own.first.iter().any(|(other, _)| other == need)),
                None => self.needs = Some(own),
            },
            (Some(Err(fault)), _)
                if self.nearest.as_ref().is_none_or(|(reached, _)| fault.0 > *reached) =>
            {
                self.nearest = Some(fault);
            }
            _ => {}
        }
        Continue(())
    }

    /// `None` if the operands are not even grouped like those of the form.
    fn verdict(&self, form: &Form) -> Option<std::result::Result<(), (usize, Diagnostic)>> {
        let Self { checker, holes, draft, names, guarded, .. } = *self;
        let aligned = holes.align(form, &draft.args)?;
        let written = || {
            form.places
                .iter()
                .zip(&aligned)
                .filter_map(|(place, operand)| Some((place, (*operand)?)))
        };
        for (reached, (place, operand)) in written().enumerate() {
            if let Some(misfit) = holes.misfit(place, operand) {
                return Some(Err((
                    reached,
                    explain::misplaced(form, draft.head(), place, misfit, operand),
                )));
            }
        }
        let (node, mut plan) = (holes.loose(form, &aligned, names, draft.span), checker.plan(form));
        plan.uniform.retain(|_| self.is_fixed);
        let site = Site { checker, names, node: &node, form, guarded, span: draft.span };
        let results = written().filter(|(place, _)| {
            place.spec.is_destination() && place.piece.shape != Shape::Address
        });
        let input = results
            .flat_map(|(_, operand)| operand.names())
            .find(|name| matches!(holes.exactly(*name), Some(Hole::Input(_))));
        let verdict = site.verdict(&plan, site.operands(&plan).unwrap_or(Ok(())));
        let verdict = verdict.unwrap_or_else(|fault| Err(site.blame(&plan, fault))).and_then(
            |()| match input {
                Some(name) => Err(Diagnostic::error(
                    Code::WrittenInput,
                    name.span(),
                    format!("{name} is an input, but {} writes it", form.name()),
                )),
                None => Ok(()),
            },
        );
        Some(verdict.map_err(|fault| (usize::MAX, fault)))
    }

    fn refusal(
        self,
        written: &[Written<'_>],
        spans: &[Span],
        taken: Option<Vec<&str>>,
    ) -> Diagnostic {
        let Self { checker, holes, draft, .. } = self;
        let nearest = self.nearest.clone();
        let candidates = Candidates::of(checker.index, draft.head());
        let fixed = written
            .iter()
            .filter_map(|each| if let Written::Word(word) = each { Some(*word) } else { None });
        let words = taken.clone().unwrap_or_else(|| fixed.collect());
        let head = if self.is_fixed {
            candidates.words()
        } else {
            HeadWords { unbroken: words.len(), words }
        };
        let span = spans.span();
        let has_plain_operands = draft.args.iter().all(|arg| {
            holes
                .within(arg.operand.span())
                .iter()
                .all(|each| matches!(each.hole, Hole::Register(_) | Hole::Input(_) | Hole::Name))
        });
        let args = has_plain_operands.then_some(&draft.args[..]);
        let platform = checker.platform();
        let faulty = Faulty {
            index: checker.index,
            head: &head,
            with_holes: (!self.is_fixed).then(|| draft.head()),
            source: holes.text,
            span,
            args,
            by_spelling: false,
            platform,
        };
        let mut fault = match (nearest, taken) {
            (Some((reached, fault)), _)
                if reached == usize::MAX || !has_plain_operands || !self.is_fixed =>
            {
                fault
            }
            (_, Some(_)) => explain::operands(&faulty, &draft.args, draft.span),
            (_, None) => explain::head(&faulty),
        };
        if self.is_fixed {
            fault.retain_heads(&mut |head| {
                let forms = &Candidates::of(checker.index, head).forms;
                forms.iter().any(|(_, form)| matches!(self.verdict(form), Some(Ok(()))))
            });
            return fault;
        }
        if fault.kind() == Code::MissingModifier {
            let message = format!("no modifiers make {} an instruction", clipped(draft.head()));
            return Diagnostic::error(Code::IllegalCombination, span, message);
        }
        // The help and the fix are those of one filling.
        Diagnostic::error(fault.kind(), fault.span(), fault.message())
    }
}
