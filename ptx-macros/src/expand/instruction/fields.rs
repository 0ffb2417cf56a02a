//! The Rust fields of a declared struct: generated, or written and checked against the notation.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Error, FieldsNamed, GenericArgument, PathArguments, Result, Type};

use crate::arguments::combined;
use crate::expand::context::Context;
use crate::expand::tokens::ident;
use crate::model::names::{camel_case, misspelling_of};
use crate::model::{Kind, Model, Source, Written};
use crate::notation::{self, Shape, Word};

pub(crate) struct Field {
    pub(crate) name: Ident,
    /// The type inside any `Option`. `None` for a flag.
    pub(crate) ty: Option<TokenStream>,
    /// Whether it is an `Option`.
    pub(crate) optional: bool,
    pub(crate) doc: String,
}

/// The fields in the order of the tables.
#[derive(Default)]
pub(crate) struct Fields {
    pub(crate) modifiers: Vec<Field>,
    pub(crate) operands: Vec<Field>,
    /// The enums to generate, each with its set.
    pub(crate) enums: Vec<(Ident, usize)>,
    pub(crate) are_written: bool,
    /// The written fields that are no part of the syntax.
    pub(crate) skipped: Vec<Ident>,
    /// Whether it has a hidden field for the modifiers that vendors add. Only a struct whose fields are generated,
    /// and which no other crate can write as a literal, has room for that.
    pub(crate) takes_additions: bool,
}

