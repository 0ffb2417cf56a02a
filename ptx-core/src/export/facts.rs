//! Operand facts and effects.

use std::fmt::Debug;

use crate::declaration::table::{EffectFact, EffectItem, Fact, FactItem, Number, TypeSource, Word};
use crate::{Memory, Modifier};
use serde_json::{Value, json};

use super::conditions::{FieldNames, ranges};

impl FieldNames {
    pub(super) fn fact(self, Fact { operands, when, items }: &Fact) -> Value {
        let names = (0..self.operands.len() as u8)
            .filter(|field| operands >> field & 1 == 1)
            .map(|field| self.operand(field));
        json!({ "operands": Value::from_iter(names), "when": self.condition(when), "items": Value::from_iter(items.iter().map(|item| self.item(item))) })
    }

    fn item(self, item: &FactItem) -> Value {
        let ty = |source: &TypeSource| match source {
            TypeSource::Same(word) => self.word(*word),
            TypeSource::Wide(word) => json!({ "wide": self.word(*word) }),
        };
        match item {
            FactItem::Role(role) => json!({ "role": lowercase(role) }),
            FactItem::Types(types) => json!({ "types": Value::from_iter(types.iter().map(ty)) }),
            FactItem::Lengths(lengths) => {
                json!({ "lengths": Value::from_iter(lengths.iter().map(|each| self.number(each))) })
            }
            FactItem::Ranges(within) => json!({ "in": ranges(within) }),
            FactItem::Keyword(keyword) => json!({ "keyword": lowercase(keyword) }),
            FactItem::Access(access) => json!({ "access": lowercase(access) }),
            FactItem::FixedBytes(bytes) => json!({ "bytes": self.number(bytes) }),
            FactItem::BytesIn(field) => json!({ "bytes": { "operand": self.operand(*field) } }),
            FactItem::Space(word) => json!({ "memory": self.word(*word) }),
            FactItem::Memory(place) => json!({ "memory": memory(*place) }),
            FactItem::Only(space) => json!({ "only": space }),
            FactItem::From(field) => json!({ "from": self.operand(*field) }),
            FactItem::Held => json!({ "keyword": "held" }),
            FactItem::Pooled => json!({ "keyword": "pooled" }),
            FactItem::Partial => json!({ "keyword": "partial" }),
        }
    }

    fn number(self, number: &Number) -> Value {
        match number {
            Number::Literal(value) => json!(value),
            Number::Field(field) => json!({ "modifier": self.modifier(*field) }),
            Number::Call(_) => json!("computed"),
            Number::Apply(left, operator, right) => {
                json!({ "operator": operator, "of": [self.number(left), self.number(right)] })
            }
        }
    }

    pub(super) fn effect(self, EffectFact { when, items }: &EffectFact) -> Value {
        let words = |words: &[Word]| Value::from_iter(words.iter().map(|word| self.word(*word)));
        let item = |item: &EffectItem| match item {
            EffectItem::Reads(state) => json!({ "reads": lowercase(state) }),
            EffectItem::Writes(state) => json!({ "writes": lowercase(state) }),
            EffectItem::Orders(semantics, scope) => {
                json!({ "orders": words(semantics), "scope": words(scope) })
            }
            EffectItem::Synchronizes(threads) => json!({ "synchronizes": lowercase(threads) }),
            EffectItem::Convergent(threads) => json!({ "convergent": lowercase(threads) }),
            EffectItem::Aligned(threads) => {
                json!({ "convergent": lowercase(threads), "aligned": true })
            }
            EffectItem::Starts(kind, reads) => json!({ "starts": kind, "starts_reads": reads }),
            EffectItem::Commits(kind) => json!({ "commits": kind }),
            EffectItem::Waits(kind) => json!({ "waits": kind }),
            EffectItem::WaitsForReads(kind) => json!({ "waits_for_reads": kind }),
            EffectItem::Volatile => json!({ "volatile": true }),
            EffectItem::Divergence(divergence) => json!({ "divergence": lowercase(divergence) }),
            EffectItem::Touches(access, place) => {
                json!({ "access": lowercase(access), "memory": memory(*place) })
            }
        };
        json!({ "when": self.condition(when), "items": Value::from_iter(items.iter().map(item)) })
    }
}

fn memory(memory: Memory) -> String {
    match memory {
        Memory::Space(space) => space.word().to_owned(),
        Memory::Vendor(word) => word.to_owned(),
        Memory::Tensor => "tmem".to_owned(),
        Memory::MappedTensor => "tensor_map".to_owned(),
        other => lowercase(other),
    }
}

/// The word of the notation, for a variant that is named like it.
pub(super) fn lowercase(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}
