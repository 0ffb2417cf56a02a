//! Conditions, rules and gates as table entries.

use proc_macro2::TokenStream;
use quote::quote;

use super::table::Table;
use crate::expand::tokens::{ident, index, option};
use crate::model::Slot;
use crate::model::names::{camel_case, listed, misspelling_of};
use crate::notation::{Condition, Difference, Gate, Range, Result, Rule, Word};

/// What an operand's own text tells.
pub(crate) const WRITTEN_QUALITIES: [&str; 6] =
    ["constant", "vector", "sink", "negated", "selected", "unified"];
const DECLARED_QUALITIES: [&str; 5] =
    ["register", "vector-register", "variable", "function", "kernel"];

pub(crate) fn ranges(ranges: &[Range]) -> TokenStream {
    let ranges =
        ranges.iter().map(|Range(first, last, step)| quote!(__p::Range(#first, #last, #step)));
    quote!(&[#(#ranges),*])
}

fn any(mut parts: Vec<TokenStream>) -> TokenStream {
    if parts.len() == 1 { parts.remove(0) } else { quote!(__p::Condition::Any(&[#(#parts),*])) }
}

impl Table<'_> {
    pub(crate) fn rule(&mut self, line: Option<usize>, rule: &Rule) -> Result<TokenStream> {
        let test = match rule {
            Rule::Always(condition) => {
                self.condition(condition).map(|condition| quote!(Always(#condition)))?
            }
            Rule::Relation(a, relation, b) => {
                let (a, relation, b) =
                    (self.condition(a)?, ident(&camel_case(relation)), self.condition(b)?);
                quote!(#relation(#a, #b))
            }
            Rule::Uniform(set) => {
                self.set_field(set).map(index).map(|field| quote!(Uniform(#field)))?
            }
            Rule::Call(function) => {
                self.context.path(function).map(|function| quote!(Call(#function)))?
            }
        };
        let line = option(line.map(index));
        Ok(quote!(__p::Rule { line: #line, test: __p::Test::#test }))
    }

    pub(crate) fn gate(&mut self, line: Option<usize>, gate: &Gate) -> Result<TokenStream> {
        let when = self.proviso(gate.when.as_ref())?;
        Ok(self.context.gate(line, &when, gate))
    }

    pub(crate) fn difference(&mut self, difference: &Difference) -> Result<TokenStream> {
        let Difference { only_limits, boundary, when, text } = difference;
        if let Some(when) = when {
            self.without_declarations(when)?;
        }
        let (boundary, when) = (self.context.gate_option(boundary), self.proviso(when.as_ref())?);
        Ok(quote! {
            __p::Difference { boundary: #boundary, when: #when, only_limits: #only_limits, text: #text }
        })
    }

    pub(crate) fn proviso(&mut self, condition: Option<&Condition>) -> Result<TokenStream> {
        condition
            .map_or_else(|| Ok(quote!(__p::Condition::True)), |condition| self.condition(condition))
    }

    fn condition(&mut self, condition: &Condition) -> Result<TokenStream> {
        let variant = match condition {
            Condition::Words(words) => return self.present(words),
            Condition::Equals(set, words) => self.equals(set, words)?,
            Condition::ValueOf(sets, words) => {
                if sets.iter().any(|set| self.model.field_of_set(set).is_none()) {
                    return self.present(words);
                }
                let held = sets
                    .iter()
                    .map(|set| self.equals(set, words).map(|held| quote!(__p::Condition::#held)));
                return held.collect::<Result<_>>().map(any);
            }
            Condition::Name(name)
                if name == "texmode_independent" && self.model.operand(name).is_none() =>
            {
                quote!(IndependentTextures)
            }
            Condition::Name(name) => {
                let is_opcode = |(slots, _): &(Vec<Slot>, usize)| slots[0].words.contains(name);
                if self.model.operand(name).is_none()
                    && (self.model.set(name).is_some() || self.model.heads.iter().any(is_opcode))
                {
                    return self.present(std::slice::from_ref(name));
                }
                self.operand(name).map(index).map(|field| quote!(Operand(#field)))?
            }
            Condition::Within(operand, values) => {
                let (field, values) = (index(self.operand(operand)?), ranges(values));
                quote!(Within(#field, #values))
            }
            Condition::Is(operand, quality) => {
                let (field, quality) = (index(self.operand(operand)?), self.quality(quality)?);
                quote!(Is(#field, __p::Quality::#quality))
            }
            Condition::Not(inner) => self.condition(inner).map(|inner| quote!(Not(&#inner)))?,
            Condition::All(parts) | Condition::Any(parts) => {
                let parts =
                    parts.iter().map(|part| self.condition(part)).collect::<Result<Vec<_>>>()?;
                let join =
                    if matches!(condition, Condition::All(_)) { quote!(All) } else { quote!(Any) };
                quote!(#join(&[#(#parts),*]))
            }
        };
        Ok(quote!(__p::Condition::#variant))
    }

    fn quality(&mut self, quality: &Word) -> Result<TokenStream> {
        let root = &self.context.root;
        if quality.starts_with('.') {
            self.check_word(quality, vec![quote!(#root::Type)]);
            return Ok(quote!(Type(#quality)));
        }
        let known = || WRITTEN_QUALITIES.into_iter().chain(DECLARED_QUALITIES);
        if !known().any(|known| quality == known) {
            let known = listed(known());
            let message = format!("`is {quality}` is not known; expected a type, {known}");
            return Err(quality.mistake(message));
        }
        let quality = ident(&camel_case(quality));
        Ok(quote!(#quality))
    }

    /// The condition that one of these sets, subsets, values or flags is present.
    fn present(&mut self, words: &[Word]) -> Result<TokenStream> {
        let model = self.model;
        let (sets, words): (Vec<Word>, Vec<Word>) =
            words.iter().cloned().partition(|word| model.field_of_set(word).is_some());
        let fields = sets.iter().filter_map(|set| model.field_of_set(set)).map(index);
        let mut parts: Vec<TokenStream> =
            fields.map(|field| quote!(__p::Condition::Has(#field))).collect();
        let mut by_field = vec![Vec::new(); model.modifiers.len()];
        for word in model.expand(&words) {
            let mut slots = model.heads.iter().flat_map(|(slots, _)| slots);
            if slots.any(|slot| slot.field.is_none() && slot.words.contains(&word)) {
                return Ok(quote!(__p::Condition::True));
            }
            for field in self.holders(&word, 0..model.modifiers.len())? {
                by_field[field].push(word.clone());
            }
        }
        self.mentioned.extend(words);
        for (field, words) in by_field.iter().enumerate().filter(|(_, words)| !words.is_empty()) {
            let field = index(field);
            parts.push(quote!(__p::Condition::In(#field, &[#(#words),*])));
        }
        Ok(any(parts))
    }

    fn equals(&mut self, set: &Word, words: &[Word]) -> Result<TokenStream> {
        let number = self.set_field(set)?;
        let field = index(number);
        if let [other] = words
            && let Some(other) = self.model.field_of_set(other).map(index)
        {
            return Ok(quote!(Same(#field, #other)));
        }
        // A subset may be shared with another set, and so have values that this one lacks.
        for word in words.iter().filter(|word| self.model.set(word).is_none()) {
            self.holders(word, number..number + 1)?;
        }
        self.mentioned.extend_from_slice(words);
        let words = self.model.expand(words);
        Ok(quote!(In(#field, &[#(#words),*])))
    }

    pub(crate) fn set_field(&self, set: &Word) -> Result<usize> {
        self.model.field_of_set(set).ok_or_else(|| {
            let sets = self.model.sets.iter().map(|set| &set.name);
            let known = listed(sets.filter(|name| self.model.field_of_set(name).is_some()));
            set.mistake(format!("`{set}` is not a set of any line; expected {known}"))
        })
    }

    /// Those of these fields that can hold the word. Where the notation lists no values, rustc checks.
    fn holders(&mut self, word: &Word, fields: std::ops::Range<usize>) -> Result<Vec<usize>> {
        let words = |field: &usize| self.model.words(&self.model.modifiers[*field]);
        let (open, closed): (Vec<usize>, Vec<usize>) =
            fields.partition(|field| words(field).is_none());
        let holds = |field: &usize| words(field).is_some_and(|words| words.contains(word));
        let holders: Vec<usize> = closed.iter().copied().filter(holds).collect();
        if holders.is_empty() && open.is_empty() {
            let known = closed
                .iter()
                .flat_map(|field| words(field).unwrap_or_default())
                .chain(self.model.sets.iter().map(|set| &set.name));
            let advice = match misspelling_of(word, known) {
                Some(guess) => format!("did you mean `{guess}`?"),
                None => "put it on a line or in a set".to_owned(),
            };
            let message = format!("a condition tests `{word}`, which can never be there; {advice}");
            return Err(word.mistake(message));
        }
        if holders.is_empty() {
            self.check_word(
                word,
                open.iter().filter_map(|field| self.fields.modifiers[*field].ty.clone()).collect(),
            );
        }
        Ok([holders, open].concat())
    }
}
