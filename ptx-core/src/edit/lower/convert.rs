//! The same tree with instructions of another set.

use std::convert::Infallible;

use crate::tree::{Block, Function, Guarded, Item, Module, Statement, Statements};

impl<I> Guarded<I> {
    /// The same in a set that flattens this one.
    pub fn into_set<J: From<I>>(self) -> Guarded<J> {
        Guarded { guard: self.guard, instruction: self.instruction.into(), span: self.span }
    }
}

impl<I> Statement<I> {
    /// The same in a set that flattens this one.
    pub fn into_set<J: From<I>>(self) -> Statement<J> {
        let Ok(same) = statement(self, &mut widened);
        same
    }
}

impl<I> Statements<I> {
    /// The same in a set that flattens this one.
    pub fn into_set<J: From<I>>(self) -> Statements<J> {
        Statements(self.0.into_iter().map(Statement::into_set).collect())
    }
}

impl<I> Function<I> {
    /// The same in a set that flattens this one.
    pub fn into_set<J: From<I>>(self) -> Function<J> {
        let Ok(same) = function(self, &mut widened);
        same
    }
}

impl<I> Module<I> {
    /// The same in a set that flattens this one.
    pub fn into_set<J: From<I>>(self) -> Module<J> {
        let Ok(items) = self.items.into_iter().map(|each| item(each, &mut widened)).collect();
        Module { items, span: self.span }
    }
}

fn widened<I, J: From<I>>(instruction: Guarded<I>) -> Result<Statement<J>, Infallible> {
    Ok(Statement::Instruction(instruction.into_set()))
}

type Lower<'a, I, J, E> = &'a mut dyn FnMut(Guarded<I>) -> Result<Statement<J>, E>;

pub(crate) fn item<I, J, E>(item: Item<I>, lower: Lower<'_, I, J, E>) -> Result<Item<J>, E> {
    Ok(match item {
        Item::Function(each) => Item::Function(Box::new(function(*each, lower)?)),
        Item::Version(same) => Item::Version(same),
        Item::Target(same) => Item::Target(same),
        Item::AddressSize(same) => Item::AddressSize(same),
        Item::Variables(same) => Item::Variables(same),
        Item::Alias(same) => Item::Alias(same),
        Item::Pragma(same) => Item::Pragma(same),
        Item::File(same) => Item::File(same),
        Item::Section(same) => Item::Section(same),
        Item::Dwarf(same) => Item::Dwarf(same),
        Item::IntermediateSource(same) => Item::IntermediateSource(same),
        Item::Metadata(same) => Item::Metadata(same),
        Item::LineMarker(same) => Item::LineMarker(same),
        Item::Vendor(same) => Item::Vendor(same),
    })
}

fn function<I, J, E>(function: Function<I>, lower: Lower<'_, I, J, E>) -> Result<Function<J>, E> {
    let Function { linkage, kind, attributes, returns, name, params, directives, body, span } =
        function;
    let body = body.map(|body| block(body, lower)).transpose()?;
    Ok(Function { linkage, kind, attributes, returns, name, params, directives, body, span })
}

fn block<I, J, E>(block: Block<I>, lower: Lower<'_, I, J, E>) -> Result<Block<J>, E> {
    let mut statements = Vec::with_capacity(block.statements.len());
    for each in block.statements {
        statements.push(statement(each, lower)?);
    }
    Ok(Block { statements, span: block.span })
}

fn statement<I, J, E>(
    statement: Statement<I>,
    lower: Lower<'_, I, J, E>,
) -> Result<Statement<J>, E> {
    Ok(match statement {
        Statement::Instruction(instruction) => lower(instruction)?,
        Statement::Block(inner) => Statement::Block(block(inner, lower)?),
        Statement::Prototype(each) => Statement::Prototype(Box::new(function(*each, lower)?)),
        Statement::Label(same) => Statement::Label(same),
        Statement::Variables(same) => Statement::Variables(same),
        Statement::Loc(same) => Statement::Loc(same),
        Statement::LocIntermediate(same) => Statement::LocIntermediate(same),
        Statement::Pragma(same) => Statement::Pragma(same),
        Statement::BranchTargets(same) => Statement::BranchTargets(same),
        Statement::CallTargets(same) => Statement::CallTargets(same),
        Statement::CallPrototype(same) => Statement::CallPrototype(same),
        Statement::Alias(same) => Statement::Alias(same),
        Statement::Target(same) => Statement::Target(same),
        Statement::LineMarker(same) => Statement::LineMarker(same),
        Statement::Vendor(same) => Statement::Vendor(same),
    })
}
