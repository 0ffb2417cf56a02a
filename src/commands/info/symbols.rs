//! The functions and variables that a module defines, and those that it needs from others.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use ptx_instructions::semantics::State;
use ptx_instructions::vendor::Erased;
use ptx_instructions::{
    Flow, Guarded, Linkage, Module, Resolution, Space, Statement, Symbol, SymbolKind,
};
use ptx_passes::CallGraph;
use ptx_passes::flow::{Graph, Liveness, Registers};
use serde::Serialize;

use crate::demangle::{demangle, with_plain_name};

#[derive(Default, Serialize)]
pub struct Symbols {
    pub functions: Vec<Function>,
    variables: Vec<Variable>,
    externs: Vec<Extern>,
}

#[derive(Serialize)]
pub struct Function {
    pub name: String,
    demangled: Option<String>,
    kernel: bool,
    linkage: Option<&'static str>,
    instructions: usize,
    pub live_registers: usize,
    pub local_bytes: u64,
    pub local_with_calls: Option<u64>,
}

#[derive(Serialize)]
struct Variable {
    name: String,
    demangled: Option<String>,
    linkage: Option<&'static str>,
    space: String,
    size: u64,
    align: u32,
}

#[derive(Serialize)]
struct Extern {
    name: String,
    demangled: Option<String>,
    kind: &'static str,
}

impl Symbols {
    /// `stacks` is what [`local_with_calls`] gives.
    pub fn new(module: &Module<Erased>, stacks: &HashMap<String, u64>) -> Self {
        let (resolution, mut symbols) = (module.resolve(), Self::default());
        let bodies = module.functions().filter(|function| function.body.is_some());
        for function in bodies {
            symbols.functions.push(Function {
                name: function.name.to_string(),
                demangled: demangle(&function.name),
                kernel: function.is_kernel(),
                linkage: function.linkage.map(Linkage::word),
                instructions: function.instructions().count(),
                live_registers: pressure(function, &resolution).1,
                local_bytes: local_bytes(function, &resolution),
                local_with_calls: stacks.get(function.name.as_str()).copied(),
            });
        }
        let defined: HashSet<_> = symbols.functions.iter().map(|each| each.name.clone()).collect();
        for symbol in resolution.symbols().filter(|symbol| symbol.is_module_scope()) {
            let (name, is_extern) = (symbol.to_string(), symbol.linkage() == Some(Linkage::Extern));
            let (demangled, is_missing) = (demangle(&name), is_extern && !defined.contains(&name));
            match (symbol.kind(), symbol.storage()) {
                (SymbolKind::Function | SymbolKind::Kernel, _) if is_missing => {
                    symbols.externs.push(Extern { name, demangled, kind: "function" })
                }
                (SymbolKind::Variable, _) if is_extern && !is_dynamic_shared(symbol) => {
                    symbols.externs.push(Extern { name, demangled, kind: "variable" })
                }
                (SymbolKind::Variable, Some(storage)) => symbols.variables.push(Variable {
                    name,
                    demangled,
                    linkage: symbol.linkage().map(Linkage::word),
                    space: storage.space.word().to_owned(),
                    size: symbol.size().unwrap_or(0),
                    align: symbol.align().unwrap_or(1),
                }),
                _ => {}
            }
        }
        symbols
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let functions = self.functions.iter().filter(|function| !function.kernel);
        let functions = functions.map(|each| {
            let Function { instructions, live_registers, local_bytes, name, .. } = each;
            (format!("{instructions:>12} {live_registers:>14} {local_bytes:>12}"), name)
        });
        table(out, "functions\n  instructions live registers local memory  name", functions)?;
        let variables = self.variables.iter().map(|each| {
            (format!("{:<8} {:>10} {:>6}", each.space, each.size, each.align), &each.name)
        });
        table(out, "variables\n  space          size  align  name", variables)?;
        let externs = self.externs.iter().map(|each| (each.kind.to_owned(), &each.name));
        table(out, "unresolved externs", externs)
    }
}

/// The local memory of each function with its deepest chain of calls. One is left out if that is open, because of
/// `alloca`, a recursion or a function of another module.
pub fn local_with_calls(module: &Module<Erased>) -> HashMap<String, u64> {
    let resolution = module.resolve();
    let body = |symbol| resolution.function(symbol).filter(|function| function.body.is_some());
    let allocates = |each: &Guarded<Erased>| {
        let effects = each.effects();
        effects.is_stated() && effects.writes(State::Stack) && each.flow() != Flow::Call
    };
    let is_open = |symbol| match body(symbol) {
        Some(function) => function.instructions().any(allocates),
        None => resolution.alias_target(symbol).is_none(),
    };
    let calls = CallGraph::new(&resolution);
    let open_links = calls.heaviest_chains(|symbol| is_open(symbol).into());
    let sizes =
        calls.heaviest_chains(|symbol| body(symbol).map_or(0, |it| local_bytes(it, &resolution)));
    let closed = sizes.into_iter().filter(|(symbol, _)| open_links.get(symbol) == Some(&0));
    closed.map(|(symbol, bytes)| (symbol.to_string(), bytes)).collect()
}

/// The launch gives it, and no other module.
fn is_dynamic_shared(symbol: Symbol<'_>) -> bool {
    symbol.space() == Some(Space::Shared) && symbol.size() == Some(0)
}

/// A table without rows is left out.
fn table<'a>(
    out: &mut impl Write,
    title: &str,
    rows: impl Iterator<Item = (String, &'a String)>,
) -> io::Result<()> {
    for (index, (cells, name)) in rows.enumerate() {
        if index == 0 {
            writeln!(out, "\n{title}")?;
        }
        writeln!(out, "  {cells}  {}", with_plain_name(name))?;
    }
    Ok(())
}

/// The bytes of the `.local` variables in a function's body, with the padding between them.
pub fn local_bytes(
    function: &ptx_instructions::Function<Erased>,
    resolution: &Resolution<'_, Erased>,
) -> u64 {
    let mut end = 0_u64;
    for statement in function.walk() {
        let Statement::Variables(declaration) = statement else { continue };
        for variable in
            declaration.variables.iter().filter(|_| declaration.storage.space == Space::Local)
        {
            let Some(symbol) = resolution.symbol(&variable.name) else { continue };
            let align = u64::from(symbol.align().unwrap_or(1).max(1));
            let padded = |bytes: u64| bytes.checked_next_multiple_of(align).unwrap_or(u64::MAX);
            let size = symbol.size().unwrap_or(0);
            let size =
                variable.count.map_or(size, |count| padded(size).saturating_mul(count.into()));
            end = padded(end).saturating_add(size);
        }
    }
    end
}

/// How many registers a function uses, and the most that are live at one time.
pub fn pressure(
    function: &ptx_instructions::Function<Erased>,
    resolution: &Resolution<'_, Erased>,
) -> (usize, usize) {
    let graph = Graph::new(function, resolution);
    let registers = Registers::new(&graph);
    let used = registers.all().filter_map(|each| registers.symbol(each)).count();
    (used, Liveness::new(&graph, &registers).peak())
}
