//! A declared struct: its definition, its constructor, and the glue between its fields and its table.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{DeriveInput, Error, FieldsNamed, Result};

use super::fields::{Field, Fields, describe, is_skipped, is_span, without_skip};
use super::table::Table;
use crate::expand::context::Context;
use crate::expand::derives::node::node_eq;
use crate::expand::modifier;
use crate::expand::tokens::{derives, index, without_equality};
use crate::model::Model;
use crate::notation::{self, Notation, Shape};

pub(crate) fn expand(context: &Context, input: &DeriveInput, fields: &syn::Fields) -> TokenStream {
    let written = match fields {
        syn::Fields::Named(fields) => Some(fields),
        _ => None,
    };
    declared(context, input, written).unwrap_or_else(|error| {
        let mut output = stand_in(context, input, written);
        output.extend(error.into_compile_error());
        output
    })
}

fn declared(
    context: &Context,
    input: &DeriveInput,
    written: Option<&FieldsNamed>,
) -> Result<TokenStream> {
    let (root, name) = (&context.root, &input.ident);

    let text = context.arguments.notation().ok_or_else(|| {
        Error::new_spanned(
            name,
            "an instruction needs its syntax; write `#[ptx(\"acme.op.b32 d, a;\")]`",
        )
    })?;
    let (notation, mistakes) = notation::declaration(&text);
    let unread = context.arguments.refuse(mistakes);
    if notation.is_incomplete {
        unread.clone()?;
    }
    // The examples have their own section of the docs.
    let reference = without_examples(&text);
    let (model, fields, table) =
        both(unread, bound(context, input, written, &notation, &reference))?;
    let docs = context.with_groups_spelt_out(&docs(&reference, &notation), notation.gate_options());
    let definition = definition(context, input, written, &fields, &docs);
    let enums = fields.enums.iter();
    let enums =
        enums.map(|(name, set)| modifier::generated(context, input, name, &model.sets[*set]));
    let allowed = input.attrs.iter().filter(|attribute| attribute.path().is_ident("allow"));
    let (constructor, glue) = (constructor(input, &fields), glue(context, input, &model, &fields));
    let traits = traits(context, input);
    Ok(quote! {
        #definition
        #(#enums)*

        #(#allowed)*
        const _: () = {
            use #root::__private as __p;
            #table
            #constructor
            #glue
            #traits
        };
    })
}

fn bound(
    context: &Context,
    DeriveInput { ident: name, attrs, .. }: &DeriveInput,
    written: Option<&FieldsNamed>,
    notation: &Notation,
    reference: &str,
) -> Result<(Model, Fields, TokenStream)> {
    let error = |mistake| context.arguments.error(mistake);
    let model = Model::new(notation, written.map(describe).as_deref()).map_err(error)?;
    let mut fields = Fields::generated(context, name, &model).map_err(error)?;
    fields.takes_additions =
        written.is_none() && attrs.iter().any(|each| each.path().is_ident("non_exhaustive"));
    let adopted = written.map_or(Ok(()), |written| fields.adopt(written));
    let table =
        both(adopted, Table::new(context, &model, &fields, notation).declaration(name, reference))?;
    Ok((model, fields, table))
}

/// The second result, with the errors of both.
fn both<T>(first: Result<()>, second: Result<T>) -> Result<T> {
    let Err(mut errors) = first else { return second };
    errors.extend(second.err());
    Err(errors)
}

pub(crate) fn without_examples(text: &str) -> String {
    let mut inside = false;
    let keep = |line: &&str| {
        let skip = inside || line.trim_start().starts_with("example ");
        inside = skip && !line.contains(';');
        !skip
    };
    text.lines().filter(keep).collect::<Vec<_>>().join("\n").trim_end().to_owned()
}

fn docs(reference: &str, notation: &Notation) -> String {
    let mut docs = format!("\n# Syntax\n\n```text\n{reference}\n```\n");
    if !notation.examples.is_empty() {
        docs += &format!("\n# Example\n\n```text\n{}\n```\n", notation.examples.join("\n"));
    }
    docs
}

