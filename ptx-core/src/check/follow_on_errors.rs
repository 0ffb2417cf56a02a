//! Names whose declarations did not parse. A fault about one of them would only repeat the syntax error.

use std::ops::Range;

use logos::Logos;
use rustc_hash::FxHashSet;

use crate::diagnostic::Diagnostic;
use crate::text::{Kind, Spanned, is_in_name};
use crate::tree::{Block, Item, Module, Statement, split_number};

#[derive(Default)]
pub(crate) struct UnparsedNames<'s> {
    /// `None` if all of the text parsed.
    source: Option<&'s str>,
    /// The bodies of the functions, in order.
    bodies: Vec<Range<usize>>,
    /// The body that the name stood in, if any, and whether it was the prefix of a range.
    names: FxHashSet<(Option<usize>, &'s str, bool)>,
}

impl<'s> UnparsedNames<'s> {
    /// Searches the text that no node of the module covers.
    pub(super) fn new<I: Spanned>(module: &Module<I>, source: &'s str) -> Self {
        let mut lost = Self { source: Some(source), ..Self::default() };
        let mut at = 0;
        for item in &module.items {
            lost.gap(&mut at, item.span().range(), None);
            if let Item::Function(function) = item
                && let Some(body) = &function.body
            {
                lost.bodies.push(body.span.range());
                lost.block(body, lost.bodies.len() - 1);
            }
        }
        lost.gap(&mut at, source.len()..source.len(), None);
        lost
    }

    fn block<I: Spanned>(&mut self, block: &Block<I>, body: usize) {
        let Range { start, end } = block.span.range();
        let mut at = start + 1;
        for statement in &block.statements {
            self.gap(&mut at, statement.span().range(), Some(body));
            if let Statement::Block(inner) = statement {
                self.block(inner, body);
            }
        }
        self.gap(&mut at, end..end, Some(body));
    }

    /// Notes what the text from `at` to the next node may have declared, and moves past that node.
    fn gap(&mut self, at: &mut usize, next: Range<usize>, body: Option<usize>) {
        let text = self.source.and_then(|source| source.get(*at..next.start)).unwrap_or_default();
        *at = next.end.max(*at);
        let mut tokens = Kind::lexer(text).spanned().peekable();
        let (mut depth, mut declares) = (0_u32, false);
        while let Some((kind, range)) = tokens.next() {
            let following = tokens.peek().and_then(|(kind, _)| kind.ok());
            match kind {
                Ok(Kind::OpenComment) => break,
                Ok(Kind::Directive) => declares = true,
                Ok(Kind::Semicolon) => declares = false,
                Ok(Kind::OpenBrace) => depth += 1,
                Ok(Kind::CloseBrace) => depth = depth.saturating_sub(1),
                // What a lost function declares in its body is lost with all its uses.
                Ok(Kind::Name) if body.is_none() && depth > 0 => {}
                Ok(Kind::Name)
                    if declares
                        || body.is_none()
                        || matches!(following, Some(Kind::Colon | Kind::Less)) =>
                {
                    self.names.insert((body, &text[range], following == Some(Kind::Less)));
                }
                _ => {}
            }
        }
    }

    /// Whether any of the text did not parse.
    pub(super) fn any(&self) -> bool {
        self.source.is_some()
    }

    /// Whether the fault is about a name that may have been declared in the lost text.
    pub(super) fn explains(&self, fault: &Diagnostic) -> bool {
        let range = fault.span().range();
        let Some(text) = self.source.and_then(|source| source.get(range.clone())) else {
            return false;
        };
        let body = self.bodies.partition_point(|body| body.end <= range.start);
        let is_lost = |name, is_prefix| {
            [None, Some(body)].iter().any(|at| self.names.contains(&(*at, name, is_prefix)))
        };
        text.split(|c| !is_in_name(c)).any(|name| {
            is_lost(name, false)
                || split_number(name).is_some_and(|(prefix, _)| is_lost(prefix, true))
        })
    }
}
