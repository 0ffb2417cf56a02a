//! The conditions under which a place of the text is compiled.

use std::collections::HashMap;

use super::expand::Expander;
use super::macros::{Macro, Macros};
use crate::commands::asm::text::budget::{Budget, DEEPEST};
use crate::commands::asm::text::integer::{Words, evaluate};
use crate::commands::asm::text::token::{Kind, Token};

/// The bytes that the macros of one condition may stand for. Beyond them it can go either way.
const LONGEST_CONDITION: usize = 1 << 14;

#[derive(Clone, Copy)]
pub struct State {
    /// The innermost branch of a condition that can go either way.
    pub branch: Option<usize>,
    /// Whether some build can get here.
    pub is_live: bool,
    /// Whether the build for `--arch` does, in which a macro that nothing defines is undefined.
    pub is_built: bool,
}

/// A condition, by a number that all of the same spelling share, and which way it goes.
pub type Assumption = (usize, bool);

#[derive(Default)]
pub struct Branches {
    /// What each assumes, and the one around it.
    all: Vec<(Assumption, Option<usize>)>,
    numbers: HashMap<(String, usize), usize>,
}

impl Branches {
    /// The states in which a condition holds, and in which it does not.
    pub fn split<'s>(
        &mut self,
        outer: State,
        condition: &[Token<'s>],
        macros: &Macros<'s>,
    ) -> [State; 2] {
        if !outer.is_live {
            return [outer; 2];
        }
        let certain = truth(condition, &|name| {
            let last = macros.history(name, macros.time).next()?;
            let is_around = |branch| self.around(outer.branch).any(|each| each == branch);
            last.state.branch.is_none_or(is_around).then_some(last.meaning)
        });
        if let Some(truth) = certain {
            return [truth, !truth].map(|holds| State {
                is_live: holds,
                is_built: outer.is_built && holds,
                ..outer
            });
        }
        let in_build = |name: &str| Some(macros.in_build(name, macros.time));
        let built = outer.is_built.then(|| truth(condition, &in_build)).flatten();
        let (number, is_negated) = self.number(condition, macros);
        [true, false].map(|holds| State {
            is_built: built == Some(holds),
            ..self.within(outer, (number, holds != is_negated))
        })
    }

    /// The state under a condition that nothing else tests.
    pub fn uncertain(&mut self, outer: State) -> State {
        self.within(outer, (usize::MAX, true))
    }

    fn within(&mut self, outer: State, assumption: Assumption) -> State {
        self.all.push((assumption, outer.branch));
        State { branch: Some(self.all.len() - 1), ..outer }
    }

    /// What holds in a branch, innermost first.
    pub fn assumptions(&self, branch: Option<usize>) -> impl Iterator<Item = Assumption> {
        self.around(branch).map(|each| self.all[each].0)
    }

    fn around(&self, branch: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(branch, |each| self.all[*each].1).take(DEEPEST)
    }

    /// `#ifdef A` and `#if !defined(A)` get one number, unless `A` was defined in between.
    fn number(&mut self, condition: &[Token<'_>], macros: &Macros<'_>) -> (usize, bool) {
        let all = Vec::from_iter(condition.iter().map(|token| &*token.text));
        let bare = Vec::from_iter(all.iter().copied().filter(|word| !matches!(*word, "(" | ")")));
        let (words, is_negated) = match &bare[..] {
            ["!", rest @ ..] if matches!(rest, [_] | ["defined", _]) => (rest, true),
            [_] | ["defined", _] => (&bare[..], false),
            _ => (&all[..], false),
        };
        let version = words.iter().map(|word| macros.version(word)).sum();
        let next = self.numbers.len();
        (*self.numbers.entry((words.join(" "), version)).or_insert(next), is_negated)
    }
}

/// For a name: `None` if nothing is known, and else its macro if it has one.
type Lookup<'a, 's> = &'a dyn Fn(&str) -> Option<Option<&'s Macro<'s>>>;

fn truth<'s>(condition: &[Token<'s>], lookup: Lookup<'_, 's>) -> Option<bool> {
    let (mut tokens, mut is_operand) = (condition.to_vec(), false);
    for token in tokens.iter_mut().filter(|token| token.kind == Kind::Word) {
        token.is_final = std::mem::replace(&mut is_operand, token.is("defined"));
    }
    let (mut meaning, mut budget) =
        (|name: &str| lookup(name).flatten(), Budget::new(LONGEST_CONDITION));
    let tokens = Expander::new(&mut meaning, &mut budget, None).expand(tokens).ok()?;
    evaluate(&tokens, &Unexpanded(lookup), i64::MAX).map(|value| value != 0)
}

struct Unexpanded<'a, 's>(Lookup<'a, 's>);

impl Words for Unexpanded<'_, '_> {
    fn value(&self, word: &str) -> Option<i64> {
        self.0(word).map(|_| 0)
    }

    fn is_defined(&self, word: &str) -> Option<bool> {
        self.0(word).map(|meaning| meaning.is_some())
    }
}
