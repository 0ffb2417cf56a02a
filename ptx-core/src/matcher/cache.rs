//! Finding the form of an instruction that is already in a tree.

use rustc_hash::FxHashMap;

use super::form::Form;
use crate::declaration::Declared;
use crate::declaration::table::{Declaration, Values};

/// The forms of the instructions met so far, each with what its user works out from it. They are filed
/// by a hash of the fields, which is cheaper to move and compare than the fields are.
pub(crate) struct FormCache<T>(FxHashMap<u64, Vec<Met<T>>>);

struct Met<T> {
    declaration: &'static Declaration,
    present: u32,
    values: Values,
    forms: Vec<(Form, T)>,
}

impl<T> Default for FormCache<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> FormCache<T> {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// The result of [`Form::with_fields`] for this instruction.
    pub(crate) fn forms(
        &mut self,
        node: &dyn Declared,
        extra: impl Fn(&Form) -> T,
    ) -> &mut [(Form, T)] {
        let declaration = node.declaration();
        let (values, present) = node.key();
        let used = &values[..declaration.modifiers.len()];
        let seed = std::ptr::from_ref(declaration).addr() as u64 ^ u64::from(present) << 32;
        let hash = used.iter().fold(seed, |hash, value| hash.rotate_left(7) ^ u64::from(*value));
        let alike = self.0.entry(hash).or_default();
        let position = alike.iter().position(|met| {
            std::ptr::eq(met.declaration, declaration)
                && met.present == present
                && used.iter().zip(&met.values).all(|(a, b)| a == b)
        });
        let position = position.unwrap_or_else(|| {
            let forms = Form::with_fields(declaration, &values, present).into_iter();
            let forms = forms.map(|form| (extra(&form), form)).map(|(extra, form)| (form, extra));
            alike.push(Met { declaration, present, values, forms: forms.collect() });
            alike.len() - 1
        });
        &mut alike[position].forms
    }
}
