//! Following the directives of one file, and of all that it includes.

use std::collections::HashMap;
use std::ops::Range;

use super::branches::{Branches, State};
use super::directive::{Directive, Directives};
use super::macros::{Macro, Macros};
use super::project::Project;
use super::scan::Scan;
use crate::commands::asm::sites::Sites;

/// How deep includes nest, as in GCC. A file beyond that is read on its own.
const DEEPEST_INCLUDE: usize = 200;

/// How often a file without a guard is entered from one unit, and for how many of all its inclusions its statements
/// are read.
const MOST_INCLUSIONS: usize = 16;

/// What all units so far have made of a file.
#[derive(Default)]
pub struct Progress {
    pub sites: Sites,
    pub is_entered: bool,
    pub scans: usize,
    /// Whether one of those was in the build for `--arch`.
    is_built: bool,
    /// Whether it is included where the preprocessor never gets.
    is_dropped: bool,
}

/// The code between two directives, or the body of a macro.
pub struct Stretch<'s> {
    pub tokens: Range<usize>,
    /// The macro that the directive after it defines.
    pub definition: Option<&'s Macro<'s>>,
    pub state: State,
    /// The time of the [`Macros`] there.
    pub time: usize,
}

pub struct Unit<'a, 's> {
    project: &'s Project<'s>,
    progress: &'a mut [Progress],
    macros: Macros<'s>,
    branches: Branches,
    /// How often each file was entered, and whether ever in the build for `--arch`.
    entered: HashMap<usize, (usize, bool)>,
    /// The files that are being read, outermost first.
    open: Vec<usize>,
}

impl<'a, 's> Unit<'a, 's> {
    pub fn read(project: &'s Project<'s>, progress: &'a mut [Progress], file: usize) {
        let is_dropped = progress[file].is_dropped;
        let (macros, branches, entered, open) = Default::default();
        let mut unit = Self { project, progress, macros, branches, entered, open };
        let start = State { branch: None, is_live: true, is_built: project.predefined.is_some() };
        if let Some(predefined) = project.predefined {
            // What other architectures compile is checked too, so these macros settle nothing for good.
            let state = unit.branches.uncertain(start);
            unit.follow(predefined, state);
        }
        unit.follow(project.flags, start);
        let is_live = !is_dropped || project.sources[file].is_given;
        unit.enter(file, State { is_live, is_built: start.is_built && !is_dropped, ..start });
    }

    fn enter(&mut self, file: usize, state: State) {
        let (count, was_built) = self.entered.entry(file).or_default();
        let directives = &self.project.directives[file];
        let most = if directives.is_read_once { 1 } else { MOST_INCLUSIONS };
        let is_wanted = *count < most || state.is_built && !*was_built;
        if !is_wanted || self.open.len() == DEEPEST_INCLUDE || self.open.contains(&file) {
            return;
        }
        (*count, *was_built) = (*count + 1, *was_built || state.is_built);
        self.open.push(file);
        let stretches = self.follow(directives, state);
        self.open.pop();

        let progress = &mut self.progress[file];
        progress.is_entered = true;
        let is_wanted = progress.scans < MOST_INCLUSIONS || state.is_built && !progress.is_built;
        if is_wanted && let Some(code) = &self.project.code[file] {
            (progress.scans, progress.is_built) =
                (progress.scans + 1, progress.is_built || state.is_built);
            let (project, macros, branches) = (self.project, &self.macros, &self.branches);
            Scan { project, file, code, stretches: &stretches, macros, branches }
                .run(&mut progress.sites);
        }
    }

    fn follow(&mut self, directives: &'s Directives<'s>, mut state: State) -> Vec<Stretch<'s>> {
        let (mut stretches, mut start) = (Vec::new(), 0);
        // For each open `#if`: the state around it, and that in which none of its branches so far is taken.
        let mut conditions: Vec<(State, State)> = Vec::new();
        for (end, directive) in &directives.all {
            let definition =
                if let Directive::Define(definition) = directive { Some(definition) } else { None };
            stretches.push(Stretch {
                tokens: start..*end,
                definition,
                state,
                time: self.macros.time,
            });
            start = *end;
            match (directive, conditions.last_mut()) {
                (Directive::If(condition), _) => {
                    let [taken, rest] = self.branches.split(state, condition, &self.macros);
                    conditions.push((state, rest));
                    state = taken;
                }
                (Directive::Elif(condition), Some((_, rest))) => {
                    [state, *rest] = self.branches.split(*rest, condition, &self.macros);
                }
                (Directive::Else, Some((_, rest))) => state = *rest,
                (Directive::Endif, _) => state = conditions.pop().map_or(state, |(outer, _)| outer),
                (Directive::Define(definition), _) if state.is_live => {
                    self.macros.define(&definition.name.text, Some(definition), state);
                }
                (Directive::Undef(name), _) if state.is_live => {
                    self.macros.define(&name.text, None, state)
                }
                (Directive::Include(name, _), _) => self.include(name, state),
                _ => {}
            }
        }
        let code = self.open.last().and_then(|file| self.project.code[*file].as_ref());
        let tokens = start..code.map_or(start, Vec::len);
        stretches.push(Stretch { tokens, definition: None, state, time: self.macros.time });
        stretches
    }

    fn include(&mut self, name: &str, state: State) {
        let includer = self.open.last().map(|file| &self.project.sources[*file]);
        let Some(&file) = includer.and_then(|source| source.includes.get(name)) else { return };
        if state.is_live {
            self.enter(file, state);
        } else {
            self.progress[file].is_dropped = true;
        }
    }
}
