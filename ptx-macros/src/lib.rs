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

/// Declares a PTX instruction, a modifier enum or an instruction set.
///
/// | On | Written | Gives |
/// |---|---|---|
/// | A unit struct | `#[ptx("acme.dot{.sat}.width d, a, b; .width = { .x4, .x8 };")]` | Fields, enums, `new`, parser, printer and `Spanned` |
/// | A struct with fields | The same | The same for the fields as written. They bind by name, and their types decide |
/// | A struct with fields | `#[ptx(".acme_bank name, number; in module;")]` | A directive |
/// | A struct around one instruction or set | `#[ptx("with .stream;")]` | All its forms with one more modifier |
/// | An enum of unit variants | `#[ptx]` | `Modifier` |
/// | An enum whose variants hold instructions | `#[ptx]`, with `#[ptx(flatten)]` on a variant that holds a set | `InstructionSet`, for `parse_as` |
///
/// A syntax line is written as in NVIDIA's manual: `.x` is required, `{.x}` is optional, and `<.x>` is an
/// optional value of a set. `ptx_instructions::manual::notation` has the whole notation, with operand
/// types, rules and version gates. Add `crate = path` if the dependency is renamed.
#[proc_macro_attribute]
pub fn ptx(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::attribute(arguments.into(), item.into(), parse_quote!(::ptx_core)).into()
}

/// Declares a PTX instruction, a modifier enum or an instruction set.
///
/// | On | Written | Gives |
/// |---|---|---|
/// | A unit struct | `#[ptx("acme.dot{.sat}.width d, a, b; .width = { .x4, .x8 };")]` | Fields, enums, `new`, parser, printer and `Spanned` |
/// | A struct with fields | The same | The same for the fields as written. They bind by name, and their types decide |
/// | A struct with fields | `#[ptx(".acme_bank name, number; in module;")]` | A directive |
/// | A struct around one instruction or set | `#[ptx("with .stream;")]` | All its forms with one more modifier |
/// | An enum of unit variants | `#[ptx]` | `Modifier` |
/// | An enum whose variants hold instructions | `#[ptx]`, with `#[ptx(flatten)]` on a variant that holds a set | `InstructionSet`, for `parse_as` |
///
/// A syntax line is written as in NVIDIA's manual: `.x` is required, `{.x}` is optional, and `<.x>` is an
/// optional value of a set. `ptx_instructions::manual::notation` has the whole notation, with operand
/// types, rules and version gates. Add `crate = path` if the dependency is renamed.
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

/// Implements `Parse`. A struct reads its fields in order, and an enum one of its variants.
///
/// `#[parse(before = "[", after = "]", separator = ", ", modifier)]` adds punctuation. The manual's page on
/// deriving has the rest.
#[proc_macro_derive(Parse, attributes(parse))]
pub fn parse(item: TokenStream) -> TokenStream {
    expand::parse(item.into(), parse_quote!(::ptx_core)).into()
}

/// Implements `Parse`. A struct reads its fields in order, and an enum one of its variants.
///
/// `#[parse(before = "[", after = "]", separator = ", ", modifier)]` adds punctuation. The manual's page on
/// deriving has the rest.
#[proc_macro_derive(ParseInInstructions, attributes(parse))]
pub fn parse_in_instructions(item: TokenStream) -> TokenStream {
    expand::parse(item.into(), parse_quote!(::ptx_instructions)).into()
}

/// Implements `Unparse`. A struct writes its fields in order, and an enum one of its variants.
///
/// `#[parse(before = "[", after = "]", separator = ", ", modifier)]` adds punctuation. The manual's page on
/// deriving has the rest.
#[proc_macro_derive(Unparse, attributes(parse))]
pub fn unparse(item: TokenStream) -> TokenStream {
    expand::unparse(item.into(), parse_quote!(::ptx_core)).into()
}

/// Implements `Unparse`. A struct writes its fields in order, and an enum one of its variants.
///
/// `#[parse(before = "[", after = "]", separator = ", ", modifier)]` adds punctuation. The manual's page on
/// deriving has the rest.
#[proc_macro_derive(UnparseInInstructions, attributes(parse))]
pub fn unparse_in_instructions(item: TokenStream) -> TokenStream {
    expand::unparse(item.into(), parse_quote!(::ptx_instructions)).into()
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

/// The text of a page of the manual, for `#[doc = ...]`.
#[doc(hidden)]
#[proc_macro]
pub fn manual_page(name: TokenStream) -> TokenStream {
    match manual::page(&name.to_string().replace('_', "-")) {
        Ok(text) => quote!(#text),
        Err(message) => quote!(::core::compile_error!(#message)),
    }
    .into()
}
