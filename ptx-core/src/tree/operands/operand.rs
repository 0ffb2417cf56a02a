//! The operands of instructions.

use ptx_macros::node;

use crate::text::{Span, Spanned};
use crate::tree::{Expr, Float, Integer, Name, Tokens};

/// One operand, of any shape.
///
/// ```
/// use ptx_instructions::Operand;
///
/// let Operand::Address(address) = "[%rd1+8]".parse()? else { panic!() };
/// assert_eq!(address.base.as_deref(), Some("%rd1"));
/// assert_eq!(Operand::from(-1).to_string(), "-1");
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[node(Spanned)]
pub enum Operand {
    /// A register, special register, variable, function or label.
    Name(Name),
    /// A constant or constant expression.
    Constant(Expr),
    /// `_`, which discards a result.
    Sink(Span),
    /// `%tid.x`, or `%r1.b0` in a video instruction.
    Component(Box<Component>),
    /// `var+4`, or `%r1+4`, which adds.
    Offset(Box<Offset>),
    /// `!%p1`.
    Not(Box<Negated>),
    /// `-%r1`.
    Minus(Box<Negated>),
    /// `[%rd1+4]` or `array[2]`.
    Address(Box<Address>),
    /// `{%r1, %r2}`.
    Vector(Box<Vector>),
    /// `(a, b)`, the arguments or results of a call.
    List(Box<List>),
    /// `%t0[0:3]`, in a syntax of its own.
    Tokens(Box<Tokens>),
}

/// A part of a register: a vector component, or the bytes or half-words that a video selector picks.
#[node]
pub struct Component {
    /// The register.
    pub register: Name,
    /// The word after the dot, such as `x` or `b0`.
    #[visit(AcceptWord)]
    pub selector: Name,
    pub span: Span,
}

impl Component {
    /// The position of the vector component: 0 for `.x` or `.r`, up to 3. `None` for a video selector.
    pub fn lane(&self) -> Option<u32> {
        match self.selector.as_str() {
            "x" | "r" => Some(0),
            "y" | "g" => Some(1),
            "z" | "b" => Some(2),
            "w" | "a" => Some(3),
            _ => None,
        }
    }
}

/// A name plus a constant, outside brackets.
#[node]
pub struct Offset {
    /// The variable or register.
    pub base: Name,
    /// What is added to it.
    pub offset: Expr,
    pub span: Span,
}

impl Offset {
    /// `base+offset`.
    pub fn new(base: Name, offset: impl Into<Expr>) -> Self {
        Self { base, offset: offset.into(), span: Span::default() }
    }
}

/// A register after `!` or `-`.
#[node]
pub struct Negated {
    /// The register, or a component of one.
    pub operand: Operand,
    pub span: Span,
}

impl Negated {
    /// What [`Operand::Not`] or [`Operand::Minus`] holds to negate `operand`.
    pub fn new(operand: impl Into<Operand>) -> Self {
        Self { operand: operand.into(), span: Span::default() }
    }
}

/// `[base]`, `[base+offset]` or `[offset]`, or an array element such as `array[base+offset]`.
#[node]
pub struct Address {
    /// The array before the bracket. With one, the bracket counts elements instead of bytes.
    pub array: Option<Box<Name>>,
    /// The register or variable in the bracket.
    pub base: Option<Name>,
    /// The constant in the bracket.
    pub offset: Option<Expr>,
    /// Whether `.unified` follows.
    pub unified: bool,
    pub span: Span,
}

impl Address {
    /// `[base]`.
    pub fn new(base: Name) -> Self {
        Self { array: None, base: Some(base), offset: None, unified: false, span: Span::default() }
    }

    /// The same address with this constant offset.
    #[must_use]
    pub fn with_offset(self, offset: impl Into<Expr>) -> Self {
        Self { offset: Some(offset.into()), ..self }
    }

