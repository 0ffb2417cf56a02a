//! Modifier enums: those that a user writes, and those that a set definition makes.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, DataEnum, DeriveInput, Error, LitStr, Result, Visibility, parse_quote};

use super::context::Context;
use super::tokens::{ident, index, own_attributes, standard_derives};
use crate::model::names::{snake_case, variant_name};
use crate::model::{Set, check_variants};
use crate::notation::{self, Mistake, Word};

struct Variant {
    name: Ident,
    word: String,
    /// The user's attributes.
    before: TokenStream,
    discriminant: TokenStream,
}

impl Variant {
    fn of_word(word: &Word) -> Self {
        let name = ident(&variant_name(word));
        Self {
            name,
            word: word.to_string(),
            before: TokenStream::new(),
            discriminant: TokenStream::new(),
        }
    }
}

pub(super) fn expand(context: &Context, input: &DeriveInput, data: &DataEnum) -> TokenStream {
    let mut errors = Vec::new();
    let mut variants: Vec<Variant> = Vec::new();
    for variant in &data.variants {
        let (own, others) = own_attributes(&variant.attrs);
        let default = format!(".{}", snake_case(&variant.ident.unraw().to_string()));
        let word = own.first().map(|attribute| stated_word(attribute)).transpose().unwrap_or_else(
            |error| {
                errors.push(error);
                None
            },
        );
        let word = word.unwrap_or(default);
        if let Some(other) = variants.iter().find(|other| other.word == word) {
            let message = format!(
                "`{word}` is already the word of `{}`; give this variant its own with `#[ptx(\".word\")]`",
                other.name
            );
            errors.push(Error::new_spanned(&variant.ident, message));
        }
        let discriminant = variant.discriminant.iter().map(|(_, value)| quote!(= #value)).collect();
        variants.push(Variant {
            name: variant.ident.clone(),
            word,
            before: quote!(#(#others)*),
            discriminant,
        });
    }
    let listed = match context.arguments.notation() {
        None if variants.is_empty() => Err(Mistake::new(
            "this enum has no values; write variants, or list them: `#[ptx(\"{ .a, .b }\")]`",
        )),
        None => Ok(Vec::new()),
        Some(text) if variants.is_empty() => {
            notation::values(&text).and_then(|words| check_variants(&words).map(|()| words))
        }
        Some(_) => Err(Mistake::new(
            "an enum with variants takes no notation; syntax lines go on a struct, and a word on its variant",
        )),
    };
    match listed {
        Ok(words) => variants.extend(words.iter().map(Variant::of_word)),
        Err(mistake) => errors.push(context.arguments.error(mistake)),
    }
    let mut output = modifier_enum(context, &input.attrs, &input.vis, &input.ident, &variants);
    output.extend(errors.into_iter().map(Error::into_compile_error));
    output
}

fn stated_word(attribute: &Attribute) -> Result<String> {
    let text = attribute.parse_args::<LitStr>().map(|text| text.value());
    match text.ok().and_then(|text| notation::values(&format!("{{{text}}}")).ok()).as_deref() {
        Some([word]) => Ok(word.to_string()),
        _ => Err(Error::new_spanned(
            attribute,
            "expected one modifier, as in `#[ptx(\".shared::cta\")]`",
        )),
    }
}

/// The enum of a set that the declaration of `owner` defines.
pub(super) fn generated(
    context: &Context,
    owner: &DeriveInput,
    name: &Ident,
    set: &Set,
) -> TokenStream {
    let doc = format!("The values of `{}` in [`{}`].", set.name, owner.ident);
    let attributes = [parse_quote!(#[doc = #doc]), parse_quote!(#[non_exhaustive])];
    let variants: Vec<Variant> = set.values.iter().flatten().map(Variant::of_word).collect();
    modifier_enum(context, &attributes, &owner.vis, name, &variants)
}

fn modifier_enum(
    context: &Context,
    attributes: &[Attribute],
    visibility: &Visibility,
    name: &Ident,
    variants: &[Variant],
) -> TokenStream {
    let root = &context.root;
    let derives = standard_derives(attributes, true);
    let definitions = variants.iter().map(|Variant { name, word, before, discriminant }| {
        let doc = format!("`{word}`");
        quote!(#before #[doc = ""] #[doc = #doc] #name #discriminant)
    });
    let names: Vec<&Ident> = variants.iter().map(|variant| &variant.name).collect();
    let words = variants.iter().map(|variant| &variant.word);
    let indices = (0..variants.len()).map(index);
    let serde = Context::serde_traits(
        name,
        attributes,
        &quote!(serializer.serialize_str(#root::Modifier::word(self))),
        &quote!(__p::deserialize_modifier(deserializer)),
    );
    quote! {
        #derives
        #(#attributes)*
        #[allow(clippy::enum_variant_names)]
        #visibility enum #name { #(#definitions),* }

        const _: () = {
            use #root::__private as __p;

            impl #root::Modifier for #name {
                const WORDS: &'static [&'static str] = &[#(#words),*];

                #[inline]
                fn from_index(index: usize) -> ::core::option::Option<Self> {
                    const ALL: &[#name] = &[#(#name::#names),*];
                    ALL.get(index).copied()
                }

                #[inline]
                fn index(&self) -> usize {
                    match *self { #(Self::#names => #indices),* }
                }
            }

            impl ::core::fmt::Display for #name {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.pad(#root::Modifier::word(self))
                }
            }

            #serde
        };
    }
}
