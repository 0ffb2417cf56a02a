//! Whether a vendor's set could make a statement legal that NVIDIA's refuses.
//!
//! A macro cannot see the set, but a constant in its output can. The answer errs towards yes.

use crate::declaration::sets::contents::{Contents, Many, line_takes};
use crate::declaration::table::{Declaration, Line, Words};
use crate::declaration::word_check::{each, has, position};

/// Words of a statement that may be the head of an instruction.
pub struct PossibleHead {
    /// Those that are no holes, starting with the opcode.
    pub words: Words,
    /// How many operands follow, unless holes leave that open.
    pub operands: Option<usize>,
}

const fn starts_with(text: &str, start: &str) -> bool {
    matches!(text.split_at_checked(start.len()), Some((head, _)) if position(&[head], start.as_bytes(), 0).is_some())
}

/// `words` are all the names and dotted words of the statement.
pub const fn vendor_may_take(set: &Contents, words: Words, heads: &[PossibleHead]) -> bool {
    if starts_with(set.path().0, "ptx_instructions::") {
        return false;
    }
    match set {
        Contents::Unknown => return true,
        Contents::Extended(extension, _) => {
            each!(word in extension.taken => if has(words, word) { return true })
        }
        Contents::One(declaration) => each!(line in declaration.lines => each!(head in heads => {
            if may_take(declaration, line, head) {
                return true;
            }
        })),
        Contents::Many(set) if names_any(set, words) => return true,
        Contents::Many(set) => {
            each!(variant in set.variants => if vendor_may_take(variant.contents, words, heads) { return true })
        }
    }
    false
}

const fn names_any(set: &Many, words: Words) -> bool {
    each!(target in set.targets => if has(words, target.name) { return true });
    each!(own in set.words => if has(words, own.word) { return true });
    each!(directive in set.directives => if has(words, directive.word) { return true });
    each!(register in set.registers => each!(word in words => if starts_with(word, register.name) { return true }));
    false
}

const fn may_take(declaration: &Declaration, line: &Line, head: &PossibleHead) -> bool {
    each!(word in head.words => if !line_takes(declaration, line, word) { return false });
    let Some(count) = head.operands else { return true };
    let mut fewest = 0;
    each!(piece in line.pieces => fewest += (piece.groups == 0 && !piece.piped && piece.brace == 0 && piece.bracket == 0) as usize);
    fewest <= count && count <= line.pieces.len()
}
