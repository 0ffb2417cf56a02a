//! Blocks and statements.

use super::cursor::Parser;
use super::parse_trait::Parse;
use crate::InstructionSet;
use crate::declaration::directives::table::Standing;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::text::{Kind, Span, Spanned};
use crate::tree::{
    Block, Guarded, Label, ListedTarget, Name, Statement, Statements, TargetList, is_keyword,
};

/// The most blocks around a statement, the function's body included.
const MAX_DEPTH: u32 = 256;

impl<I: InstructionSet> Parse for Block<I> {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.block()
    }
}

impl<I: InstructionSet> Parse for Statement<I> {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.set = Some(I::__set().index());
        match parser.leading_marker()? {
            Some(marker) => Ok(Self::LineMarker(marker)),
            None if parser.kind == Kind::OpenBrace => parser.block().map(Self::Block),
            None => {
                let mut one = Vec::new();
                parser.nested(|parser| parser.statement(&mut one))?;
                Ok(one.remove(0))
            }
        }
    }
}

impl<I: InstructionSet> Parse for Statements<I> {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.nested(|parser| parser.statements(0)).map(Self)
    }
}

impl Parser<'_> {
    pub(super) fn block<I: InstructionSet>(&mut self) -> Result<Block<I>> {
        // Line markers from within a function's signature wait until its body has ended.
        let waiting = self.hash_lines.len();
        let open = self.open_block()?;
        let statements = self.nested(|parser| parser.statements(waiting))?;
        if !self.eat(Kind::CloseBrace) {
            self.unclosed(open)?;
        }
        let last = statements.last().map(Statement::span).unwrap_or_default();
        Ok(Block { statements, span: self.since(open).join(last) })
    }

    fn open_block(&mut self) -> Result<Span> {
        if self.depth >= MAX_DEPTH {
            let message = format!("blocks are nested more than {MAX_DEPTH} deep");
            return Err(self.fatal(Diagnostic::error(Code::Limit, self.span, message)));
        }
        self.expect(Kind::OpenBrace, "`{`")
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        node
    }

    /// Statements up to a `}` or the end of the text.
    fn statements<I: InstructionSet>(&mut self, waiting: usize) -> Result<Vec<Statement<I>>> {
        self.set = Some(I::__set().index());
        let mut statements = Vec::new();
        loop {
            if self.hash_lines.len() <= waiting {
                self.plain_run(I::__set().index(), &mut statements);
            }
            if self.hash_lines.len() > waiting {
                self.line_markers(waiting, &mut |marker| {
                    statements.push(Statement::LineMarker(marker))
                })?;
            }
            let start = self.span;
            match self.kind {
                Kind::CloseBrace | Kind::End => break,
                Kind::OpenBrace => statements.push(Statement::Block(self.block()?)),
                _ => match self.statement(&mut statements) {
                    Ok(()) => {}
                    Err(error)
                        if error.kind() == Code::Misplaced && self.is_past_function(start) =>
                    {
                        break;
                    }
                    Err(error) => self.recover_statement(error, start)?,
                },
            }
        }
        statements.shrink_to_fit();
        Ok(statements)
    }

    /// Appends any statement but a block, so that the frames of nested blocks stay small.
    fn statement<I: InstructionSet>(&mut self, statements: &mut Vec<Statement<I>>) -> Result<()> {
        let start = self.span;
        let guard = match self.kind {
            Kind::Name | Kind::Dotted => None,
            Kind::At => self.guard()?,
            _ => return self.directive().map(|directive| statements.push(directive)),
        };
        let head = self.head()?;
        if self.kind == Kind::Colon {
            let name = self.label_name(head.text, head.span, guard.is_some())?;
            return self.labelled(name).map(|labelled| statements.push(labelled));
        }
        if !self.keeps_instructions {
            return self.pass_instruction(I::__set().index(), head);
        }
        let instruction = self.instruction(head)?;
        let span = self.since(start);
        statements.push(Statement::Instruction(Guarded { guard, instruction, span }));
        Ok(())
    }

    fn directive<I>(&mut self) -> Result<Statement<I>> {
        Ok(match self.text() {
            ".loc" => Statement::Loc(self.loc(true)?),
            ".reg" | ".param" => Statement::Variables(Box::new(self.variables()?)),
            ".loc_intermediate" => Statement::LocIntermediate(self.loc(false)?),
            ".pragma" => Statement::Pragma(self.pragma()?),
            ".alias" => Statement::Alias(self.alias()?),
            ".target" => Statement::Target(self.target()?),
            _ if self.starts_vendor_directive() => {
                Statement::Vendor(self.vendor_directive(Standing::Body)?)
            }
            _ if self.starts_function() => Statement::Prototype(Box::new(self.nested_prototype()?)),
            _ if self.starts_variables() => Statement::Variables(Box::new(self.variables()?)),
            _ => return Err(self.bad_directive("a statement")),
        })
    }

    fn label_name(&mut self, text: &str, span: Span, guarded: bool) -> Result<Name> {
        let message = if guarded {
            "a guard stands after the label, directly before its instruction".to_owned()
        } else if text.contains('.') || is_keyword(text) {
            format!("`{}` cannot be the name of a label", clipped(text))
        } else {
            let name = Name::lexed(text, span);
            self.declare(&name, false);
            return Ok(name);
        };
        Err(Diagnostic::error(Code::Syntax, span, message))
    }

    /// From the colon on: a label, or a directive that takes the label as its name.
    fn labelled<I>(&mut self, name: Name) -> Result<Statement<I>> {
        let span = name.span().to(self.bump());
        Ok(match if self.kind == Kind::Directive { self.text() } else { "" } {
            ".branchtargets" => Statement::BranchTargets(self.target_list(name, true)?),
            ".calltargets" => Statement::CallTargets(self.target_list(name, false)?),
            ".callprototype" => Statement::CallPrototype(self.call_prototype(name)?),
            _ => Statement::Label(Label { name, span }),
        })
    }

    fn target_list(&mut self, label: Name, of_labels: bool) -> Result<Box<TargetList>> {
        self.bump();
        let targets = self.commas(|parser| {
            let name = parser.name(if of_labels { "a label" } else { "the name of a function" })?;
            let count = if of_labels { parser.range()? } else { None };
            Ok(ListedTarget { span: parser.since(name.span()), name, count })
        })?;
        let span = label.span().to(self.semicolon("`,` or `;`")?);
        Ok(Box::new(TargetList { label, targets, span }))
    }
}
