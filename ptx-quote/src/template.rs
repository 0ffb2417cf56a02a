//! The macros that check a template, and expand to the code that fills it.

use proc_macro2::TokenStream;
use ptx_instructions::__private::Filling;
use ptx_instructions::template::{Shape, Template};
use ptx_instructions::{Diagnostic, Instruction, Span, Unknown, ptx};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitStr, Path, Token, parse_quote};

use crate::fault::refuse;
use crate::holes::{Splice, splices};

/// Each hole of a template, with what it takes.
type Holes<'t> = Vec<(Splice<'t>, Filling)>;

/// What can be known of a vendor's set while compiling.
#[ptx]
enum Open {
    #[ptx(flatten)]
    Standard(Instruction),
    Unknown(Unknown),
}

pub struct Call {
    set: Option<Path>,
    library: Path,
    text: LitStr,
}

impl Parse for Call {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (mut set, mut library) = (None, parse_quote!(::ptx_instructions));
        while input.peek2(Token![=]) {
            let (option, _, path, _) = (
                Ident::parse_any(input)?,
                input.parse::<Token![=]>()?,
                input.parse()?,
                input.parse::<Token![,]>()?,
            );
            match option.to_string().as_str() {
                "set" => set = Some(path),
                "crate" => library = path,
                _ => {
                    return Err(syn::Error::new(
                        option.span(),
                        "the options are `set` and `crate`",
                    ));
                }
            }
        }
        let text = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        match input.is_empty() {
            true => Ok(Self { set, library, text }),
            false => {
                Err(input.error("a template takes no arguments; write `#name` for a variable"))
            }
        }
    }
}

impl Call {
    pub fn expand(&self, shape: Shape) -> TokenStream {
        let expansion = self.filling(shape).unwrap_or_else(syn::Error::into_compile_error);
        quote!({ #expansion })
    }

    fn filling(&self, shape: Shape) -> syn::Result<TokenStream> {
        let text = self.text.value();
        let (faults, holes) =
            self.checked(&text, shape).unwrap_or_else(|error| (vec![error], Vec::new()));
        refuse(faults, &text, None, self.text.span())?;

        let (library, mut at, mut steps) = (&self.library, 0, TokenStream::new());
        for (splice, filling) in &holes {
            let (fixed, hole) = (&text[at..splice.place.start], self.hole(splice, *filling)?);
            steps = quote!(#steps.text(#fixed) #hole);
            at = splice.place.end;
        }
        let rest = &text[at..];
        let set = self.set.clone().unwrap_or_else(|| parse_quote!(#library::Instruction));
        let finish = match shape {
            Shape::Instruction if text.trim_start().starts_with('@') => quote!(guarded),
            Shape::Instruction => quote!(instruction),
            Shape::Statements => quote!(statements),
            Shape::Function => quote!(function),
            Shape::Items => quote!(items),
            _ => quote!(module),
        };
        Ok(quote!(#library::__private::Quoted::default() #steps.text(#rest).#finish::<#set>()))
    }

    /// The faults of the fixed text, and what each hole takes.
    fn checked<'t>(
        &self,
        text: &'t str,
        shape: Shape,
    ) -> Result<(Vec<Diagnostic>, Holes<'t>), Diagnostic> {
        let (splices, mut template, mut at) = (splices(text)?, Template::new(shape), 0);
        for Splice { hole, place, .. } in &splices {
            template.text(&text[at..place.start], Span::new(at..place.start));
            template.hole(*hole, &text[place.clone()], Span::new(place.clone()));
            at = place.end;
        }
        template.text(&text[at..], Span::new(at..text.len()));
        let (faults, fillings) = match self.set {
            Some(_) => template.__fillings::<Open>()?,
            None => template.__fillings::<Instruction>()?,
        };
        Ok((faults, splices.into_iter().zip(fillings).collect()))
    }

    /// The call that puts a variable in.
    fn hole(&self, splice: &Splice<'_>, filling: Filling) -> syn::Result<TokenStream> {
        // With the span of the text, the name means what it means where the text was written.
        let (span, library) = (self.text.span(), &self.library);
        let no_variable =
            |_| syn::Error::new(span, format!("`#{}` names no variable", splice.variable));
        let mut variable: Ident = syn::parse_str(splice.variable)
            .or_else(|_| syn::parse_str(&format!("r#{}", splice.variable)))
            .map_err(no_variable)?;
        variable.set_span(span);
        let kind = format_ident!("{}", filling.kind());
        let kind = quote!(#library::__private::#kind);
        // A type of the variable's name makes the compiler name the hole.
        let named = quote!({
            #[allow(non_camel_case_types)]
            enum #variable {}
            ::core::marker::PhantomData::<(#kind, #variable)>
        });
        Ok(match splice.separator {
            None => quote_spanned!(span=> .hole(#named, &#variable)),
            Some(separator) => quote_spanned!(span=> .list(#named, #variable.iter(), #separator)),
        })
    }
}
