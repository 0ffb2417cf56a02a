//! The places in an item where a line starts.

use crate::text::{Span, Spanned};
use crate::tree::{Block, Function, Item, SectionLine, Statement};

/// What a line holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Instruction,
    Directive,
    /// A directive that tools read as one line, so it is never wrapped.
    Unbroken,
    Label,
    Parameter,
    /// The `)` of a list of parameters.
    AfterParameters,
    /// The `{` of a block or a section, and its `}`.
    Open,
    Close,
}

/// Each is for the first token from that byte on.
#[derive(Default)]
pub(super) struct Marks(Vec<(usize, Start)>);

impl Marks {
    /// In the order of the text.
    pub(super) fn of<I: Spanned>(&mut self, item: &Item<I>) -> &[(usize, Start)] {
        self.0.clear();
        match item {
            Item::Function(function) => self.function(function),
            Item::File(_) | Item::Dwarf(_) => self.at(item.span(), Start::Unbroken),
            Item::Section(section) => {
                self.at(section.span, Start::Directive);
                self.after(section.name.span(), Start::Open);
                section.lines.each(|line| {
                    self.at(
                        line.span(),
                        if matches!(line, SectionLine::Label(_)) {
                            Start::Label
                        } else {
                            Start::Directive
                        },
                    )
                });
                self.close(section.span);
            }
            Item::Metadata(section) => {
                self.open(section.span);
                section.elements.iter().for_each(|element| self.at(element.span, Start::Directive));
                self.close(section.span);
            }
            Item::IntermediateSource(source) => {
                self.open(source.span);
                for block in &source.blocks {
                    self.open(block.span);
                    self.after(block.ir_name.span(), Start::Directive);
                    self.close(block.span);
                }
                self.close(source.span);
            }
            _ => self.at(item.span(), Start::Directive),
        }
        &self.0
    }

    fn function<I: Spanned>(&mut self, function: &Function<I>) {
        self.at(function.span, Start::Directive);
        function.params().iter().for_each(|each| self.at(each.span, Start::Parameter));
        function
            .params()
            .last()
            .into_iter()
            .for_each(|last| self.after(last.span, Start::AfterParameters));
        function.directives.iter().for_each(|each| self.at(each.span, Start::Directive));
        function.body.iter().for_each(|body| self.block(body));
    }

    fn block<I: Spanned>(&mut self, block: &Block<I>) {
        self.at(block.span, Start::Open);
        for statement in &block.statements {
            match statement {
                Statement::Instruction(guarded) => self.at(guarded.span, Start::Instruction),
                Statement::Block(inner) => self.block(inner),
                Statement::Prototype(prototype) => self.function(prototype),
                Statement::Label(label) => self.at(label.span, Start::Label),
                Statement::Loc(loc) | Statement::LocIntermediate(loc) => {
                    self.at(loc.span, Start::Unbroken)
                }
                Statement::LineMarker(_) => {}
                _ => self.at(statement.span(), Start::Directive),
            }
        }
        self.close(block.span);
    }

    fn at(&mut self, node: Span, start: Start) {
        self.0.push((node.range().start, start));
    }

    fn after(&mut self, node: Span, start: Start) {
        self.0.push((node.range().end, start));
    }

    /// For a node that starts with one word and a brace.
    fn open(&mut self, node: Span) {
        self.at(node, Start::Directive);
        self.0.push((node.range().start + 1, Start::Open));
    }

    fn close(&mut self, node: Span) {
        self.0.push((node.range().end - 1, Start::Close));
    }
}
