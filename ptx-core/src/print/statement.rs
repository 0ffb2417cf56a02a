//! Blocks and statements.

use super::parts::{put, syntax};
use super::printer::{Printer, Unparse};
use crate::tree::{Block, Label, ListedTarget, Statement, Statements};

impl<I: Unparse> Unparse for Block<I> {
    fn unparse(&self, out: &mut Printer) {
        out.push("{");
        out.depth += 1;
        for statement in &self.statements {
            out.line(match statement {
                Statement::Label(_) => out.depth - 1,
                Statement::LineMarker(_) => 0,
                _ => out.depth,
            });
            statement.unparse(out);
        }
        out.depth -= 1;
        out.line(out.depth);
        out.push("}");
    }
}

impl<I: Unparse> Unparse for Statements<I> {
    fn unparse(&self, out: &mut Printer) {
        for (index, statement) in self.0.iter().enumerate() {
            if index > 0 {
                out.line(out.depth);
            }
            statement.unparse(out);
        }
    }
}

impl<I: Unparse> Unparse for Statement<I> {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::Instruction(instruction) => instruction.unparse(out),
            Self::Label(label) => label.unparse(out),
            Self::Block(block) => block.unparse(out),
            Self::Variables(declaration) => declaration.unparse(out),
            Self::Loc(loc) => loc.unparse(out),
            Self::LocIntermediate(loc) => out.loc(".loc_intermediate ", loc),
            Self::Pragma(pragma) => pragma.unparse(out),
            Self::BranchTargets(list) => {
                put!(out, list.label, ": .branchtargets ", list.targets, ";")
            }
            Self::CallTargets(list) => put!(out, list.label, ": .calltargets ", list.targets, ";"),
            Self::CallPrototype(prototype) => prototype.unparse(out),
            Self::Prototype(function) => function.unparse(out),
            Self::Alias(alias) => alias.unparse(out),
            Self::Target(target) => target.unparse(out),
            Self::LineMarker(marker) => marker.unparse(out),
            Self::Vendor(directive) => put!(out, directive, ";"),
        }
    }
}

impl Unparse for ListedTarget {
    fn unparse(&self, out: &mut Printer) {
        out.push(&self.name);
        out.enclosed("<", self.count, ">");
    }
}

syntax! {
    Label |label| label.name, ":";
}
