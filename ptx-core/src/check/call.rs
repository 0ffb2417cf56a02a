//! A call's arguments and results against the signature of what it calls.

use super::address::is_call_parameter;
use super::names::describe;
use super::site::Site;
use super::types::{is_integer, mixes};
use crate::declaration::Role;
use crate::declaration::table::{Keyword, Shape};
use crate::diagnostic::{Code, Diagnostic, Result, clipped, count};
use crate::isa::{Type, TypeClass};
use crate::matcher::Place;
use crate::resolve::{Signature, Source, Symbol, SymbolKind, initializer_names};
use crate::span::Spanned;
use crate::tree::{Extent, Initializer, Name, Operand, Parameter, Value};

/// How many functions of a list or a table each call is compared with, so that time stays linear.
const MOST_TARGETS: usize = 32;

impl Site<'_> {
    pub(super) fn call(&self) -> Result<()> {
        let operand = |wanted: &dyn Fn(&Place) -> bool| {
            self.form
                .places
                .iter()
                .filter(|place| wanted(place))
                .find_map(|place| self.node.get(place.field()?))
        };
        let named = |keyword| {
            let operand = operand(&|place| place.spec.has(keyword))?;
            Some((self.names.lookup(operand.as_name()?)?, operand.span()))
        };
        let Some((callee, span)) = named(Keyword::Callee) else { return Ok(()) };
        let has_lists = self
            .form
            .declaration
            .lines
            .iter()
            .flat_map(|line| line.pieces)
            .any(|p| p.shape == Shape::List);
        if !has_lists {
            return Ok(());
        }
        let list =
            |role| operand(&|place| place.piece.shape == Shape::List && place.spec.role == role);
        let (results, arguments) = (list(Role::Write), list(Role::Read));
        let [results, arguments] = [&results, &arguments].map(|list| match list.as_deref() {
            Some(Operand::List(list)) => &*list.elements,
            _ => &[],
        });
        let compare = |callee: Symbol<'_>| match callee.entry.source {
            Source::Callable(signature) => self.signature(callee, signature, results, arguments),
            _ => Ok(()),
        };
        let fault =
            |span, message: String| Err(Diagnostic::error(Code::CallSignature, span, message));
        let (prototype, span) = match (callee.is_register(), named(Keyword::Prototype)) {
            (false, None) => return compare(callee),
            (true, Some(prototype)) => prototype,
            (true, None) => {
                return fault(
                    span,
                    format!("a call through {callee} needs a prototype or a list of targets"),
                );
            }
            (false, Some((_, span))) => {
                return fault(span, "only a call through a register takes a prototype".to_owned());
            }
        };
        let mut targets: Vec<&Name> = Vec::new();
        match prototype.entry.source {
            Source::Targets(list) => {
                targets.extend(list.targets.iter().map(|target| &target.name).take(MOST_TARGETS))
            }
            Source::Variable(_, table) => {
                let elements = match table.initializer.as_deref() {
                    Some(Initializer::List(list)) => list.elements.symbolic(),
                    other => other.map_or(&[][..], std::slice::from_ref),
                };
                elements
                    .iter()
                    .take(MOST_TARGETS)
                    .for_each(|each| initializer_names(each, &mut |name| targets.push(name)));
                if targets.is_empty() {
                    return fault(
                        span,
                        format!("{}, whose initial value names no function", describe(prototype)),
                    );
                }
            }
            _ => return compare(prototype),
        }
        targets.into_iter().filter_map(|name| self.names.lookup(name)).try_for_each(compare)
    }

    fn signature(
        &self,
        callee: Symbol<'_>,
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
                let (name, wanted) = (clipped(callee.entry.name), count(formals.len(), noun));
                let message =
                    format!("{name} {verb} {wanted}, but this call has {}", actuals.len());
                return Err(Diagnostic::error(Code::CallSignature, self.span, message));
            }
            for (number, (formal, actual)) in (1..).zip(formals.iter().zip(actuals)) {
                if let Some(found) = self.misfit(formal, actual) {
                    let (name, wanted) = (clipped(callee.entry.name), Extent::of_parameter(formal));
                    let message = format!("{noun} {number} of {name} must be {wanted}; {found}");
                    return Err(Diagnostic::error(Code::CallSignature, actual.span(), message));
                }
            }
        }
        Ok(())
    }

    /// What the argument is, if it does not suit the parameter.
    fn misfit(&self, formal: &Parameter, actual: &Operand) -> Option<String> {
        let wanted = Extent::of_parameter(formal);
        let symbol = match actual {
            Operand::Sink(_) => return None,
            Operand::Name(name) => self.names.lookup(name)?,
            Operand::Constant(expr) => {
                let float = matches!(expr.evaluate(), Ok(Value::Float(_)));
                let suits = wanted.ty.class() == TypeClass::Bits
                    || if float { is_float(wanted.ty) } else { is_integer(wanted.ty) };
                let found = if float { "a float" } else { "an integer" };
                return (!suits || wanted.is_array()).then(|| format!("this is {found}"));
            }
            _ => {
                return Some(
                    "a call passes only registers, constants and .param variables".to_owned(),
                );
            }
        };
        if symbol.kind() == SymbolKind::Parameter {
            return Some(format!("{}, and must be copied to be passed on", describe(symbol)));
        }
        let Some(found) =
            symbol.extent().filter(|_| symbol.is_register() || is_call_parameter(symbol))
        else {
            return Some(describe(symbol));
        };
        let suits = found.is_array() == wanted.is_array()
            && (wanted.is_unsized() || found.size() == wanted.size())
            && found.align == wanted.align
            && (mixes(wanted.ty, found.ty) || [wanted.ty, found.ty].contains(&Type::F16x2));
        (!suits).then(|| format!("{} is {found}", clipped(&symbol.to_string())))
    }
}

fn is_float(ty: Type) -> bool {
    ty.class() == TypeClass::Float
}
