//! The functions that take inline asm, and their arguments.

use std::collections::HashMap;

use super::lexer::tokens;
use super::placeholders::{add_constraints, expand_dollars, expand_roles};
use super::scopes::Scopes;
use super::strings::Strings;
use crate::commands::asm::sites::{Reading, Sites, Skip};
use crate::commands::asm::statement::{Dialect, Origin, Statement};
use crate::commands::asm::text::budget::Budget;
use crate::commands::asm::text::groups::{enclosed, split, tree_length};
use crate::commands::asm::text::token::{Kind, Token, place_of};

struct Function {
    names: &'static [&'static str],
    dialect: Dialect,
    /// The position of the text. The constraints follow it, if the function has any.
    text: usize,
    has_constraints: bool,
}

const FUNCTIONS: [Function; 3] = [
    Function {
        names: &["inline_asm_elementwise"],
        dialect: Dialect::Triton,
        text: 0,
        has_constraints: true,
    },
    Function {
        names: &["inline_asm", "InlineAsmOp"],
        dialect: Dialect::Mlir,
        text: 2,
        has_constraints: true,
    },
    Function {
        names: &["inline_ptx", "inline_ptx_hl"],
        dialect: Dialect::Mlir,
        text: 0,
        has_constraints: false,
    },
];

/// The positions of Triton's `is_pure` and `pack`.
const IS_PURE: usize = 4;
const PACK: usize = 5;

pub fn has_statement(text: &str) -> bool {
    let tokens = tokens(text);
    let aliases = aliases(&tokens);
    (0..tokens.len()).any(|at| function(&tokens, at, &aliases).is_some())
}

pub fn sites(text: &str) -> Sites {
    let mut sites = Sites::default();
    if !["asm", "Asm", "inline_ptx"].iter().any(|word| text.contains(word)) {
        return sites;
    }
    let tokens = tokens(text);
    let mut strings = Strings { scopes: Scopes::of(&tokens, text), budget: Budget::for_file(text) };
    sites.add_quoted(&tokens);
    let aliases = aliases(&tokens);
    for (at, name) in tokens.iter().enumerate() {
        let Some(function) = function(&tokens, at, &aliases) else { continue };
        let mut read = || {
            strings.budget.spend(1)?;
            let call = &tokens[at..=at + tree_length(&tokens[at + 1..])];
            strings.budget.spend_on(call)?;
            sites.extents.push(place_of(call));
            statement(
                function,
                &Arguments::of(enclosed(&call[1..]).ok_or(Skip::Unclosed)?),
                &mut strings,
            )
        };
        let reading = read();
        sites.add(name.place.clone(), reading);
    }
    sites
}

type Aliases<'t> = HashMap<&'t str, &'static Function>;

fn named(token: &Token<'_>) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.names.contains(&&*token.text))
}

/// The other names that `import f as name` and `name = module.f` give to the functions.
fn aliases<'t>(tokens: &'t [Token<'_>]) -> Aliases<'t> {
    let mut aliases = Aliases::new();
    for (at, token) in tokens.iter().enumerate() {
        let Some(function) = named(token) else { continue };
        let (mut before, after) = (&tokens[..at], &tokens[at + 1..]);
        if let [word, alias, ..] = after
            && word.is("as")
        {
            aliases.insert(&alias.text, function);
        } else if after.first().is_none_or(|next| next.starts_line || next.is(";")) {
            while let [rest @ .., module, dot] = before
                && dot.is(".")
                && named(module).is_none()
            {
                before = rest;
            }
            if let [.., alias, equals] = before
                && equals.is("=")
            {
                aliases.insert(&alias.text, function);
            }
        }
    }
    aliases
}

/// The one that is called at this position.
fn function(tokens: &[Token<'_>], at: usize, aliases: &Aliases<'_>) -> Option<&'static Function> {
    let is_defined =
        tokens[..at].last().is_some_and(|before| before.is("def") || before.is("class"));
    (tokens.get(at + 1)?.is("(") && !is_defined).then_some(())?;
    let is_method = tokens[..at].last().is_some_and(|before| before.is("."));
    named(&tokens[at]).or_else(|| aliases.get(&*tokens[at].text).copied().filter(|_| !is_method))
}

#[derive(Default)]
struct Arguments<'t, 's> {
    /// Those up to the first `*list`.
    positional: Vec<&'t [Token<'s>]>,
    named: Vec<(&'t str, &'t [Token<'s>])>,
    /// Whether a `*list` or a `**dict` may give more.
    has_more: bool,
}

impl<'t, 's> Arguments<'t, 's> {
    fn of(tokens: &'t [Token<'s>]) -> Self {
        let mut arguments = Self::default();
        for argument in split(tokens, ",") {
            match argument {
                [name, equals, value @ ..] if name.kind == Kind::Word && equals.is("=") => {
                    arguments.named.push((&name.text, value))
                }
                [star, ..] if star.is("*") => arguments.has_more = true,
                [_, ..] if !arguments.has_more => arguments.positional.push(argument),
                _ => {}
            }
        }
        arguments
    }

    fn get(&self, names: &[&str], position: Option<usize>) -> Option<&'t [Token<'s>]> {
        let named =
            self.named.iter().find(|(name, _)| names.contains(name)).map(|(_, value)| *value);
        named.or_else(|| self.positional.get(position?).copied())
    }
}

fn statement<'s>(
    function: &Function,
    arguments: &Arguments<'_, 's>,
    strings: &mut Strings<'s>,
) -> Reading {
    let text = arguments.get(&["asm", "asm_string", "asm_str", "ptx_code"], Some(function.text));
    let template = strings.value(text.ok_or(Skip::Text)?, 0)?;
    let mut statement = Statement {
        dialect: function.dialect,
        origin: Origin::Device,
        is_built: true,
        ..Statement::default()
    };
    if !function.has_constraints {
        (statement.is_volatile, statement.clobbers_memory) = (true, true);
        expand_roles(&mut statement, &template);
        return Ok(statement);
    }
    let constraints =
        arguments.get(&["constraints"], Some(function.text + 1)).ok_or(Skip::Operands)?;
    let constraints = strings
        .value(constraints, 0)
        .map_err(|skip| if skip == Skip::Limit { skip } else { Skip::Operands })?;
    add_constraints(&mut statement, &constraints);
    expand_dollars(&mut statement, &template);
    let is = |value: &[Token<'_>], word| matches!(value, [only] if only.is(word));
    statement.has_packed_operands = function.dialect == Dialect::Triton
        && arguments.get(&["pack"], Some(PACK)).is_some_and(|value| !is(value, "1"));
    statement.is_volatile = match function.dialect {
        Dialect::Triton => {
            !arguments.get(&["is_pure"], Some(IS_PURE)).is_some_and(|value| is(value, "True"))
        }
        _ => arguments
            .get(&["has_side_effects"], None)
            .map_or(arguments.has_more, |value| !is(value, "False")),
    };
    Ok(statement)
}
