//! Operands outside brackets: registers, vectors, symbols and references.

use super::address::pointer_bits;
use super::site::Site;
use super::types::{
    OPAQUE, as_bits, is_float, is_handle, is_integer_or_bits, is_opaque, mixes, opaque_fits, takes,
    takes_elements,
};
use crate::check::names::{describe, misused};
use crate::declaration::table::{Keyword, Shape};
use crate::diagnostic::{Code, Diagnostic, Result, clipped, one_of};
use crate::isa::gate::since;
use crate::isa::{Modifier, Type, TypeClass, special};
use crate::matcher::{Place, Spec};
use crate::resolve::{Source, Symbol, SymbolKind};
use crate::text::{Span, Spanned};
use crate::tree::{Component, Name, Operand, Tokens, Value};

/// How a name stands in its operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Whole,
    Lane,
    /// Before `+constant`.
    Sum,
}

impl Site<'_, '_> {
    pub(crate) fn operand(&self, place: &Place, operand: &Operand) -> Result<()> {
        match operand {
            Operand::Tokens(tokens) => self.own_syntax(place, tokens),
            Operand::Address(address) if place.has_own_syntax() && place.spec.access.is_some() => {
                self.address(place, address)
            }
            Operand::Address(_) if place.has_own_syntax() => self.declared(operand),
            Operand::Name(name) if place.spec.is_reference() => self.reference(place, name),
            Operand::Name(name) => self.value(place, self.symbol(name)?, Use::Whole, name.span()),
            Operand::Component(part) => {
                let how = if part.lane().is_some() { Use::Lane } else { Use::Whole };
                self.value(place, self.component(part)?, how, part.span)
            }
            Operand::Offset(sum) => {
                self.value(place, self.symbol(&sum.base)?, Use::Sum, sum.base.span())
            }
            Operand::Not(negated) | Operand::Minus(negated) => {
                self.operand(place, &negated.operand)
            }
            Operand::Address(address) if place.piece.shape == Shape::Address => {
                self.address(place, address)
            }
            Operand::Address(element) => match self.array_element(element)? {
                Some(array) => self.value(place, array, Use::Sum, element.span),
                None => Ok(()),
            },
            Operand::Vector(vector) => self.vector(place, &vector.elements, vector.span),
            Operand::List(_) => self.declared(operand),
            Operand::Constant(_) | Operand::Sink(_) => Ok(()),
        }
    }

    fn declared(&self, operand: &Operand) -> Result<()> {
        operand.names().try_for_each(|name| self.symbol(name).map(drop))
    }

    /// The facts of the place are about the main names of the operand, and the others have their own.
    fn own_syntax(&self, place: &Place, tokens: &Tokens) -> Result<()> {
        for used in tokens.uses(place.spec.role) {
            let (symbol, span) = (self.symbol(used.name)?, used.name.span());
            let how = if used.has_lane { Use::Lane } else { Use::Whole };
            if used.role.writes() && !symbol.is_register() {
                let message = format!(
                    "{} is written, so it needs a register; {}",
                    self.label(place),
                    describe(symbol)
                );
                return Err(Diagnostic::error(Code::OperandType, span, message));
            }
            match used.ty {
                Some(ty) => self.value(&place.of_part(used.role, ty), symbol, how, span)?,
                None if place.spec.access.is_some() && symbol.kind() == SymbolKind::Variable => {
                    self.space(place, symbol, span)?
                }
                None if place.spec.access.is_some() && pointer_bits(symbol).is_none() => {
                    return Err(misused(
                        "an address holds integer registers and variables",
                        symbol,
                        span,
                    ));
                }
                None if !used.is_main || place.spec.access.is_some() => {}
                None if place.spec.has(Keyword::Const) => {
                    return Err(misused("this operand must be a constant", symbol, span));
                }
                None if place.spec.is_reference() => self.reference(place, used.name)?,
                None => self.value(place, symbol, how, span)?,
            }
        }
        Ok(())
    }

