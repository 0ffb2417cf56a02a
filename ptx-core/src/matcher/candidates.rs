//! The legal forms of a head. All parsers of a set share them, so that a program that reads many
//! modules or single statements works each head out once.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::form::Form;
use super::head::{HeadWords, disorder};
use super::place::Place;
use crate::declaration::sets::index::Index;
use crate::declaration::table::{Line, Shape};
use crate::text::words;

/// Real programs have a few hundred heads. Past this many, the rest are not kept.
const MOST_SHARED: usize = 4096;

const RECENT: usize = 256;

/// For each set, by the address of its index.
static SHARED: LazyLock<Mutex<FxHashMap<usize, Heads>>> = LazyLock::new(Mutex::default);

type Heads = FxHashMap<Box<str>, Arc<Candidates>>;

/// What the declarations make of one head.
pub(crate) struct Candidates {
    /// It has one blank where the head's first token ends, if others follow.
    pub(crate) text: Box<str>,
    /// The legal forms in order of priority, each with the path to its struct.
    pub(crate) forms: Vec<(&'static [u16], Form)>,
    /// Whether some line takes the head, even if a rule then refuses it.
    pub(crate) known: bool,
    /// Whether parentheses hold lists.
    pub(crate) lists: bool,
    /// Whether an operand may have a syntax of its own.
    pub(crate) own_syntax: bool,
}

impl Candidates {
    pub(crate) fn of(index: &'static Index, text: &str) -> Arc<Self> {
        let set = std::ptr::from_ref(index).addr();
        let shared = || SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = shared().get(&set).and_then(|heads| heads.get(text)) {
            return Arc::clone(found);
        }
        let found = Arc::new(Self::new(index, text));
        let mut shared = shared();
        let heads = shared.entry(set).or_default();
        if found.known && heads.len() < MOST_SHARED {
            heads.insert(text.into(), Arc::clone(&found));
        }
        found
    }

    fn new(index: &'static Index, text: &str) -> Self {
        let head = head_words(text);
        let mut matches = index.matches(&head).collect::<Vec<_>>();
        // Between declarations of equal priority, that whose words stand most like the written ones wins.
        let all = matches.clone();
        crate::order::sort_by(&mut matches, |(entry, ..)| {
            let own = all.iter().filter(|(other, ..)| std::ptr::eq(*other, *entry));
            let lines = entry.declaration.lines;
            let least = own
                .map(|(_, line, values)| {
                    disorder(entry.declaration, &lines[usize::from(*line)], values, &head)
                })
                .min();
            (entry.depth, least.unwrap_or(0))
        });
        let mut forms = Vec::new();
        for (entry, line, values) in &matches {
            for form in Form::all(entry.declaration, *line, values, &|_, broken| !broken) {
                forms.push((entry.path.as_slice(), form));
            }
        }
        let own_syntax = forms.iter().flat_map(|(_, form)| &form.places).any(Place::has_own_syntax);
        let has_list = |line: &Line| line.pieces.iter().any(|piece| piece.shape == Shape::List);
        let lists = index.lines(head.words[0]).any(|(.., line)| has_list(line));
        Self { text: text.into(), forms, known: !matches.is_empty(), lists, own_syntax }
    }

    pub(crate) fn words(&self) -> HeadWords<'_> {
        head_words(&self.text)
    }
}

fn head_words(text: &str) -> HeadWords<'_> {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    HeadWords { words: words(first).chain(words(rest)).collect(), unbroken: words(first).count() }
}

/// The heads that one parser has met. A module has few distinct ones.
#[derive(Default)]
pub(crate) struct HeadCache {
    /// The set that the cache is for.
    index: Option<&'static Index>,
    /// The position of each head in `candidates`.
    positions: FxHashMap<Box<[u8]>, usize>,
    /// The same for recent ones under 16 bytes, as numbers. Each has one slot that it can be in.
    recent: Vec<(u128, usize)>,
    pub(crate) candidates: Vec<Arc<Candidates>>,
}

impl HeadCache {
    /// The position of this head in `candidates`.
    pub(crate) fn look_up(&mut self, index: &'static Index, text: &str) -> usize {
        match self.positions.get(text.as_bytes()) {
            Some(position) if self.is_for(index) => *position,
            _ => self.add(index, text),
        }
    }

    /// The position of this head, if it was looked up before.
    #[inline]
    pub(crate) fn met(&self, text: &[u8]) -> Option<usize> {
        self.positions.get(text).copied()
    }

    /// The same for a short head, given also its bytes from the lowest on.
    #[inline]
    pub(crate) fn met_short(&mut self, text: &[u8], bytes: u128) -> Option<usize> {
        let slot = FxBuildHasher.hash_one(bytes) as usize % RECENT;
        match self.recent.get(slot) {
            Some((known, position)) if *known == bytes => Some(*position),
            _ => self.make_recent(text, bytes, slot),
        }
    }

    #[cold]
    fn make_recent(&mut self, text: &[u8], bytes: u128, slot: usize) -> Option<usize> {
        let position = self.met(text)?;
        self.recent.resize(RECENT, (u128::MAX, 0));
        self.recent[slot] = (bytes, position);
        Some(position)
    }

    pub(crate) fn is_for(&self, index: &Index) -> bool {
        self.index.is_some_and(|cached| std::ptr::eq(cached, index))
    }

    #[cold]
    fn add(&mut self, index: &'static Index, text: &str) -> usize {
        if !self.is_for(index) {
            *self = Self { index: Some(index), ..Self::default() };
        }
        self.positions.insert(text.as_bytes().into(), self.candidates.len());
        self.candidates.push(Candidates::of(index, text));
        self.candidates.len() - 1
    }
}
