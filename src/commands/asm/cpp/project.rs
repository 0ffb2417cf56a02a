//! All the files of C++: which have statements, and from which they are reached.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use ptx_instructions::Target;

use super::directive::{Directives, code};
use super::flags::{Flags, predefined};
use super::macros::Macro;
use super::statement::{KEYWORDS, is_keyword};
use super::unit::{Progress, Unit};
use crate::commands::asm::language::Language;
use crate::commands::asm::sites::Sites;
use crate::commands::asm::sources::Source;
use crate::commands::asm::text::token::{Kind, Token};
use crate::files::batch::in_order;

pub struct Project<'s> {
    pub sources: &'s [Source],
    pub directives: &'s [Directives<'s>],
    /// The code of each file that has a statement, or a macro that may make one.
    pub code: Vec<Option<Vec<Token<'s>>>>,
    /// `asm` in its spellings, and the macros that may lead to it.
    pub makers: HashSet<&'s str>,
    /// What nvcc defines, if an architecture is given.
    pub predefined: Option<&'s Directives<'s>>,
    pub flags: &'s Directives<'s>,
    /// The text of each statement that was read where a macro defines it.
    pub defined: RefCell<HashSet<String>>,
}

/// The sites of each source. A file that another includes is read there, with the macros that it would have.
pub fn sites(sources: &[Source], flags: &Flags, arch: Option<&Target>) -> Vec<Sites> {
    let (flags, predefined) = (flags.directives(), arch.map(predefined));
    let outside = |text| Directives::of(text, sources.len());
    let (flags, predefined) = (outside(&flags), predefined.as_deref().map(outside));

    let mut includers = vec![Vec::new(); sources.len()];
    for (file, source) in sources.iter().enumerate() {
        source.includes.values().for_each(|included| includers[*included].push(file));
    }
    let is_cpp = |file: usize| sources[file].language == Language::Cpp;
    let has_keyword = |file| {
        is_cpp(file) && (sources[file].text().contains("asm") || flags.macros().any(has_asm))
    };
    let leads_to_asm = closure(sources.len(), has_keyword, |file| includers[file].clone());
    let included = |file: usize| sources[file].includes.values().copied().collect();
    let is_needed = closure(sources.len(), |file| leads_to_asm[file], included);
    let text =
        |file: usize| if is_needed[file] && is_cpp(file) { sources[file].text() } else { "" };

    let directives = for_each_file(sources.len(), |file| Directives::of(text(file), file));
    let makers = makers(directives.iter().chain([&flags]));
    let code = for_each_file(sources.len(), |file| {
        let is_maker =
            |token: &Token<'_>| token.kind == Kind::Word && makers.contains(&*token.text);
        let has_statement = text(file).contains("asm")
            || makers.len() > KEYWORDS.len() && code(text(file)).any(|token| is_maker(&token));
        (has_statement && !sources[file].is_excluded).then(|| code(text(file)).collect())
    });
    let project = Project {
        sources,
        directives: &directives,
        code,
        makers,
        predefined: predefined.as_ref(),
        flags: &flags,
        defined: RefCell::default(),
    };

    let mut progress = Vec::from_iter(sources.iter().map(|_| Progress::default()));
    for file in (0..sources.len()).filter(|file| leads_to_asm[*file] && includers[*file].is_empty())
    {
        Unit::read(&project, &mut progress, file);
    }
    // These include each other, or are included only where the preprocessor never gets.
    for file in 0..sources.len() {
        if leads_to_asm[file] && !progress[file].is_entered
            || project.code[file].is_some() && progress[file].scans == 0
        {
            Unit::read(&project, &mut progress, file);
        }
    }
    progress.into_iter().map(|each| each.sites).collect()
}

fn has_asm(definition: &Macro<'_>) -> bool {
    definition.body.iter().any(is_keyword)
}

fn for_each_file<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut results = Vec::with_capacity(count);
    in_order((0..count).collect(), work, |result| results.push(result));
    results
}

/// Whether each file is one of the first, or is reached from one.
fn closure(
    count: usize,
    is_first: impl Fn(usize) -> bool,
    next: impl Fn(usize) -> Vec<usize>,
) -> Vec<bool> {
    let mut is_reached = vec![false; count];
    let mut pending = Vec::from_iter((0..count).filter(|file| is_first(*file)));
    while let Some(file) = pending.pop() {
        if !std::mem::replace(&mut is_reached[file], true) {
            pending.extend(next(file));
        }
    }
    is_reached
}

fn makers<'s>(files: impl Iterator<Item = &'s Directives<'s>>) -> HashSet<&'s str> {
    let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
    for definition in files.flat_map(Directives::macros) {
        let words = definition.body.iter().filter(|token| token.kind == Kind::Word);
        for word in words.filter(|word| definition.parameter(word).is_none()) {
            users.entry(&word.text).or_default().push(&definition.name.text);
        }
    }
    let (mut makers, mut pending) = (HashSet::new(), KEYWORDS.to_vec());
    while let Some(name) = pending.pop() {
        makers.insert(name);
        pending.extend(users.remove(name).unwrap_or_default());
    }
    makers
}
