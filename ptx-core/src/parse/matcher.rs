//! The forms of each head that the parser has met. A module has few distinct heads.

use rustc_hash::FxHashMap;

use crate::declaration::Form;
use crate::declaration::head::HeadWords;
use crate::declaration::set::Index;
use crate::declaration::table::Shape;
use crate::lexer::words;

#[derive(Default)]
pub(super) struct Matcher {
    /// The set that the cache is for.
    index: Option<&'static Index>,
    /// The position of each head in `heads`.
    positions: FxHashMap<Box<str>, usize>,
    pub(super) heads: Vec<Candidates>,
}

/// What the declarations make of one head.
pub(super) struct Candidates {
    /// It has one blank where the head's first token ends, if others follow.
    pub(super) text: Box<str>,
    /// The legal forms in order of priority, each with the path to its struct.
    pub(super) forms: Vec<(&'static [u16], Form)>,
    /// Whether some line takes the head, even if a rule then refuses it.
    pub(super) known: bool,
    /// Whether parentheses hold lists.
    pub(super) lists: bool,
}

impl Candidates {
    pub(super) fn words(&self) -> HeadWords<'_> {
        head_words(&self.text)
    }
}

impl Matcher {
    /// The position of this head in `heads`.
    #[inline]
    pub(super) fn look_up(&mut self, index: &'static Index, text: &str) -> usize {
        match self.positions.get(text) {
            Some(position) if self.is_for(index) => *position,
            _ => self.add(index, text),
        }
    }

    #[inline]
    fn is_for(&self, index: &Index) -> bool {
        self.index.is_some_and(|cached| std::ptr::eq(cached, index))
    }

    #[cold]
    fn add(&mut self, index: &'static Index, text: &str) -> usize {
        if !self.is_for(index) {
            *self = Self { index: Some(index), ..Self::default() };
        }
        let head = head_words(text);
        let (mut forms, mut known) = (Vec::new(), false);
        for (entry, line, values) in index.matches(&head) {
            let legal = Form::all(entry.declaration, line, &values, &|_, broken| !broken);
            forms.extend(legal.into_iter().map(|form| (entry.path.as_slice(), form)));
            known = true;
        }
        let mut pieces = index.lines(head.words[0]).flat_map(|(.., line)| line.pieces);
        let lists = pieces.any(|piece| piece.shape == Shape::List);
        self.positions.insert(text.into(), self.heads.len());
        self.heads.push(Candidates { text: text.into(), forms, known, lists });
        self.heads.len() - 1
    }
}

fn head_words(text: &str) -> HeadWords<'_> {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    HeadWords { words: words(first).chain(words(rest)).collect(), unbroken: words(first).count() }
}
