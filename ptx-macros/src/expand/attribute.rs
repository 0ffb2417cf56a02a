//! The entry point of the attribute: which kind of item it stands on.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Data, DataStruct, DeriveInput, Error, Fields, Path, parse_quote};

use super::context::Context;
use super::derive_above::derived_above;
use super::tokens::standard_derives;
use super::{directive, extension, instruction, modifier, set};
use crate::arguments::Arguments;
use crate::notation::{is_directive, is_extension};

pub(crate) fn attribute(arguments: TokenStream, item: TokenStream, root: Path) -> TokenStream {
    let with = |error: Error| [error.into_compile_error(), item.clone()].into_iter().collect();
    let wrong_item = || {
        let message = "`#[ptx]` goes on a struct, to declare an instruction, or on an enum, to declare a modifier or a set";
        with(Error::new(Span::call_site(), message))
    };
    let Ok(input) = syn::parse2::<DeriveInput>(item.clone()) else {
        return wrong_item();
    };
    let arguments: Arguments = match syn::parse2(arguments) {
        Ok(arguments) => arguments,
        Err(error) => return with(error),
    };
    if !input.generics.params.is_empty() {
        return with(Error::new_spanned(
            &input.generics,
            "a `#[ptx]` item cannot be generic; remove the parameters",
        ));
    }
    let context = Context { root: arguments.root.clone().unwrap_or(root), arguments };
    if let Some((derived, error)) = derived_above() {
        return [error.into_compile_error(), after_derive(&context, input, &derived)]
            .into_iter()
            .collect();
    }
    let text = context.arguments.notation().unwrap_or_default();
    match &input.data {
        Data::Struct(data) if is_directive(&text) && !matches!(data.fields, Fields::Unnamed(_)) => {
            directive::expand(&context, &input, &data.fields, &text)
        }
        Data::Struct(DataStruct { fields: Fields::Unnamed(fields), .. })
            if is_extension(&text) && matches!(fields.unnamed.len(), 1 | 2) =>
        {
            extension::expand(&context, &input, fields, &text)
        }
        Data::Struct(_) if is_extension(&text) => {
            let message = format!(
                "`with` goes on a struct that wraps an instruction; write `struct {}(pub isa::Ld);` or the like",
                input.ident
            );
            with(Error::new_spanned(&input.ident, message))
        }
        Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)) => {
            with(Error::new_spanned(
                &data.fields,
                "fields bind by name, so a tuple struct cannot have `#[ptx]`; name the fields, or leave them out",
            ))
        }
        Data::Struct(data) => instruction::item::expand(&context, &input, &data.fields),
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
            modifier::expand(&context, &input, data)
        }
        Data::Enum(data) => set::expand(&context, &input, data),
        Data::Union(_) => wrong_item(),
    }
}

/// The item in the shape that a derive above it has seen, with the traits that it still lacks.
fn after_derive(context: &Context, mut input: DeriveInput, derived: &[String]) -> TokenStream {
    if let Data::Enum(data) = &mut input.data {
        data.variants
            .iter_mut()
            .for_each(|each| each.attrs.retain(|attribute| !attribute.path().is_ident("ptx")));
    }
    let derived = derived.iter().filter_map(|name| syn::parse_str::<Path>(name).ok());
    let missing = standard_derives(
        &[&input.attrs[..], &[parse_quote!(#[derive(#(#derived),*)])]].concat(),
        false,
    );
    let traits = instruction::item::stand_in_traits(context, &input);
    quote!(#missing #input #traits)
}
