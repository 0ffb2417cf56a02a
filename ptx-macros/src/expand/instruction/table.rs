//! The constant table of a declaration: its fields and lines.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::fields::{Field, Fields, last_name};
use crate::expand::context::Context;
use crate::expand::tokens::{ident, index, option};
use crate::model::names::{camel_case, listed};
use crate::model::{Kind, Model, Modifier, Set, Slot};
use crate::notation::{Fact, Holds, Line, Mistake, Notation, Piece, Result, Shape, Word};

pub(crate) struct Table<'a> {
    pub(crate) context: &'a Context,
    pub(crate) model: &'a Model,
    pub(crate) fields: &'a Fields,
    pub(crate) notation: &'a Notation,
    mistakes: Vec<Mistake>,
    word_checks: Vec<WordCheck>,
    /// What else only rustc can check.
    pub(super) assertions: Vec<TokenStream>,
    /// The sets that selectors and conditions name.
    pub(crate) mentioned: Vec<Word>,
}

/// What only rustc can check: that each word is a value of one of the types.
struct WordCheck {
    /// The types as text, to compare.
    key: String,
    types: Vec<TokenStream>,
    words: Vec<String>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(
        context: &'a Context,
        model: &'a Model,
        fields: &'a Fields,
        notation: &'a Notation,
    ) -> Self {
        Self {
            context,
            model,
            fields,
            notation,
            mistakes: model.contradictions(notation),
            word_checks: Vec::new(),
            assertions: Vec::new(),
            mentioned: Vec::new(),
        }
    }