    /// The register of a component, if it has that component.
    fn component(&self, part: &Component) -> Result<Symbol<'_>> {
        let symbol = self.symbol(&part.register)?;
        let Some(lane) = part.lane() else { return Ok(symbol) };
        let lanes = symbol.entry.lanes;
        let error = |message: String| Diagnostic::error(Code::OperandType, part.span, message);
        if lanes == 1 && symbol.is_register() && special::find(&part.register).is_some() {
            let message = format!(
                "the register {symbol} that is declared here hides the special register of that name"
            );
            return Err(error(message).with_help("give your register another name"));
        }
        let is_register =
            matches!(symbol.kind(), SymbolKind::Register | SymbolKind::SpecialRegister);
        if !is_register || lanes == 1 || lane >= lanes {
            let selector = &part.selector;
            return Err(error(format!("{}, which has no component .{selector}", describe(symbol))));
        }
        Ok(symbol)
    }

    fn value(&self, place: &Place, symbol: Symbol<'_>, how: Use, span: Span) -> Result<()> {
        let spec = &place.spec;
        let is_source = !spec.is_destination();
        let fits = match (symbol.kind(), symbol.like_type()) {
            _ if spec.is_free() => true,
            (SymbolKind::Register, Some(ty)) => register_fits(spec, symbol, ty, how),
            (SymbolKind::SpecialRegister, Some(ty)) => {
                if !is_source || !(spec.has(Keyword::Special) || how == Use::Sum) {
                    let message =
                        format!("{} cannot be the special register {symbol}", self.label(place));
                    let help =
                        if is_source { "mov it into a register first" } else { "it is read-only" };
                    return Err(Diagnostic::error(Code::OperandType, span, message).with_help(help));
                }
                let Source::Special(register) = symbol.entry.source else { return Ok(()) };
                let legacy =
                    |wanted: &Type| is_integer_or_bits(*wanted) && register.once_had(wanted.bits());
                let fits = |ty: Type| register_fits(spec, symbol, ty, how);
                fits(ty) || spec.types.iter().any(|wanted| legacy(wanted) && fits(*wanted))
            }
            (SymbolKind::Variable | SymbolKind::Parameter, _) if is_opaque(spec) => {
                opaque_fits(spec, symbol)
            }
            // ptxas takes `variable+4` and a function's name for constants, wherever an integer may stand.
            (SymbolKind::Variable | SymbolKind::Parameter, Some(ty)) => {
                let holds = |wanted: &Type| {
                    if how == Use::Whole && is_handle(symbol) {
                        return *wanted == Type::U64;
                    }
                    is_integer_or_bits(*wanted)
                        && (ty.class() != TypeClass::Opaque || wanted.bits() == 64)
                };
                let fits = is_source
                    && (spec.has(Keyword::Symbol) || how == Use::Sum)
                    && (spec.types.is_empty() || spec.types.iter().any(holds));
                if fits {
                    self.address_taken(place, symbol, span)?;
                }
                fits
            }
            (kind @ (SymbolKind::Function | SymbolKind::Kernel), _) => {
                if kind == SymbolKind::Kernel {
                    self.checker.require(since!(3, 1, "sm_35"), "the address of a kernel", span)?;
                }
                is_source
                    && !spec.has(Keyword::Reg)
                    && !is_opaque(spec)
                    && spec.memory.is_none()
                    && spec.lengths.iter().all(|n| *n == 1)
            }
            _ => false,
        };
        if fits { Ok(()) } else { Err(self.misfit_value(place, symbol, how, span)) }
    }

    #[cold]
    fn misfit_value(&self, place: &Place, symbol: Symbol<'_>, how: Use, span: Span) -> Diagnostic {
        let error = self.mismatch(place, &describe(symbol), span);
        match symbol.like_type().map(as_bits) {
            Some(bits) if symbol.is_register() && register_fits(&place.spec, symbol, bits, how) => {
                error.with_help(format!("a register that is declared {} would do", bits.word()))
            }
            _ => error,
        }
    }

    fn vector(&self, place: &Place, elements: &[Operand], span: Span) -> Result<()> {
        let spec = &place.spec;
        let length = u32::try_from(elements.len()).unwrap_or(u32::MAX);
        let elements = match elements {
            [index, rest @ ..] if spec.has(Keyword::Indexed) => {
                self.index(place, index).map(|()| rest)?
            }
            _ => elements,
        };
        // ptxas gives the vector one type: that of its elements, or `.bN` if theirs differ.
        let mut common: Option<(Type, Symbol<'_>)> = None;
        let mut previous: Option<(Type, &Operand)> = None;
        for element in elements {
            let symbol = match element {
                Operand::Name(name) => Some(self.symbol(name)?),
                Operand::Component(part) => Some(self.component(part)?),
                _ => None,
            };
            let ty = match (symbol, element) {
                _ if spec.is_free() => continue,
                (Some(symbol), _) => {
                    let whole = symbol.entry.lanes == 1 || matches!(element, Operand::Component(_));
                    // ptxas takes a special register in any source vector, even where it refuses one alone.
                    let special =
                        symbol.kind() == SymbolKind::SpecialRegister && !spec.is_destination();
                    let allowed = symbol.is_register() || special;
                    let ty = symbol.like_type().filter(|ty| {
                        whole
                            && allowed
                            && has_vendor_type(spec, symbol, *ty)
                            && (!spec.has(Keyword::Exact) || takes(spec, *ty))
                    });
                    ty.ok_or_else(|| self.mismatch(place, &describe(symbol), element.span()))?
                }
                (None, Operand::Constant(expr)) => match expr.evaluate()? {
                    Value::Float(_) => Type::F64,
                    _ => Type::S64,
                },
                _ => continue,
            };
            let sized = |other: Type| symbol.is_none() || other.bits() == ty.bits();
            if let Some((other, neighbour)) = previous
                && !(go_together(other, ty) && common.is_none_or(|(common, _)| sized(common)))
            {
                let [a, b] = [neighbour, element].map(|operand| self.describe_element(operand));
                let message = format!("the elements of a vector must have one type; {a}, and {b}");
                return Err(Diagnostic::error(Code::OperandType, element.span(), message));
            }
            previous = Some((ty, element));
            if let Some(symbol) = symbol {
                common = Some(match common {
                    Some((other, first)) if other != ty => (as_bits(ty), first),
                    _ => common.unwrap_or((ty, symbol)),
                });
            }
        }
        let Some((ty, first)) = common else { return Ok(()) };
        let fits = match elements.first() {
            _ if spec.has(Keyword::Exact) => true,
            // A constant has no size, and ptxas takes the vector's from the first element.
            Some(Operand::Constant(_)) => {
                spec.types.is_empty() || spec.types.iter().any(|wanted| go_together(*wanted, ty))
            }
            _ => vector_fits(spec, ty, length),
        };
        if fits { Ok(()) } else { Err(self.mismatch(place, &describe(first), span)) }
    }

    /// The first element of an `indexed` vector.
    fn index(&self, place: &Place, index: &Operand) -> Result<()> {
        let ty = match index {
            Operand::Name(name) => self.symbol(name)?.ty(),
            Operand::Component(part) => self.component(part)?.ty(),
            _ => index.as_integer().map(|_| Type::S32),
        };
        if ty.is_some_and(|ty| is_integer_or_bits(ty) && ty.bits() == 32) {
            return Ok(());
        }
        let (label, found) = (self.label(place), self.describe_element(index));
        let message = format!("{label} must start with a 32-bit integer; {found}");
        Err(Diagnostic::error(Code::OperandType, index.span(), message))
    }

    fn describe_element(&self, element: &Operand) -> String {
        let name = match element {
            Operand::Component(part) => Some(&part.register),
            _ => element.as_name(),
        };
        match name.and_then(|name| self.names.lookup(name)) {
            Some(symbol) => describe(symbol),
            None if element.as_integer().is_some() => format!("{element} is an integer"),
            None => format!("{element} is a float"),
        }
    }

    fn reference(&self, place: &Place, name: &Name) -> Result<()> {
        let spec = &place.spec;
        if spec.has(Keyword::Metadata) {
            if self.checker.metadata_labels.contains(name.as_str()) {
                return Ok(());
            }
            let message = format!("no .metadata_label declares {}", clipped(name));
            return Err(Diagnostic::error(Code::Undeclared, name.span(), message));
        }
        let symbol = self.symbol(name)?;
        let fits = match symbol.kind() {
            SymbolKind::Label => spec.has(Keyword::Label),
            SymbolKind::BranchTargets => spec.has(Keyword::Targets),
            SymbolKind::Function => spec.has(Keyword::Callee),
            SymbolKind::Register => {
                let pointer = |ty: Type| is_integer_or_bits(ty) && matches!(ty.bits(), 32 | 64);
                spec.has(Keyword::Callee)
                    && symbol.entry.lanes == 1
                    && symbol.like_type().is_some_and(pointer)
            }
            SymbolKind::CallPrototype | SymbolKind::CallTargets => spec.has(Keyword::Prototype),
            SymbolKind::Variable => {
                spec.has(Keyword::Prototype)
                    && symbol.variable().is_some_and(|(_, table)| table.initializer.is_some())
            }
            _ => false,
        };
        if fits { Ok(()) } else { Err(self.mismatch(place, &describe(symbol), name.span())) }
    }

    #[cold]
    pub(crate) fn mismatch(&self, place: &Place, found: &str, span: Span) -> Diagnostic {
        let message = format!("{} must be {}; {found}", self.label(place), wanted(place));
        Diagnostic::error(Code::OperandType, span, message).expecting(wanted(place))
    }
}

