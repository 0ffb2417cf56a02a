//! Names that are declared twice, or announced and never defined, and aliases.

use rustc_hash::FxHashSet;

use super::variable::refuse;
use crate::check::checker::Checker;
use crate::check::names::describe;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::resolve::{Entry, Names, Redeclaration, Signature, Source, Symbol, SymbolKind, Tables};
use crate::text::Spanned;
use crate::tree::{Alias, DirectiveKind, Extent, Linkage, Parameter, Storage, Variable};

impl<'m> Checker<'m> {
    pub(crate) fn redeclarations(&mut self, tables: &Tables<'_>) {
        let mut reported = FxHashSet::default();
        for Redeclaration { earlier, later } in &tables.redeclarations {
            if let Some(message) = clash(earlier, later) {
                reported.insert(later.name);
                let error = Diagnostic::error(Code::Redeclared, later.declared.span(), message)
                    .with_related(earlier.declared.span(), "the other declaration is here");
                self.report(Err(error));
            }
        }
        let is_open = |symbol: &Symbol<'_>| {
            matches!(symbol.kind(), SymbolKind::Function | SymbolKind::Kernel)
                && symbol.entry.is_announcement()
                && symbol.entry.linkage() != Some(Linkage::Extern)
                && !reported.contains(symbol.entry.name)
        };
        let open: Vec<Symbol<'_>> = tables.symbols().filter(is_open).collect();
        let mut aliased = FxHashSet::default();
        for alias in std::mem::take(&mut self.module.aliases) {
            if !aliased.insert(alias.alias.as_str()) {
                let message = format!("{} is already an alias", clipped(&alias.alias));
                self.report(Err(Diagnostic::error(Code::Redeclared, alias.alias.span(), message)));
            }
        }
        for symbol in open.into_iter().filter(|symbol| !aliased.contains(symbol.entry.name)) {
            let message = format!("{} is declared, but never defined", clipped(symbol.entry.name));
            let error = Diagnostic::error(Code::Undefined, symbol.span(), message);
            self.report(Err(error.with_help("declare it .extern if another module defines it")));
        }
    }

    pub(crate) fn alias(&mut self, alias: &'m Alias, names: Names<'_>) -> Result<()> {
        self.module.aliases.push(alias);
        self.directive(".alias", alias.span)?;
        let function = |name| {
            let symbol = self.symbol(name, names)?;
            match (symbol.kind(), symbol.entry.source) {
                (SymbolKind::Function, Source::Callable(signature)) => Ok(signature),
                _ => {
                    let message = format!(".alias joins two functions; {}", describe(symbol));
                    Err(Diagnostic::error(Code::BadDeclaration, name.span(), message))
                }
            }
        };
        let (new, old) = (function(&alias.alias)?, function(&alias.aliasee)?);
        let [new_name, old_name] = [&alias.alias, &alias.aliasee].map(|name| clipped(name));
        let (name, message) = if alias.alias == alias.aliasee {
            (&alias.alias, format!("{new_name} cannot be an alias of itself"))
        } else if new.has_body {
            (&alias.alias, format!("{new_name} has a body, so it cannot be an alias"))
        } else if let Some(linkage @ (Linkage::Extern | Linkage::Weak)) = old.linkage {
            let linkage = linkage.word();
            (&alias.aliasee, format!("{old_name} is {linkage}, so it cannot have an alias"))
        } else if let Some(what) = difference(old, new) {
            (&alias.alias, format!("{new_name} and {old_name} differ in {what}"))
        } else {
            return Ok(());
        };
        refuse(name.span(), message)
    }
}

/// Why the later declaration cannot follow the earlier one, if it cannot.
fn clash(earlier: &Entry<'_>, later: &Entry<'_>) -> Option<String> {
    let [old, new] = [earlier, later].map(|entry| Symbol { entry, member: None });
    let [old_name, name] = [old, new].map(|symbol| clipped(&symbol.to_string()).into_owned());
    let differs =
        |what: &str| Some(format!("{name} differs from its earlier declaration in {what}"));
    match (earlier.source, later.source) {
        (Source::Special(_), _) => {
            Some(format!("{name} is a special register, which only a function can hide"))
        }
        _ if earlier.count.is_some() != later.count.is_some() => {
            Some(format!("{name} overlaps {old_name}, which is already declared"))
        }
        (Source::Callable(a), Source::Callable(b))
            if earlier.kind == later.kind && old.is_module_scope() =>
        {
            let keeps_linkage = a.linkage == b.linkage
                || (b.linkage.is_none() && a.linkage != Some(Linkage::Extern));
            match difference(a, b).or_else(|| convention_difference(a, b)) {
                _ if a.has_body => Some(format!("{name} is already defined")),
                None if !keeps_linkage => differs("its linkage"),
                what => differs(what?),
            }
        }
        (Source::Variable(a_in, a), Source::Variable(b_in, b))
            if earlier.is_announcement() || later.is_announcement() =>
        {
            let (a_size, b_size) = (old.extent()?, new.extent()?);
            let sized_alike =
                a_size.is_unsized() || b_size.is_unsized() || a_size.size() == b_size.size();
            let shape = |storage: &Storage, variable: &Variable| {
                let inner: Vec<_> =
                    variable.dimensions.iter().skip(1).map(|each| each.length()).collect();
                (storage.ty.word().to_owned(), storage.vector, variable.dimensions.len(), inner)
            };
            match later.linkage() {
                None => {
                    Some(format!("{name} was declared .extern, so its definition must be .visible"))
                }
                _ if shape(&a_in.storage, a) != shape(&b_in.storage, b) || !sized_alike => {
                    differs("its type")
                }
                _ => None,
            }
        }
        _ => Some(format!("{name} is already declared in this scope; {}", describe(old))),
    }
}

/// What two signatures differ in.
pub(crate) fn difference(a: Signature<'_>, b: Signature<'_>) -> Option<&'static str> {
    let shape =
        |parameter: &Parameter| (parameter.storage.space.like(), Extent::of_parameter(parameter));
    let same = |a: &[Parameter], b: &[Parameter]| a.iter().map(shape).eq(b.iter().map(shape));
    let never_returns = |signature: Signature<'_>| {
        signature.directives.iter().any(|d| d.kind == DirectiveKind::NoReturn)
    };
    if !same(a.params, b.params) {
        Some("the parameters")
    } else if !same(a.returns, b.returns) {
        Some("the return parameters")
    } else {
        (never_returns(a) != never_returns(b)).then_some(".noreturn")
    }
}

/// What else two declarations of one function must agree in. An alias need not.
fn convention_difference(a: Signature<'_>, b: Signature<'_>) -> Option<&'static str> {
    let differs = |word: &&str| {
        let [a, b] = [a, b]
            .map(|signature| signature.directives.iter().find(|each| each.kind.word() == *word));
        a != b
    };
    let identifiers_differ = a.attributes.iter().zip(b.attributes).any(|(a, b)| a != b);
    let preserved = [".abi_preserve", ".abi_preserve_control"].into_iter().find(differs);
    preserved.or(identifiers_differ.then_some(".unified"))
}
