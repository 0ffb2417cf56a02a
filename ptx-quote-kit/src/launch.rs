//! The Rust module for a kernel: its name, and a struct that hands its arguments to a launch.

use std::collections::{BTreeSet, HashSet};

use proc_macro2::{Literal, TokenStream};
use ptx_instructions::{KernelFacts, ParameterLayout, Type};
use quote::{format_ident, quote};
use syn::Ident;

/// `has_arch` is whether the caller has said which architecture the parameters are laid out for.
pub fn modules<I>(
    kernels: &[KernelFacts<'_, I>],
    unread: &BTreeSet<&str>,
    has_arch: bool,
) -> TokenStream {
    let mut taken = HashSet::new();
    let modules = kernels
        .iter()
        .map(|facts| module(&identifier(&facts.kernel.name, &mut taken), facts, has_arch));
    let mut modules: TokenStream = modules.collect();
    for name in unread {
        let module = identifier(name, &mut taken);
        modules.extend(quote! {
            #[doc = concat!("The kernel `", #name, "`.")]
            #[allow(dead_code, non_snake_case)]
            pub mod #module {
                /// Its name in the module.
                pub const NAME: &str = #name;
                /// It has no fields.
                #[deprecated(note = "its signature has a vendor's syntax, which only the vendor's own `include_ptx!` can read")]
                pub struct Args(::core::convert::Infallible);
            }
        });
    }
    modules
}

fn module<I>(module: &Ident, facts: &KernelFacts<'_, I>, has_arch: bool) -> TokenStream {
    let (name, size) = (facts.kernel.name.as_str(), Literal::u64_unsuffixed(facts.param_bytes));
    let (mut taken, mut fields, mut writes) = (HashSet::new(), Vec::new(), Vec::new());
    let mut pointers = Vec::new();
    for layout in &facts.params {
        if layout.size == 0 {
            // The cubin numbers such a parameter too, but there is nothing to read for it.
            pointers.push(quote!(::core::ptr::dangling_mut()));
            continue;
        }
        let written = layout.parameter.name.as_deref().unwrap_or("_");
        // Compilers call the parameters of `saxpy` `saxpy_param_0` and so on.
        let short = written
            .strip_prefix(name)
            .and_then(|rest| rest.strip_prefix('_'))
            .filter(|rest| rest.starts_with(char::is_alphabetic));
        let field_name = identifier(short.unwrap_or(written), &mut taken);
        let (field, write) = field(&field_name, layout);
        pointers.push(quote!((&raw mut self.#field_name).cast()));
        fields.push(field);
        writes.push(write);
    }
    let about = format!("The kernel `{name}`.");
    let (unmet_trait, bound) =
        if facts.layout_depends_on_gpu && !has_arch { refusal(name) } else { Default::default() };
    let count = Literal::usize_unsuffixed(pointers.len());
    quote! {
        #[doc = #about]
        #[allow(dead_code, non_snake_case, unused_mut)]
        pub mod #module {
            /// The name under which a driver finds it.
            pub const NAME: &::core::primitive::str = #name;

            /// Its arguments. A pointer is a device address.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Args { #(#fields,)* }

            /// A pointer to each argument, valid for as long as this borrows them.
            #[derive(Debug)]
            pub struct Pointers<'a>([*mut ::core::ffi::c_void; #count], ::core::marker::PhantomData<&'a mut Args>);

            impl ::core::ops::Deref for Pointers<'_> {
                type Target = [*mut ::core::ffi::c_void];

                fn deref(&self) -> &Self::Target {
                    &self.0
                }
            }

            impl ::core::ops::DerefMut for Pointers<'_> {
                fn deref_mut(&mut self) -> &mut Self::Target {
                    &mut self.0
                }
            }

            #unmet_trait

            impl Args {
                /// What `cuLaunchKernel` takes as `kernelParams`. It is right on every GPU.
                pub fn pointers(&mut self) -> Pointers<'_> {
                    Pointers([#(#pointers),*], ::core::marker::PhantomData)
                }

                /// The parameter buffer of a launch. Padding is zero.
                pub fn to_bytes(&self) -> [u8; #size] #bound {
                    let mut buffer = [0; #size];
                    #(#writes)*
                    buffer
                }
            }
        }
    }
}

/// A trait that nothing has, and a bound that asks for it. With the `for`, rustc objects only where the method is called.
fn refusal(kernel: &str) -> (TokenStream, TokenStream) {
    let message =
        format!("the parameter offsets of `{kernel}` depend on the GPU that compiles the PTX");
    let unmet_trait = quote! {
        /// `to_bytes` needs it, and `include_ptx!` needs an `arch` to give it.
        #[diagnostic::on_unimplemented(
            message = #message,
            label = "this buffer would be wrong on some GPUs",
            note = "call `pointers`, which is right on every GPU, or give `include_ptx!` that GPU's `arch = \"sm_XX\"`"
        )]
        pub trait OneLayout<'a> {}
    };
    (unmet_trait, quote!(where for<'a> Self: OneLayout<'a>))
}

/// The declaration of a field, and the statement that writes it to `buffer`.
fn field(name: &Ident, layout: &ParameterLayout) -> (TokenStream, TokenStream) {
    let ParameterLayout { parameter, offset, size, .. } = layout;
    let (element, width) = (
        scalar(parameter.storage.ty.like()),
        u64::from(parameter.storage.ty.like().bits() / 8).max(1),
    );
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
