//! The entry point of the attribute: which kind of item it stands on.

use proc_macro2::{Span, TokenStream};
use syn::{Data, DeriveInput, Error, Fields, Path};

use super::context::Context;
use super::{instruction, modifier, set};
use crate::arguments::Arguments;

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
    match &input.data {
        Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)) => {
            with(Error::new_spanned(
                &data.fields,
                "fields bind by name, so a tuple struct cannot have `#[ptx]`; name the fields, or leave them out",
            ))
        }
        Data::Struct(data) => instruction::expand(&context, &input, &data.fields),
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
            modifier::expand(&context, &input, data)
        }
        Data::Enum(data) => set::expand(&context, &input, data),
        Data::Union(_) => wrong_item(),
    }
}
