//! The names of C++ and Rust items, as their source spells them.

use cpp_demangle::{DemangleOptions, Symbol};

/// `saxpy(int, float*)` for `_Z5saxpyiPf`, and a Rust path without its hash. `None` if the name is not
/// mangled.
pub fn demangle(name: &str) -> Option<String> {
    // A C++ variable in a namespace looks like an old Rust name, and both readings agree on it.
    if let Ok(path) = rustc_demangle::try_demangle(name)
        && name.starts_with('_')
    {
        return Some(format!("{path:#}"));
    }
    cpp(name, &DemangleOptions::new())
}

/// The name, followed by its demangled form if it has one.
pub fn with_plain_name(name: &str) -> String {
    demangle(name).map_or_else(|| name.to_owned(), |plain| format!("{name}  {plain}"))
}

/// Whether a user who writes `wanted` may mean this symbol: as it stands, demangled, or without its
/// return type, parameters, template arguments or the start of its path. Blanks do not count.
pub fn is_called(symbol: &str, wanted: &str) -> bool {
    let packed = |text: &str| text.replace(' ', "");
    let short = DemangleOptions::new().no_return_type();
    let cpp = [short, short.no_params()].map(|options| cpp(symbol, &options));
    let names = Vec::from_iter([demangle(symbol)].into_iter().chain(cpp).flatten());
    let wanted_end = format!("::{}", packed(wanted));
    symbol == wanted
        || names
            .iter()
            .flat_map(|name| [name.as_str(), without_arguments(name)])
            .any(|name| format!("::{}", packed(name)).ends_with(&wanted_end))
}

fn cpp(name: &str, options: &DemangleOptions) -> Option<String> {
    // Without the prefix, a kernel called `f` would be read as the type `float`.
    name.starts_with("_Z").then(|| Symbol::new(name).ok()?.demangle_with_options(options).ok())?
}

/// `a<b>::c` for `a<b>::c<d<e>>`.
fn without_arguments(name: &str) -> &str {
    let mut depth = 0;
    let opening = name.rfind(|c| {
        depth += i32::from(c == '>') - i32::from(c == '<');
        depth == 0
    });
    opening.filter(|_| name.ends_with('>')).map_or(name, |at| name[..at].trim_end_matches("::"))
}
