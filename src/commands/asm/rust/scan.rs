//! Finding the calls of one file, also those that its own macros make.

use std::collections::{HashMap, HashSet};

use super::lexer::tokens;
use super::macro_rules::{Macros, definition};
use super::statement::{self, MACROS};
use crate::commands::asm::sites::{Sites, Skip};
use crate::commands::asm::statement::{Origin, Statement};
use crate::commands::asm::text::budget::{Budget, DEEPEST};
use crate::commands::asm::text::groups::{enclosed, tree_length};
use crate::commands::asm::text::token::{Kind, Token, place_of};

pub fn has_statement(text: &str) -> bool {
    let tokens = tokens(text);
    let names = names(&tokens);
    tokens.windows(3).any(|three| is_call(three) && names.contains_key(&*three[0].text))
}

/// The macro that each name stands for: its own, and those that `use core::arch::asm as name` gives.
fn names<'t>(tokens: &'t [Token<'_>]) -> HashMap<&'t str, &'static str> {
    let mut names = HashMap::from(MACROS.map(|name| (name, name)));
    for three in tokens.windows(3).filter(|three| three[1].is("as")) {
        if let Some(original) = names.get(&*three[0].text).copied() {
            names.insert(&three[2].text, original);
        }
    }
    names
}

pub fn sites(text: &str) -> Sites {
    if !text.contains("asm") {
        return Sites::default();
    }
    let tokens = tokens(text);
    let macros = Macros::of(&tokens);
    let names = names(&tokens);
    let makers = macros.leading_to(&Vec::from_iter(names.keys().copied()));
    let mut scan =
        Scan { macros, names, makers, sites: Sites::default(), budget: Budget::for_file(text) };
    scan.sites.add_quoted(&tokens);
    scan.run(&tokens, Context::default());
    // Rust marks no function as one for the GPU, but a file that has PTX's registers is compiled for one.
    let statements =
        Vec::from_iter(scan.sites.all.values_mut().flat_map(|site| &mut site.statements));
    if statements.iter().any(|each| each.origin == Origin::Ptx)
        && !statements.iter().any(|each| each.origin != Origin::Ptx && each.has_foreign_operand)
    {
        statements.into_iter().for_each(|each| each.origin = each.origin.max(Origin::Device));
    }
    scan.sites
}

fn is_call(tokens: &[Token<'_>]) -> bool {
    matches!(tokens, [name, bang, open, ..] if name.kind == Kind::Word && bang.is("!") && open.kind == Kind::Open)
}

struct Scan<'s> {
    macros: Macros<'s>,
    /// For each name of a macro that takes asm, which one it is.
    names: HashMap<&'s str, &'static str>,
    /// The macros of the file that may lead to a statement.
    makers: HashSet<&'s str>,
    sites: Sites,
    budget: Budget,
}

#[derive(Clone, Copy, Default)]
struct Context<'t, 's> {
    /// The name in the outermost call that the tokens come from.
    call: Option<&'t Token<'s>>,
    is_in_definition: bool,
    depth: usize,
}

impl<'s> Scan<'s> {
    fn run(&mut self, mut rest: &[Token<'s>], context: Context<'_, 's>) {
        while let Some(name) = rest.first() {
            let mut length = 1;
            if !context.is_in_definition
                && let Some((_, rules)) = definition(rest)
            {
                self.run(rules, Context { is_in_definition: true, ..context });
                length += rules.len();
            } else if is_call(rest) && self.is_wanted(&name.text, context) {
                let call = &rest[..2 + tree_length(&rest[2..])];
                self.sites.extents.extend(context.call.is_none().then(|| place_of(call)));
                length = call.len();
                if let Err(skip) = self.read(name, &call[2..], context) {
                    // It counts at the macro's use, since another use may be readable.
                    self.sites.add(context.call.unwrap_or(name).place.clone(), Err(skip));
                }
            }
            rest = &rest[length..];
        }
    }

    fn is_wanted(&self, name: &str, context: Context<'_, '_>) -> bool {
        self.names.contains_key(name) || !context.is_in_definition && self.makers.contains(name)
    }

    fn read(
        &mut self,
        name: &Token<'s>,
        group: &[Token<'s>],
        context: Context<'_, 's>,
    ) -> Result<(), Skip> {
        let (input, outermost) =
            (enclosed(group).ok_or(Skip::Unclosed)?, context.call.unwrap_or(name));
        let offset = outermost.place.start;
        if let Some(&original) = self.names.get(&*name.text) {
            let string =
                |tokens: &[Token<'s>]| self.macros.string(tokens, offset, &mut self.budget, 0);
            let statement = Statement {
                is_built: !context.is_in_definition,
                is_conditional: context.is_in_definition || context.call.is_some(),
                expansion: context.call.map(|call| call.place.clone()),
                ..statement::read(original, input, string)?
            };
            self.sites.add(name.place.clone(), Ok(statement));
        } else if context.depth < DEEPEST {
            let body = self.macros.expand(&name.text, input, offset, &mut self.budget)?;
            self.run(&body, Context { call: Some(outermost), depth: context.depth + 1, ..context });
        } else {
            return Err(Skip::Limit);
        }
        Ok(())
    }
}
