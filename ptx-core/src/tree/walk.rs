//! The statements of a block, a function or a module, through all nested blocks.

use crate::tree::{Block, Function, Guarded, Module, Statement};

fn walk<I>(block: &Block<I>) -> impl Iterator<Item = &Statement<I>> {
    let (mut current, mut outer) = (block.statements.iter(), Vec::new());
    std::iter::from_fn(move || {
        loop {
            let Some(statement) = current.next() else {
                current = outer.pop()?;
                continue;
            };
            if let Statement::Block(inner) = statement {
                outer.push(std::mem::replace(&mut current, inner.statements.iter()));
            }
            return Some(statement);
        }
    })
}

fn instructions_mut<I>(block: &mut Block<I>) -> impl Iterator<Item = &mut Guarded<I>> {
    let (mut current, mut outer) = (block.statements.iter_mut(), Vec::new());
    std::iter::from_fn(move || {
        loop {
            match current.next() {
                Some(Statement::Instruction(instruction)) => return Some(instruction),
                Some(Statement::Block(inner)) => {
                    outer.push(std::mem::replace(&mut current, inner.statements.iter_mut()))
                }
                Some(_) => {}
                None => current = outer.pop()?,
            }
        }
    })
}

fn walk_mut<I>(block: &mut Block<I>, visit: &mut impl FnMut(&mut Statement<I>)) {
    for statement in &mut block.statements {
        if let Statement::Block(inner) = statement {
            walk_mut(inner, visit);
        }
        visit(statement);
    }
}

fn replace_statements<I, R>(
    block: &mut Block<I>,
    replace: &mut impl FnMut(&Statement<I>) -> Option<R>,
) where
    R: IntoIterator<Item = Statement<I>>,
{
    let capacity = block.statements.len();
    for mut statement in std::mem::replace(&mut block.statements, Vec::with_capacity(capacity)) {
        if let Statement::Block(inner) = &mut statement {
            replace_statements(inner, replace);
        }
        match replace(&statement) {
            Some(replacement) => block.statements.extend(replacement),
            None => block.statements.push(statement),
        }
    }
}

/// Gives a node the same five methods, over the blocks that it holds.
macro_rules! traversal {
    ($node:ident, |$this:ident| $blocks:expr, $blocks_mut:expr) => {
        impl<I> $node<I> {
            /// Every statement in source order. A nested block comes just before the statements in it.
            pub fn walk(&self) -> impl Iterator<Item = &Statement<I>> {
                let $this = self;
                $blocks.flat_map(walk)
            }

            /// Calls `visit` on every statement. A nested block comes after the statements in it, so
            /// nothing that `visit` adds is visited.
            pub fn walk_mut(&mut self, mut visit: impl FnMut(&mut Statement<I>)) {
                let $this = self;
                $blocks_mut.for_each(|block| walk_mut(block, &mut visit));
            }

            /// Every instruction in source order, those of nested blocks included.
            pub fn instructions(&self) -> impl Iterator<Item = &Guarded<I>> {
                self.walk().filter_map(Statement::as_instruction)
            }

            /// Every instruction, to change it.
            pub fn instructions_mut(&mut self) -> impl Iterator<Item = &mut Guarded<I>> {
                let $this = self;
                $blocks_mut.flat_map(instructions_mut)
            }

            /// Puts any number of statements in the place of each one for which `replace` gives `Some`.
            /// The order is that of [`walk_mut`](Self::walk_mut).
            pub fn replace_statements<R>(
                &mut self,
                mut replace: impl FnMut(&Statement<I>) -> Option<R>,
            ) where
                R: IntoIterator<Item = Statement<I>>,
            {
                let $this = self;
                $blocks_mut.for_each(|block| replace_statements(block, &mut replace));
            }
        }
    };
}

traversal!(Block, |block| std::iter::once(block), std::iter::once(block));
traversal!(Function, |function| function.body.iter(), function.body.iter_mut());
traversal!(
    Module,
    |module| module.functions().flat_map(|function| &function.body),
    module.functions_mut().flat_map(|function| &mut function.body)
);

impl<I> Statement<I> {
    /// The instruction with its guard, if the statement is one.
    pub fn as_instruction(&self) -> Option<&Guarded<I>> {
        match self {
            Self::Instruction(instruction) => Some(instruction),
            _ => None,
        }
    }
}
