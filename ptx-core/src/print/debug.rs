//! Source positions, DWARF data and embedded source.

use super::printer::{Printer, Unparse};
use crate::tree::{
    Data, DataValue, DebugAddress, DebugSymbol, Dwarf, DwarfLine, File, IntermediateSource,
    LineMarker, Loc, Section, SectionLine, SourcePosition,
};

impl Unparse for File {
    fn unparse(&self, out: &mut Printer) {
        out.enclosed(".file ", Some(self.index), " ");
        self.path.unparse(out);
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
            self.push(", function_name ");
            inlined.function_name.unparse(self);
            self.position(", inlined_at ", inlined.at);
        }
    }

    fn position(&mut self, before: &str, position: SourcePosition) {
        self.numbered(before, position.file);
        self.numbered(" ", position.line);
        self.numbered(" ", position.column);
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
        out.enclosed(if self.keyword { "#line " } else { "# " }, Some(self.line), " ");
        self.path.unparse(out);
        self.flags.iter().for_each(|flag| out.numbered(" ", *flag));
    }
}

impl Unparse for Section {
    fn unparse(&self, out: &mut Printer) {
        out.push(".section ");
        out.push(&self.name);
        out.push("\n{\n");
        self.lines.each(|line| match line {
            SectionLine::Label(label) => {
                out.push(&label.name);
                out.push(":\n");
            }
            SectionLine::Data(data) => {
                out.push("\t");
                data.unparse(out);
                out.push("\n");
            }
        });
        out.push("}");
    }
}

impl Unparse for Data {
    fn unparse(&self, out: &mut Printer) {
        out.push(self.width.word());
        out.push(" ");
        match &self.value {
            DataValue::Integers(list) => {
                let mut first = true;
                list.each(|integer| {
                    if !std::mem::take(&mut first) {
                        out.push(", ");
                    }
                    integer.unparse(out);
                });
            }
            DataValue::Address(address) => address.unparse(out),
            DataValue::Difference(end, start) => {
                out.push(end);
                out.push("-");
                out.push(start);
            }
        }
    }
}

impl Unparse for Dwarf {
    fn unparse(&self, out: &mut Printer) {
        out.push("@@DWARF ");
        match &self.line {
            DwarfLine::Section(name, flags) => {
                out.format(format_args!(
                    ".section {}, \"{}\", @progbits",
                    name.as_str(),
                    flags.as_str()
                ));
            }
            DwarfLine::Data(data) => data.unparse(out),
        }
    }
}

impl Unparse for IntermediateSource {
    fn unparse(&self, out: &mut Printer) {
        out.push(".nv_intermediate_source_section\n{\n");
        for block in &self.blocks {
            out.push("\t.code_block\n\t{\n\t\t.ir_name: ");
            block.ir_name.unparse(out);
            out.numbered("\n\t\t.sourceFileName: ", block.file);
            out.push("\n\t\t.source_begin\n");
            out.push(&block.source);
            out.push(".source_end\n\t}\n");
        }
        out.push("}");
    }
}
