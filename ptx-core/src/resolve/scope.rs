//! The symbol tables, and PTX's rules for finding a name in them.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::declare::Point;
use super::symbol::{Entry, Signature, Symbol, SymbolKind};
use crate::declaration::table::{StandIn, VendorWord};
use crate::isa::{Space, Type};
use crate::tree::{Parameter, Variable, split_number};

/// Compilers declare no more ranges in a function.
const MOST_COMMON: usize = 8;

/// A range with a [`short_prefix`], and what most lookups need of its entry.
#[derive(Clone, Copy)]
pub(super) struct CommonRange {
    prefix: u32,
    count: u32,
    time: u32,
    entry: u32,
    /// The type, if its members are scalar registers.
    scalar: Option<Type>,
}

/// The names of the module, of a function with its parameters, or of a nested block.
#[derive(Default)]
pub(super) struct Table<'m> {
    pub(super) parent: Option<u32>,
    pub(super) plain: FxHashMap<&'m str, u32>,
    /// The [`initial`] of each of those. It spares most names a search in the blocks that do not have them.
    pub(super) initials: u64,
    /// By prefix.
    pub(super) ranges: FxHashMap<&'m str, u32>,
    /// The ranges whose members need no search from here, since no other name can hide one.
    pub(super) common: ArrayVec<CommonRange, MOST_COMMON>,
}

#[derive(Default)]
pub(crate) struct Tables<'m> {
    pub(super) tables: Vec<Table<'m>>,
    pub(crate) entries: Vec<Entry<'m>>,
    pub(crate) redeclarations: Vec<Redeclaration<'m>>,
    /// The name that each alias stands for.
    pub(super) aliases: FxHashMap<&'m str, &'m str>,
    pub(super) vendor_words: &'static [&'static VendorWord],
}

/// A name that one block declares twice. Some such pairs are legal, like a prototype and its definition.
pub(crate) struct Redeclaration<'m> {
    pub(crate) earlier: Entry<'m>,
    pub(crate) later: Entry<'m>,
}

impl Tables<'_> {
    /// Fills each table's `common`, once all names are declared. A table comes after its parent.
    pub(super) fn note_common_ranges(&mut self) {
        for index in 0..self.tables.len() {
            let table = &self.tables[index];
            let own = table.ranges.iter().filter_map(|(prefix, index)| {
                let entry = &self.entries[*index as usize];
                let is_scalar = entry.kind == SymbolKind::Register && entry.lanes == 1;
                Some(CommonRange {
                    prefix: short_prefix(prefix)?,
                    count: entry.declared.and(entry.count)?,
                    time: entry.at.time,
                    entry: *index,
                    scalar: entry.ty.filter(|_| is_scalar),
                })
            });
            let outer =
                table.parent.iter().flat_map(|parent| &self.tables[*parent as usize].common);
            // The first range of a prefix is the one that counts, and that is the innermost.
            let mut common: ArrayVec<_, _> = own.chain(outer.copied()).take(MOST_COMMON).collect();
            for (prefix, _) in table.plain.keys().filter_map(|name| short_member(name)) {
                common.retain(|range| range.prefix != prefix);
            }
            self.tables[index].common = common;
        }
    }

    /// The number of the symbol's entry, and its member.
    pub(crate) fn index_of(&self, symbol: Symbol<'_>) -> (u32, Option<u32>) {
        let offset = std::ptr::from_ref(symbol.entry).addr() - self.entries.as_ptr().addr();
        ((offset / size_of::<Entry<'_>>()) as u32, symbol.member)
    }

    /// Every declared symbol in source order, with a range standing for its members.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        let declared = self.entries.iter().filter(|entry| entry.declared.is_some());
        declared.map(|entry| Symbol { entry, member: None })
    }
}

/// The names that are visible at one place in a module.
#[derive(Clone, Copy)]
pub struct Names<'r> {
    pub(super) tables: &'r Tables<'r>,
    pub(super) at: Point,
}

