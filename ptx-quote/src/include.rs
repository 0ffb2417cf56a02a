//! `include_ptx!`.

use std::path::PathBuf;

use proc_macro2::{Span, TokenStream};
use ptx_instructions::parse_recovering;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{LitStr, Macro, Token};

use crate::fault::refuse;
use crate::launch;

syn::custom_keyword!(arch);

pub struct Call {
    /// As it was written, which `include_bytes!` takes too.
    written: TokenStream,
    path: String,
    arch: Option<LitStr>,
}

impl Parse for Call {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (path, written) = input.parse::<Evaluated>().map(|each| (each.value, each.written))?;
        let mut arch = None;
        if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            input.parse::<arch>()?;
            input.parse::<Token![=]>()?;
            arch = Some(input.parse()?);
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(Self { written, path, arch })
    }
}

impl Call {
    pub fn expand(&self) -> syn::Result<TokenStream> {
        let (written, span) = (&self.written, self.written.span());
        let text = self.read().map_err(|error| {
            syn::Error::new(span, format!("cannot read {}: {error}", self.path))
        })?;
        // A driver takes neither a byte order mark nor a NUL, with which some compilers end a file.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
        let read = parse_recovering(text);
        let (faults, kernels) = match &self.arch {
            None => (read.check(text), read.module.kernel_facts()),
            Some(arch) => {
                let unknown = |error| syn::Error::new(arch.span(), error);
                (
                    read.check_for(text, &arch.value().parse().map_err(unknown)?),
                    read.module.kernel_facts_for(&arch.value()).map_err(unknown)?,
                )
            }
        };
        // The kernels are declared in any case, or each use of one would be another error.
        let errors =
            refuse(faults, text, Some(&self.path), span).err().map(syn::Error::into_compile_error);
        let kernels = launch::modules(&kernels, self.arch.is_some());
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

    /// Bytes that are not UTF-8 do no harm in a comment, and are an error anywhere else.
    fn read(&self) -> std::io::Result<String> {
        let caller = Span::call_site().unwrap().local_file();
        let directory =
            caller.and_then(|file| file.parent().map(PathBuf::from)).unwrap_or_default();
        let bytes = std::fs::read(directory.join(&self.path))?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }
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