    pub(crate) fn each_name<'a>(&'a self, visit: &mut dyn FnMut(&'a Name)) {
        self.array.as_deref().into_iter().chain(&self.base).for_each(visit);
    }
}

/// Operands in braces.
#[node]
pub struct Vector {
    /// The registers, constants and sinks.
    pub elements: Box<[Operand]>,
    pub span: Span,
}

/// Operands in parentheses.
#[node]
pub struct List {
    /// The registers, parameters and constants.
    pub elements: Box<[Operand]>,
    pub span: Span,
}

impl<T: Into<Operand>> FromIterator<T> for Vector {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self { elements: elements.into_iter().map(T::into).collect(), span: Span::default() }
    }
}

impl<T: Into<Operand>> FromIterator<T> for List {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self { elements: elements.into_iter().map(T::into).collect(), span: Span::default() }
    }
}

impl Operand {
    /// The name, if the operand is just that.
    pub fn as_name(&self) -> Option<&Name> {
        match self {
            Self::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The names in it, in the order written: `a` and `i` for `a[i+1]`, and `%tid` for `%tid.x`.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let mut names = Vec::new();
        self.each_name(&mut |name| names.push(name));
        names.into_iter()
    }

    /// The names in it, to change them.
    pub fn names_mut(&mut self) -> impl Iterator<Item = &mut Name> {
        let mut names = Vec::new();
        self.each_name_mut(&mut |name| names.push(name));
        names.into_iter()
    }

    pub(crate) fn each_name<'a>(&'a self, visit: &mut dyn FnMut(&'a Name)) {
        match self {
            Self::Name(name) => visit(name),
            Self::Constant(_) | Self::Sink(_) => {}
            Self::Component(part) => visit(&part.register),
            Self::Offset(sum) => visit(&sum.base),
            Self::Not(negated) | Self::Minus(negated) => negated.operand.each_name(visit),
            Self::Address(address) => address.each_name(visit),
            Self::Tokens(tokens) => tokens.names().for_each(visit),
            Self::Vector(vector) => vector.elements.iter().for_each(|each| each.each_name(visit)),
            Self::List(list) => list.elements.iter().for_each(|each| each.each_name(visit)),
        }
    }

    pub(crate) fn each_name_mut<'a>(&'a mut self, visit: &mut dyn FnMut(&'a mut Name)) {
        match self {
            Self::Name(name) => visit(name),
            Self::Constant(_) | Self::Sink(_) => {}
            Self::Component(part) => visit(&mut part.register),
            Self::Offset(sum) => visit(&mut sum.base),
            Self::Tokens(tokens) => tokens.names_mut().for_each(visit),
            Self::Not(negated) | Self::Minus(negated) => negated.operand.each_name_mut(visit),
            Self::Address(address) => {
                address.array.as_deref_mut().into_iter().chain(&mut address.base).for_each(visit);
            }
            Self::Vector(vector) => {
                vector.elements.iter_mut().for_each(|each| each.each_name_mut(visit))
            }
            Self::List(list) => list.elements.iter_mut().for_each(|each| each.each_name_mut(visit)),
        }
    }
}

macro_rules! operand_from {
    ($($($source:ty),+ => $variant:ident;)*) => {$($(
        impl From<$source> for Operand {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)*};
}

operand_from! {
    Name => Name;
    Expr, Integer, i32, u32, i64, u64, Float, f32, f64 => Constant;
    Component => Component;
    Offset => Offset;
    Address => Address;
    Vector => Vector;
    List => List;
}

impl From<&Name> for Operand {
    fn from(name: &Name) -> Self {
        Self::Name(name.clone())
    }
}

impl From<&Name> for Address {
    fn from(base: &Name) -> Self {
        Self::new(base.clone())
    }
}

impl From<Name> for Address {
    fn from(base: Name) -> Self {
        Self::new(base)
    }
}

const _: () = assert!(size_of::<Span>() == 8);
#[cfg(target_pointer_width = "64")]
const _: () = assert!(size_of::<Option<Operand>>() == 24);
