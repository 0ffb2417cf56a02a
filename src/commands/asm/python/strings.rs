//! The value of an expression that makes a string of literals alone.

use super::scopes::Scopes;
use crate::commands::asm::language::Language;
use crate::commands::asm::placeholders::run_end;
use crate::commands::asm::sites::Skip;
use crate::commands::asm::text::budget::{Budget, DEEPEST};
use crate::commands::asm::text::groups::{enclosed, split};
use crate::commands::asm::text::integer;
use crate::commands::asm::text::literal::{Letter, letters, place, prefix, text};
use crate::commands::asm::text::token::{Kind, Token};

/// The functions that leave a string the same PTX.
const WRAPPERS: [&str; 2] = ["constexpr", "dedent"];

pub struct Strings<'s> {
    pub scopes: Scopes<'s>,
    pub budget: Budget,
}

type Value = Result<Vec<Letter>, Skip>;

impl<'s> Strings<'s> {
    /// Takes literals, f-strings, `+`, `*` by a number, and names that are assigned once.
    pub fn value(&mut self, tokens: &[Token<'s>], depth: usize) -> Value {
        if depth > DEEPEST {
            return Err(Skip::Text);
        }
        self.budget.spend_on(tokens)?;
        let mut all = Vec::new();
        for term in split(tokens, "+") {
            let (mut count, mut strings) = (1_usize, Vec::new());
            for factor in split(term, "*") {
                match self.number(factor) {
                    Some(number) => count = count.saturating_mul(number.try_into().unwrap_or(0)),
                    None => strings.push(factor),
                }
            }
            let [string] = strings[..] else { return Err(Skip::Text) };
            let once = self.atom(string, depth)?;
            let length = once.len().saturating_mul(count);
            self.budget.spend(length)?;
            all.extend(once.into_iter().cycle().take(length));
        }
        Ok(all)
    }

    fn number(&self, tokens: &[Token<'s>]) -> Option<i64> {
        let [token] = tokens else { return None };
        match self.scopes.value(&token.text, token.place.start) {
            Some([literal]) => integer::literal(literal, Language::Python),
            _ => integer::literal(token, Language::Python),
        }
    }

    fn atom(&mut self, tokens: &[Token<'s>], depth: usize) -> Value {
        let (callee, group) = tokens.split_at(
            tokens.iter().take_while(|token| token.kind == Kind::Word || token.is(".")).count(),
        );
        if !tokens.is_empty() && tokens.iter().all(Token::is_string) {
            let parts = tokens.iter().map(|literal| self.literal(literal, depth));
            return Ok(parts.collect::<Result<Vec<_>, _>>()?.concat());
        }
        let inner = match tokens {
            [name] => self.scopes.value(&name.text, name.place.start),
            _ if callee.last().is_some_and(|name| !WRAPPERS.contains(&&*name.text)) => None,
            _ => enclosed(group).filter(|_| group[0].is("(")),
        };
        self.value(inner.ok_or(Skip::Text)?, depth + 1)
    }

    fn literal(&mut self, literal: &Token<'s>, depth: usize) -> Value {
        let all = letters(literal, Language::Python);
        if !prefix(&literal.text).contains(['f', 'F']) {
            return Ok(all);
        }
        let (mut done, mut rest) = (Vec::new(), &all[..]);
        while let Some(first @ Letter { value, .. }) = rest.first() {
            let mut length = 1;
            if !matches!(value, '{' | '}') {
                done.push(first.clone());
            } else if rest.get(1).is_some_and(|second| second.value == *value) {
                length = 2;
                done.push(Letter { value: *value, place: place(&rest[..2]) });
            } else {
                length = run_end(rest, 1, |c| c != '}') + 1;
                let field = rest.get(..length).ok_or(Skip::Text)?;
                let name =
                    [literal.made(Kind::Word, text(&field[1..length - 1]).trim().to_owned())];
                match self.number(&name) {
                    Some(number) => done.extend(
                        number
                            .to_string()
                            .chars()
                            .map(|value| Letter { value, place: place(field) }),
                    ),
                    None => done.extend(self.value(&name, depth + 1)?),
                }
            }
            rest = &rest[length..];
        }
        Ok(done)
    }
}
