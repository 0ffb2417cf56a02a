//! `#[derive(Parse, Unparse)]`: a struct is a sequence of its fields, and an enum a choice of its variants.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Error, Fields, LitStr, Member, Path, Result, Type, parse_quote,
};

use super::ambiguity;
use crate::expand::instruction::fields::{argument_of, is_span};
use crate::expand::tokens::{ident, option};
use crate::model::names::variant_name;

/// What `#[parse(...)]` says.
#[derive(Default)]
pub(super) struct Options {
    pub(super) before: String,
    pub(super) after: String,
    pub(super) separator: String,
    modifier: bool,
    pub(super) skip: bool,
    /// The `Role` and the `Type` of the names in a part of an operand.
    role: Option<Ident>,
    ty: Option<syn::Expr>,
    root: Option<Path>,
}

impl Options {
    pub(super) fn of(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("parse")) {
            attribute.parse_nested_meta(|meta| {
                let text = || meta.value()?.parse::<LitStr>().map(|text| text.value());
                match meta.path.get_ident().map(Ident::to_string).as_deref() {
                    Some("before") => options.before = text()?,
                    Some("after") => options.after = text()?,
                    Some("separator") => options.separator = text()?,
                    Some("modifier") => options.modifier = true,
                    Some("skip") => options.skip = true,
                    Some(role @ ("read" | "write" | "modify")) => options.role = Some(ident(&variant_name(role))),
                    Some("ty") => options.ty = Some(meta.value()?.parse()?),
                    Some("crate") => options.root = Some(meta.value()?.parse()?),
                    _ => {
                        return Err(meta.error(
                            "expected `before`, `after`, `separator`, `modifier`, `skip`, `read`, `write`, `modify`, `ty` or `crate`",
                        ));
                    }
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

/// A struct, or one variant.
pub(super) struct Sequence<'a> {
    pub(super) name: &'a Ident,
    path: TokenStream,
    pub(super) options: Options,
    pub(super) fields: Vec<Part<'a>>,
    skipped: Vec<Member>,
    has_span: bool,
}

pub(super) struct Part<'a> {
    pub(super) member: Member,
    pub(super) ty: &'a Type,
    pub(super) options: Options,
}

impl<'a> Sequence<'a> {
    fn new(
        name: &'a Ident,
        path: TokenStream,
        attributes: &[Attribute],
        fields: &'a Fields,
    ) -> Result<Self> {
        let (mut parts, mut skipped) = (Vec::new(), Vec::new());
        for (member, field) in fields.members().zip(fields).filter(|(_, field)| !is_span(field)) {
            match Options::of(&field.attrs)? {
                Options { skip: true, .. } => skipped.push(member),
                options => parts.push(Part { member, ty: &field.ty, options }),
            }
        }
        let has_span = fields.iter().any(is_span);
        Ok(Self { name, path, options: Options::of(attributes)?, fields: parts, skipped, has_span })
    }

    /// The keywords that can follow the field at this position. A name there would take them for itself.
    fn keywords_after(&self, position: usize) -> Vec<&str> {
        let (own, later) = (&self.fields[position], &self.fields[position + 1..]);
        let mut texts = vec![own.options.after.as_str()];
        if own.options.after.is_empty() {
            let reached = later.iter().position(|part| !part.may_be_blank());
            let candidates = reached.map_or(later, |reached| &later[..=reached]);
            texts.extend(candidates.iter().map(|part| part.options.before.as_str()));
            texts.extend(reached.is_none().then_some(self.options.after.as_str()));
        }
        texts.retain(|text| text.trim_start().starts_with(|c: char| c.is_ascii_alphabetic()));
        texts
    }

    fn bindings(&self) -> (Vec<&Member>, Vec<Ident>) {
        self.fields
            .iter()
            .enumerate()
            .map(|(number, part)| (&part.member, format_ident!("field{number}")))
            .unzip()
    }

    /// A closure that reads it.
    fn reader(&self, root: &Path) -> TokenStream {
        let (path, (members, names)) = (&self.path, self.bindings());
        let span = self.has_span.then(|| quote!(span: parser.span_from(start),));
        let (before, after) = (require(&self.options.before), require(&self.options.after));
        let reads = self
            .fields
            .iter()
            .enumerate()
            .map(|(at, part)| part.reader(root, &self.keywords_after(at)));
        let skipped = &self.skipped;
        quote!(|parser: &mut #root::Parser<'_>| -> #root::__private::Parsed<Self> {
            let start = parser.next_span();
            #before
            #(let #names = #reads;)*
            #after
            ::core::result::Result::Ok(#path { #(#members: #names,)* #(#skipped: ::core::default::Default::default(),)* #span })
        })
    }

    /// The arm of a `match` that writes it.
    fn writer(&self, root: &Path) -> TokenStream {
        let (path, (members, names)) = (&self.path, self.bindings());
        let Options { before, after, .. } = &self.options;
        // Where no text of the user's stands between two nodes, the printer sets them apart.
        let after_text =
            [true].into_iter().chain(self.fields.iter().map(|part| !part.options.after.is_empty()));
        let writes = self
            .fields
            .iter()
            .zip(&names)
            .zip(after_text)
            .map(|((part, name), touches)| part.writer(root, name, touches));
        let (before, after) = (push(before), push(after));
        quote!(#path { #(#members: ref #names,)* .. } => { #before #(#writes)* #after })
    }
}

fn require(text: &str) -> Option<TokenStream> {
    (!text.is_empty()).then(|| quote!(parser.require(#text)?;))
}

fn push(text: &str) -> Option<TokenStream> {
    (!text.is_empty()).then(|| quote!(out.apart(|out| out.push(#text));))
}

impl Part<'_> {
    /// Whether it may print nothing.
    pub(super) fn may_be_blank(&self) -> bool {
        let is_bare = self.options.before.is_empty() && self.options.after.is_empty();
        argument_of(self.ty, "Option").is_some()
            || (is_bare && argument_of(self.ty, "Vec").is_some())
    }

    fn reader(&self, root: &Path, keywords: &[&str]) -> TokenStream {
        let (before, after) = (require(&self.options.before), require(&self.options.after));
        let optional = argument_of(self.ty, "Option");
        let stop = quote!(#(if parser.peek(#keywords) { return ::core::result::Result::Err(parser.expected("a value")); })*);
        let mut node = self.node_reader(root, optional.unwrap_or(self.ty), &stop);
        if self.options.role.is_some() || self.options.ty.is_some() {
            let (role, ty) = (
                option(self.options.role.as_ref().map(|role| quote!(#root::Role::#role))),
                option(self.options.ty.as_ref()),
            );
            node = quote!({ use #root::__private as __p; parser.part(#role, #ty, |parser| ::core::result::Result::Ok(#node))? });
        }
        let whole = quote!({ #before let node = #node; #after node });
        let stop = (before.is_none() && after.is_none()).then_some(stop);
        match optional {
            Some(_) => {
                quote!(parser.attempt(|parser| { #stop ::core::result::Result::Ok(#whole) }).ok())
            }
            None => whole,
        }
    }

    /// `stop` ends a list.
    fn node_reader(&self, root: &Path, ty: &Type, stop: &TokenStream) -> TokenStream {
        if let Some(inner) = argument_of(ty, "Vec") {
            let (node, separator) = (self.node_reader(root, inner, stop), &self.options.separator);
            quote!(#root::__private::repeated(parser, #separator, |parser| { #stop ::core::result::Result::Ok(#node) }))
        } else if let Some(inner) = argument_of(ty, "Box") {
            let node = self.node_reader(root, inner, stop);
            quote!(::std::boxed::Box::new(#node))
        } else if self.options.modifier {
            quote!(parser.modifier::<#ty>()?)
        } else {
            let read = quote_spanned!(ty.span()=> <#ty as #root::Parse>::parse);
            quote!(#read(parser)?)
        }
    }

    fn writer(&self, root: &Path, name: &Ident, touches: bool) -> TokenStream {
        let Options { before, after, separator, modifier, .. } = &self.options;
        let apart = (!touches && before.is_empty()).then(|| quote!(out.separate();));
        let write = match modifier {
            true => quote!(out.apart(|out| out.push(#root::Modifier::word(node)))),
            false => quote!(out.apart(|out| #root::Unparse::unparse(node, out))),
        };
        let optional = argument_of(self.ty, "Option");
        let between = push(separator).unwrap_or_else(|| quote!(out.separate();));
        let (before, after) = (push(before), push(after));
        let whole = match argument_of(optional.unwrap_or(self.ty), "Vec") {
            Some(_) => quote! {
                #before
                for (number, node) in node.iter().enumerate() {
                    if number > 0 { #between } else { #apart }
                    #write;
                }
                #after
            },
            None => quote!(#apart #before #write; #after),
        };
        match optional {
            Some(_) => quote!(if let ::core::option::Option::Some(node) = #name { #whole }),
            None => quote!({ let node = #name; #whole }),
        }
    }
}

pub(crate) fn parse(item: TokenStream, root: Path) -> TokenStream {
    derive(item, root, "Parse", |root, input, sequences| {
        let readers = sequences.iter().map(|sequence| sequence.reader(root));
        let body = match input.data {
            Data::Enum(_) => {
                let (before, after) = Options::of(&input.attrs)
                    .map(|each| (require(&each.before), require(&each.after)))?;
                let choice = readers
                    .map(|reader| quote!(parser.attempt(#reader)))
                    .reduce(|a, b| quote!(#a.or_else(|_| #b)));
                let choice = choice.ok_or_else(|| {
                    Error::new_spanned(&input.ident, "an enum without variants has no syntax")
                })?;
                quote!(#before let node = #choice?; #after ::core::result::Result::Ok(node))
            }
            _ => quote!(#root::__private::deeper(parser, #(#readers)*)),
        };
        Ok(quote! {
            #[allow(unused_variables, clippy::needless_question_mark, clippy::let_and_return)]
            fn parse(parser: &mut #root::Parser<'_>) -> #root::__private::Parsed<Self> { #body }
        })
    })
}

pub(crate) fn unparse(item: TokenStream, root: Path) -> TokenStream {
    derive(item, root, "Unparse", |root, input, sequences| {
        let arms = sequences.iter().map(|sequence| sequence.writer(root));
        let Options { before, after, .. } = match input.data {
            Data::Enum(_) => Options::of(&input.attrs)?,
            _ => Options::default(),
        };
        let (before, after) = (push(&before), push(&after));
        Ok(quote! {
            fn unparse(&self, out: &mut #root::Printer) {
                #before
                match *self { #(#arms)* }
                #after
            }
        })
    })
}

fn derive(
    item: TokenStream,
    root: Path,
    name: &str,
    method: impl Fn(&Path, &DeriveInput, &[Sequence<'_>]) -> Result<TokenStream>,
) -> TokenStream {
    let implementation = syn::parse2(item).and_then(|input: DeriveInput| {
        let root = Options::of(&input.attrs)?.root.unwrap_or(root);
        let sequences = match &input.data {
            Data::Struct(data) => {
                vec![Sequence::new(&input.ident, quote!(Self), &input.attrs, &data.fields)?]
            }
            Data::Enum(data) => {
                let variants = data.variants.iter();
                let variants = variants.map(|syn::Variant { ident, attrs, fields, .. }| {
                    Sequence::new(ident, quote!(Self::#ident), attrs, fields)
                });
                variants.collect::<Result<_>>()?
            }
            Data::Union(_) => {
                return Err(Error::new_spanned(
                    &input.ident,
                    format!("`{name}` can be derived for a struct or an enum"),
                ));
            }
        };
        let mistake = if name == "Parse" {
            ambiguity::unreadable(&sequences)
        } else {
            ambiguity::printed_alike(&sequences)
        };
        let mistake = mistake.map(Error::into_compile_error);
        let (method, name) = (method(&root, &input, &sequences)?, format_ident!("{name}"));
        let mut generics = input.generics.clone();
        // A parameter that has bounds already may be a set, as in `Guarded<I>`, and needs no other.
        for parameter in generics.type_params_mut().filter(|parameter| parameter.bounds.is_empty())
        {
            parameter.bounds.push(parse_quote!(#root::#name));
        }
        let (node, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
        Ok(quote!(#mistake impl #parameters #root::#name for #node #arguments #bounds { #method }))
    });
    implementation.unwrap_or_else(Error::into_compile_error)
}
