//! What a name stands for.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::declare::Point;
use crate::isa::special::SpecialRegister;
use crate::isa::{Space, Special, Type, VectorWidth};
use crate::text::{Span, Spanned};
use crate::tree::{
    Attribute, CallPrototype, Extent, Function, FunctionDirective, Linkage, Name, Parameter,
    Storage, TargetList, Variable, VariableDeclaration,
};

/// One register, variable, label or function. `Display` gives its name.
///
/// Two symbols of one [`Resolution`](super::Resolution) are equal when they are the same thing,
/// however it was spelled. Each member of a range such as `%r<4>` is a symbol of its own.
#[derive(Clone, Copy)]
pub struct Symbol<'r> {
    pub(crate) entry: &'r Entry<'r>,
    pub(crate) member: Option<u32>,
}

/// A symbol without the borrow, as the key of a table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct SymbolId(usize, Option<u32>);

/// What kind of thing a [`Symbol`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SymbolKind {
    /// Anything in `.reg`, a function's register parameters included.
    Register,
    /// A predefined register, such as `%tid`.
    SpecialRegister,
    /// A variable in memory. A `.param` that a body declares for a call is one.
    Variable,
    /// A `.param` in the signature of a kernel or a function.
    Parameter,
    /// A place to branch to, or one in a debug section.
    Label,
    /// A `.func`.
    Function,
    /// An `.entry`.
    Kernel,
    /// The label of a `.callprototype`.
    CallPrototype,
    /// The label of a `.calltargets` list.
    CallTargets,
    /// The label of a `.branchtargets` list.
    BranchTargets,
}

/// One declared name, or one range of names.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'m> {
    pub(crate) name: &'m str,
    /// `None` for a special register.
    pub(crate) declared: Option<&'m Name>,
    pub(crate) count: Option<u32>,
    pub(crate) kind: SymbolKind,
    pub(crate) ty: Option<Type>,
    /// 1 for a scalar.
    pub(crate) lanes: u32,
    pub(crate) source: Source<'m>,
    /// The table that holds it, and the moment from which it is visible.
    pub(crate) at: Point,
    /// For an array, the moment from which a declaration has given it a size. `u32::MAX` if none does.
    pub(crate) sized_from: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'m> {
    Special(&'static SpecialRegister),
    Variable(&'m VariableDeclaration, &'m Variable),
    Parameter(&'m Parameter, Direction),
    Label,
    Callable(Signature<'m>),
    Targets(&'m TargetList),
}

/// Which list a parameter stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Kernel,
    Input,
    Return,
}

/// What a function, a kernel or a call prototype says about itself.
#[derive(Clone, Copy)]
pub(crate) struct Signature<'m> {
    pub(crate) name: &'m Name,
    /// A function, a kernel or a call prototype.
    pub(crate) kind: SymbolKind,
    pub(crate) attributes: &'m [Attribute],
    pub(crate) linkage: Option<Linkage>,
    pub(crate) returns: &'m [Parameter],
    pub(crate) params: &'m [Parameter],
    pub(crate) directives: &'m [FunctionDirective],
    pub(crate) has_body: bool,
    /// The table of its parameters and its body, once that is known.
    pub(super) body: Option<u32>,
}

impl<'m> Signature<'m> {
    pub(crate) fn of<I>(function: &'m Function<I>) -> Self {
        Self {
            name: &function.name,
            kind: if function.is_kernel() { SymbolKind::Kernel } else { SymbolKind::Function },
            attributes: &function.attributes,
            linkage: function.linkage,
            returns: function.returns(),
            params: function.params(),
            directives: &function.directives,
            has_body: function.body.is_some(),
            body: None,
        }
    }

    pub(crate) fn of_prototype(prototype: &'m CallPrototype) -> Self {
        Self {
            name: &prototype.label,
            kind: SymbolKind::CallPrototype,
            attributes: &[],
            linkage: None,
            returns: prototype.returns.as_deref().unwrap_or_default(),
            params: prototype.params.as_deref().unwrap_or_default(),
            directives: &prototype.directives,
            has_body: false,
            body: None,
        }
    }
}

impl<'m> Entry<'m> {
    pub(super) fn new(name: &'m Name, kind: SymbolKind, source: Source<'m>, at: Point) -> Self {
        let mut entry = Self {
            name,
            declared: Some(name),
            count: None,
            kind,
            ty: None,
            lanes: 1,
            source,
            at,
            sized_from: at.time,
        };
        if let Some(storage) = entry.storage() {
            entry.ty = Some(storage.ty.like());
            entry.lanes = storage.vector.map_or(1, VectorWidth::elements);
            if storage.space.like() == Space::Reg {
                entry.kind = SymbolKind::Register;
            }
        }
        entry
    }

    pub(super) fn special(register: &'static SpecialRegister) -> Self {
        Self {
            name: register.name,
            declared: None,
            count: register.count,
            kind: SymbolKind::SpecialRegister,
            ty: Some(register.ty),
            lanes: if register.vector { 4 } else { 1 },
            source: Source::Special(register),
            at: Point::START,
            sized_from: 0,
        }
    }

    pub(crate) fn storage(&self) -> Option<&'m Storage> {
        match self.source {
            Source::Variable(declaration, _) => Some(&declaration.storage),
            Source::Parameter(parameter, _) => Some(&parameter.storage),
            _ => None,
        }
    }

    pub(crate) fn linkage(&self) -> Option<Linkage> {
        match self.source {
            Source::Variable(declaration, _) => declaration.linkage,
            Source::Callable(signature) => signature.linkage,
            _ => None,
        }
    }

    /// Whether it only announces something that is defined elsewhere.
    pub(crate) fn is_announcement(&self) -> bool {
        match self.source {
            Source::Callable(signature) => !signature.has_body,
            _ => self.linkage() == Some(Linkage::Extern),
        }
    }
}

