//! The macros that check a template, and expand to the code that fills it.

use proc_macro2::TokenStream;
use ptx_instructions::__private::Filling;
use ptx_instructions::template::{Hole, Shape, Template};
use ptx_instructions::{Code, Diagnostic, InstructionSet, Span, Spanned};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, LitStr, Path, Token, parse_quote};

use crate::fault::refuse;
use crate::filling::Filler;
use crate::holes::{Kind, Part, parts};
use crate::unseen_set::{Open, UnseenSet};

pub struct Call {
    set: Option<Path>,
    library: Path,
    text: LitStr,
    arguments: Vec<(Ident, Expr)>,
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
                        "the options are `set` and `crate`; values for holes come after the text",
                    ));
                }
            }
        }
        let (text, mut arguments) = (input.parse()?, Vec::new());
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            if !input.peek2(Token![=]) {
                return Err(input.error(
                    "each argument has a name; write `#x` in the text, and `x = value` here",
                ));
            }
            let (name, _, value) =
                (Ident::parse_any(input)?, input.parse::<Token![=]>()?, input.parse()?);
            arguments.push((name, value));
        }
        Ok(Self { set, library, text, arguments })
    }
}

impl Call {
    /// `own_set` is the path of `I` in the macros of a vendor.
    pub fn expand<I: InstructionSet>(
        &self,
        shape: Shape,
        own_set: Option<&str>,
    ) -> syn::Result<TokenStream> {
        let (text, span, library) = (&self.text.value(), self.text.span(), &self.library);
        let parts = match parts(text) {
            Ok(parts) => parts,
            Err(fault) => {
                return refuse(vec![fault], text, None, span).map(|()| TokenStream::new());
            }
        };
        let (mut assertions, checked) = (Vec::new(), Checked { text, parts: &parts, shape });
        let fillings = match (&self.set, own_set) {
            (Some(set), Some(own)) => {
                return Err(syn::Error::new_spanned(
                    set,
                    format!("this macro is for the set `{own}`; remove `set`"),
                ));
            }
            (Some(set), None) => {
                let (faults, fillings) = checked.in_unseen_set();
                assertions = UnseenSet { set, library, text, file: None, span }.assertions(faults);
                fillings
            }
            (None, _) => {
                let (faults, fillings) = checked.in_set::<I>(false);
                let faults =
                    faults.into_iter().map(|fault| checked.with_advice(fault, own_set.is_none()));
                refuse(faults.collect(), text, None, span)?;
                fillings.unwrap_or_default()
            }
        };
        let mut filler = Filler { text, span, library, fillings: fillings.into_iter() };
        let (arguments, steps) =
            (filler.arguments(&self.arguments, &parts)?, filler.steps(&parts)?);
        let set = match (&self.set, own_set) {
            (Some(set), _) => set.clone(),
            (None, Some(own)) => syn::parse_str(own)?,
            (None, None) => parse_quote!(#library::Instruction),
        };
        let finish = match shape {
            Shape::Instruction if text.trim_start().starts_with('@') => quote!(guarded),
            Shape::Instruction => quote!(instruction),
            Shape::Statements => quote!(statements),
            Shape::Function => quote!(function),
            Shape::Items => quote!(items),
            _ => quote!(module),
        };
        let out = Filler::out();
        Ok(quote! {
            #(#assertions)*
            let mut #out = #library::__private::Quoted::default();
            #arguments
            #steps
            #out.#finish::<#set>()
        })
    }
}

struct Checked<'a> {
    text: &'a str,
    parts: &'a [Part<'a>],
    shape: Shape,
}

impl Checked<'_> {
    /// The faults of the fixed text, and unless it has a syntax error, what each hole takes.
    fn in_set<I: InstructionSet>(
        &self,
        refuses_unknown: bool,
    ) -> (Vec<Diagnostic>, Option<Vec<Filling>>) {
        let judge = |spells_out_lists| {
            let mut template = Template::new(self.shape);
            if refuses_unknown {
                template.__refuse_unknown();
            }
            self.add(&mut template, self.parts, spells_out_lists);
            template.__fillings::<I>()
        };
        // One round of `#(...),*` shows what its holes take, but not whether the list has a legal length.
        let verdict = judge(true).and_then(|(faults, fillings)| {
            Ok((if has_comma_repetition(self.parts) { judge(false)?.0 } else { faults }, fillings))
        });
        verdict
            .map_or_else(|error| (vec![error], None), |(faults, fillings)| (faults, Some(fillings)))
    }

    /// A vendor's syntax or its forms may give a hole any meaning.
    fn in_unseen_set(&self) -> (Vec<Diagnostic>, Vec<Filling>) {
        let (faults, fillings) = self.in_set::<Open>(true);
        let widened = |filling| if filling == Filling::Value { Filling::Operand } else { filling };
        (faults, fillings.into_iter().flatten().map(widened).collect())
    }

    fn add(&self, template: &mut Template, parts: &[Part<'_>], spells_out_lists: bool) {
        for Part { place, kind } in parts {
            let (text, span) = (&self.text[place.clone()], Span::new(place.clone()));
            match kind {
                Kind::Text => _ = template.text(text, span),
                Kind::Variable(hole, _) | Kind::List(hole, ..) => {
                    _ = template.hole(*hole, text, span)
                }
                Kind::Repetition(body, separator) if spells_out_lists || separator.is_empty() => {
                    self.add(template, body, spells_out_lists)
                }
                Kind::Repetition(..) => _ = template.hole(Hole::List, text, span),
            }
        }
    }

    /// The fault with the likely cause in Rust, if there is one.
    fn with_advice(&self, fault: Diagnostic, may_lack_set: bool) -> Diagnostic {
        let from_fault = &self.text[fault.span().range().start.min(self.text.len())..];
        let path = from_fault
            .split(|c: char| !c.is_alphanumeric() && !"_#.".contains(c))
            .next()
            .unwrap_or_default();
        if let Some((variable, field)) =
            path.strip_prefix('#').and_then(|path| path.split_once('.'))
        {
            return fault.with_help(format!("a hole names one variable; for a field, write `#{field}` and pass `{field} = {variable}.{field}` after the text"));
        }
        if may_lack_set && fault.kind() == Code::UnknownOpcode && fault.help().is_none() {
            return fault
                .with_help("for a vendor's instruction, write `set = YourSet,` before the text");
        }
        fault
    }
}

fn has_comma_repetition(parts: &[Part<'_>]) -> bool {
    parts.iter().any(|part| matches!(&part.kind, Kind::Repetition(body, separator) if !separator.is_empty() || has_comma_repetition(body)))
}
