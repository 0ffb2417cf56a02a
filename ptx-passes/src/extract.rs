//! Some kernels of a module, with all that they reach.

use ptx_core::{
    Code, Diagnostic, InstructionSet, Module, References, Span, Spanned, Symbol, SymbolKind, Usage,
};
use rustc_hash::FxHashSet;

use crate::debug;
use crate::declarations::{HostVariables, Rewritten, changed_target, fates, retain};

/// Keeps these kernels and all that they reach, through calls, initialisers, tables, aliases and target lists.
/// The `.global` and `.const` variables of module scope stay too, since the host can find them by name.
///
/// DWARF that describes anything else is dropped with a warning. Line information stays.
///
/// ```
/// let parse = |items| ptx_instructions::parse(&format!(".version 8.0 .target sm_80 {items}"));
/// let both = parse(".func f() {} .func g() {} .entry a() { call f; } .entry b() { call g; }")?;
/// assert_eq!(ptx_passes::extract(both, &["b"])?.module, parse(".func g() {} .entry b() { call g; }")?);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
///
/// # Errors
/// A name is not that of a kernel with a body. Or a function that would go changes the module's `.target`.
pub fn extract<I: InstructionSet>(
    module: Module<I>,
    kernels: &[impl AsRef<str>],
) -> Result<Rewritten<I>, Diagnostic> {
    extract_with(module, kernels, HostVariables::Keep)
}

/// The same as [`extract`], with a choice about the variables that the kernels do not reach.
///
/// # Errors
/// As for [`extract`].
pub fn extract_with<I: InstructionSet>(
    module: Module<I>,
    kernels: &[impl AsRef<str>],
    variables: HostVariables,
) -> Result<Rewritten<I>, Diagnostic> {
    keep(module, kernels, variables, false)
}

/// Keeps these kernels, and only what they can use or run.
///
/// That is what [`HostVariables::Drop`] keeps. But a call with only a prototype can reach any function whose address the
/// module takes. So if there is such a call, those functions stay too, with the variables that point to them.
///
/// # Errors
/// As for [`extract`].
pub fn extract_reachable<I: InstructionSet>(
    module: Module<I>,
    kernels: &[impl AsRef<str>],
) -> Result<Rewritten<I>, Diagnostic> {
    keep(module, kernels, HostVariables::Drop, true)
}

/// What the calls through pointers in these functions can reach, and the variables that hold those pointers.
fn behind_pointers<'r>(references: &References<'r>, callers: &[Symbol<'r>]) -> Vec<Symbol<'r>> {
    let mut made = callers.iter().flat_map(|caller| references.made_by(*caller));
    if !made.any(|it| it.usage == Usage::Called && it.used.kind() == SymbolKind::CallPrototype) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for reference in references.iter() {
        if reference.usage == Usage::Used && reference.used.kind() == SymbolKind::Function {
            found.push(reference.used);
            let is_table = |user: &Symbol<'_>| user.kind() == SymbolKind::Variable;
            found.extend(reference.user.filter(is_table).filter(|user| user.is_module_scope()));
        }
    }
    found
}

fn keep<I: InstructionSet>(
    mut module: Module<I>,
    kernels: &[impl AsRef<str>],
    variables: HostVariables,
    follows_pointers: bool,
) -> Result<Rewritten<I>, Diagnostic> {
    let resolution = module.resolve();
    let globals = resolution.module_scope();
    let defined: FxHashSet<_> = module.kernels().map(|kernel| kernel.name.as_str()).collect();
    let mut roots: Vec<_> =
        resolution.symbols().filter(|symbol| variables.keeps(*symbol)).collect();
    for name in kernels.iter().map(AsRef::as_ref) {
        let Some(kernel) = globals.lookup(name).filter(|_| defined.contains(name)) else {
            let message = format!("the module defines no kernel {name}");
            return Err(Diagnostic::error(Code::Undeclared, Span::default(), message));
        };
        roots.push(kernel);
    }
    let references = resolution.references();
    if follows_pointers {
        roots.extend(behind_pointers(&references, &references.reach(roots.clone(), |_| true)));
    }
    let reached: FxHashSet<_> = references.reach(roots, |_| true).into_iter().collect();
    let dropped = module.functions().filter(|function| {
        globals.lookup(&function.name).is_some_and(|own| !reached.contains(&own))
    });
    if let Some(target) = dropped.filter_map(|function| changed_target(&module, function)).next() {
        let message =
            "this .target holds for the rest of the module, and would go with its function";
        let error = Diagnostic::error(Code::ChangedMeaning, target.span(), message);
        return Err(error.with_help("give the module one target first, with `retarget`"));
    }
    let fates = fates(&module, globals, &|symbol| reached.contains(&symbol));
    let described = debug::names(&module);
    let declared = resolution.symbols().filter_map(|symbol| symbol.declaration());
    let described: FxHashSet<_> =
        declared.filter(|name| described.contains(name.as_str())).cloned().collect();
    drop(resolution);

    retain(&mut module, fates);
    debug::restore_call_sites(&mut module);
    let resolution = module.resolve();
    let left: FxHashSet<_> =
        resolution.symbols().filter_map(|symbol| symbol.declaration()).collect();
    let is_still_true = described.iter().all(|name| left.contains(name));
    drop(resolution);

    let mut warnings = Vec::new();
    if !is_still_true {
        debug::drop_dwarf(&mut module);
        debug::satisfy_option(&mut module);
        warnings.push(debug::dwarf_dropped("they describe what is not extracted"));
    } else if !module.items.iter().any(debug::is_dwarf) && !debug::has_option(&module) {
        debug::drop_unused_strings(&mut module);
    }
    Ok(Rewritten { module, warnings })
}
