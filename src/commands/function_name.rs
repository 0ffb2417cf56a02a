//! From the name or the pattern that a user gives to the functions that it means.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use ptx_instructions::Function;
use ptx_instructions::vendor::Erased;

use crate::demangle::{demangle, spellings, with_plain_name};
use crate::report::status::{Failure, Outcome, tell};

/// How many candidates are listed, and how many characters of each.
const SHOWN: usize = 10;
const WIDTH: usize = 120;

/// The names to choose among.
pub struct Chooser<'m> {
    names: Vec<&'m str>,
    exact: HashSet<&'m str>,
    /// The [`key`] of each spelling with the position of its name, sorted.
    index: OnceCell<Vec<(String, usize)>>,
}

impl<'m> Chooser<'m> {
    pub fn new(functions: impl IntoIterator<Item = &'m Function<Erased>>) -> Self {
        let names: Vec<_> = functions.into_iter().map(|function| function.name.as_str()).collect();
        Self { exact: names.iter().copied().collect(), names, index: OnceCell::new() }
    }

    /// The one name that each of `wanted` is, mangled or not, or all that it matches as a pattern. Otherwise the user
    /// is told the candidates.
    pub fn choose(&self, wanted: &[impl AsRef<str>]) -> Outcome<Vec<String>> {
        let mut chosen = Vec::new();
        for wanted in wanted {
            chosen.extend(self.meant_by(wanted.as_ref())?.into_iter().map(str::to_owned));
        }
        Ok(chosen)
    }

    fn meant_by(&self, wanted: &str) -> Outcome<Vec<&'m str>> {
        if let Some(exact) = self.exact.get(wanted) {
            return Ok(vec![exact]);
        }
        // The `*` of `f(float*)` is a pointer, so a name goes before a pattern.
        let fitting = self.fitting(wanted);
        if fitting.len() == 1 {
            return Ok(fitting);
        }
        if !fitting.is_empty() {
            return Err(list(&format!("{wanted} may be any of these:"), &fitting));
        }
        let is_pattern = wanted.contains(['*', '?']);
        let matching = if is_pattern { self.matching(wanted) } else { Vec::new() };
        if !matching.is_empty() {
            return Ok(matching);
        }
        let none =
            format!("no kernel {} {wanted}", if is_pattern { "matches" } else { "is called" });
        let near = self.matching(&format!("*{wanted}*"));
        Err(match &self.names[..] {
            [] => list(&format!("{none}; the module has none"), &[]),
            all if near.is_empty() => list(&format!("{none}; the module has:"), all),
            _ => list(&format!("{none}; these have it in their names:"), &near),
        })
    }

    fn index(&self) -> &[(String, usize)] {
        self.index.get_or_init(|| {
            let mut index = Vec::new();
            for (position, name) in self.names.iter().enumerate() {
                index.push((key(name), position));
                index.extend(spellings(name).iter().map(|spelling| (key(spelling), position)));
            }
            index.sort_unstable();
            index
        })
    }

    /// The names of which some spelling is `wanted`, or ends in `::` and `wanted`.
    fn fitting(&self, wanted: &str) -> Vec<&'m str> {
        let (index, wanted) = (self.index(), key(wanted));
        let later = &index[index.partition_point(|(key, _)| *key < wanted)..];
        self.names_of(later.iter().take_while(|(key, _)| key.starts_with(&wanted)))
    }

    /// The same for a pattern.
    fn matching(&self, pattern: &str) -> Vec<&'m str> {
        let pattern = key(pattern);
        self.names_of(self.index().iter().filter(|(key, _)| {
            namespace_ends(key).any(|end| matches(pattern.as_bytes(), &key.as_bytes()[..end]))
        }))
    }

    fn names_of<'a>(&self, entries: impl Iterator<Item = &'a (String, usize)>) -> Vec<&'m str> {
        let positions: BTreeSet<usize> = entries.map(|(_, position)| *position).collect();
        positions.into_iter().map(|position| self.names[position]).collect()
    }
}

/// A path backwards and without blanks, so that the paths with one ending sort together.
fn key(path: &str) -> String {
    path.chars().rev().filter(|c| *c != ' ').chain("::".chars()).collect()
}

/// Where a key may be cut so that it loses whole namespaces. Those of parameters and arguments do not count.
fn namespace_ends(key: &str) -> impl Iterator<Item = usize> {
    const MOST: usize = 16;
    let mut depth = 0;
    let ends = key.bytes().enumerate().filter_map(move |(at, byte)| {
        depth += i32::from(matches!(byte, b'>' | b')')) - i32::from(matches!(byte, b'<' | b'('));
        (depth == 0 && key.as_bytes()[at..].starts_with(b"::")).then_some(at + "::".len())
    });
    ends.take(MOST).chain([key.len()])
}

/// In the pattern `*` stands for any text, and `?` for one character.
fn matches(pattern: &[u8], text: &[u8]) -> bool {
    let fits = |part: &[u8], text: &[u8]| {
        part.len() == text.len() && part.iter().zip(text).all(|(a, b)| a == b || *a == b'?')
    };
    let mut parts = pattern.split(|byte| *byte == b'*');
    let first = parts.next().unwrap_or_default();
    let Some(last) = parts.next_back() else { return fits(first, text) };
    let Some((start, rest)) = text.split_at_checked(first.len()) else { return false };
    let Some((mut middle, end)) = rest.split_at_checked(rest.len().wrapping_sub(last.len())) else {
        return false;
    };
    fits(first, start)
        && fits(last, end)
        && parts.filter(|part| !part.is_empty()).all(|part| {
            let at = middle.windows(part.len()).position(|window| fits(part, window));
            at.inspect(|at| middle = &middle[at + part.len()..]).is_some()
        })
}

/// Tells the user of an error, with some of these names.
fn list(error: &str, names: &[&str]) -> Failure {
    let shown = &names[..names.len().min(SHOWN)];
    let plain = |name: &&str| demangle(name).unwrap_or_else(|| (*name).to_owned());
    let plain: Vec<_> = shown.iter().map(plain).collect();
    let (mut message, mut is_cut) = (format!("error: {error}\n"), false);
    for (name, own) in shown.iter().zip(&plain) {
        let mut line = with_plain_name(name);
        if line.len() > WIDTH {
            (line, is_cut) = (shortened(own, &plain), true);
        }
        message += &format!("  {line}\n");
    }
    if names.len() > SHOWN {
        message += &format!("  and {} more\n", names.len() - SHOWN);
    }
    if is_cut || names.len() > SHOWN {
        message += "help: `info --brief` lists all in full, and a pattern such as 'name<*, 128>' takes all that match\n";
    }
    tell(&message);
    Failure::Call
}

/// The start of a long name, and the part in which it differs from the most similar of the others.
fn shortened(name: &str, all: &[String]) -> String {
    const START: usize = WIDTH / 2;
    const LEAD: usize = 16;
    let characters: Vec<char> = name.chars().collect();
    let part = |from: usize, length: usize| {
        let dots = if from + length < characters.len() { "..." } else { "" };
        String::from_iter(characters.iter().skip(from).take(length)) + dots
    };
    let shared =
        |other: &String| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    match all.iter().filter(|other| *other != name).map(shared).max() {
        Some(same) if characters.len() > WIDTH && same > WIDTH - LEAD => {
            part(0, START) + &part(same - LEAD, WIDTH - START)
        }
        _ => part(0, WIDTH),
    }
}