    pub(crate) fn check_word(&mut self, word: &str, types: Vec<TokenStream>) {
        let key = quote!(#(#types)*).to_string();
        match self.word_checks.iter_mut().find(|check| check.key == key) {
            Some(check) if check.words.iter().any(|known| known == word) => {}
            Some(check) => check.words.push(word.to_owned()),
            None => self.word_checks.push(WordCheck { key, types, words: vec![word.to_owned()] }),
        }
    }

    pub(crate) fn operand(&self, label: &Word) -> Result<usize> {
        self.model.operand(label).ok_or_else(|| {
            let known = listed(self.model.operands.iter().map(|operand| &operand.label));
            label.mistake(format!("no line has an operand `{label}`; expected {known}"))
        })
    }

    /// Defines `__TABLE`, and the checks that go with it.
    pub(crate) fn declaration(mut self, name: &Ident, reference: &str) -> syn::Result<TokenStream> {
        let notation = self.notation;
        let (root, name, examples) = (&self.context.root, name.to_string(), &notation.examples);
        let (modifiers, operands) = (self.modifier_fields(), self.operand_fields());
        let lines = notation.lines.iter().zip(&self.model.heads);
        let lines = self.each(lines, |table, (line, (slots, name))| table.line(line, slots, *name));
        let facts = self.each(&notation.facts, Self::fact);
        let rules = self.each(&notation.rules, |table, rule| table.rule(rule.line, &rule.value));
        let gates = self.each(&notation.gates, |table, gate| table.gate(gate.line, &gate.value));
        let effects = self.each(&notation.effects, Self::effects);
        let differences = self.each(&notation.differences, Self::difference);
        self.context.arguments.refuse(std::mem::take(&mut self.mistakes))?;
        let words = self.context.vendor_words(&notation.words);
        let reference = self.context.with_groups_spelt_out(reference, notation.gate_options());
        let flow = ident(&camel_case(notation.flow.as_ref().map_or("next", |flow| &flow.kind)));
        let falls_through = notation.flow.as_ref().is_none_or(|flow| flow.falls_through());
        let takes_additions = self.fields.takes_additions;
        self.check_written_types();
        let mut pieces = notation.lines.iter().flat_map(|line| &line.pieces);
        let may_access = pieces.any(|piece| matches!(piece.shape, Shape::Address))
            || notation.facts.iter().any(Fact::has_access);
        let (checks, warnings) = (self.checks(), self.warnings());
        Ok(quote! {
            static __TABLE: __p::Declaration = __p::Declaration {
                name: #name,
                module: ::core::module_path!(),
                vendor_words: #words,
                notation: #reference,
                examples: &[#(#examples),*],
                modifiers: &[#(#modifiers),*],
                operands: &[#(#operands),*],
                lines: &[#(#lines),*],
                facts: &[#(#facts),*],
                rules: &[#(#rules),*],
                gates: &[#(#gates),*],
                effects: &[#(#effects),*],
                differences: &[#(#differences),*],
                flow: #root::Flow::#flow,
                falls_through: #falls_through,
                may_access: #may_access,
                takes_additions: #takes_additions,
                extended: __p::None,
            };
            #checks
            #warnings
        })
    }

    /// The entries of the statements that have no mistake.
    fn each<T>(
        &mut self,
        statements: impl IntoIterator<Item = T>,
        entry: impl Fn(&mut Self, T) -> Result<TokenStream>,
    ) -> Vec<TokenStream> {
        let mut entries = Vec::new();
        for statement in statements {
            match entry(self, statement) {
                Ok(entry) => entries.push(entry),
                // One statement may stand for several facts or rules.
                Err(mistake) if self.mistakes.contains(&mistake) => {}
                Err(mistake) => self.mistakes.push(mistake),
            }
        }
        entries
    }

    fn modifier_fields(&mut self) -> Vec<TokenStream> {
        let (root, model, fields) = (&self.context.root, self.model, self.fields);
        let entry = |(modifier, field): (&Modifier, &Field)| {
            let (name, required, flag) =
                (&modifier.name, modifier.required, matches!(modifier.kind, Kind::Flag(..)));
            let listed = model.words(modifier).unwrap_or_default();
            let words = match &field.ty {
                Some(ty) => {
                    if !fields.enums.iter().any(|(generated, _)| *generated == ty.to_string()) {
                        listed.iter().for_each(|word| self.check_word(word, vec![ty.clone()]));
                    }
                    quote!(<#ty as #root::Modifier>::WORDS)
                }
                None => quote!(&[#(#listed),*]),
            };
            let ty = field.type_name();
            quote!(__p::ModifierField { name: #name, ty: #ty, words: #words, flag: #flag, required: #required })
        };
        model.modifiers.iter().zip(&fields.modifiers).map(entry).collect()
    }

    fn operand_fields(&self) -> Vec<TokenStream> {
        let entries = self.model.operands.iter().zip(&self.fields.operands).map(|(operand, field)| {
            let (name, label, required, ty) = (&operand.name, &operand.label, operand.required, &field.ty);
            let written = ty.as_ref().filter(|_| self.fields.are_written).map(|ty| self.context.through(ty, "OperandType"));
            let filter = written.map_or_else(|| quote!(__p::None), |ty| quote!(#ty::__FILTER));
            let ty = field.type_name();
            quote!(__p::OperandField { name: #name, ty: #ty, label: #label, required: #required, filter: #filter })
        });
        entries.collect()
    }

    fn line(&mut self, line: &Line, slots: &[Slot], name_length: usize) -> Result<TokenStream> {
        let slots = slots.iter().map(|Slot { field, words, group }| {
            let (field, group) = (option(field.map(index)), index(*group));
            quote!(__p::Slot { field: #field, words: &[#(#words),*], group: #group })
        });
        let mut pieces = Vec::new();
        let mut destination = !self.notation.flow.as_ref().is_some_and(|flow| flow.leaves());
        for (number, piece) in line.pieces.iter().enumerate() {
            let continues = number == 0
                || piece.piped
                || (piece.brace != 0 && piece.brace == line.pieces[number - 1].brace);
            destination &= continues && piece.bracket == 0 && piece.shape != Shape::Address;
            pieces.push(self.piece(piece, destination)?);
        }
        let mut operands = line.operands.clone();
        for (set, _) in line.pieces.iter().filter_map(|piece| piece.selector.as_ref()) {
            let values = self.model.expand(std::slice::from_ref(set));
            let values: Vec<&str> = values.iter().map(Word::as_str).collect();
            operands = operands.replace(set.as_str(), &values.join("|"));
        }
        let (text, name_length) = (&line.text, index(name_length));
        Ok(
            quote!(__p::Line { text: #text, operands: #operands, name_length: #name_length, slots: &[#(#slots),*], pieces: &[#(#pieces),*] }),
        )
    }

    fn piece(&mut self, piece: &Piece, destination: bool) -> Result<TokenStream> {
        let holds = match &piece.holds {
            Holds::Named(label) => {
                self.operand(label).map(index).map(|field| quote!(Field(#field)))?
            }
            Holds::Sink => quote!(Sink),
            Holds::Integer(value) => quote!(Integer(#value)),
        };
        let mut stated = Vec::new();
        match piece.shape {
            Shape::Value => {}
            Shape::Address => stated.push(quote!(shape: __p::Shape::Address)),
            Shape::List => stated.push(quote!(shape: __p::Shape::List)),
        }
        let numbers = [
            ("groups", piece.groups),
            ("bracket", piece.bracket.into()),
            ("brace", piece.brace.into()),
        ];
        for (name, number) in numbers.into_iter().filter(|(_, number)| *number != 0) {
            let (name, number) = (ident(name), index(number.into()));
            stated.push(quote!(#name: #number));
        }
        let flags = [
            ("piped", piece.piped),
            ("destination", destination),
            ("not", piece.not),
            ("minus", piece.minus),
            ("unified", piece.unified),
        ];
        let flags = flags.into_iter().filter(|(_, set)| *set).map(|(name, _)| ident(name));
        if let Some((set, required)) = &piece.selector {
            let Some(values) =
                self.model.set(set).and_then(|set| self.model.sets[set].values.as_ref())
            else {
                return Err(set.mistake(format!(
                    "the selector `{set}` names no set; define `{set} = {{ .b0, .b1 }};`"
                )));
            };
            let patterns = values.iter().map(|value| value.trim_start_matches('.'));
            stated.push(quote!(selectors: &[#(#patterns),*], needs_selector: #required));
            self.mentioned.push(set.clone());
        }
        Ok(
            quote!(__p::Piece { holds: __p::Holds::#holds, #(#stated,)* #(#flags: true,)* ..__p::Piece::PLAIN }),
        )
    }

    fn checks(&self) -> TokenStream {
        let (root, span) = (&self.context.root, self.context.arguments.span());
        let checks = self.word_checks.iter().map(|WordCheck { types, words, .. }| {
            let names = listed(types.iter().map(last_name));
            let messages = words.iter().map(|word| format!("`{word}` is not a value of {names}"));
            let known = quote!(&[#(<#types as #root::Modifier>::WORDS),*]);
            quote_spanned! {span=>
                if let __p::Some(index) = __p::unknown_word(#known, &[#(#words),*]) {
                    ::core::panic!("{}", [#(#messages),*][index])
                }
            }
        });
        let assertions = &self.assertions;
        quote!(const _: () = { #(#checks)* #(#assertions)* };)
    }

    /// A proc macro cannot warn on stable Rust, except by using something deprecated.
    fn warnings(&self) -> TokenStream {
        let is_used =
            |name: &Word| self.model.field_of_set(name).is_some() || self.mentioned.contains(name);
        let unused = self.model.sets.iter().filter(|set| !set.subset && !is_used(&set.name));
        let warnings = unused.map(|Set { name, .. }| {
            let note =
                format!("no line uses the set `{name}`; put `{name}` on a line, or remove the set");
            quote_spanned! {self.context.arguments.span()=>
                const _: () = {
                    #[deprecated(note = #note)]
                    const fn unused_set() {}
                    unused_set()
                };
            }
        });
        warnings.collect()
    }
}
