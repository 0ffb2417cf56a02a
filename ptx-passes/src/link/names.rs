//! Renaming the private names that would clash.

use ptx_core::{Code, Diagnostic, InstructionSet, Module, Name, Span, Symbol, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::run::LinkError;
use crate::debug;
use crate::declarations::is_host_variable;

/// A symbol of module scope, and the position of its module.
type Owner<'r> = (usize, Symbol<'r>);

/// The names of module scope that are given away.
#[derive(Default)]
struct Claims<'r> {
    plain: FxHashMap<&'r str, Owner<'r>>,
    /// By prefix.
    ranges: FxHashMap<&'r str, Owner<'r>>,
    /// The plain names that end in a number, by what stands before that.
    numbered: FxHashMap<&'r str, Vec<(u32, Owner<'r>)>>,
}

fn count(symbol: Symbol<'_>) -> Option<u32> {
    symbol.variable()?.1.count
}

fn split_number(name: &str) -> Option<(&str, u32)> {
    let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((prefix, name[prefix.len()..].parse().ok()?))
}

impl<'r> Claims<'r> {
    fn add(&mut self, name: &'r str, owner: Owner<'r>) {
        if count(owner.1).is_some() {
            self.ranges.entry(name).or_insert(owner);
            return;
        }
        self.plain.entry(name).or_insert(owner);
        if let Some((prefix, number)) = split_number(name) {
            self.numbered.entry(prefix).or_default().push((number, owner));
        }
    }

    /// What has this name already: by itself, or as a member of a range.
    fn owner(&self, name: &str) -> Option<Owner<'r>> {
        self.plain.get(name).copied().or_else(|| {
            let (prefix, number) = split_number(name)?;
            self.ranges.get(prefix).copied().filter(|(_, range)| Some(number) < count(*range))
        })
    }

    /// What another module has of the names that this symbol declares.
    fn rival(&self, name: &str, (input, symbol): Owner<'r>) -> Option<Owner<'r>> {
        let is_other = |owner: &Owner<'r>| owner.0 != input;
        let Some(count) = count(symbol) else { return self.owner(name).filter(is_other) };
        let members = self.numbered.get(name).into_iter().flatten();
        let members = members.filter(|(number, _)| *number < count).map(|(_, owner)| *owner);
        self.ranges.get(name).copied().into_iter().chain(members).find(is_other)
    }
}

fn is_seen_by_host(symbol: Symbol<'_>) -> bool {
    symbol.kind() == SymbolKind::Kernel || is_host_variable(symbol)
}

/// Gives a new name to whatever would meet another module's name, and a warning if the host could notice.
///
/// Names with a linkage stay. Of the others, those that the host can ask for choose first, and then the earlier.
pub(super) fn set_apart<I: InstructionSet>(
    modules: &mut [Module<I>],
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), LinkError> {
    let resolutions: Vec<_> = modules.iter().map(Module::resolve).collect();
    let all = || {
        resolutions.iter().enumerate().flat_map(|(input, resolution)| {
            resolution.symbols().filter_map(move |each| Some((each.declaration()?, (input, each))))
        })
    };
    let taken: FxHashSet<&str> = all().map(|(name, _)| name.as_str()).collect();
    let mut new_names = vec![FxHashMap::default(); modules.len()];

    let mut outer: Vec<_> = all().filter(|(_, (_, symbol))| symbol.is_module_scope()).collect();
    outer.sort_by_key(|(_, (_, symbol))| (symbol.linkage().is_none(), !is_seen_by_host(*symbol)));
    let mut claims = Claims::default();
    for (name, owner @ (input, symbol)) in outer {
        let Some(rival) = claims.rival(name, owner).filter(|_| symbol.linkage().is_none()) else {
            claims.add(name, owner);
            continue;
        };
        let new = new_name(name, owner, &taken);
        if is_seen_by_host(symbol) {
            warnings.push(rename_warning(owner, &new, rival));
        }
        new_names[input].insert(symbol, new);
    }

    // A label that is still to come hides no function or variable, and debug sections know no scopes.
    let described: Vec<_> = modules.iter().map(debug::names).collect();
    let mut first_to_describe = FxHashMap::default();
    for (input, names) in described.iter().enumerate() {
        names.iter().for_each(|name| _ = first_to_describe.entry(name.as_str()).or_insert(input));
    }
    let inner = all().filter(|(_, (_, symbol))| !symbol.is_module_scope() && !symbol.is_register());
    for (name, owner @ (input, symbol)) in inner {
        let is_exposed =
            symbol.kind() == SymbolKind::Label || described[input].contains(name.as_str());
        if (is_exposed && claims.owner(name).is_some())
            || first_to_describe.get(name.as_str()).is_some_and(|first| *first != input)
        {
            new_names[input].insert(symbol, new_name(name, owner, &taken));
        }
    }

    let mut renamed = Vec::new();
    for (input, new_names) in new_names.iter().enumerate().filter(|(_, each)| !each.is_empty()) {
        let module = resolutions[input].rename(|symbol| {
            let new = new_names.get(&symbol.range().unwrap_or(symbol))?;
            Some(symbol.member().map_or_else(|| new.clone(), |member| format!("{new}{member}")))
        });
        renamed.push((input, module.map_err(|error| LinkError::within(input, error))?));
    }
    drop(resolutions);
    renamed.into_iter().for_each(|(input, module)| modules[input] = module);
    Ok(())
}

/// `x$1` for the `x` of the second module. A prefix must not end in a digit.
fn new_name(name: &Name, (input, symbol): Owner<'_>, taken: &FxHashSet<&str>) -> String {
    let mut new = format!("{name}${input}");
    if count(symbol).is_some() || taken.contains(format!("{name}$").as_str()) {
        new.push('_');
    }
    while taken.contains(new.as_str()) {
        new.push('_');
    }
    new
}

fn rename_warning((input, symbol): Owner<'_>, new: &str, (other, rival): Owner<'_>) -> Diagnostic {
    let kind = |symbol: Symbol<'_>| match symbol.kind() {
        SymbolKind::Kernel => "kernel",
        SymbolKind::Function => "function",
        _ => "variable",
    };
    let range = count(symbol).map(|count| format!("<{count}>")).unwrap_or_default();
    let message = format!(
        "the private {} {symbol} of the {} module is now {new}{range}, since the {} has a {} {rival}",
        kind(symbol),
        ordinal(input + 1),
        ordinal(other + 1),
        kind(rival),
    );
    let warning = Diagnostic::warning(Code::Link, Span::default(), message);
    warning.with_help("the host must ask for it by the new name")
}

fn ordinal(number: usize) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}
