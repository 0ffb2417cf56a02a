//! Whether the types of written fields suit the notation. Only rustc knows those types, so these are assertions.

use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::fields::Field;
use super::table::Table;
use crate::model::usual_words::is_flag;
use crate::model::{Kind, Source};
use crate::notation::{Item, Piece, Shape, Word};

impl Table<'_> {
    pub(super) fn check_written_types(&mut self) {
        if !self.fields.are_written {
            return;
        }
        for (modifier, field) in self.model.modifiers.iter().zip(&self.fields.modifiers) {
            if let Kind::Set(set) = modifier.kind
                && self.model.sets[set].source == Source::Written
                && is_flag(&self.model.sets[set].name)
            {
                self.check_flag(&self.model.sets[set].name, field);
            }
        }
        for piece in self.notation.lines.iter().flat_map(|line| &line.pieces) {
            if let Some(number) = piece.name().and_then(|label| self.model.operand(label)) {
                self.check_shape(piece, number);
            }
        }
    }

    fn check_flag(&mut self, word: &Word, field: &Field) {
        let Some(ty) = &field.ty else { return };
        let (name, type_name) = (&field.name, field.type_name());
        let message = format!(
            "`{word}` is a flag, and no value of `{type_name}`; write `{name}: bool`, or `{word}: {type_name};` in the notation if it is a set"
        );
        let modifier = self.context.through(ty, "Modifier");
        let holds = quote!(__p::unknown_word(&[#modifier::WORDS], &[#word]).is_none());
        self.assertions
            .push(quote_spanned!(name.span()=> ::core::assert!(#holds, "{}", #message);));
    }

    fn check_shape(&mut self, piece: &Piece, number: usize) {
        let (label, field) = (&self.model.operands[number].label, &self.fields.operands[number]);
        let Some(ty) = &field.ty else { return };
        let facts = self.notation.facts_of(label);
        let always = || facts.clone().filter(|fact| fact.when.is_none());
        let is_always = |keywords: &[&str]| always().any(|fact| fact.keyword(keywords).is_some());
        let is_typed =
            always().flat_map(|fact| &fact.items).any(|item| matches!(item, Item::Types(_)));
        let may_be_vector = facts.clone().any(|fact| {
            fact.keyword(&["packed"]).is_some()
                || fact.items.iter().any(|item| matches!(item, Item::Lengths(_)))
        });
        let (kinds, what, repair) = match piece.shape {
            Shape::Address => (quote!(ADDRESS), "an address", "`Address`"),
            Shape::List => (quote!(LIST), "a list", "`List`"),
            Shape::Value if is_always(&["braced"]) => {
                (quote!(VECTOR), "a vector in braces", "`Vector`")
            }
            Shape::Value if is_always(&["const"]) => {
                (quote!(CONSTANT | VECTOR), "a constant", "`Expr` or an integer")
            }
            Shape::Value
                if is_always(&["reg", "write", "modify", "label", "targets", "callee"]) =>
            {
                (quote!(NAME | VECTOR), "a name", "`Name`")
            }
            Shape::Value if is_typed && !may_be_vector => {
                (quote!(NAME | CONSTANT), "one value", "`Operand`")
            }
            Shape::Value => (quote!(NAME | CONSTANT | VECTOR), "a value", "`Operand`"),
        };
        let (name, type_name) = (&field.name, field.type_name());
        let message = format!(
            "the notation makes `{label}` {what}, which `{type_name}` cannot hold; give the field `{name}` the type {repair}"
        );
        let operand = self.context.through(ty, "OperandType");
        let holds = quote!(#operand::__KINDS & { use __p::kinds::*; #kinds } != 0);
        self.assertions.push(quote_spanned!(ty.span()=> ::core::assert!(#holds, "{}", #message);));
    }
}
