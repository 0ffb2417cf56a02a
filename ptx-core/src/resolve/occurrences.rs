//! Every name in a tree, with what it stands for.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::resolution::Resolution;
use super::scope::Names;
use super::symbol::{Symbol, SymbolKind};
use crate::declaration::operand_type::Held;
use crate::declaration::{Member, Node};
use crate::tree::{
    Alias, Data, DataValue, DebugAddress, DebugSymbol, DirectiveKind, DwarfLine, Function,
    Initializer, Item, Loc, Name, SectionLine, Statement, VariableDeclaration,
};

type Visit<'v, 'r> = &'v mut dyn FnMut(&'r Name, Symbol<'r>);

impl<'m, I: Member> Resolution<'m, I> {
    /// Visits each name in the tree that stands for something, declarations and uses alike, in source order.
    ///
    /// The prefix of `%r<4>` stands for the [whole range](Symbol::range). Not visited are names that are
    /// not declared, a range of labels in a target list, and a name
    /// inside an [`OperandType`](crate::OperandType) that makes its operand afresh.
    pub fn for_each_name<'r>(&'r self, mut visit: impl FnMut(&'r Name, Symbol<'r>)) {
        let visit: Visit<'_, 'r> = &mut visit;
        let inner = OnceCell::new();
        let debug_name = |name: &'r Name, visit: Visit<'_, 'r>| {
            let local = || inner.get_or_init(|| self.debug_names()).get(name.as_str()).copied();
            self.module_scope()
                .lookup(name)
                .or_else(local)
                .into_iter()
                .for_each(|symbol| visit(name, symbol));
        };
        for (item, names) in self.items() {
            match item {
                Item::Section(section) => {
                    for line in section.lines.symbolic() {
                        match line {
                            SectionLine::Data(data) => {
                                data_names(data, &mut |name| debug_name(name, visit))
                            }
                            SectionLine::Label(label) => debug_name(&label.name, visit),
                        }
                    }
                }
                Item::Dwarf(dwarf) => {
                    if let DwarfLine::Data(data) = &dwarf.line {
                        data_names(data, &mut |name| debug_name(name, visit));
                    }
                }
                Item::Variables(declaration) => names.variables(declaration, visit),
                Item::Function(function) => {
                    self.function_names(function, names, &debug_name, visit)
                }
                Item::Alias(alias) => names.alias(alias, visit),
                Item::Vendor(directive) => {
                    directive.names().for_each(|name| names.name(name, visit))
                }
                _ => {}
            }
        }
    }

    fn function_names<'r>(
        &'r self,
        function: &'r Function<I>,
        names: Names<'r>,
        debug_name: &dyn Fn(&'r Name, Visit<'_, 'r>),
        visit: Visit<'_, 'r>,
    ) {
        function
            .returns()
            .iter()
            .flat_map(|each| &each.name)
            .for_each(|name| names.name(name, visit));
        self.module_scope().name(&function.name, visit);
        function
            .params()
            .iter()
            .flat_map(|each| &each.name)
            .for_each(|name| names.name(name, visit));
        for directive in &function.directives {
            if let DirectiveKind::Vendor(directive) = &directive.kind {
                directive.names().for_each(|name| names.name(name, visit));
            }
        }
        for (statement, names) in self.statements(function) {
            match statement {
                Statement::Instruction(guarded) => {
                    guarded.guard.iter().for_each(|guard| names.name(&guard.predicate, visit));
                    node_names(guarded.instruction.__node(), &mut |name| names.name(name, visit));
                }
                Statement::Label(label) => names.name(&label.name, visit),
                Statement::Variables(declaration) => names.variables(declaration, visit),
                Statement::BranchTargets(list) | Statement::CallTargets(list) => {
                    names.name(&list.label, visit);
                    let single = list.targets.iter().filter(|target| target.count.is_none());
                    single.for_each(|target| names.name(&target.name, visit));
                }
                Statement::Loc(Loc { inlined: Some(call), .. }) => {
                    if let DebugSymbol::Name(label) = &call.function_name.base {
                        debug_name(label, visit);
                    }
                }
                Statement::CallPrototype(prototype) => names.name(&prototype.label, visit),
                Statement::Prototype(prototype) => self.module_scope().name(&prototype.name, visit),
                Statement::Alias(alias) => names.alias(alias, visit),
                Statement::Vendor(directive) => {
                    directive.names().for_each(|name| names.name(name, visit))
                }
                _ => {}
            }
        }
    }

    /// Debug sections name the labels, variables and parameters of any function, regardless of scope.
    pub(crate) fn debug_names(&self) -> FxHashMap<&str, Symbol<'_>> {
        let entries = self.tables.entries.iter().rev();
        let named =
            entries.filter(|entry| entry.count.is_none() && entry.kind != SymbolKind::Register);
        named.map(|entry| (entry.name, Symbol { entry, member: None })).collect()
    }
}

