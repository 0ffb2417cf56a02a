//! One more modifier on every form of other declarations.

use std::fmt;
use std::ptr::{self, from_ref};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::declaration::table::{
    Condition, Declaration, EffectFact, EffectItem, FormGate, Gate, Line, Slot, Words,
};

pub struct Extension {
    pub name: &'static str,
    pub module: &'static str,
    pub notation: &'static str,
    pub examples: Words,
    /// The words of its enum, or its one word.
    pub words: Words,
    /// Those of them that it takes.
    pub taken: Words,
    pub gates: &'static [Gate],
    /// Whether an instruction with it may be neither removed nor repeated.
    pub is_volatile: bool,
}

/// One word of an extension.
#[derive(Clone, Copy)]
pub struct Addition {
    pub extension: &'static Extension,
    pub index: usize,
}

impl PartialEq for Addition {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.extension, other.extension) && self.index == other.index
    }
}

/// Where an extended declaration comes from.
pub struct Extended {
    pub(crate) root: &'static Declaration,
    /// In the order of their words.
    pub(crate) additions: Vec<Addition>,
}

/// The modifiers of further vendors, which NVIDIA's structs hold while they stand in the wrapper of one vendor.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Added(pub(crate) u16);

/// All that has been made so far. Like all tables, it lasts for ever.
struct Made {
    /// For each root, by its address and in that order.
    declarations: Vec<(usize, &'static Declaration)>,
    /// What each [`Added`] but the empty one stands for.
    lists: Vec<Vec<Addition>>,
}

fn made() -> MutexGuard<'static, Made> {
    static MADE: Mutex<Made> = Mutex::new(Made { declarations: Vec::new(), lists: Vec::new() });
    MADE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Made {
    fn of(&self, root: &Declaration) -> impl Iterator<Item = &'static Declaration> {
        let address = from_ref(root).addr();
        let later =
            &self.declarations[self.declarations.partition_point(|(known, _)| *known < address)..];
        later.iter().take_while(move |(known, _)| *known == address).map(|(_, extended)| *extended)
    }
}

impl Addition {
    pub(crate) fn word(self) -> &'static str {
        self.extension.words[self.index]
    }

    /// Some vendor's addition of this word to the declaration, if a set that has it is in use.
    #[cfg(feature = "serde")]
    pub(crate) fn find(root: &Declaration, word: &str) -> Option<Self> {
        made().of(root).flat_map(Declaration::additions).copied().find(|each| each.word() == word)
    }

    /// The declaration with the word. The result is the same in whatever order words are added.
    pub fn applied_to(self, base: &'static Declaration) -> &'static Declaration {
        let (root, mut additions) = (base.root(), base.additions().to_vec());
        additions.insert(additions.partition_point(|each| each.word() < self.word()), self);
        let mut made = made();
        if let Some(known) = made.of(root).find(|known| known.additions() == additions) {
            return known;
        }
        let declaration = additions.iter().fold(*root, |base, addition| addition.extend(&base));
        let extended = Some(&*Box::leak(Box::new(Extended { root, additions })));
        let declaration = Box::leak(Box::new(Declaration { extended, ..declaration }));
        let at = made.declarations.partition_point(|(known, _)| *known <= from_ref(root).addr());
        made.declarations.insert(at, (from_ref(root).addr(), declaration));
        declaration
    }

    fn extend(self, base: &Declaration) -> Declaration {
        let Extension { name, module, notation, examples, gates, .. } = *self.extension;
        let own =
            gates.iter().map(|gate| FormGate { line: None, when: Condition::True, gate: *gate });
        // A declaration that states no effects may do anything already.
        let volatile = EffectFact { when: Condition::True, items: &[EffectItem::Volatile] };
        let volatile = (self.extension.is_volatile && !base.effects.is_empty()).then_some(volatile);
        Declaration {
            name,
            module,
            notation: format!("{notation}\n\n{}", base.notation).leak(),
            examples,
            lines: base.lines.iter().map(|line| self.line(base, line)).collect::<Vec<_>>().leak(),
            gates: base.gates.iter().copied().chain(own).collect::<Vec<_>>().leak(),
            effects: base.effects.iter().copied().chain(volatile).collect::<Vec<_>>().leak(),
            ..*base
        }
    }

    /// The word prints before the first type, as NVIDIA's modifiers do.
    fn line(self, base: &Declaration, line: &Line) -> Line {
        let (name, modifiers) = line.slots.split_at(line.name_length.into());
        let is_type = |slot: &Slot| base.type_of(base.words_of(slot)[0]).is_some();
        let (before, after) =
            modifiers.split_at(modifiers.iter().position(is_type).unwrap_or(modifiers.len()));
        let added =
            [Slot { field: None, words: &self.extension.words[self.index..=self.index], group: 0 }];
        Line { slots: [name, before, &added, after].concat().leak(), ..*line }
    }
}

impl Declaration {
    /// The declaration without any vendor's added modifiers.
    pub(crate) fn root(&'static self) -> &'static Self {
        self.extended.map_or(self, |extended| extended.root)
    }

    pub(crate) fn additions(&self) -> &[Addition] {
        self.extended.map_or(&[], |extended| &extended.additions)
    }
}

impl Added {
    pub(crate) fn of(additions: &[Addition]) -> Self {
        if additions.is_empty() {
            return Self(0);
        }
        let lists = &mut made().lists;
        let index = lists.iter().position(|known| known == additions).unwrap_or_else(|| {
            lists.push(additions.to_vec());
            lists.len() - 1
        });
        Self(
            u16::try_from(index + 1)
                .expect("vendors' modifiers have fewer than 65,536 combinations"),
        )
    }

    /// What is left of the path to a struct says what it holds.
    #[inline]
    pub fn from_path(path: &[u16]) -> Self {
        Self(path.first().copied().unwrap_or(0))
    }

    pub(crate) fn additions(self) -> Vec<Addition> {
        usize::from(self.0)
            .checked_sub(1)
            .map_or_else(Vec::new, |index| made().lists[index].clone())
    }

    #[inline]
    pub fn applied_to(self, base: &'static Declaration) -> &'static Declaration {
        if self.0 == 0 { base } else { self.all_applied_to(base) }
    }

    #[cold]
    fn all_applied_to(self, base: &'static Declaration) -> &'static Declaration {
        self.additions().into_iter().fold(base, |base, addition| addition.applied_to(base))
    }
}

impl fmt::Debug for Added {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.additions().into_iter().map(Addition::word)).finish()
    }
}
