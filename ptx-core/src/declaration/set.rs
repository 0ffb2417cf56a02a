//! An instruction set: its declarations in order of priority, indexed by opcode.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::directives::table::DirectiveTable;
use super::extension::Extension;
use super::table::{Declaration, Line, VendorWord};
use crate::isa::special::{self, SpecialRegister};
use crate::isa::target::VendorTarget;

pub struct Set {
    pub(crate) contents: Contents,
    index: OnceLock<Box<Index>>,
}

pub enum Contents {
    One(&'static Declaration),
    Unknown,
    Many {
        variants: &'static [Variant],
        targets: &'static [VendorTarget],
        registers: &'static [SpecialRegister],
        words: &'static [VendorWord],
        directives: &'static [DirectiveTable],
    },
    Extended(&'static Extension, fn() -> &'static Set),
}

pub struct Variant {
    pub name: &'static str,
    pub set: fn() -> &'static Set,
    pub flatten: bool,
}

/// A set with all that it flattens.
#[derive(Default)]
pub struct Index {
    /// The least flattened come first, so that where two vendors' sets both flatten NVIDIA's, both win over it.
    pub entries: Vec<Entry>,
    /// The entry and the number of each line.
    by_opcode: FxHashMap<&'static str, Vec<(usize, u8)>>,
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
    /// The variant to take in each enum on the way down to the struct.
    pub(crate) path: Vec<u16>,
    /// How many of those variants are flattened.
    pub(crate) depth: usize,
}

impl Set {
    pub const fn new(contents: Contents) -> Self {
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
            index.add(self, &mut Vec::new(), 0);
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
        self.directives.iter().copied().chain(super::directives::standard::STANDARD)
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

    fn add(&mut self, set: &'static Set, path: &mut Vec<u16>, depth: usize) {
        match set.contents {
            Contents::One(declaration) => {
                self.insert(Entry { declaration, path: path.clone(), depth })
            }
            Contents::Extended(extension, base) => {
                for entry in &base().index().entries {
                    let declaration = extension.applied_to(entry.declaration);
                    self.insert(Entry {
                        declaration,
                        path: [&path[..], &entry.path].concat(),
                        depth,
                    });
                }
            }
            Contents::Unknown => {
                self.unknown.get_or_insert_with(|| path.clone());
            }
            Contents::Many { variants, targets, registers, words, directives } => {
                self.targets.extend(targets);
                self.registers.extend(registers);
                self.words.extend(words);
                self.directives.extend(directives);
                for flattened in [false, true] {
                    for (number, variant) in
                        (0..).zip(variants).filter(|(_, v)| v.flatten == flattened)
                    {
                        path.push(number);
                        self.add((variant.set)(), path, depth + usize::from(flattened));
                        path.pop();
                    }
                }
            }
        }
    }

    fn list_opcodes(&mut self) {
        for (number, Entry { declaration, .. }) in self.entries.iter().enumerate() {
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
