//! Every name in a tree, with what it stands for.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::resolution::Resolution;
use super::scope::Names;
use super::symbol::Symbol;
use crate::InstructionSet;
use crate::declaration::Flow;
use crate::declaration::operand_type::{Held, Stored};
use crate::tree::{
    Alias, Block, CallPrototype, Data, DebugAddress, Function, Guarded, Item, Label, Name, Operand,
    Parameter, Statement, TargetList, Variable,
};
use crate::visit::{Node, Visit};

/// One name where it stands in a tree.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Occurrence<'n, 'r> {
    /// The name.
    pub name: &'n Name,
    /// What it stands for, if it is declared. The prefix of `%r<4>` stands for the [whole range](Symbol::range).
    pub symbol: Option<Symbol<'r>>,
    /// What the name is there for.
    pub usage: Usage,
    /// The function, initialised variable, target list or alias in whose text it stands.
    pub user: Option<Symbol<'r>>,
    /// The length of the range that it is the prefix of. A range of labels in a list has no `symbol`.
    pub count: Option<u32>,
    /// The names that are visible there.
    pub names: Names<'r>,
    /// Whether `name` is the tree's own, and not made for the visit.
    pub(super) is_in_tree: bool,
}

/// What a name is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Usage {
    /// It is declared or defined there.
    Declared,
    /// A call has it as its function, its register, or its list, table or prototype.
    Called,
    /// A target list holds it, or an alias stands for it.
    Listed,
    /// Debug information names it.
    Described,
    /// Any other use: an operand, a guard, an initialiser or a vendor's directive.
    Used,
}

impl<I: InstructionSet> Resolution<'_, I> {
    /// Visits each name in the tree, in the order of [`visit::for_each_name`](crate::visit::for_each_name).
    pub fn for_each_occurrence<'r>(&'r self, mut visit: impl FnMut(Occurrence<'_, 'r>)) {
        let mut walk = NameWalk {
            resolution: self,
            visit: &mut visit,
            inner: OnceCell::new(),
            names: self.module_scope(),
            user: None,
            usage: Usage::Used,
            is_call: false,
            is_in_tree: true,
        };
        for (item, names) in self.items() {
            (walk.names, walk.user) = (names, None);
            walk.visit_item(item);
            if let Item::Function(function) = item {
                walk.user = self.module_scope().lookup(&function.name);
                for (statement, names) in self.statements(function) {
                    walk.names = names;
                    walk.visit_statement(statement);
                }
            }
        }
    }

    /// Visits each name in the tree that stands for something, declarations and uses alike, with its symbol.
    pub fn for_each_name<'r>(&'r self, mut visit: impl FnMut(&Name, Symbol<'r>)) {
        self.for_each_occurrence(|found| {
            found.symbol.into_iter().for_each(|symbol| visit(found.name, symbol))
        });
    }
}

/// Visits one item or statement at a time, without the blocks in it.
struct NameWalk<'r, 'v, I> {
    resolution: &'r Resolution<'r, I>,
    visit: &'v mut dyn FnMut(Occurrence<'_, 'r>),
    /// What debug information can name within functions.
    inner: OnceCell<FxHashMap<&'r str, Symbol<'r>>>,
    names: Names<'r>,
    user: Option<Symbol<'r>>,
    usage: Usage,
    is_call: bool,
    is_in_tree: bool,
}

impl<'r, I: InstructionSet> NameWalk<'r, '_, I> {
    fn found(&mut self, name: &Name, symbol: Option<Symbol<'r>>, usage: Usage, count: Option<u32>) {
        let Self { user, names, is_in_tree, .. } = *self;
        (self.visit)(Occurrence { name, symbol, usage, user, count, names, is_in_tree });
    }

    /// Visits a declaration, and then what `within` finds in its text.
    fn declared(
        &mut self,
        name: &Name,
        symbol: Option<Symbol<'r>>,
        count: Option<u32>,
        within: impl FnOnce(&mut Self),
    ) {
        self.found(name, symbol, Usage::Declared, count);
        let outer = std::mem::replace(&mut self.user, symbol);
        within(self);
        self.user = outer;
    }

    fn described(&mut self, node: &impl Node<I>) {
        self.usage = Usage::Described;
        node.visit_children(self);
        self.usage = Usage::Used;
    }

    /// Debug sections name the labels, variables and parameters of any function, regardless of scope.
    fn debug_symbol(&self, name: &str) -> Option<Symbol<'r>> {
        let inner = || {
            let entries = self.resolution.tables.entries.iter().rev();
            let symbols = entries.map(|entry| Symbol { entry, member: None });
            let named = symbols.filter(|each| each.range().is_none() && !each.is_register());
            named.map(|symbol| (symbol.entry.name, symbol)).collect()
        };
        let outer = self.resolution.module_scope().lookup(name);
        outer.or_else(|| self.inner.get_or_init(inner).get(name).copied())
    }
}

