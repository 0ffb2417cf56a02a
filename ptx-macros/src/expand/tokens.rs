//! Small pieces of Rust syntax, to read and to write.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token, parse_quote};

use crate::notation::Word;

/// A word is written as a string.
impl ToTokens for Word {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.as_str().to_tokens(tokens);
    }
}

/// An identifier from the notation, which may be a keyword.
pub(super) fn ident(name: &str) -> Ident {
    let is_keyword = name == "gen" || syn::parse_str::<Ident>(name).is_err();
    if is_keyword {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

fn derived(attributes: &[Attribute]) -> impl Iterator<Item = Path> {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    lists
        .flat_map(|list| list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated))
        .flatten()
}

/// Whether the user derives this trait.
pub(super) fn derives(attributes: &[Attribute], name: &str) -> bool {
    derived(attributes).any(|path| path.segments.last().is_some_and(|last| last.ident == name))
}

/// A `derive` of the standard traits that the user has left out.
pub(super) fn standard_derives(attributes: &[Attribute], copy: bool) -> TokenStream {
    let traits = [
        ("clone", "Clone"),
        ("marker", "Copy"),
        ("fmt", "Debug"),
        ("cmp", "PartialEq"),
        ("cmp", "Eq"),
        ("hash", "Hash"),
    ];
    let missing =
        traits.iter().filter(|(_, name)| (copy || *name != "Copy") && !derives(attributes, name));
    let paths = missing.map(|(module, name)| {
        let (module, name) = (ident(module), ident(name));
        quote!(::core::#module::#name)
    });
    quote!(#[derive(#(#paths),*)])
}

/// The attributes, with the standard traits derived but for those that would compare spans.
pub(super) fn without_equality(attributes: &[Attribute]) -> TokenStream {
    let mut paths: Vec<Path> =
        vec![parse_quote!(::core::clone::Clone), parse_quote!(::core::fmt::Debug)];
    let is_supplied = |path: &Path| {
        let supplied = ["Clone", "Debug", "PartialEq", "Eq", "Hash", "NodeEq"];
        path.segments.last().is_some_and(|last| supplied.iter().any(|name| last.ident == name))
    };
    paths.extend(derived(attributes).filter(|path| !is_supplied(path)));
    let others = attributes.iter().filter(|attribute| !attribute.path().is_ident("derive"));
    quote!(#[derive(#(#paths),*)] #(#others)*)
}

/// Splits the `#[ptx(...)]` attributes of a variant from the rest.
pub(super) fn own_attributes(attributes: &[Attribute]) -> (Vec<&Attribute>, Vec<&Attribute>) {
    attributes.iter().partition(|attribute| attribute.path().is_ident("ptx"))
}

/// `Some(value)` or `None`, inside a block that has imported `__private` as `__p`.
pub(super) fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(__p::Some(#value)),
        None => quote!(__p::None),
    }
}

/// A field's or a line's number. The model has checked that it is small.
pub(super) fn index(number: usize) -> proc_macro2::Literal {
    proc_macro2::Literal::usize_unsuffixed(number)
}
