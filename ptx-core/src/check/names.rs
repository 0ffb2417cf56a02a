//! Looking names up, and saying in a message what one is.

use super::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::Modifier;
use crate::resolve::{Direction, Names, Source, Symbol, SymbolKind};
use crate::text::{Span, Spanned};
use crate::tree::{DirectiveKind, Extent, Name, split_number};

impl Checker<'_> {
    /// The symbol of a name that is used, if this version and target have it.
    pub(crate) fn symbol<'r>(&self, name: &Name, names: Names<'r>) -> Result<Symbol<'r>> {
        let symbol = names.lookup(name).ok_or_else(|| self.undeclared(name, name.span(), names))?;
        if let Source::Special(register) = symbol.entry.source {
            self.gates(register.gates, name, name.span())?;
            if register.needs_cta_memory && self.lacks_cta_memory() {
                let message = format!("a kernel that reads {name} needs .minperctamemory above 0");
                return Err(Diagnostic::error(Code::BadDirective, name.span(), message));
            }
        }
        Ok(symbol)
    }

    fn lacks_cta_memory(&self) -> bool {
        let within = self.body.borrow();
        let mut directives = within.function.iter().flat_map(|function| function.directives);
        within.is_kernel()
            && !directives.any(|each| matches!(each.kind, DirectiveKind::MinPerCtaMemory(1..)))
    }

    #[cold]
    pub(crate) fn undeclared(&self, name: &str, span: Span, names: Names<'_>) -> Diagnostic {
        let shown = clipped(name);
        let error = |message: String| Diagnostic::error(Code::Undeclared, span, message);
        if names.with_later().lookup(name).is_some() {
            return error(format!("{shown} is used before its declaration"));
        }
        let prefix = split_number(name).map_or(name, |(prefix, _)| prefix);
        if let Some(range) = names.range(prefix) {
            let prefix = clipped(prefix);
            let count = range.entry.count.unwrap_or(0);
            let members = match count {
                0 => "nothing".to_owned(),
                1 => format!("only {prefix}0"),
                _ => format!("{prefix}0 to {prefix}{}", count - 1),
            };
            return error(format!("undeclared name {shown}; {prefix}<{count}> declares {members}"));
        }
        if self.is_from_the_future() && name.starts_with('%') {
            let message = format!(
                "{shown} is not declared, and is taken to be a special register of a newer ISA"
            );
            return Diagnostic::warning(Code::Undeclared, span, message);
        }
        let error = error(format!("undeclared name {shown}"));
        let Some(left) = self.suggestions.get().checked_sub(1).filter(|_| shown == name) else {
            return error;
        };
        self.suggestions.set(left);
        let mut visible = names.plain().take(4096).filter(|other| names.lookup(other).is_some());
        error.suggesting(name, &mut visible)
    }
}

/// The error for a symbol that stands where the rule asks for something else.
#[cold]
pub(crate) fn misused(rule: &str, symbol: Symbol<'_>, span: Span) -> Diagnostic {
    Diagnostic::error(Code::OperandType, span, format!("{rule}; {}", describe(symbol)))
}

/// `%f1 is a .f32 register`.
pub(crate) fn describe(symbol: Symbol<'_>) -> String {
    let vector = symbol.vector().map_or("", |vector| vector.word());
    let like = symbol.like_type().map_or("", |ty| ty.word());
    let ty = symbol.storage().map_or(like, |storage| storage.ty.word());
    let space = symbol.storage().map_or("", |storage| storage.space.word());
    let is_array = symbol.extent().is_some_and(Extent::is_array);
    let what = match (symbol.kind(), symbol.entry.source) {
        (SymbolKind::Register, _) => format!("a {vector}{ty} register"),
        (SymbolKind::SpecialRegister, _) => format!("a {vector}{ty} special register"),
        (_, Source::Parameter(_, Direction::Return)) => "a return parameter".to_owned(),
        (_, Source::Parameter(_, Direction::Input)) => "an input parameter".to_owned(),
        (SymbolKind::Parameter, _) => "a kernel parameter".to_owned(),
        (SymbolKind::Variable, _) if is_array => format!("a {space} {vector}{ty} array"),
        (SymbolKind::Variable, _) => format!("a {space} {vector}{ty} variable"),
        (SymbolKind::Label, _) => "a label".to_owned(),
        (SymbolKind::Function, _) => "a function".to_owned(),
        (SymbolKind::Kernel, _) => "a kernel".to_owned(),
        (SymbolKind::CallPrototype, _) => "a .callprototype".to_owned(),
        (SymbolKind::CallTargets, _) => "a .calltargets list".to_owned(),
        (SymbolKind::BranchTargets, _) => "a .branchtargets list".to_owned(),
    };
    format!("{} is {what}", clipped(&symbol.to_string()))
}