impl<'r> Symbol<'r> {
    /// What kind of thing it is.
    pub fn kind(self) -> SymbolKind {
        self.entry.kind
    }

    /// Whether the kind is [`SymbolKind::Register`].
    pub fn is_register(self) -> bool {
        self.entry.kind == SymbolKind::Register
    }

    /// The type of a register, variable or parameter: of one element, for a vector or an array. For a vendor's
    /// type it is `None`, and [`storage`](Self::storage) has the word.
    pub fn ty(self) -> Option<Type> {
        self.entry.storage().map_or(self.entry.ty, |storage| storage.ty.standard())
    }

    /// The type, or the stand-in of a vendor's.
    pub(crate) fn like_type(self) -> Option<Type> {
        self.entry.ty
    }

    /// The width, if it is a vector.
    pub fn vector(self) -> Option<VectorWidth> {
        match self.entry.source {
            Source::Special(register) => register.vector.then_some(VectorWidth::V4),
            _ => self.entry.storage()?.vector,
        }
    }

    /// The state space of a register, variable or parameter. For a vendor's space it is `None`, and
    /// [`storage`](Self::storage) has the word.
    pub fn space(self) -> Option<Space> {
        self.entry.storage().map_or(self.like_space(), |storage| storage.space.standard())
    }

    /// The state space, or the stand-in of a vendor's.
    pub(crate) fn like_space(self) -> Option<Space> {
        match self.entry.source {
            Source::Special(_) => Some(Space::Sreg),
            _ => Some(self.entry.storage()?.space.like()),
        }
    }

    /// The state space, alignment and type of a register, variable or parameter, with any vendor's words.
    pub fn storage(self) -> Option<&'r Storage> {
        self.entry.storage()
    }

    /// The name in its declaration, which is the prefix for a member of a range. For something that is
    /// announced and then defined, it is the definition's. A special register has none.
    pub fn declaration(self) -> Option<&'r Name> {
        self.entry.declared
    }

    /// The declaration of a register or a variable, and its own part of that.
    pub fn variable(self) -> Option<(&'r VariableDeclaration, &'r Variable)> {
        match self.entry.source {
            Source::Variable(declaration, variable) => Some((declaration, variable)),
            _ => None,
        }
    }

    /// The list that a [`SymbolKind::BranchTargets`] or [`SymbolKind::CallTargets`] names.
    pub fn targets(self) -> Option<&'r TargetList> {
        match self.entry.source {
            Source::Targets(list) => Some(list),
            _ => None,
        }
    }

    /// Which special register it is, if it is one.
    pub fn special(self) -> Option<Special> {
        match self.entry.source {
            Source::Special(register) => Some(register.which.member(self.member)),
            _ => None,
        }
    }

    /// Ids are in the order of declaration.
    pub(crate) fn id(self) -> SymbolId {
        SymbolId(std::ptr::from_ref(self.entry).addr(), self.member)
    }

    /// The size and alignment of a register, variable or parameter.
    pub(crate) fn extent(self) -> Option<Extent> {
        match self.entry.source {
            Source::Variable(declaration, variable) => {
                Some(Extent::of_variable(&declaration.storage, variable))
            }
            Source::Parameter(parameter, _) => Some(Extent::of_parameter(parameter)),
            _ => None,
        }
    }

    /// The bytes that a variable or a parameter takes: 0 for an array without a size. It saturates.
    pub fn size(self) -> Option<u64> {
        self.extent().map(Extent::size)
    }

    /// The alignment of a variable or a parameter: the written one, or that of an element if it is larger.
    pub fn align(self) -> Option<u32> {
        self.extent().map(|extent| extent.align)
    }

    /// How other modules see it. A definition keeps the linkage of its earlier announcement.
    pub fn linkage(self) -> Option<Linkage> {
        self.entry.linkage()
    }

    /// Its number in a range: 2 for `%r2` of `%r<4>`.
    pub fn member(self) -> Option<u32> {
        self.member
    }

    /// The whole range that it is a member of, which is what the `%r` of `%r<4>` resolves to.
    pub fn range(self) -> Option<Self> {
        self.entry.count.map(|_| Self { member: None, ..self })
    }

    /// Whether it is visible in the whole module, from its declaration on.
    pub fn is_module_scope(self) -> bool {
        self.entry.at.table == Point::START.table
    }
}

/// The span of [`Symbol::declaration`].
impl Spanned for Symbol<'_> {
    fn span(&self) -> Span {
        self.entry.declared.span()
    }
}

impl PartialEq for Symbol<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entry, other.entry) && self.member == other.member
    }
}

impl Eq for Symbol<'_> {}

impl Hash for Symbol<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.entry, state);
        self.member.hash(state);
    }
}

impl fmt::Display for Symbol<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.member, self.entry.count) {
            (Some(member), _) => write!(f, "{}{member}", self.entry.name),
            (None, Some(count)) => write!(f, "{}<{count}>", self.entry.name),
            (None, None) => f.write_str(self.entry.name),
        }
    }
}

impl fmt::Debug for Symbol<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.kind())
    }
}
