//! The trait of the enums whose values are dotted words.

/// An enum of dotted words, of which an instruction has one.
///
/// `#[ptx]` on an enum of unit variants implements it.
///
/// ```
/// use ptx_instructions::{Modifier, Space};
///
/// assert_eq!(Space::from_word(".shared::cta"), Some(Space::SharedCta));
/// assert_eq!(Space::Global.word(), ".global");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a modifier type",
    label = "this holds a modifier",
    note = "use `bool`, a shared enum such as `Scope`, or your own enum marked `#[ptx]`"
)]
pub trait Modifier: Sized {
    /// The word of each value, with its dot.
    const WORDS: &'static [&'static str];

    /// The value whose word is `WORDS[index]`, or `None` for an index past the end.
    fn from_index(index: usize) -> Option<Self>;

    /// The position of this value's word in [`Modifier::WORDS`].
    fn index(&self) -> usize;

    /// The word of this value, with its dot.
    fn word(&self) -> &'static str {
        Self::WORDS[self.index()]
    }

    /// The value of this word, written with its dot.
    fn from_word(word: &str) -> Option<Self> {
        Self::from_index(Self::WORDS.iter().position(|known| *known == word)?)
    }
}

/// The first number in a word: 4 for `.v4`, 3 for `.3d`.
pub(crate) fn number_in(word: &str) -> Option<u32> {
    word.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
