//! Addresses: the registers in them, and the state spaces of the variables that they name.

use super::site::Site;
use super::types::{is_handle, is_integer_or_bits, is_opaque, opaque_fits};
use crate::check::names::{describe, misused};
use crate::declaration::table::Keyword;
use crate::declaration::{Access, Memory};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::isa::gate::since;
use crate::isa::{Modifier, Space};
use crate::matcher::Place;
use crate::resolve::{Direction, Source, Symbol, SymbolKind};
use crate::text::{Span, Spanned};
use crate::tree::{Address, AttributeKind, Extent};

impl Site<'_, '_> {
    pub(crate) fn address(&self, place: &Place, address: &Address) -> Result<()> {
        let (symbol, span) = match (self.array_element(address)?, &address.base) {
            (Some(array), _) => (array, address.span),
            (None, Some(base)) => (self.symbol(base)?, base.span()),
            (None, None) => return Ok(()),
        };
        if is_opaque(&place.spec) && address.offset.is_some() {
            let message = format!("{} is a handle, which takes no offset", self.label(place));
            return Err(Diagnostic::error(Code::OperandType, address.span, message));
        }
        match symbol.kind() {
            SymbolKind::Register | SymbolKind::SpecialRegister => self.pointer(place, symbol, span),
            SymbolKind::Variable | SymbolKind::Parameter if is_opaque(&place.spec) => {
                let fits = opaque_fits(&place.spec, symbol);
                if fits { Ok(()) } else { Err(self.mismatch(place, &describe(symbol), span)) }
            }
            SymbolKind::Variable | SymbolKind::Parameter => {
                self.space(place, symbol, span)?;
                self.access(place, symbol, address, span)
            }
            _ => Err(misused("an address holds a register or a variable", symbol, span)),
        }
    }

