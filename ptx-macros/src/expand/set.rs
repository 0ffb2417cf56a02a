//! Instruction sets: enums whose variants hold instructions or other sets.

use crate::notation;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DataEnum, DeriveInput, Error, Fields, Result, Type};

use super::context::Context;
use super::instruction::fields::argument_of;
use super::tokens::{derives, ident, index, own_attributes, standard_derives};
use crate::model::names::variant_name;
use crate::notation::Vendor;

struct Variant<'a> {
    name: &'a Ident,
    ty: &'a Type,
    flatten: bool,
}

impl<'a> Variant<'a> {
    fn new(variant: &'a syn::Variant) -> Result<Self> {
        let (name, ty) = match &variant.fields {
            Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                (&variant.ident, &fields.unnamed[0].ty)
            }
            _ => {
                let message = format!(
                    "a variant of a set holds one instruction; write `{0}({0})`",
                    variant.ident
                );
                return Err(Error::new_spanned(variant, message));
            }
        };
        let is_unknown = ty.to_token_stream().to_string().contains("Unknown");
        let mut flatten = false;
        for attribute in own_attributes(&variant.attrs).0 {
            match attribute.parse_args::<Ident>() {
                Ok(word) if word == "flatten" => flatten = true,
                Ok(word) if word == "unknown" && is_unknown => {}
                Ok(word) if word == "unknown" => {
                    return Err(Error::new_spanned(
                        ty,
                        "a `#[ptx(unknown)]` variant holds `Unknown`",
                    ));
                }
                _ => {
                    return Err(Error::new_spanned(
                        attribute,
                        "expected `#[ptx(flatten)]` or `#[ptx(unknown)]`; syntax lines go on a struct",
                    ));
                }
            }
        }
        Ok(Self { name, ty, flatten })
    }

    /// The type inside its `Box`, if it has one.
    fn unboxed(&self) -> &'a Type {
        argument_of(self.ty, "Box").unwrap_or(self.ty)
    }
}

pub(super) fn expand(context: &Context, input: &DeriveInput, data: &DataEnum) -> TokenStream {
    let mut errors = Vec::new();
    let (mut variants, mut held) = (Vec::new(), Vec::new());
    for variant in &data.variants {
        match Variant::new(variant)
            .map(|variant| (variant.unboxed().to_token_stream().to_string(), variant))
        {
            Ok((ty, variant)) if held.contains(&ty) => {
                errors.push(Error::new_spanned(variant.ty, format!("an earlier variant holds `{ty}`, so this one would never be used; remove it")));
            }
            Ok((ty, variant)) => {
                held.push(ty);
                variants.push(variant);
            }
            Err(error) => errors.push(error),
        }
    }
    let (vendor, mut mistakes) =
        notation::vendor(&context.arguments.notation().unwrap_or_default());
    let mut directives = Vec::new();
    for path in &vendor.directives {
        match context.path(path) {
            Ok(path) => directives.push(path),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    errors.extend(context.arguments.refuse(mistakes).err());
    let reads_flattened = errors.is_empty()
        && variants.iter().any(|variant| variant.flatten)
        && !has_own_serde(input, data);
    let mut output = definition(context, input, data, reads_flattened);
    output.extend(implementation(
        context,
        &input.ident,
        &variants,
        &vendor,
        &directives,
        !errors.is_empty(),
    ));
    output.extend(reads_flattened.then(|| flattening(context, &input.ident, &variants)));
    output.extend(errors.into_iter().map(Error::into_compile_error));
    output
}

/// Whether the user has a say in how the set is stored.
fn has_own_serde(input: &DeriveInput, data: &DataEnum) -> bool {
    let fields =
        data.variants.iter().flat_map(|variant| &variant.fields).flat_map(|field| &field.attrs);
    let mut attributes = input
        .attrs
        .iter()
        .chain(data.variants.iter().flat_map(|variant| &variant.attrs))
        .chain(fields);
    attributes.any(|attribute| attribute.path().is_ident("serde"))
        || derives(&input.attrs, "Serialize")
        || derives(&input.attrs, "Deserialize")
}

/// A `Deserialize` that also reads the stored instructions of the flattened sets.
fn flattening(context: &Context, name: &Ident, variants: &[Variant<'_>]) -> TokenStream {
    let (root, text) = (&context.root, name.unraw().to_string());
    let names = variants.iter().map(|variant| variant.name.unraw().to_string());
    let arms = variants.iter().enumerate().map(|(number, Variant { name, flatten, .. })| {
        let (number, read) = (index(number), ident(if *flatten { "flattened" } else { "own" }));
        quote!(#number => data.#read().map(Self::#name),)
    });
    quote! {
        #root::__private::if_serde! {{
            const _: () = {
                use #root::__private as __p;
                impl<'de> __p::Flattening<'de> for #name {
                    const NAME: &'static str = #text;
                    const VARIANTS: &'static [&'static str] = &[#(#names),*];
                    fn variant<__A: __p::serde::de::VariantAccess<'de>>(number: usize, data: __p::Tagged<__A>) -> ::core::result::Result<Self, __A::Error> {
                        match number { #(#arms)* _ => ::core::unreachable!() }
                    }
                }
                impl<'de> __p::serde::Deserialize<'de> for #name {
                    fn deserialize<__D: __p::serde::Deserializer<'de>>(deserializer: __D) -> ::core::result::Result<Self, __D::Error> {
                        __p::deserialize_set(deserializer)
                    }
                }
            };
        }}
    }
}

