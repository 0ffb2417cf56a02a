//! What the operand facts say about one operand of one form.

use crate::declaration::table::{
    Bytes, FactItem, Fields, Holds, Keyword, Piece, Range, TypeSource, Word,
};
use crate::declaration::{Access, Memory, Role};
use crate::isa::{Modifier, Space, Type, TypeClass};

#[derive(Clone)]
pub struct Spec {
    pub role: Role,
    /// Whether a fact gave the role. A default role restricts nothing.
    pub role_stated: bool,
    /// The operand, or each element of it, has one of these. Empty if no fact gives a type.
    pub types: Vec<Type>,
    /// The lengths that the vector may have. Empty for a scalar.
    pub lengths: Vec<u32>,
    /// Empty for any value.
    pub ranges: &'static [Range],
    keywords: u32,
    pub access: Option<Access>,
    pub bytes: Option<Bytes>,
    /// `None` if no fact says where the address points.
    pub memory: Option<Memory>,
    pub only: Option<Space>,
    /// The type that the instruction's head gives it. `types` may be those of the registers that hold it.
    pub(crate) named_type: Option<Type>,
    /// The word of a vendor's type, if it has just that one. `types` holds the stand-in.
    pub(crate) vendor_type: Option<&'static str>,
    pub(crate) held: bool,
    pub(crate) pooled: bool,
    pub(crate) partial: bool,
    pub(crate) from: Option<u8>,
}

impl Spec {
    /// That of an operand without facts.
    pub(super) fn plain(role: Role) -> Self {
        Self {
            role,
            role_stated: false,
            types: Vec::new(),
            lengths: Vec::new(),
            ranges: &[],
            keywords: 0,
            access: None,
            bytes: None,
            memory: None,
            only: None,
            named_type: None,
            vendor_type: None,
            held: false,
            pooled: false,
            partial: false,
            from: None,
        }
    }

    pub(crate) fn new(fields: &Fields<'_>, piece: &Piece) -> Self {
        let mut spec = Self::plain(if piece.destination { Role::Write } else { Role::Read });
        if let Holds::Field(field) = piece.holds {
            for fact in fields.declaration.facts {
                if fact.operands >> field & 1 != 0 && fields.holds(&fact.when) == Some(true) {
                    fact.items.iter().for_each(|item| spec.apply(fields, item));
                }
            }
        }
        if !spec.role_stated
            && (spec.has(Keyword::Const) || spec.access.is_some() || spec.is_reference())
        {
            spec.role = Role::Read;
        }
        spec
    }

    fn apply(&mut self, fields: &Fields<'_>, item: &'static FactItem) {
        match *item {
            FactItem::Role(role) => (self.role, self.role_stated) = (role, true),
            FactItem::Types(sources) => {
                let declaration = fields.declaration;
                let word = |(TypeSource::Same(word) | TypeSource::Wide(word)): &TypeSource| {
                    fields.resolve(*word)
                };
                let ty = |source: &TypeSource| match source {
                    TypeSource::Same(_) => declaration.type_of(word(source)?),
                    TypeSource::Wide(_) => declaration.type_of(word(source)?)?.widened(),
                };
                self.vendor_type = match sources {
                    [only @ TypeSource::Same(_)] => {
                        word(only).filter(|word| declaration.stand_in(word).is_some())
                    }
                    _ => None,
                };
                self.types = sources.iter().filter_map(ty).collect();
                if let [TypeSource::Same(Word::Field(_)) | TypeSource::Wide(Word::Field(_))] =
                    sources
                {
                    self.named_type = self.types.first().copied();
                }
            }
            FactItem::Lengths(lengths) => {
                self.lengths = lengths.iter().map(|n| fields.number(n)).collect()
            }
            FactItem::Ranges(ranges) => self.ranges = ranges,
            FactItem::Keyword(keyword) => self.keywords |= 1 << keyword as u32,
            FactItem::Access(access) => self.access = Some(access),
            FactItem::FixedBytes(ref bytes) => {
                self.bytes = Some(Bytes::Fixed(fields.number(bytes)))
            }
            FactItem::BytesIn(field) => self.bytes = Some(Bytes::Operand(field)),
            FactItem::Space(word) => {
                let word = fields.resolve(word);
                self.memory = Some(match (word, word.and_then(Space::from_word)) {
                    (None, _) => Memory::Generic,
                    (Some(word), _) if fields.declaration.stand_in(word).is_some() => {
                        Memory::Vendor(word)
                    }
                    (_, Some(space)) => Memory::Space(space),
                    _ => Memory::Unknown,
                });
            }
            FactItem::Memory(memory) => self.memory = Some(memory),
            FactItem::Only(word) => self.only = Space::from_word(word),
            FactItem::Held => self.held = true,
            FactItem::Pooled => self.pooled = true,
            FactItem::Partial => self.partial = true,
            FactItem::From(field) => self.from = Some(field),
        }
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.keywords >> keyword as u32 & 1 != 0
    }

    /// Whether the facts say nothing about what the operand looks like, so that anything goes.
    pub fn is_free(&self) -> bool {
        self.types.is_empty()
            && self.lengths.is_empty()
            && self.keywords == 0
            && self.ranges.is_empty()
    }

    /// Whether it must be the name of something other than a value.
    pub fn is_reference(&self) -> bool {
        use Keyword::*;
        [Label, Targets, Callee, Prototype, Metadata].iter().any(|keyword| self.has(*keyword))
    }

    /// Whether the instruction writes it, so that it must be a register.
    pub fn is_destination(&self) -> bool {
        self.role != Role::Read && (self.role_stated || !self.is_free())
    }

    /// Whether a single value without braces has the right length.
    pub fn takes_scalar(&self) -> bool {
        (self.lengths.is_empty() || self.lengths.contains(&1)) && !self.has(Keyword::Vector)
    }

    /// Whether an integer constant suits a value of this type.
    pub fn takes_integer(&self, ty: Type) -> bool {
        use TypeClass::*;
        self.has(Keyword::Integer) || matches!(ty.class(), Predicate | Bits | Unsigned | Signed)
    }

    /// Whether a float constant does. To ptxas a `0f` literal has 32 bits, and any other float has 64.
    pub fn takes_float(&self, ty: Type, single: bool) -> bool {
        self.has(Keyword::Float)
            || matches!(ty, Type::F32 | Type::F64)
            || ty == if single { Type::B32 } else { Type::B64 }
    }
}
