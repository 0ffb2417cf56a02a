//! The statements of a body in source order, each with its place.

use crate::tree::{Function, Statement};

/// A place in the module: the table of its block, and how many items and statements have begun.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) table: u32,
    pub(crate) time: u32,
}

impl Point {
    pub(super) const START: Self = Self { table: 0, time: 0 };
}

/// Declaring and looking up both number blocks and statements with this, so they agree.
pub(super) struct Walk<'m, I> {
    open: Vec<(std::slice::Iter<'m, Statement<I>>, u32)>,
    /// The newest table, and the time of the last statement.
    pub(super) last: Point,
}

impl<'m, I> Walk<'m, I> {
    pub(super) fn new(function: &'m Function<I>, start: Point) -> Self {
        let open = function.body.iter().map(|body| (body.statements.iter(), start.table)).collect();
        Self { open, last: start }
    }
}

impl<'m, I> Iterator for Walk<'m, I> {
    type Item = (&'m Statement<I>, Point);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (statements, table) = self.open.last_mut()?;
            let Some(statement) = statements.next() else {
                self.open.pop();
                continue;
            };
            self.last.time += 1;
            let at = Point { table: *table, time: self.last.time };
            if let Statement::Block(block) = statement {
                self.last.table += 1;
                self.open.push((block.statements.iter(), self.last.table));
            }
            return Some((statement, at));
        }
    }
}
