//! One more modifier on every form of other declarations.

use std::sync::{Mutex, PoisonError};

use super::table::{Condition, Declaration, FormGate, Gate, Line, Slot, Words};

pub struct Extension {
    pub name: &'static str,
    pub module: &'static str,
    pub notation: &'static str,
    pub examples: Words,
    /// The one word that it adds.
    pub word: Words,
    pub gates: &'static [Gate],
    /// Each declaration met so far, and the same with the word. Like all tables, they last for ever.
    pub applied: Mutex<Vec<(&'static Declaration, &'static Declaration)>>,
}

impl Extension {
    pub(super) fn applied_to(&self, base: &'static Declaration) -> &'static Declaration {
        let mut applied = self.applied.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = applied.iter().find(|(known, _)| std::ptr::eq(*known, base)) {
            return known;
        }
        let own = self.gates.iter().map(|gate| FormGate {
            line: None,
            when: Condition::True,
            gate: *gate,
        });
        let extended = Box::leak(Box::new(Declaration {
            name: self.name,
            module: self.module,
            notation: format!("{}\n\n{}", self.notation, base.notation).leak(),
            examples: self.examples,
            lines: Vec::from_iter(base.lines.iter().map(|line| self.line(base, line))).leak(),
            gates: base.gates.iter().copied().chain(own).collect::<Vec<_>>().leak(),
            ..*base
        }));
        applied.push((base, extended));
        extended
    }

    /// The word prints before the first type, as NVIDIA's modifiers do.
    fn line(&self, base: &Declaration, line: &Line) -> Line {
        let (name, modifiers) = line.slots.split_at(line.name_length.into());
        let is_type = |slot: &Slot| base.type_of(base.words_of(slot)[0]).is_some();
        let (before, after) =
            modifiers.split_at(modifiers.iter().position(is_type).unwrap_or(modifiers.len()));
        let added = [Slot { field: None, words: self.word, group: 0 }];
        Line { slots: [name, before, &added, after].concat().leak(), ..*line }
    }
}
