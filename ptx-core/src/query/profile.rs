//! What analyses ask of a form. Each thread works it out once, since a module has few distinct forms.

use std::cell::RefCell;
use std::sync::Arc;

use super::effects::Effects;
use super::facts::Facts;
use crate::declaration::Declared;
use crate::declaration::table::{Condition, Fields};
use crate::matcher::{Form, FormCache, Place, Spec};
use crate::tree::Operand;

pub(super) struct Profile {
    /// The opcode, then the modifiers.
    pub(super) words: Vec<&'static str>,
    /// How many of the words make up the mnemonic.
    pub(super) name_length: usize,
    /// The operands that have a field, in the order written.
    pub(super) operands: Vec<Facts>,
    pub(super) effects: Effects,
}

/// The profiles of one form.
struct Profiles {
    /// The conditions of facts and effects that look at the operands. Most forms have none.
    open: Vec<&'static Condition>,
    /// A profile for each way that they have come out.
    met: Vec<(Vec<Option<bool>>, Arc<Profile>)>,
}

thread_local! {
    static PROFILES: RefCell<FormCache<Profiles>> = RefCell::default();
}

impl Profiles {
    fn new(form: &Form) -> Self {
        let facts = form.declaration.facts.iter().map(|fact| &fact.when);
        let conditions = facts.chain(form.declaration.effects.iter().map(|fact| &fact.when));
        let open = conditions.filter(|when| form.fields().holds(when).is_none());
        Self { open: open.collect(), met: Vec::new() }
    }

    #[inline(never)]
    fn of(&mut self, form: &Form, node: &dyn Declared) -> Arc<Profile> {
        let operand = |field: u8| node.get(field);
        let fields = Fields { operands: Some(&operand), ..form.fields() };
        let outcome = || self.open.iter().map(|when| fields.holds(when));
        if let Some((_, profile)) =
            self.met.iter().find(|(met, _)| outcome().eq(met.iter().copied()))
        {
            return Arc::clone(profile);
        }
        let profile = Arc::new(Profile::new(form, &fields));
        self.met.push((outcome().collect(), Arc::clone(&profile)));
        profile
    }
}

impl Profile {
    pub(super) fn of(node: &dyn Declared) -> Arc<Self> {
        // A declaration's own functions run while the cache is in use, and may come back here.
        PROFILES.with(|cache| match cache.try_borrow_mut() {
            Ok(mut cache) => Self::cached(node, &mut cache),
            Err(_) => Self::cached(node, &mut FormCache::default()),
        })
    }

    fn cached(node: &dyn Declared, cache: &mut FormCache<Profiles>) -> Arc<Self> {
        let forms = cache.forms(node, Profiles::new);
        let fitting = match forms {
            [_] => None,
            _ => forms.iter().position(|(form, _)| form.fits(node)),
        };
        match forms.get_mut(fitting.unwrap_or(0)) {
            Some((_, Profiles { open, met })) if open.is_empty() && !met.is_empty() => {
                Arc::clone(&met[0].1)
            }
            Some((form, profiles)) => profiles.of(form, node),
            None => Arc::new(Self::without_form(node)),
        }
    }

    fn new(form: &Form, fields: &Fields<'_>) -> Self {
        let spell = |slots| form.declaration.spell(slots, &form.values);
        let facts = |place: &Place| {
            Facts::new(place, &Spec::new(fields, place.piece), form.declaration.flow)
        };
        let stated: Vec<Facts> = form.places.iter().filter_map(facts).collect();
        let mut operands = stated.clone();
        for facts in &mut operands {
            if let Some(base) = stated.iter().find(|base| facts.from == Some(base.index as u8)) {
                facts.inherit(base);
            }
        }
        Self {
            words: spell(form.syntax().slots).collect(),
            name_length: spell(form.syntax().name()).count(),
            effects: Effects::new(fields, &operands),
            operands,
        }
    }

    /// For fields that were changed in code so that no line has them.
    #[cold]
    fn without_form(node: &dyn Declared) -> Self {
        let declaration = node.declaration();
        let operands = (0..declaration.operands.len()).filter_map(|field| {
            let is_address = matches!(*node.get(field as u8)?, Operand::Address(_));
            Some(Facts::unknown(field, is_address))
        });
        let words = declaration.spell_without_line(&node.key().0);
        Self { words, name_length: 1, operands: operands.collect(), effects: Effects::UNKNOWN }
    }
}
