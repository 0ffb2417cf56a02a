//! The macros that a file defines, and what their calls expand to.

use std::collections::{HashMap, HashSet};

use super::matcher::{Bindings, Matcher, Repetition};
use crate::commands::asm::language::Language;
use crate::commands::asm::sites::Skip;
use crate::commands::asm::text::budget::{Budget, DEEPEST, Exhausted};
use crate::commands::asm::text::groups::{enclosed, inside, split, starts_with, tree_length};
use crate::commands::asm::text::integer;
use crate::commands::asm::text::literal::{Letter, letters, text};
use crate::commands::asm::text::token::{Kind, Token, spelled};

type Tokens<'s> = Vec<Token<'s>>;

/// The rules of each macro, by its name. A name may be defined again, so they are in the order of the file.
#[derive(Default)]
pub struct Macros<'s>(HashMap<&'s str, Vec<&'s [Token<'s>]>>);

/// The name and the rules, if the tokens start with a definition.
pub fn definition<'t, 's>(tokens: &'t [Token<'s>]) -> Option<(&'t Token<'s>, &'t [Token<'s>])> {
    starts_with(tokens, &["macro_rules", "!"]).then_some(())?;
    let (name, rest) = tokens[2..].split_first()?;
    let group = &rest[..tree_length(rest)];
    Some((name, enclosed(group).or(group.get(1..))?))
}

