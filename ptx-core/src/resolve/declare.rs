//! Filling the tables from a module's declarations, and the walk that gives each statement its place.

use rustc_hash::FxHashMap;

use super::scope::{Redeclaration, Table, Tables, initial};
use super::symbol::{Direction, Entry, Signature, Source, SymbolKind};
use crate::declaration::sets::index::Index;
use crate::isa::Space;
use crate::tree::{
    Extent, Function, Item, Linkage, Section, SectionLine, Statement, VariableDeclaration,
    split_number,
};

/// A place in the module: the table of its block, and how many items and statements have begun.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) table: u32,
    pub(crate) time: u32,
}

impl Point {
    pub(super) const START: Self = Self { table: 0, time: 0 };
}

/// Declaring and looking up both number blocks and statements with this, so they agree.
pub(super) struct Walk<'m, I> {
    open: Vec<(std::slice::Iter<'m, Statement<I>>, u32)>,
    /// The newest table, and the time of the last statement.
    pub(super) last: Point,
}

impl<'m, I> Walk<'m, I> {
    pub(super) fn new(function: &'m Function<I>, start: Point) -> Self {
        let open = function.body.iter().map(|body| (body.statements.iter(), start.table)).collect();
        Self { open, last: start }
    }
}

impl<'m, I> Iterator for Walk<'m, I> {
    type Item = (&'m Statement<I>, Point);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (statements, table) = self.open.last_mut()?;
            let Some(statement) = statements.next() else {
                self.open.pop();
                continue;
            };
            self.last.time += 1;
            let at = Point { table: *table, time: self.last.time };
            if let Statement::Block(block) = statement {
                self.last.table += 1;
                self.open.push((block.statements.iter(), self.last.table));
            }
            return Some((statement, at));
        }
    }
}

pub(super) struct Declarer<'m> {
    pub(super) tables: Tables<'m>,
    /// For each table and prefix, the lowest number among the variables declared one by one, and its entry.
    numbered: FxHashMap<(u32, &'m str), (u32, u32)>,
    time: u32,
    parameters_in_body: bool,
    /// The table of the labels in debug sections, which no code sees.
    section_labels: Option<u32>,
}

impl<'m> Declarer<'m> {
    pub(super) fn new(index: &'static Index) -> Self {
        let tables = Tables {
            tables: vec![Table::default()],
            vendor_words: &index.words,
            ..Tables::default()
        };
        let mut declarer = Self {
            tables,
            numbered: FxHashMap::default(),
            time: 0,
            parameters_in_body: false,
            section_labels: None,
        };
        index.special_registers().for_each(|register| declarer.insert(Entry::special(register)));
        // The first register of a name wins, so a vendor's stays what it is when NVIDIA takes the name.
        declarer.tables.redeclarations.clear();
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
            Item::Alias(alias) => _ = self.tables.aliases.insert(&alias.alias, &alias.aliasee),
            Item::Section(section) => self.section(section, at),
            _ => {}
        }
        at
    }

    fn function<I>(&mut self, function: &'m Function<I>, outside: Point) -> Point {
        let start = self.enter(Signature::of(function), outside);
        let mut walk = Walk::new(function, start);
        for (statement, at) in &mut walk {
            self.statement(statement, at);
        }
        self.time = walk.last.time;
        start
    }

    fn section(&mut self, section: &'m Section, at: Point) {
        for line in section.lines.symbolic() {
            if let SectionLine::Label(label) = line {
                let table = self.section_labels.unwrap_or_else(|| self.open(at));
                self.section_labels = Some(table);
                let at = Point { table, ..at };
                self.insert(Entry::new(&label.name, SymbolKind::Label, Source::Label, at));
            }
        }
    }

    /// Declares a function, and opens its scope with the parameters.
    fn enter(&mut self, signature: Signature<'m>, outside: Point) -> Point {
        let start = Point { table: self.open(outside), ..outside };
        self.signature(
            Signature { body: signature.has_body.then_some(start.table), ..signature },
            outside.time,
        );
        let is_kernel = signature.kind == SymbolKind::Kernel;
        let inputs = if is_kernel { Direction::Kernel } else { Direction::Input };
        let known = self.tables.redeclarations.len();
        let lists = [(signature.returns, Direction::Return), (signature.params, inputs)];
        for (list, direction) in lists {
            for parameter in list {
                let Some(name) = &parameter.name else { continue };
                let source = Source::Parameter(parameter, direction);
                self.declare(Entry::new(name, SymbolKind::Parameter, source, start));
            }
        }
        // The names in a prototype mean nothing, and may repeat.
        if !signature.has_body {
            self.tables.redeclarations.truncate(known);
        }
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
            Statement::CallPrototype(prototype) => {
                let signature = Signature::of_prototype(prototype);
                (signature.name, signature.kind, Source::Callable(signature))
            }
            Statement::Variables(declaration) => return self.variables(declaration, at),
            Statement::Prototype(function) => {
                return self.signature(Signature::of(function), at.time);
            }
            Statement::Alias(alias) => {
                self.tables.aliases.insert(&alias.alias, &alias.aliasee);
                return;
            }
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
    fn signature(&mut self, signature: Signature<'m>, time: u32) {
        let at = Point { time, ..Point::START };
        self.insert(Entry::new(signature.name, signature.kind, Source::Callable(signature), at));
    }

    fn variables(&mut self, declaration: &'m VariableDeclaration, at: Point) {
        let is_parameter =
            self.parameters_in_body && declaration.storage.space.like() == Space::Param;
        let kind = if is_parameter { SymbolKind::Parameter } else { SymbolKind::Variable };
        for variable in &declaration.variables {
            let source = Source::Variable(declaration, variable);
            let is_unsized = Extent::of_variable(&declaration.storage, variable).is_unsized();
            self.declare(Entry {
                count: variable.count,
                sized_from: if is_unsized { u32::MAX } else { at.time },
                ..Entry::new(&variable.name, kind, source, at)
            });
        }
    }

    /// Inserts a variable, and notes where `%r1` and `%r<4>` overlap.
    fn declare(&mut self, later: Entry<'m>) {
        let Tables { tables, entries, .. } = &self.tables;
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
                let range = table.ranges.get(prefix).copied();
                range.filter(|index| Some(number) < entries[*index as usize].count)
            }
            _ => None,
        };
        self.tables.redeclarations.extend(
            overlapped.map(|index| Redeclaration { earlier: entries[index as usize], later }),
        );
        self.insert(later);
    }

    fn insert(&mut self, later: Entry<'m>) {
        let Tables { tables, entries, redeclarations, .. } = &mut self.tables;
        let table = &mut tables[later.at.table as usize];
        let next = entries.len() as u32;
        let first = if later.count.is_some() {
            table.ranges.entry(later.name).or_insert(next)
        } else {
            table.initials |= initial(later.name);
            table.plain.entry(later.name).or_insert(next)
        };
        let Some(earlier) = entries.get_mut(*first as usize) else { return entries.push(later) };
        redeclarations.push(Redeclaration { earlier: *earlier, later });
        earlier.sized_from = earlier.sized_from.min(later.sized_from);
        if earlier.is_announcement() && !later.is_announcement() && earlier.kind == later.kind {
            let linkage = earlier.linkage().filter(|linkage| *linkage != Linkage::Extern);
            *earlier = Entry { at: earlier.at, sized_from: earlier.sized_from, ..later };
            if let Source::Callable(definition) = &mut earlier.source {
                definition.linkage = definition.linkage.or(linkage);
            }
        }
    }
}
