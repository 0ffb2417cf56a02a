//! Which registers suit which types.

use crate::declaration::table::Keyword;
use crate::isa::TypeClass::{Alternate, Bits, Float, Opaque, Predicate, Signed, Unsigned};
use crate::isa::{Modifier, Space, Type, TypeClass};
use crate::matcher::Spec;
use crate::resolve::Symbol;
use crate::tree::Extent;

/// A set of the types that registers have.
#[derive(Clone, Copy)]
pub(crate) struct TypeSet([bool; Type::WORDS.len()]);

impl TypeSet {
    pub(crate) const EMPTY: Self = Self([false; Type::WORDS.len()]);

    /// The types of the scalar registers that an operand takes.
    pub(crate) fn taken_by(spec: &Spec) -> Self {
        let mut set = Self::EMPTY;
        Type::DECLARABLE.iter().for_each(|ty| set.0[ty.index()] = takes(spec, *ty));
        set
    }

    pub(crate) fn contains(&self, ty: Type) -> bool {
        self.0[ty.index()]
    }
}

/// Whether an operand, or each element of it, may be a register of this type.
pub(crate) fn takes(spec: &Spec, register: Type) -> bool {
    let suits = |wanted: &Type| {
        if spec.has(Keyword::Exact) {
            return *wanted == register;
        }
        let wider = spec.has(Keyword::Relaxed) && register.bits() > wanted.bits();
        (wider || register.bits() == wanted.bits()) && mixes(*wanted, register)
    };
    spec.types.is_empty() || spec.types.iter().any(suits)
}

/// The same for a vector whose elements have this type. ptxas takes a vector of integers for one of floats.
pub(crate) fn takes_elements(spec: &Spec, element: Type) -> bool {
    let as_float =
        |wanted: &Type| matches!(wanted, Type::F32 | Type::F64) && wanted.bits() == element.bits();
    takes(spec, element)
        || (is_integer(element) && !spec.has(Keyword::Exact) && spec.types.iter().any(as_float))
}

/// Whether the kinds of two types go together, whatever their sizes.
pub(crate) fn mixes(wanted: Type, found: Type) -> bool {
    match (wanted.class(), found.class()) {
        (Predicate | Opaque, _) | (_, Predicate | Opaque) => wanted == found,
        (Bits, _) | (_, Bits) => true,
        // ptxas holds a `.f16x2` as a 32-bit integer.
        (Signed | Unsigned, _) => is_integer(found) || found == Type::F16x2,
        (Alternate, _) if matches!(wanted, Type::U8x4 | Type::S8x4 | Type::U16x2 | Type::S16x2) => {
            found == Type::F16x2
        }
        (Float | Alternate, _) => wanted == found,
    }
}

pub(crate) fn is_integer(ty: Type) -> bool {
    matches!(ty.class(), Signed | Unsigned)
}

pub(crate) fn is_float(ty: Type) -> bool {
    matches!(ty, Type::F16 | Type::F32 | Type::F64)
}

/// Whether it can hold an address or an index.
pub(crate) fn is_integer_or_bits(ty: Type) -> bool {
    is_integer(ty) || ty.class() == TypeClass::Bits
}

/// The `.bN` of the same size.
pub(crate) fn as_bits(ty: Type) -> Type {
    let sized = [Type::B8, Type::B16, Type::B32, Type::B64, Type::B128];
    sized.into_iter().find(|bits| bits.bits() == ty.bits()).unwrap_or(ty)
}

pub(crate) const OPAQUE: [(Keyword, Type); 3] = [
    (Keyword::Texref, Type::Texref),
    (Keyword::Samplerref, Type::Samplerref),
    (Keyword::Surfref, Type::Surfref),
];

/// Whether the only variables that the operand takes are textures, samplers or surfaces.
pub(crate) fn is_opaque(spec: &Spec) -> bool {
    !spec.has(Keyword::Symbol) && OPAQUE.iter().any(|(keyword, _)| spec.has(*keyword))
}

pub(crate) fn opaque_fits(spec: &Spec, symbol: Symbol<'_>) -> bool {
    if symbol.like_space() == Some(Space::Tex) {
        return spec.has(Keyword::Texref);
    }
    let is_taken = |&(keyword, ty)| spec.has(keyword) && symbol.like_type() == Some(ty);
    is_handle(symbol) && OPAQUE.iter().any(is_taken)
}

/// Whether it is one texture, sampler or surface. An array of them is plain memory.
pub(crate) fn is_handle(symbol: Symbol<'_>) -> bool {
    symbol.like_type().is_some_and(|ty| ty.class() == Opaque)
        && !symbol.extent().is_some_and(Extent::is_array)
}
