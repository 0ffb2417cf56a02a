//! Effects as table entries.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::facts::MEMORIES;
use super::table::Table;
use crate::expand::tokens::ident;
use crate::model::names::{listed, misspelling_of, variant_name};
use crate::notation::{Effect, Effects, Result, Word};

/// Each effect, with a sample of its arguments.
const EFFECTS: [(&str, &str); 17] = [
    ("none", ""),
    ("reads", "(carry)"),
    ("writes", "(carry)"),
    ("orders", "(.sem, .scope|.gpu)"),
    ("synchronizes", "(cta)"),
    ("convergent", "(warp)"),
    ("aligned", "(warp)"),
    ("starts", "(copy)"),
    ("commits", "(copy)"),
    ("waits", "(copy)"),
    ("waits_for_reads", "(copy)"),
    ("volatile", ""),
    ("divergent", ""),
    ("uniform", ""),
    ("loads", "(.shared)"),
    ("stores", "(.shared)"),
    ("touches", "(generic)"),
];
const STATES: [&str; 4] = ["carry", "stack", "cache", "other"];
const THREADS: [&str; 6] = ["warp", "warpgroup", "cta", "cluster", "gpu", "sys"];
const SPACES: [&str; 7] =
    [".const", ".global", ".local", ".param", ".shared", ".shared::cta", ".shared::cluster"];

impl Table<'_> {
    pub(crate) fn effects(&mut self, effects: &Effects) -> Result<TokenStream> {
        if let Some(when) = &effects.when {
            self.without_declarations(when)?;
        }
        let items = effects
            .items
            .iter()
            .filter(|effect| effect.name != "none" || !effect.arguments.is_empty());
        let items = items.map(|effect| self.effect(effect)).collect::<Result<Vec<_>>>()?;
        let when = self.proviso(effects.when.as_ref())?;
        Ok(quote!(__p::EffectFact { when: #when, items: &[#(__p::EffectItem::#items),*] }))
    }

    fn effect(&mut self, Effect { name, arguments }: &Effect) -> Result<TokenStream> {
        let (root, variant) = (&self.context.root, ident(&variant_name(name)));
        let arguments: Vec<&[Word]> = arguments.iter().map(Vec::as_slice).collect();
        Ok(match (name.as_str(), arguments.as_slice()) {
            ("volatile", []) => quote!(Volatile),
            ("divergent" | "uniform", []) => {
                quote!(Divergence(#root::semantics::Divergence::#variant))
            }
            ("reads" | "writes", [[state]]) => {
                let state = self.one_of(state, &STATES)?;
                quote!(#variant(#root::semantics::State::#state))
            }
            ("synchronizes" | "convergent" | "aligned", [[threads]]) => {
                let threads = self.one_of(threads, &THREADS)?;
                quote!(#variant(#root::semantics::Threads::#threads))
            }
            ("starts", [[kind]]) if !kind.starts_with('.') => quote!(Starts(#kind, #kind)),
            ("starts", [[kind], [reads]]) => quote!(Starts(#kind, #reads)),
            ("commits" | "waits" | "waits_for_reads", [[kind]]) if !kind.starts_with('.') => {
                quote!(#variant(#kind))
            }
            ("orders", [sem, scope]) => {
                let (sem, scope) = (
                    self.words(sem, &quote!(#root::Sem))?,
                    self.words(scope, &quote!(#root::Scope))?,
                );
                quote!(Orders(#sem, #scope))
            }
            ("loads", [[memory]]) => self.touches("Load", memory)?,
            ("stores", [[memory]]) => self.touches("Store", memory)?,
            ("touches", [[memory]]) => self.touches("Unknown", memory)?,
            _ => return Err(name.mistake(misuse(name))),
        })
    }

    fn one_of(&self, word: &Word, known: &[&str]) -> Result<Ident> {
        if !known.contains(&word.as_str()) {
            return Err(word.mistake(format!("expected {}, found `{word}`", listed(known))));
        }
        Ok(ident(&variant_name(word)))
    }

    fn words(&mut self, words: &[Word], ty: &TokenStream) -> Result<TokenStream> {
        let words =
            words.iter().map(|word| self.word(word, ty.clone())).collect::<Result<Vec<_>>>()?;
        Ok(quote!(&[#(#words),*]))
    }

    fn touches(&mut self, access: &str, memory: &Word) -> Result<TokenStream> {
        let (root, access) = (&self.context.root, ident(access));
        let named = || MEMORIES.into_iter().chain([("unknown", "Unknown")]);
        let memory = match named().find(|(name, _)| memory == name) {
            Some((_, variant)) => ident(variant).into_token_stream(),
            None if SPACES.contains(&memory.as_str()) => {
                let space = ident(&variant_name(memory));
                quote!(Space(#root::Space::#space))
            }
            None => {
                let known = listed(SPACES.into_iter().chain(named().map(|(name, _)| name)));
                return Err(memory.mistake(format!("expected {known}, found `{memory}`")));
            }
        };
        Ok(quote!(Touches(#root::Access::#access, #root::Memory::#memory)))
    }
}

fn misuse(name: &str) -> String {
    let names = EFFECTS.map(|(name, _)| name);
    match (EFFECTS.iter().find(|(known, _)| *known == name), misspelling_of(name, names)) {
        (Some((_, sample)), _) => format!("`{name}` is written as in `{name}{sample}`"),
        (_, Some(guess)) => format!("`{name}` is not an effect; did you mean `{guess}`?"),
        _ => format!("`{name}` is not an effect; expected {}", listed(names)),
    }
}
