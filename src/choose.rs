//! From the name that a user gives to the function that it means.

use crate::demangle::{is_called, with_plain_name};
use crate::outcome::{Failure, Outcome, tell};

/// How many candidates are listed.
const SHOWN: usize = 40;

/// The one of these names that is `wanted`, mangled or not. Otherwise the user is told the candidates.
pub fn choose<'m>(names: &[&'m str], wanted: &str) -> Outcome<&'m str> {
    if let Some(exact) = names.iter().find(|name| **name == wanted) {
        return Ok(exact);
    }
    let fitting = Vec::from_iter(names.iter().copied().filter(|name| is_called(name, wanted)));
    let (mut message, candidates) = match fitting[..] {
        [only] => return Ok(only),
        [] if names.is_empty() => {
            (format!("error: no kernel is called {wanted}; the module has none\n"), names)
        }
        [] => (format!("error: no kernel is called {wanted}; the module has:\n"), names),
        _ => (format!("error: {wanted} may be any of these:\n"), &fitting[..]),
    };
    for name in candidates.iter().take(SHOWN) {
        message += &format!("  {}\n", with_plain_name(name));
    }
    if candidates.len() > SHOWN {
        message += &format!("  and {} more, which `info` lists\n", candidates.len() - SHOWN);
    }
    tell(&message);
    Err(Failure::Call)
}
