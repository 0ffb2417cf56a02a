//! Renaming. The renamed module is resolved again, so it is the scope rules that judge a new name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{Changes, Mention, Renaming, Respelled};
use super::dwarf::respell_registers;
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::edit::fresh_names::stem;
use crate::edit::text::edits::Edits;
use crate::parse::parse_recovering_as;
use crate::query::InstructionSet;
use crate::resolve::{Redeclaration, Resolution, Symbol, SymbolKind};
use crate::text::{Span, Spanned};
use crate::tree::{Module, Name, split_number};
use crate::visit::for_each_name;

impl<I: InstructionSet> Resolution<'_, I> {
    /// A copy of the module in which each symbol for which `new_name` gives `Some` has that name.
    /// [`Edits::rename`] does the same to the source text.
    ///
    /// `new_name` is asked once about each register, variable, parameter, label and function, in source
    /// order. Of a range such as `%r<4>` it is asked about each member that is used. Such a member gets a
    /// declaration of its own, unless all of them get one new prefix or it stays within its range.
    ///
    /// ```
    /// let kernel = |body| ptx_instructions::parse(&format!(".version 8.0 .target sm_80 .entry k() {{ {body} }}"));
    /// let module = kernel(".reg .b32 %r<4>; mov.b32 %r1, %r2;")?;
    /// let renamed = module.resolve().rename(|symbol| (symbol.to_string() == "%r1").then_some("sum"))?;
    /// assert_eq!(renamed, kernel(".reg .b32 %r<4>, sum; mov.b32 sum, %r2;")?);
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// A new name is no identifier, is declared twice in one block, or would change what any name stands for.
    /// Or it has more than 8 characters, and is for a register that debug information names. Or it is for any
    /// register, and the module has debug information that cannot be read in full as DWARF 2 to 4, or has no
    /// room for the change.
    pub fn rename<'r, N: AsRef<str>>(
        &'r self,
        new_name: impl FnMut(Symbol<'r>) -> Option<N>,
    ) -> Result<Module<I>, Diagnostic> {
        Ok(rename(self, new_name)?.module)
    }
}

impl Edits<'_> {
    /// Renames as [`Resolution::rename`] does, in the text that the resolved module was parsed from.
    /// Comments, and the text of other edits, keep the old names. Make all renamings in one call.
    ///
    /// # Errors
    /// As for [`Resolution::rename`], or the module was parsed from another text. Then no edit is added.
    pub fn rename<'r, I: InstructionSet, N: AsRef<str>>(
        &mut self,
        resolution: &'r Resolution<'_, I>,
        new_name: impl FnMut(Symbol<'r>) -> Option<N>,
    ) -> Result<&mut Self, Diagnostic> {
        if !is_tree_of(resolution.module, self.source()) {
            let message = "the resolution is not that of the text being edited";
            let error = Diagnostic::error(Code::BadEdit, Span::default(), message);
            return Err(error.with_help("parse this text, and resolve that module"));
        }
        let renamed = rename(resolution, new_name).map_err(|error| error.located(self.source()))?;
        for (span, text) in renamed.edits {
            self.replace(&span, text);
        }
        Ok(self)
    }
}

/// Whether the text has the same names in the same places as the module, and the same debug sections.
fn is_tree_of<I: InstructionSet>(module: &Module<I>, source: &str) -> bool {
    let places = |module: &Module<I>| {
        let mut places = Vec::new();
        for_each_name(module, |name| places.push((name.span(), name.clone())));
        places
    };
    let sections = |module| Module::<I>::sections(module).map(|section| (section.span, section));
    let read = parse_recovering_as::<I>(source).module;
    places(module) == places(&read) && sections(module).eq(sections(&read))
}

fn rename<'r, I: InstructionSet, N: AsRef<str>>(
    resolution: &'r Resolution<'_, I>,
    mut new_name: impl FnMut(Symbol<'r>) -> Option<N>,
) -> Result<Respelled<I>, Diagnostic> {
    let (mut seen, mut symbols) = (FxHashSet::default(), Vec::new());
    resolution.for_each_name(|_, symbol| {
        let is_range = symbol.range() == Some(symbol);
        if !is_range && symbol.kind() != SymbolKind::SpecialRegister && seen.insert(symbol) {
            symbols.push(symbol);
        }
    });
    let mut wishes = Vec::new();
    for symbol in symbols {
        let name = new_name(symbol).map(|name| Name::new(name.as_ref())).transpose();
        let name = name.map_err(|error| error.moved_to(symbol.span()))?;
        wishes.push((symbol, name.filter(|name| **name != symbol.to_string())));
    }
    let attempt = |prefixes| {
        let plan = plan(&wishes, prefixes);
        let changes = Changes::new(resolution, &plan)?;
        let mut respelled = changes.apply(resolution.module)?;
        verify(resolution, &plan, &changes.mentions, &respelled.module)?;
        respell_registers(resolution, &plan, &mut respelled).map(|()| respelled)
    };
    // A new prefix also names the unused members, and one of those may clash.
    match common_prefixes(&wishes) {
        prefixes if prefixes.is_empty() => attempt(prefixes),
        prefixes => attempt(prefixes).or_else(|_| attempt(FxHashMap::default())),
    }
}

