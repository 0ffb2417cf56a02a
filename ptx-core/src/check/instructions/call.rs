//! A call's arguments and results against the signature of what it calls.

use super::address::is_call_parameter;
use super::site::Site;
use super::types::{is_float, is_integer, mixes};
use crate::check::checker::Callees;
use crate::check::directives::redeclaration::difference;
use crate::check::names::describe;
use crate::declaration::Role;
use crate::declaration::table::{Keyword, Shape};
use crate::diagnostic::{Code, Diagnostic, Result, clipped, count};
use crate::isa::{Type, TypeClass};
use crate::matcher::Place;
use crate::resolve::{Signature, Source, Symbol, SymbolKind};
use crate::text::Spanned;
use crate::tree::{Extent, Initializer, Name, Operand, Parameter, Value, Variable};

/// How many distinct signatures of a list or a table each call is compared with, so that time stays linear.
const MOST_SIGNATURES: usize = 32;

impl<'m> Site<'_, 'm> {
    pub(crate) fn call(&self) -> Result<()> {
        let operand = |wanted: &dyn Fn(&Place) -> bool| {
            let mut places = self.form.places.iter().filter(|place| wanted(place));
            places.find_map(|place| self.node.get(place.field()?))
        };
        let named = |keyword| {
            let operand = operand(&|place| place.spec.has(keyword))?;
            Some((self.names.lookup(operand.as_name()?)?, operand.span()))
        };
        let Some((callee, span)) = named(Keyword::Callee) else { return Ok(()) };
        let mut pieces = self.form.declaration.lines.iter().flat_map(|line| line.pieces);
        if !pieces.any(|piece| piece.shape == Shape::List) {
            return Ok(());
        }
        let list =
            |role| operand(&|place| place.piece.shape == Shape::List && place.spec.role == role);
        let (results, arguments) = (list(Role::Write), list(Role::Read));
        let [results, arguments] = [&results, &arguments].map(|list| match list.as_deref() {
            Some(Operand::List(list)) => &*list.elements,
            _ => &[],
        });
        let compare = |callee: Symbol<'_>| {
            let Source::Callable(signature) = callee.entry.source else { return Ok(()) };
            self.signature(signature, results, arguments).map_err(|error| {
                let note = format!("{} is declared here", clipped(signature.name));
                error.with_related(callee.span(), note)
            })
        };
        let fault =
            |span, message: String| Err(Diagnostic::error(Code::CallSignature, span, message));
        let (prototype, span) = match (callee.is_register(), named(Keyword::Prototype)) {
            (false, None) => return compare(callee),
            (true, Some(prototype)) => prototype,
            (true, None) => {
                let message =
                    format!("a call through {callee} needs a prototype or a list of targets");
                return fault(span, message);
            }
            (false, Some((_, span))) => {
                return fault(span, "only a call through a register takes a prototype".to_owned());
            }
        };
        if prototype.kind() == SymbolKind::CallPrototype {
            return compare(prototype);
        }
        let mut known = self.checker.module.callees.borrow_mut();
        match known.entry(prototype.id()).or_insert_with(|| self.callees(prototype)) {
            Ok(callees) => {
                callees.iter().try_for_each(|callee| self.signature(*callee, results, arguments))
            }
            Err(message) => fault(span, message.clone()),
        }
    }

    /// One function of each signature in a `.calltargets` list or a table.
    fn callees(&self, list: Symbol<'m>) -> Callees<'m> {
        let not_a_table = || {
            let rule = "a table of functions is a flat array that holds only functions";
            format!("{rule}; {}", describe(list))
        };
        let listed = match list.variable() {
            Some((_, table)) => table_entries(table).ok_or_else(not_a_table)?,
            None => {
                let targets = list.targets().into_iter().flat_map(|list| &list.targets);
                targets.map(|target| target.name.clone()).collect()
            }
        };
        let names = self.names.at_declaration_of(list);
        let mut distinct = Vec::<Signature<'m>>::new();
        for symbol in listed.iter().filter_map(|name| names.lookup(name)) {
            match symbol.entry.source {
                Source::Callable(new)
                    if distinct.len() < MOST_SIGNATURES
                        && distinct.iter().all(|old| difference(*old, new).is_some()) =>
                {
                    distinct.push(new)
                }
                Source::Variable(..) if list.variable().is_some() => return Err(not_a_table()),
                _ => {}
            }
        }
        Ok(distinct)
    }

    fn signature(
        &self,
        signature: Signature<'_>,
        results: &[Operand],
        arguments: &[Operand],
    ) -> Result<()> {
        let sides = [
            (signature.returns, results, "returns", "result"),
            (signature.params, arguments, "takes", "argument"),
        ];
        for (formals, actuals, verb, noun) in sides {
            // An array without a size takes the variable arguments, of which there may be none.
            let optional =
                formals.last().is_some_and(|last| Extent::of_parameter(last).is_unsized());
            if actuals.len() != formals.len() && !(optional && actuals.len() + 1 == formals.len()) {
                let (name, wanted) = (clipped(signature.name), count(formals.len(), noun));
                let message =
                    format!("{name} {verb} {wanted}, but this call has {}", actuals.len());
                return Err(Diagnostic::error(Code::CallSignature, self.span, message));
            }
            for (number, (formal, actual)) in (1..).zip(formals.iter().zip(actuals)) {
                if let Some(found) = self.misfit(formal, actual, noun == "result") {
                    let (name, wanted) = (clipped(signature.name), Extent::of_parameter(formal));
                    let message = format!("{noun} {number} of {name} must be {wanted}; {found}");
                    return Err(Diagnostic::error(Code::CallSignature, actual.span(), message));
                }
            }
        }
        Ok(())
    }

    /// What the argument is, if it does not suit the parameter.
    fn misfit(&self, formal: &Parameter, actual: &Operand, is_result: bool) -> Option<String> {
        let wanted = Extent::of_parameter(formal);
        let symbol = match actual {
            Operand::Sink(_) => {
                return (!is_result).then(|| "only a result can be the sink".to_owned());
            }
            Operand::Name(name) => self.names.lookup(name)?,
            Operand::Constant(expr) => {
                let float = matches!(expr.evaluate(), Ok(Value::Float(_)));
                let suits = wanted.ty.class() == TypeClass::Bits
                    || if float { is_float(wanted.ty) } else { is_integer(wanted.ty) };
                let found = if float { "a float" } else { "an integer" };
                return (!suits || wanted.is_array()).then(|| format!("this is {found}"));
            }
            _ => {
                return Some("a call passes only registers, constants and .param variables".into());
            }
        };
        if symbol.kind() == SymbolKind::Parameter {
            return Some(format!("{}, and must be copied to be passed on", describe(symbol)));
        }
        let can_be_passed = symbol.is_register() || is_call_parameter(symbol);
        let Some(found) = symbol.extent().filter(|_| can_be_passed) else {
            return Some(describe(symbol));
        };
        let is_flat = symbol.variable().is_none_or(|(_, variable)| variable.dimensions.len() == 1);
        let suits = found.is_array() == wanted.is_array()
            && (wanted.is_unsized() || found.size() == wanted.size())
            && found.align == wanted.align
            && if wanted.is_array() {
                is_flat && found.vector == wanted.vector && same_elements(wanted.ty, found.ty)
            } else {
                mixes(wanted.ty, found.ty) || [wanted.ty, found.ty].contains(&Type::F16x2)
            };
        (!suits).then(|| format!("{} is {found}", clipped(&symbol.to_string())))
    }
}

/// The names in a table, if it is a flat array that holds nothing else.
fn table_entries(table: &Variable) -> Option<Vec<Name>> {
    let initializer = table.initializer.as_deref().filter(|_| table.dimensions.len() == 1)?;
    let Initializer::List(values) = initializer else { return None };
    let names: Vec<Name> = initializer.names().collect();
    (!names.is_empty() && names.len() == values.elements.len()).then_some(names)
}

/// In arrays, signed and unsigned integers do not mix.
fn same_elements(a: Type, b: Type) -> bool {
    a.class() == b.class() || a.class() == TypeClass::Bits || b.class() == TypeClass::Bits
}
