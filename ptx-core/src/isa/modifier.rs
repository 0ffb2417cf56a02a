//! The trait of the enums whose values are dotted words, and those that recur across the ISA, apart from types. Values
//! are only ever appended.

use std::cmp::Ordering;

use ptx_macros::ptx;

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

/// A state space.
#[ptx(
    "{ .reg, .sreg, .const, .global, .local, .param{::entry, ::func}, .shared{::cta, ::cluster}, .tex }"
)]
#[non_exhaustive]
pub enum Space {}

impl Space {
    /// The space without its `::` qualifier: `.shared` for `.shared::cta`.
    #[must_use]
    pub fn base(self) -> Self {
        match self {
            Self::ParamEntry | Self::ParamFunc => Self::Param,
            Self::SharedCta | Self::SharedCluster => Self::Shared,
            other => other,
        }
    }
}

/// The memory ordering semantics of an access or a fence.
#[ptx("{ .weak, .volatile, .relaxed, .acquire, .release, .acq_rel, .sc }")]
#[non_exhaustive]
pub enum Sem {}

/// The threads that can observe the ordering of an access.
#[ptx("{ .cta, .cluster, .gpu, .sys }")]
#[non_exhaustive]
pub enum Scope {}

/// A rounding mode, to a float or (ending in `i`) to an integer.
#[ptx("{ .rn, .rz, .rm, .rp, .rna, .rs, .rni, .rzi, .rmi, .rpi }")]
#[non_exhaustive]
pub enum Rounding {}

/// A comparison operator.
#[ptx(
    "{ .eq, .ne, .lt, .le, .gt, .ge, .lo, .ls, .hi, .hs, .equ, .neu, .ltu, .leu, .gtu, .geu, .num, .nan }"
)]
#[non_exhaustive]
pub enum Comparison {}

/// What a [`Comparison`] asks of two values that are both numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// That of `.num`.
    Always,
    /// That of `.nan`.
    Never,
}

impl Comparison {
    /// What it asks of two numbers: `Less` for `.lt`, `.lo` and `.ltu`.
    pub const fn relation(self) -> Relation {
        match self {
            Self::Eq | Self::Equ => Relation::Equal,
            Self::Ne | Self::Neu => Relation::NotEqual,
            Self::Lt | Self::Lo | Self::Ltu => Relation::Less,
            Self::Le | Self::Ls | Self::Leu => Relation::LessOrEqual,
            Self::Gt | Self::Hi | Self::Gtu => Relation::Greater,
            Self::Ge | Self::Hs | Self::Geu => Relation::GreaterOrEqual,
            Self::Num => Relation::Always,
            Self::Nan => Relation::Never,
        }
    }

    /// Whether it is true when a value is NaN.
    pub const fn is_unordered(self) -> bool {
        matches!(
            self,
            Self::Equ | Self::Neu | Self::Ltu | Self::Leu | Self::Gtu | Self::Geu | Self::Nan
        )
    }

    /// Its result for two values, given their `partial_cmp`.
    ///
    /// ```
    /// use ptx_instructions::Comparison;
    ///
    /// let order = f32::NAN.partial_cmp(&1.0);
    /// assert!(Comparison::Neu.holds(order) && !Comparison::Ne.holds(order));
    /// ```
    pub const fn holds(self, order: Option<Ordering>) -> bool {
        let Some(order) = order else { return self.is_unordered() };
        match self.relation() {
            Relation::Equal => order.is_eq(),
            Relation::NotEqual => order.is_ne(),
            Relation::Less => order.is_lt(),
            Relation::LessOrEqual => order.is_le(),
            Relation::Greater => order.is_gt(),
            Relation::GreaterOrEqual => order.is_ge(),
            Relation::Always => true,
            Relation::Never => false,
        }
    }
}

/// The number of elements of a vector.
#[ptx("{ .v2, .v4, .v8 }")]
#[non_exhaustive]
pub enum VectorWidth {}

impl VectorWidth {
    /// The number of elements.
    pub const fn elements(self) -> u32 {
        match self {
            Self::V2 => 2,
            Self::V4 => 4,
            Self::V8 => 8,
        }
    }
}
