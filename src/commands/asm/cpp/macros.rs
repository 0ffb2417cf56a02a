//! A macro, and all that a name has been defined as.

use std::collections::HashMap;

use super::branches::State;
use crate::commands::asm::text::groups::{inside, split};
use crate::commands::asm::text::token::{Kind, Token};

/// How many of a name's last definitions count.
const MOST_DEFINITIONS: usize = 64;

pub struct Macro<'s> {
    pub name: Token<'s>,
    /// The position of each parameter, if it takes arguments.
    pub parameters: Option<HashMap<String, usize>>,
    /// The parameter that takes all further arguments.
    pub variadic: Option<usize>,
    pub body: Vec<Token<'s>>,
    /// The position of its file among the sources.
    pub file: usize,
}

impl<'s> Macro<'s> {
    /// Reads what follows `#define`.
    pub fn read(tokens: &[Token<'s>], file: usize) -> Option<Self> {
        let (name, mut body) = tokens.split_first().filter(|(name, _)| name.kind == Kind::Word)?;
        let (mut parameters, mut variadic) = (None, None);
        if body.first().is_some_and(|open| open.is("(") && !open.follows_blank) {
            let (list, names) = (inside(body)?, parameters.insert(HashMap::new()));
            for (position, parameter) in
                split(list, ",").filter(|each| !each.is_empty()).enumerate()
            {
                let name = if parameter[0].is("...") { "__VA_ARGS__" } else { &parameter[0].text };
                names.insert(name.to_owned(), position);
                variadic = parameter.iter().any(|token| token.is("...")).then_some(position);
            }
            body = &body[list.len() + 2..];
        }
        Some(Self { name: name.clone(), parameters, variadic, body: body.to_vec(), file })
    }

    pub fn parameter(&self, token: &Token<'_>) -> Option<usize> {
        self.parameters.as_ref().filter(|_| token.kind == Kind::Word)?.get(&*token.text).copied()
    }
}

/// A `#define`, or without a macro an `#undef`.
#[derive(Clone, Copy)]
pub struct Definition<'s> {
    pub meaning: Option<&'s Macro<'s>>,
    pub state: State,
    time: usize,
}

#[derive(Default)]
pub struct Macros<'s> {
    by_name: HashMap<&'s str, Vec<Definition<'s>>>,
    /// How many definitions there have been.
    pub time: usize,
}

impl<'s> Macros<'s> {
    pub fn define(&mut self, name: &'s str, meaning: Option<&'s Macro<'s>>, state: State) {
        self.by_name.entry(name).or_default().push(Definition { meaning, state, time: self.time });
        self.time += 1;
    }

    /// The definitions before this time, latest first.
    pub fn history(&self, name: &str, time: usize) -> impl Iterator<Item = &Definition<'s>> {
        let all = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        all[..all.partition_point(|each| each.time < time)].iter().rev().take(MOST_DEFINITIONS)
    }

    /// What the name means to the compiler, with just the flags that were given.
    pub fn in_build(&self, name: &str, time: usize) -> Option<&'s Macro<'s>> {
        self.history(name, time).find(|each| each.state.is_built)?.meaning
    }

    /// A number that changes whenever the name is defined.
    pub fn version(&self, name: &str) -> usize {
        self.by_name.get(name).map_or(0, Vec::len)
    }
}
