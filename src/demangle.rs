//! The names of C++ and Rust items, as their source spells them.

use cpp_demangle::Symbol;

/// `saxpy(int, float*)` for `_Z5saxpyiPf`, and a Rust path without its hash. `None` if the name is not
/// mangled.
pub fn demangle(name: &str) -> Option<String> {
    // A C++ variable in a namespace looks like an old Rust name, and both readings agree on it.
    if let Ok(path) = rustc_demangle::try_demangle(name).as_ref()
        && name.starts_with('_')
    {
        return Some(format!("{path:#}"));
    }
    // Without the prefix, a kernel called `f` would be read as the type `float`.
    name.starts_with("_Z").then(|| Symbol::new(name).ok()?.demangle().ok())?
}
