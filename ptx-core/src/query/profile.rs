//! What analyses ask of a form. Each thread works it out once, since a module has few distinct forms.

use std::cell::Cell;
use std::sync::Arc;

use crate::declaration::table::{Bytes, Keyword, Shape};
use crate::declaration::{Access, Declared, Flow, Memory, Role};
use crate::matcher::{Form, FormCache, Place};
use crate::tree::Operand;

pub(super) struct Profile {
    /// The opcode, then the modifiers.
    pub(super) words: Vec<&'static str>,
    /// How many of the words make up the mnemonic.
    pub(super) name_length: usize,
    /// The operands that have a field, in the order written.
    pub(super) operands: Vec<Facts>,
}

/// What is known about one operand.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// The field of a declared instruction, or the position in an unknown one.
    pub(super) index: usize,
    pub(super) role: Role,
    pub(super) purpose: Purpose,
    pub(super) access: Option<(Access, Memory)>,
    pub(super) bytes: Option<Bytes>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Value,
    /// A label, or a list of them.
    Jump,
    /// A function, or a register that points to one.
    Callee,
    /// Any other name that has no value.
    Reference,
    /// No fact says: a value or a label.
    Unstated,
}

thread_local! {
    static PROFILES: Cell<FormCache<Arc<Profile>>> = Cell::default();
}

impl Profile {
    pub(super) fn of(node: &dyn Declared) -> Arc<Self> {
        // Taken out while in use, because a declaration's own functions run below and may come back here.
        let mut cache = PROFILES.take();
        let profile = match &*cache.forms(node, |form| Arc::new(Self::new(form))) {
            [] => Arc::new(Self::without_form(node)),
            [(_, only)] => Arc::clone(only),
            forms => {
                Arc::clone(&forms.iter().find(|(form, _)| form.fits(node)).unwrap_or(&forms[0]).1)
            }
        };
        PROFILES.set(cache);
        profile
    }

    fn new(form: &Form) -> Self {
        let spell = |slots| form.declaration.spell(slots, &form.values);
        Self {
            words: spell(form.syntax().slots).collect(),
            name_length: spell(form.syntax().name()).count(),
            operands: form
                .places
                .iter()
                .filter_map(|place| Facts::new(place, form.declaration.flow))
                .collect(),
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
        Self { words, name_length: 1, operands: operands.collect() }
    }
}

impl Facts {
    fn new(place: &Place, flow: Flow) -> Option<Self> {
        let spec = &place.spec;
        let purpose = if spec.has(Keyword::Label) || spec.has(Keyword::Targets) {
            Purpose::Jump
        } else if spec.has(Keyword::Callee) {
            Purpose::Callee
        } else if spec.is_reference() {
            Purpose::Reference
        } else if spec.is_free() && !spec.role_stated {
            Purpose::Unstated
        } else {
            Purpose::Value
        };
        let access = match (spec.access, spec.memory) {
            (Some(access), memory) => Some((access, memory.unwrap_or(Memory::Unknown))),
            (None, None) if place.piece.shape == Shape::Address => {
                Some((Access::Unknown, Memory::Unknown))
            }
            // A space without an access is a hint, such as `prefetch`.
            (None, _) => None,
        };
        // By default the first operand is written, but that of `acme.jump to; flow branch;` is a label.
        let may_be_target =
            purpose == Purpose::Unstated && matches!(flow, Flow::Branch | Flow::Call);
        let is_target = may_be_target && place.piece.shape == Shape::Value;
        let role = if spec.is_reference() || is_target { Role::Read } else { spec.role };
        let bytes = spec.bytes.or_else(|| {
            // The type of a handle, such as a texture's, says nothing about the memory behind it.
            if place.piece.shape != Shape::Address {
                return None;
            }
            let length = match spec.lengths[..] {
                [] => 1,
                [length] => length,
                _ => return None,
            };
            let bits = spec.types.first()?.bits();
            let agree = spec.types.iter().all(|ty| ty.bits() == bits);
            agree.then_some(Bytes::Fixed(bits.checked_mul(length)?.div_ceil(8)))
        });
        Some(Self { index: place.field()?.into(), role, purpose, access, bytes })
    }

    /// The most that an operand could do.
    pub(super) fn unknown(index: usize, is_address: bool) -> Self {
        Self {
            index,
            role: if is_address { Role::Read } else { Role::Modify },
            purpose: Purpose::Unstated,
            access: is_address.then_some((Access::Unknown, Memory::Unknown)),
            bytes: None,
        }
    }
}
