//! An instruction set: its declarations in order of priority, indexed by opcode.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::table::{Declaration, Line};
use crate::isa::special::SpecialRegister;
use crate::isa::target::VendorTarget;

pub struct Set {
    contents: Contents,
    index: OnceLock<Box<Index>>,
}

pub enum Contents {
    One(&'static Declaration),
    Unknown,
    Many {
        variants: &'static [Variant],
        targets: &'static [VendorTarget],
        registers: &'static [SpecialRegister],
    },
}

pub struct Variant {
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
    pub(crate) targets: Vec<&'static VendorTarget>,
    pub(crate) registers: Vec<&'static SpecialRegister>,
}

pub struct Entry {
    pub declaration: &'static Declaration,
    /// The variant to take in each enum on the way down to the struct.
    pub(crate) path: Vec<u16>,
    /// How many of those variants are flattened.
    depth: usize,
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
    fn add(&mut self, set: &'static Set, path: &mut Vec<u16>, depth: usize) {
        match set.contents {
            Contents::One(declaration) => {
                let place = self.entries.partition_point(|entry| entry.depth <= depth);
                self.entries.insert(place, Entry { declaration, path: path.clone(), depth });
            }
            Contents::Unknown => {
                self.unknown.get_or_insert_with(|| path.clone());
            }
            Contents::Many { variants, targets, registers } => {
                self.targets.extend(targets);
                self.registers.extend(registers);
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
