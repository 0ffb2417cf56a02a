//! An instruction set: its declarations in order of priority, indexed by opcode.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::contents::{Contents, Many};
use super::extension::{Added, Addition};
use crate::declaration::Node;
use crate::declaration::directives::table::DirectiveTable;
use crate::declaration::table::{Declaration, Line, VendorWord};
use crate::isa::special::{self, SpecialRegister};
use crate::isa::target::VendorTarget;

pub struct Set {
    contents: &'static Contents,
    index: OnceLock<Box<Index>>,
}

/// A set with all that it flattens.
#[derive(Default)]
pub struct Index {
    /// The least flattened come first, so that where two vendors' sets both flatten NVIDIA's, both win over it.
    pub entries: Vec<Entry>,
    /// The entry and the number of each line.
    by_opcode: FxHashMap<&'static str, Vec<(usize, u8)>>,
    /// The entry of each declaration, by its address.
    by_declaration: FxHashMap<usize, usize>,
    /// The path to the variant that keeps unknown instructions.
    pub(crate) unknown: Option<Vec<u16>>,
    pub targets: Vec<&'static VendorTarget>,
    pub registers: Vec<&'static SpecialRegister>,
    /// The types and state spaces of its vendors. A word is here once for each place that declares it.
    pub words: Vec<&'static VendorWord>,
    pub directives: Vec<&'static DirectiveTable>,
}

pub struct Entry {
    pub declaration: &'static Declaration,
    /// The variant to take in each enum on the way down to the struct, and the word in each wrapper.
    pub(crate) path: Vec<u16>,
    /// How many of those variants are flattened.
    pub(crate) depth: usize,
    /// The module and the name of the enum that lists it.
    vendor: (&'static str, &'static str),
}

impl Set {
    pub const fn new(contents: &'static Contents) -> Self {
        Self { contents, index: OnceLock::new() }
    }

    pub fn index(&'static self) -> &'static Index {
        match self.index.get() {
            Some(index) => index,
            None => self.build_index(),
        }
    }

    #[cold]
    fn build_index(&'static self) -> &'static Index {
        self.index.get_or_init(|| {
            let mut index = Box::<Index>::default();
            index.add(self.contents, &mut Vec::new(), 0, ("", ""));
            index.combine_vendors();
            index.list_opcodes();
            index
        })
    }
}

impl Index {
    /// The special registers, a vendor's before NVIDIA's.
    pub(crate) fn special_registers(&self) -> impl Iterator<Item = &'static SpecialRegister> {
        self.registers.iter().copied().chain(special::STANDARD)
    }

    /// The directives, in the same order.
    #[cfg(feature = "export")]
    pub(crate) fn all_directives(&self) -> impl Iterator<Item = &'static DirectiveTable> {
        self.directives.iter().copied().chain(crate::declaration::directives::standard::STANDARD)
    }

