//! The Rust module for a kernel: its name, and a struct that writes its parameter buffer.

use std::collections::HashSet;

use proc_macro2::{Literal, TokenStream};
use ptx_instructions::{Instruction, KernelFacts, ParameterLayout, Type};
use quote::{format_ident, quote};
use syn::Ident;

pub fn modules(kernels: &[KernelFacts<'_, Instruction>]) -> TokenStream {
    let mut taken = HashSet::new();
    kernels.iter().map(|facts| module(&identifier(&facts.kernel.name, &mut taken), facts)).collect()
}

fn module(module: &Ident, facts: &KernelFacts<'_, Instruction>) -> TokenStream {
    let (name, size) = (facts.kernel.name.as_str(), Literal::u64_unsuffixed(facts.param_bytes));
    let (mut taken, mut fields, mut writes) = (HashSet::new(), Vec::new(), Vec::new());
    for layout in facts.params.iter().filter(|layout| layout.size > 0) {
        let written = layout.parameter.name.as_deref().unwrap_or("_");
        // Compilers call the parameters of `saxpy` `saxpy_param_0` and so on.
        let short = written
            .strip_prefix(name)
            .and_then(|rest| rest.strip_prefix('_'))
            .filter(|rest| rest.starts_with(char::is_alphabetic));
        let (field, write) = field(&identifier(short.unwrap_or(written), &mut taken), layout);
        fields.push(field);
        writes.push(write);
    }
    let about = format!("The kernel `{name}`.");
    quote! {
        #[doc = #about]
        #[allow(dead_code, non_snake_case, unused_mut)]
        pub mod #module {
            /// The name under which a driver finds it.
            pub const NAME: &::core::primitive::str = #name;

            /// Its arguments. A pointer is a device address.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Args { #(#fields,)* }

            impl Args {
                /// The parameter buffer of a launch. Padding is zero.
                pub fn to_bytes(&self) -> [u8; #size] {
                    let mut buffer = [0; #size];
                    #(#writes)*
                    buffer
                }
            }
        }
    }
}

/// The declaration of a field, and the statement that writes it to `buffer`.
fn field(name: &Ident, layout: &ParameterLayout) -> (TokenStream, TokenStream) {
    let ParameterLayout { parameter, offset, size, .. } = layout;
    let (element, width) =
        (scalar(parameter.storage.ty), u64::from(parameter.storage.ty.bits() / 8).max(1));
    let [start, end, count, width] =
        [*offset, offset.saturating_add(*size), size / width, width].map(Literal::u64_unsuffixed);
    let (ty, elements) = match parameter.dimension.is_some() || parameter.storage.vector.is_some() {
        true => (quote!([#element; #count]), quote!(self.#name)),
        false => (quote!(#element), quote!([self.#name])),
    };
    let about = format!("`{parameter}`");
    let write = quote! {
        for (place, element) in buffer[#start..#end].chunks_mut(#width).zip(#elements) {
            place.copy_from_slice(&element.to_le_bytes());
        }
    };
    (quote!(#[doc = #about] pub #name: #ty), write)
}

/// A type that Rust lacks, such as `.f16`, is given as its bits.
fn scalar(ty: Type) -> Ident {
    let letter = match ty {
        Type::F32 | Type::F64 => 'f',
        Type::S8 | Type::S16 | Type::S32 | Type::S64 => 'i',
        _ => 'u',
    };
    format_ident!("{letter}{}", ty.bits().max(8))
}

/// `$` and `%` become `_`, and a keyword or a name that is taken gets another `_`.
fn identifier(name: &str, taken: &mut HashSet<String>) -> Ident {
    let mut name = name.replace(['$', '%'], "_");
    while name == "gen" || syn::parse_str::<Ident>(&name).is_err() || !taken.insert(name.clone()) {
        name.push('_');
    }
    format_ident!("{name}")
}
