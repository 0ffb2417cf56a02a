//! Some kernels of a module, with all that they reach.

use ptx_core::{Diagnostic, InstructionSet, Module, Span};
use rustc_hash::FxHashSet;

use crate::debug;
use crate::declarations::{Rewritten, choose, retain};
use crate::references::References;

/// Keeps these kernels and all that they reach, through calls, initialisers, tables, aliases and target lists.
///
/// DWARF that describes anything else is dropped with a warning. Line information stays.
///
/// ```
/// use ptx_core::{Module, ptx};
///
/// #[ptx("touch a;  a: read;")]
/// pub struct Touch;
///
/// let text = ".version 8.0 .target sm_80 .global .u32 x, y; .entry a() { touch x; } .entry b() { touch y; }";
/// let only_b = ptx_passes::extract(text.parse::<Module<Touch>>()?, &["b"])?.module;
/// assert_eq!(only_b, ".version 8.0 .target sm_80 .global .u32 y; .entry b() { touch y; }".parse()?);
/// # Ok::<(), ptx_core::Diagnostic>(())
/// ```
///
/// # Errors
/// A name is not that of a kernel with a body.
pub fn extract<I: InstructionSet>(
    mut module: Module<I>,
    kernels: &[impl AsRef<str>],
) -> Result<Rewritten<I>, Diagnostic> {
    let resolution = module.resolve();
    let globals = resolution.module_scope();
    let defined = FxHashSet::from_iter(module.kernels().map(|kernel| kernel.name.as_str()));
    let roots = kernels.iter().map(AsRef::as_ref).map(|name| {
        globals.lookup(name).filter(|_| defined.contains(name)).ok_or_else(|| {
            Diagnostic::new(Span::default(), format!("the module defines no kernel {name}"))
                .with_code("undeclared")
        })
    });
    let reached = References::new(&module, &resolution)
        .reach(roots.collect::<Result<Vec<_>, _>>()?, |_| true);
    let chosen = choose(&module, globals, &|symbol| reached.contains(&symbol));
    let described = debug::names(&module);
    let described = resolution
        .symbols()
        .filter_map(|symbol| symbol.declaration())
        .filter(|name| described.contains(name.as_str()));
    let described = FxHashSet::from_iter(described.cloned());
    drop(resolution);

    retain(&mut module, chosen);
    let resolution = module.resolve();
    let left = FxHashSet::from_iter(resolution.symbols().filter_map(|symbol| symbol.declaration()));
    let is_still_true = described.iter().all(|name| left.contains(name));
    drop(resolution);

    let mut warnings = Vec::new();
    if !is_still_true {
        debug::drop_dwarf(&mut module);
        warnings.push(debug::dwarf_dropped("they describe what is not extracted"));
    } else if !module.items.iter().any(debug::is_dwarf)
        && !module.targets().any(|target| target.names.iter().any(|name| name == "debug"))
    {
        debug::drop_unused_strings(&mut module);
    }
    Ok(Rewritten { module, warnings })
}
