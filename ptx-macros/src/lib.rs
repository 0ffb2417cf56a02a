//! The `#[ptx]` attribute. Use it through `ptx-instructions` or `ptx-core`, which re-export it.
//!
//! The source reads in order: `arguments`, `notation`, `model` (with its validation), `expand`.

mod arguments;
mod expand;
mod manual;
mod model;
mod notation;

use proc_macro::TokenStream;
use quote::quote;
use syn::parse_quote;

// A proc macro has no `$crate`, so each crate that re-exports it has an entry point of its own.

#[doc = include_str!("attribute.md")]
#[proc_macro_attribute]
pub fn ptx(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::attribute(arguments.into(), item.into(), parse_quote!(::ptx_core)).into()
}

#[doc = include_str!("attribute.md")]
#[proc_macro_attribute]
pub fn ptx_in_instructions(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::attribute(arguments.into(), item.into(), parse_quote!(::ptx_instructions)).into()
}

/// Both entry points of a derive, from their names, its helper attribute and the function that expands it.
macro_rules! derive_twice {
    ($(#[$doc:meta])* $core:ident, $instructions:ident, $helper:ident, $expand:path) => {
        $(#[$doc])*
        #[proc_macro_derive($core, attributes($helper))]
        #[allow(non_snake_case)]
        pub fn $core(item: TokenStream) -> TokenStream {
            $expand(item.into(), parse_quote!(::ptx_core)).into()
        }

        $(#[$doc])*
        #[proc_macro_derive($instructions, attributes($helper))]
        #[allow(non_snake_case)]
        pub fn $instructions(item: TokenStream) -> TokenStream {
            $expand(item.into(), parse_quote!(::ptx_instructions)).into()
        }
    };
}

derive_twice! {
    /// Implements `Spanned` from a `span` field, or else from all fields.
    Spanned, SpannedInInstructions, spanned, expand::spanned
}

derive_twice! {
    /// Implements `Parse`. A struct reads its fields in order, and an enum one of its variants.
    ///
    /// `#[parse(before = "[", after = "]", separator = ", ", modifier)]` adds punctuation. The manual's page on
    /// deriving has the rest.
    Parse, ParseInInstructions, parse, expand::parse
}

derive_twice! {
    /// Implements `Unparse`. A struct writes its fields in order, and an enum one of its variants.
    ///
    /// It takes the same `#[parse(...)]` options as `Parse`.
    Unparse, UnparseInInstructions, parse, expand::unparse
}

/// A module for each page in `docs/`, with the page as its rustdoc.
#[doc(hidden)]
#[proc_macro]
pub fn manual_pages(_: TokenStream) -> TokenStream {
    let pages = manual::pages().unwrap_or_else(|error| {
        let message = format!("cannot read the manual in docs/: {error}");
        quote!(::core::compile_error!(#message);)
    });
    pages.into()
}

/// Implements `PartialEq`, `Eq` and `Hash` over all fields but those of the type `Span`, so that a node built in
/// code equals the same node parsed.
#[proc_macro_derive(NodeEq)]
pub fn node_eq(item: TokenStream) -> TokenStream {
    expand::node_eq(item.into()).into()
}

/// Gives a node of ptx-core's tree its traits, and those that the arguments name.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn node(derives: TokenStream, item: TokenStream) -> TokenStream {
    expand::node(derives.into(), item.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