    /// The array of `array[index]`, once both are checked. `None` for any other address.
    pub(crate) fn array_element(&self, address: &Address) -> Result<Option<Symbol<'_>>> {
        let Some(name) = &address.array else { return Ok(None) };
        let array = self.symbol(name)?;
        if !array.extent().is_some_and(Extent::is_array) {
            return Err(misused("only an array can be indexed", array, name.span()));
        }
        if let Some(name) = &address.base {
            let index = self.symbol(name)?;
            if pointer_bits(index).is_none() {
                return Err(misused("an index must be an integer register", index, name.span()));
            }
        }
        Ok(Some(array))
    }

    fn pointer(&self, place: &Place, symbol: Symbol<'_>, span: Span) -> Result<()> {
        let bits = pointer_bits(symbol);
        let wanted = match place.spec.memory {
            _ if is_opaque(&place.spec) && bits != Some(64) => {
                return Err(self.mismatch(place, &describe(symbol), span));
            }
            Some(Memory::Tensor) if bits != Some(32) => {
                "an address in tensor memory must be a 32-bit integer register"
            }
            Some(Memory::Generic | Memory::Space(Space::Global))
                if bits == Some(32) && self.needs_long_pointer(place) =>
            {
                "a global or generic address must be a 64-bit register"
            }
            _ if bits.is_none() => "an address must be an integer register of at most 64 bits",
            _ => return Ok(()),
        };
        Err(misused(wanted, symbol, span))
    }

    /// ptxas has never had 32-bit addressing for sm_90 and later, but some instructions take the register anyway.
    fn needs_long_pointer(&self, place: &Place) -> bool {
        !place.spec.has(Keyword::Relaxed) && self.checker.lacks_short_addresses()
    }

    /// A variable whose address is a value, as in `mov` and `cvta`.
    pub(crate) fn address_taken(
        &self,
        place: &Place,
        symbol: Symbol<'_>,
        span: Span,
    ) -> Result<()> {
        if is_call_parameter(symbol) {
            let fault = "and the address of a call's parameter cannot be taken";
            return Err(refusal(symbol, fault, span));
        }
        if matches!(symbol.entry.source, Source::Parameter(_, Direction::Return)) {
            let feature = "the address of a return parameter";
            self.checker.require(since!(6, 0, "sm_30"), feature, span)?;
        }
        self.space(place, symbol, span)
    }

    pub(super) fn space(&self, place: &Place, symbol: Symbol<'_>, span: Span) -> Result<()> {
        let Some(own) = symbol.like_space().map(Space::base) else { return Ok(()) };
        let is_kernel_parameter =
            matches!(symbol.entry.source, Source::Parameter(_, Direction::Kernel));
        let vendor = symbol.storage().and_then(|storage| storage.space.vendor());
        let wanted = match (place.spec.memory, place.spec.only) {
            (Some(Memory::Vendor(word)), _) if vendor.is_some_and(|own| own.as_str() == word) => {
                return Ok(());
            }
            (Some(Memory::Vendor(word)), _) => format!("in {word}"),
            (Some(Memory::Space(Space::ParamEntry)), _) if is_call_parameter(symbol) => {
                "a kernel parameter".to_owned()
            }
            (Some(Memory::Space(Space::ParamFunc)), _) if is_kernel_parameter => {
                "a function's parameter".to_owned()
            }
            (Some(Memory::Space(space)), _) | (_, Some(space)) => {
                if space.base() == own && vendor.is_none() {
                    return Ok(());
                }
                format!("in {}", space.base().word())
            }
            (Some(Memory::Generic), None)
                if !matches!(own, Space::Global | Space::Shared | Space::Local) =>
            {
                "in .global, .shared or .local, since it is a generic address".to_owned()
            }
            _ => return Ok(()),
        };
        let message = format!("{} must be {wanted}; {}", self.label(place), describe(symbol));
        Err(Diagnostic::error(Code::StateSpace, span, message))
    }

    fn access(
        &self,
        place: &Place,
        symbol: Symbol<'_>,
        address: &Address,
        span: Span,
    ) -> Result<()> {
        let is_unified = || {
            let mut attributes =
                symbol.entry.storage().into_iter().flat_map(|storage| storage.attributes());
            attributes.any(|attribute| matches!(attribute.kind, AttributeKind::Unified(..)))
        };
        let fault = match (symbol.entry.source, place.spec.access) {
            (Source::Parameter(_, Direction::Kernel | Direction::Input), Some(Access::Store)) => {
                "which cannot be written"
            }
            (Source::Parameter(_, Direction::Return), Some(Access::Load)) => "which cannot be read",
            (_, Some(_)) if self.guarded && is_call_parameter(symbol) => {
                "which cannot be accessed under a guard"
            }
            (_, Some(Access::Load))
                if is_call_parameter(symbol) && !self.may_hold_result(symbol) =>
            {
                "which no earlier call has given a result"
            }
            _ if is_handle(symbol) => "which only texture and surface instructions can access",
            _ if address.unified && !is_unified() => "which lacks the attribute .unified",
            _ => return Ok(()),
        };
        Err(refusal(symbol, fault, span))
    }

    fn may_hold_result(&self, symbol: Symbol<'_>) -> bool {
        self.checker.is_incomplete() || self.checker.body.borrow().results.contains(&symbol.id())
    }
}

fn refusal(symbol: Symbol<'_>, fault: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::StateSpace, span, format!("{}, {fault}", describe(symbol)))
}

/// The width of a register that can hold an address.
pub(super) fn pointer_bits(symbol: Symbol<'_>) -> Option<u32> {
    let is_register = matches!(symbol.kind(), SymbolKind::Register | SymbolKind::SpecialRegister);
    let ty = symbol.ty().filter(|ty| is_integer_or_bits(*ty))?;
    (is_register && symbol.entry.lanes == 1 && ty.bits() <= 64).then_some(ty.bits())
}

/// Whether it is a `.param` that a body declares to pass an argument or take a result.
pub(crate) fn is_call_parameter(symbol: Symbol<'_>) -> bool {
    symbol.kind() == SymbolKind::Variable
        && symbol.like_space().map(Space::base) == Some(Space::Param)
}
