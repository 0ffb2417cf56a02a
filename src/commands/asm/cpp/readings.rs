//! The ways in which the conditions that one statement depends on can go.

use std::collections::HashMap;

use super::branches::{Branches, State};
use super::macros::{Definition, Macro, Macros};

/// How many are tried for one statement.
const MOST_READINGS: usize = 16;

/// One way. It settles a condition when the statement first needs that, and keeps to it.
pub struct Reading<'a, 's> {
    macros: &'a Macros<'s>,
    branches: &'a Branches,
    /// Whether it is that of the build for `--arch`, which leaves no choice.
    pub is_build: bool,
    assumed: HashMap<usize, bool>,
    /// What it chooses at each fork, and among how many.
    choices: Vec<(usize, usize)>,
    forks: usize,
}

/// Gives `read` each reading of a place in this state, until it returns `false`.
pub fn for_each<'a, 's>(
    macros: &'a Macros<'s>,
    branches: &'a Branches,
    state: State,
    mut read: impl FnMut(&mut Reading<'a, 's>) -> bool,
) {
    let new = |is_build, choices| {
        let assumed = branches.assumptions(state.branch).collect();
        Reading { macros, branches, is_build, assumed, choices, forks: 0 }
    };
    if state.is_built && !read(&mut new(true, Vec::new())) {
        return;
    }
    let mut choices = Vec::new();
    for _ in 0..MOST_READINGS {
        let mut reading = new(false, choices);
        let goes_on = read(&mut reading);
        choices = reading.choices;
        while choices.pop_if(|(chosen, count)| *chosen + 1 == *count).is_some() {}
        match choices.last_mut() {
            Some((chosen, _)) if goes_on => *chosen += 1,
            _ => return,
        }
    }
}

impl<'s> Reading<'_, 's> {
    /// Whether there are others.
    pub fn has_forked(&self) -> bool {
        self.forks > 0
    }

    /// Whether text in this state is compiled.
    pub fn includes(&mut self, state: State) -> bool {
        if self.is_build {
            return state.is_built;
        }
        let assumptions = Vec::from_iter(self.branches.assumptions(state.branch));
        state.is_live
            && assumptions.into_iter().rev().all(|(condition, wanted)| {
                if !self.assumed.contains_key(&condition) {
                    let holds = self.choose(2) == 0;
                    self.assumed.insert(condition, holds == wanted);
                }
                self.assumed[&condition] == wanted
            })
    }

    /// A name that only some branches define is taken to be defined, since the code that uses it counts on that.
    pub fn meaning(&mut self, name: &str, time: usize) -> Option<&'s Macro<'s>> {
        if self.is_build {
            return self.macros.in_build(name, time);
        }
        let mut candidates: Vec<&Definition<'s>> = Vec::new();
        for definition in self.macros.history(name, time) {
            let branch = definition.state.branch;
            let is_replaced = candidates.last().is_some_and(|later| later.state.branch == branch);
            match self.holds(branch) {
                Some(false) => {}
                None if is_replaced => {}
                None => candidates.push(definition),
                Some(true) => {
                    candidates.push(definition);
                    break;
                }
            }
        }
        if candidates.len() < 2 {
            return candidates.first()?.meaning;
        }
        let chosen = self.choose(candidates.len());
        self.assumed.extend(self.branches.assumptions(candidates[chosen].state.branch));
        // An earlier definition holds only if no later one does, and of an `#if` and its `#else` one always does.
        for later in &candidates[..chosen] {
            let branch = later.state.branch;
            let open = self
                .branches
                .assumptions(branch)
                .find(|(each, _)| !self.assumed.contains_key(each));
            match (self.holds(branch), open) {
                (Some(true), _) => return later.meaning,
                (None, Some((condition, wanted))) => _ = self.assumed.insert(condition, !wanted),
                _ => {}
            }
        }
        candidates[chosen].meaning
    }

    fn holds(&self, branch: Option<usize>) -> Option<bool> {
        let mut answer = Some(true);
        for (condition, wanted) in self.branches.assumptions(branch) {
            match self.assumed.get(&condition) {
                Some(assumed) if *assumed != wanted => return Some(false),
                Some(_) => {}
                None => answer = None,
            }
        }
        answer
    }

    fn choose(&mut self, count: usize) -> usize {
        if self.forks == self.choices.len() {
            self.choices.push((0, count));
        }
        self.forks += 1;
        self.choices[self.forks - 1].0
    }
}