impl Field {
    pub(crate) fn full_type(&self) -> TokenStream {
        match &self.ty {
            None => quote!(bool),
            Some(ty) if self.optional => quote!(::core::option::Option<#ty>),
            Some(ty) => ty.clone(),
        }
    }

    /// The type inside any `Option`, without its path.
    pub(crate) fn type_name(&self) -> String {
        self.ty.as_ref().map_or_else(|| "bool".to_owned(), last_name)
    }

    /// The declaration as a user would write it.
    fn suggestion(&self) -> String {
        let ty = self.type_name();
        if self.optional {
            format!("{}: Option<{ty}>", self.name)
        } else {
            format!("{}: {ty}", self.name)
        }
    }

    /// Takes the name and the type of the written field, if they suit.
    fn adopt(&mut self, written: &syn::Field) -> Result<()> {
        let inner = argument_of(&written.ty, "Option");
        let ty = inner.unwrap_or(&written.ty);
        let fault = match &self.ty {
            None if is_bool(ty) && inner.is_none() => None,
            None => Some("is a flag"),
            Some(_) if is_bool(ty) => Some("holds more than a flag"),
            Some(_) if self.optional && inner.is_none() => Some("can be absent"),
            Some(_) if !self.optional && inner.is_some() => Some("is never absent"),
            Some(_) => None,
        };
        if self.ty.is_some() && !is_bool(ty) {
            self.ty = Some(ty.to_token_stream());
        }
        self.name = written.ident.clone().unwrap_or_else(|| self.name.clone());
        match fault {
            Some(fault) => Err(Error::new_spanned(
                &written.ty,
                format!("{} {fault}; write `{}`", self.doc, self.suggestion()),
            )),
            None => Ok(()),
        }
    }
}

impl Fields {
    pub(crate) fn generated(
        context: &Context,
        owner: &Ident,
        model: &Model,
    ) -> notation::Result<Self> {
        let root = &context.root;
        let mut fields = Self::default();
        for modifier in &model.modifiers {
            let (ty, doc) = match &modifier.kind {
                Kind::Flag(word, _) => (None, format!("`{word}`")),
                Kind::Set(number) => {
                    let set = &model.sets[*number];
                    let ty = match &set.source {
                        Source::Path(path) => context.path(path)?,
                        Source::Shared(name) => {
                            let name = ident(name);
                            quote!(#root::#name)
                        }
                        Source::Written => quote!(Modifier),
                        Source::Generated(name) => {
                            let name = format_ident!("{}{}", owner.unraw(), camel_case(name));
                            if !fields.enums.iter().any(|(known, _)| *known == name) {
                                fields.enums.push((name.clone(), *number));
                            }
                            name.into_token_stream()
                        }
                    };
                    (Some(ty), format!("`{}`", set.name))
                }
            };
            let optional = ty.is_some() && !modifier.required;
            fields.modifiers.push(Field { name: ident(&modifier.name), ty, optional, doc });
        }
        for operand in &model.operands {
            let ty = match operand.shape {
                Shape::Value => quote!(#root::Operand),
                Shape::Address => quote!(#root::Address),
                Shape::List => quote!(#root::List),
            };
            let doc = format!("the operand `{}`", operand.label);
            fields.operands.push(Field {
                name: ident(&operand.name),
                ty: Some(ty),
                optional: !operand.required,
                doc,
            });
        }
        Ok(fields)
    }

    /// Replaces the generated fields by the written ones, and reports every mismatch.
    pub(crate) fn adopt(&mut self, written: &FieldsNamed) -> Result<()> {
        let mut errors = Vec::new();
        let mut spare: Vec<(Written, &syn::Field)> = describe(written)
            .into_iter()
            .zip(written.named.iter().filter(|field| !is_skipped(field)))
            .filter(|(field, _)| field.name != "span")
            .collect();
        self.skipped = written
            .named
            .iter()
            .filter(|field| is_skipped(field))
            .flat_map(|field| field.ident.clone())
            .collect();
        let span = written.named.iter().find(|field| is_span(field));
        if let Some(span) = span.filter(|span| {
            last_segment(&span.ty).is_none_or(|last| !last.ident.to_string().ends_with("Span"))
        }) {
            errors.push(Error::new_spanned(
                &span.ty,
                "`span` holds the place of the instruction; write `span: Span`",
            ));
        }
        let mut missing = Vec::new();
        for field in self.modifiers.iter_mut().chain(&mut self.operands) {
            match spare.iter().position(|(written, _)| written.is(&field.name.unraw().to_string()))
            {
                Some(position) => errors.extend(field.adopt(spare.remove(position).1).err()),
                None => missing.push(&*field),
            }
        }
        for (Written { name, .. }, field) in spare {
            let names: Vec<String> = missing.iter().map(|field| field.name.to_string()).collect();
            let guess = misspelling_of(&name, names.iter().map(String::as_str))
                .or((names.len() == 1).then(|| names[0].as_str()));
            let advice = match guess {
                Some(guess) => format!("did you mean `{guess}`?"),
                None => "mark it `#[ptx(skip)]`, or add a modifier or an operand of this name that can vary"
                    .to_owned(),
            };
            missing.retain(|field| guess.is_none_or(|guess| field.name != guess));
            errors.push(Error::new_spanned(
                &field.ident,
                format!("nothing in the notation fills the field `{name}`; {advice}"),
            ));
        }
        for field in missing {
            let message = format!("no field holds {}; add `{}`", field.doc, field.suggestion());
            errors.push(Error::new(written.brace_token.span.join(), message));
        }
        // A written field keeps a generated enum only by naming it.
        let types: Vec<String> =
            self.modifiers.iter().flat_map(|field| &field.ty).map(ToString::to_string).collect();
        self.enums.retain(|(name, _)| types.contains(&name.to_string()));
        self.are_written = true;
        combined(errors)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Field> + Clone {
        self.modifiers.iter().chain(&self.operands)
    }
}

impl Context {
    /// A Rust path from the notation. rustc's errors about it point at the string.
    pub(crate) fn path(&self, text: &Word) -> notation::Result<TokenStream> {
        let path = syn::LitStr::new(text, self.arguments.span()).parse::<syn::Path>();
        path.map(ToTokens::into_token_stream)
            .map_err(|_| text.mistake(format!("expected a Rust path, found `{text}`")))
    }
}

pub(crate) fn describe(fields: &FieldsNamed) -> Vec<Written> {
    let name =
        |field: &syn::Field| field.ident.iter().map(|name| name.unraw().to_string()).collect();
    fields
        .named
        .iter()
        .filter(|field| !is_skipped(field))
        .map(|field| Written { name: name(field), is_bool: is_bool(&field.ty) })
        .collect()
}

/// The last word of a path.
pub(crate) fn last_name(path: &TokenStream) -> String {
    path.to_string().rsplit([' ', ':']).next().unwrap_or_default().to_owned()
}

fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    match ty {
        Type::Path(ty) => ty.path.segments.last(),
        // A type that came through a `macro_rules!` fragment.
        Type::Group(group) => last_segment(&group.elem),
        _ => None,
    }
}

/// Whether it has `#[ptx(skip)]`.
pub(crate) fn is_skipped(field: &syn::Field) -> bool {
    field.attrs.iter().any(is_skip)
}

/// The field as rustc is to see it.
pub(crate) fn without_skip(field: &syn::Field) -> syn::Field {
    let mut field = field.clone();
    field.attrs.retain(|attribute| !is_skip(attribute));
    field
}

fn is_skip(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("ptx")
        && attribute.parse_args::<Ident>().is_ok_and(|word| word == "skip")
}

pub(crate) fn is_span(field: &syn::Field) -> bool {
    field.ident.as_ref().is_some_and(|name| name == "span")
}

fn is_bool(ty: &Type) -> bool {
    last_segment(argument_of(ty, "Option").unwrap_or(ty))
        .is_some_and(|segment| segment.ident == "bool")
}

/// The `T` of `Wrapper<T>`.
pub(crate) fn argument_of<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let segment = last_segment(ty).filter(|segment| segment.ident == wrapper)?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else {
        return None;
    };
    match arguments.args.first()? {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    }
}
