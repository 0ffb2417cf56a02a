//! One pass over a copy of a module that gives its names new spellings, and notes what each stood for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fresh::stem;
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::query::InstructionSet;
use crate::resolve::{Names, Resolution, Symbol, SymbolKind};
use crate::span::{Span, Spanned};
use crate::tree::{
    Alias, Block, Data, DataValue, DebugAddress, DebugSymbol, DirectiveKind, DwarfLine, Function,
    Guarded, Initializer, Item, ListedTarget, Module, Name, SectionLine, Statement, TargetList,
    Variable, VariableDeclaration,
};

#[derive(Default)]
pub(super) struct Plan<'r> {
    /// The new names. That of a whole range is its prefix.
    pub(super) names: FxHashMap<Symbol<'r>, Name>,
    /// For a range, the members that get declarations of their own.
    pub(super) extracted: FxHashMap<Symbol<'r>, Vec<Symbol<'r>>>,
    /// The old and the new names without their last digits. A list such as `L<900>` is only looked into if it
    /// has one of these, since many lists may share one long run of labels.
    pub(super) stems: FxHashSet<String>,
}

pub(super) struct Respelled<'r, I> {
    pub(super) module: Module<I>,
    /// Each name of the new module, in an order that depends only on the shape of that module.
    pub(super) mentions: Vec<Mention<'r>>,
    /// The same changes as replacements in the source.
    pub(super) edits: Vec<(Span, String)>,
}

pub(super) struct Mention<'r> {
    /// The new spelling, with the old span.
    pub(super) name: Name,
    /// What the old spelling stood for.
    pub(super) symbol: Option<Symbol<'r>>,
}

pub(super) fn respell<'r, I: InstructionSet>(
    resolution: &'r Resolution<'_, I>,
    plan: &Plan<'r>,
) -> Result<Respelled<'r, I>, Diagnostic> {
    let mut module = resolution.module.clone();
    let (globals, locals) = (resolution.module_scope(), resolution.debug_names());
    let mut pass = Pass { plan, globals, locals, mentions: Vec::new(), edits: Vec::new() };
    for ((original, names), item) in resolution.items().zip(&mut module.items) {
        match (original, item) {
            (Item::Function(original), Item::Function(function)) => {
                pass.function(
                    function,
                    names,
                    &mut resolution.statements(original).map(|(_, names)| names),
                )?;
            }
            (_, Item::Variables(declaration)) => pass.variables(declaration, names),
            (_, Item::Alias(alias)) => pass.alias(alias, names),
            (_, Item::Vendor(directive)) => {
                directive.names_mut().for_each(|name| pass.name(name, names))
            }
            (_, Item::Section(section)) => {
                for line in section.lines.symbolic_mut() {
                    match line {
                        SectionLine::Label(label) => pass.debug_name(&mut label.name),
                        SectionLine::Data(data) => pass.data(data),
                    }
                }
            }
            (_, Item::Dwarf(dwarf)) => {
                if let DwarfLine::Data(data) = &mut dwarf.line {
                    pass.data(data);
                }
            }
            _ => {}
        }
    }
    Ok(Respelled { module, mentions: pass.mentions, edits: pass.edits })
}

struct Pass<'p, 'r> {
    plan: &'p Plan<'r>,
    globals: Names<'r>,
    /// What debug information can name inside functions.
    locals: FxHashMap<&'r str, Symbol<'r>>,
    mentions: Vec<Mention<'r>>,
    edits: Vec<(Span, String)>,
}

/// The names that each statement of a function sees, in source order.
type Scopes<'s, 'r> = &'s mut dyn Iterator<Item = Names<'r>>;

