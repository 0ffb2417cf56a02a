//! Makes the macros of `ptx-quote` for a vendor's instruction set, so that they check all of its text while it compiles.
//!
//! A macro can only see a set that its own crate depends on. So make a crate with `proc-macro = true` that depends on
//! this one and on the crate of the set. Its whole source is one call of [`macros!`].

#![deny(missing_docs)]

extern crate proc_macro;

mod fault;
mod filling;
mod holes;
mod include;
mod launch;
mod template;
mod unseen_set;

use proc_macro::TokenStream;
use ptx_instructions::InstructionSet;
#[doc(hidden)]
pub use ptx_instructions::template::Shape;

/// Defines `instruction!`, `statements!`, `function!`, `items!`, `module!` and `include_ptx!` for the set at this path.
/// The path must be one that the users of the macros can name too.
///
/// ```ignore
/// ptx_quote_kit::macros!(::acme::Acme);
/// ```
#[macro_export]
macro_rules! macros {
    ($set:path) => {
        $crate::macros!(@ $set: instruction Instruction, statements Statements, function Function, items Items, module Module);

        /// As `ptx_quote::include_ptx!`, for a file in this instruction set.
        #[proc_macro]
        pub fn include_ptx(input: ::proc_macro::TokenStream) -> ::proc_macro::TokenStream {
            $crate::include::<$set>(input, Some(stringify!($set)))
        }
    };
    (@ $set:path: $($name:ident $shape:ident),*) => {$(
        #[doc = concat!("As `ptx_quote::", stringify!($name), "!`, in this instruction set.")]
        #[proc_macro]
        pub fn $name(input: ::proc_macro::TokenStream) -> ::proc_macro::TokenStream {
            $crate::template::<$set>(input, $crate::Shape::$shape, Some(stringify!($set)))
        }
    )*};
}

/// Expands a template in the set `I`, which has the path `set` unless it is NVIDIA's.
#[doc(hidden)]
pub fn template<I: InstructionSet>(
    input: TokenStream,
    shape: Shape,
    set: Option<&str>,
) -> TokenStream {
    let expansion = syn::parse(input).and_then(|call: template::Call| call.expand::<I>(shape, set));
    let expansion = expansion.unwrap_or_else(syn::Error::into_compile_error);
    quote::quote!({ #expansion }).into()
}

/// The same for `include_ptx!`.
#[doc(hidden)]
pub fn include<I: InstructionSet>(input: TokenStream, set: Option<&str>) -> TokenStream {
    let expansion = syn::parse(input).and_then(|call: include::Call| call.expand::<I>(set));
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}
