//! Instruction sets: enums whose variants hold instructions or other sets.

use crate::notation;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DataEnum, DeriveInput, Error, Fields, Result, Type};

use super::context::Context;
use super::instruction::fields::argument_of;
use super::tokens::{derives, ident, index, own_attributes, standard_derives, without_equality};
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
    let writes_by_table = errors.is_empty() && !has_own_serde(input, data);
    let reads_flattened = writes_by_table && variants.iter().any(|variant| variant.flatten);
    // Two flattened sets may both hold an instruction, and it is the same one in either.
    let has_twins = variants.iter().filter(|variant| variant.flatten).count() > 1;
    let derived = [("Serialize", !writes_by_table), ("Deserialize", !reads_flattened)];
    let derived: Vec<_> =
        derived.iter().filter(|(_, is_derived)| *is_derived).map(|(name, _)| ident(name)).collect();
    let mut output = definition(context, input, data, &derived, has_twins);
    output.extend(writes_by_table.then(|| writing(context, &input.ident, &variants)));
    output.extend(has_twins.then(|| equality(context, &input.ident)));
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

/// A `Serialize` with the output of serde's derive. That would compile the serializer anew for each of hundreds of structs.
fn writing(context: &Context, name: &Ident, variants: &[Variant<'_>]) -> TokenStream {
    let (root, label) = (&context.root, name.unraw().to_string());
    let own = variants.iter().enumerate().map(|(number, Variant { name, ty, .. })| {
        let (number, text) = (index(number), name.unraw().to_string());
        let member = quote_spanned!(ty.span()=> <#ty as __p::Member>);
        quote! {
            Self::#name(_) if #member::__IS_STORED_BY_TABLE => (#number, #text),
            Self::#name(ref inner) => return serializer.serialize_newtype_variant(#label, #number, #text, inner),
        }
    });
    quote! {
        #root::__private::if_serde! {{
            const _: () = {
                use #root::__private as __p;
                impl __p::serde::Serialize for #name {
                    fn serialize<__S: __p::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                        let variant: (u32, &'static str) = match *self { #(#own)* };
                        serializer.serialize_newtype_variant(#label, variant.0, variant.1, &__p::ByTable(__p::Member::__node(self)))
                    }
                }
            };
        }}
    }
}

