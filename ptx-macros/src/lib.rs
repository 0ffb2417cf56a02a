//! The `#[ptx]` attribute. Use it through `ptx-instructions` or `ptx-core`, which re-export it.
//!
//! The source reads in order: `arguments`, `notation`, `model` (with its validation), `expand`.

mod arguments;
mod expand;
mod model;
mod notation;

use proc_macro::TokenStream;
use syn::parse_quote;

// A proc macro has no `$crate`, so each crate that re-exports it has an entry point of its own.

/// Declares a PTX instruction, a modifier enum or an instruction set.
#[proc_macro_attribute]
pub fn ptx(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::attribute(arguments.into(), item.into(), parse_quote!(::ptx_core)).into()
}

/// Declares a PTX instruction, a modifier enum or an instruction set.
#[proc_macro_attribute]
pub fn ptx_in_instructions(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::attribute(arguments.into(), item.into(), parse_quote!(::ptx_instructions)).into()
}

/// Implements `Spanned` from a `span` field, or else from all fields.
#[proc_macro_derive(Spanned, attributes(spanned))]
pub fn spanned(item: TokenStream) -> TokenStream {
    expand::spanned(item.into(), parse_quote!(::ptx_core)).into()
}

/// Implements `Spanned` from a `span` field, or else from all fields.
#[proc_macro_derive(SpannedInInstructions, attributes(spanned))]
pub fn spanned_in_instructions(item: TokenStream) -> TokenStream {
    expand::spanned(item.into(), parse_quote!(::ptx_instructions)).into()
}
