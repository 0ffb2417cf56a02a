//! Declarations of registers and variables.

use std::fmt;

use ptx_macros::node;

use crate::isa::{Modifier, Space, Type, VectorWidth};
use crate::text::{Span, Spanned};
use crate::tree::{Initializer, Name, Word, split_number, words};

/// `.visible .global .align 4 .u32 a = 1, b[2];`: one or more variables of one type.
#[node]
pub struct VariableDeclaration {
    /// Who else sees the variables.
    pub linkage: Option<Linkage>,
    /// The state space, alignment and type.
    pub storage: Storage,
    /// The variables: at least one.
    pub variables: Vec<Variable>,
    pub span: Span,
}

impl VariableDeclaration {
    /// `.space .ty variable;`.
    pub fn new(space: Space, ty: Type, variable: impl Into<Variable>) -> Self {
        let (storage, variables) = (Storage::new(space, ty), vec![variable.into()]);
        Self { linkage: None, storage, variables, span: Span::default() }
    }
}

words! {
    /// How a variable or a function is seen from other modules.
    #[node(Copy)]
    pub enum Linkage {
        /// Defined elsewhere.
        Extern = ".extern",
        /// Defined here for all.
        Visible = ".visible",
        /// Visible, unless another module defines it.
        Weak = ".weak",
        /// Visible, and the largest declaration wins.
        Common = ".common",
    }
    /// The directive's word, such as `.extern`.
    pub fn word;
}

/// `.global .align 16 .v4 .f32`: where and how a variable or a parameter is stored.
#[node]
#[cfg_attr(
    feature = "serde",
    serde(from = "crate::tree::stored::Storage", into = "crate::tree::stored::Storage")
)]
pub struct Storage {
    /// The qualifiers before the state space, where they seldom stand.
    pub leading: Vec<Qualifier>,
    /// The state space.
    pub space: StorageWord<Space>,
    /// The bank of `.const[2]`, in PTX before 2.2.
    pub bank: Option<u32>,
    /// The qualifiers after the state space.
    pub qualifiers: Vec<Qualifier>,
    /// `.v2` or `.v4`.
    pub vector: Option<VectorWidth>,
    /// The type of an element.
    pub ty: StorageWord<Type>,
    pub span: Span,
}

impl Storage {
    /// `.space .ty`.
    pub fn new(space: Space, ty: Type) -> Self {
        let (leading, qualifiers) = (Vec::new(), Vec::new());
        let (space, ty, span) = (space.into(), ty.into(), Span::default());
        Self { leading, space, bank: None, qualifiers, vector: None, ty, span }
    }

    /// The alignment in bytes, if one is written. Of several, the largest counts.
    pub fn align(&self) -> Option<u32> {
        let written =
            self.leading.iter().chain(&self.qualifiers).filter_map(|qualifier| match qualifier {
                Qualifier::Align(align) => Some(align.bytes),
                Qualifier::Attributes(_) => None,
            });
        written.max()
    }

    /// The attributes of every `.attribute(...)`.
    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.leading.iter().chain(&self.qualifiers).flat_map(|qualifier| match qualifier {
            Qualifier::Attributes(list) => list.attributes.as_slice(),
            Qualifier::Align(_) => &[],
        })
    }
}

/// What may stand on either side of a state space.
#[node(Spanned)]
pub enum Qualifier {
    /// `.align 8`.
    Align(Align),
    /// `.attribute(.managed)`.
    Attributes(AttributeList),
}

impl Qualifier {
    /// `.align bytes`.
    pub fn align(bytes: u32) -> Self {
        Self::Align(Align::new(bytes))
    }

    /// `.attribute(attribute)`.
    pub fn attribute(attribute: impl Into<Attribute>) -> Self {
        Self::Attributes(AttributeList::new(vec![attribute.into()]))
    }
}

/// `.align 8`.
#[node]
pub struct Align {
    /// The alignment, a power of two.
    pub bytes: u32,
    pub span: Span,
}

