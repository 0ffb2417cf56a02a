//! The names that are assigned just once, and so have a known value.

use std::collections::HashMap;

use crate::commands::asm::text::budget::DEEPEST;
use crate::commands::asm::text::groups::{split, tree_length};
use crate::commands::asm::text::token::{Kind, Token};

/// The module, or a function or a class in it.
#[derive(Default)]
struct Scope<'s> {
    outer: Option<usize>,
    /// What each of its own names is assigned, or `None` if that is not certain.
    names: HashMap<&'s str, Option<&'s [Token<'s>]>>,
}

pub struct Scopes<'s> {
    all: Vec<Scope<'s>>,
    /// Where each logical line starts in the file, and its scope.
    lines: Vec<(usize, usize)>,
}

impl<'s> Scopes<'s> {
    pub fn of(mut tokens: &'s [Token<'s>], source: &str) -> Self {
        let mut scopes = Self { all: vec![Scope::default()], lines: Vec::new() };
        // The scopes that are open, each with the indentation of its `def`.
        let mut open: Vec<(usize, usize)> = Vec::new();
        while let Some(first) = tokens.first() {
            let mut length = tree_length(tokens);
            while tokens.get(length).is_some_and(|next| !next.starts_line) {
                length += tree_length(&tokens[length..]);
            }
            let indentation = source[..first.place.start]
                .bytes()
                .rev()
                .take_while(|byte| b" \t".contains(byte))
                .count();
            while open.pop_if(|(_, outer)| *outer >= indentation).is_some() {}
            let mut scope = open.last().map_or(0, |(scope, _)| *scope);
            let line = &tokens[..length];
            if line.iter().take(2).any(|token| token.is("def") || token.is("class")) {
                scopes.all.push(Scope { outer: Some(scope), ..Scope::default() });
                scope = scopes.all.len() - 1;
                open.push((scope, indentation));
                scopes.forget(scope, line);
            } else {
                split(line, ";").for_each(|statement| scopes.follow(scope, statement));
            }
            scopes.lines.push((first.place.start, scope));
            tokens = &tokens[length..];
        }
        scopes
    }

    /// The expression that a name stands for at this offset of the file.
    pub fn value(&self, name: &str, offset: usize) -> Option<&'s [Token<'s>]> {
        let line =
            self.lines[..self.lines.partition_point(|(start, _)| *start <= offset)].last()?;
        let around = std::iter::successors(Some(line.1), |scope| self.all[*scope].outer);
        *around.take(DEEPEST).find_map(|scope| self.all[scope].names.get(name))?
    }

    fn follow(&mut self, scope: usize, statement: &'s [Token<'s>]) {
        let Some(first) = statement.first() else { return };
        let sides = Vec::from_iter(split(statement, "="));
        match (&*first.text, &sides[..]) {
            ("global" | "nonlocal", _) => {
                let around = std::iter::successors(Some(scope), |scope| self.all[*scope].outer);
                Vec::from_iter(around.take(DEEPEST))
                    .into_iter()
                    .for_each(|scope| self.forget(scope, statement));
            }
            ("import" | "from" | "del" | "case", [_]) => self.forget(scope, statement),
            (name, [target, value])
                if first.kind == Kind::Word
                    && target.get(1).is_none_or(|colon| colon.is(":"))
                    && !matches!(name, "else" | "try" | "finally" | "except") =>
            {
                self.all[scope]
                    .names
                    .entry(name)
                    .and_modify(|known| *known = None)
                    .or_insert(Some(value));
            }
            (_, [targets @ .., _]) => targets.iter().for_each(|target| self.forget(scope, target)),
            _ => {}
        }
        // Loops, comprehensions, lambdas, `as` and `:=` bind names too.
        let mut is_target = false;
        for (at, token) in statement.iter().enumerate() {
            is_target = matches!(&*token.text, "for" | "lambda" | "as")
                || is_target && !token.is("in") && !token.is(":");
            if is_target || statement.get(at + 1).is_some_and(|next| next.is(":=")) {
                self.forget(scope, &statement[at..=at]);
            }
        }
    }

    fn forget(&mut self, scope: usize, tokens: &'s [Token<'s>]) {
        let words = tokens.iter().filter(|token| token.kind == Kind::Word);
        self.all[scope].names.extend(words.map(|word| (&*word.text, None)));
    }
}