impl<'s> Macros<'s> {
    pub fn of(mut tokens: &'s [Token<'s>]) -> Self {
        let mut macros = Self::default();
        while !tokens.is_empty() {
            let found = definition(tokens);
            if let Some((name, rules)) = found {
                macros.0.entry(&name.text).or_default().push(rules);
            }
            tokens = &tokens[1 + found.map_or(0, |(_, rules)| rules.len())..];
        }
        macros
    }

    /// The macros that may lead to a call of one of these.
    pub fn leading_to(&self, names: &[&'s str]) -> HashSet<&'s str> {
        let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
        for (name, definitions) in &self.0 {
            let pairs = definitions.iter().flat_map(|rules| rules.windows(2));
            for call in pairs.filter(|pair| pair[1].is("!")) {
                users.entry(&call[0].text).or_default().push(name);
            }
        }
        let (mut found, mut pending) = (HashSet::new(), names.to_vec());
        while let Some(name) = pending.pop() {
            let users = users.remove(name).unwrap_or_default();
            found.extend(&users);
            pending.extend(users);
        }
        found
    }

    /// The body of the first rule that matches. `offset` is the place of the outermost call in the file.
    pub fn expand(
        &self,
        name: &str,
        input: &[Token<'s>],
        offset: usize,
        budget: &mut Budget,
    ) -> Result<Tokens<'s>, Skip> {
        let definitions = self.0.get(name).ok_or(Skip::Text)?;
        let earlier = definitions
            .partition_point(|rules| rules.first().is_none_or(|first| first.place.start < offset));
        let rules = definitions[earlier.saturating_sub(1)];
        budget.spend(rules.len())?;
        for rule in split(rules, ";") {
            let Some(pattern) = inside(rule) else { continue };
            let Some(body) = rule.get(pattern.len() + 4..).and_then(enclosed) else { continue };
            if let Some(bindings) = Matcher(budget).all(pattern, input)? {
                let mut tokens = Vec::new();
                transcribe(body, &mut vec![&bindings], &mut tokens, budget)?;
                return Ok(pasted(&tokens));
            }
        }
        Err(Skip::Text)
    }

    /// The value of a literal, or of a macro that gives one.
    pub fn string(
        &self,
        tokens: &[Token<'s>],
        offset: usize,
        budget: &mut Budget,
        depth: usize,
    ) -> Result<Vec<Letter>, Skip> {
        if depth > DEEPEST {
            return Err(Skip::Limit);
        }
        budget.spend_on(tokens)?;
        let in_path =
            |token: &&Token<'_>| token.kind == Kind::Word || token.is(":") || token.is("$");
        let (path, rest) = tokens.split_at(tokens.iter().take_while(in_path).count());
        let call = path
            .last()
            .filter(|_| starts_with(rest, &["!"]))
            .and_then(|name| Some((name, enclosed(&rest[1..])?)));
        let all_letters = |tokens: &[Token<'_>]| {
            tokens.iter().flat_map(|token| letters(token, Language::Rust)).collect()
        };
        match (call, tokens) {
            (Some((name, input)), _)
                if name.is("stringify") && !input.iter().any(may_be_replaced) =>
            {
                Ok(all_letters(&spelled(input)))
            }
            (Some((name, input)), _) if name.is("concat") => {
                let mut all = Vec::new();
                for part in split(input, ",").filter(|part| !part.is_empty()) {
                    all.extend(self.string(part, offset, budget, depth + 1)?);
                }
                Ok(all)
            }
            (Some((name, input)), _) if !input.iter().any(|token| token.is("$")) => {
                let body = self.expand(&name.text, input, offset, budget)?;
                self.string(&body, offset, budget, depth + 1)
            }
            (None, [literal]) if literal.is_string() => Ok(all_letters(tokens)),
            (None, [number]) if depth > 0 => {
                let value = integer::literal(number, Language::Rust).ok_or(Skip::Text)?;
                Ok(all_letters(&[number.made(Kind::Spelled, value.to_string())]))
            }
            _ => Err(Skip::Text),
        }
    }
}

/// Whether a macro around it, such as `paste!` or `seq!`, may put something else in its place.
fn may_be_replaced(token: &Token<'_>) -> bool {
    matches!(&*token.text, "$" | "#" | "~" | "<") || token.looks_like_macro()
}

/// `scopes` has the bindings of the rule, and of the present round of each repetition around the body.
fn transcribe<'b, 't, 's>(
    mut body: &[Token<'s>],
    scopes: &mut Vec<&'b Bindings<'t, 's>>,
    out: &mut Tokens<'s>,
    budget: &mut Budget,
) -> Result<(), Exhausted> {
    budget.spend_on(body)?;
    while let Some(first) = body.first() {
        let name = body.get(1).filter(|_| first.is("$")).map(|name| &*name.text);
        let fragment =
            name.and_then(|name| scopes.iter().rev().find_map(|scope| scope.fragments.get(name)));
        if let Some(repetition) = Repetition::at(body) {
            repeat(&repetition, scopes, out, budget)?;
            body = &body[repetition.length..];
        } else if let Some(fragment) = fragment {
            budget.spend_on(fragment)?;
            out.extend(
                fragment
                    .first()
                    .map(|token| Token { follows_blank: first.follows_blank, ..token.clone() }),
            );
            out.extend(fragment.iter().skip(1).cloned());
            body = &body[2..];
        } else {
            out.push(first.clone());
            body = &body[1..];
        }
    }
    Ok(())
}

/// All the repetitions of the pattern whose variables this one uses go round together.
fn repeat<'b, 't, 's>(
    repetition: &Repetition<'_, 's>,
    scopes: &mut Vec<&'b Bindings<'t, 's>>,
    out: &mut Tokens<'s>,
    budget: &mut Budget,
) -> Result<(), Exhausted> {
    let used: HashSet<&str> = variables(repetition.body).collect();
    let (mut drivers, mut seen) = (Vec::new(), HashSet::new());
    for scope in scopes.iter().rev() {
        budget.spend(1 + scope.fragments.len())?;
        seen.extend(scope.fragments.keys().copied());
        for (pattern, rounds) in &scope.repetitions {
            budget.spend(1 + pattern.len())?;
            // One that is going round already has given its variables to an inner scope.
            if variables(pattern).any(|name| used.contains(name))
                && !variables(pattern).any(|name| seen.contains(name))
            {
                drivers.push(rounds);
            }
            seen.extend(variables(pattern));
        }
    }
    let outer = scopes.len();
    for round in 0..drivers.iter().map(|rounds| rounds.len()).min().unwrap_or(0) {
        if round > 0 {
            out.extend_from_slice(repetition.separator);
        }
        scopes.extend(drivers.iter().map(|rounds| &rounds[round]));
        if scopes.len() > DEEPEST {
            return Err(Exhausted);
        }
        transcribe(repetition.body, scopes, out, budget)?;
        scopes.truncate(outer);
    }
    Ok(())
}

fn variables<'t>(tokens: &'t [Token<'_>]) -> impl Iterator<Item = &'t str> {
    tokens
        .windows(2)
        .filter(|pair| pair[0].is("$") && pair[1].kind == Kind::Word)
        .map(|pair| &*pair[1].text)
}

/// The tokens with one word for each `[<a b>]` of the crate `paste`.
fn pasted<'s>(mut rest: &[Token<'s>]) -> Tokens<'s> {
    let mut done = Vec::new();
    while let Some(first) = rest.first() {
        let is_part =
            |token: &&Token<'_>| matches!(token.kind, Kind::Word | Kind::Number | Kind::String);
        let inner = if starts_with(rest, &["[", "<"]) { &rest[2..] } else { &[] };
        let (parts, after) = inner.split_at(inner.iter().take_while(is_part).count());
        if starts_with(after, &[">", "]"]) {
            let word: String =
                parts.iter().map(|part| text(&letters(part, Language::Rust))).collect();
            done.push(first.made(Kind::Word, word));
            rest = &after[2..];
        } else {
            done.push(first.clone());
            rest = &rest[1..];
        }
    }
    done
}
