//! `#[derive(NodeEq)]`, and the attribute that gives the nodes of ptx-core their traits.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Error, Field, Fields, Ident, Type, Variant, parse_quote};

use super::sequence::Options;

pub(crate) fn node_eq(item: TokenStream) -> TokenStream {
    syn::parse2(item).and_then(|input| equality(&input)).unwrap_or_else(Error::into_compile_error)
}

/// `derives` are further traits to derive. A struct with a field `span` is `Spanned`.
pub(crate) fn node(derives: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let mut input: DeriveInput = syn::parse2(item)?;
    let children = children(&input)?;
    let fields: Vec<&mut Field> = match &mut input.data {
        Data::Struct(data) => data.fields.iter_mut().collect(),
        Data::Enum(data) => data.variants.iter_mut().flat_map(|each| &mut each.fields).collect(),
        Data::Union(_) => Vec::new(),
    };
    fields.into_iter().for_each(|field| field.attrs.retain(|each| !each.path().is_ident("visit")));
    let mut spanned = None;
    if let Data::Struct(data) = &mut input.data
        && let Some(span) = data.fields.iter_mut().find(|field| is_span(field))
    {
        if span.attrs.is_empty() {
            span.attrs.push(parse_quote!(#[doc = "Where it stood in the source."]));
        }
        spanned = Some(quote!(::ptx_core::Spanned,));
    }
    let equality = equality(&input)?;
    Ok(quote! {
        #[derive(Clone, Debug, #spanned #derives)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        #input
        #equality
        #children
    })
}

/// The path and the fields of a struct, or of each variant.
fn shapes(input: &DeriveInput) -> syn::Result<Vec<(TokenStream, &Fields)>> {
    match &input.data {
        Data::Struct(data) => Ok(vec![(quote!(Self), &data.fields)]),
        Data::Enum(data) => {
            let variants = data.variants.iter();
            Ok(variants
                .map(|Variant { ident, fields, .. }| (quote!(Self::#ident), fields))
                .collect())
        }
        Data::Union(_) => Err(Error::new_spanned(&input.ident, "a node is a struct or an enum")),
    }
}

/// `Node`, which visits every field in order. `#[visit(Trait)]` names another trait than `Accept` for a field.
fn children(input: &DeriveInput) -> syn::Result<TokenStream> {
    let (mut arms, mut mutable_arms) = (Vec::new(), Vec::new());
    for (path, fields) in shapes(input)? {
        let names: Vec<_> =
            (0..fields.len()).map(|number| format_ident!("field{number}")).collect();
        let mut ways: Vec<Ident> = Vec::new();
        for field in fields {
            let chosen = field.attrs.iter().find(|each| each.path().is_ident("visit"));
            ways.push(chosen.map_or(Ok(format_ident!("Accept")), Attribute::parse_args)?);
        }
        let members = fields.members();
        let pattern = quote!(#path { #(#members: #names),* });
        arms.push(quote!(#pattern => { #(crate::visit::#ways::accept(#names, visitor);)* }));
        mutable_arms
            .push(quote!(#pattern => { #(crate::visit::#ways::accept_mut(#names, visitor);)* }));
    }
    let (name, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        #[allow(unused_variables)]
        impl<I: crate::InstructionSet> crate::visit::Node<I> for #name #arguments {
            fn visit_children<V: crate::visit::Visit<Set = I> + ?Sized>(&self, visitor: &mut V) {
                match self { #(#arms)* }
            }
            fn visit_children_mut<V: crate::visit::VisitMut<Set = I> + ?Sized>(&mut self, visitor: &mut V) {
                match self { #(#mutable_arms)* }
            }
        }
    })
}

fn is_span(field: &Field) -> bool {
    matches!(&field.ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "Span"))
}

fn is_skipped(field: &Field) -> bool {
    Options::of(&field.attrs).is_ok_and(|options| options.skip)
}

/// `PartialEq`, `Eq` and `Hash` over all fields but those of the type `Span`, and those with `#[parse(skip)]`.
fn equality(input: &DeriveInput) -> syn::Result<TokenStream> {
    let shapes = shapes(input)?;
    let (mut comparisons, mut hashes) = (Vec::new(), Vec::new());
    for (path, fields) in &shapes {
        let compared = fields
            .members()
            .zip(fields.iter())
            .filter(|(_, field)| !is_span(field) && !is_skipped(field));
        let members: Vec<_> = compared.map(|(member, _)| member).collect();
        let [ours, theirs] = ["ours", "theirs"].map(|side| {
            (0..members.len()).map(|number| format_ident!("__{side}{number}")).collect::<Vec<_>>()
        });
        let (left, right) = (
            quote!(#path { #(#members: #ours,)* .. }),
            quote!(#path { #(#members: #theirs,)* .. }),
        );
        comparisons.push(quote!((#left, #right) => true #(&& #ours == #theirs)*,));
        hashes.push(quote!(#left => { #(::core::hash::Hash::hash(#ours, state);)* }));
    }
    let (other_variants, variant) = if shapes.len() == 1 {
        (None, None)
    } else {
        let hash = quote!(::core::hash::Hash::hash(&::core::mem::discriminant(self), state););
        (Some(quote!(_ => false,)), Some(hash))
    };

    let implement = |path: TokenStream, body: TokenStream| {
        let mut generics = input.generics.clone();
        generics.type_params_mut().for_each(|each| each.bounds.push(parse_quote!(#path)));
        let (name, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
        quote!(#[automatically_derived] impl #parameters #path for #name #arguments #bounds { #body })
    };
    let eq = quote! {
        #[inline]
        fn eq(&self, other: &Self) -> ::core::primitive::bool {
            match (self, other) { #(#comparisons)* #other_variants }
        }
    };
    let hash = quote! {
        #[inline]
        #[allow(unused_variables)]
        fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) {
            #variant
            match self { #(#hashes)* }
        }
    };
    let mut output = implement(quote!(::core::cmp::PartialEq), eq);
    output.extend(implement(quote!(::core::cmp::Eq), TokenStream::new()));
    output.extend(implement(quote!(::core::hash::Hash), hash));
    Ok(output)
}
