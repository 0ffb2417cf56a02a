//! What a set holds, as a constant, so that it can be asked while a crate compiles.

use super::extension::Extension;
use crate::declaration::directives::table::DirectiveTable;
use crate::declaration::table::{Declaration, Line, VendorWord, Words};
use crate::declaration::word_check::{each, has, is_same};
use crate::isa::special::SpecialRegister;
use crate::isa::target::VendorTarget;

pub enum Contents {
    One(&'static Declaration),
    Unknown,
    Many(Many),
    Extended(&'static Extension, &'static Contents),
}

/// A `#[ptx]` enum.
pub struct Many {
    pub name: &'static str,
    pub module: &'static str,
    pub variants: &'static [Variant],
    pub targets: &'static [VendorTarget],
    pub registers: &'static [SpecialRegister],
    pub words: &'static [VendorWord],
    pub directives: &'static [DirectiveTable],
}

pub struct Variant {
    pub name: &'static str,
    pub contents: &'static Contents,
    pub flatten: bool,
}

impl Contents {
    /// The module and the name of its type.
    pub(crate) const fn path(&self) -> (&'static str, &'static str) {
        match self {
            Self::One(declaration) => (declaration.module, declaration.name),
            Self::Unknown => ("", "Unknown"),
            Self::Many(set) => (set.module, set.name),
            Self::Extended(extension, _) => (extension.module, extension.name),
        }
    }

    pub const fn is_set(&self) -> bool {
        matches!(self, Self::Many(_))
    }

    pub const fn variants(&self) -> &'static [Variant] {
        match self {
            Self::Many(set) => set.variants,
            _ => &[],
        }
    }

    /// Whether a variant holds that, at any depth.
    pub const fn holds(&self, wanted: &Self) -> bool {
        let (mut rest, (module, name)) = (self.variants(), wanted.path());
        while let [Variant { contents, .. }, others @ ..] = rest {
            let own = contents.path();
            if (is_same(own.1, name) && is_same(own.0, module)) || contents.holds(wanted) {
                return true;
            }
            rest = others;
        }
        false
    }
}

/// The position of the first of these words that an instruction in `contents` takes already.
pub const fn taken_word(contents: &Contents, words: Words) -> Option<usize> {
    let mut at = 0;
    while at < words.len() {
        if takes(contents, words[at]) {
            return Some(at);
        }
        at += 1;
    }
    None
}

const fn takes(contents: &Contents, word: &str) -> bool {
    match contents {
        Contents::One(declaration) => {
            each!(line in declaration.lines => if line_takes(declaration, line, word) { return true })
        }
        Contents::Extended(extension, base) => {
            return has(extension.taken, word) || takes(base, word);
        }
        Contents::Many(set) => {
            each!(variant in set.variants => if takes(variant.contents, word) { return true })
        }
        Contents::Unknown => {}
    }
    false
}

pub(crate) const fn line_takes(declaration: &Declaration, line: &Line, word: &str) -> bool {
    each!(slot in line.slots => {
        let words = match slot.field {
            Some(field) if slot.words.is_empty() => declaration.modifiers[field as usize].words,
            _ => slot.words,
        };
        if has(words, word) {
            return true;
        }
    });
    false
}
