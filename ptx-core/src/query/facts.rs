//! What analyses ask of one operand of a form.

use crate::declaration::table::{Bytes, Holds, Keyword, Shape};
use crate::declaration::{Access, Flow, Memory, Role};
use crate::declaration::{Arg, Punctuation};
use crate::isa::Type;
use crate::matcher::{Place, Spec};
use crate::tree::Operand;

/// What is known about one operand.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// The field of a declared instruction, or the position in an unknown one.
    pub(super) index: usize,
    pub(super) role: Role,
    pub(super) purpose: Purpose,
    pub(super) access: Option<(Access, Memory)>,
    /// Whether it is a place in memory, and not a value.
    pub(super) is_address: bool,
    /// Where an address points, even if nothing is accessed there.
    pub(super) memory: Option<Memory>,
    pub(super) bytes: Option<Bytes>,
    /// Whether the access may leave out some of the bytes.
    pub(super) partial: bool,
    /// The field that holds the address of its access, if it is only an offset from that.
    pub(super) from: Option<u8>,
    /// The type of a constant in its place.
    pub(super) ty: Option<Type>,
    /// Whether a register in its place has that type's width too.
    pub(super) one_width: bool,
    /// The type that the head gives its values. A register may pack several of them.
    pub(super) named_type: Option<Type>,
    /// `None` if several lengths are allowed, or no fact says.
    pub(super) length: Option<u32>,
    /// Whether a vector in its place makes up one value of the type.
    pub(super) packed: bool,
    pub(super) held: bool,
    pub(super) pooled: bool,
    /// Whether its parts may have roles of their own.
    pub(super) has_own_syntax: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Value,
    /// A label, or a list of them.
    Jump,
    /// A function, or a register that points to one.
    Callee,
    /// Any other name that has no value.
    Reference,
    /// No fact says: a value or a label.
    Unstated,
}

impl Facts {
    pub(super) fn new(place: &Place, spec: &Spec, flow: Flow) -> Option<Self> {
        let piece = place.piece;
        let Holds::Field(field) = piece.holds else { return None };
        let purpose = if spec.has(Keyword::Label) || spec.has(Keyword::Targets) {
            Purpose::Jump
        } else if spec.has(Keyword::Callee) {
            Purpose::Callee
        } else if spec.is_reference() {
            Purpose::Reference
        } else if spec.is_free() && !spec.role_stated {
            Purpose::Unstated
        } else {
            Purpose::Value
        };
        let access = match (spec.access, spec.memory) {
            (Some(access), memory) => Some((access, memory.unwrap_or(Memory::Unknown))),
            (None, None) if piece.shape == Shape::Address => {
                Some((Access::Unknown, Memory::Unknown))
            }
            // A space without an access is a hint, such as `prefetch`.
            (None, _) => None,
        };
        // By default the first operand is written, but that of `acme.jump to; flow branch;` is a label.
        let may_be_target =
            purpose == Purpose::Unstated && matches!(flow, Flow::Branch | Flow::Call);
        let is_target = may_be_target && piece.shape == Shape::Value;
        let role = if spec.is_reference() || is_target { Role::Read } else { spec.role };
        let first = spec.types.first().copied();
        let width = first.map(Type::bits);
        let one_width = spec.types.iter().all(|ty| Some(ty.bits()) == width);
        let length = match spec.lengths[..] {
            [] if first.is_some() => Some(1),
            [length] => Some(length),
            _ => None,
        };
        let bytes = spec.bytes.or_else(|| {
            // The type of a handle, such as a texture's, says nothing about the memory behind it.
            let bits = width.filter(|_| {
                one_width
                    && (piece.shape == Shape::Address
                        || (place.has_own_syntax() && spec.access.is_some()))
            })?;
            Some(Bytes::Fixed(bits.checked_mul(length?)?.div_ceil(8)))
        });
        Some(Self {
            index: field.into(),
            role,
            purpose,
            access,
            is_address: piece.shape == Shape::Address || spec.access.is_some(),
            memory: spec.memory,
            bytes,
            partial: spec.partial,
            from: spec.from,
            // Where ptxas wants other registers for a type, a value is still of that type.
            ty: spec.named_type.filter(|ty| Some(ty.bits()) == width).or(first),
            one_width,
            named_type: spec.named_type,
            length,
            packed: spec.has(Keyword::Packed) && spec.lengths.is_empty(),
            held: spec.held,
            pooled: spec.pooled,
            has_own_syntax: place.has_own_syntax(),
        })
    }

    /// Takes from the address that it is an offset from what its own facts leave unsaid.
    pub(super) fn inherit(&mut self, base: &Self) {
        if let Some((kind, memory)) = base.access {
            self.access = Some((self.access.map_or(kind, |(own, _)| own), memory));
            self.bytes = self.bytes.or(base.bytes);
        }
    }

    /// For an operand of an instruction that no declaration has.
    pub(super) fn of_unknown(position: usize, arg: &Arg) -> Self {
        let is_address = matches!(arg.operand, Operand::Address(_))
            || arg.punctuation == Punctuation::OpenBracket;
        Self::unknown(position, is_address)
    }

    /// The most that an operand could do.
    pub(super) fn unknown(index: usize, is_address: bool) -> Self {
        Self {
            index,
            role: if is_address { Role::Read } else { Role::Modify },
            purpose: Purpose::Unstated,
            access: is_address.then_some((Access::Unknown, Memory::Unknown)),
            is_address,
            memory: None,
            bytes: None,
            partial: true,
            from: None,
            ty: None,
            one_width: false,
            named_type: None,
            length: None,
            packed: false,
            held: true,
            pooled: false,
            has_own_syntax: false,
        }
    }
}
