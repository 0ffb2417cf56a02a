//! Replacing macros by their bodies.

use super::lexer;
use super::macros::Macro;
use super::statement::{MOST_QUALIFIERS, is_keyword};
use crate::commands::asm::text::budget::{Budget, DEEPEST, Exhausted};
use crate::commands::asm::text::groups::inside;
use crate::commands::asm::text::token::{Kind, Token, spelled};

type Tokens<'s> = Vec<Token<'s>>;

pub struct Expander<'a, 's> {
    meaning: &'a mut dyn FnMut(&str) -> Option<&'s Macro<'s>>,
    budget: &'a mut Budget,
    /// The file that places are in. What a macro of another file adds is shown at the macro's use.
    file: Option<usize>,
    /// The macros whose bodies are being read.
    active: Vec<&'s str>,
    depth: usize,
}

enum Pending<'s> {
    Token(Token<'s>),
    EndOfBody,
}

/// One use of a macro.
struct Call<'s> {
    definition: &'s Macro<'s>,
    name: Token<'s>,
    arguments: Vec<Tokens<'s>>,
}

impl<'a, 's> Expander<'a, 's> {
    pub fn new(
        meaning: &'a mut dyn FnMut(&str) -> Option<&'s Macro<'s>>,
        budget: &'a mut Budget,
        file: Option<usize>,
    ) -> Self {
        Self { meaning, budget, file, active: Vec::new(), depth: 0 }
    }

