//! The steps of linking, in order.

use ptx_core::{InstructionSet, Item, Module, Spanned};

use super::error::LinkError;
use super::{debug, header, layout, names, symbols};
use crate::declarations::Rewritten;

/// Makes one module of several.
///
/// An `.extern` declaration meets its definition, or stays. `.visible` wins over `.common` and that over `.weak`.
/// Of several `.weak` the first wins, and of several `.common` the largest. Private names, debug labels and file
/// numbers that clash are changed. The header has the highest version of any module, and the highest of their
/// targets that serves all. DWARF that cannot be kept true is dropped with a warning, and line information stays.
///
/// ```
/// use ptx_core::{Module, ptx};
///
/// #[ptx("touch a;  a: read;")]
/// pub struct Touch;
///
/// let user: Module<Touch> = ".version 7.0 .target sm_80 .extern .global .u32 x; .entry k() { touch x; }".parse()?;
/// let owner = ".version 8.0 .target sm_75 .visible .global .u32 x = 1;".parse()?;
/// let linked = ptx_passes::link(vec![user, owner])?.module;
/// assert_eq!(linked, ".version 8.0 .target sm_80 .visible .global .u32 x = 1; .entry k() { touch x; }".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// A name is defined twice, its declarations disagree, or no header serves all modules.
pub fn link<I: InstructionSet>(mut modules: Vec<Module<I>>) -> Result<Rewritten<I>, LinkError> {
    modules.iter_mut().for_each(layout::hoist);
    one_metadata_section(&modules)?;
    let shared = symbols::winners(&modules)?;
    let mut warnings = Vec::new();
    let first = debug::settle_dwarf(&mut modules, &shared, &mut warnings).unwrap_or(0);
    let header = header::unite(&mut modules)?;
    names::set_apart(&mut modules, &shared, &mut warnings)?;
    debug::number_files(&mut modules, first);
    let module = header.into_iter().chain(layout::arrange(modules, &shared, first)).collect();
    Ok(Rewritten { module, warnings })
}

/// Its indices are what a tracing tool sees, so they cannot be changed.
fn one_metadata_section<I: InstructionSet>(modules: &[Module<I>]) -> Result<(), LinkError> {
    let mut sections = modules.iter().enumerate().filter_map(|(input, module)| {
        Some((input, module.items.iter().find(|item| matches!(item, Item::Metadata(_)))?.span()))
    });
    sections.next().zip(sections.next()).map_or(Ok(()), |(first, second)| {
        Err(LinkError::conflict(
            second,
            "a module has only one .metadata_section".to_owned(),
            first,
            "the other is here",
        ))
    })
}
