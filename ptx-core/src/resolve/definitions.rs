//! From a symbol to the function, the statement or the alias that defines it.

use rustc_hash::FxHashMap;

use super::resolution::{Found, Resolution};
use super::symbol::{Symbol, SymbolKind};
use crate::InstructionSet;
use crate::tree::{Function, Item, Statement};

#[derive(Default)]
pub(super) struct Definitions {
    /// The item of each function: its definition, or else its first prototype.
    functions: FxHashMap<Found, usize>,
    /// For each label, the position of its statement in each block on the way down from the body.
    labels: FxHashMap<Found, Box<[usize]>>,
}

impl<'m, I: InstructionSet> Resolution<'m, I> {
    /// The definition of a function or a kernel, or its prototype if the module has no definition. An alias has only
    /// its prototype: see [`alias_target`](Self::alias_target).
    pub fn function(&self, symbol: Symbol<'_>) -> Option<&'m Function<I>> {
        self.function_at(*self.definitions().functions.get(&self.tables.index_of(symbol))?)
    }

    /// The function that declares a register, a parameter, a label or a variable. `None` at module scope.
    pub fn owner(&self, symbol: Symbol<'_>) -> Option<&'m Function<I>> {
        let item = self
            .places
            .partition_point(|place| place.time <= symbol.entry.at.time)
            .checked_sub(1)?;
        self.function_at(item).filter(|_| !symbol.is_module_scope())
    }

    /// The statement of a label, and its position in the [walk](Function::walk) of its [`owner`](Self::owner).
    pub fn statement(&self, label: Symbol<'_>) -> Option<(usize, &'m Statement<I>)> {
        let path = self.definitions().labels.get(&self.tables.index_of(label))?;
        let item = self.places.partition_point(|place| place.time <= label.entry.at.time) - 1;
        let (last, blocks) = path.split_last()?;
        let block = blocks.iter().try_fold(
            self.function_at(item)?.body.as_ref()?,
            |block, at| match &block.statements[*at] {
                Statement::Block(inner) => Some(inner),
                _ => None,
            },
        )?;
        Some((
            (label.entry.at.time - self.places[item].time - 1) as usize,
            &block.statements[*last],
        ))
    }

    /// The function that an `.alias` makes this one stand for.
    pub fn alias_target(&self, alias: Symbol<'_>) -> Option<Symbol<'_>> {
        self.module_scope().aliasee(alias)
    }

    fn function_at(&self, item: usize) -> Option<&'m Function<I>> {
        match &self.module.items[item] {
            Item::Function(function) => Some(function),
            _ => None,
        }
    }

    fn definitions(&self) -> &Definitions {
        self.definitions.get_or_init(|| {
            let mut all = Definitions::default();
            for (at, item) in self.module.items.iter().enumerate() {
                if let Item::Function(function) = item {
                    self.note_function(&mut all, function, at);
                }
            }
            all
        })
    }

    fn note_function(&self, all: &mut Definitions, function: &Function<I>, item: usize) {
        if let Some(found) =
            self.module_scope().lookup(&function.name).map(|symbol| self.tables.index_of(symbol))
        {
            let known = all.functions.entry(found).or_insert(item);
            if self.function_at(*known).is_some_and(|known| known.body.is_none())
                && function.body.is_some()
            {
                *known = item;
            }
        }
        // The next position in each open block, and the length of that block.
        let mut open: Vec<(usize, usize)> =
            function.body.iter().map(|body| (0, body.statements.len())).collect();
        for (statement, names) in self.statements(function) {
            while open.last().is_some_and(|(next, length)| next == length) {
                open.pop();
            }
            if let Some((next, _)) = open.last_mut() {
                *next += 1;
            }
            match statement {
                Statement::Block(inner) => open.push((0, inner.statements.len())),
                Statement::Label(label) => {
                    let own = names.lookup(&label.name).filter(|own| {
                        own.kind() == SymbolKind::Label && names.is_declared_here(*own)
                    });
                    all.labels.extend(own.map(|own| {
                        (self.tables.index_of(own), open.iter().map(|(next, _)| next - 1).collect())
                    }));
                }
                _ => {}
            }
        }
    }
}