/// `.attribute(.managed, .unified(1, 2))`.
#[node]
pub struct AttributeList {
    /// The attributes: at least one.
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

/// One attribute of a variable or a function.
#[node]
pub struct Attribute {
    /// Which one it is, with its values.
    pub kind: AttributeKind,
    pub span: Span,
}

/// What an [`Attribute`] says.
#[node(Copy)]
pub enum AttributeKind {
    /// `.managed`.
    Managed,
    /// `.unified(upper, lower)`, with the halves of a UUID.
    Unified(u64, u64),
}

impl AttributeKind {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Managed => ".managed",
            Self::Unified(..) => ".unified",
        }
    }
}

impl From<AttributeKind> for Attribute {
    fn from(kind: AttributeKind) -> Self {
        Self { kind, span: Span::default() }
    }
}

/// One name of a declaration: `a`, `%r<4>` or `b[2] = {1, 2}`.
#[node]
pub struct Variable {
    /// The name, or the prefix of a range.
    pub name: Name,
    /// The length of a range: `%r<4>` declares `%r0` to `%r3`.
    pub count: Option<u32>,
    /// The brackets of an array, outermost first.
    #[cfg_attr(feature = "serde", serde(default))]
    pub dimensions: Vec<Dimension>,
    /// What follows `=`.
    pub initializer: Option<Box<Initializer>>,
    pub span: Span,
}

impl Variable {
    /// `prefix<count>`.
    pub fn range(prefix: Name, count: u32) -> Self {
        Self { count: Some(count), ..prefix.into() }
    }

    /// `name[length]`.
    pub fn array(name: Name, length: u64) -> Self {
        Self { dimensions: vec![Dimension::Sized(length)], ..name.into() }
    }

    /// Whether it is this name, or a range that has it.
    pub(crate) fn declares(&self, name: &str) -> bool {
        let Some(count) = self.count else { return self.name == name };
        split_number(name).is_some_and(|(prefix, number)| self.name == prefix && number < count)
    }
}

impl From<&Name> for Variable {
    fn from(name: &Name) -> Self {
        name.clone().into()
    }
}

impl From<Name> for Variable {
    fn from(name: Name) -> Self {
        Self { name, count: None, dimensions: Vec::new(), initializer: None, span: Span::default() }
    }
}

/// One pair of brackets in the declaration of an array.
#[node(Copy)]
pub enum Dimension {
    /// `[]`.
    Unsized,
    /// `[8]`.
    Sized(u64),
    /// `[WARP_SZ]`.
    WarpSize,
}

impl Dimension {
    /// The number of elements, if it is written.
    pub fn length(self) -> Option<u64> {
        match self {
            Self::Unsized => None,
            Self::Sized(length) => Some(length),
            Self::WarpSize => Some(32),
        }
    }
}

/// The state space or the type in a [`Storage`](crate::Storage). It equals a [`Space`](crate::Space) or a
/// [`Type`](crate::Type) only if it is that one of NVIDIA's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StorageWord<T> {
    /// One of NVIDIA's.
    Standard(T),
    /// One that a vendor's set declares.
    Vendor {
        /// As it is written.
        word: Box<Word>,
        /// Its stand-in: the one of NVIDIA's whose size and rules it has.
        like: T,
    },
}

impl<T: Modifier + Copy> StorageWord<T> {
    /// The value, unless it is a vendor's.
    pub fn standard(&self) -> Option<T> {
        self.vendor().is_none().then(|| self.like())
    }

    /// The word, if it is a vendor's.
    pub fn vendor(&self) -> Option<&Word> {
        match self {
            Self::Standard(_) => None,
            Self::Vendor { word, .. } => Some(word),
        }
    }

    /// The value, or the stand-in of a vendor's.
    pub fn like(&self) -> T {
        let (Self::Standard(like) | Self::Vendor { like, .. }) = self;
        *like
    }

    /// The word as it is written.
    pub fn word(&self) -> &str {
        self.vendor().map_or(self.like().word(), |word| word)
    }
}

impl<T> From<T> for StorageWord<T> {
    fn from(standard: T) -> Self {
        Self::Standard(standard)
    }
}

impl<T: Modifier + Copy + PartialEq> PartialEq<T> for StorageWord<T> {
    fn eq(&self, other: &T) -> bool {
        self.standard() == Some(*other)
    }
}

impl<T: Modifier + Copy> fmt::Display for StorageWord<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}