type Wishes<'r> = [(Symbol<'r>, Option<Name>)];

/// The ranges whose members all keep their numbers and get one new prefix.
fn common_prefixes<'r>(wishes: &Wishes<'r>) -> FxHashMap<Symbol<'r>, Name> {
    let mut prefixes = FxHashMap::default();
    for (symbol, name) in wishes {
        let Some((range, member)) = symbol.range().zip(symbol.member()) else { continue };
        let split = name.as_deref().and_then(split_number);
        let prefix = split.filter(|(_, number)| *number == member).map(|(prefix, _)| prefix);
        let agreed = prefixes.entry(range).or_insert(prefix);
        *agreed = agreed.filter(|agreed| Some(*agreed) == prefix);
    }
    let named = |(range, prefix): (_, Option<&str>)| Some((range, Name::new(prefix?).ok()?));
    prefixes.into_iter().filter_map(named).collect()
}

fn plan<'r>(wishes: &Wishes<'r>, prefixes: FxHashMap<Symbol<'r>, Name>) -> Renaming<'r> {
    let mut plan = Renaming { names: prefixes, ..Renaming::default() };
    for (symbol, name) in wishes {
        let Some(name) = name else { continue };
        plan.names.insert(*symbol, name.clone());
        plan.stems.extend([stem(name), stem(symbol.entry.name)].map(str::to_owned));
        if let Some(range) = symbol.range().filter(|range| !plan.names.contains_key(range))
            && !range.variable().is_some_and(|(_, variable)| variable.declares(name))
        {
            plan.extracted.entry(range).or_default().push(*symbol);
        }
    }
    plan
}

/// Whether names that stood for one thing still do, and names that stood for two things still do too.
fn verify<I: InstructionSet>(
    old: &Resolution<'_, I>,
    plan: &Renaming<'_>,
    expected: &[Mention<'_>],
    respelled: &Module<I>,
) -> Result<(), Diagnostic> {
    let new = respelled.resolve();
    let no_change = Renaming { stems: plan.stems.clone(), ..Renaming::default() };
    let mentions = Changes::new(&new, &no_change)?.mentions;
    let (mut forward, mut backward) = (FxHashMap::default(), FxHashMap::default());
    forward.insert(None, None);
    backward.insert(None, None);
    for (before, after) in expected.iter().zip(&mentions) {
        let other = *backward.entry(after.symbol).or_insert(before.symbol);
        if other != before.symbol
            || *forward.entry(before.symbol).or_insert(after.symbol) != after.symbol
        {
            return Err(clash(before, other.filter(|other| Some(*other) != before.symbol)));
        }
    }
    let place =
        |pair: &Redeclaration<'_>| [pair.earlier.at, pair.later.at].map(|at| (at.table, at.time));
    let known: FxHashSet<_> = old.tables.redeclarations.iter().map(place).collect();
    let fresh = new.tables.redeclarations.iter().find(|pair| !known.contains(&place(pair)));
    let Some(Redeclaration { earlier, later }) = fresh else { return Ok(()) };
    let name = if later.count.is_none() { later.name } else { earlier.name };
    Err(refusal(later.declared.span(), format!("`{}` would be declared twice", clipped(name))))
}

fn clash(mention: &Mention<'_>, other: Option<Symbol<'_>>) -> Diagnostic {
    let describe = |symbol: Symbol<'_>| format!("what was `{}`", clipped(&symbol.to_string()));
    let name = clipped(&mention.name);
    let message = match (mention.symbol, other) {
        (Some(symbol), Some(other)) => {
            format!("`{name}` would stand for both {} and {}", describe(symbol), describe(other))
        }
        (Some(symbol), None) => format!("`{name}` would not stand for {}", describe(symbol)),
        (None, _) => format!("`{name}` is already used for something else"),
    };
    refusal(mention.name.span(), message)
}

fn refusal(span: Span, message: String) -> Diagnostic {
    Diagnostic::error(Code::BadRename, span, message)
        .with_help("`FreshNames` gives names that clash with nothing")
}