impl<'r> Names<'r> {
    /// What this name stands for here, or `None` if it is not declared.
    ///
    /// A name is visible from its declaration to the end of its block, and a label in all of its block.
    pub fn lookup(self, name: &str) -> Option<Symbol<'r>> {
        match self.common_range(name) {
            Some((range, member)) => {
                Some(Symbol { entry: self.entry(Some(&range.entry))?, member: Some(member) })
            }
            None => self.search(name),
        }
    }

    /// The type of a scalar register that is quick to find, as most are that a compiler writes.
    #[inline(always)]
    pub(crate) fn common_register(self, name: &str) -> Option<Type> {
        self.common_range(name)?.0.scalar
    }

    #[inline(always)]
    fn common_range(self, name: &str) -> Option<(&'r CommonRange, u32)> {
        let (prefix, member) = short_member(name)?;
        let common = &self.tables.tables[self.at.table as usize].common;
        let range = common.iter().find(|range| range.prefix == prefix)?;
        (member < range.count && range.time <= self.at.time).then_some((range, member))
    }

    #[inline(never)]
    fn search(self, name: &str) -> Option<Symbol<'r>> {
        let (numbered, initial) = (split_number(name), initial(name));
        let mut later_label = None;
        for table in self.chain() {
            let member = numbered.and_then(|(prefix, member)| {
                let entry = self.entry(table.ranges.get(prefix))?;
                // The special registers of a run are declared one by one, so `%envreg01` is none.
                let is_padded = entry.declared.is_none()
                    && matches!(name.as_bytes()[prefix.len()..], [b'0', _, ..]);
                let is_member =
                    Some(member) < entry.count && entry.at.time <= self.at.time && !is_padded;
                is_member.then_some(Symbol { entry, member: Some(member) })
            });
            let index = if table.initials & initial == 0 { None } else { table.plain.get(name) };
            let plain = self.entry(index).map(|entry| Symbol { entry, member: None });
            // In ptxas a range hides a label or a function of the same block.
            let variable = plain.filter(|plain| plain.variable().is_some());
            let Some(symbol) = variable.or(member).or(plain) else { continue };
            let is_label = symbol.kind() == SymbolKind::Label;
            // To ptxas, a label that is still to come hides an outer label, but nothing else.
            if symbol.entry.at.time <= self.at.time {
                return later_label.filter(|_| is_label).or(Some(symbol));
            }
            later_label = later_label.or(is_label.then_some(symbol));
        }
        later_label
    }

    /// What a variable that is declared here stands for: for `%r<4>`, the whole range.
    pub fn declared(self, variable: &Variable) -> Option<Symbol<'r>> {
        match variable.count {
            Some(_) => self.range(&variable.name),
            None => self.lookup(&variable.name),
        }
    }

    /// The bytes that one step of the index in `array[i]` moves here. `None` if the symbol is no array.
    ///
    /// As in ptxas, that is the size of the scalar type, even for an array of vectors or of several dimensions.
    /// For an array that has no size so far, such as dynamic shared memory, it is 1.
    pub fn stride(self, array: Symbol<'_>) -> Option<u32> {
        let extent = array.extent().filter(|extent| extent.is_array())?;
        let is_sized = array.entry.sized_from <= self.at.time.min(u32::MAX - 1);
        Some(if is_sized { extent.ty.bits().div_ceil(8) } else { 1 })
    }

    /// The symbol of a parameter in the body of a function.
    pub(crate) fn parameter(
        self,
        function: Signature<'_>,
        parameter: &Parameter,
    ) -> Option<Symbol<'r>> {
        let table = &self.tables.tables[function.body? as usize];
        self.entry(table.plain.get(parameter.name.as_deref()?))
            .map(|entry| Symbol { entry, member: None })
    }

    /// The function that an `.alias` makes this one stand for.
    pub(crate) fn aliasee(self, alias: Symbol<'_>) -> Option<Symbol<'r>> {
        let name = self
            .tables
            .aliases
            .get(alias.entry.name)
            .filter(|_| alias.kind() == SymbolKind::Function)?;
        Self { at: Point { table: 0, time: u32::MAX }, ..self }.lookup(name)
    }

    /// The state space of NVIDIA's that stands in for a vendor's, as [`Memory::Vendor`](crate::Memory::Vendor) names it.
    pub fn stand_in(self, space: &str) -> Option<Space> {
        self.tables.vendor_words.iter().find_map(|known| match known.stand_in {
            StandIn::Space(like) if known.word == space => Some(like),
            _ => None,
        })
    }

    /// The set's own spelling of a vendor's type or state space.
    pub(crate) fn vendor_word(self, word: &str) -> Option<&'static str> {
        self.tables.vendor_words.iter().map(|known| known.word).find(|known| *known == word)
    }

    /// Whether the item or statement of this place is the first to declare the symbol.
    pub(crate) fn is_declared_here(self, symbol: Symbol<'_>) -> bool {
        symbol.entry.at.time == self.at.time
    }

    /// The names that the declaration of this symbol saw, for looking up those in its list or its initialiser.
    pub fn at_declaration_of(self, symbol: Symbol<'_>) -> Self {
        // A definition takes the place of its earlier announcement, so at module scope the time says little.
        let time = if symbol.is_module_scope() { self.at.time } else { symbol.entry.at.time };
        Self { at: Point { time, ..symbol.entry.at }, ..self }
    }

    /// The innermost range with this prefix.
    pub(crate) fn range(self, prefix: &str) -> Option<Symbol<'r>> {
        let ranges = self.chain().filter_map(|table| self.entry(table.ranges.get(prefix)));
        ranges
            .map(|entry| Symbol { entry, member: None })
            .find(|range| range.entry.at.time <= self.at.time)
    }

    /// The same blocks, with the names that they declare further on.
    pub(crate) fn with_later(self) -> Self {
        Self { at: Point { time: u32::MAX, ..self.at }, ..self }
    }

    /// The names outside ranges, innermost block first.
    pub(crate) fn plain(self) -> impl Iterator<Item = &'r str> {
        self.chain().flat_map(|table| table.plain.keys().copied())
    }

    fn chain(self) -> impl Iterator<Item = &'r Table<'r>> {
        let mut next = Some(self.at.table);
        std::iter::from_fn(move || {
            let table = &self.tables.tables[next? as usize];
            next = table.parent;
            Some(table)
        })
    }

    fn entry(self, index: Option<&u32>) -> Option<&'r Entry<'r>> {
        Some(&self.tables.entries[*index? as usize])
    }
}

