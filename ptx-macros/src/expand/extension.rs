//! A tuple struct that adds a modifier to the instruction or the set in it.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Error, Type};

use super::context::Context;
use super::instruction::item::without_examples;
use super::tokens::standard_derives;
use crate::notation::{Addition, addition};

pub(super) fn expand(
    context: &Context,
    input: &DeriveInput,
    base: &Type,
    text: &str,
) -> TokenStream {
    let (root, name) = (&context.root, &input.ident);
    let (Addition { word, gates, examples, .. }, mistakes) = addition(text, false);
    let errors = context.arguments.refuse(mistakes).err().map(Error::into_compile_error);
    let options = gates.iter().flat_map(|gate| &gate.options);
    let reference = context.with_groups_spelt_out(&without_examples(text), options);
    let (label, gates) = (name.to_string(), context.gates(&gates));
    let member = quote_spanned!(base.span()=> <#base as __p::Member>);
    let (derives, traits) =
        (standard_derives(&input.attrs, false), context.instruction_traits(name));
    let serde = Context::serde_traits(
        name,
        &input.attrs,
        &quote!(__p::serde::Serialize::serialize(&self.0, serializer)),
        &quote!(__p::serde::Deserialize::deserialize(deserializer).map(Self)),
    );
    quote! {
        #errors
        #derives
        #input
        const _: () = {
            use #root::__private as __p;
            static __EXTENSION: __p::Extension = __p::Extension {
                name: #label,
                module: ::core::module_path!(),
                notation: #reference,
                examples: &[#(#examples),*],
                word: &[#word],
                gates: #gates,
                applied: ::std::sync::Mutex::new(::std::vec::Vec::new()),
            };
            impl __p::Member for #name {
                fn __set() -> &'static __p::Set {
                    static SET: __p::Set = __p::Set::new(__p::Contents::Extended(&__EXTENSION, #member::__set));
                    &SET
                }
                fn __build(path: &[u16], found: &mut __p::Match<'_>) -> Self {
                    Self(#member::__build(path, found))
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
                fn extension() -> &'static __p::Extension {
                    &__EXTENSION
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
