//! A struct that declares a directive.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, Fields};

use super::context::Context;
use super::instruction::fields::{argument_of, is_skipped, without_skip};
use super::tokens::{ident, standard_derives};
use crate::model::names::{camel_case, field_name};
use crate::notation::{Element, Mistake, Value, Word, addition};

/// A value of the notation, with the fields that hold it.
struct Bound<'a> {
    value: &'a Value,
    fields: Vec<(&'a Word, &'a Field)>,
}

pub(super) fn expand(
    context: &Context,
    input: &DeriveInput,
    fields: &Fields,
    text: &str,
) -> TokenStream {
    let (root, name) = (&context.root, &input.ident);
    let (directive, mut mistakes) = addition(text, true);
    let values = bind(&directive.values, fields, &mut mistakes);
    let errors = context.arguments.refuse(mistakes).err().map(Error::into_compile_error);
    let has_own_syntax = values.iter().any(Bound::has_own_syntax);
    let code =
        |value: &Bound<'_>| if has_own_syntax { value.own_code() } else { value.plain_code() };
    let (reads, writes): (Vec<_>, Vec<_>) =
        values.iter().filter(|_| errors.is_none()).map(code).unzip();
    let filled = values.iter().flat_map(|value| &value.fields).map(|(_, field)| &field.ident);
    let locals = filled.clone().flatten().map(local);
    let skipped = fields.iter().filter(|field| is_skipped(field)).map(|field| &field.ident);
    let result = match errors {
        None => {
            quote!(::core::result::Result::Ok(Self { #(#filled: #locals,)* #(#skipped: ::core::default::Default::default(),)* }))
        }
        Some(_) => quote!(::core::unreachable!()),
    };
    let optional =
        values.iter().filter(|each| each.value.is_optional).flat_map(|each| &each.fields);
    let presence: Vec<_> =
        optional.map(|(_, Field { ident, .. })| quote!(self.#ident.iter().len() > 0)).collect();
    let no_gap = (presence.len() > 1 && errors.is_none())
        .then(|| quote!(::core::assert!([#(#presence),*].is_sorted_by(|a, b| a >= b), "an optional value is absent before one that is present");));
    let (word, gates) = (&directive.word, context.gates(&directive.gates));
    let shown = directive.line.trim_start_matches(word.as_str()).trim_start();
    let places = directive.places.iter().map(|place| ident(&camel_case(place)));
    let (derives, mut item) = (standard_derives(&input.attrs, false), input.clone());
    if let Data::Struct(data) = &mut item.data {
        data.fields.iter_mut().for_each(|field| *field = without_skip(field));
    }
    quote! {
        #errors
        #derives
        #item
        const _: () = {
            use #root::__private as __p;
            #[allow(unused_variables, unused_parens, clippy::unused_unit, clippy::let_unit_value)]
            impl #root::vendor::Directive for #name {
                const __TABLE: __p::DirectiveTable = __p::DirectiveTable {
                    word: #word,
                    values: #shown,
                    notation: #text,
                    places: &[#(__p::Standing::#places),*],
                    gates: #gates,
                    has_own_syntax: #has_own_syntax,
                    judge: __p::judge::<Self>,
                };
                fn __read(values: &mut __p::Unread<'_>) -> __p::Parsed<Self> {
                    #(#reads)*
                    #result
                }
                fn __write(&self, values: &mut ::std::vec::Vec<#root::tree::DirectiveValue>) {
                    #no_gap
                    #(#writes)*
                }
            }
        };
    }
}

fn local(field: &syn::Ident) -> syn::Ident {
    format_ident!("__{}", field.unraw())
}

fn bind<'a>(
    values: &'a [Value],
    fields: &'a Fields,
    mistakes: &mut Vec<Mistake>,
) -> Vec<Bound<'a>> {
    let mut spare: Vec<&Field> = fields.iter().filter(|field| !is_skipped(field)).collect();
    let mut all = Vec::new();
    for (number, value) in values.iter().enumerate() {
        let mut bound = Bound { value, fields: Vec::new() };
        for label in value.fields() {
            let wanted = field_name(label);
            let Some(at) = spare
                .iter()
                .position(|field| field.ident.as_ref().is_some_and(|name| name.unraw() == wanted))
            else {
                mistakes.push(
                    label.mistake(format!(
                        "no field holds `{label}`; add one such as `{wanted}: u32`"
                    )),
                );
                continue;
            };
            let field = spare.remove(at);
            let is = |wrapper| argument_of(&field.ty, wrapper).is_some();
            let fault = if is("Vec") && number + 1 < values.len() {
                Some("is a `Vec`, which takes all values that follow; put it last")
            } else if (is("Vec") || value.is_optional) && value.fields().count() > 1 {
                Some(
                    "shares an optional or repeated value with another field; hold both in one `Own<T>`",
                )
            } else if value.is_optional != is("Option") && !is("Vec") {
                Some("is in braces if, and only if, its field is an `Option`")
            } else {
                None
            };
            mistakes.extend(fault.map(|fault| label.mistake(format!("`{label}` {fault}"))));
            bound.fields.push((label, field));
        }
        if value.is_optional && value.fields().next().is_none() {
            mistakes.push(Mistake::new(
                "an optional value needs a field, to record that it was written",
            ));
        }
        all.push(bound);
    }
    if let Some(Field { ident: name, .. }) = spare.first().filter(|_| mistakes.is_empty()) {
        mistakes.push(Mistake::new(format!("nothing in the notation fills the field `{}`; name it there, or mark it `#[ptx(skip)]`", quote!(#name))));
    }
    all
}

/// The type of a field within any `Option` or `Vec`.
fn element(field: &Field) -> &syn::Type {
    argument_of(&field.ty, "Option").or(argument_of(&field.ty, "Vec")).unwrap_or(&field.ty)
}

impl Bound<'_> {
    fn has_own_syntax(&self) -> bool {
        !matches!(self.value.elements[..], [Element::Field(_)])
            || self.fields.iter().any(|(_, field)| argument_of(element(field), "Own").is_some())
    }

    /// The code that reads it and the code that writes it, if it is one constant, string, name or word.
    fn plain_code(&self) -> (TokenStream, TokenStream) {
        let (label, Field { ident: name, ty, .. }) = self.fields[0];
        let (ty, local) =
            (quote_spanned!(ty.span()=> <#ty as __p::DirectiveField>), name.as_ref().map(local));
        (quote!(let #local = #ty::read(values, #label)?;), quote!(#ty::write(&self.#name, values);))
    }

    /// The same for a value that is tokens.
    fn own_code(&self) -> (TokenStream, TokenStream) {
        let names: Vec<_> = self.fields.iter().flat_map(|(_, field)| &field.ident).collect();
        let locals: Vec<_> = names.iter().copied().map(local).collect();
        let mut fields = self.fields.iter().map(|(_, field)| element(field)).zip(&locals);
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for each in &self.value.elements {
            if let Element::Text(text) = each {
                reads.push(quote!(parser.require(#text)?;));
                writes.push(quote!(out.apart(|out| out.push(#text));));
            } else if let Some((ty, local)) = fields.next() {
                let ty = quote_spanned!(ty.span()=> <#ty as __p::DirectivePart>);
                reads.push(quote!(let #local = #ty::parse(parser)?;));
                writes.push(quote!(out.apart(|out| #ty::unparse(#local, out));));
            }
        }
        let label = self.fields.first().map_or("a value", |(label, _)| label.as_str());
        let read = quote!(values.own(#label, |parser| { #(#reads)* ::core::result::Result::Ok((#(#locals),*)) })?);
        let write = quote!(values.push(__p::own_value(|out| { #(#writes)* })););
        let is = |wrapper| {
            self.fields.first().is_some_and(|(_, field)| argument_of(&field.ty, wrapper).is_some())
        };
        if is("Vec") {
            let read = quote!(#(let mut #locals = ::std::vec::Vec::new(); while !values.is_empty() { #locals.push(#read); })*);
            (read, quote!(#(for #locals in &self.#names { #write })*))
        } else if is("Option") {
            let read = quote!(#(let #locals = if values.is_empty() { __p::None } else { __p::Some(#read) };)*);
            (read, quote!(#(if let __p::Some(#locals) = &self.#names { #write })*))
        } else {
            (quote!(let (#(#locals),*) = #read;), quote!(#(let #locals = &self.#names;)* #write))
        }
    }
}
