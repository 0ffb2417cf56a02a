//! Derived syntax that evidently would not read back what it prints. The macro sees only one item, and only the
//! names of its types, so it reports what those prove.

use quote::ToTokens;
use syn::{Error, Type};

use super::sequence::{Part, Sequence};
use crate::expand::instruction::fields::argument_of;

const INTEGERS: [&str; 9] = ["u8", "u16", "i8", "i16", "u32", "u64", "i32", "i64", "Integer"];
const OPERATORS: [&str; 13] = ["+", "-", "*", "/", "<", ">", "<<", ">>", "&", "|", "^", "?", "=="];

#[derive(Clone, PartialEq)]
enum Atom {
    Text(String),
    /// The name of a type.
    Node(String),
}

impl Atom {
    /// Whether it reads every text of the other.
    fn covers(&self, other: &Self) -> bool {
        let (Self::Node(wide), Self::Node(narrow)) = (self, other) else {
            let is_keyword = matches!(other, Self::Text(text) if text.starts_with(|c: char| c.is_ascii_alphabetic()));
            let is_sign = matches!((self, other), (Self::Text(text), Self::Node(ty)) if text == "-" && is_signed(ty));
            return self == other
                || is_sign
                || (is_keyword
                    && matches!(self, Self::Node(ty) if ty == "Name" || ty == "Operand"));
        };
        let is_constant =
            INTEGERS.contains(&narrow.as_str()) || narrow == "Expr" || narrow == "Float";
        match wide.as_str() {
            "Operand" => {
                is_constant || ["Operand", "Name", "Address", "Vector"].contains(&narrow.as_str())
            }
            "Expr" => is_constant,
            _ if INTEGERS.contains(&wide.as_str()) => INTEGERS.contains(&narrow.as_str()),
            _ => wide == narrow,
        }
    }
}

fn is_signed(ty: &str) -> bool {
    ["i8", "i16", "i32", "i64", "Integer", "Float", "Expr", "Operand"].contains(&ty)
}

fn texts(text: &str) -> Vec<Atom> {
    text.split_whitespace().map(|word| Atom::Text(word.to_owned())).collect()
}

fn node(ty: &Type) -> Atom {
    match ["Option", "Vec", "Box"].iter().find_map(|wrapper| argument_of(ty, wrapper)) {
        Some(inner) => node(inner),
        None => Atom::Node(ty.to_token_stream().to_string()),
    }
}

fn starts(whole: &[Atom], start: &[Atom]) -> bool {
    start.len() <= whole.len() && start.iter().zip(whole).all(|(start, whole)| start.covers(whole))
}

impl Part<'_> {
    fn is_optional(&self) -> bool {
        argument_of(self.ty, "Option").is_some()
    }

    fn is_list(&self) -> bool {
        argument_of(argument_of(self.ty, "Option").unwrap_or(self.ty), "Vec").is_some()
    }

    /// Its text with one element.
    fn atoms(&self) -> Vec<Atom> {
        [texts(&self.options.before), vec![node(self.ty)], texts(&self.options.after)].concat()
    }

    /// Whether it would take the start of a later field for itself. It stops at a keyword of its own accord.
    fn swallows(&self, later: &Self) -> bool {
        let theirs = later.atoms();
        let takes = |own: &[Atom]| {
            (starts(&theirs, own) || (own.len() == 1 && theirs[0].covers(&own[0])))
                && matches!(own[0], Atom::Text(_)) == matches!(theirs[0], Atom::Text(_))
        };
        let further = [texts(&self.options.separator), vec![node(self.ty)]].concat();
        (self.may_be_blank() && takes(&self.atoms()))
            || (self.is_list()
                && self.options.after.is_empty()
                && (takes(&further) || takes(&[node(self.ty)])))
    }

    fn name(&self) -> String {
        self.member.to_token_stream().to_string()
    }
}