fn definition(
    context: &Context,
    input: &DeriveInput,
    written: Option<&FieldsNamed>,
    fields: &Fields,
    docs: &TokenStream,
) -> TokenStream {
    let (root, DeriveInput { attrs, vis, ident: name, .. }) = (&context.root, input);
    let generated = fields.all().filter(|_| written.is_none()).map(|field| {
        let (name, ty, doc) = (&field.name, field.full_type(), format!("Holds {}.", field.doc));
        quote!(#[doc = #doc] pub #name: #ty,)
    });
    let written = written.iter().flat_map(|fields| &fields.named);
    let has_span = written.clone().any(is_span);
    let span = (!has_span)
        .then(|| quote!(#[doc = "From the opcode to the semicolon."] pub span: #root::Span,));
    let attributes = without_equality(attrs);
    let added = fields.takes_additions.then(|| quote!(__added: #root::__private::Added,));
    let own: TokenStream = quote!(#(#generated)* #added #span);
    let compared = written.clone().filter(|field| !is_skipped(field));
    let equality = node_eq(quote!(struct #name { #(#compared,)* #own }));
    let written = written.map(without_skip);
    quote!(#attributes #[doc = #docs] #vis struct #name { #(#written,)* #own } #equality)
}

fn constructor(DeriveInput { vis, ident: name, .. }: &DeriveInput, fields: &Fields) -> TokenStream {
    let is_required = |field: &&Field| field.ty.is_some() && !field.optional;
    let required = |fields: &[Field]| -> (Vec<Ident>, Vec<TokenStream>) {
        let required = fields.iter().filter(is_required);
        required.map(|field| (field.name.clone(), field.full_type())).unzip()
    };
    let (modifiers, modifier_types) = required(&fields.modifiers);
    let (operands, operand_types) = required(&fields.operands);
    let absent = fields
        .all()
        .filter(|field| !is_required(field))
        .map(|field| &field.name)
        .chain(&fields.skipped);
    let added =
        fields.takes_additions.then(|| quote!(__added: ::core::default::Default::default(),));
    quote! {
        #[allow(dead_code, clippy::new_without_default, clippy::too_many_arguments)]
        impl #name {
            /// The instruction with its required fields, and nothing optional. Nothing is checked
            /// until `validate`.
            #[inline]
            #vis fn new(#(#modifiers: #modifier_types,)* #(#operands: impl ::core::convert::Into<#operand_types>,)*) -> Self {
                Self {
                    #(#modifiers,)*
                    #(#operands: #operands.into(),)*
                    #(#absent: ::core::default::Default::default(),)*
                    #added
                    span: ::core::default::Default::default(),
                }
            }
        }
    }
}

fn glue(context: &Context, input: &DeriveInput, model: &Model, fields: &Fields) -> TokenStream {
    let (root, name) = (&context.root, &input.ident);
    let is_stored_by_table = !derives(&input.attrs, "Serialize");
    let (mut build, mut describe, mut shared, mut exclusive) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut required = 0_u32;
    for (number, Field { name, ty, optional, .. }) in fields.modifiers.iter().enumerate() {
        let number = index(number);
        let (take, value) = match ty.as_ref().map(|ty| context.through(ty, "Modifier")) {
            None => (quote!(found.flag(#number)), quote!(self.#name as u16)),
            Some(ty) if *optional => (
                quote!(#ty::from_index(found.word(#number))),
                quote!(match &self.#name { __p::Some(value) => #ty::index(value) as u16 + 1, __p::None => 0 }),
            ),
            Some(ty) => (
                quote!(__p::required(#ty::from_index(found.word(#number)))),
                quote!(#ty::index(&self.#name) as u16 + 1),
            ),
        };
        build.push(quote!(#name: #take));
        describe.push(quote!(values[#number] = #value;));
    }
    let mut present = Vec::new();
    for (bit, Field { name, optional, ty, .. }) in fields.operands.iter().enumerate() {
        let (number, ty) = (index(bit), ty.as_ref().map(|ty| context.through(ty, "OperandType")));
        let (take, unwrap, unwrap_mut) = match optional {
            true => (quote!(__take), quote!(self.#name.as_ref()?), quote!(self.#name.as_mut()?)),
            false => (quote!(__take_required), quote!(&self.#name), quote!(&mut self.#name)),
        };
        let take = match (fields.are_written, model.operands[bit].shape, optional) {
            (false, Shape::Value, false) => quote!(found.operand(#number)),
            (false, Shape::Value, true) => quote!(found.optional(#number)),
            (false, Shape::Address, false) => quote!(found.address(#number)),
            _ => quote!(#ty::#take(found, #number)),
        };
        build.push(quote!(#name: #take));
        shared.push(quote!(#number => __p::Some(#ty::__stored(#unwrap)),));
        exclusive.push(quote!(#number => __p::Some(#ty::__stored_mut(#unwrap_mut)),));
        match optional {
            true => present.push(quote!((self.#name.is_some() as u32) << #number)),
            false => required |= 1 << bit,
        }
    }
    build.extend(
        fields.skipped.iter().map(|name| quote!(#name: ::core::default::Default::default())),
    );
    let (mut declaration, mut set_added) = (quote!(&__TABLE), None);
    if fields.takes_additions {
        build.push(quote!(__added: __p::Added::from_path(_path)));
        declaration = quote!(self.__added.applied_to(&__TABLE));
        set_added = Some(quote!(
            #[inline]
            fn set_added(&mut self, added: __p::Added) -> __p::Added {
                ::core::mem::replace(&mut self.__added, added)
            }
        ));
    }
    quote! {
        impl<__S> __p::Depth<__S> for #name { type Of = __p::Zero; }

        impl __p::Member for #name {
            const __CONTENTS: &'static __p::Contents = &__p::Contents::One(&__TABLE);
            const __IS_STORED_BY_TABLE: bool = #is_stored_by_table;

            fn __set() -> &'static __p::Set {
                static SET: __p::Set = __p::Set::new(<#name as __p::Member>::__CONTENTS);
                &SET
            }

            #[inline]
            fn __build(_path: &[u16], found: &mut __p::Match<'_>) -> Self {
                Self { #(#build,)* span: found.span() }
            }

            #[inline]
            fn __node(&self) -> __p::Node<'_> {
                __p::Node::Declared(self)
            }

            #[inline]
            fn __node_mut(&mut self) -> __p::NodeMut<'_> {
                __p::NodeMut::Declared(self)
            }
        }

        #[allow(unused_variables)]
        impl __p::Declared for #name {
            fn declaration(&self) -> &'static __p::Declaration {
                #declaration
            }

            fn whole_span(&self) -> #root::Span {
                self.span
            }

            fn describe(&self, values: &mut __p::Values) -> u32 {
                #(#describe)*
                #required #(| #present)*
            }

            fn operand(&self, field: u8) -> ::core::option::Option<&dyn __p::Stored> {
                match field { #(#shared)* _ => __p::None }
            }
        }

        impl __p::DeclaredMut for #name {
            #[inline]
            fn operand_mut(&mut self, field: u8) -> ::core::option::Option<&mut dyn __p::Stored> {
                match field { #(#exclusive)* _ => __p::None }
            }
            #[inline]
            fn span_mut(&mut self) -> &mut #root::Span {
                &mut self.span
            }
            #set_added
        }
    }
}

fn traits(context: &Context, DeriveInput { attrs, ident: name, .. }: &DeriveInput) -> TokenStream {
    let root = &context.root;
    let common = context.instruction_traits(name);
    let serialize = quote!(__p::serialize(self, serializer));
    let serde =
        Context::serde_traits(name, attrs, &serialize, &quote!(__p::deserialize(deserializer)));
    let spanned = (!derives(attrs, "Spanned")).then(|| {
        quote! {
            impl #root::Spanned for #name {
                #[inline]
                fn span(&self) -> #root::Span {
                    __p::Declared::whole_span(self)
                }
            }
        }
    });
    quote!(#common #spanned #serde)
}

/// After an error: the struct with its traits, so that its uses add no errors of their own.
fn stand_in(context: &Context, input: &DeriveInput, written: Option<&FieldsNamed>) -> TokenStream {
    let definition =
        definition(context, input, written, &Fields::default(), &quote!("Not declared."));
    [definition, stand_in_traits(context, input)].into_iter().collect()
}

pub(crate) fn stand_in_traits(context: &Context, input: &DeriveInput) -> TokenStream {
    let (root, name) = (&context.root, &input.ident);
    let traits = traits(context, input);
    let never = quote_spanned!(name.span()=> ::core::unreachable!());
    quote! {
        const _: () = {
            use #root::__private as __p;
            impl<__S> __p::Depth<__S> for #name { type Of = __p::Zero; }

        impl __p::Member for #name {
                const __CONTENTS: &'static __p::Contents = &__p::Contents::Unknown;
                fn __set() -> &'static __p::Set { #never }
                fn __build(_: &[u16], _: &mut __p::Match<'_>) -> Self { #never }
                fn __node(&self) -> __p::Node<'_> { #never }
                fn __node_mut(&mut self) -> __p::NodeMut<'_> { #never }
            }
            impl __p::Declared for #name {
                fn declaration(&self) -> &'static __p::Declaration { #never }
                fn whole_span(&self) -> #root::Span { #never }
                fn describe(&self, _: &mut __p::Values) -> u32 { #never }
                fn operand(&self, _: u8) -> ::core::option::Option<&dyn __p::Stored> { #never }
            }
            impl __p::DeclaredMut for #name {
                fn operand_mut(&mut self, _: u8) -> ::core::option::Option<&mut dyn __p::Stored> { #never }
                fn span_mut(&mut self) -> &mut #root::Span { #never }
            }
            #traits
        };
    }
}