impl<I: InstructionSet> Visit for NameWalk<'_, '_, I> {
    type Set = I;

    fn visit_name(&mut self, name: &Name) {
        let symbol = match self.usage {
            Usage::Described => self.debug_symbol(name),
            _ => self.names.lookup(name),
        };
        self.found(name, symbol, self.usage, None);
    }

    fn visit_block(&mut self, _: &Block<I>) {}

    fn visit_function(&mut self, function: &Function<I>) {
        function.returns().iter().for_each(|each| self.visit_parameter(each));
        let symbol = self.resolution.module_scope().lookup(&function.name);
        self.declared(&function.name, symbol, None, |walk| {
            function.params().iter().for_each(|each| walk.visit_parameter(each));
            function.directives.iter().for_each(|each| walk.visit_function_directive(each));
        });
    }

    /// Those of a prototype in a body declare nothing.
    fn visit_parameter(&mut self, parameter: &Parameter) {
        let Some(name) = &parameter.name else { return };
        let symbol = self.names.lookup(name).filter(|symbol| self.names.is_declared_here(*symbol));
        self.found(name, symbol.filter(|symbol| symbol.storage().is_some()), Usage::Declared, None);
    }

    fn visit_call_prototype(&mut self, prototype: &CallPrototype) {
        self.found(&prototype.label, self.names.lookup(&prototype.label), Usage::Declared, None);
        let parameters = prototype.returns.iter().chain(&prototype.params).flatten();
        parameters.for_each(|each| self.visit_parameter(each));
        prototype.directives.iter().for_each(|each| self.visit_function_directive(each));
    }

    fn visit_variable(&mut self, variable: &Variable) {
        self.declared(&variable.name, self.names.declared(variable), variable.count, |walk| {
            variable.initializer.iter().for_each(|each| walk.visit_initializer(each));
        });
    }

    fn visit_target_list(&mut self, list: &TargetList) {
        self.declared(&list.label, self.names.lookup(&list.label), None, |walk| {
            for target in &list.targets {
                let symbol = walk.names.lookup(&target.name).filter(|_| target.count.is_none());
                walk.found(&target.name, symbol, Usage::Listed, target.count);
            }
        });
    }

    fn visit_alias(&mut self, Alias { alias, aliasee, .. }: &Alias) {
        self.declared(alias, self.names.lookup(alias), None, |walk| {
            walk.found(aliasee, walk.names.lookup(aliasee), Usage::Listed, None);
        });
    }

    fn visit_statement(&mut self, statement: &Statement<I>) {
        match statement {
            Statement::Label(Label { name, .. }) => {
                self.found(name, self.names.lookup(name), Usage::Declared, None)
            }
            _ => statement.visit_children(self),
        }
    }

    /// This is a label in a debug section.
    fn visit_label(&mut self, label: &Label) {
        self.described(label);
    }

    fn visit_data(&mut self, data: &Data) {
        self.described(data);
    }

    fn visit_debug_address(&mut self, address: &DebugAddress) {
        self.described(address);
    }

    fn visit_instruction(&mut self, instruction: &Guarded<I>) {
        self.is_call = instruction.instruction.flow() == Flow::Call;
        instruction.visit_children(self);
    }

    /// Lends the names of the tree where it can, since [`Resolution::symbol`] knows them by their addresses.
    fn __visit_field(&mut self, field: &dyn Stored) {
        if self.is_call && matches!(*field.get(), Operand::Name(_)) {
            self.usage = Usage::Called;
        }
        match field.held() {
            Held::Operands(operands) => operands.iter().for_each(|each| self.visit_operand(each)),
            Held::Name(name) => self.visit_name(name),
            Held::Address(address) => self.visit_address(address),
            Held::Made => {
                self.is_in_tree = false;
                self.visit_operand(&field.get());
            }
        }
        (self.usage, self.is_in_tree) = (Usage::Used, true);
    }

    fn visits_numbers(&self) -> bool {
        false
    }
}
