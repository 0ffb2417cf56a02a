//! From the name that a user gives to the function that it means.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use ptx_instructions::Function;

use crate::demangle::{spellings, with_plain_name};
use crate::report::status::{Failure, Outcome, tell};

/// How many candidates are listed.
const SHOWN: usize = 40;

/// The names to choose among.
pub struct Chooser<'m> {
    names: Vec<&'m str>,
    exact: HashSet<&'m str>,
    /// The [`key`] of each spelling with the position of its name, sorted.
    index: OnceCell<Vec<(String, usize)>>,
}

impl<'m> Chooser<'m> {
    pub fn new<I: 'm>(functions: impl IntoIterator<Item = &'m Function<I>>) -> Self {
        let names: Vec<_> = functions.into_iter().map(|function| function.name.as_str()).collect();
        Self { exact: names.iter().copied().collect(), names, index: OnceCell::new() }
    }

    /// The one of the names that is `wanted`, mangled or not. Otherwise the user is told the candidates.
    pub fn choose(&self, wanted: &str) -> Outcome<&'m str> {
        if let Some(exact) = self.exact.get(wanted) {
            return Ok(exact);
        }
        let (names, fitting) = (&self.names[..], self.fitting(wanted));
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

    /// The names of which some spelling is `wanted`, or ends in `::` and `wanted`.
    fn fitting(&self, wanted: &str) -> Vec<&'m str> {
        let index = self.index.get_or_init(|| {
            let mut index = Vec::new();
            for (position, name) in self.names.iter().enumerate() {
                index.extend(spellings(name).iter().map(|spelling| (key(spelling), position)));
            }
            index.sort_unstable();
            index
        });
        let wanted = key(wanted);
        let later = &index[index.partition_point(|(key, _)| *key < wanted)..];
        let fitting = later.iter().take_while(|(key, _)| key.starts_with(&wanted));
        let positions: BTreeSet<usize> = fitting.map(|(_, position)| *position).collect();
        positions.into_iter().map(|position| self.names[position]).collect()
    }
}

/// A path backwards and without blanks, so that the paths with one ending sort together.
fn key(path: &str) -> String {
    path.chars().rev().filter(|c| *c != ' ').chain("::".chars()).collect()
}
