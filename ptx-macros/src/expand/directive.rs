//! A struct that declares a directive.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DeriveInput, Error, Field, Fields};

use super::context::Context;
use super::instruction::fields::argument_of;
use super::tokens::{ident, standard_derives};
use crate::model::names::{camel_case, field_name};
use crate::notation::{Mistake, addition};

pub(super) fn expand(
    context: &Context,
    input: &DeriveInput,
    fields: &Fields,
    text: &str,
) -> TokenStream {
    let (root, name) = (&context.root, &input.ident);
    let (directive, mut mistakes) = addition(text, true);
    let mut written: Vec<(&str, &Field)> = Vec::new();
    for (label, is_optional) in &directive.fields {
        let wanted = field_name(label);
        let field = fields
            .iter()
            .find(|field| field.ident.as_ref().is_some_and(|name| name.unraw() == wanted));
        let is =
            |wrapper: &str| field.is_some_and(|field| argument_of(&field.ty, wrapper).is_some());
        match field {
            None => {
                let message = format!("no field holds `{label}`; add one such as `{wanted}: u32`");
                mistakes.push(label.mistake(message));
            }
            Some(_) if *is_optional != is("Option") && !is("Vec") => {
                mistakes.push(label.mistake(format!(
                    "`{label}` is in braces if, and only if, its field is an `Option`"
                )));
            }
            Some(field) => written.push((label, field)),
        }
    }
    let is_filled = |field: &&Field| written.iter().any(|(_, other)| other.ident == field.ident);
    if let Some(spare) =
        fields.iter().find(|field| !is_filled(field)).filter(|_| mistakes.is_empty())
    {
        let name = &spare.ident;
        let message = format!("nothing in the notation fills the field `{}`", quote!(#name));
        mistakes.push(Mistake::new(message));
    }
    let errors = context.arguments.refuse(mistakes).err().map(Error::into_compile_error);
    let (labels, names): (Vec<&str>, Vec<_>) =
        written.iter().map(|(label, field)| (*label, &field.ident)).unzip();
    let types: Vec<TokenStream> = written
        .iter()
        .map(|(_, Field { ty, .. })| quote_spanned!(ty.span()=> <#ty as __p::DirectiveField>))
        .collect();
    let read = match errors {
        None => {
            quote!(::core::result::Result::Ok(Self { #(#names: #types::read(values, #labels)?),* }))
        }
        Some(_) => quote!(::core::unreachable!()),
    };
    let (word, gates) = (&directive.word, context.gates(&directive.gates));
    let values = directive.line.trim_start_matches(word.as_str()).trim_start();
    let places = directive.places.iter().map(|place| ident(&camel_case(place)));
    let derives = standard_derives(&input.attrs, false);
    quote! {
        #errors
        #derives
        #input
        const _: () = {
            use #root::__private as __p;
            #[allow(unused_variables)]
            impl #root::vendor::Directive for #name {
                const __TABLE: __p::DirectiveTable = __p::DirectiveTable {
                    word: #word,
                    values: #values,
                    notation: #text,
                    places: &[#(__p::Standing::#places),*],
                    gates: #gates,
                    judge: __p::judge::<Self>,
                };
                fn __read(values: &mut __p::Unread<'_>) -> __p::Parsed<Self> {
                    #read
                }
                fn __write(&self, values: &mut ::std::vec::Vec<#root::tree::DirectiveValue>) {
                    #(#types::write(&self.#names, values);)*
                }
            }
        };
    }
}
