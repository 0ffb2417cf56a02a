//! Kernels, functions and call prototypes.

use super::parts::put;
use super::printer::{Printer, Unparse};
use crate::isa::Modifier;
use crate::tree::{CallPrototype, DirectiveKind, Function, FunctionDirective, Language, Parameter};

impl<I: Unparse> Unparse for Function<I> {
    fn unparse(&self, out: &mut Printer) {
        out.linkage(self.linkage);
        out.push(if self.is_kernel() { ".entry " } else { ".func " });
        if !self.attributes.is_empty() {
            put!(out, ".attribute(", self.attributes, ") ");
        }
        out.returns(self.returns.as_deref());
        out.push(&self.name);
        if let Some(params) = &self.params {
            out.parameter_lines(params);
        }
        for directive in &self.directives {
            out.line(out.depth);
            directive.unparse(out);
        }
        match &self.body {
            Some(body) => {
                out.line(out.depth);
                body.unparse(out);
            }
            None => out.push(";"),
        }
    }
}

impl Unparse for CallPrototype {
    fn unparse(&self, out: &mut Printer) {
        put!(out, self.label, ": .callprototype ");
        out.returns(self.returns.as_deref());
        out.push("_");
        if let Some(params) = &self.params {
            put!(out, " (", params, ")");
        }
        for directive in &self.directives {
            put!(out, " ", directive);
        }
        out.push(";");
    }
}

impl Printer {
    fn returns(&mut self, returns: Option<&[Parameter]>) {
        if let Some(returns) = returns {
            put!(self, "(", returns, ") ");
        }
    }

    fn parameter_lines(&mut self, params: &[Parameter]) {
        self.push("(");
        for (index, param) in params.iter().enumerate() {
            self.line(self.depth + 1);
            param.unparse(self);
            if index + 1 < params.len() { self.push(",") } else { self.line(self.depth) }
        }
        self.push(")");
    }
}

impl Unparse for Parameter {
    fn unparse(&self, out: &mut Printer) {
        if self.hidden {
            out.push(".hidden ");
        }
        self.storage.unparse(out);
        if let Some(pointer) = &self.pointer {
            out.push(" .ptr");
            if let Some(space) = pointer.space {
                put!(out, " ", space.word());
                out.enclosed("[", pointer.bank, "]");
            }
            if let Some(opaque) = pointer.opaque {
                put!(out, " ", opaque.word());
            }
        }
        out.enclosed(" .align ", self.pointee_align, "");
        put!(out, " ", self.name.as_deref().unwrap_or("_"));
        if let Some(dimension) = self.dimension {
            out.dimension(dimension);
        }
    }
}

impl Unparse for FunctionDirective {
    fn unparse(&self, out: &mut Printer) {
        use DirectiveKind::*;
        let word = self.kind.word();
        match &self.kind {
            ExplicitCluster | BlocksAreClusters | NoReturn => out.push(word),
            MaxNReg(n)
            | LocalMaxNReg(n)
            | MinNCtaPerSm(n)
            | MaxNCtaPerSm(n)
            | MaxClusterRank(n)
            | MinPerCtaMemory(n)
            | AbiPreserve(n)
            | AbiPreserveControl(n) => put!(out, word, " ", n),
            MaxNTid(extents) | ReqNTid(extents) | ReqNCtaPerCluster(extents) => {
                put!(out, word, if extents.is_empty() { "" } else { " " }, extents)
            }
            Language(languages) => put!(out, word, " ", languages),
            Pragma(strings) => put!(out, word, " ", strings, ";"),
            Vendor(directive) => directive.unparse(out),
        }
    }
}

impl Unparse for Language {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::Number(number) => number.unparse(out),
            Self::Name(name) => name.unparse(out),
        }
    }
}
