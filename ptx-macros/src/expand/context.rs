//! What every part of an expansion needs, and the trait impls that structs and sets share.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Attribute, Path};

use super::tokens::{derives, ident, index, option};
use crate::arguments::Arguments;
use crate::model::names::variant_name;
use crate::notation::{Gate, GateOption, VendorWord};

/// What every part of an expansion needs.
pub(crate) struct Context {
    pub(super) arguments: Arguments,
    /// The path of `ptx-core` or `ptx-instructions`.
    pub(super) root: Path,
}

impl Context {
    /// `<ty as Trait>`. When every use of a field's type has this form, rustc reports a wrong type once.
    pub(super) fn through(&self, ty: &TokenStream, name: &str) -> TokenStream {
        let (root, name) = (&self.root, ident(name));
        quote!(<#ty as #root::#name>)
    }

    pub(super) fn gate_option(&self, GateOption { version, targets }: &GateOption) -> TokenStream {
        let root = &self.root;
        let version =
            option(version.map(|(major, minor)| quote!(#root::Version::new(#major, #minor))));
        let targets = self.targets(targets);
        quote!(__p::GateOption { version: #version, targets: #targets })
    }

    pub(super) fn gate(&self, line: Option<usize>, when: &TokenStream, gate: &Gate) -> TokenStream {
        let (line, gate) = (option(line.map(index)), self.plain_gate(gate));
        quote!(__p::FormGate { line: #line, when: #when, gate: #gate })
    }

    fn plain_gate(&self, Gate { removed, options, .. }: &Gate) -> TokenStream {
        let options = options.iter().map(|each| self.gate_option(each));
        quote!(__p::Gate { removed: #removed, options: &[#(#options),*] })
    }

    /// A list of gates that have no condition.
    pub(super) fn gates(&self, gates: &[Gate]) -> TokenStream {
        let gates = gates.iter().map(|gate| self.plain_gate(gate));
        quote!(&[#(#gates),*])
    }

    pub(super) fn vendor_words(&self, words: &[VendorWord]) -> TokenStream {
        let root = &self.root;
        let words = words.iter().map(|VendorWord { is_type, word, stand_in, gates }| {
        let kind = ident(if *is_type { "Type" } else { "Space" });
        let (variant, gates) = (ident(&variant_name(stand_in)), self.gates(gates));
        quote!(__p::VendorWord { word: #word, stand_in: __p::StandIn::#kind(#root::#kind::#variant), gates: #gates })
    });
        quote!(&[#(#words),*])
    }

    /// The traits that a struct and a set both get by way of `Member`. They are inline so that no
    /// code is generated for the many that a program never calls.
    pub(super) fn instruction_traits(&self, name: &Ident) -> TokenStream {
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
    pub(super) fn serde_traits(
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
