//! `include_ptx!`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use proc_macro2::{Span, TokenStream};
use ptx_instructions::{
    Diagnostic, Instruction, InstructionSet, Module, Spanned as _, Target, parse_recovering_as,
};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Ident, LitStr, Macro, Path, Token, parse_quote};

use crate::fault::refuse;
use crate::launch;
use crate::unseen_set::{Open, UnseenSet, tokens};

pub struct Call {
    /// As it was written, which `include_bytes!` takes too.
    written: TokenStream,
    path: String,
    arch: Option<LitStr>,
    set: Option<Path>,
    library: Path,
}

impl Parse for Call {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut call = Self {
            written: TokenStream::new(),
            path: String::new(),
            arch: None,
            set: None,
            library: parse_quote!(::ptx_instructions),
        };
        while call.written.is_empty() || !input.is_empty() {
            if input.peek2(Token![=]) {
                let (option, _) = (Ident::parse_any(input)?, input.parse::<Token![=]>()?);
                match option.to_string().as_str() {
                    "arch" => call.arch = Some(input.parse()?),
                    "set" => call.set = Some(input.parse()?),
                    "crate" => call.library = input.parse()?,
                    _ => {
                        return Err(syn::Error::new(
                            option.span(),
                            "the options are `arch`, `set` and `crate`",
                        ));
                    }
                }
            } else if call.written.is_empty() {
                Evaluated { value: call.path, written: call.written } = input.parse()?;
            } else {
                return Err(input.error("expected an option such as `arch = \"sm_90\"`"));
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(call)
    }
}

impl Call {
    /// `own_set` is the path of `I` in the macros of a vendor.
    pub fn expand<I: InstructionSet>(&self, own_set: Option<&str>) -> syn::Result<TokenStream> {
        let (written, span) = (&self.written, self.written.span());
        let text = self.read().map_err(|error| {
            syn::Error::new(span, format!("cannot read {}: {error}", self.path))
        })?;
        // A driver takes neither a byte order mark nor a NUL, with which some compilers end a file.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
        // The kernels are declared in any case, or each use of one would be another error.
        let (errors, kernels) = match (&self.set, own_set) {
            (Some(set), Some(own)) => {
                return Err(syn::Error::new_spanned(
                    set,
                    format!("this macro is for the set `{own}`; remove `set`"),
                ));
            }
            (Some(set), None) => {
                let (module, mut faults, kernels) = self.check::<Open>(text)?;
                faults.extend(unknown_instructions(&module, text));
                let assertions =
                    UnseenSet { set, library: &self.library, text, file: Some(&self.path), span }
                        .assertions(faults);
                (quote!(#(#assertions)*), kernels)
            }
            (None, _) => {
                let (_, faults, kernels) = self.check::<I>(text)?;
                (
                    refuse(faults, text, Some(&self.path), span)
                        .err()
                        .map(syn::Error::into_compile_error)
                        .unwrap_or_default(),
                    kernels,
                )
            }
        };
        Ok(quote! {
            #errors
            // This has the crate rebuilt when the file changes.
            const _: &[u8] = ::core::include_bytes!(#written);
            /// The text of the module.
            #[allow(dead_code)]
            pub const PTX: &str = #text;
            #kernels
        })
    }

    /// The module, its faults, and the Rust modules of its kernels.
    fn check<I: InstructionSet>(
        &self,
        text: &str,
    ) -> syn::Result<(Module<I>, Vec<Diagnostic>, TokenStream)> {
        let read = parse_recovering_as::<I>(text);
        let (faults, kernels) = match &self.arch {
            None => (read.check(text), read.module.kernel_facts()),
            Some(arch) => {
                let advice = if self.set.is_some() {
                    "; with `set`, name the architecture of NVIDIA's that the target has"
                } else {
                    ""
                };
                let unknown =
                    |error: Diagnostic| syn::Error::new(arch.span(), format!("{error}{advice}"));
                let target = Target::of::<I>(&arch.value()).map_err(unknown)?;
                (
                    read.check_for(text, &target),
                    read.module.kernel_facts_for(&arch.value()).map_err(unknown)?,
                )
            }
        };
        // A kernel whose signature has a vendor's syntax is not in the tree.
        let tokens = if self.set.is_some() { tokens(text) } else { Vec::new() };
        let names = tokens.windows(2).filter(|pair| pair[0].1 == ".entry").map(|pair| pair[1].1);
        let unread: BTreeSet<_> =
            names.filter(|name| read.module.functions().all(|each| each.name != *name)).collect();
        let kernels = launch::modules(&kernels, &unread, self.arch.is_some());
        Ok((read.module, faults, kernels))
    }

    /// Bytes that are not UTF-8 do no harm in a comment, and are an error anywhere else.
    fn read(&self) -> std::io::Result<String> {
        let caller = Span::call_site().unwrap().local_file();
        let directory =
            caller.and_then(|file| file.parent().map(PathBuf::from)).unwrap_or_default();
        let bytes = std::fs::read(directory.join(&self.path))?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }
}

/// Why NVIDIA's set refuses each instruction that it does not know.
fn unknown_instructions(module: &Module<Open>, text: &str) -> Vec<Diagnostic> {
    let fault = |instruction: &Open| {
        let Open::Unknown(unknown) = instruction else { return None };
        let error = text[unknown.span().range()].parse::<Instruction>().err()?;
        Some(Diagnostic::new(unknown.span(), error.message()))
    };
    module.instructions().filter_map(|each| fault(&each.instruction)).collect()
}

/// A string literal, or `env!` or `concat!` of such. A macro gets its arguments unexpanded.
struct Evaluated {
    value: String,
    written: TokenStream,
}

impl Parse for Evaluated {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if let Some(literal) = input.parse::<Option<LitStr>>()? {
            return Ok(Self { value: literal.value(), written: quote!(#literal) });
        }
        let wrong = input.error("the path is a string literal, or `concat!` and `env!` of such");
        let call: Macro = input.parse().map_err(|_| wrong.clone())?;
        let parts = call.parse_body_with(Punctuated::<Self, Token![,]>::parse_terminated)?;
        let value = match (call.path.segments.last(), parts.first()) {
            (Some(name), _) if name.ident == "concat" => {
                parts.into_iter().map(|part| part.value).collect()
            }
            (Some(name), Some(Self { value, written })) if name.ident == "env" => {
                std::env::var(value)
                    .map_err(|error| syn::Error::new(written.span(), format!("{value}: {error}")))?
            }
            _ => return Err(wrong),
        };
        Ok(Self { value, written: quote!(#call) })
    }
}
