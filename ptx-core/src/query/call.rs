//! What a call calls, and which operand goes to which parameter.

use super::argument::arguments;
use super::facts::Purpose;
use super::resolved::{Resolved, Resolver};
use crate::declaration::{Flow, Node};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::resolve::{Names, Signature, Source, Symbol, SymbolKind};
use crate::text::Spanned;
use crate::tree::{Extent, Name, Operand, Parameter};

/// A call, with its operands bound to the parameters of what it calls.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call<'r> {
    /// The function, or the register that points to one.
    pub callee: Symbol<'r>,
    /// For a call through a register: its `.callprototype`, its `.calltargets` list or its table.
    pub prototype: Option<Symbol<'r>>,
    /// What it passes. An array without a size that gets no argument is left out.
    pub arguments: Vec<Binding<'r>>,
    /// Where it puts what the callee returns.
    pub results: Vec<Binding<'r>>,
}

/// An operand of a call, and its parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding<'r> {
    /// The operand as it is written.
    pub operand: Operand,
    /// A register, a `.param` variable, the sink, or a constant at the type of the parameter.
    pub actual: Resolved<'r>,
    /// The parameter in the callee's definition. Without one, it is that of a prototype or of the first listed target.
    pub formal: &'r Parameter,
    /// What the callee's body knows that parameter as. `None` unless the call names a function that the
    /// module defines, itself or through an alias.
    pub parameter: Option<Symbol<'r>>,
}

impl<'r> Call<'r> {
    /// The arguments, and then the results.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding<'r>> {
        self.arguments.iter().chain(&self.results)
    }
}

impl<'r> Binding<'r> {
    /// The caller's `.param` variable, if the operand is one.
    pub fn variable(&self) -> Option<Symbol<'r>> {
        match self.actual {
            Resolved::Variable(location) => location.variable,
            _ => None,
        }
    }
}

pub(super) fn call<'r>(node: Node<'_>, names: Names<'r>) -> Result<Option<Call<'r>>> {
    if !matches!(node, Node::Declared(node) if node.declaration().flow == Flow::Call) {
        return Ok(None);
    }
    let (mut callee, mut prototype, mut inputs, mut outputs) = (None, None, Vec::new(), Vec::new());
    for argument in arguments(node) {
        match (argument.operand(), argument.facts.purpose) {
            (Operand::List(list), _) if argument.facts.role.writes() => {
                outputs = list.elements.to_vec()
            }
            (Operand::List(list), _) => inputs = list.elements.to_vec(),
            (operand, Purpose::Callee) => callee = operand.names().next().cloned(),
            (Operand::Name(name), Purpose::Unstated) if callee.is_none() => {
                callee = Some(name.clone())
            }
            (Operand::Name(name), Purpose::Reference) => prototype = Some(name.clone()),
            _ => {}
        }
    }
    let callee = callee.ok_or_else(|| {
        Diagnostic::error(Code::CallSignature, node.span(), "this call names no callee")
    })?;
    let (signature, resolver) = (prototype.as_ref().unwrap_or(&callee), untyped(names));
    Ok(Some(Call {
        callee: resolver.symbol(&callee)?,
        prototype: prototype.as_ref().map(|name| resolver.symbol(name)).transpose()?,
        arguments: bind(signature, false, &inputs, names)?,
        results: bind(signature, true, &outputs, names)?,
    }))
}

fn untyped(names: Names<'_>) -> Resolver<'_> {
    Resolver { names, ty: None, memory: None, is_memory: false }
}

/// Binds the arguments or the results to the parameters of what has this name.
pub(super) fn bind<'r>(
    name: &Name,
    are_results: bool,
    actuals: &[Operand],
    names: Names<'r>,
) -> Result<Vec<Binding<'r>>> {
    let fault = |message| Diagnostic::error(Code::CallSignature, name.span(), message);
    let symbol = untyped(names).symbol(name)?;
    let signature = signature(names.aliasee(symbol).unwrap_or(symbol), names)
        .ok_or_else(|| fault("nothing gives the signature of this call"))?;
    let formals = if are_results { signature.returns } else { signature.params };
    let may_be_short = formals.last().is_some_and(|last| Extent::of_parameter(last).is_unsized());
    if actuals.len() != formals.len() && !(may_be_short && actuals.len() + 1 == formals.len()) {
        return Err(fault("this call does not have an operand for each parameter"));
    }
    let binding = |(formal, operand): (&'r Parameter, &Operand)| {
        let actual =
            Resolver { ty: Some(formal.storage.ty.like()), ..untyped(names) }.operand(operand)?;
        let parameter =
            names.parameter(signature, formal).filter(|_| symbol.kind() == SymbolKind::Function);
        Ok(Binding { operand: operand.clone(), actual, formal, parameter })
    };
    formals.iter().zip(actuals).map(binding).collect()
}

/// That of a function or a prototype, or of the first function in a list or a table.
fn signature<'r>(symbol: Symbol<'r>, names: Names<'r>) -> Option<Signature<'r>> {
    let first: Name = match symbol.entry.source {
        Source::Callable(signature) => return Some(signature),
        Source::Targets(list) => list.targets.first()?.names().next()?,
        Source::Variable(_, table) => table.initializer.as_ref()?.names().next()?,
        _ => return None,
    };
    let function = names.at_declaration_of(symbol).lookup(&first)?;
    (function.kind() == SymbolKind::Function).then(|| signature(function, names))?
}
