//! What each name of a module stands for.

use std::ptr::from_ref;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::declare::{Declarer, Point, Walk};
use super::definitions::Definitions;
use super::occurrences::Occurrence;
use super::scope::{Names, Tables};
use super::symbol::Symbol;
use crate::InstructionSet;
use crate::text::Spanned;
use crate::tree::{Function, Item, Module, Name, Statement};

/// What each name of a module stands for. [`Module::resolve`] makes one.
///
/// It goes by position in the tree and not by span, so it works alike on a tree that was built in code.
pub struct Resolution<'m, I> {
    pub(crate) module: &'m Module<I>,
    pub(crate) tables: Tables<'m>,
    /// The place of each item.
    pub(super) places: Vec<Point>,
    /// The same for functions, by their address.
    pub(super) functions: FxHashMap<usize, Point>,
    occurrences: OnceLock<Occurrences>,
    pub(super) definitions: OnceLock<Definitions>,
    /// For each kernel, its shared variables and their offsets.
    pub(crate) shared: OnceLock<FxHashMap<Name, Vec<(Found, u64)>>>,
}

/// The number of an entry, and of a member of its range.
pub(crate) type Found = (u32, Option<u32>);

/// The symbol of each name in the tree.
#[derive(Default)]
struct Occurrences {
    by_address: FxHashMap<usize, Found>,
    /// By text and start. `None` where that does not tell.
    of_copies: FxHashMap<(Name, usize), Option<Found>>,
}

impl Occurrences {
    fn note(&mut self, Occurrence { name, is_in_tree, .. }: Occurrence<'_, '_>, found: Found) {
        if is_in_tree {
            self.by_address.insert(from_ref(name).addr(), found);
        }
        let copy =
            self.of_copies.entry((name.clone(), name.span().range().start)).or_insert(Some(found));
        *copy = copy.filter(|known| *known == found);
    }

    fn find(&self, name: &Name) -> Option<Found> {
        let own = self.by_address.get(&from_ref(name).addr()).copied();
        own.or_else(|| *self.of_copies.get(&(name.clone(), name.span().range().start))?)
    }
}

impl<I: InstructionSet> Module<I> {
    /// Works out what each name stands for. This never fails: an undeclared name has no symbol, and of two
    /// declarations in one block the first counts. [`Module::check`] reports both.
    ///
    /// ```
    /// use ptx_instructions::{SymbolKind, Type, parse};
    ///
    /// let module = parse(".version 8.0 .target sm_80 .entry k() { .reg .f32 x<4>; ret; }")?;
    /// let resolution = module.resolve();
    /// let kernel = module.kernels().next().unwrap();
    /// let (_ret, names) = resolution.statements(kernel).last().unwrap();
    ///
    /// let x3 = names.lookup("x3").unwrap();
    /// assert_eq!((x3.kind(), x3.ty()), (SymbolKind::Register, Some(Type::F32)));
    /// assert_eq!(names.lookup("x03"), Some(x3));
    /// assert_eq!(names.lookup("x4"), None);
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    pub fn resolve(&self) -> Resolution<'_, I> {
        let mut declarer = Declarer::new(I::__set().index());
        let places: Vec<Point> = self.items.iter().map(|item| declarer.item(item)).collect();
        declarer.tables.note_common_ranges();
        let functions = self.items.iter().zip(&places).filter_map(|(item, at)| match item {
            Item::Function(function) => Some((from_ref(&**function).addr(), *at)),
            _ => None,
        });
        Resolution {
            module: self,
            tables: declarer.tables,
            functions: functions.collect(),
            places,
            occurrences: OnceLock::new(),
            definitions: OnceLock::new(),
            shared: OnceLock::new(),
        }
    }
}

impl<'m, I: InstructionSet> Resolution<'m, I> {
    /// What a name in the module's tree stands for, whether it is a use or a declaration.
    ///
    /// A copy of such a name, as the queries of an instruction give, is known by its text and span. In a
    /// tree that was built in code those may fit several symbols, and then a copy has none: look its text up
    /// in the [`Names`] of its statement.
    pub fn symbol(&self, name: &Name) -> Option<Symbol<'_>> {
        let occurrences = self.occurrences.get_or_init(|| {
            let mut occurrences = Occurrences::default();
            self.for_each_occurrence(|each| {
                if let Some(symbol) = each.symbol {
                    occurrences.note(each, self.tables.index_of(symbol));
                }
            });
            occurrences
        });
        occurrences.find(name).map(|found| self.symbol_at(found))
    }

    pub(crate) fn symbol_at(&self, (index, member): Found) -> Symbol<'_> {
        Symbol { entry: &self.tables.entries[index as usize], member }
    }

    /// The module that was resolved.
    pub fn module(&self) -> &'m Module<I> {
        self.module
    }

    /// The variables and functions of the whole module, and the special registers.
    pub fn module_scope(&self) -> Names<'_> {
        self.names(Point::START).with_later()
    }

    /// The statements of a function in source order, each with the names that are visible there. A nested
    /// block comes just before its own statements.
    ///
    /// # Panics
    /// The function is not borrowed from the module that was resolved.
    pub fn statements<'r>(
        &'r self,
        function: &'r Function<I>,
    ) -> impl Iterator<Item = (&'r Statement<I>, Names<'r>)> {
        let start = self.functions.get(&from_ref(function).addr());
        let start = *start.expect("the function belongs to the resolved module");
        Walk::new(function, start).map(|(statement, at)| (statement, self.names(at)))
    }

    /// Every declared symbol in source order, with a range standing for its members.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.tables.symbols()
    }

    /// Each item with the names that it sees. A function sees its parameters.
    pub(crate) fn items(&self) -> impl Iterator<Item = (&Item<I>, Names<'_>)> {
        self.module.items.iter().zip(&self.places).map(|(item, at)| (item, self.names(*at)))
    }

    fn names(&self, at: Point) -> Names<'_> {
        Names { tables: &self.tables, at }
    }
}

impl<I> std::fmt::Debug for Resolution<'_, I> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Resolution").finish_non_exhaustive()
    }
}
