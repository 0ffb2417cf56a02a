//! A template with a stand-in for each hole. The parser tells which stand-ins suit.

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::fragment::{Fragment, Shape};
use super::placeholder::Placeholder;
use crate::InstructionSet;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::parse::{Parse, Parser};
use crate::text::{Span, Spanned};
use crate::tree::{Function, Guarded, Item, Module, Name, Statement, Statements};

/// A hole whose first stand-in does not suit costs another parse.
const MOST_CHOICES: usize = 1000;

pub(super) struct Filled<'t> {
    pub(super) pieces: &'t [Fragment],
    pub(super) text: String,
    /// For each piece: where it starts in the text, and its stand-in.
    pub(super) placed: Vec<(usize, Option<Placeholder>)>,
    /// For each piece, the stand-ins that it could have.
    options: Vec<&'static [Placeholder]>,
}

impl<'t> Filled<'t> {
    /// `choices` has the position of each piece's stand-in among its options.
    fn new(pieces: &'t [Fragment], choices: &[usize]) -> Self {
        let mut filled =
            Self { pieces, text: String::new(), placed: Vec::new(), options: Vec::new() };
        let mut numbers = FxHashMap::default();
        for (index, (piece, choice)) in pieces.iter().zip(choices).enumerate() {
            let options = piece.hole.map_or(&[][..], |hole| Placeholder::all(hole, &filled.text));
            let stand_in = options.get(*choice).or(options.first()).copied();
            filled.placed.push((filled.text.len(), stand_in));
            filled.options.push(options);
            match stand_in {
                Some(stand_in) => {
                    filled.text += &stand_in.text(*numbers.entry(&piece.text).or_insert(index))
                }
                None => filled.text += &piece.text,
            }
        }
        filled
    }

    /// The stand-ins that take the parser furthest, and the tree or the error that it gives.
    pub(super) fn best<I: InstructionSet>(
        pieces: &'t [Fragment],
        shape: Shape,
    ) -> (Self, Result<Module<Draft<I>>>) {
        let attempt = |choices: &[usize]| {
            let filled = Self::new(pieces, choices);
            let tree = read(&filled.text, shape);
            (filled, tree)
        };
        let reach = |(filled, tree): &(Self, Result<_>)| match tree {
            Ok(_) => (usize::MAX, 0),
            Err(error) => filled.position(error.span().range().start),
        };
        let mut choices = vec![0; pieces.len()];
        let mut best = attempt(&choices);
        let open =
            Vec::from_iter((0..pieces.len()).filter(|index| best.0.options[*index].len() > 1));
        if let Some(excess) = open.get(MOST_CHOICES) {
            let message = format!("a template has at most {MOST_CHOICES} holes of unknown kind");
            best.1 = Err(Diagnostic::error(Code::Limit, best.0.span_of(*excess), message));
            return best;
        }
        // An error may be due to the last hole before it, or to that and the one before, as in `.reg .#vec .#ty`.
        while best.1.is_err() {
            let suspects = &open[..open.partition_point(|index| *index <= reach(&best).0)];
            let Some((&last, earlier)) = suspects.split_last() else { break };
            let other = *earlier.last().unwrap_or(&last);
            // What can stand in for the last hole depends on what stands before it.
            let count = |index: usize| {
                pieces[index].hole.map_or(0, |hole| Placeholder::all(hole, "").len())
            };
            let others = std::iter::once(choices[other])
                .chain(0..if other == last { 0 } else { count(other) });
            let mut pairs =
                others.flat_map(|first| (0..count(last)).map(move |second| (first, second)));
            let better = pairs.find_map(|pair| {
                (choices[other], choices[last]) = pair;
                Some(attempt(&choices)).filter(|new| reach(new) > reach(&best))
            });
            let Some(better) = better else { break };
            best = better;
        }
        best
    }

    /// The piece that holds this byte, and the offset in it. A hole has no offsets.
    fn position(&self, at: usize) -> (usize, usize) {
        let index = self.placed.partition_point(|(start, _)| *start <= at).saturating_sub(1);
        match self.placed.get(index) {
            Some((start, None)) => (index, at - start),
            _ => (index, 0),
        }
    }

    /// Where a piece stands in the text.
    pub(super) fn span_of(&self, index: usize) -> Span {
        Span::new(
            self.placed[index].0
                ..self.placed.get(index + 1).map_or(self.text.len(), |(start, _)| *start),
        )
    }

    /// The author's span for one in the text.
    pub(super) fn original_span(&self, span: Span) -> Span {
        let around = |at: usize| {
            let (index, offset) = self.position(at);
            let piece = self.pieces.get(index)?;
            let start = piece.span.range().start + offset;
            let is_verbatim = piece.hole.is_none() && piece.text.len() == piece.span.range().len();
            Some(if is_verbatim {
                start..piece.span.range().end.min(start + 1)
            } else {
                piece.span.range()
            })
        };
        let (first, last) = (span.range().start, span.range().end.saturating_sub(1));
        let bytes = around(first).zip(around(last.max(first)));
        bytes.map_or(Span::default(), |(first, last)| {
            Span::new(first.start..last.end.max(first.end))
        })
    }

    /// A message with the author's names for the holes.
    pub(super) fn original_words(&self, message: &str) -> String {
        let mut parts = message.split(Placeholder::PREFIX);
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (number, rest) = part.split_once('_').unwrap_or((part, ""));
            let name = number
                .parse()
                .ok()
                .and_then(|number: usize| self.pieces.get(number))
                .map_or("...", |piece| &piece.text);
            text += name.strip_prefix(['.', '@']).unwrap_or(name);
            text += rest;
        }
        text
    }

    /// The fault in the author's terms.
    pub(super) fn original(&self, fault: &Diagnostic) -> Diagnostic {
        self.requoted(fault)
            .translated(&|span| self.original_span(span), &|text| self.original_words(text))
    }
}

/// Whatever the shape, the checker gets a module.
fn read<I: InstructionSet>(text: &str, shape: Shape) -> Result<Module<Draft<I>>> {
    let parser = Parser::of_drafts(text);
    let around = |statements: Statements<Draft<I>>| {
        let name = Name::lexed(Placeholder::PREFIX, Span::default());
        Module::from_iter([Item::from(Function::func(name).with_body(statements.into()))])
    };
    match shape {
        Shape::Instruction => parser
            .whole::<Guarded<_>>()
            .map(|only| around(Statements(vec![Statement::Instruction(only)]))),
        Shape::Statements => parser.whole().map(around),
        Shape::Function => {
            parser.whole::<Function<_>>().map(|only| Module::from_iter([Item::from(only)]))
        }
        Shape::Items => parser.whole().map(|Headless(module)| module),
        Shape::Module => parser.whole(),
    }
}

/// Items without a header.
pub(super) struct Headless<I>(pub(super) Module<I>);

impl<I: InstructionSet> Parse for Headless<I> {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        std::iter::from_fn(|| (!parser.is_empty()).then(|| Item::parse(parser)))
            .collect::<Result<_>>()
            .map(Self)
    }
}
