//! Operand facts as table entries.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::conditions::{WRITTEN_QUALITIES, ranges};
use super::table::Table;
use crate::expand::tokens::{ident, index};
use crate::model::names::{listed, misspelling_of, variant_name};
use crate::model::usual_words::{is_set_name, is_space, looks_like_type};
use crate::notation::{Condition, Fact, Item, Number, Result, Word};

const ROLES: [&str; 3] = ["read", "write", "modify"];
/// These say what the instruction does with an operand, and not what the operand looks like.
const USES: [&str; 3] = ["held", "pooled", "partial"];
const KEYWORDS: [&str; 21] = [
    "reg",
    "const",
    "integer",
    "float",
    "exact",
    "relaxed",
    "sink",
    "special",
    "symbol",
    "packed",
    "braced",
    "vector",
    "indexed",
    "label",
    "targets",
    "callee",
    "prototype",
    "metadata",
    "texref",
    "samplerref",
    "surfref",
];
pub(crate) const MEMORIES: [(&str, &str); 6] = [
    ("generic", "Generic"),
    ("tmem", "Tensor"),
    ("tensor_map", "MappedTensor"),
    ("texture", "Texture"),
    ("surface", "Surface"),
    ("fabric", "Fabric"),
];

impl Table<'_> {
    pub(crate) fn fact(&mut self, fact: &Fact) -> Result<TokenStream> {
        let mut operands = 0_u32;
        for label in &fact.operands {
            operands |= 1 << self.operand(label)?;
        }
        if let Some(when) = &fact.when {
            let uses = [ROLES, Fact::ACCESSES, USES];
            let is_use = |item: &Item| match item {
                Item::Word(word) => uses.as_flattened().contains(&word.as_str()),
                _ => false,
            };
            if let Some(operand) = inspected(when, &|_| true)
                && !fact.items.iter().all(is_use)
            {
                return Err(operand.mistake(format!(
                    "a fact's condition sees only whether `{operand}` is present, not what it is; use a `where` rule"
                )));
            }
            self.without_declarations(when)?;
        }
        let items = fact.items.iter().map(|item| self.item(item)).collect::<Result<Vec<_>>>()?;
        let when = self.proviso(fact.when.as_ref())?;
        Ok(
            quote!(__p::Fact { operands: #operands, when: #when, items: &[#(__p::FactItem::#items),*] }),
        )
    }

    /// Facts and effects are asked of a bare instruction.
    pub(crate) fn without_declarations(&self, when: &Condition) -> Result<()> {
        let is_declared = |quality: &str| !WRITTEN_QUALITIES.contains(&quality);
        match inspected(when, &|quality| quality.is_some_and(is_declared)) {
            Some(operand) => Err(operand.mistake(format!(
                "only a rule or a gate sees how `{operand}` is declared; here it can be {}",
                listed(WRITTEN_QUALITIES)
            ))),
            None => Ok(()),
        }
    }

    fn item(&mut self, item: &Item) -> Result<TokenStream> {
        let root = &self.context.root;
        Ok(match item {
            Item::Word(word) => self.keyword(word)?,
            Item::Types(types) => {
                let sources = types.iter().map(|(word, wide)| {
                    let (source, word) = (
                        if *wide { quote!(Wide) } else { quote!(Same) },
                        self.type_or_space(word, true)?,
                    );
                    Ok(quote!(__p::TypeSource::#source(#word)))
                });
                let sources = sources.collect::<Result<Vec<_>>>()?;
                quote!(Types(&[#(#sources),*]))
            }
            Item::Lengths(lengths) => {
                let lengths =
                    lengths.iter().map(|length| self.number(length)).collect::<Result<Vec<_>>>()?;
                quote!(Lengths(&[#(#lengths),*]))
            }
            Item::Ranges(values) => {
                let values = ranges(values);
                quote!(Ranges(#values))
            }
            Item::FixedBytes(bytes) => {
                self.number(bytes).map(|bytes| quote!(FixedBytes(#bytes)))?
            }
            Item::BytesIn(operand) => {
                self.operand(operand).map(index).map(|field| quote!(BytesIn(#field)))?
            }
            Item::Space(word) => {
                self.type_or_space(word, false).map(|word| quote!(Space(#word)))?
            }
            Item::Memory(word) => {
                let Some((_, memory)) = MEMORIES.iter().find(|(name, _)| word == name) else {
                    let known = listed(MEMORIES.map(|(name, _)| name));
                    return Err(word.mistake(format!(
                        "`in {word}` is not known; expected a range, a state space such as `.global`, {known}"
                    )));
                };
                let memory = ident(memory);
                quote!(Memory(#root::Memory::#memory))
            }
            Item::From(base) => self.operand(base).map(index).map(|field| quote!(From(#field)))?,
            Item::Only(word) => {
                self.check_word(word, vec![quote!(#root::Space)]);
                quote!(Only(#word))
            }
        })
    }

    fn keyword(&self, word: &Word) -> Result<TokenStream> {
        let (root, variant) = (&self.context.root, ident(&variant_name(word)));
        if ROLES.contains(&word.as_str()) {
            Ok(quote!(Role(#root::Role::#variant)))
        } else if Fact::ACCESSES.contains(&word.as_str()) {
            Ok(quote!(Access(#root::Access::#variant)))
        } else if USES.contains(&word.as_str()) {
            Ok(quote!(#variant))
        } else if KEYWORDS.contains(&word.as_str()) {
            Ok(quote!(Keyword(__p::Keyword::#variant)))
        } else {
            let known = || ROLES.into_iter().chain(Fact::ACCESSES).chain(USES).chain(KEYWORDS);
            let advice = match misspelling_of(word, known()) {
                Some(guess) => format!("did you mean `{guess}`?"),
                None => format!("expected a type with its dot, {}", listed(known())),
            };
            Err(word.mistake(format!("`{word}` is not an operand fact; {advice}")))
        }
    }

    /// A word, or a set of words, each of which NVIDIA or the declaration gives the meaning of a type or a space.
    fn type_or_space(&mut self, word: &Word, is_type: bool) -> Result<TokenStream> {
        let root = &self.context.root;
        let (kind, ty, like) = if is_type {
            ("type", quote!(#root::Type), ".b8")
        } else {
            ("space", quote!(#root::Space), ".global")
        };
        let own = self.notation.words.iter().filter(|own| own.is_type == is_type);
        let own: Vec<&Word> = own.map(|own| &own.word).collect();
        let set = self.model.set(word).map(|set| &self.model.sets[set]);
        if set.is_none() && is_set_name(word) {
            return Err(word.mistake(format!(
                "no set is named `{word}`; put it on a line and define it, or write one {kind}"
            )));
        }
        if let Some(open) = set.filter(|set| set.values.is_none())
            && let Some(field) = self
                .model
                .field_of_set(&open.name)
                .and_then(|field| self.fields.modifiers[field].ty.as_ref())
        {
            let message = format!(
                "a value of `{word}` is not a {kind}; declare each new one, as in `{kind} .new = {like};`"
            );
            self.assertions.push(quote_spanned! {self.context.arguments.span()=>
                ::core::assert!(__p::unknown_word(&[<#ty as #root::Modifier>::WORDS, &[#(#own),*]], <#field as #root::Modifier>::WORDS).is_none(), "{}", #message);
            });
            return self.word(word, ty);
        }
        for value in self
            .model
            .expand(std::slice::from_ref(word))
            .iter()
            .filter(|value| !own.contains(value))
        {
            let is_standard = if is_type {
                looks_like_type(value) || value.ends_with("ref")
            } else {
                is_space(value) || value == ".tex"
            };
            if !is_standard {
                return Err(word.mistake(format!("`{value}` is not a {kind}; if it is a new one, declare it here, as in `{kind} {value} = {like};`")));
            }
            self.check_word(value, vec![ty.clone()]);
        }
        self.word(word, ty)
    }

    /// A set of the declaration, or else a value of the enum `ty`.
    pub(crate) fn word(&mut self, word: &Word, ty: TokenStream) -> Result<TokenStream> {
        if self.model.set(word).is_some() {
            return self.set_field(word).map(index).map(|field| quote!(__p::Word::Field(#field)));
        }
        if !self.notation.words.iter().any(|own| own.word == word) {
            self.check_word(word, vec![ty]);
        }
        Ok(quote!(__p::Word::Literal(#word)))
    }

    fn number(&mut self, number: &Number) -> Result<TokenStream> {
        let variant = match number {
            Number::Literal(value) => quote!(Literal(#value)),
            Number::Set(set) => {
                let values = self.model.expand(std::slice::from_ref(set));
                let has_number = |value: &Word| value.contains(|c: char| c.is_ascii_digit());
                if values.len() > 1 && !values.iter().any(has_number) {
                    return Err(set.mistake(format!("no value of `{set}` holds a number; state the length for each, as in `[2] if {}`", values[0])));
                }
                self.set_field(set).map(index).map(|field| quote!(Field(#field)))?
            }
            Number::Call(function) => {
                self.context.path(function).map(|function| quote!(Call(#function)))?
            }
            Number::Apply(left, op, right) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                quote!(Apply(&#left, #op, &#right))
            }
        };
        Ok(quote!(__p::Number::#variant))
    }
}

/// An operand that the condition looks at in a way that counts: for this quality, or else for its value.
fn inspected<'a>(
    condition: &'a Condition,
    counts: &dyn Fn(Option<&str>) -> bool,
) -> Option<&'a Word> {
    match condition {
        Condition::Within(operand, _) => counts(None).then_some(operand),
        Condition::Is(operand, quality) => counts(Some(quality)).then_some(operand),
        Condition::Not(inner) => inspected(inner, counts),
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter().find_map(|part| inspected(part, counts))
        }
        Condition::Words(_)
        | Condition::ValueOf(..)
        | Condition::Equals(..)
        | Condition::Name(_) => None,
    }
}
