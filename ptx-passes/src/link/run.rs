//! The steps of linking, in order, and the error of modules that do not link.

use std::fmt;

use ptx_core::{Code, Diagnostic, InstructionSet, Item, Module, Severity, Span, Spanned};

use super::memory::Memory;
use super::{debug, header, indexing, layout, names, pragmas, symbols};
use crate::declarations::Rewritten;

/// Makes one module of several, in which every function does what it did.
///
/// An `.extern` declaration meets its definition, or stays. `.visible` wins over `.common` and that over `.weak`.
/// Of several `.weak` the first wins, and of several `.common` the largest. Private names, debug labels and file
/// numbers that clash are changed, with a warning for each name that the host could ask for. The header has the
/// highest version of any module, and the highest of their targets that serves all. DWARF that cannot be kept true
/// is dropped with a warning, and line information stays.
///
/// ```
/// use ptx_instructions::parse;
///
/// let kernel = ".entry k() { st.global.u32 [x], 2; }";
/// let user = parse(&format!(".version 7.0 .target sm_80 .extern .global .u32 x; {kernel}"))?;
/// let owner = parse(".version 8.0 .target sm_75 .visible .global .u32 x = 1;")?;
/// let linked = ptx_passes::link(vec![user, owner])?.module;
/// assert_eq!(linked, parse(&format!(".version 8.0 .target sm_80 .visible .global .u32 x = 1; {kernel}"))?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// A module does not pass the check. Or a name is defined twice, or its declarations disagree. Or there is no
/// header under which all modules do what they did.
pub fn link<I: InstructionSet>(mut modules: Vec<Module<I>>) -> Result<Rewritten<I>, LinkError> {
    let header = header::unite(&mut modules)?;
    one_metadata_section(&modules)?;
    let pragmas = pragmas::settle(&mut modules)?;
    modules.iter_mut().for_each(layout::hoist);
    modules.iter_mut().for_each(layout::settle_aliases);
    let memory = Memory::of(&modules);
    symbols::drop_unused_prototypes(&mut modules);
    let shared = symbols::winners(&modules)?;
    for (input, module) in modules.iter_mut().enumerate() {
        indexing::keep_places(module, &shared).map_err(|error| LinkError::within(input, error))?;
    }
    let mut warnings = Vec::new();
    let first = debug::settle_dwarf(&mut modules, &shared, &mut warnings).unwrap_or(0);
    names::set_apart(&mut modules, &mut warnings)?;
    debug::number_files(&mut modules, first);

    let items = layout::arrange(modules, &shared, first);
    let mut module: Module<I> = header.into_iter().chain(pragmas).chain(items).collect();
    crate::debug::satisfy_option(&mut module);
    crate::debug::restore_call_sites(&mut module);
    warnings.extend(memory.compare(&module)?);
    // A call that suits its own module's prototype may not suit the definition.
    if let Some(fault) = module.check().into_iter().find(Diagnostic::is_error) {
        let message = format!("the modules do not fit together: {}", fault.message());
        return Err(LinkError::general(message));
    }
    Ok(Rewritten { module, warnings })
}

/// Its indices are what a tracing tool sees, so they cannot be changed.
fn one_metadata_section<I: InstructionSet>(modules: &[Module<I>]) -> Result<(), LinkError> {
    let mut sections = modules.iter().enumerate().filter_map(|(input, module)| {
        Some((input, module.items.iter().find(|item| matches!(item, Item::Metadata(_)))?.span()))
    });
    let Some((first, second)) = sections.next().zip(sections.next()) else { return Ok(()) };
    let error = LinkError::at(second, "a module has only one .metadata_section");
    Err(error.noting(first, "the other is here"))
}

/// Why modules do not link. Each diagnostic comes with the position of its module among the inputs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LinkError {
    /// The fault.
    pub error: (usize, Diagnostic),
    /// What it conflicts with, in an earlier or a later module.
    pub other: Option<(usize, Diagnostic)>,
}

/// The position of a module, and a span in it.
pub(super) type Location = (usize, Span);

impl LinkError {
    pub(super) fn within(input: usize, error: Diagnostic) -> Self {
        Self { error: (input, error), other: None }
    }

    pub(super) fn at((input, span): Location, message: impl Into<String>) -> Self {
        Self::within(input, Diagnostic::error(Code::Link, span, message))
    }

    /// A fault of all modules together.
    pub(super) fn general(message: impl Into<String>) -> Self {
        Self::at((0, Span::default()), message)
    }

    /// The same with the place that it conflicts with.
    pub(super) fn noting(self, (input, span): Location, note: impl Into<String>) -> Self {
        let note = Diagnostic::error(Code::Link, span, note).with_severity(Severity::Note);
        Self { other: Some((input, note)), ..self }
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "module {}: {}", self.error.0, self.error.1)?;
        self.other.iter().try_for_each(|(input, other)| write!(f, "; module {input}: {other}"))
    }
}

impl std::error::Error for LinkError {}
