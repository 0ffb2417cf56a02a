//! Compact storage for the long runs of numbers in initialisers and debug sections.

use std::borrow::Cow;
use std::convert::Infallible;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::encoding::{LOOSE, Pack, Reader, Writer};

/// A list of [`Initializer`](crate::Initializer)s, [`SectionLine`](crate::tree::SectionLine)s or
/// [`Integer`](crate::Integer)s that holds a literal in a few bytes, with its span and spelling.
///
/// To change the numbers, collect a new list.
///
/// ```
/// use ptx_instructions::{Integer, Packed};
///
/// let list: Packed<Integer> = [1, -2].into_iter().map(Integer::from).collect();
/// assert_eq!(list.iter().map(|each| each.value()).sum::<i64>(), -1);
/// ```
#[derive(Clone)]
pub struct Packed<T> {
    /// Every element in order: its encoding, or [`LOOSE`] for the next of `loose`.
    pub(crate) packed: Writer,
    pub(crate) loose: Vec<T>,
}

impl<T> Default for Packed<T> {
    fn default() -> Self {
        Self { packed: Writer::default(), loose: Vec::new() }
    }
}

impl<T: Pack> Packed<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.packed.count as usize
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.packed.count == 0
    }

    /// Appends an element.
    #[inline]
    pub fn push(&mut self, element: T) {
        if !self.push_packed(&element) {
            self.packed.bytes.push(LOOSE);
            self.packed.count += 1;
            self.loose.push(element);
        }
    }

    /// The elements in order. Literals are unpacked on the way, and the rest is borrowed.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cow<'_, T>> {
        let (mut reader, mut loose) = (Reader::new(&self.packed), self.loose.iter());
        (0..self.len()).map(move |_| next(&mut reader, &mut loose))
    }

    /// The elements that are more than literals, in order. Every name in the list is within these.
    pub fn symbolic(&self) -> &[T] {
        &self.loose
    }

    /// The elements that are more than literals, to change them in place.
    pub fn symbolic_mut(&mut self) -> &mut [T] {
        &mut self.loose
    }

    /// Appends an element if it packs.
    #[inline]
    pub(crate) fn push_packed(&mut self, element: &T) -> bool {
        // Not `count += u32::from(is_some)`, which rustc miscompiles: see tests/rustc/lost_increment.rs.
        if element.pack(&mut self.packed).is_none() {
            return false;
        }
        self.packed.count += 1;
        true
    }

    /// Like [`Packed::iter`], without an allocation for each line of a section.
    pub(crate) fn each(&self, mut visit: impl FnMut(&T)) {
        let Ok(()) = self.try_each(|element| {
            visit(element);
            Ok::<(), Infallible>(())
        });
    }

    /// The same, up to the first error.
    pub(crate) fn try_each<E>(&self, mut visit: impl FnMut(&T) -> Result<(), E>) -> Result<(), E> {
        let (mut reader, mut loose) = (Reader::new(&self.packed), self.loose.iter());
        for _ in 0..self.len() {
            let element = next(&mut reader, &mut loose);
            visit(&element)?;
            if let Cow::Owned(element) = element {
                element.recycle(&mut reader);
            }
        }
        Ok(())
    }

    /// Empties the list, for elements that start near this byte of the source.
    #[inline]
    pub(crate) fn restart_at(&mut self, origin: usize) {
        self.packed.restart_at(origin as u32);
        self.loose.clear();
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.packed.bytes.shrink_to_fit();
        self.loose.shrink_to_fit();
    }
}

fn next<'a, T: Pack>(reader: &mut Reader<'_>, loose: &mut std::slice::Iter<'a, T>) -> Cow<'a, T> {
    match reader.byte() {
        LOOSE => Cow::Borrowed(loose.next().expect("each mark was pushed with its element")),
        tag => Cow::Owned(T::unpack(tag, reader)),
    }
}

impl<T: Pack> Extend<T> for Packed<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, elements: I) {
        elements.into_iter().for_each(|element| self.push(element));
    }
}

impl<T: Pack> FromIterator<T> for Packed<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        let mut list = Self::default();
        list.extend(elements);
        list
    }
}

// The bytes hold spans, which equality ignores.
impl<T: Pack + PartialEq> PartialEq for Packed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().zip(other.iter()).all(|(a, b)| a == b)
    }
}

impl<T: Pack + Eq> Eq for Packed<T> {}

impl<T: Pack + Hash> Hash for Packed<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.each(|element| element.hash(state));
    }
}

impl<T: Pack + fmt::Debug> fmt::Debug for Packed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(feature = "serde")]
impl<T: Pack + serde::Serialize> serde::Serialize for Packed<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

#[cfg(feature = "serde")]
impl<'de, T: Pack + serde::Deserialize<'de>> serde::Deserialize<'de> for Packed<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from_iter)
    }
}