    pub fn expand(&mut self, tokens: Tokens<'s>) -> Result<Tokens<'s>, Exhausted> {
        self.budget.spend_on(&tokens)?;
        let mut done = Vec::with_capacity(tokens.len());
        // The next token is the last.
        let mut pending = Vec::from_iter(tokens.into_iter().rev().map(Pending::Token));
        while let Some(mut name) = self.next(&mut pending) {
            name.is_final |= name.kind != Kind::Word || self.active.contains(&&*name.text);
            let definition = if name.is_final { None } else { (self.meaning)(&name.text) };
            name.is_final |= definition.is_none();
            let is_used =
                |each: &&Macro<'_>| each.parameters.is_none() || opens_arguments(&pending);
            let Some(definition) = definition.filter(is_used) else {
                done.push(name);
                continue;
            };
            let arguments = self.arguments(definition, &mut pending);
            let body = self.substitute(&Call { definition, name, arguments }, &definition.body)?;
            if self.active.len() == DEEPEST {
                return Err(Exhausted);
            }
            self.active.push(&definition.name.text);
            pending.push(Pending::EndOfBody);
            pending.extend(body.into_iter().rev().map(Pending::Token));
        }
        Ok(done)
    }

    fn next(&mut self, pending: &mut Vec<Pending<'s>>) -> Option<Token<'s>> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOfBody => self.active.pop(),
            };
        }
    }

    fn arguments(
        &mut self,
        definition: &Macro<'s>,
        pending: &mut Vec<Pending<'s>>,
    ) -> Vec<Tokens<'s>> {
        if definition.parameters.is_none() {
            return Vec::new();
        }
        self.next(pending);
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        while let Some(token) = self.next(pending) {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            if depth < 0 {
                break;
            }
            if depth == 0 && token.is(",") && definition.variadic != Some(arguments.len()) {
                arguments.push(std::mem::take(&mut argument));
            } else {
                argument.push(token);
            }
        }
        arguments.push(argument);
        arguments
    }

    /// A part of a macro's body, with the arguments in place of the parameters.
    fn substitute(&mut self, call: &Call<'s>, body: &[Token<'s>]) -> Result<Tokens<'s>, Exhausted> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Exhausted);
        }
        let (mut done, mut rest) = (Tokens::new(), body);
        // Whether a `##` came last, and whether what stood before it was an empty argument.
        let (mut is_pasted, mut was_empty) = (false, true);
        while let Some(token) = rest.split_off_first() {
            if token.is("##") {
                is_pasted = true;
                continue;
            }
            let mut part = self.part(call, token, &mut rest, is_pasted)?;
            self.budget.spend_on(&part)?;
            if let Some(first) = part.first_mut() {
                first.follows_blank =
                    if done.is_empty() { call.name.follows_blank } else { token.follows_blank };
            }
            let is_empty = part.is_empty();
            match done.last_mut().filter(|_| is_pasted && !was_empty) {
                // GCC's `, ## __VA_ARGS__` drops the comma before no arguments, and pastes nothing.
                Some(last) if last.is(",") => _ = done.pop_if(|_| is_empty),
                Some(last) if !is_empty && !last.is_string() => {
                    *last = pasted(last, &part.remove(0));
                    self.budget.spend(last.text.len())?;
                }
                _ => {}
            }
            done.append(&mut part);
            was_empty = is_empty && (was_empty || !is_pasted);
            is_pasted = false;
        }
        self.depth -= 1;
        Ok(done)
    }

    /// What a token of a body stands for, together with those of `rest` that belong to it.
    fn part(
        &mut self,
        call: &Call<'s>,
        token: &Token<'s>,
        rest: &mut &[Token<'s>],
        is_pasted: bool,
    ) -> Result<Tokens<'s>, Exhausted> {
        let Call { definition, name, arguments } = call;
        let given = |position: usize| arguments.get(position).map_or(&[][..], Vec::as_slice);
        let argument = |token: &Token<'_>| definition.parameter(token).map(given);
        if token.is("#")
            && let Some(argument) = rest.first().and_then(argument)
        {
            *rest = &rest[1..];
            // An argument is expanded before it is spelled just so that a macro can stand there, which may be
            // one from a header that was not read.
            let is_unknown = argument.iter().any(|each| each.is_final && each.looks_like_macro());
            return Ok(match argument {
                [] => vec![name.made(Kind::Spelled, "")],
                _ if is_unknown => vec![name.made(Kind::Unknown, name.text.clone())],
                _ => spelled(argument),
            });
        }
        if token.is("__VA_OPT__")
            && let Some(inner) = inside(rest)
        {
            *rest = &rest[inner.len() + 2..];
            self.budget.spend_on(inner)?;
            let has_more = definition.variadic.is_some_and(|position| !given(position).is_empty());
            return self.substitute(call, if has_more { inner } else { &[] });
        }
        match argument(token) {
            Some(argument) if is_pasted || rest.first().is_some_and(|next| next.is("##")) => {
                Ok(argument.to_vec())
            }
            Some(argument) => self.expand(argument.to_vec()),
            None if self.file == Some(definition.file) && !renames_keyword(definition, token) => {
                Ok(vec![token.clone()])
            }
            None => Ok(vec![Token { place: name.place.clone(), is_exact: false, ..token.clone() }]),
        }
    }
}

/// After `#define asm asm volatile`, each statement is still at its own word `asm`.
fn renames_keyword(definition: &Macro<'_>, token: &Token<'_>) -> bool {
    is_keyword(token)
        && definition.body.len() <= 1 + MOST_QUALIFIERS
        && definition.body.iter().all(|each| each.kind == Kind::Word)
}

fn opens_arguments(pending: &[Pending<'_>]) -> bool {
    let next = pending.iter().rev().find(|each| !matches!(each, Pending::EndOfBody));
    matches!(next, Some(Pending::Token(token)) if token.is("("))
}

fn pasted<'s>(left: &Token<'s>, right: &Token<'s>) -> Token<'s> {
    let text = format!("{}{}", left.text, right.text);
    if left.kind == Kind::Unknown || right.kind == Kind::Unknown {
        return left.made(Kind::Unknown, text);
    }
    let kind = match lexer::next(&text) {
        (Some(kind), length) if length == text.len() => kind,
        _ => Kind::Other,
    };
    left.made(kind, text)
}
