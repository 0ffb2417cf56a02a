//! A tuple struct that adds a modifier to the instruction or the set in it.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, FieldsUnnamed, parse_quote};

use super::context::Context;
use super::instruction::item::{stand_in_traits, without_examples};
use super::modifier;
use super::tokens::standard_derives;
use crate::model::names::camel_case;
use crate::model::usual_words::is_set_name;
use crate::model::{Set, check_variants};
use crate::notation::{Addition, Mistake, addition};

/// The second field, which holds the value of a modifier that has several.
struct Value {
    ty: TokenStream,
    /// The enum, if the notation lists its values and nothing names a type.
    definition: Option<TokenStream>,
}

pub(super) fn expand(
    context: &Context,
    input: &DeriveInput,
    fields: &FieldsUnnamed,
    text: &str,
) -> TokenStream {
    let (addition, mistakes) = addition(text, false);
    let value = context.arguments.refuse(mistakes).and_then(|()| {
        value(context, input, fields, &addition).map_err(|mistake| context.arguments.error(mistake))
    });
    let derives = standard_derives(&input.attrs, false);
    let value = match value {
        Ok(value) => value,
        Err(error) => {
            let (error, traits) =
                (Error::into_compile_error(error), stand_in_traits(context, input));
            return quote!(#error #derives #input #traits);
        }
    };
    let (mut item, visibility) = (input.clone(), &input.vis);
    if let Some(Value { ty, .. }) = value.as_ref().filter(|_| fields.unnamed.len() == 1)
        && let Data::Struct(data) = &mut item.data
        && let Fields::Unnamed(fields) = &mut data.fields
    {
        fields
            .unnamed
            .push(parse_quote!(#[doc = "The value of the added modifier."] #visibility #ty));
    }
    let definition = value.as_ref().map(|value| &value.definition);
    let glue = glue(context, input, &fields.unnamed[0].ty, value.as_ref(), &addition, text);
    quote!(#derives #item #definition #glue)
}

fn value(
    context: &Context,
    input: &DeriveInput,
    fields: &FieldsUnnamed,
    Addition { word, set, .. }: &Addition,
) -> Result<Option<Value>, Mistake> {
    if let Some(written) = fields.unnamed.get(1) {
        return Ok(Some(Value { ty: written.ty.to_token_stream(), definition: None }));
    }
    let Some(set) = set else {
        if is_set_name(word) {
            return Err(word.mistake(format!("no set is named `{word}`, so this would add the word itself; define the values, as in `{word} = {{ .a, .b }};`")));
        }
        return Ok(None);
    };
    if let Some(path) = &set.path {
        return Ok(Some(Value { ty: context.path(path)?, definition: None }));
    }
    let values = set.values.clone().unwrap_or_default();
    check_variants(&values)?;
    let name = format_ident!("{}{}", input.ident, camel_case(&set.names[0]));
    let definition =
        modifier::generated(context, input, &name, &Set::generated(&set.names[0], values));
    Ok(Some(Value { ty: name.into_token_stream(), definition: Some(definition) }))
}

fn glue(
    context: &Context,
    input: &DeriveInput,
    base: &syn::Type,
    value: Option<&Value>,
    addition: &Addition,
    text: &str,
) -> TokenStream {
    let (root, name, Addition { word, gates, examples, set, is_volatile, .. }) =
        (&context.root, &input.ident, addition);
    let options = gates.iter().flat_map(|gate| &gate.options);
    let reference = context.with_groups_spelt_out(&without_examples(text), options);
    let (label, gates) = (name.to_string(), context.gates(gates));
    let member = quote_spanned!(base.span()=> <#base as __p::Member>);
    let (words, index, second) = match value.map(|value| context.through(&value.ty, "Modifier")) {
        Some(ty) => (
            quote!(#ty::WORDS),
            quote!(#ty::index(&self.1)),
            quote!(__p::required(#ty::from_index(_index))),
        ),
        None => (quote!(&[#word]), quote!(0), TokenStream::new()),
    };
    let taken = match set.as_ref().and_then(|set| set.values.as_ref()) {
        Some(values) => quote!(&[#(#values),*]),
        None => words.clone(),
    };
    let message = format!("the enum in `{name}` lacks a value that the notation lists");
    let check = quote_spanned!(context.arguments.span()=> ::core::assert!(__p::unknown_word(&[#words], #taken).is_none(), #message););
    let message = format!(
        "the instruction in `{name}` has this modifier already, and would lose its meaning; choose another word"
    );
    let is_new = quote_spanned!(context.arguments.span()=> ::core::assert!(__p::taken_word(#member::__CONTENTS, #taken).is_none(), #message););
    let traits = context.instruction_traits(name);
    let serde = Context::serde_traits(
        name,
        &input.attrs,
        &quote!(__p::serialize_extended(&self.0, __p::Extends::addition(self), serializer)),
        &quote! {
            <Self as __p::Member>::__set().index();
            __p::deserialize_extended(&__EXTENSION, deserializer).map(|(base, _index)| Self(base, #second))
        },
    );
    quote! {
        const _: () = {
            use #root::__private as __p;
            #check
            #is_new
            static __EXTENSION: __p::Extension = __p::Extension {
                name: #label,
                module: ::core::module_path!(),
                notation: #reference,
                examples: &[#(#examples),*],
                words: #words,
                taken: #taken,
                gates: #gates,
                is_volatile: #is_volatile,
            };
            impl<__S> __p::Depth<__S> for #name { type Of = __p::Zero; }

        impl __p::Member for #name {
                const __CONTENTS: &'static __p::Contents = &__p::Contents::Extended(&__EXTENSION, #member::__CONTENTS);

                fn __set() -> &'static __p::Set {
                    static SET: __p::Set = __p::Set::new(<#name as __p::Member>::__CONTENTS);
                    &SET
                }
                fn __build(path: &[u16], found: &mut __p::Match<'_>) -> Self {
                    let _index = path[0] as usize;
                    Self(#member::__build(&path[1..], found), #second)
                }
                fn __into_struct(self) -> ::std::boxed::Box<dyn ::core::any::Any> {
                    #member::__into_struct(self.0)
                }
                fn __from_struct(path: &[u16], inner: ::std::boxed::Box<dyn ::core::any::Any>) -> Self {
                    let _index = path[0] as usize;
                    Self(#member::__from_struct(&path[1..], inner), #second)
                }
                fn __node(&self) -> __p::Node<'_> {
                    match #member::__node(&self.0) {
                        __p::Node::Declared(_) => __p::Node::Declared(self),
                        unknown => unknown,
                    }
                }
                fn __node_mut(&mut self) -> __p::NodeMut<'_> {
                    #member::__node_mut(&mut self.0)
                }
            }
            impl __p::Extends for #name {
                fn addition(&self) -> __p::Addition {
                    __p::Addition { extension: &__EXTENSION, index: #index }
                }
                fn base(&self) -> &dyn __p::Declared {
                    match #member::__node(&self.0) {
                        __p::Node::Declared(base) => base,
                        __p::Node::Unknown(_) => ::core::unreachable!(),
                    }
                }
            }
            impl #root::Spanned for #name {
                fn span(&self) -> #root::Span {
                    #member::__node(&self.0).span()
                }
            }
            #traits
            #serde
        };
    }
}
