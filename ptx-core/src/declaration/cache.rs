//! Finding the form of an instruction that is already in a tree.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::table::Values;
use super::{Declared, Form};

/// The forms of the instructions met so far, each with what its user works out from it.
pub(crate) struct FormCache<T>(FxHashMap<Key, Vec<(Form, T)>>);

#[derive(PartialEq, Eq)]
struct Key {
    declaration: usize,
    present: u32,
    values: Values,
    /// How many of the values are in use, and so worth hashing.
    length: usize,
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mix = |hash: usize, value: &u16| hash.rotate_left(5) ^ usize::from(*value);
        state.write_usize(self.declaration);
        state.write_usize(self.values[..self.length].iter().fold(self.present as usize, mix));
    }
}

impl<T> Default for FormCache<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> FormCache<T> {
    /// The result of [`Form::with_fields`] for this instruction.
    #[inline]
    pub(crate) fn forms(
        &mut self,
        node: &dyn Declared,
        extra: impl Fn(&Form) -> T,
    ) -> &mut [(Form, T)] {
        let declaration = node.declaration();
        let (values, present) = node.key();
        let (address, length) =
            (std::ptr::from_ref(declaration).addr(), declaration.modifiers.len());
        self.0.entry(Key { declaration: address, present, values, length }).or_insert_with(|| {
            let forms = Form::with_fields(declaration, &values, present).into_iter();
            forms.map(|form| (extra(&form), form)).map(|(extra, form)| (form, extra)).collect()
        })
    }
}
