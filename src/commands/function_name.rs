//! From the name that a user gives to the function that it means.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use crate::demangle::{spellings, with_plain_name};
use crate::report::status::{Failure, Outcome, tell};

/// How many candidates are listed.
const SHOWN: usize = 40;

/// The one of these names that is `wanted`, mangled or not. Otherwise the user is told the candidates.
pub fn choose<'m>(names: &[&'m str], wanted: &str) -> Outcome<&'m str> {
    Chooser::new(names).choose(wanted)
}

/// For several choices among the same names.
pub struct Chooser<'a, 'm> {
    names: &'a [&'m str],
    exact: HashSet<&'m str>,
    /// The [`key`] of each spelling with the position of its name, sorted.
    index: OnceCell<Vec<(String, usize)>>,
}

impl<'a, 'm> Chooser<'a, 'm> {
    pub fn new(names: &'a [&'m str]) -> Self {
        Self { names, exact: names.iter().copied().collect(), index: OnceCell::new() }
    }

    /// As [`choose`].
    pub fn choose(&self, wanted: &str) -> Outcome<&'m str> {
        if let Some(exact) = self.exact.get(wanted) {
            return Ok(exact);
        }
        let (names, fitting) = (self.names, self.fitting(wanted));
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
        let positions: BTreeSet<usize> = index[index.partition_point(|(key, _)| *key < wanted)..]
            .iter()
            .take_while(|(key, _)| key.starts_with(&wanted))
            .map(|(_, position)| *position)
            .collect();
        positions.into_iter().map(|position| self.names[position]).collect()
    }
}

/// A path backwards and without blanks, so that the paths with one ending sort together.
fn key(path: &str) -> String {
    path.chars().rev().filter(|c| *c != ' ').chain("::".chars()).collect()
}