fn register_fits(spec: &Spec, symbol: Symbol<'_>, ty: Type, how: Use) -> bool {
    let lanes = if how == Use::Lane { 1 } else { symbol.entry.lanes };
    let scalar = spec.takes_scalar();
    match (how, lanes) {
        _ if !has_vendor_type(spec, symbol, ty) => false,
        _ if is_opaque(spec) && spec.types.is_empty() => {
            lanes == 1 && is_integer_or_bits(ty) && ty.bits() == 64
        }
        // ptxas does not compare the size of a sum.
        (Use::Sum, 1) => {
            spec.types.is_empty() || spec.types.iter().any(|wanted| mixes(*wanted, ty))
        }
        (Use::Sum, _) => false,
        (_, 1) => scalar && takes(spec, ty),
        _ => vector_fits(spec, ty, lanes),
    }
}

/// An operand of a vendor's type takes a register of that type, or untyped bits.
fn has_vendor_type(spec: &Spec, symbol: Symbol<'_>, ty: Type) -> bool {
    spec.vendor_type.is_none_or(|wanted| {
        match symbol.storage().and_then(|storage| storage.ty.vendor()) {
            Some(own) => own.as_str() == wanted,
            None => ty.class() == TypeClass::Bits,
        }
    })
}

fn vector_fits(spec: &Spec, element: Type, length: u32) -> bool {
    if spec.lengths.contains(&length) {
        return takes_elements(spec, element);
    }
    let packs = |wanted: &Type| wanted.bits() == element.bits().saturating_mul(length);
    spec.has(Keyword::Packed) && spec.types.iter().any(packs)
}

