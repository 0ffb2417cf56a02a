//! Groups of targets. `name!()` in a gate calls the user's macro, which gives the targets as a string.
//! Only rustc can expand it, so what holds a group is put together by `concat!`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::context::Context;
use crate::notation::{GateOption, Word};

/// The name of the macro, if this target is a group.
fn macro_name(target: &Word) -> Option<&str> {
    target.strip_suffix("!()")
}

impl Context {
    /// The targets as a constant list of strings.
    pub(super) fn targets(&self, targets: &[Word]) -> TokenStream {
        if targets.iter().all(|target| macro_name(target).is_none()) {
            return quote!(&[#(#targets),*]);
        }
        let texts = targets.iter().map(|target| self.text_of(target));
        quote!({
            const TEXT: &str = ::core::concat!(#(#texts, " "),*);
            &__p::split_targets::<{ __p::count_targets(TEXT) }>(TEXT)
        })
    }

    /// The text as a string, with the targets in place of each group that these options name.
    pub(super) fn with_groups_spelt_out<'a>(
        &self,
        text: &str,
        options: impl Iterator<Item = &'a GateOption>,
    ) -> TokenStream {
        let targets = options.flat_map(|option| &option.targets);
        let groups: Vec<&Word> = targets.filter(|target| macro_name(target).is_some()).collect();
        let (mut parts, mut rest) = (Vec::new(), text);
        loop {
            let found = groups.iter().filter_map(|group| Some((rest.find(group.as_str())?, group)));
            let Some((start, group)) = found.min_by_key(|(start, _)| *start) else { break };
            let (before, targets) = (&rest[..start], self.text_of(group));
            parts.push(quote!(#before, #targets));
            rest = &rest[start + group.len()..];
        }
        if parts.is_empty() { quote!(#text) } else { quote!(::core::concat!(#(#parts,)* #rest)) }
    }

    /// A target as a string, or the call of a group's macro. rustc's errors about that point at the notation.
    fn text_of(&self, target: &Word) -> TokenStream {
        match macro_name(target).map(|name| Ident::new(name, self.arguments.span())) {
            Some(name) => quote!(#name!()),
            None => quote!(#target),
        }
    }
}
