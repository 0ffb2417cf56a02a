//! One instruction against its declaration: its form, its rules and its gates.

use super::site::Site;
use super::types::{TypeSet, is_opaque};
use crate::check::checker::Checker;
use crate::check::names::misused;
use crate::declaration::operand_type::{Held, Stored};
use crate::declaration::table::{Condition, Fields, FormGate, Shape, Test};
use crate::declaration::{Declared, Flow, Node};
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::Type;
use crate::isa::gate::Platform;
use crate::matcher::{Form, FormCache, Place};
use crate::parse::{explain, judge_instruction};
use crate::print::Unparse;
use crate::query::writes;
use crate::resolve::{Names, Symbol};
use crate::text::{Span, Spanned};
use crate::tree::{Expr, Guard, Operand};

/// What is worked out once for each form.
pub(crate) struct Plan {
    /// For each place that has a field.
    plain: Vec<Plain>,
    /// The gates that may apply and that the module does not pass: as a rule, none.
    gates: Vec<&'static FormGate>,
    /// The modifier fields that have one value throughout a function.
    pub(crate) uniform: Vec<u8>,
    /// Whether it has neither of those two, and no open rules.
    operands_suffice: bool,
}

/// The operands that settle a place with no further look.
struct Plain {
    place: usize,
    field: u8,
    /// The scalar registers.
    registers: TypeSet,
    any_integer: bool,
}

impl Plain {
    fn new((index, place): (usize, &Place)) -> Option<Self> {
        let spec = &place.spec;
        let settles = spec.takes_scalar()
            && spec.vendor_type.is_none()
            && place.takes_any_name()
            && !spec.is_reference()
            && !is_opaque(spec);
        let registers = if settles { TypeSet::taken_by(spec) } else { TypeSet::EMPTY };
        let any_integer = place.takes_any_integer();
        Some(Self { place: index, field: place.field()?, registers, any_integer })
    }

    #[inline(always)]
    fn settles(&self, operand: &Operand, names: Names<'_>) -> bool {
        match operand {
            Operand::Name(name) => {
                names.common_register(name).is_some_and(|ty| self.registers.contains(ty))
            }
            Operand::Constant(Expr::Integer(_)) => self.any_integer,
            _ => false,
        }
    }
}

impl<'m> Checker<'m> {
    pub(crate) fn instruction(
        &self,
        guard: Option<&Guard>,
        node: Node<'_>,
        names: Names<'m>,
        forms: &mut FormCache<Plan>,
    ) -> Result<()> {
        if let Some(guard) = guard {
            self.guard(guard, names)?;
        }
        if !matches!(node, Node::Declared(declared) if declared.declaration().flow != Flow::Call) {
            self.note_results(node, names);
        }
        match node {
            Node::Declared(declared) => {
                if declared.declaration().extended.is_some() && self.index.path_of(node).is_none() {
                    return Err(self.without_form(node));
                }
                let forms = forms.forms(declared, |form| self.plan(form));
                self.declared(declared, forms, names, guard.is_some(), node.span())
                    .unwrap_or_else(|| Err(self.without_form(node)))
            }
            Node::Unknown(unknown) => {
                let head = clipped(unknown.head());
                let message = format!("{head} is not a known instruction, so it is not checked");
                Err(Diagnostic::warning(Code::Unchecked, unknown.span(), message))
            }
        }
    }

    /// Only a change in code leaves an instruction without a form. The parser has the words for what is wrong.
    #[cold]
    fn without_form(&self, node: Node<'_>) -> Diagnostic {
        let text = node.to_text();
        match judge_instruction(&text, self.index) {
            Err(error) => error.moved_to(node.span()),
            Ok(()) => {
                let message = format!("`{text}` would read back as another instruction");
                Diagnostic::error(Code::IllegalCombination, node.span(), message)
            }
        }
    }

    /// Even a faulty call counts, so that the loads after it add no errors.
    pub(crate) fn note_results(&self, node: Node<'_>, names: Names<'m>) {
        let written = writes(node).into_iter().filter_map(|name| names.lookup(&name));
        self.body.borrow_mut().results.extend(written.map(Symbol::id));
    }

    pub(crate) fn guard(&self, guard: &Guard, names: Names<'m>) -> Result<()> {
        let symbol = self.symbol(&guard.predicate, names)?;
        if symbol.like_type() == Some(Type::Pred) {
            return Ok(());
        }
        Err(misused("a guard must be a .pred register", symbol, guard.predicate.span()))
    }

    pub(crate) fn plan(&self, form: &Form) -> Plan {
        let gates = form.declaration.gates_of(form.line).filter(|gate| {
            form.fields().holds(&gate.when) != Some(false)
                && (self.uses.is_some() || !self.platform().meets(gate.gate))
        });
        let uniform = form.declaration.rules_of(form.line).filter_map(|rule| match rule.test {
            Test::Uniform(field) => Some(field),
            _ => None,
        });
        let (gates, uniform) = (gates.collect::<Vec<_>>(), uniform.collect::<Vec<_>>());
        let operands_suffice = gates.is_empty() && uniform.is_empty() && form.open_rules.is_empty();
        let plain = form.places.iter().enumerate().filter_map(Plain::new).collect();
        Plan { plain, gates, uniform, operands_suffice }
    }

