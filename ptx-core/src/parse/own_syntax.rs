//! Reading a user's type from an operand that is already in a tree.
//!
//! The operand is printed, and the type reads that text. Each span that it gets is turned into the operand's own.

use rustc_hash::FxHashMap;

use super::cursor::Parser;
use crate::declaration::Unknown;
use crate::diagnostic::{Diagnostic, Result};
use crate::isa::{Role, Type};
use crate::print::Unparse;
use crate::text::{Kind, Span, Spanned, words};
use crate::tree::{Name, Operand, Part, Tokens};
use crate::visit::{Node, Visit, VisitMut};

/// Where the printed text of an operand came from.
#[derive(Clone, Default)]
pub(super) struct Origin {
    starts: FxHashMap<usize, usize>,
    ends: FxHashMap<usize, usize>,
    /// What the type has said of ranges in the printed text.
    pub(super) parts: Vec<(Span, Part)>,
    /// The ranges that it has read as fixed text. A word there is no name.
    pub(super) keywords: Vec<Span>,
}

impl Origin {
    /// An empty span where the operand has none.
    fn of(&self, printed: Span) -> Span {
        let bytes =
            self.starts.get(&printed.range().start).zip(self.ends.get(&printed.range().end));
        bytes
            .filter(|(start, end)| start < end)
            .map_or(Span::default(), |(start, end)| Span::new(*start..*end))
    }
}

impl VisitMut for &Origin {
    type Set = Unknown;

    fn visit_span(&mut self, span: &mut Span) {
        *span = self.of(*span);
    }
}

struct Spans(Vec<Span>);

impl Visit for Spans {
    type Set = Unknown;

    fn visit_span(&mut self, span: &Span) {
        self.0.push(*span);
    }
}

/// The tokens of a text that is one operand.
pub(crate) fn tokens_of(text: &str) -> Result<Box<Tokens>> {
    Parser::new(text).all(|parser| parser.tokens(false))
}

/// What `read` makes of the operand, and its tokens with all that `read` says of their names.
pub(crate) fn read_own<T>(
    operand: &Operand,
    read: impl FnOnce(&mut Parser<'_>) -> Result<T>,
) -> Result<(T, Box<Tokens>)> {
    let text = operand.to_text();
    let (mut tokens, mut origin) = (tokens_of(&text)?, Origin::default());
    let printed = match operand {
        Operand::Tokens(_) => Operand::Tokens(tokens.clone()),
        Operand::List(_) => Operand::List(Box::new(text.parse()?)),
        _ => text.parse()?,
    };
    let [from, to] = [&printed, operand].map(|operand| {
        let mut spans = Spans(Vec::new());
        spans.visit_operand(operand);
        spans.0
    });
    for (from, to) in
        from.iter().zip(&to).filter(|(_, real)| from.len() == to.len() && !real.is_empty())
    {
        origin.starts.insert(from.range().start, to.range().start);
        origin.ends.insert(from.range().end, to.range().end);
    }
    let parser = Parser { origin: Some(Box::new(origin.clone())), ..Parser::new(&text) };
    let placed = |error: Diagnostic| {
        let span = Some(origin.of(error.span())).filter(|span| !span.is_empty());
        error.moved_to(span.unwrap_or(operand.span()))
    };
    let (value, origin) = parser
        .all(|parser| Ok((read(parser)?, parser.origin.clone().unwrap_or_default())))
        .map_err(placed)?;
    tokens.make_keywords(|name| {
        origin.keywords.iter().any(|text| text.range().contains(&name.span().range().start))
    });
    if !origin.parts.is_empty() {
        let part_at = |at| {
            origin.parts.iter().find(|(span, _)| span.range().contains(&at)).map(|(_, part)| *part)
        };
        tokens.parts = tokens
            .names()
            .map(|name| part_at(name.span().range().start).unwrap_or_default())
            .collect();
    }
    tokens.visit_children_mut(&mut &*origin);
    Ok((value, tokens))
}

impl Parser<'_> {
    /// Runs `read`, and gives the names that it reads a role and a type of their own, if they stand in an
    /// [`Own`](crate::vendor::Own) operand.
    ///
    /// # Errors
    /// Those of `read`.
    pub fn part<T>(
        &mut self,
        role: Option<Role>,
        ty: Option<Type>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (start, node) = (self.span, read(self)?);
        let span = Span::new(start.range().start..self.last.range().end.max(start.range().start));
        self.origin.iter_mut().for_each(|origin| origin.parts.push((span, Part { role, ty })));
        Ok(node)
    }

    /// The `r` of `r.row`. The tokens of an operand print without a blank there, so its type must read that.
    pub(super) fn name_before_word(&mut self) -> Option<Name> {
        let is_split = self.origin.is_some() && self.kind == Kind::Dotted;
        let (text, start) =
            (words(self.text()).next().filter(|_| is_split)?, self.span.range().start);
        let name = Name::lexed(text, Span::new(start..start + text.len()));
        self.seek(start + text.len());
        self.last = name.span();
        Some(name)
    }

    /// The span in the text that the tree was parsed from.
    pub(super) fn placed(&self, span: Span) -> Span {
        self.origin.as_ref().map_or(span, |origin| origin.of(span))
    }

    /// The same for all spans of a node.
    pub(crate) fn with_places<T: Node<Unknown>>(&self, mut node: T) -> T {
        self.origin.iter().for_each(|origin| node.visit_children_mut(&mut &**origin));
        node
    }

    /// From a start that is placed already, to the end of the last token.
    pub(super) fn placed_from(&self, start: Span) -> Span {
        let (start, end) = (start.range().start, self.last.range().end);
        let end = self
            .origin
            .as_ref()
            .map_or(Some(end), |origin| origin.ends.get(&end).copied().filter(|_| start > 0));
        end.map_or(Span::default(), |end| Span::new(start..end.max(start)))
    }
}
