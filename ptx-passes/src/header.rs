//! Changing the version and the target of a module.

use ptx_core::{
    Diagnostic, Edits, InstructionSet, Item, Linkage, Module, Name, Space, Span, Spanned, Symbol,
    Version, parse_as,
};

/// The ISA version that [`retarget`] gives a module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum IsaVersion {
    /// The one that it has.
    #[default]
    Same,
    /// This one.
    Exactly(Version),
    /// The lowest that has the target and all that the module uses.
    Lowest,
}

/// The text of a module under another `.version` and `.target`, with every other byte as it was.
///
/// ```
/// use ptx_core::ptx;
/// use ptx_passes::{IsaVersion, retarget};
///
/// #[ptx("acme.park;  since 7.1 sm_80;")]
/// pub struct Park;
///
/// let text = ".version 9.0 .target sm_90 // mine\n.entry k() { acme.park; }";
/// let lowered = retarget::<Park>(text, IsaVersion::Lowest, Some("sm_80")).unwrap();
/// assert!(lowered.starts_with(".version 7.1 .target sm_80 // mine"));
/// assert_eq!(retarget::<Park>(text, IsaVersion::Same, Some("sm_75")).unwrap_err()[0].line(), Some(2));
/// ```
///
/// # Errors
/// The text does not parse, or these are all the errors that the check finds under the new header. They have
/// their places in `source`.
pub fn retarget<I: InstructionSet>(
    source: &str,
    isa: IsaVersion,
    arch: Option<&str>,
) -> Result<String, Vec<Diagnostic>> {
    let one = |error: Diagnostic| vec![error];
    let mut module = parse_as::<I>(source).map_err(one)?;
    let arch = arch.map(Name::new).transpose().map_err(one)?;
    let version = match isa {
        IsaVersion::Same => None,
        IsaVersion::Exactly(version) => Some(version),
        IsaVersion::Lowest => {
            arch.as_ref().or(architecture(&module)).and_then(|arch| lowest(&module, arch))
        }
    };

    let mut edits = Edits::new(source);
    for item in &module.items {
        match (item, version, &arch) {
            (Item::Version(directive), Some(version), _) => {
                let written = directive.span.range();
                let number = source[written.clone()]
                    .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
                edits.replace(&Span::new(written.start + number.len()..written.end), version);
            }
            (Item::Target(directive), _, Some(arch)) => {
                directive.architectures().for_each(|old| _ = edits.replace(old, arch))
            }
            _ => {}
        }
    }
    let mut errors = errors_under(&mut module, version, arch.as_ref());
    Diagnostic::locate(&mut errors, source);
    if errors.is_empty() { edits.apply().map_err(one) } else { Err(errors) }
}

/// The architecture of the header. Of several, the last counts.
pub(crate) fn architecture<I>(module: &Module<I>) -> Option<&Name> {
    module.targets().flat_map(|directive| directive.architectures()).last()
}

/// `None` if no version will do.
fn lowest<I: InstructionSet>(module: &Module<I>, arch: &str) -> Option<Version> {
    let arch = arch.replacen("compute_", "sm_", 1);
    let (_, version) = module.requirements().targets().find(|(name, _)| *name == arch)?;
    // ptxas compiles separately, as such a module needs, only from 3.1 on.
    let is_extern = |symbol: Symbol<'_>| {
        symbol.linkage() == Some(Linkage::Extern) && symbol.space() != Some(Space::Shared)
    };
    let is_part = module.kernels().next().is_none() || module.resolve().symbols().any(is_extern);
    let separate = module.version().min(Some(Version::new(3, 1))).filter(|_| is_part);
    separate.max(Some(version))
}

/// Gives the module this header, and checks it.
pub(crate) fn errors_under<I: InstructionSet>(
    module: &mut Module<I>,
    version: Option<Version>,
    arch: Option<&Name>,
) -> Vec<Diagnostic> {
    let (mut errors, target_span) = (Vec::new(), module.target().span());
    // Before 1.4 a kernel declares its parameters in its body. Later, the same text is an argument of a call.
    let is_old = |version: Option<Version>| version < Some(Version::new(1, 4));
    if is_old(module.version()) && !is_old(version.or(module.version())) {
        let resolution = module.resolve();
        let in_body = resolution.symbols().filter(|symbol| {
            symbol.kind() == ptx_core::SymbolKind::Parameter && symbol.variable().is_some()
        });
        errors.extend(in_body.map(|parameter| {
            let message = format!(
                "from PTX ISA 1.4 on, the parameter {parameter} must stand in the kernel's list"
            );
            Diagnostic::new(parameter.span(), message).with_code("removed")
        }));
    }
    for item in &mut module.items {
        match (item, arch) {
            (Item::Version(directive), _) => {
                directive.version = version.unwrap_or(directive.version)
            }
            (Item::Target(directive), Some(arch)) => {
                let old = Vec::from_iter(directive.architectures().cloned());
                directive
                    .names
                    .iter_mut()
                    .filter(|name| old.contains(name))
                    .for_each(|name| *name = arch.clone());
            }
            _ => {}
        }
    }
    // To a header that it does not know, the check holds nothing.
    let is_unknown = |fault: &Diagnostic| match fault.code() {
        "unknown-version" => version.is_some(),
        code => code == "unknown-target" && arch.is_some(),
    };
    for fault in module.check().into_iter().filter(|fault| fault.is_error() || is_unknown(fault)) {
        // The new name has no place of its own.
        let place = if fault.span().is_empty() { target_span } else { fault.span() };
        let error = Diagnostic::new(place, fault.message()).with_code(fault.code());
        errors.push(match fault.help().filter(|_| fault.is_error()) {
            Some(help) => error.with_help(help),
            None => error,
        });
    }
    errors
}