impl Sequence<'_> {
    /// A field and a later one whose text it would take, where the later is or is not required.
    fn swallowed(&self, is_required: bool) -> Option<Error> {
        self.fields.iter().enumerate().find_map(|(at, part)| {
            let later = &self.fields[at + 1..];
            let reached = later.iter().position(|each| !each.may_be_blank()).map_or(later, |last| &later[..=last]);
            let victim = reached.iter().find(|each| each.may_be_blank() != is_required && part.swallows(each))?;
            let message = format!(
                "the field `{}` would read the text of `{}`; set them apart with `#[parse(before = \"...\")]`, or make them one field",
                part.name(),
                victim.name()
            );
            Some(Error::new_spanned(victim.ty, message))
        })
    }

    /// Its texts with each choice of the fields that may be absent, for the first few of those.
    fn forms(&self) -> Vec<Vec<Atom>> {
        let mut forms = vec![texts(&self.options.before)];
        for part in &self.fields {
            let mut choices = vec![part.atoms()];
            choices.extend(
                part.is_list()
                    .then(|| [texts(&part.options.before), texts(&part.options.after)].concat()),
            );
            choices.extend(part.is_optional().then(Vec::new));
            let longer = forms
                .iter()
                .flat_map(|form| choices.iter().map(move |choice| [&form[..], choice].concat()));
            forms = longer.take(32).collect();
        }
        forms.iter_mut().for_each(|form| form.extend(texts(&self.options.after)));
        forms
    }

    fn operator_after_expression(&self) -> Option<Error> {
        self.fields.iter().enumerate().find_map(|(at, part)| {
            let Atom::Node(ty) = node(part.ty) else { return None };
            let next = self.fields.get(at + 1).map_or(&self.options.after, |next| &next.options.before);
            let next = if part.options.after.is_empty() { next } else { &part.options.after };
            let mut following = [next, &part.options.separator].into_iter().filter_map(|text| text.split_whitespace().next());
            let taken = following.find(|text| (["Expr", "Operand"].contains(&ty.as_str()) && OPERATORS.contains(text)) || (ty == "Operand" && *text == "["))?;
            Some(Error::new_spanned(part.ty, format!("`{ty}` would read the `{taken}` after it as its own; use a narrower type, such as `Name` or `u32`")))
        })
    }

    /// `1 -2` is one expression, and `x [y]` one operand.
    fn value_after_expression(&self) -> Option<Error> {
        self.fields.iter().enumerate().find_map(|(at, part)| {
            let Atom::Node(ty) = node(part.ty) else { return None };
            let joins = |next: &Part<'_>| matches!(node(next.ty), Atom::Node(next) if is_signed(&next) || (next == "Address" && ty == "Operand"));
            let next = self.fields.get(at + 1).filter(|next| part.options.after.is_empty() && next.options.before.is_empty());
            let is_joined = next.is_some_and(joins) || (part.is_list() && part.options.separator.is_empty());
            let message = format!("`{ty}` would read a negative value after it as a subtraction; set them apart, as with a comma");
            (is_joined && ["Expr", "Operand"].contains(&ty.as_str())).then(|| Error::new_spanned(part.ty, message))
        })
    }

    fn unreadable_text(&self) -> Option<Error> {
        let options = self.fields.iter().map(|part| &part.options).chain([&self.options]);
        let mut all = options.flat_map(|each| [&each.before, &each.after, &each.separator]);
        let text = all.find(|text| ["#", "//", "/*"].iter().any(|start| text.contains(start)))?;
        Some(Error::new_spanned(
            self.name,
            format!("in PTX, `{text}` starts a comment or a line marker; choose other tokens"),
        ))
    }

    fn blank_when_present(&self) -> Option<Error> {
        let is_bare =
            |part: &&Part<'_>| part.options.before.is_empty() && part.options.after.is_empty();
        let part =
            self.fields.iter().filter(is_bare).find(|part| part.is_optional() && part.is_list())?;
        Some(Error::new_spanned(
            part.ty,
            "an empty list and none would print alike; use a plain `Vec`, or give it a `before`",
        ))
    }
}

/// A field or a variant that could never be read.
pub(super) fn unreadable(sequences: &[Sequence<'_>]) -> Option<Error> {
    let shadowed = |(at, later): (usize, &Sequence<'_>)| {
        let forms = later.forms();
        let hides = |first: &&Sequence<'_>| {
            first.forms().iter().any(|start| forms.iter().any(|whole| starts(whole, start)))
        };
        let first = sequences[..at].iter().find(hides)?;
        let message = format!(
            "`{}` fits a text of this variant, and the first that fits wins; put `{}` before it, or give them different tokens",
            first.name, later.name
        );
        Some(Error::new_spanned(later.name, message))
    };
    sequences
        .iter()
        .find_map(|each| each.unreadable_text().or_else(|| each.swallowed(true)))
        .or_else(|| sequences.iter().enumerate().find_map(shadowed))
}

/// Two values that would print as the same text.
pub(super) fn printed_alike(sequences: &[Sequence<'_>]) -> Option<Error> {
    sequences.iter().find_map(|each| {
        each.swallowed(false)
            .or_else(|| each.operator_after_expression())
            .or_else(|| each.value_after_expression())
            .or_else(|| each.blank_when_present())
    })
}
