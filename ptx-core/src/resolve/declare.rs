//! Filling the tables from a module's declarations.

use std::collections::hash_map;

use rustc_hash::FxHashMap;

use super::Point;
use super::symbol::{Direction, Entry, Signature, Source, SymbolKind};
use super::table::{Table, Tables, initial, split_number};
use super::walk::Walk;
use crate::isa::special::SpecialRegister;
use crate::{CallPrototype, Function, Item, Space, Statement, VariableDeclaration};

/// A name that one block declares twice. Some such pairs are legal, like a prototype and its definition.
pub(crate) struct Redeclaration<'m> {
    pub(crate) earlier: Entry<'m>,
    pub(crate) later: Entry<'m>,
}

pub(super) struct Declarer<'m> {
    pub(super) tables: Tables<'m>,
    pub(super) redeclarations: Vec<Redeclaration<'m>>,
    /// For each table and prefix, the lowest number among the variables declared one by one, and its entry.
    numbered: FxHashMap<(u32, &'m str), (u32, u32)>,
    time: u32,
    parameters_in_body: bool,
}

impl<'m> Declarer<'m> {
    pub(super) fn new(registers: impl Iterator<Item = &'static SpecialRegister>) -> Self {
        let tables = Tables { tables: vec![Table::default()], entries: Vec::new() };
        let mut declarer = Self {
            tables,
            redeclarations: Vec::new(),
            numbered: FxHashMap::default(),
            time: 0,
            parameters_in_body: false,
        };
        registers.for_each(|register| declarer.insert(Entry::special(register)));
        // The first register of a name wins, so a vendor's stays what it is when NVIDIA takes the name.
        declarer.redeclarations.clear();
        declarer
    }

    /// Returns the place of the item, which for a function is inside it.
    pub(super) fn item<I>(&mut self, item: &'m Item<I>) -> Point {
        self.time += 1;
        let at = Point { time: self.time, ..Point::START };
        match item {
            Item::Version(directive) => {
                self.parameters_in_body = directive.version.declares_parameters_in_body()
            }
            Item::Variables(declaration) => self.variables(declaration, at),
            Item::Function(function) => return self.function(function, at),
            _ => {}
        }
        at
    }

    fn function<I>(&mut self, function: &'m Function<I>, outside: Point) -> Point {
        self.signature(function, outside.time);
        let start = Point { table: self.open(outside), ..outside };
        let inputs = if function.is_kernel() { Direction::Kernel } else { Direction::Input };
        for (parameters, direction) in
            [(function.returns(), Direction::Return), (function.params(), inputs)]
        {
            for (parameter, name) in
                parameters.iter().filter_map(|each| Some((each, each.name.as_ref()?)))
            {
                self.declare(Entry::new(
                    name,
                    SymbolKind::Parameter,
                    Source::Parameter(parameter, direction),
                    start,
                ));
            }
        }
        let mut walk = Walk::new(function, start);
        for (statement, at) in &mut walk {
            self.statement(statement, at);
        }
        self.time = walk.last.time;
        start
    }

    fn statement<I>(&mut self, statement: &'m Statement<I>, at: Point) {
        let (name, kind, source) = match statement {
            Statement::Label(label) => (&label.name, SymbolKind::Label, Source::Label),
            Statement::BranchTargets(list) => {
                (&list.label, SymbolKind::BranchTargets, Source::Targets(list))
            }
            Statement::CallTargets(list) => {
                (&list.label, SymbolKind::CallTargets, Source::Targets(list))
            }
            Statement::CallPrototype(prototype) => (
                &prototype.label,
                SymbolKind::CallPrototype,
                Source::Callable(Signature::of_prototype(prototype)),
            ),
            Statement::Variables(declaration) => return self.variables(declaration, at),
            Statement::Prototype(function) => return self.signature(function, at.time),
            Statement::Block(_) => {
                self.open(at);
                return;
            }
            _ => return,
        };
        self.insert(Entry::new(name, kind, source, at));
    }

    fn open(&mut self, outside: Point) -> u32 {
        self.tables.tables.push(Table { parent: Some(outside.table), ..Table::default() });
        self.tables.tables.len() as u32 - 1
    }

    /// A function belongs to the module, even when a body announces it.
    fn signature<I>(&mut self, function: &'m Function<I>, time: u32) {
        let kind = if function.is_kernel() { SymbolKind::Kernel } else { SymbolKind::Function };
        let source = Source::Callable(Signature::of(function));
        self.insert(Entry::new(&function.name, kind, source, Point { time, ..Point::START }));
    }

    fn variables(&mut self, declaration: &'m VariableDeclaration, at: Point) {
        let is_parameter = self.parameters_in_body && declaration.storage.space == Space::Param;
        let kind = if is_parameter { SymbolKind::Parameter } else { SymbolKind::Variable };
        for variable in &declaration.variables {
            let source = Source::Variable(declaration, variable);
            self.declare(Entry {
                count: variable.count,
                ..Entry::new(&variable.name, kind, source, at)
            });
        }
    }

    /// Inserts a variable, and notes where `%r1` and `%r<4>` overlap.
    fn declare(&mut self, later: Entry<'m>) {
        let Tables { tables, entries } = &self.tables;
        let table = &tables[later.at.table as usize];
        let overlapped = match (later.count, split_number(later.name)) {
            (Some(count), _) if !table.ranges.contains_key(later.name) => {
                let lowest = self.numbered.get(&(later.at.table, later.name));
                lowest.filter(|(number, _)| *number < count).map(|(_, index)| *index)
            }
            (None, Some((prefix, number))) if !table.plain.contains_key(later.name) => {
                let this = (number, entries.len() as u32);
                let lowest = self.numbered.entry((later.at.table, prefix)).or_insert(this);
                *lowest = this.min(*lowest);
                table
                    .ranges
                    .get(prefix)
                    .copied()
                    .filter(|index| Some(number) < entries[*index as usize].count)
            }
            _ => None,
        };
        self.redeclarations.extend(
            overlapped.map(|index| Redeclaration { earlier: entries[index as usize], later }),
        );
        self.insert(later);
    }

    fn insert(&mut self, later: Entry<'m>) {
        let Tables { tables, entries } = &mut self.tables;
        let table = &mut tables[later.at.table as usize];
        if later.count.is_none() {
            table.initials |= initial(later.name);
        }
        let names = if later.count.is_some() { &mut table.ranges } else { &mut table.plain };
        match names.entry(later.name) {
            hash_map::Entry::Vacant(vacant) => {
                vacant.insert(entries.len() as u32);
                entries.push(later);
            }
            hash_map::Entry::Occupied(occupied) => {
                let earlier = &mut entries[*occupied.get() as usize];
                self.redeclarations.push(Redeclaration { earlier: *earlier, later });
                if earlier.is_announcement()
                    && !later.is_announcement()
                    && earlier.kind == later.kind
                {
                    *earlier = Entry { at: earlier.at, ..later };
                }
            }
        }
    }
}

impl<'m> Signature<'m> {
    pub(crate) fn of<I>(function: &'m Function<I>) -> Self {
        let Function { linkage, directives, body, .. } = function;
        let (returns, params) = (function.returns(), function.params());
        Self { linkage: *linkage, returns, params, directives, has_body: body.is_some() }
    }

    pub(crate) fn of_prototype(prototype: &'m CallPrototype) -> Self {
        let CallPrototype { returns, params, directives, .. } = prototype;
        let (returns, params) =
            (returns.as_deref().unwrap_or_default(), params.as_deref().unwrap_or_default());
        Self { linkage: None, returns, params, directives, has_body: false }
    }
}
