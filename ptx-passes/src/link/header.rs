//! The lowest header that serves all modules.

use ptx_core::{
    AddressSize, InstructionSet, Item, Module, Name, Spanned, TargetDirective, Version,
    VersionDirective,
};

use super::error::LinkError;
use crate::header::{architecture, errors_under};

const TEXTURES: &str = "texmode_independent";

fn options<I>(module: &Module<I>) -> impl Iterator<Item = &Name> {
    module.targets().flat_map(|target| {
        target.names.iter().filter(|name| !target.architectures().any(|arch| arch == *name))
    })
}

/// Holds every module to the common header, and gives that.
pub(super) fn unite<I: InstructionSet>(
    modules: &mut [Module<I>],
) -> Result<Vec<Item<I>>, LinkError> {
    agree(modules)?;
    let version = modules.iter().filter_map(Module::version).max().unwrap_or(Version::LATEST);
    let own = Vec::from_iter(
        modules.iter().map(|module| (module.version(), architecture(module).cloned())),
    );
    let mut named = Vec::from_iter(own.iter().filter_map(|(_, arch)| arch.clone()));
    named.sort_by_cached_key(|arch| std::cmp::Reverse(rank(arch)));
    named.dedup();

    // The highest target may lack what a lower one such as sm_90a has, and that one may still serve all.
    let mut first_error = None;
    for arch in named {
        let changed = modules.iter_mut().enumerate().filter(|(_, module)| {
            (module.version(), architecture(module)) != (Some(version), Some(&arch))
        });
        let mut errors = changed.filter_map(|(input, module)| {
            Some((input, errors_under(module, Some(version), Some(&arch)).into_iter().next()?))
        });
        let Some((input, error)) = errors.next() else { return Ok(header(modules, version, arch)) };
        let cause = match error.code() {
            "removed" => own.iter().position(|(own, _)| *own == Some(version)),
            _ => own.iter().position(|(_, own)| own.as_ref() == Some(&arch)),
        };
        let other = cause.filter(|cause| *cause != input).map(|cause| {
            let note = format!("this makes the header .version {version} and .target {arch}");
            (
                cause,
                ptx_core::Diagnostic::new(modules[cause].target().span(), note).with_code("link"),
            )
        });
        first_error.get_or_insert(LinkError { error: (input, error), other });
    }
    let headless = || {
        ptx_core::Diagnostic::new(
            ptx_core::Span::default(),
            "there is no module with a .target to link",
        )
        .with_code("link")
    };
    Err(first_error.unwrap_or_else(|| LinkError::within(0, headless())))
}

/// A vendor's targets come above NVIDIA's, since they include those.
fn rank(arch: &Name) -> (bool, u32, usize, Name) {
    let digits = arch.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
    let suffix = ["f", "a"]
        .iter()
        .position(|suffix| arch.ends_with(suffix))
        .map_or(0, |position| position + 1);
    (!arch.starts_with("sm_") && !arch.starts_with("compute_"), digits, suffix, arch.clone())
}

fn agree<I: InstructionSet>(modules: &[Module<I>]) -> Result<(), LinkError> {
    let size = |module: &Module<I>| {
        let directive = module.items.iter().find(|item| matches!(item, Item::AddressSize(_)));
        (
            format!("{}-bit addresses", module.address_size().unwrap_or(32)),
            directive.map_or(module.target().span(), Spanned::span),
        )
    };
    let textures = |module: &Module<I>| {
        let mode =
            if options(module).any(|name| name == TEXTURES) { TEXTURES } else { "texmode_unified" };
        (mode.to_owned(), module.target().span())
    };
    let doubles = |module: &Module<I>| {
        let is_mapped = options(module).any(|name| name == "map_f64_to_f32");
        (
            if is_mapped { "map_f64_to_f32" } else { "real doubles" }.to_owned(),
            module.target().span(),
        )
    };
    for (input, module) in modules.iter().enumerate().skip(1) {
        for setting in [&size as &dyn Fn(&Module<I>) -> _, &textures, &doubles] {
            let ((ours, here), (theirs, there)) = (setting(module), setting(&modules[0]));
            if ours != theirs {
                let message = format!(
                    "this module has {ours}, so it cannot be linked with one that has {theirs}"
                );
                return Err(LinkError::conflict(
                    (input, here),
                    message,
                    (0, there),
                    &format!("this module has {theirs}"),
                ));
            }
        }
    }
    Ok(())
}

fn header<I>(modules: &[Module<I>], version: Version, arch: Name) -> Vec<Item<I>> {
    let mut names = vec![arch];
    for option in modules.iter().flat_map(options) {
        if !names.contains(option) {
            names.push(option.clone());
        }
    }
    let size = modules
        .iter()
        .find_map(Module::address_size)
        .map(|bits| Item::AddressSize(AddressSize::new(bits)));
    [Item::Version(VersionDirective::new(version)), Item::Target(TargetDirective::new(names))]
        .into_iter()
        .chain(size)
        .collect()
}
