//! `#[derive(Parse, Unparse)]`: a struct is a sequence of its fields, and an enum a choice of its variants.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Error, Fields, LitStr, Member, Path, Result, Type, parse_quote,
};

use crate::expand::instruction::fields::{argument_of, is_span};

/// What `#[parse(...)]` says.
#[derive(Default)]
struct Options {
    before: String,
    after: String,
    separator: String,
    modifier: bool,
    root: Option<Path>,
}

impl Options {
    fn of(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("parse")) {
            attribute.parse_nested_meta(|meta| {
                let text = || meta.value()?.parse::<LitStr>().map(|text| text.value());
                match meta.path.get_ident().map(Ident::to_string).as_deref() {
                    Some("before") => options.before = text()?,
                    Some("after") => options.after = text()?,
                    Some("separator") => options.separator = text()?,
                    Some("modifier") => options.modifier = true,
                    Some("crate") => options.root = Some(meta.value()?.parse()?),
                    _ => {
                        return Err(meta.error(
                            "expected `before`, `after`, `separator`, `modifier` or `crate`",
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
struct Sequence<'a> {
    path: TokenStream,
    options: Options,
    fields: Vec<Part<'a>>,
    has_span: bool,
}

struct Part<'a> {
    member: Member,
    ty: &'a Type,
    options: Options,
}

impl<'a> Sequence<'a> {
    fn new(path: TokenStream, attributes: &[Attribute], fields: &'a Fields) -> Result<Self> {
        let mut parts = Vec::new();
        for (member, field) in fields.members().zip(fields).filter(|(_, field)| !is_span(field)) {
            parts.push(Part { member, ty: &field.ty, options: Options::of(&field.attrs)? });
        }
        let has_span = fields.iter().any(is_span);
        Ok(Self { path, options: Options::of(attributes)?, fields: parts, has_span })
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
        let reads = self.fields.iter().map(|part| part.reader(root));
        quote!(|parser: &mut #root::Parser<'_>| -> #root::__private::Parsed<Self> {
            let start = parser.next_span();
            #before
            #(let #names = #reads;)*
            #after
            ::core::result::Result::Ok(#path { #(#members: #names,)* #span })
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
        quote!(#path { #(#members: ref #names,)* .. } => { out.push(#before); #(#writes)* out.push(#after); })
    }
}

fn require(text: &str) -> Option<TokenStream> {
    (!text.is_empty()).then(|| quote!(parser.require(#text)?;))
}

impl Part<'_> {
    fn reader(&self, root: &Path) -> TokenStream {
        let (before, after) = (require(&self.options.before), require(&self.options.after));
        let optional = argument_of(self.ty, "Option");
        let node = self.node_reader(root, optional.unwrap_or(self.ty));
        let whole = quote!({ #before let node = #node; #after node });
        match optional {
            Some(_) => quote!(parser.attempt(|parser| ::core::result::Result::Ok(#whole)).ok()),
            None => whole,
        }
    }

    fn node_reader(&self, root: &Path, ty: &Type) -> TokenStream {
        if let Some(inner) = argument_of(ty, "Vec") {
            let (node, separator) = (self.node_reader(root, inner), &self.options.separator);
            quote!(#root::__private::repeated(parser, #separator, |parser| ::core::result::Result::Ok(#node)))
        } else if let Some(inner) = argument_of(ty, "Box") {
            let node = self.node_reader(root, inner);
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
            true => quote!(out.push(#root::Modifier::word(node))),
            false => quote!(#root::Unparse::unparse(node, out)),
        };
        let optional = argument_of(self.ty, "Option");
        let between = if separator.is_empty() {
            quote!(out.separate())
        } else {
            quote!(out.push(#separator))
        };
        let whole = match argument_of(optional.unwrap_or(self.ty), "Vec") {
            Some(_) => quote! {
                out.push(#before);
                for (number, node) in node.iter().enumerate() {
                    if number > 0 { #between } else { #apart }
                    #write;
                }
                out.push(#after);
            },
            None => quote!(#apart out.push(#before); #write; out.push(#after);),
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
        Ok(quote! {
            fn unparse(&self, out: &mut #root::Printer) {
                out.push(#before);
                match *self { #(#arms)* }
                out.push(#after);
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
            Data::Struct(data) => vec![Sequence::new(quote!(Self), &input.attrs, &data.fields)?],
            Data::Enum(data) => {
                let variants = data.variants.iter();
                let variants = variants.map(|syn::Variant { ident, attrs, fields, .. }| {
                    Sequence::new(quote!(Self::#ident), attrs, fields)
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
        let (method, name) = (method(&root, &input, &sequences)?, format_ident!("{name}"));
        let mut generics = input.generics.clone();
        // A parameter that has bounds already may be a set, as in `Guarded<I>`, and needs no other.
        for parameter in generics.type_params_mut().filter(|parameter| parameter.bounds.is_empty())
        {
            parameter.bounds.push(parse_quote!(#root::#name));
        }
        let (node, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
        Ok(quote!(impl #parameters #root::#name for #node #arguments #bounds { #method }))
    });
    implementation.unwrap_or_else(Error::into_compile_error)
}
