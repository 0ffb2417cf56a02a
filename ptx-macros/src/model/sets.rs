//! The sets of a declaration, with subsets expanded.

use std::collections::HashMap;

use super::names::variant_name;
use crate::notation::{self, Result, Word};

#[derive(Clone)]
pub(crate) struct Set {
    pub(crate) name: Word,
    pub(crate) source: Source,
    /// `None` for all the values of an existing enum.
    pub(crate) values: Option<Vec<Word>>,
    /// Whether it has the value `none`.
    pub(crate) optional: bool,
    pub(crate) subset: bool,
    /// For each of its definitions: how many lines stand before it, and its values.
    pub(super) definitions: Vec<(usize, Vec<Word>)>,
}

/// Where a set's Rust type comes from.
#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    /// An enum to generate, named after this set.
    Generated(Word),
    Path(Word),
    /// An enum of core.
    Shared(&'static str),
    /// The type of the written field.
    Written,
}

impl Set {
    pub(super) fn open(name: &Word, source: Source) -> Self {
        Self {
            name: name.clone(),
            source,
            values: None,
            optional: false,
            subset: false,
            definitions: Vec::new(),
        }
    }

    pub(crate) fn generated(name: &Word, values: Vec<Word>) -> Self {
        Self { values: Some(values), ..Self::open(name, Source::Generated(name.clone())) }
    }

    /// The values that it has on this line: those of the next definition, or else of the last.
    pub(super) fn values_on(&self, line: usize) -> Vec<Word> {
        let own =
            self.definitions.iter().find(|(after, _)| *after > line).or(self.definitions.last());
        own.map(|(_, values)| values).or(self.values.as_ref()).cloned().unwrap_or_default()
    }

    /// Adds a later definition. There must be a line for it to be about.
    fn redefine(&mut self, later: Self) -> Result<()> {
        let is_apart =
            self.definitions.last().zip(later.definitions.first()).is_some_and(|(a, b)| a.0 < b.0);
        if !is_apart
            || self.subset
            || self.optional != later.optional
            || self.source != later.source
        {
            return Err(later.name.mistake(format!(
                "the set `{}` is defined twice; list all its values once, and name subsets for the lines",
                self.name
            )));
        }
        let new: Vec<Word> =
            later.values.into_iter().flatten().filter(|value| !self.holds(value)).collect();
        self.values.get_or_insert_default().extend(new);
        self.definitions.extend(later.definitions);
        Ok(())
    }

    pub(super) fn holds(&self, word: &str) -> bool {
        self.values.iter().flatten().any(|value| value == word)
    }
}

/// The sets that `<.x>` finds without a definition. Adding a name here only turns an error into a set.
pub(super) const SHARED: [(&str, &str); 7] = [
    (".type", "Type"),
    (".space", "Space"),
    (".sem", "Sem"),
    (".scope", "Scope"),
    (".rnd", "Rounding"),
    (".cmp", "Comparison"),
    (".vec", "VectorWidth"),
];

pub(super) fn resolve(definitions: &[notation::Set]) -> Result<Vec<Set>> {
    let mut sets: Vec<Set> = Vec::new();
    for definition in definitions {
        for name in &definition.names {
            let others = definitions.iter().filter(|other| !other.names.contains(name));
            let subset =
                others.flat_map(|other| other.values.iter().flatten()).any(|value| value == name);
            if subset && definition.path.is_some() {
                return Err(name.mistake(format!(
                    "`{name}` is a subset, so it takes its type from the set that lists it; remove the `:` and the path"
                )));
            }
            let mut values = None;
            if definition.values.is_some() {
                expand(definitions, definition, values.insert(Vec::new()), 0)?;
            }
            let optional = definition.values.iter().flatten().any(|value| value == "none");
            if values.as_ref().is_some_and(Vec::is_empty) {
                return Err(
                    name.mistake(format!("the set `{name}` needs a value other than `none`"))
                );
            }
            let source = match &definition.path {
                Some(path) => Source::Path(path.clone()),
                None => Source::Generated(definition.names[0].clone()),
            };
            let own =
                values.iter().map(|values| (definition.after_lines, values.clone())).collect();
            let set =
                Set { name: name.clone(), source, values, optional, subset, definitions: own };
            match sets.iter_mut().find(|earlier| earlier.name == *name) {
                Some(earlier) => earlier.redefine(set)?,
                None => sets.push(set),
            }
        }
    }
    Ok(sets)
}

fn expand(
    all: &[notation::Set],
    set: &notation::Set,
    values: &mut Vec<Word>,
    depth: usize,
) -> Result<()> {
    if depth > all.len().min(8) {
        let name = &set.names[0];
        let message = format!("the set `{name}` contains itself, or its subsets nest too deeply");
        return Err(name.mistake(message));
    }
    for value in set.values.iter().flatten().filter(|value| *value != "none") {
        match all.iter().find(|other| other.names.contains(value) && !set.names.contains(value)) {
            Some(subset) => expand(all, subset, values, depth + 1)?,
            None if values.contains(value) => {}
            None => values.push(value.clone()),
        }
    }
    Ok(())
}

/// Checks that these words can be the variants of one enum.
pub(crate) fn check_variants(words: &[Word]) -> Result<()> {
    let mut variants = HashMap::new();
    for word in words {
        if word.contains('[') {
            return Err(word.mistake(format!(
                "`{word}` has a digit range, which only a selector can; write `{{0..=3}}` instead"
            )));
        }
        if let Some(earlier) = variants.insert(variant_name(word), word) {
            let name = variant_name(word);
            return Err(word.mistake(format!(
                "`{earlier}` and `{word}` would both be the variant `{name}`; write the enum yourself, with `#[ptx(\"{word}\")]` on a variant"
            )));
        }
    }
    Ok(())
}
