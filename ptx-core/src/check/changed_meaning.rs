//! What a module would do differently under another version or target.

use crate::declaration::table::{Difference, Fields};
use crate::declaration::{Declared, Node};
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::isa::gate::Platform;
use crate::isa::target::Target;
use crate::isa::{Space, Version};
use crate::query::InstructionSet;
use crate::resolve::{Names, Resolution, Symbol, SymbolKind};
use crate::text::Spanned;
use crate::tree::{Item, Statement, TargetDirective, VariableDeclaration};

impl<I: InstructionSet> Resolution<'_, I> {
    /// An error for each place that would do something else if the module had this version and this
    /// architecture. `None` leaves that part of the header as it is.
    ///
    /// Whether the module is still legal then is a matter for [`Module::check`](crate::Module::check).
    ///
    /// ```
    /// let text = ".version 8.0 .target sm_90 .global .u32 x; .global .u64 p = x;";
    /// let module = ptx_instructions::parse(text)?;
    /// // In ISA 3.0, `p` would hold the generic address of `x`.
    /// assert_eq!(module.resolve().changes_under(Some("3.0".parse()?), None).len(), 1);
    /// assert!(module.resolve().changes_under(None, Some(&"sm_80".parse()?)).is_empty());
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    pub fn changes_under(
        &self,
        version: Option<Version>,
        arch: Option<&Target>,
    ) -> Vec<Diagnostic> {
        let named = |name: &str| Target::named(name, &I::__set().index().targets);
        let of_directive = |directive: &TargetDirective| named(directive.architectures().last()?);
        let old_version = self.module.version();
        let new = (version.or(old_version), arch.cloned());
        let mut change = Change { old: (old_version, None), new, found: Vec::new() };
        for (item, names) in self.items() {
            match item {
                Item::Target(directive) => change.note_target(of_directive(directive)),
                Item::Variables(declaration) => change.variables(declaration, names),
                _ => {}
            }
            let Item::Function(function) = item else { continue };
            for (statement, names) in self.statements(function) {
                match statement {
                    Statement::Target(directive) => change.note_target(of_directive(directive)),
                    Statement::Variables(declaration) => change.variables(declaration, names),
                    Statement::Instruction(guarded) => {
                        change.instruction(guarded.instruction.__node(), &|| guarded.mnemonic())
                    }
                    _ => {}
                }
            }
        }
        self.symbols().for_each(|symbol| change.parameter(symbol));
        Diagnostic::sort(&mut change.found);
        change.found
    }
}

/// A move from one version and target to another.
struct Change {
    old: (Option<Version>, Option<Target>),
    /// Without a target if that stays.
    new: (Option<Version>, Option<Target>),
    found: Vec<Diagnostic>,
}

impl Change {
    fn note_target(&mut self, target: Option<Target>) {
        if target.is_some() {
            self.old.1 = target;
        }
    }

    fn crosses(&self, version: Version) -> bool {
        (self.old.0 < Some(version)) != (self.new.0 < Some(version))
    }

    fn refuse(&mut self, node: &impl Spanned, message: String) {
        self.found.push(Diagnostic::error(Code::ChangedMeaning, node.span(), message));
    }

    fn instruction(&mut self, node: Node<'_>, name: &dyn Fn() -> String) {
        let Node::Declared(declared) = node else { return };
        let old = Platform { version: self.old.0, target: self.old.1.as_ref() };
        let new = Platform { version: self.new.0, target: self.new.1.as_ref().or(old.target) };
        let is_crossed = |difference: &&Difference| {
            let (was_past, is_past) =
                (old.is_past(&difference.boundary), new.is_past(&difference.boundary));
            was_past != is_past && (was_past || !difference.only_limits)
        };
        let mut crossed = declared.declaration().differences.iter().filter(is_crossed);
        let Some(Difference { boundary, text, .. }) = crossed.find(|each| applies(each, declared))
        else {
            return;
        };
        let version = boundary.version.map(|version| format!("PTX ISA {version}"));
        let targets = boundary.targets.iter().map(|name| (*name).to_owned());
        let boundary = version.into_iter().chain(targets).collect::<Vec<_>>().join(" or ");
        let message = format!("{} would do something else: before {boundary} {text}", name());
        self.refuse(&node.span(), message);
    }

    fn variables(&mut self, declaration: &VariableDeclaration, names: Names<'_>) {
        if !self.crosses(Version::EXPLICIT_GENERIC) {
            return;
        }
        let initializers = declaration.variables.iter().flat_map(|each| &each.initializer);
        for name in initializers.flat_map(|initializer| initializer.names()) {
            if names.lookup(&name).and_then(Symbol::like_space) == Some(Space::Global) {
                let (version, shown) = (Version::EXPLICIT_GENERIC, clipped(&name));
                let message = format!(
                    "this would be another address: before PTX ISA {version} it means generic({shown})"
                );
                self.refuse(&name, message);
            }
        }
    }

    /// Before ISA 1.4 a kernel declares its parameters in its body. Later, the same text is an argument of a call.
    fn parameter(&mut self, symbol: Symbol<'_>) {
        let is_in_body = symbol.kind() == SymbolKind::Parameter && symbol.variable().is_some();
        if is_in_body && !self.new.0.is_some_and(Version::declares_parameters_in_body) {
            let message = format!(
                "from PTX ISA 1.4 on, the parameter {symbol} must stand in the kernel's list"
            );
            self.refuse(&symbol, message);
        }
    }
}

fn applies(difference: &Difference, node: &dyn Declared) -> bool {
    let (values, present) = node.key();
    let operands = |field: u8| node.get(field);
    let fields = Fields {
        declaration: node.declaration(),
        values: &values,
        present,
        operands: Some(&operands),
        around: None,
    };
    fields.holds(&difference.when) != Some(false)
}
