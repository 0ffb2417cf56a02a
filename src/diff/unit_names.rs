//! The names into which nvcc hashes the path of the source file, so that they differ between two checkouts.
//!
//! What is `static` or in an anonymous namespace gets an id of its translation unit, such as `f68df829_4_k_cu_main`: a
//! hash, the file's name with its length, and more. The id stands in a name in one of three ways, each with a length.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use ptx_instructions::{InstructionSet, Module};

/// C++ namespaces, which the length of their whole name precedes.
const NAMESPACES: [&str; 2] = ["_GLOBAL__N__", "_INTERNAL_"];
/// The length of the id follows this, and then the id.
const PREFIX: &str = "__nv_static_";

/// What each name with an id is compared as.
pub struct UnitNames(HashMap<String, String>);

impl UnitNames {
    /// Names that only the id tells apart within one module, as after linking, keep it.
    pub fn new<I: InstructionSet>(modules: [&Module<I>; 2]) -> Self {
        let (mut keys, mut ambiguous) = (HashMap::new(), HashSet::new());
        for module in modules {
            let mut names = HashMap::new();
            for name in module.resolve().symbols().filter_map(|symbol| symbol.declaration()) {
                let Some(key) = without_ids(name) else { continue };
                if *names.entry(key.clone()).or_insert(name.to_string()) != name.as_str() {
                    ambiguous.insert(key.clone());
                }
                keys.insert(name.to_string(), key);
            }
        }
        keys.retain(|_, key| !ambiguous.contains(key));
        Self(keys)
    }

    /// What is the same for this name and its partner in the other module.
    pub fn key<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.get(name).map_or(name, String::as_str)
    }

    /// The text with the key of each name.
    pub fn keys_in<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.0.is_empty() {
            return text.into();
        }
        let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"_$%".contains(c);
        let mut keyed = String::new();
        for part in text.split_inclusive(ends_name) {
            let name = part.trim_end_matches(ends_name);
            keyed += self.key(name);
            keyed += &part[name.len()..];
        }
        keyed.into()
    }
}

/// The name with a `#`, which no name has, for each id. `None` if it has none.
fn without_ids(name: &str) -> Option<String> {
    let (mut key, mut copied) = (String::new(), 0);
    for (at, _) in name.match_indices('_') {
        let Some(before) = name.get(copied..at) else { continue };
        if let Some((digits, marker, length)) = id_at(before, &name[at..]) {
            key.extend([&before[..before.len() - digits], marker, "#"]);
            copied = at + length;
        }
    }
    (copied > 0).then(|| key + &name[copied..])
}

/// For a text that starts with an id's marker: how many digits before it are its length, the marker, and how many
/// bytes the marker and the id take.
fn id_at(before: &str, text: &str) -> Option<(usize, &'static str, usize)> {
    if let Some(rest) = text.strip_prefix(PREFIX) {
        let (length, id) = counted(rest)?;
        let length = (text.len() - id.len()).checked_add(length)?;
        return (length <= text.len()).then_some((0, PREFIX, length));
    }
    let marker = NAMESPACES.into_iter().find(|marker| text.starts_with(marker))?;
    // The digits may start with the end of another name, as in `2v131_GLOBAL__N__`. The file's name must fit in.
    let file = text.get(marker.len() + "12345678_".len()..).and_then(counted);
    let least = file
        .map_or(marker.len(), |(length, file)| (text.len() - file.len()).saturating_add(length));
    (2..=4).find_map(|digits| {
        let length: usize = before.get(before.len().checked_sub(digits)?..)?.parse().ok()?;
        (least < length && length <= text.len()).then_some((digits, marker, length))
    })
}

/// The number of `4_k_cu`, and what follows its `_`.
fn counted(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest.strip_prefix('_')?))
}
