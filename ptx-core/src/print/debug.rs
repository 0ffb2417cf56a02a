//! Source positions, DWARF data and embedded source.

use super::parts::put;
use super::printer::{Printer, Unparse};
use crate::tree::{
    Data, DataValue, DebugAddress, DebugSymbol, Dwarf, DwarfLine, File, IntermediateSource,
    LineMarker, Loc, Section, SectionLine, SourcePosition,
};

impl Unparse for File {
    fn unparse(&self, out: &mut Printer) {
        put!(out, ".file ", self.index, " ", self.path);
        out.enclosed(", ", self.timestamp.or(self.size.map(|_| 0)), "");
        out.enclosed(", ", self.size, "");
    }
}

impl Unparse for Loc {
    fn unparse(&self, out: &mut Printer) {
        out.loc(".loc ", self);
    }
}

impl Printer {
    pub(super) fn loc(&mut self, directive: &str, loc: &Loc) {
        self.position(directive, loc.position);
        if let Some(inlined) = &loc.inlined {
            put!(self, ", function_name ", inlined.function_name);
            self.position(", inlined_at ", inlined.at);
        }
    }

    fn position(&mut self, before: &str, position: SourcePosition) {
        put!(self, before, position.file, " ", position.line, " ", position.column);
    }
}

impl Unparse for DebugAddress {
    fn unparse(&self, out: &mut Printer) {
        match &self.base {
            DebugSymbol::Name(name) => out.push(name),
            DebugSymbol::Section(name) => out.push(name),
        }
        out.enclosed("+", self.offset, "");
    }
}

impl Unparse for LineMarker {
    fn unparse(&self, out: &mut Printer) {
        out.push(if self.keyword { "#line " } else { "# " });
        put!(out, self.line, " ", self.path);
        self.flags.iter().for_each(|flag| out.numbered(" ", *flag));
    }
}

impl Unparse for Section {
    fn unparse(&self, out: &mut Printer) {
        put!(out, ".section ", self.name, "\n{\n");
        self.lines.each(|line| match line {
            SectionLine::Label(label) => put!(out, label, "\n"),
            SectionLine::Data(data) => put!(out, "\t", data, "\n"),
        });
        out.push("}");
    }
}

impl Unparse for Data {
    fn unparse(&self, out: &mut Printer) {
        put!(out, self.width.word(), " ");
        match &self.value {
            DataValue::Integers(list) => put!(out, list),
            DataValue::Address(address) => address.unparse(out),
            DataValue::Difference(end, start) => put!(out, end, "-", start),
        }
    }
}

impl Unparse for Dwarf {
    fn unparse(&self, out: &mut Printer) {
        out.push("@@DWARF ");
        match &self.line {
            DwarfLine::Section(name, flags) => {
                put!(out, ".section ", name, ", ", flags, ", @progbits")
            }
            DwarfLine::Data(data) => data.unparse(out),
        }
    }
}

impl Unparse for IntermediateSource {
    fn unparse(&self, out: &mut Printer) {
        out.push(".nv_intermediate_source_section\n{\n");
        for block in &self.blocks {
            put!(out, "\t.code_block\n\t{\n\t\t.ir_name: ", block.ir_name);
            put!(out, "\n\t\t.sourceFileName: ", block.file);
            put!(out, "\n\t\t.source_begin\n", block.source, ".source_end\n\t}\n");
        }
        out.push("}");
    }
}
