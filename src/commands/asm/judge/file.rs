//! All the statements of one file, which share blocks, names and the carry flag.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use ptx_instructions::template::Shape;
use ptx_instructions::{Code, Diagnostic, Severity, Span, Spanned, Target};

use super::blocks::{self, Braces};
use super::effects::{self, Carry};
use super::outline::Outline;
use super::processor::Vocabulary;
use super::template::{Checked, Checker};
use super::{names, operands};
use crate::commands::asm::sites::{Sites, Skip};
use crate::commands::asm::statement::Statement;

/// The warnings that are given only on request, since most code that has them works.
pub const OPTIONAL: [Code; 2] = [Code::MissingClobber, Code::EarlyWrite];

pub struct Judge {
    vocabulary: Vocabulary,
    checker: Checker,
}

#[derive(Default)]
pub struct Verdict {
    /// With the optional warnings, and a note for each site that is skipped.
    pub diagnostics: Vec<Diagnostic>,
    pub checked: usize,
    pub skipped: usize,
}

/// A statement that is PTX.
struct Judged<'s> {
    statement: &'s Statement,
    braces: Braces,
    faults: Vec<Diagnostic>,
    /// It has one if it is legal, and a part of a body.
    outline: Option<Outline>,
}

impl Judge {
    pub fn new(arch: Option<Target>) -> Self {
        Self { vocabulary: Vocabulary::new(), checker: Checker::new(arch) }
    }

    pub fn file(&self, sites: &Sites, source: &str) -> Verdict {
        let statements = Vec::from_iter(sites.all.values().flat_map(|site| &site.statements));
        let has_ptx =
            LazyCell::new(|| statements.iter().any(|each| self.vocabulary.recognise(each, false)));
        let (mut judged, mut refused) = (Vec::new(), BTreeMap::new());
        for (statement, braces) in statements.iter().zip(blocks::pair(&statements)) {
            match self.statement(statement, braces, source, &|| *has_ptx) {
                Ok(each) => judged.push(each),
                Err(skip) => _ = refused.insert(statement.keyword.start, skip),
            }
        }
        let checked: HashSet<usize> =
            judged.iter().map(|each| each.statement.keyword.start).collect();
        let mut verdict =
            Verdict { diagnostics: diagnostics(judged, source), ..Verdict::default() };
        let mut is_beyond_limit = false;
        for (start, site) in &sites.all {
            let place = Span::new(site.keyword.clone());
            if site.skip == Some(Skip::Limit) && !std::mem::replace(&mut is_beyond_limit, true) {
                let message = format!("this cannot be checked: {}", Skip::Limit.reason());
                verdict.diagnostics.push(Diagnostic::error(Code::Limit, place, message));
            }
            if checked.contains(start) {
                verdict.checked += 1;
            } else if let Some(skip) = refused.get(start).or(site.skip.as_ref()) {
                verdict.skipped += 1;
                let note = Diagnostic::warning(
                    Code::Skipped,
                    place,
                    format!("not checked: {}", skip.reason()),
                );
                verdict.diagnostics.push(note.with_severity(Severity::Note));
            }
        }
        verdict
    }

    fn statement<'s>(
        &self,
        statement: &'s Statement,
        braces: Braces,
        source: &str,
        has_ptx: &dyn Fn() -> bool,
    ) -> Result<Judged<'s>, Skip> {
        let Checked { faults, shape } = self.checker.check(statement, braces, source)?;
        let faults = Vec::from_iter(statement.faults.iter().cloned().chain(faults));
        let is_legal = !faults.iter().any(Diagnostic::is_error);
        if !is_legal && !self.vocabulary.recognise(statement, has_ptx()) {
            return Err(Skip::Foreign);
        }
        let has_outline = is_legal && shape == Shape::Statements;
        let outline = has_outline.then(|| Outline::of(statement, braces)).flatten();
        Ok(Judged { statement, braces, faults, outline })
    }
}

fn diagnostics(judged: Vec<Judged<'_>>, source: &str) -> Vec<Diagnostic> {
    let (mut shared, mut carry) = (names::Shared::default(), Carry::default());
    judged.iter().for_each(|each| shared.add(each.statement, each.outline.as_ref()));
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for Judged { statement, braces, mut faults, outline } in judged {
        if let Some(outline) = &outline {
            faults.extend(shared.misspelt(statement, outline, source));
            if !braces.is_within {
                faults.extend(names::unscoped(statement, outline));
            }
            faults.extend(operands::warnings(statement, outline, source));
            faults.extend(effects::missing_volatile(statement, outline, source));
            faults.extend(effects::missing_clobber(statement, outline));
            faults.extend(carry.follow(statement, outline, source));
        }
        // A macro that is wrong is so at each of its uses, and the first is enough.
        faults.retain(|fault| seen.insert((fault.span().range().start, fault.kind())));
        all.extend(faults.into_iter().map(|fault| match &statement.expansion {
            Some(call) => fault.with_related(Span::new(call.clone()), "in this use of the macro"),
            None => fault,
        }));
    }
    all
}
