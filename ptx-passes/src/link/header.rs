//! The lowest header that serves all modules.

use ptx_core::TargetOption::{Debug, MapF64ToF32, TexmodeIndependent, TexmodeUnified};
use ptx_core::tree::{AddressSize, TargetDirective, VersionDirective};
use ptx_core::{
    Code, Diagnostic, InstructionSet, Item, Module, Name, Space, Spanned, Statement, Target,
    VariableDeclaration, Version,
};

use super::run::{LinkError, Location};
use crate::header::{architectures, errors_under, option, rank};

pub(super) fn has_code<I>(module: &Module<I>) -> bool {
    module.functions().any(|function| function.body.is_some())
}

/// Holds every module to the common header, and gives that. No module keeps a `.target` in a body.
pub(super) fn unite<I: InstructionSet>(
    modules: &mut [Module<I>],
) -> Result<Vec<Item<I>>, LinkError> {
    agree(modules)?;
    agree_on_debug(modules)?;
    let version = modules.iter().filter_map(Module::version).max().unwrap_or(Version::LATEST);
    let mut candidates: Vec<Name> = modules.iter().flat_map(architectures).cloned().collect();
    candidates.sort_by_cached_key(|arch| std::cmp::Reverse(rank::<I>(arch)));
    candidates.dedup();
    let Some(highest) = candidates.first().cloned() else {
        return Err(LinkError::general("there is no module with a .target to link"));
    };
    // The highest target may lack what one such as sm_90a has, and that one may still serve all.
    candidates.retain(|arch| {
        *arch == highest || Target::of::<I>(arch).is_ok_and(|target| target.is_specific())
    });

    // The modules get each header in turn, so what depends on their own is worked out first.
    let origins: Vec<_> = candidates.iter().map(|arch| origins(modules, version, arch)).collect();
    let changes: Vec<_> =
        candidates.iter().map(|arch| first_change(modules, version, arch)).collect();
    let mut first_error = None;
    for ((arch, change), origins) in candidates.into_iter().zip(changes).zip(origins) {
        let fault = modules.iter_mut().enumerate().find_map(|(input, module)| {
            // A version or a target that the check does not know is no fault in the module that has it.
            let version = Some(version).filter(|_| module.version() != Some(version));
            let arch = Some(&arch).filter(|_| architectures(module).any(|own| *own != arch));
            Some((input, errors_under(module, version, arch).into_iter().next()?))
        });
        let Some((input, error)) = fault.or(change) else {
            let header = header(modules, version, arch);
            for module in &mut *modules {
                module
                    .replace_statements(|each| matches!(each, Statement::Target(_)).then_some([]));
            }
            return Ok(header);
        };
        let mut refusal = LinkError::within(input, error);
        let other = origins.into_iter().flatten().find(|(other, _)| *other != input);
        if let Some(other) = other.filter(|_| is_about_header(&refusal.error.1)) {
            let note = format!("this makes the header .version {version} and .target {arch}");
            refusal = refusal.noting(other, note);
        }
        first_error.get_or_insert(refusal);
    }
    Err(first_error.expect("there was a candidate"))
}

fn is_about_header(error: &Diagnostic) -> bool {
    matches!(error.kind(), Code::Removed | Code::NeedsTarget | Code::ChangedMeaning)
}

/// A module that has this architecture, and one that has this version.
fn origins<I>(modules: &[Module<I>], version: Version, arch: &Name) -> [Option<Location>; 2] {
    let place = |input: usize| (input, modules[input].target().span());
    [
        modules.iter().position(|module| architectures(module).any(|own| own == arch)).map(place),
        modules.iter().position(|module| module.version() == Some(version)).map(place),
    ]
}

fn first_change<I: InstructionSet>(
    modules: &[Module<I>],
    version: Version,
    arch: &Name,
) -> Option<(usize, Diagnostic)> {
    modules.iter().enumerate().find_map(|(input, module)| {
        if module.version() == Some(version) && architectures(module).all(|own| own == arch) {
            return None;
        }
        let changes =
            module.resolve().changes_under(Some(version), Target::of::<I>(arch).ok().as_ref());
        Some((input, changes.into_iter().next()?))
    })
}

/// The option `debug` turns the optimiser off for a whole module.
fn agree_on_debug<I>(modules: &[Module<I>]) -> Result<(), LinkError> {
    let with_code = || modules.iter().enumerate().filter(|(_, module)| has_code(module));
    let debug =
        with_code().find_map(|(input, module)| Some((input, option(module, Debug)?.span())));
    let optimised = with_code().find(|(_, module)| option(module, Debug).is_none());
    let Some(((input, span), (other, module))) = debug.zip(optimised) else { return Ok(()) };
    let message = "the option debug would turn off the optimiser for the other module too";
    let error = Diagnostic::error(Code::Link, span, message);
    let error = LinkError::within(input, error.with_help("remove it first, with `strip`"));
    Err(error.noting((other, module.target().span()), "this module does not have it"))
}

fn agree<I: InstructionSet>(modules: &[Module<I>]) -> Result<(), LinkError> {
    let size = |module: &Module<I>| {
        let directive = module.items.iter().find(|item| matches!(item, Item::AddressSize(_)));
        let bits = module.address_size().unwrap_or(32);
        (format!("{bits}-bit addresses"), directive.map_or(module.target().span(), Spanned::span))
    };
    let textures = |module: &Module<I>| {
        let mode = option(module, TexmodeIndependent).map_or(TexmodeUnified.word(), |name| name);
        (mode.to_owned(), module.target().span())
    };
    let doubles = |module: &Module<I>| {
        let mode = option(module, MapF64ToF32).map_or("real doubles", |name| name);
        (mode.to_owned(), module.target().span())
    };
    // With one of these, ptxas compiles every function without its calling convention.
    let convention = |module: &Module<I>| {
        let is_per_thread = |(declaration, _): &(&VariableDeclaration, _)| {
            matches!(declaration.storage.space.like(), Space::Reg | Space::Local)
        };
        match module.variables().find(is_per_thread) {
            Some((declaration, _)) => {
                (".reg or .local at module scope".to_owned(), declaration.span)
            }
            None => ("the usual calling convention".to_owned(), module.target().span()),
        }
    };
    for (input, module) in modules.iter().enumerate().skip(1) {
        for setting in [&size as &dyn Fn(&Module<I>) -> _, &textures, &doubles, &convention] {
            let ((ours, here), (theirs, there)) = (setting(module), setting(&modules[0]));
            if ours != theirs {
                let message = format!(
                    "this module has {ours}, so it cannot be linked with one that has {theirs}"
                );
                let note = format!("this module has {theirs}");
                return Err(LinkError::at((input, here), message).noting((0, there), note));
            }
        }
    }
    Ok(())
}

fn header<I>(modules: &[Module<I>], version: Version, arch: Name) -> Vec<Item<I>> {
    let mut names = vec![arch];
    for wanted in [TexmodeIndependent, TexmodeUnified, MapF64ToF32] {
        names.extend(modules.iter().find_map(|module| option(module, wanted)).cloned());
    }
    let deciding = modules.iter().find(|module| has_code(module)).or(modules.first());
    names.extend(deciding.and_then(|module| option(module, Debug)).cloned());
    let mut header = vec![
        Item::Version(VersionDirective::new(version)),
        Item::Target(TargetDirective::new(names)),
    ];
    let size = modules.iter().find_map(Module::address_size);
    header.extend(size.map(|bits| Item::AddressSize(AddressSize::new(bits))));
    header
}
