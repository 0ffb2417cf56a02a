//! Line markers that stand in the middle of a statement.

use std::cell::OnceCell;

use crate::declaration::Unknown;
use crate::parse::{parse_recovering_as, parse_whole};
use crate::text::{Span, Spanned};
use crate::tree::{Block, Item, Statement, Statements};

/// The statements of a text. It is read only if an edit is about a line marker.
pub(crate) struct Enclosing<'a> {
    source: &'a str,
    /// In order: the bytes in which no statement can start, and the node that they belong to.
    nodes: OnceCell<Vec<(Span, Span)>>,
}

impl<'a> Enclosing<'a> {
    pub(crate) fn new(source: &'a str) -> Self {
        Self { source, nodes: OnceCell::new() }
    }

    /// The statement or item around `node`, if that is a line marker inside one.
    pub(crate) fn around(&self, node: Span) -> Option<Span> {
        let start = self.source[node.range()].starts_with('#').then_some(node.range().start)?;
        let nodes = self.nodes.get_or_init(|| self.read());
        let (closed, whole) =
            nodes[..nodes.partition_point(|(closed, _)| closed.range().start < start)].last()?;
        closed.range().contains(&start).then_some(*whole)
    }

    /// Instructions are read as `Unknown`, since the set is not known here.
    fn read(&self) -> Vec<(Span, Span)> {
        let mut nodes = Vec::new();
        let add_block = |block: &Block<Unknown>, nodes: &mut Vec<_>| {
            let leaves = block
                .walk()
                .filter(|each| !matches!(each, Statement::Block(_) | Statement::LineMarker(_)));
            nodes.extend(leaves.map(|statement| (statement.span(), statement.span())));
        };
        if let Ok(statements) = parse_whole::<Statements<Unknown>>(self.source) {
            add_block(&statements.into(), &mut nodes);
            return nodes;
        }
        for item in parse_recovering_as::<Unknown>(self.source).module.items {
            match &item {
                Item::LineMarker(_) => {}
                Item::Function(function) if function.body.is_some() => {
                    let body = function.body.span().range();
                    nodes.push((Span::new(function.span.range().start..body.start), function.span));
                    function.body.iter().for_each(|body| add_block(body, &mut nodes));
                }
                _ => nodes.push((item.span(), item.span())),
            }
        }
        nodes
    }
}
