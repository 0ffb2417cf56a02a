//! `ptx-tools cfg`.

use std::collections::HashSet;
use std::path::PathBuf;

use ptx_instructions::Statement;
use ptx_instructions::vendor::Erased;
use ptx_passes::flow::{BlockId, Dominators, Graph, Loops, Registers, Uniformity};
use ptx_passes::lines::{Place, SourceLines};

use crate::commands::function_name::Chooser;
use crate::demangle::demangle;
use crate::files::input::Input;
use crate::files::output::Destination;
use crate::report::status::Outcome;

/// The fill of a block, by the depth of its loop.
const SHADES: [&str; 4] = ["white", "#e3efff", "#c6deff", "#a9cdff"];

/// Graphviz refuses a string of more than 16 KiB, and a box that is wider than 65,535 points.
const LINE_LENGTH: usize = 1000;

/// How many characters of a source file's name are shown, and how many inlined calls are followed outwards.
const FILE_NAME: usize = 120;
const INLINED: usize = 64;

/// Ends a string, and starts another that Graphviz appends to it.
const JOINT: &str = "\"\n      + \"";

#[derive(clap::Args)]
pub struct Args {
    /// Draw only this kernel or function, by its mangled or its demangled name, or a pattern with * and ?
    #[arg(long, value_name = "NAME")]
    kernel: Vec<String>,
    /// The PTX file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: &Args) -> Outcome {
    let module = Input::open(&args.file)?.parse::<Erased>()?;
    let mut functions: Vec<_> = module.functions().filter(|each| each.body.is_some()).collect();
    if !args.kernel.is_empty() {
        let names = Chooser::new(functions.iter().copied()).choose(&args.kernel)?;
        let names: HashSet<_> = names.iter().map(String::as_str).collect();
        functions.retain(|function| names.contains(function.name.as_str()));
    }
    let (resolution, source) = (module.resolve(), SourceLines::new(&module));
    let mut dot =
        "digraph ptx {\n  node [shape=box, style=filled, fontname=monospace];\n".to_owned();
    for (number, function) in functions.into_iter().enumerate() {
        let title = escaped(&demangle(&function.name).unwrap_or_else(|| function.name.to_string()));
        dot += &format!("  subgraph cluster_{number} {{\n    label=\"{title}\";\n");
        dot += &Drawing::new(number, &Graph::new(function, &resolution), &source).blocks();
        dot += "  }\n";
    }
    args.destination.write(dot + "}\n")
}

struct Drawing<'a> {
    number: usize,
    graph: &'a Graph<'a, Erased>,
    source: &'a SourceLines<'a>,
    loops: Loops,
    uniformity: Uniformity,
}

impl<'a> Drawing<'a> {
    fn new(number: usize, graph: &'a Graph<'a, Erased>, source: &'a SourceLines<'a>) -> Self {
        let loops = Loops::new(graph, &Dominators::new(graph));
        Self {
            number,
            graph,
            source,
            loops,
            uniformity: Uniformity::new(graph, &Registers::new(graph)),
        }
    }

    fn blocks(&self) -> String {
        let edges = |from| self.graph.successors(from).iter().map(move |to| self.edge(from, *to));
        let nodes = self.graph.blocks().map(|block| self.node(block));
        nodes.chain(self.graph.blocks().flat_map(edges)).collect()
    }

    fn id(&self, block: BlockId) -> String {
        format!("f{}_b{}", self.number, block.index())
    }

    fn node(&self, block: BlockId) -> String {
        let around = self.loops.innermost(block);
        let mut lines = Vec::new();
        if block == self.graph.entry() || block == self.graph.exit() {
            lines.push(if block == self.graph.entry() { "// entry" } else { "// exit" }.to_owned());
        }
        if let Some(id) = around.filter(|id| self.loops.header(*id) == block) {
            let kind = if self.loops.is_reducible(id) { "loop" } else { "irreducible loop" };
            lines.push(format!("// {kind}, depth {}", self.loops.depth(id)));
        }
        let mut shown = None;
        for statement in self.graph.statements(block).map(|at| self.graph.statement(at)) {
            if let Statement::Instruction(guarded) = statement
                && let Some(line) = self.source.at(guarded.span).and_then(source_line)
                && shown.as_ref() != Some(&line)
            {
                lines.push(format!("// {line}"));
                shown = Some(line);
            }
            if matches!(statement, Statement::Label(_) | Statement::Instruction(_)) {
                lines.push(statement.to_string());
            }
        }
        lines
            .extend(self.uniformity.has_divergent_branch(block).then(|| "// divergent".to_owned()));
        let lines: Vec<String> = lines.iter().map(|line| escaped(line) + "\\l").collect();
        let label = lines.join(JOINT);
        let shade =
            SHADES[around.map_or(0, |id| self.loops.depth(id) as usize).min(SHADES.len() - 1)];
        format!("    {} [fillcolor=\"{shade}\", label=\"{label}\"];\n", self.id(block))
    }

    fn edge(&self, from: BlockId, to: BlockId) -> String {
        let mut marks = Vec::new();
        let last = self.graph.instructions(from).next_back();
        let guard = last.and_then(|(_, last)| last.guard.as_ref());
        if let Some(guard) = guard.filter(|_| self.graph.successors(from).len() > 1) {
            let is_false = guard.negated != (self.graph.fall_through(from) == Some(to));
            let sign = if is_false { "!" } else { "" };
            marks.push(format!("label=\"{sign}{}\"", escaped(&guard.predicate)));
        }
        let closes = |id| self.loops.header(id) == to && self.loops.contains(id, from);
        marks.extend(self.loops.innermost(to).is_some_and(closes).then(|| "style=bold".to_owned()));
        marks.extend(self.uniformity.has_divergent_branch(from).then(|| "color=red".to_owned()));
        format!("    {} -> {} [{}];\n", self.id(from), self.id(to), marks.join(", "))
    }
}

/// `util.h:3, inlined at main.cu:20`, where the second place is the outermost. Compilers give line 0 to code that has
/// none.
fn source_line(place: Place<'_>) -> Option<String> {
    let short = |place: Place<'_>| {
        let name = place.file().and_then(|path| path.rsplit(['/', '\\']).next());
        format!("{:.FILE_NAME$}:{}", name.unwrap_or("?"), place.line())
    };
    let callers = std::iter::successors(place.caller(), |place| place.caller());
    let call = callers.take(INLINED).last().map(|call| format!(", inlined at {}", short(call)));
    (place.line() > 0).then(|| short(place) + &call.unwrap_or_default())
}

/// The text for a label, in which Graphviz reads `\N` as the name of the node and `&lt;` as a character. A long one
/// is broken into lines, each in a string of its own.
fn escaped(text: &str) -> String {
    let mut label = String::new();
    for (count, c) in text.chars().enumerate() {
        if count > 0 && count % LINE_LENGTH == 0 {
            label += "\\l";
            label += JOINT;
        }
        match c {
            '\\' | '"' => label.extend(['\\', c]),
            '&' => label += "&amp;",
            _ if c.is_control() => label.push(' '),
            _ => label.push(c),
        }
    }
    label
}