fn definition(
    context: &Context,
    input: &DeriveInput,
    data: &DataEnum,
    reads_flattened: bool,
) -> TokenStream {
    let (root, DeriveInput { attrs, vis, ident: name, .. }) = (&context.root, input);
    let variants =
        data.variants.iter().map(|syn::Variant { attrs, ident: name, fields, .. }| {
            let attributes = own_attributes(attrs).1;
            let is_documented = attributes.iter().any(|attribute| attribute.path().is_ident("doc"));
            let doc = (!is_documented).then(|| format!("The instruction `{name}`.")).into_iter();
            quote!(#(#attributes)* #(#[doc = #doc])* #name #fields)
        });
    let standard = standard_derives(attrs, false);
    let item = quote! {
        #standard
        #(#attrs)*
        #[allow(clippy::large_enum_variant)]
        #vis enum #name { #(#variants),* }
    };
    if derives(attrs, "Serialize") || derives(attrs, "Deserialize") {
        return item;
    }
    let serde = quote!(#root::__private::serde);
    let path = serde.to_string();
    let deserialize = (!reads_flattened).then(|| quote!(#serde::Deserialize));
    quote! {
        #root::__private::if_serde! {
            { #[derive(#serde::Serialize, #deserialize)] #[serde(crate = #path)] }
            #item
        }
    }
}

fn implementation(
    context: &Context,
    name: &Ident,
    variants: &[Variant<'_>],
    vendor: &Vendor,
    directives: &[TokenStream],
    faulty: bool,
) -> TokenStream {
    let root = &context.root;
    let names: Vec<&Ident> = variants.iter().map(|variant| variant.name).collect();
    // Every use of a variant's type has the same form and span, so that rustc reports a wrong one once.
    let members: Vec<TokenStream> = variants
        .iter()
        .map(|Variant { ty, .. }| quote_spanned!(ty.span()=> <#ty as __p::Member>))
        .collect();
    let flatten = variants.iter().map(|variant| variant.flatten);
    let indices = (0..variants.len()).map(index);
    let rest = faulty.then(|| quote!(_ => ::core::unreachable!(),));
    let targets = vendor.targets.iter().map(
        |(name, includes)| quote!(__p::VendorTarget { name: #name, includes: &[#(#includes),*] }),
    );
    let registers = vendor.registers.iter().map(|register| {
        let (name, count) = (&register.name, register.count.into_iter());
        let mut ty = ident(&variant_name(&register.ty));
        ty.set_span(context.arguments.span());
        let vector = register.vector.then(|| quote!(.vector()));
        let gates = context.gates(&register.gates);
        quote!(__p::SpecialRegister::new(#name, #root::Type::#ty, #gates) #vector #(.run(#count))*)
    });
    let conversions = variants.iter().map(|variant| {
        let (variant, ty) = (variant.name, variant.unboxed());
        quote! {
            impl ::core::convert::From<#ty> for #name {
                #[inline]
                fn from(instruction: #ty) -> Self {
                    Self::#variant(::core::convert::From::from(instruction))
                }
            }
        }
    });
    let (traits, words) = (context.instruction_traits(name), context.vendor_words(&vendor.words));
    let texts = names.iter().map(|name| name.unraw().to_string());
    quote! {
        const _: () = {
            use #root::__private as __p;

            static __SET: __p::Set = __p::Set::new(__p::Contents::Many {
                variants: &[#(__p::Variant { name: #texts, set: #members::__set, flatten: #flatten }),*],
                targets: &[#(#targets),*],
                registers: &[#(#registers),*],
                words: #words,
                directives: &[#(<#directives as #root::vendor::Directive>::__TABLE),*],
            });

            impl __p::Member for #name {
                #[inline]
                fn __set() -> &'static __p::Set {
                    &__SET
                }

                fn __build(path: &[u16], found: &mut __p::Match<'_>) -> Self {
                    let (variant, path) = (path[0], &path[1..]);
                    match variant {
                        #(#indices => Self::#names(#members::__build(path, found)),)*
                        _ => ::core::unreachable!(),
                    }
                }

                fn __node(&self) -> __p::Node<'_> {
                    match self { #(Self::#names(inner) => #members::__node(inner),)* #rest }
                }

                #[inline]
                fn __node_mut(&mut self) -> __p::NodeMut<'_> {
                    match self { #(Self::#names(inner) => #members::__node_mut(inner),)* #rest }
                }
            }

            impl #root::Spanned for #name {
                #[inline]
                fn span(&self) -> #root::Span {
                    __p::Member::__node(self).span()
                }
            }

            #traits
            #(#conversions)*
        };
    }
}
