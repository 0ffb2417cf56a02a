//! Serde for a struct that adds a modifier: the instruction in it, with one more word under its key for those.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::Value;

use super::instruction::{HEAD, WITH};
use crate::declaration::sets::extension::{Addition, Extension};

pub fn serialize_extended<S: Serializer>(
    base: &impl Serialize,
    addition: Addition,
    to: S,
) -> Result<S::Ok, S::Error> {
    if !to.is_human_readable() {
        return (addition.index, base).serialize(to);
    }
    let mut stored = serde_json::to_value(base).map_err(ser::Error::custom)?;
    if let Value::Object(fields) = fields(&mut stored)
        && let Value::Array(words) = fields.entry(WITH).or_insert_with(|| Value::Array(Vec::new()))
    {
        words.push(addition.word().into());
    }
    stored.serialize(to)
}

/// The instruction, and the index of the word.
pub fn deserialize_extended<'de, T: DeserializeOwned, D: Deserializer<'de>>(
    extension: &Extension,
    from: D,
) -> Result<(T, usize), D::Error> {
    let refusal = || {
        de::Error::custom(format!(
            "the stored instruction lacks the modifier of {}",
            extension.name
        ))
    };
    if !from.is_human_readable() {
        let (index, base) = <(usize, T)>::deserialize(from)?;
        return if index < extension.words.len() { Ok((base, index)) } else { Err(refusal()) };
    }
    let mut stored = Value::deserialize(from)?;
    let index = take_word(fields(&mut stored), extension).ok_or_else(refusal)?;
    Ok((T::deserialize(stored).map_err(de::Error::custom)?, index))
}

fn take_word(fields: &mut Value, extension: &Extension) -> Option<usize> {
    let fields = fields.as_object_mut()?;
    let Some(Value::Array(words)) = fields.get_mut(WITH) else {
        // Trees that were stored without these keys had only wrappers of one word.
        return (!fields.contains_key(HEAD) && extension.words.len() == 1).then_some(0);
    };
    let index_of = |word: &Value| extension.words.iter().position(|own| word == own);
    let index = index_of(&words.remove(words.iter().rposition(|word| index_of(word).is_some())?));
    if words.is_empty() {
        fields.remove(WITH);
    }
    index
}

/// The fields of the struct, within the names of any variants.
fn fields(stored: &mut Value) -> &mut Value {
    let is_variant =
        stored.as_object().is_some_and(|map| map.len() == 1 && map.values().all(Value::is_object));
    if !is_variant {
        return stored;
    }
    fields(
        stored.as_object_mut().and_then(|map| map.values_mut().next()).expect("it has one value"),
    )
}
