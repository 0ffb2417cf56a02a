//! Any notation, on each kind of item, expands to Rust or to a compile error, and never panics.

#![no_main]
#![allow(dead_code, unused_imports, reason = "the derive is included but not called")]

extern crate proc_macro;

// A proc-macro crate cannot be linked, so its modules are compiled here.
#[path = "../../ptx-macros/src/arguments.rs"]
mod arguments;
#[path = "../../ptx-macros/src/expand/mod.rs"]
mod expand;
#[path = "../../ptx-macros/src/model/mod.rs"]
mod model;
#[path = "../../ptx-macros/src/notation/mod.rs"]
mod notation;

use quote::quote;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let item = match text.len() % 8 {
        0 => quote!(
            enum Values {}
        ),
        1 => quote!(
            enum Set {
                Op(Op),
            }
        ),
        2 => quote!(
            struct Op {
                sat: bool,
                ty: Type,
                scope: Option<Scope>,
                d: Operand,
                a: Option<Name>,
            }
        ),
        _ => quote!(
            struct Op;
        ),
    };
    let output = expand::attribute(quote!(#text), item, syn::parse_quote!(::ptx_core));
    assert!(!output.is_empty());
});