    pub(crate) fn word(&self, word: &str) -> Option<&'static VendorWord> {
        self.words.iter().copied().find(|known| known.word == word)
    }

    pub(crate) fn directive(&self, word: &str) -> Option<&'static DirectiveTable> {
        self.directives.iter().copied().find(|known| known.word == word)
    }

    /// A declaration that two flattened sets both hold counts once, at its best place.
    fn insert(&mut self, entry: Entry) {
        match self
            .entries
            .iter()
            .position(|known| std::ptr::eq(known.declaration, entry.declaration))
        {
            Some(known) if self.entries[known].depth <= entry.depth => return,
            Some(known) => drop(self.entries.remove(known)),
            None => self.words.extend(entry.declaration.vendor_words),
        }
        self.entries
            .insert(self.entries.partition_point(|known| known.depth <= entry.depth), entry);
    }

    fn add(
        &mut self,
        contents: &'static Contents,
        path: &mut Vec<u16>,
        depth: usize,
        vendor: (&'static str, &'static str),
    ) {
        match *contents {
            Contents::One(declaration) => {
                self.insert(Entry { declaration, path: path.clone(), depth, vendor })
            }
            Contents::Extended(extension, base) => {
                let mut bases = Self::default();
                bases.add(base, &mut Vec::new(), 0, vendor);
                let taken = (0..extension.words.len())
                    .filter(|index| extension.taken.contains(&extension.words[*index]));
                for (index, entry) in
                    taken.flat_map(|index| bases.entries.iter().map(move |each| (index, each)))
                {
                    let declaration = Addition { extension, index }.applied_to(entry.declaration);
                    let path = [&path[..], &[index as u16], &entry.path].concat();
                    self.insert(Entry { declaration, path, depth, vendor });
                }
            }
            Contents::Unknown => {
                self.unknown.get_or_insert_with(|| path.clone());
            }
            Contents::Many(Many { variants, targets, registers, words, directives, .. }) => {
                self.targets.extend(targets);
                self.registers.extend(registers);
                self.words.extend(words);
                self.directives.extend(directives);
                for flattened in [false, true] {
                    for (number, variant) in
                        (0..).zip(variants).filter(|(_, each)| each.flatten == flattened)
                    {
                        path.push(number);
                        self.add(
                            variant.contents,
                            path,
                            depth + usize::from(flattened),
                            contents.path(),
                        );
                        path.pop();
                    }
                }
            }
        }
    }

    /// Lets the modifiers that different vendors add to one declaration stand together. The instruction goes into
    /// the wrapper of the first, and its struct holds the others.
    fn combine_vendors(&mut self) {
        let can_combine = |entry: &&Entry| {
            entry.declaration.extended.is_some() && entry.declaration.takes_additions
        };
        // Each with its first entry, the vendors so far, and what those after the first add.
        let mut all: Vec<(&Entry, Vec<_>, Vec<Addition>)> = Vec::new();
        for entry in self.entries.iter().filter(can_combine) {
            let is_open = |(first, vendors, _): &&(&Entry, Vec<_>, _)| {
                std::ptr::eq(first.declaration.root(), entry.declaration.root())
                    && !vendors.contains(&entry.vendor)
            };
            let joined = all.iter().filter(is_open).map(|(first, vendors, added)| {
                (
                    *first,
                    [vendors, &[entry.vendor][..]].concat(),
                    [added, entry.declaration.additions()].concat(),
                )
            });
            all.extend(joined.collect::<Vec<_>>());
            all.push((entry, vec![entry.vendor], Vec::new()));
        }
        let combined =
            all.into_iter().filter(|(.., added)| !added.is_empty()).map(|(first, _, added)| {
                let added = Added::of(&added);
                Entry {
                    declaration: added.applied_to(first.declaration),
                    path: [&first.path[..], &[added.0]].concat(),
                    ..*first
                }
            });
        combined.collect::<Vec<_>>().into_iter().for_each(|entry| self.insert(entry));
    }

    /// Where the set has this instruction. Vendors' added modifiers go by their words.
    pub(crate) fn path_of(&self, node: Node<'_>) -> Option<&[u16]> {
        let Node::Declared(node) = node else { return self.unknown.as_deref() };
        let wanted = node.declaration();
        let is_alike = |entry: &Entry| {
            let [ours, theirs] = [entry.declaration, wanted]
                .map(|each| each.additions().iter().map(|added| added.word()));
            std::ptr::eq(entry.declaration.root(), wanted.root()) && ours.eq(theirs)
        };
        let known = self.by_declaration.get(&std::ptr::from_ref(wanted).addr()).copied();
        Some(&self.entries[known.or_else(|| self.entries.iter().position(is_alike))?].path)
    }

    fn list_opcodes(&mut self) {
        for (number, Entry { declaration, .. }) in self.entries.iter().enumerate() {
            self.by_declaration.insert(std::ptr::from_ref(*declaration).addr(), number);
            for (line, syntax) in (0..).zip(declaration.lines) {
                for opcode in declaration.words_of(&syntax.slots[0]) {
                    self.by_opcode.entry(opcode).or_default().push((number, line));
                }
            }
        }
    }

    /// The syntax lines that have this opcode, each with its number.
    pub(crate) fn lines(
        &self,
        opcode: &str,
    ) -> impl Iterator<Item = (&Entry, u8, &'static Line)> + use<'_> {
        self.by_opcode.get(opcode).map_or(&[][..], Vec::as_slice).iter().map(|&(entry, line)| {
            let entry = &self.entries[entry];
            (entry, line, &entry.declaration.lines[usize::from(line)])
        })
    }

    /// The first word of every name.
    pub(crate) fn opcodes(&self) -> impl Iterator<Item = &'static str> {
        self.by_opcode.keys().copied()
    }
}
