//! The parser's entry points for NVIDIA's instruction set.

use crate::{
    Diagnostic, Instruction, Items, Module, Recovered, items_as, parse_as, parse_recovering_as,
};

/// Parses a module.
///
/// ```
/// let module = ptx_instructions::parse(".version 9.0 .target sm_90 .entry k() { ret; }")?;
/// assert_eq!(module.kernels().next().unwrap().name, "k");
/// assert_eq!(module.to_string(), ".version 9.0\n.target sm_90\n\n.entry k()\n{\n\tret;\n}\n");
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
///
/// # Errors
/// The first fault in the text. [`parse_recovering`] gives all of them.
pub fn parse(source: &str) -> Result<Module<Instruction>, Diagnostic> {
    parse_as(source)
}

/// Parses a module, and goes on after each faulty statement.
///
/// ```
/// let text = ".version 9.0 .target sm_90\n.entry k() {\nrte;\nret;\n.reg .b33 a;\n}";
/// let parsed = ptx_instructions::parse_recovering(text);
/// let lines: Vec<_> = parsed.diagnostics.iter().filter_map(|error| error.line()).collect();
/// assert_eq!(lines, [3, 5]);
/// assert_eq!(parsed.module.kernels().count(), 1);
/// ```
pub fn parse_recovering(source: &str) -> Recovered<Instruction> {
    parse_recovering_as(source)
}

/// Parses a module one top-level item at a time, so that only the text and one function's tree need
/// to be in memory.
///
/// ```
/// use ptx_instructions::{Item, items};
///
/// let mut names = Vec::new();
/// for item in items(".version 9.0 .target sm_90 .func f() {} .entry k() {}") {
///     if let Item::Function(function) = item? {
///         names.push(function.name);
///     }
/// }
/// assert_eq!(names, ["f", "k"]);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
pub fn items(source: &str) -> Items<'_, Instruction> {
    items_as(source)
}

/// The text of a module in the standard layout. Every token and comment stays as it is written.
///
/// # Errors
/// The first syntax error.
pub fn format(source: &str) -> Result<String, Diagnostic> {
    ptx_core::format_as::<Instruction>(source)
}