    /// The first form that takes the operands counts. `None` if none has even their shape.
    fn declared(
        &self,
        node: &dyn Declared,
        forms: &[(Form, Plan)],
        names: Names<'m>,
        guarded: bool,
        span: Span,
    ) -> Option<Result<()>> {
        let mut first_fault = None;
        for (form, plan) in forms.iter().filter(|(form, _)| form.broken.is_none()) {
            let site = Site { checker: self, names, node, form, guarded, span };
            let verdict = site.operands(plan);
            if plan.operands_suffice && matches!(verdict, Some(Ok(()))) {
                return verdict;
            }
            match verdict.map(|operands| site.verdict(plan, operands)) {
                Some(Ok(verdict)) => return Some(verdict),
                Some(Err(fault)) if first_fault.is_none() && form.fits(node) => {
                    first_fault = Some(site.blame(plan, fault));
                }
                _ => {}
            }
        }
        first_fault.map(Err)
    }
}

impl Site<'_, '_> {
    /// `None` if an operand does not have the shape of its place.
    pub(crate) fn operands(&self, plan: &Plan) -> Option<Result<()>> {
        for plain in &plan.plain {
            let Some(stored) = self.node.operand(plain.field) else { continue };
            if stored.as_operand().is_some_and(|operand| plain.settles(operand, self.names)) {
                continue;
            }
            let verdict = self.field(&self.form.places[plain.place], stored)?;
            if verdict.is_err() {
                return Some(verdict);
            }
        }
        Some(if self.form.declaration.flow == Flow::Call { self.call() } else { Ok(()) })
    }

    #[inline(never)]
    fn field(&self, place: &Place, stored: &dyn Stored) -> Option<Result<()>> {
        if place.piece.shape == Shape::Address
            && let Held::Address(address) = stored.held()
        {
            place.address(address).ok()?;
            return Some(self.address(place, address));
        }
        let operand = stored.get();
        place.fit(&operand, false).ok()?;
        Some(self.operand(place, &operand))
    }

    /// The verdict on an instruction of this form, given that on its operands. An outer error says that the operands
    /// rule the form out, so that another may still take them.
    pub(crate) fn verdict(&self, plan: &Plan, operands: Result<()>) -> Result<Result<()>> {
        operands?;
        self.rules()?;
        Ok(self.gates(plan).and_then(|()| self.uniform(plan)))
    }

    /// A feature that is missing altogether matters more than what it was given.
    pub(crate) fn blame(&self, plan: &Plan, fault: Diagnostic) -> Diagnostic {
        self.gates(plan).err().unwrap_or(fault)
    }

    fn rules(&self) -> Result<()> {
        if self.form.surely_keeps_rules(self.node) {
            return Ok(());
        }
        self.with_fields(|fields| {
            let Some(rule) = self.form.rule_broken_by(fields) else { return Ok(()) };
            let message = explain::rule(&self.form.name(), rule, fields);
            Err(Diagnostic::error(Code::OperandType, self.span, message))
        })
    }

    fn uniform(&self, plan: &Plan) -> Result<()> {
        for &field in &plan.uniform {
            let Some(word) = self.form.fields().word(field) else { continue };
            let ty = self.form.declaration.modifiers[usize::from(field)].words;
            let known = &mut self.checker.body.borrow_mut().uniform;
            match known.iter().find(|(other, _)| *other == ty) {
                None => known.push((ty, word)),
                Some((_, first)) if *first == word => {}
                Some((_, first)) => {
                    let message = format!(
                        "{word} cannot be combined with the {first} earlier in this function"
                    );
                    return Err(Diagnostic::error(Code::IllegalCombination, self.span, message));
                }
            }
        }
        Ok(())
    }

    fn gates(&self, plan: &Plan) -> Result<()> {
        if plan.gates.is_empty() {
            return Ok(());
        }
        self.with_fields(|fields| {
            let applies = |gate: &&&'static FormGate| fields.holds(&gate.when) == Some(true);
            let platform = self.checker.platform();
            let mut gates: Vec<_> = plan.gates.iter().filter(applies).collect();
            // The gate that asks for the most is the one to report.
            crate::order::sort_by(&mut gates, |gate| {
                let target_will_do = Platform { version: None, ..platform }.meets(gate.gate);
                let version = gate.gate.options.iter().map(|option| option.version).min().flatten();
                let rank = version
                    .map_or(0, |version| version.major as usize * 100 + version.minor as usize);
                (target_will_do.into(), usize::MAX - rank)
            });
            gates.into_iter().try_for_each(|gate| {
                let feature = || self.feature(gate, fields);
                self.checker.require_with(gate.gate, self.span, feature).map_err(|error| {
                    let removed = gate.gate.removed.then_some(self.form);
                    match removed.and_then(|form| explain::successor(form, platform)) {
                        Some(help) => error.with_help(help),
                        None => error,
                    }
                })
            })
        })
    }

    /// The part of the instruction that a gate is about.
    fn feature(&self, gate: &FormGate, fields: &Fields<'_>) -> String {
        let name = self.form.name();
        match &gate.when {
            Condition::True if gate.line.is_none() => name,
            Condition::True => self.form.head(),
            Condition::Not(absent) => format!("{name} without {}", explain::phrase(absent, fields)),
            when => match explain::phrase(when, fields) {
                part if name.ends_with(&part) => name,
                _ if rests_on_absence(when, fields) => self.form.head(),
                part => format!("{name} with {part}"),
            },
        }
    }

    fn with_fields<T>(&self, work: impl FnOnce(&Fields<'_>) -> T) -> T {
        let operands = |field: u8| self.node.get(field);
        work(&Fields { operands: Some(&operands), around: Some(self), ..self.form.fields() })
    }
}

/// Whether something that the instruction lacks has a part in how the condition comes out.
fn rests_on_absence(condition: &Condition, fields: &Fields<'_>) -> bool {
    match condition {
        Condition::Not(_) => true,
        Condition::All(parts) | Condition::Any(parts) => parts.iter().any(|part| {
            fields.holds(part) == fields.holds(condition) && rests_on_absence(part, fields)
        }),
        _ => false,
    }
}
