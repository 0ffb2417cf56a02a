//! Kernels, functions and call prototypes.

use super::printer::{Printer, Unparse};
use crate::isa::Modifier;
use crate::tree::{CallPrototype, DirectiveKind, Function, FunctionDirective, Language, Parameter};

impl<I: Unparse> Unparse for Function<I> {
    fn unparse(&self, out: &mut Printer) {
        out.linkage(self.linkage);
        out.push(if self.is_kernel() { ".entry " } else { ".func " });
        if !self.attributes.is_empty() {
            out.attributes(&self.attributes);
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
        out.push(&self.label);
        out.push(": .callprototype ");
        out.returns(self.returns.as_deref());
        out.push("_");
        if let Some(params) = &self.params {
            out.push(" (");
            out.list(params);
            out.push(")");
        }
        for directive in &self.directives {
            out.push(" ");
            directive.unparse(out);
        }
        out.push(";");
    }
}

impl Printer {
    fn returns(&mut self, returns: Option<&[Parameter]>) {
        if let Some(returns) = returns {
            self.push("(");
            self.list(returns);
            self.push(") ");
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
                out.push(" ");
                out.push(space.word());
                out.enclosed("[", pointer.bank, "]");
            }
            if let Some(opaque) = pointer.opaque {
                out.push(" ");
                out.push(opaque.word());
            }
        }
        out.enclosed(" .align ", self.pointee_align, "");
        out.push(" ");
        out.push(self.name.as_deref().unwrap_or("_"));
        if let Some(dimension) = self.dimension {
            out.dimension(dimension);
        }
    }
}

impl Unparse for FunctionDirective {
    fn unparse(&self, out: &mut Printer) {
        use DirectiveKind::*;
        match &self.kind {
            Vendor(directive) => directive.unparse(out),
            standard => out.push(standard.word()),
        }
        match &self.kind {
            ExplicitCluster | BlocksAreClusters | NoReturn | Vendor(_) => {}
            MaxNReg(n)
            | LocalMaxNReg(n)
            | MinNCtaPerSm(n)
            | MaxNCtaPerSm(n)
            | MaxClusterRank(n)
            | MinPerCtaMemory(n)
            | AbiPreserve(n)
            | AbiPreserveControl(n) => out.numbered(" ", *n),
            MaxNTid(extents) | ReqNTid(extents) | ReqNCtaPerCluster(extents) => {
                for (index, extent) in extents.iter().enumerate() {
                    out.numbered(if index == 0 { " " } else { ", " }, *extent);
                }
            }
            Language(languages) => {
                out.push(" ");
                out.list(languages);
            }
            Pragma(strings) => {
                out.push(" ");
                out.list(strings);
                out.push(";");
            }
        }
    }
}

impl Unparse for Language {
    fn unparse(&self, out: &mut Printer) {
        match self {
            Self::Number(number) => out.numbered("", *number),
            Self::Name(name) => name.unparse(out),
        }
    }
}
