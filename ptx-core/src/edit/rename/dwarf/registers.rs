//! Renaming the registers that DWARF data names.
//!
//! A variable's location holds the name of its register as a number, whose bytes are the characters.
//! ptxas keeps such registers alive, so a stale name changes the machine code. A new name may have
//! another length, and then every length and offset around it moves.

use rustc_hash::{FxHashMap, FxHashSet};

use super::patches::{Patches, leb128};
use super::read::scan;
use super::stream::{Part, Stream, UNREAD};
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::edit::rename::changes::{Renaming, Respelled};
use crate::query::InstructionSet;
use crate::resolve::{Names, Resolution, Symbol};
use crate::text::{Span, Spanned};
use crate::tree::{Data, DataValue, DwarfLine, Item, Statement};

const STRIP: &str = "remove the debug information first";

/// Carries out the plan in the debug sections.
pub(crate) fn respell_registers<'r, I: InstructionSet>(
    resolution: &'r Resolution<'_, I>,
    plan: &Renaming<'r>,
    respelled: &mut Respelled<I>,
) -> Result<(), Diagnostic> {
    if !plan.names.keys().any(|symbol| symbol.is_register()) {
        return Ok(());
    }
    let module = resolution.module;
    let streams = Part::ALL.map(|part| Stream::new(module, part));
    let has_old_numbers = module.items.iter().any(|item| {
        matches!(item, Item::Dwarf(dwarf)
            if matches!(dwarf.line, DwarfLine::Data(Data { value: DataValue::Integers(_), .. })))
    });
    // A register's name is written as numbers.
    if !has_old_numbers && !streams.iter().any(Stream::has_numbers) {
        return Ok(());
    }
    let mut filled = module.sections().filter(|section| !section.lines.is_empty());
    let has_unread = filled.any(|section| UNREAD.contains(&section.name.as_str()));
    let found = scan(&streams, &functions_by_label(resolution), resolution.module_scope());
    let Some(found) = found.filter(|_| !has_old_numbers && !has_unread) else {
        let message =
            "the debug information may name registers, and cannot be read as DWARF 2 to 4";
        return Err(refusal(module.sections().next().span(), message).with_help(STRIP));
    };

    if let Some(symbol) = renamed_among(plan, &found.homeless) {
        let message =
            format!("debug information names `{symbol}`, and does not say of which function");
        return Err(refusal(symbol.span(), message).with_help(STRIP));
    }

    let mut patches = Patches::new(&streams);
    for (&(part, start), &(end, symbol)) in &found.registers {
        let Some(name) = new_name(plan, symbol) else { continue };
        if name.len() > 8 {
            let name = clipped(&name);
            let message =
                format!("debug information names `{symbol}`, and has no room for `{name}`");
            let error = refusal(symbol.span(), message);
            return Err(error.with_help("choose a name of at most 8 characters"));
        }
        let number = name.bytes().fold(0, |number, byte| number << 8 | u64::from(byte));
        patches.replace(part, start..end, leb128(number, 1));
    }
    let Respelled { module: renamed, edits } = respelled;
    patches.apply(&found.distances, &mut renamed.items, edits).ok_or_else(|| {
        refusal(module.span, "the new names do not fit the layout of the debug information")
    })
}

fn refusal(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadRename, span, message)
}

/// The first renamed register that has one of these names.
fn renamed_among<'r>(plan: &Renaming<'r>, names: &FxHashSet<String>) -> Option<Symbol<'r>> {
    if names.is_empty() {
        return None;
    }
    let registers = plan.names.keys().filter(|symbol| symbol.is_register());
    let renamed = registers.filter(|symbol| names.contains(&symbol.to_string()));
    renamed.min_by_key(|symbol| (symbol.span().range().start, symbol.member())).copied()
}

fn new_name<'r>(plan: &Renaming<'r>, symbol: Symbol<'r>) -> Option<String> {
    match plan.names.get(&symbol) {
        Some(name) => Some(name.to_string()),
        None => Some(format!("{}{}", plan.names.get(&symbol.range()?)?, symbol.member()?)),
    }
}

/// DWARF tells which function an entry belongs to by a label in it, or by its name.
fn functions_by_label<'r, I: InstructionSet>(
    resolution: &'r Resolution<'_, I>,
) -> FxHashMap<&'r str, Names<'r>> {
    let mut functions = FxHashMap::default();
    for (item, names) in resolution.items() {
        let Item::Function(function) = item else { continue };
        let labels = function.walk().filter_map(|statement| match statement {
            Statement::Label(label) => Some(&label.name),
            _ => None,
        });
        for name in labels.chain(function.body.as_ref().map(|_| &function.name)) {
            functions.entry(name.as_str()).or_insert(names.with_later());
        }
    }
    functions
}
