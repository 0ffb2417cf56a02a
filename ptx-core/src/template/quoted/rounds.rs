//! The variables of a repetition. A list gives an element for each round, and any other value stays the same.
//!
//! `(&&&InRepetition(&x)).rounds()` finds the first of the three traits here that `x` suits, since each takes one
//! reference more or less than the next.

use std::collections::VecDeque;
use std::marker::PhantomData;

/// An iterator may have no end.
pub(super) const MOST_ROUNDS: usize = 1 << 20;

pub struct InRepetition<'a, T: ?Sized>(pub &'a T);

/// `Kind` says whether the variable is a list.
pub struct Rounds<T, Kind>(Vec<T>, PhantomData<Kind>);

pub enum IsList {}
pub enum IsSame {}

impl<T, Kind: RoundsKind> Rounds<T, Kind> {
    pub fn length(&self) -> Option<usize> {
        Kind::IS_LIST.then_some(self.0.len())
    }

    pub fn get(&self, round: usize) -> &T {
        &self.0[if Kind::IS_LIST { round } else { 0 }]
    }

    /// What a repetition has with this variable, if it had `Before` without it.
    pub fn kind<Before: RoundsKind>(
        &self,
        _: PhantomData<Before>,
    ) -> PhantomData<Kind::Or<Before>> {
        PhantomData
    }
}

pub trait RoundsKind {
    const IS_LIST: bool;
    type Or<Other: RoundsKind>: RoundsKind;
}

impl RoundsKind for IsList {
    const IS_LIST: bool = true;
    type Or<Other: RoundsKind> = Self;
}

impl RoundsKind for IsSame {
    const IS_LIST: bool = false;
    type Or<Other: RoundsKind> = Other;
}

#[diagnostic::on_unimplemented(
    message = "no variable of this repetition is a list",
    note = "a repetition runs over slices, arrays, vectors, ranges and other iterators that can be cloned"
)]
pub trait HasList {}

#[diagnostic::do_not_recommend]
impl HasList for IsList {}

pub fn needs_list<Kind: HasList>(_: PhantomData<Kind>) {}

pub trait Sequence {
    type Element;
    fn elements(&self) -> Vec<&Self::Element>;
}

macro_rules! sequences {
    ($($ty:ty $(where const $length:ident)?),*) => {$(
        impl<T $(, const $length: usize)?> Sequence for $ty {
            type Element = T;

            fn elements(&self) -> Vec<&T> {
                self.iter().collect()
            }
        }
    )*};
}

sequences!([T], [T; N] where const N, Vec<T>, Box<[T]>, VecDeque<T>);

impl<S: Sequence + ?Sized> Sequence for &S {
    type Element = S::Element;

    fn elements(&self) -> Vec<&S::Element> {
        S::elements(self)
    }
}

pub trait OverSequence {
    type Rounds;
    fn rounds(self) -> Self::Rounds;
}

impl<'a, S: Sequence + ?Sized> OverSequence for &&InRepetition<'a, S> {
    type Rounds = Rounds<&'a S::Element, IsList>;

    fn rounds(self) -> Self::Rounds {
        Rounds(self.0.elements(), PhantomData)
    }
}

pub trait OverIterator {
    type Rounds;
    fn rounds(self) -> Self::Rounds;
}

impl<I: Iterator + Clone> OverIterator for &&&InRepetition<'_, I> {
    type Rounds = Rounds<I::Item, IsList>;

    fn rounds(self) -> Self::Rounds {
        Rounds(self.0.clone().take(MOST_ROUNDS + 1).collect(), PhantomData)
    }
}

pub trait OverValue {
    type Rounds;
    fn rounds(self) -> Self::Rounds;
}

impl<'a, T: ?Sized> OverValue for &InRepetition<'a, T> {
    type Rounds = Rounds<&'a T, IsSame>;

    fn rounds(self) -> Self::Rounds {
        Rounds(vec![self.0], PhantomData)
    }
}
