//! The code that puts the variables into the text of a template.

use proc_macro2::{Span, TokenStream};
use ptx_instructions::__private::Filling;
use ptx_instructions::template::Hole;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, Ident, Path};

use crate::holes::{Kind, Part};

pub struct Filler<'a> {
    pub text: &'a str,
    /// That of the text. With it, a name means what it means where the text was written.
    pub span: Span,
    pub library: &'a Path,
    /// What each hole takes. It is empty if the text could not be read.
    pub fillings: std::vec::IntoIter<Filling>,
}

impl Filler<'_> {
    /// The variable that holds the text so far.
    pub fn out() -> Ident {
        Ident::new("out", Span::mixed_site())
    }

    fn variable(&self, name: &str) -> syn::Result<Ident> {
        let variable =
            syn::parse_str::<Ident>(name).or_else(|_| syn::parse_str(&format!("r#{name}")));
        let mut variable = variable
            .map_err(|_| syn::Error::new(self.span, format!("`#{name}` names no variable")))?;
        variable.set_span(self.span);
        Ok(variable)
    }

    /// Binds the named arguments, all at once so that none sees another.
    pub fn arguments(
        &self,
        arguments: &[(Ident, Expr)],
        parts: &[Part<'_>],
    ) -> syn::Result<TokenStream> {
        let used: Vec<&str> = parts.iter().flat_map(Part::variables).collect();
        let mut names = Vec::new();
        for (name, _) in arguments {
            let plain = name.unraw().to_string();
            if !used.contains(&plain.as_str()) {
                let advice = if plain == "set" || plain == "crate" {
                    "; as an option, it stands before the text"
                } else {
                    ""
                };
                return Err(syn::Error::new(
                    name.span(),
                    format!("the text has no hole `#{plain}`{advice}"),
                ));
            }
            names.push(self.variable(&plain)?);
        }
        // A place is borrowed, as a variable is. Any other value is kept, so that an iterator stays one.
        let values = arguments.iter().map(|(_, value)| match value {
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Unary(_) => quote!(&#value),
            _ => quote!(#value),
        });
        Ok(if names.is_empty() {
            TokenStream::new()
        } else {
            quote!(let (#(#names,)*) = (#(#values,)*);)
        })
    }

    pub fn steps(&mut self, parts: &[Part<'_>]) -> syn::Result<TokenStream> {
        parts.iter().map(|part| self.step(part)).collect()
    }

    fn step(&mut self, part: &Part<'_>) -> syn::Result<TokenStream> {
        let out = Self::out();
        Ok(match &part.kind {
            Kind::Text => {
                let text = &self.text[part.place.clone()];
                quote!(#out.text(#text);)
            }
            Kind::Variable(hole, name) => {
                let (variable, kind) = self.hole(*hole, name)?;
                quote_spanned!(self.span=> #out.hole(#kind, #name, &#variable);)
            }
            Kind::List(hole, name, separator) => {
                let (variable, kind) = self.hole(*hole, name)?;
                quote_spanned!(self.span=> #out.list(#kind, #name, #variable.iter(), #separator);)
            }
            Kind::Repetition(body, separator) => {
                self.repetition(part.variables(), body, separator)?
            }
        })
    }

    /// The variable, and a value whose type says what the hole takes.
    fn hole(&mut self, hole: Hole, name: &str) -> syn::Result<(Ident, TokenStream)> {
        let filling = self.fillings.next().unwrap_or(match hole {
            Hole::Modifier | Hole::Modifiers => Filling::Modifier,
            Hole::Guard => Filling::Guard,
            _ => Filling::Node,
        });
        let (library, variable, kind) =
            (self.library, self.variable(name)?, format_ident!("{}", filling.kind()));
        // A type of the variable's name makes the compiler name the hole.
        let kind = quote!({
            #[allow(non_camel_case_types)]
            enum #variable {}
            ::core::marker::PhantomData::<(#library::__private::#kind, #variable)>
        });
        Ok((variable, kind))
    }

    fn repetition(
        &mut self,
        mut names: Vec<&str>,
        body: &[Part<'_>],
        separator: &str,
    ) -> syn::Result<TokenStream> {
        names.sort_unstable();
        names.dedup();
        let variables =
            names.iter().map(|name| self.variable(name)).collect::<syn::Result<Vec<_>>>()?;
        let (out, round, library, steps) =
            (Self::out(), Ident::new("round", Span::mixed_site()), self.library, self.steps(body)?);
        let private = quote!(#library::__private);
        let none = quote!(::core::marker::PhantomData::<#private::IsSame>);
        let kind = variables.iter().fold(none, |kind, variable| quote!(#variable.kind(#kind)));
        Ok(quote_spanned! {self.span=> {
            #[allow(unused_imports)]
            use #private::{OverIterator as _, OverSequence as _, OverValue as _};
            #(#[allow(clippy::needless_borrow)] let #variables = (&&&#private::InRepetition(&#variables)).rounds();)*
            #private::needs_list(#kind);
            for #round in 0..#out.rounds(&[#((#names, #variables.length())),*]) {
                #out.text(if #round > 0 { #separator } else { "" });
                #(let #variables = #variables.get(#round);)*
                #steps
            }
        }})
    }
}
