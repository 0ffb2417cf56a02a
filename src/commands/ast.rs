//! `ptx-tools ast`. For people it shows a line for each item and statement.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use ptx_instructions::text::LineIndex;
use ptx_instructions::vendor::Erased;
use ptx_instructions::{
    Block, Function, Guarded, InstructionSet, Item, Module, Spanned, Statement, Versioned,
};

use crate::files::input::Input;
use crate::report::status::{Outcome, output};
use crate::set::Set;

#[derive(clap::Args)]
pub struct Args {
    /// Write JSON with a format version, instead of an outline for people
    #[arg(long)]
    json: bool,
    /// The PTX file, or - for standard input
    file: PathBuf,
}

pub fn run(args: &Args, json: fn(&Input) -> Outcome) -> Outcome {
    let input = Input::open(&args.file)?;
    if args.json {
        return json(&input);
    }
    let module = input.parse::<Erased>()?;
    output(|out| TreeView::new(out, &input.text).module(&module))
}

/// The JSON names the variants of the set, so this needs its type.
pub fn json<I: Set>(input: &Input) -> Outcome {
    let module = input.parse::<I>()?;
    output(|out| {
        serde_json::to_writer(&mut *out, &Versioned::new(&module))?;
        writeln!(out)
    })
}

/// Longer texts are cut, such as that of a large initialiser.
const MOST_CHARACTERS: usize = 160;

pub struct TreeView<'a> {
    out: &'a mut dyn Write,
    lines: LineIndex,
    depth: usize,
}

impl<'a> TreeView<'a> {
    pub fn new(out: &'a mut dyn Write, source: &str) -> Self {
        Self { out, lines: LineIndex::new(source), depth: 0 }
    }

    pub fn module(&mut self, module: &Module<Erased>) -> io::Result<()> {
        module.items.iter().try_for_each(|item| match item {
            Item::Function(function) => self.function(function),
            Item::Section(section) => {
                let text = format!("{}, {} lines", section.name.as_str(), section.lines.len());
                self.node(item, "Section", text)
            }
            _ => self.node(item, "Directive", item),
        })
    }

    fn function(&mut self, function: &Function<Erased>) -> io::Result<()> {
        let linkage =
            function.linkage.map_or(String::new(), |linkage| format!("{} ", linkage.word()));
        let kind = if function.is_kernel() { ".entry" } else { ".func" };
        self.node(function, "Function", format!("{linkage}{kind} {}", function.name))?;
        self.depth += 1;
        function.returns().iter().try_for_each(|each| self.node(each, "Return", each))?;
        function.params().iter().try_for_each(|each| self.node(each, "Parameter", each))?;
        function.directives.iter().try_for_each(|each| self.node(each, "Directive", each))?;
        function.body.iter().try_for_each(|body| self.block(body))?;
        self.depth -= 1;
        Ok(())
    }

    fn block(&mut self, block: &Block<Erased>) -> io::Result<()> {
        block.statements.iter().try_for_each(|statement| match statement {
            Statement::Instruction(instruction) => self.instruction(instruction),
            Statement::Block(inner) => {
                self.node(inner, "Block", "")?;
                self.depth += 1;
                self.block(inner).inspect(|()| self.depth -= 1)
            }
            Statement::Label(label) => self.node(label, "Label", &label.name),
            _ => self.node(statement, "Directive", statement),
        })
    }

    /// The struct, its modifiers, and each operand under the name of its field.
    fn instruction(&mut self, guarded: &Guarded<Erased>) -> io::Result<()> {
        let name = guarded.instruction.declared_by().map_or("Unknown", |syntax| syntax.type_name());
        let guard = guarded.guard.iter().map(ToString::to_string);
        let head = guarded.opcode().to_owned() + &guarded.modifiers().collect::<String>();
        let operands =
            guarded.operands().map(|each| format!("{}={each}", each.field().unwrap_or("_")));
        self.node(guarded, name, guard.chain([head]).chain(operands).collect::<Vec<_>>().join(" "))
    }

    fn node(&mut self, node: &dyn Spanned, kind: &str, text: impl Display) -> io::Result<()> {
        let line = self.lines.line(node.span().range().start);
        let text = text.to_string().lines().map(str::trim).collect::<Vec<_>>().join(" ");
        let cut = if text.chars().nth(MOST_CHARACTERS).is_some() { " ..." } else { "" };
        let (indent, blank) = (2 * self.depth, if text.is_empty() { "" } else { " " });
        writeln!(self.out, "{line:>5}  {:indent$}{kind}{blank}{text:.MOST_CHARACTERS$}{cut}", "")
    }
}