/// Whether two elements of a vector may stand side by side, whatever their sizes.
fn go_together(a: Type, b: Type) -> bool {
    (mixes(a, b) && mixes(b, a)) || (is_float(a) && is_float(b))
}

/// What a place takes, in words.
fn wanted(place: &Place) -> String {
    let spec = &place.spec;
    let references = [
        (Keyword::Label, "a label"),
        (Keyword::Targets, "a .branchtargets list"),
        (Keyword::Callee, "a function, or a register that points to one"),
        (Keyword::Prototype, "a .callprototype, a .calltargets list or a table of functions"),
    ];
    if spec.is_reference() {
        let stated = references.iter().filter(|(keyword, _)| spec.has(*keyword));
        return one_of(stated.map(|(_, words)| words));
    }
    if is_opaque(spec) {
        let types =
            OPAQUE.iter().filter(|(keyword, _)| spec.has(*keyword)).map(|(_, ty)| ty.word());
        return format!("a {} or a 64-bit register", one_of(types));
    }
    let held = |ty: &Type| match ty.class() {
        _ if spec.vendor_type.is_some() => spec.vendor_type.unwrap_or_default().to_owned(),
        TypeClass::Alternate => format!("{} (in a {} register)", ty.word(), as_bits(*ty).word()),
        _ => ty.word().to_owned(),
    };
    let types = match spec.types.as_slice() {
        [] => "a register".to_owned(),
        types => one_of(types.iter().map(held)),
    };
    let wider = if spec.has(Keyword::Relaxed) { " or wider" } else { "" };
    match spec.lengths.as_slice() {
        [] | [1] if spec.has(Keyword::Packed) => {
            format!("{types}, or a vector of that size in all")
        }
        [] | [1] => format!("{types}{wider}"),
        lengths => format!("a vector of {} elements, each {types}{wider}", one_of(lengths)),
    }
}
