//! Putting a template together, and asking about it.

use super::draft::Draft;
use super::filled::Filled;
use super::fragment::{Fragment, Shape};
use super::holes::{Hole, Holes, Setting};
use super::parsed::{Filling, ParsedTemplate};
use crate::check::Requirements;
use crate::diagnostic::{Diagnostic, Result};
use crate::isa::Version;
use crate::isa::target::Target;
use crate::query::InstructionSet;
use crate::text::Span;

/// PTX with holes. It is wrong only if no filling of them is legal, on any version and target unless one is given.
///
/// A name that it does not declare may be declared elsewhere, so nothing is known of it.
#[derive(Clone, Debug)]
pub struct Template {
    shape: Shape,
    pieces: Vec<Fragment>,
    setting: Setting,
}

impl Template {
    /// An empty one.
    pub fn new(shape: Shape) -> Self {
        Self { shape, pieces: Vec::new(), setting: Setting::default() }
    }

    /// Appends fixed text, which was written at `span`. A fault in it gets its exact place if both are equally long,
    /// and else all of `span`, as suits an escape.
    pub fn text(&mut self, text: &str, span: Span) -> &mut Self {
        self.pieces.extend((!text.is_empty()).then(|| Fragment {
            text: text.to_owned(),
            hole: None,
            span,
        }));
        self
    }

    /// Appends a hole, which messages call `name`. Holes of one name get the same filling.
    pub fn hole(&mut self, hole: Hole, name: &str, span: Span) -> &mut Self {
        self.pieces.push(Fragment { text: name.to_owned(), hole: Some(hole), span });
        self
    }

    /// Holds it to this ISA version.
    pub fn version(&mut self, version: Version) -> &mut Self {
        self.setting.version = Some(version);
        self
    }

    /// Holds it to this architecture.
    pub fn arch(&mut self, arch: &Target) -> &mut Self {
        self.setting.target = Some(arch.clone());
        self
    }

    /// Holds its global and generic addresses to 64 bits, on any target.
    pub fn long_addresses(&mut self) -> &mut Self {
        self.setting.long_addresses = true;
        self
    }

    /// Its faults in the set `I`, at the spans that its parts were given. A syntax error outside the modifiers and
    /// operands of an instruction is the only one reported.
    pub fn check<I: InstructionSet>(&self) -> Vec<Diagnostic> {
        self.__fillings::<I>().map_or_else(|error| vec![error], |(faults, _)| faults)
    }

    /// The versions and targets that it needs, however it is filled.
    ///
    /// # Errors
    /// It does not parse.
    pub fn requirements<I: InstructionSet>(&self) -> Result<Requirements> {
        self.judged::<I, _>(|judge, holes| {
            let mut requirements = holes.requirements(&judge.module);
            for cause in requirements.causes_mut() {
                (cause.name, cause.span) = (
                    judge.filled.original_words(&cause.name),
                    judge.filled.original_span(cause.span),
                );
            }
            requirements
        })
    }

    /// Makes an unknown instruction a fault. In a set that keeps such instructions, it does not end the check.
    #[doc(hidden)]
    pub fn __refuse_unknown(&mut self) {
        self.setting.refuses_unknown = true;
    }

    /// The faults, and what each hole takes.
    #[doc(hidden)]
    pub fn __fillings<I: InstructionSet>(&self) -> Result<(Vec<Diagnostic>, Vec<Filling>)> {
        self.judged::<I, _>(|judge, holes| {
            let faults =
                holes.check(&judge.module).into_iter().filter(|fault| judge.counts(holes, fault));
            (
                faults.map(|fault| judge.filled.original(&fault)).collect(),
                judge.fillings(self.shape),
            )
        })
    }

    fn judged<I: InstructionSet, T>(
        &self,
        ask: impl FnOnce(&ParsedTemplate<'_, Draft<I>>, &Holes<'_>) -> T,
    ) -> Result<T> {
        let (filled, tree) = Filled::best::<I>(&self.pieces, self.shape);
        let judge = ParsedTemplate::new(&filled, tree.map_err(|error| filled.original(&error))?);
        Ok(ask(&judge, &judge.holes(self.shape, &self.setting)))
    }
}