impl<'r> Names<'r> {
    fn name(self, name: &'r Name, visit: Visit<'_, 'r>) {
        self.lookup(name).into_iter().for_each(|symbol| visit(name, symbol));
    }

    fn alias(self, alias: &'r Alias, visit: Visit<'_, 'r>) {
        self.name(&alias.alias, visit);
        self.name(&alias.aliasee, visit);
    }

    fn variables(self, declaration: &'r VariableDeclaration, visit: Visit<'_, 'r>) {
        for variable in &declaration.variables {
            match variable.count {
                Some(_) => self
                    .range(&variable.name)
                    .into_iter()
                    .for_each(|range| visit(&variable.name, range)),
                None => self.name(&variable.name, visit),
            }
            if let Some(initializer) = &variable.initializer {
                initializer_names(initializer, &mut |name| self.name(name, visit));
            }
        }
    }
}

/// The names in an instruction's operands.
fn node_names<'a>(node: Node<'a>, visit: &mut dyn FnMut(&'a Name)) {
    let declared = match node {
        Node::Declared(declared) => declared,
        Node::Unknown(unknown) => {
            return unknown.operands().for_each(|operand| operand.each_name(visit));
        }
    };
    for stored in
        (0..declared.declaration().operands.len()).filter_map(|field| declared.operand(field as u8))
    {
        match stored.held() {
            Held::Operands(operands) => {
                operands.iter().for_each(|operand| operand.each_name(visit))
            }
            Held::Name(name) => visit(name),
            Held::Address(address) => address.each_name(visit),
            Held::Made => {}
        }
    }
}

pub(crate) fn initializer_names<'a>(initializer: &'a Initializer, visit: &mut dyn FnMut(&'a Name)) {
    match initializer {
        Initializer::Address(address) => visit(&address.name),
        Initializer::Masked(masked) => initializer_names(&masked.value, visit),
        Initializer::List(list) => {
            list.elements.symbolic().iter().for_each(|each| initializer_names(each, visit))
        }
        Initializer::Constant(_) | Initializer::Fields(_) => {}
    }
}

fn data_names<'a>(data: &'a Data, visit: &mut dyn FnMut(&'a Name)) {
    match &data.value {
        DataValue::Address(DebugAddress { base: DebugSymbol::Name(name), .. }) => visit(name),
        DataValue::Difference(left, right) => [left, right].into_iter().for_each(visit),
        DataValue::Address(_) | DataValue::Integers(_) => {}
    }
}

/// The same, with the names of operands that a user's type makes afresh, which cannot be borrowed for long.
pub(crate) fn all_node_names(node: Node<'_>, visit: &mut dyn FnMut(&Name)) {
    node_names(node, &mut |name| visit(name));
    let Node::Declared(declared) = node else { return };
    let fields = (0..declared.declaration().operands.len())
        .filter_map(|field| declared.operand(field as u8));
    for stored in fields.filter(|stored| matches!(stored.held(), Held::Made)) {
        stored.get().each_name(&mut |name| visit(name));
    }
}