/// A `Deserialize` that also reads the stored instructions of the flattened sets.
fn flattening(context: &Context, name: &Ident, variants: &[Variant<'_>]) -> TokenStream {
    let root = &context.root;
    let names = variants.iter().map(|variant| variant.name.unraw().to_string());
    let arms = variants.iter().enumerate().map(|(number, Variant { name, .. })| {
        let number = index(number);
        quote!(#number => __p::serde::Deserialize::deserialize(from).map(Self::#name),)
    });
    quote! {
        #root::__private::if_serde! {{
            const _: () = {
                use #root::__private as __p;
                impl __p::Flattening for #name {
                    const VARIANTS: &'static [&'static str] = &[#(#names),*];
                    fn variant<'de, __D: __p::serde::Deserializer<'de>>(number: usize, from: __D) -> ::core::result::Result<Self, __D::Error> {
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
    serde_traits: &[Ident],
    has_twins: bool,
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
    let attributes = if has_twins { without_equality(attrs) } else { quote!(#standard #(#attrs)*) };
    let item = quote! {
        #attributes
        #[allow(clippy::large_enum_variant)]
        #vis enum #name { #(#variants),* }
    };
    if serde_traits.is_empty() || derives(attrs, "Serialize") || derives(attrs, "Deserialize") {
        return item;
    }
    let serde = quote!(#root::__private::serde);
    let path = serde.to_string();
    quote! {
        #root::__private::if_serde! {
            { #[derive(#(#serde::#serde_traits),*)] #[serde(crate = #path)] }
            #item
        }
    }
}

fn equality(context: &Context, name: &Ident) -> TokenStream {
    let root = &context.root;
    quote! {
        const _: () = {
            use #root::__private as __p;
            impl ::core::cmp::PartialEq for #name {
                fn eq(&self, other: &Self) -> ::core::primitive::bool {
                    __p::is_same_instruction(__p::Member::__node(self), __p::Member::__node(other))
                }
            }
            impl ::core::cmp::Eq for #name {}
            impl ::core::hash::Hash for #name {
                fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) {
                    __p::hash_instruction(__p::Member::__node(self), state)
                }
            }
        };
    }
}

/// `From` for each variant, or for all that the set holds at any depth if it flattens others.
fn conversions(name: &Ident, variants: &[Variant<'_>]) -> TokenStream {
    if variants.iter().any(|variant| variant.flatten) {
        return quote! {
            impl<__T: __p::Member + __p::Depth<#name>> ::core::convert::From<__T> for #name
            where
                __T::Of: __p::Below<<#name as __p::Depth<#name>>::Of, #name>,
            {
                #[inline]
                fn from(instruction: __T) -> Self {
                    __p::into_set(instruction)
                }
            }
        };
    }
    let (names, types) =
        (variants.iter().map(|each| each.name), variants.iter().map(Variant::unboxed));
    quote! {#(
        impl ::core::convert::From<#types> for #name {
            #[inline]
            fn from(instruction: #types) -> Self {
                Self::#names(::core::convert::From::from(instruction))
            }
        }
    )*}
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
        let qualities = register.qualities.iter().map(|quality| ident(quality));
        quote!(__p::SpecialRegister::new(#name, #root::Type::#ty, #gates) #vector #(.#qualities())* #(.run(#count))*)
    });
    let conversions = conversions(name, variants);
    let flattened = variants.iter().filter(|variant| variant.flatten);
    let deepest = flattened.fold(quote!(__p::Zero), |depth, Variant { ty, .. }| quote!(<#depth as __p::Larger<<#ty as __p::Depth<__S>>::Of, __S>>::Of));
    let unflattened = variants.iter().zip(&members).filter(|(variant, _)| !variant.flatten).map(|(variant, member)| {
        let message = format!("the variant `{}` holds a set; write `#[ptx(flatten)]` above it", variant.name);
        quote_spanned!(variant.name.span()=> ::core::assert!(!#member::__CONTENTS.is_set(), #message);)
    });
    let indices: Vec<_> = (0..variants.len()).map(index).collect();
    let label = name.unraw().to_string();
    let (traits, words) = (context.instruction_traits(name), context.vendor_words(&vendor.words));
    let texts = names.iter().map(|name| name.unraw().to_string());
    quote! {
        const _: () = {
            use #root::__private as __p;

            #(#unflattened)*

            impl<__S> __p::Depth<__S> for #name {
                type Of = __p::Above<#deepest>;
            }

            impl __p::Member for #name {
                const __CONTENTS: &'static __p::Contents = &__p::Contents::Many(__p::Many {
                    name: #label,
                    module: ::core::module_path!(),
                    variants: &[#(__p::Variant { name: #texts, contents: #members::__CONTENTS, flatten: #flatten }),*],
                    targets: &[#(#targets),*],
                    registers: &[#(#registers),*],
                    words: #words,
                    directives: &[#(<#directives as #root::vendor::Directive>::__TABLE),*],
                });

                fn __set() -> &'static __p::Set {
                    static SET: __p::Set = __p::Set::new(<#name as __p::Member>::__CONTENTS);
                    &SET
                }

                #[inline]
                fn __into_struct(self) -> ::std::boxed::Box<dyn ::core::any::Any> {
                    match self { #(Self::#names(inner) => #members::__into_struct(inner),)* #rest }
                }

                #[inline]
                fn __into_leaf(self) -> ::std::boxed::Box<dyn __p::Leaf> {
                    match self { #(Self::#names(inner) => #members::__into_leaf(inner),)* #rest }
                }

                #[inline]
                fn __from_struct(path: &[u16], inner: ::std::boxed::Box<dyn ::core::any::Any>) -> Self {
                    match path[0] {
                        #(#indices => Self::#names(#members::__from_struct(&path[1..], inner)),)*
                        _ => ::core::unreachable!(),
                    }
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
            #conversions
        };
    }
}