impl std::fmt::Debug for Names<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Names").finish_non_exhaustive()
    }
}

/// One of 64 bits, chosen by the first two characters of a name.
pub(super) fn initial(name: &str) -> u64 {
    let byte = |index| name.as_bytes().get(index).map_or(0, |byte| u32::from(*byte));
    1 << ((byte(0) * 7 + byte(1)) % 64)
}

/// A prefix of two or three bytes as a number, which is quicker to compare.
fn short_prefix(prefix: &str) -> Option<u32> {
    match *prefix.as_bytes() {
        [.., b'0'..=b'9'] => None,
        [a, b] => Some(u32::from_le_bytes([a, b, 0, 0])),
        [a, b, c] => Some(u32::from_le_bytes([a, b, c, 1])),
        _ => None,
    }
}

/// What [`split_number`] gives, for a name with a [`short_prefix`].
#[inline(always)]
fn short_member(name: &str) -> Option<(u32, u32)> {
    let (prefix, digits) = match *name.as_bytes() {
        [a, b, b'0'..=b'9', ..] => ([a, b, 0, 0], &name.as_bytes()[2..]),
        [a, b, c, _, ..] => ([a, b, c, 1], &name.as_bytes()[3..]),
        _ => return None,
    };
    let mut member = 0_u32;
    for digit in digits.iter().map(|byte| u32::from(*byte).wrapping_sub(u32::from(b'0'))) {
        if digit > 9 {
            return None;
        }
        member = member.wrapping_mul(10).wrapping_add(digit);
    }
    Some((u32::from_le_bytes(prefix), member))
}
