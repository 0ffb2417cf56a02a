//! `#[derive(Spanned)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Field, Fields, Path, Result, parse_quote};

use crate::arguments::Arguments;
use crate::expand::instruction::fields::is_span;

pub(crate) fn spanned(item: TokenStream, root: Path) -> TokenStream {
    syn::parse2(item)
        .and_then(|input| derive(input, root))
        .unwrap_or_else(Error::into_compile_error)
}

fn derive(mut input: DeriveInput, mut root: Path) -> Result<TokenStream> {
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("spanned")) {
        let stated = attribute.parse_args::<Arguments>()?.root;
        root = stated
            .ok_or_else(|| Error::new_spanned(attribute, "expected `#[spanned(crate = path)]`"))?;
    }
    let shapes: Vec<(TokenStream, &Fields)> = match &input.data {
        Data::Struct(data) => vec![(quote!(Self), &data.fields)],
        Data::Enum(data) => data
            .variants
            .iter()
            .map(|syn::Variant { ident, fields, .. }| (quote!(Self::#ident), fields))
            .collect(),
        Data::Union(_) => {
            return Err(Error::new_spanned(
                &input.ident,
                "`Spanned` can be derived for a struct or an enum",
            ));
        }
    };
    let arms = shapes.iter().map(|(path, fields)| {
        let has_span = fields.iter().any(is_span);
        let used =
            fields.members().zip(fields.iter()).filter(|(_, field)| !has_span || is_span(field));
        let (members, bindings): (Vec<_>, Vec<_>) = used
            .enumerate()
            .map(|(number, (member, _))| (member, format_ident!("field{number}")))
            .unzip();
        let spans = bindings.iter().map(|binding| quote!(#root::Spanned::span(#binding)));
        let span = spans
            .reduce(|a, b| quote!(#a.join(#b)))
            .unwrap_or_else(|| quote!(::core::default::Default::default()));
        quote!(#path { #(#members: ref #bindings,)* .. } => #span,)
    });
    let arms: TokenStream = arms.collect();
    // A node with its own span asks nothing of its parameters.
    let mentions = |field: &Field, parameter: &syn::Ident| {
        let ty = &field.ty;
        matches!(ty, syn::Type::Path(_) | syn::Type::Reference(_))
            && quote!(#ty)
                .to_string()
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| parameter == word)
    };
    let joined: Vec<&Field> = shapes
        .iter()
        .filter(|(_, fields)| !fields.iter().any(is_span))
        .flat_map(|(_, fields)| fields.iter())
        .collect();
    for parameter in input
        .generics
        .type_params_mut()
        .filter(|parameter| joined.iter().any(|field| mentions(field, &parameter.ident)))
    {
        parameter.bounds.push(parse_quote!(#root::Spanned));
    }
    let (name, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        impl #parameters #root::Spanned for #name #arguments #bounds {
            #[inline]
            fn span(&self) -> #root::Span {
                match *self { #arms }
            }
        }
    })
}
