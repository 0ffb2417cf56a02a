//! Model to Rust. The output names every path in full, so that nothing in the user's scope changes it.

mod conditions;
mod facts;
mod fields;
mod instruction;
mod modifier;
mod set;
mod spanned;
mod table;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Path, Token};

pub(crate) use spanned::spanned;

use crate::arguments::Arguments;

/// What every part of an expansion needs.
struct Context {
    arguments: Arguments,
    /// The path of `ptx-core` or `ptx-instructions`.
    root: Path,
}

pub(crate) fn attribute(arguments: TokenStream, item: TokenStream, root: Path) -> TokenStream {
    let with = |error: Error| [error.into_compile_error(), item.clone()].into_iter().collect();
    let wrong_item = || {
        let message = "`#[ptx]` goes on a struct, to declare an instruction, or on an enum, to declare a modifier or a set";
        with(Error::new(Span::call_site(), message))
    };
    let Ok(input) = syn::parse2::<DeriveInput>(item.clone()) else {
        return wrong_item();
    };
    let arguments: Arguments = match syn::parse2(arguments) {
        Ok(arguments) => arguments,
        Err(error) => return with(error),
    };
    if !input.generics.params.is_empty() {
        return with(Error::new_spanned(
            &input.generics,
            "a `#[ptx]` item cannot be generic; remove the parameters",
        ));
    }
    let context = Context { root: arguments.root.clone().unwrap_or(root), arguments };
    match &input.data {
        Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)) => {
            with(Error::new_spanned(
                &data.fields,
                "fields bind by name, so a tuple struct cannot have `#[ptx]`; name the fields, or leave them out",
            ))
        }
        Data::Struct(data) => instruction::expand(&context, &input, &data.fields),
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
            modifier::expand(&context, &input, data)
        }
        Data::Enum(data) => set::expand(&context, &input, data),
        Data::Union(_) => wrong_item(),
    }
}

/// An identifier from the notation, which may be a keyword.
fn ident(name: &str) -> Ident {
    let is_keyword = name == "gen" || syn::parse_str::<Ident>(name).is_err();
    if is_keyword {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

/// Whether the user derives this trait.
fn derives(attributes: &[Attribute], name: &str) -> bool {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let paths = lists
        .flat_map(|list| list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated))
        .flatten();
    paths.into_iter().any(|path| path.segments.last().is_some_and(|last| last.ident == name))
}

/// A `derive` of the standard traits that the user has left out.
fn standard_derives(attributes: &[Attribute], copy: bool) -> TokenStream {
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

/// Splits the `#[ptx(...)]` attributes of a variant from the rest.
fn own_attributes(attributes: &[Attribute]) -> (Vec<&Attribute>, Vec<&Attribute>) {
    attributes.iter().partition(|attribute| attribute.path().is_ident("ptx"))
}

/// `Some(value)` or `None`, inside a block that has imported `__private` as `__p`.
fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(__p::Some(#value)),
        None => quote!(__p::None),
    }
}

/// A field's or a line's number. The model has checked that it is small.
fn index(number: usize) -> proc_macro2::Literal {
    proc_macro2::Literal::usize_unsuffixed(number)
}

impl Context {
    /// `<ty as Trait>`. When every use of a field's type has this form, rustc reports a wrong type once.
    fn through(&self, ty: &TokenStream, name: &str) -> TokenStream {
        let (root, name) = (&self.root, ident(name));
        quote!(<#ty as #root::#name>)
    }

    /// The traits that a struct and a set both get by way of `Member`. They are inline so that no
    /// code is generated for the many that a program never calls.
    fn instruction_traits(&self, name: &Ident) -> TokenStream {
        let root = &self.root;
        quote! {
            impl #root::InstructionSet for #name {}

            impl #root::Parse for #name {
                #[inline]
                fn parse(parser: &mut #root::Parser<'_>) -> __p::Parsed<Self> {
                    __p::parse_instruction(parser)
                }
            }

            impl ::core::str::FromStr for #name {
                type Err = #root::Diagnostic;

                #[inline]
                fn from_str(text: &str) -> __p::Parsed<Self> {
                    __p::parse_whole(text)
                }
            }

            impl #root::Unparse for #name {
                #[inline]
                fn unparse(&self, out: &mut #root::Printer) {
                    __p::print_instruction(self, out)
                }
            }

            impl ::core::fmt::Display for #name {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __p::display(self, f)
                }
            }
        }
    }

    /// The serde impls that the user has not derived, from the bodies of their methods.
    fn serde_traits(
        name: &Ident,
        attributes: &[Attribute],
        serialize: &TokenStream,
        deserialize: &TokenStream,
    ) -> TokenStream {
        let serialize = (!derives(attributes, "Serialize")).then(|| quote! {
            impl __p::serde::Serialize for #name {
                fn serialize<__S: __p::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                    #serialize
                }
            }
        });
        let deserialize = (!derives(attributes, "Deserialize")).then(|| quote! {
            impl<'de> __p::serde::Deserialize<'de> for #name {
                fn deserialize<__D: __p::serde::Deserializer<'de>>(deserializer: __D) -> ::core::result::Result<Self, __D::Error> {
                    #deserialize
                }
            }
        });
        quote!(__p::if_serde! { { #serialize #deserialize } })
    }
}
