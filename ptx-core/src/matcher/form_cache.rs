//! Finding the form of an instruction that is already in a tree.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::form::Form;
use crate::declaration::Declared;
use crate::declaration::table::{Declaration, Values};

/// The forms of the instructions met so far, each with what its user works out from it.
pub(crate) struct FormCache<T> {
    positions: FxHashMap<Key, usize>,
    cached: Vec<Cached<T>>,
    /// The position of the last one found. One instruction often gets several questions in a row.
    last: usize,
}

struct Cached<T> {
    key: Key,
    forms: Vec<(Form, T)>,
}

/// All that the forms of an instruction depend on.
#[derive(Clone, PartialEq, Eq)]
struct Key {
    /// Its address.
    declaration: usize,
    present: u32,
    values: Values,
}

/// The first values tell nearly all forms apart, and are much quicker to hash than all.
impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.declaration ^ self.present as usize);
        for four in self.values[..12].as_chunks::<4>().0 {
            state.write_u64(four.iter().rfold(0, |word, value| word << 16 | u64::from(*value)));
        }
    }
}

impl<T> Default for FormCache<T> {
    fn default() -> Self {
        Self { positions: FxHashMap::default(), cached: Vec::new(), last: 0 }
    }
}

impl<T> FormCache<T> {
    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }

    /// The result of [`Form::with_fields`] for this instruction.
    #[inline]
    pub(crate) fn forms(
        &mut self,
        node: &dyn Declared,
        extra: impl Fn(&Form) -> T,
    ) -> &mut [(Form, T)] {
        let (declaration, (values, present)) = (node.declaration(), node.key());
        let key = Key { declaration: std::ptr::from_ref(declaration).addr(), present, values };
        if self.cached.get(self.last).is_none_or(|last| last.key != key) {
            self.last = match self.positions.get(&key) {
                Some(position) => *position,
                None => self.add(declaration, key, &extra),
            };
        }
        &mut self.cached[self.last].forms
    }

    #[cold]
    fn add(
        &mut self,
        declaration: &'static Declaration,
        key: Key,
        extra: &dyn Fn(&Form) -> T,
    ) -> usize {
        let forms = Form::with_fields(declaration, &key.values, key.present).into_iter();
        let forms = forms.map(|form| (extra(&form), form)).map(|(extra, form)| (form, extra));
        self.cached.push(Cached { key: key.clone(), forms: forms.collect() });
        self.positions.insert(key, self.cached.len() - 1);
        self.cached.len() - 1
    }
}
