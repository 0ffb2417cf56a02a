//! Demangling, with a bound on the result.

use std::fmt::{self, Write};

use cpp_demangle::{DemangleOptions, Symbol};

use super::watchdog::watched;

/// A name can refer back to its own parts, and so double with every few bytes. One that passes a limit stays mangled.
const MOST_GROWTH: usize = 128;
const MOST_MANGLED: usize = 64 << 10;
const MOST_DEMANGLED: usize = 1 << 20;

/// `saxpy(int, float*)` for `_Z5saxpyiPf`, and a Rust path without its hash. `None` if the name is not
/// mangled, or beyond the limits.
pub fn demangle(name: &str) -> Option<String> {
    // A C++ variable in a namespace looks like an old Rust name, and both readings agree on it.
    if let Ok(path) = rustc_demangle::try_demangle(name)
        && name.starts_with('_')
    {
        return bounded(name, |out| write!(out, "{path:#}"));
    }
    cpp(name, &DemangleOptions::new())
}

/// The name, followed by its demangled form if it has one.
pub fn with_plain_name(name: &str) -> String {
    demangle(name).map_or_else(|| name.to_owned(), |plain| format!("{name}  {plain}"))
}

/// What a user may write for this symbol: its demangled name, also without its return type, parameters or template
/// arguments.
pub fn spellings(symbol: &str) -> Vec<String> {
    let short = DemangleOptions::new().no_return_type();
    let names = [demangle(symbol), cpp(symbol, &short), cpp(symbol, &short.no_params())];
    let mut spellings = Vec::new();
    for name in names.into_iter().flatten() {
        spellings.extend([without_arguments(&name).to_owned(), name]);
    }
    spellings.dedup();
    spellings
}

fn cpp(name: &str, options: &DemangleOptions) -> Option<String> {
    // Without the prefix, a kernel called `f` would be read as the type `float`.
    if !name.starts_with("_Z") {
        return None;
    }
    bounded(name, |out| {
        watched(name, || {
            Symbol::new(name).map_err(|_| fmt::Error)?.structured_demangle(out, options)
        })
    })
}

/// What `write` makes of the name, unless it fails or passes a limit.
fn bounded(name: &str, write: impl FnOnce(&mut Bounded) -> fmt::Result) -> Option<String> {
    if name.len() > MOST_MANGLED {
        return None;
    }
    let mut out =
        Bounded { text: String::new(), most: MOST_DEMANGLED.min(MOST_GROWTH * name.len()) };
    write(&mut out).ok()?;
    Some(out.text)
}

struct Bounded {
    text: String,
    most: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        if self.text.len() + more.len() > self.most {
            return Err(fmt::Error);
        }
        self.text.write_str(more)
    }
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