impl<'r> Pass<'_, 'r> {
    /// Gives the name its new spelling, and tells whether it has one.
    fn respell(&mut self, name: &mut Name, symbol: Option<Symbol<'r>>) -> bool {
        let new = symbol.and_then(|symbol| self.plan.names.get(&symbol));
        if let Some(new) = new {
            *name = Name::lexed(new, name.span());
        }
        self.mentions.push(Mention { name: name.clone(), symbol });
        new.is_some()
    }

    fn mention(&mut self, name: &mut Name, symbol: Option<Symbol<'r>>) {
        if self.respell(name, symbol) {
            self.edits.push((name.span(), name.to_string()));
        }
    }

    fn name(&mut self, name: &mut Name, names: Names<'r>) {
        self.mention(name, names.lookup(name));
    }

    fn debug_name(&mut self, name: &mut Name) {
        self.mention(
            name,
            self.globals.lookup(name).or_else(|| self.locals.get(name.as_str()).copied()),
        );
    }

    fn function<I: InstructionSet>(
        &mut self,
        function: &mut Function<I>,
        names: Names<'r>,
        scopes: Scopes<'_, 'r>,
    ) -> Result<(), Diagnostic> {
        self.name(&mut function.name, self.globals);
        let parameters = function.returns.iter_mut().chain(&mut function.params).flatten();
        parameters
            .flat_map(|parameter| &mut parameter.name)
            .for_each(|name| self.name(name, names));
        for directive in &mut function.directives {
            if let DirectiveKind::Vendor(directive) = &mut directive.kind {
                directive.names_mut().for_each(|name| self.name(name, names));
            }
        }
        function.body.iter_mut().try_for_each(|body| self.block(body, scopes))
    }

    fn block<I: InstructionSet>(
        &mut self,
        block: &mut Block<I>,
        scopes: Scopes<'_, 'r>,
    ) -> Result<(), Diagnostic> {
        for statement in &mut block.statements {
            let names = scopes.next().expect("the copy has the statements of the original");
            match statement {
                Statement::Instruction(instruction) => self.instruction(instruction, names)?,
                Statement::Block(inner) => self.block(inner, scopes)?,
                Statement::Label(label) => self.name(&mut label.name, names),
                Statement::Variables(declaration) => self.variables(declaration, names),
                Statement::BranchTargets(list) | Statement::CallTargets(list) => {
                    self.targets(list, names)?
                }
                Statement::CallPrototype(prototype) => self.name(&mut prototype.label, names),
                Statement::Prototype(prototype) => self.name(&mut prototype.name, self.globals),
                Statement::Alias(alias) => self.alias(alias, names),
                Statement::Vendor(directive) => {
                    directive.names_mut().for_each(|name| self.name(name, names))
                }
                Statement::Loc(loc) => {
                    loc.inlined.iter_mut().for_each(|call| self.address(&mut call.function_name))
                }
                Statement::LocIntermediate(_)
                | Statement::Pragma(_)
                | Statement::Target(_)
                | Statement::LineMarker(_) => {}
            }
        }
        Ok(())
    }

    fn instruction<I: InstructionSet>(
        &mut self,
        instruction: &mut Guarded<I>,
        names: Names<'r>,
    ) -> Result<(), Diagnostic> {
        if let Some(guard) = &mut instruction.guard {
            self.name(&mut guard.predicate, names);
        }
        instruction.replace_operands(|argument| {
            let (mut operand, edits) = (argument.operand().clone(), self.edits.len());
            operand.each_name_mut(&mut |name| self.name(name, names));
            (self.edits.len() > edits).then_some(operand)
        })
    }

    fn alias(&mut self, alias: &mut Alias, names: Names<'r>) {
        self.name(&mut alias.alias, names);
        self.name(&mut alias.aliasee, names);
    }

    fn variables(&mut self, declaration: &mut VariableDeclaration, names: Names<'r>) {
        for mut variable in std::mem::take(&mut declaration.variables) {
            let symbol = if variable.count.is_some() {
                names.range(&variable.name)
            } else {
                names.lookup(&variable.name)
            };
            self.mention(&mut variable.name, symbol);
            variable
                .initializer
                .iter_mut()
                .for_each(|initializer| self.initializer(initializer, names));
            let (prefix, end) = (variable.name.clone(), variable.span.range().end);
            declaration.variables.push(variable);

            let Some(members) = symbol.and_then(|range| self.plan.extracted.get(&range)) else {
                continue;
            };
            let mut text = String::from(">");
            for member in members {
                let mut name = prefix.clone();
                self.respell(&mut name, Some(*member));
                text.extend([", ", &name]);
                declaration.variables.push(Variable::from(Name::lexed(&name, Span::default())));
            }
            self.edits.push((Span::new(end.saturating_sub(1)..end), text));
        }
    }

    fn initializer(&mut self, initializer: &mut Initializer, names: Names<'r>) {
        match initializer {
            Initializer::Address(address) => self.name(&mut address.name, names),
            Initializer::Masked(masked) => self.initializer(&mut masked.value, names),
            Initializer::List(list) => list
                .elements
                .symbolic_mut()
                .iter_mut()
                .for_each(|each| self.initializer(each, names)),
            Initializer::Constant(_) | Initializer::Fields(_) => {}
        }
    }

    /// A range such as `L<3>` is written out if one of its labels changes.
    fn targets(&mut self, list: &mut TargetList, names: Names<'r>) -> Result<(), Diagnostic> {
        self.name(&mut list.label, names);
        for mut target in std::mem::take(&mut list.targets) {
            let Some(count) = target.count else {
                self.name(&mut target.name, names);
                list.targets.push(target);
                continue;
            };
            if !self.plan.stems.contains(stem(&target.name)) {
                list.targets.push(target);
                continue;
            }
            let (mut members, mut changed) = (Vec::new(), false);
            for mut name in target.names() {
                // Stopping here bounds the work by the size of the module, whatever the count is.
                let is_target = |symbol: &Symbol<'_>| {
                    matches!(symbol.kind(), SymbolKind::Label | SymbolKind::Function)
                };
                let Some(symbol) = names.lookup(&name).filter(is_target) else { break };
                changed |= self.respell(&mut name, Some(symbol));
                members.push(name);
            }
            if !changed {
                list.targets.push(target);
            } else if members.len() == count as usize {
                self.edits.push((
                    target.span,
                    Vec::from_iter(members.iter().map(Name::as_str)).join(", "),
                ));
                list.targets.extend(members.into_iter().map(|name| ListedTarget {
                    name,
                    count: None,
                    span: target.span,
                }));
            } else {
                let message = format!(
                    "`{}{}` of this range is not a label",
                    clipped(&target.name),
                    members.len()
                );
                return Err(Diagnostic::error(Code::BadRename, target.span, message));
            }
        }
        Ok(())
    }

    fn data(&mut self, data: &mut Data) {
        match &mut data.value {
            DataValue::Integers(_) => {}
            DataValue::Address(address) => self.address(address),
            DataValue::Difference(end, start) => {
                [end, start].into_iter().for_each(|name| self.debug_name(name))
            }
        }
    }

    fn address(&mut self, address: &mut DebugAddress) {
        if let DebugSymbol::Name(name) = &mut address.base {
            self.debug_name(name);
        }
    }
}
