//! Finding the statements of one file, once its directives have been followed.

use std::collections::HashSet;
use std::ops::Range;

use super::branches::{Branches, State};
use super::expand::Expander;
use super::macros::{Macro, Macros};
use super::project::Project;
use super::readings::{self, Reading};
use super::statement::{self, MOST_QUALIFIERS, is_keyword};
use super::surroundings::{Place, Surroundings};
use super::unit::Stretch;
use crate::commands::asm::sites::{Sites, Skip};
use crate::commands::asm::statement::{Origin, Scope, Statement};
use crate::commands::asm::text::budget::Budget;
use crate::commands::asm::text::groups::tree_length;
use crate::commands::asm::text::token::{Kind, Token, place_of};
use crate::files::walk::{has_extension, is_standard_input};

pub struct Scan<'a, 's> {
    pub project: &'s Project<'s>,
    pub file: usize,
    pub code: &'s [Token<'s>],
    pub stretches: &'a [Stretch<'s>],
    pub macros: &'a Macros<'s>,
    pub branches: &'a Branches,
}

/// The word `asm`, or a macro that may lead to it.
struct Start<'s> {
    word: &'s Token<'s>,
    state: State,
    time: usize,
    place: Place,
    is_in_macro: bool,
}

impl<'s> Scan<'_, 's> {
    pub fn run(&self, sites: &mut Sites) {
        let mut budget = Budget::for_file(self.project.sources[self.file].text());
        let mut surroundings = Surroundings::default();
        sites.add_quoted(self.code);
        for (number, stretch) in self.stretches.iter().enumerate() {
            let Stretch { state, time, .. } = *stretch;
            for at in stretch.tokens.clone() {
                if !state.is_live {
                    add_dropped(&self.code[at..], sites);
                    continue;
                }
                let place = surroundings.place();
                if let Some(first) = self.start_of_use(at, place, stretch) {
                    let start =
                        Start { word: &self.code[first], state, time, place, is_in_macro: false };
                    self.read(&start, sites, &mut budget, |reading, budget| {
                        self.gather(number, first, reading, budget)
                    });
                }
                surroundings.pass(self.code, at);
            }
            if let Some(definition) = stretch.definition {
                self.read_body(definition, stretch, sites, &mut budget);
            }
        }
    }

    /// Where the tokens start that may expand to a statement, if the one at this position is among them.
    fn start_of_use(&self, at: usize, place: Place, stretch: &Stretch<'_>) -> Option<usize> {
        let word = &self.code[at];
        (word.kind == Kind::Word && self.project.makers.contains(&*word.text)).then_some(())?;
        // In `FOR_EACH_TYPE(DEFINE_LOAD)`, the other macro gives it its arguments.
        let is_passed = self.code.get(at + 1).is_some_and(|next| next.is(",") || next.is(")"));
        let is_macro =
            |at: &usize| self.macros.history(&self.code[*at].text, stretch.time).next().is_some();
        let callee = place.bracket.and_then(|bracket| bracket.checked_sub(1));
        let callee = callee.filter(|at| is_passed && stretch.tokens.contains(at) && is_macro(at));
        callee.or((is_keyword(word) || is_macro(&at)).then_some(at))
    }

    /// A statement in a macro is checked there if no parameter has a part in its text, so also if it has no use.
    fn read_body(
        &self,
        definition: &'s Macro<'s>,
        stretch: &Stretch<'s>,
        sites: &mut Sites,
        budget: &mut Budget,
    ) {
        for (at, word) in definition.body.iter().enumerate().filter(|(_, word)| is_keyword(word)) {
            let rest = &definition.body[at..];
            if !stretch.state.is_live {
                add_dropped(rest, sites);
                continue;
            }
            let Some(open) = statement::opening(rest) else { continue };
            let state = State { is_built: false, ..stretch.state };
            let start = Start {
                word,
                state,
                time: stretch.time,
                place: Place::default(),
                is_in_macro: true,
            };
            self.read(&start, sites, budget, |_, budget| {
                budget.spend(1)?;
                let tokens = &rest[..open + tree_length(&rest[open..])];
                let opaque = |token: &Token<'s>| Token {
                    kind: definition.parameter(token).map_or(token.kind, |_| Kind::Unknown),
                    ..token.clone()
                };
                Ok(tokens.iter().map(opaque).collect())
            });
        }
    }

    /// A word with the qualifiers and the parentheses that follow it, from the branches that a reading takes.
    fn gather(
        &self,
        stretch: usize,
        first: usize,
        reading: &mut Reading<'_, 's>,
        budget: &mut Budget,
    ) -> Result<Vec<Token<'s>>, Skip> {
        let (mut tokens, mut depth) = (Vec::new(), 0);
        for (later, Stretch { tokens: range, state, .. }) in
            self.stretches[stretch..].iter().enumerate()
        {
            budget.spend(1)?;
            if later > 0 && (range.is_empty() || !reading.includes(*state)) {
                continue;
            }
            for token in &self.code[range.start.max(first)..range.end] {
                budget.spend(1)?;
                let is_another = !tokens.is_empty() && self.project.makers.contains(&*token.text);
                let is_qualifier =
                    token.kind == Kind::Word && tokens.len() <= MOST_QUALIFIERS && !is_another;
                if depth == 0 && !is_qualifier && !token.is("(") {
                    return Ok(tokens);
                }
                depth += i32::from(token.is("(")) - i32::from(token.is(")"));
                tokens.push(token.clone());
                if depth == 0 && token.is(")") {
                    return Ok(tokens);
                }
            }
        }
        if depth == 0 { Ok(tokens) } else { Err(Skip::Unclosed) }
    }

    fn read(
        &self,
        start: &Start<'s>,
        sites: &mut Sites,
        budget: &mut Budget,
        gather: impl Fn(&mut Reading<'_, 's>, &mut Budget) -> Result<Vec<Token<'s>>, Skip>,
    ) {
        let (mut read, mut unread) = (HashSet::new(), Vec::new());
        readings::for_each(self.macros, self.branches, start.state, |reading| {
            let is_built = reading.is_build && !start.place.is_dispatched;
            let found = gather(reading, budget).and_then(|tokens| {
                let extent = place_of(&tokens);
                sites.extents.push(extent.clone());
                let mut meaning = |name: &str| reading.meaning(name, start.time);
                let tokens = Expander::new(&mut meaning, budget, Some(self.file)).expand(tokens)?;
                Ok((extent, statement::all(&tokens, budget)?))
            });
            let (extent, found) = match found {
                Ok(found) => found,
                Err(skip) => {
                    sites.add(start.word.place.clone(), Err(skip));
                    return skip != Skip::Limit;
                }
            };
            for (keyword, statement) in found {
                match statement {
                    Ok(statement) => {
                        read.insert(keyword.start);
                        if !is_built && self.is_repeated(&statement, start) {
                            continue;
                        }
                        let statement = self.placed(statement, start, &keyword, &extent);
                        let is_alternative = reading.has_forked();
                        sites.add(keyword, Ok(Statement { is_built, is_alternative, ..statement }));
                    }
                    Err(skip) => unread.push((keyword, skip)),
                }
            }
            true
        });
        // It counts at the macro's use, since another use may be readable.
        for (_, skip) in unread.into_iter().filter(|(keyword, _)| !read.contains(&keyword.start)) {
            sites.add(start.word.place.clone(), Err(skip));
        }
    }

    /// Whether it is no more than a macro of another file, whose faults are told once, where it is defined.
    fn is_repeated(&self, statement: &Statement, start: &Start<'_>) -> bool {
        let mut defined = self.project.defined.borrow_mut();
        if start.is_in_macro {
            defined.insert(statement.text.clone());
            return false;
        }
        let mut places = statement
            .pieces
            .iter()
            .map(|piece| &piece.place)
            .chain(statement.operands.iter().map(|each| &each.place));
        !is_keyword(start.word)
            && places.all(|place| *place == start.word.place)
            && defined.contains(&statement.text)
    }

    /// The statement with what its surroundings tell.
    fn placed(
        &self,
        statement: Statement,
        start: &Start<'_>,
        keyword: &Range<usize>,
        extent: &Range<usize>,
    ) -> Statement {
        let Place { is_in_function, is_on_device, .. } = start.place;
        let path = &self.project.sources[self.file].path;
        let is_cuda = has_extension(path, &["cu", "cuh"]) || is_standard_input(path);
        let is_expanded = !extent.contains(&keyword.start);
        Statement {
            origin: if is_on_device {
                Origin::Device
            } else if is_cuda && !is_in_function {
                Origin::Cuda
            } else {
                Origin::Unknown
            },
            scope: if is_in_function || !statement.operands.is_empty() {
                Scope::Body
            } else {
                Scope::Either
            },
            is_conditional: start.is_in_macro
                || !is_keyword(start.word)
                || start.state.branch.is_some(),
            expansion: is_expanded.then(|| start.word.place.clone()),
            ..statement
        }
    }
}

fn add_dropped(tokens: &[Token<'_>], sites: &mut Sites) {
    if statement::opening(tokens).is_some() {
        sites.add(tokens[0].place.clone(), Err(Skip::Dropped));
    }
}
