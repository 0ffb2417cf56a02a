//! One operand of a form: where it lies, and whether an operand fits it, as far as its own text can tell.

use super::spec::Spec;
use crate::declaration::table::{
    Declaration, Filter, Holds, Keyword, OperandField, Piece, Range, Shape,
};
use crate::declaration::{Arg, Memory, Punctuation};
use crate::isa::{Role, Space, Type, special};
use crate::tree::{Address, Expr, Operand, Value};

/// Where an operand lies among the `Arg`s.
#[derive(Clone, Copy)]
pub struct Position {
    pub arg: u8,
    /// For an element of `{a, b}`: its index, and the number of elements.
    pub element: Option<(u8, u8)>,
}

impl Position {
    pub(crate) fn find(self, args: &[Arg]) -> Option<&Operand> {
        self.within(&args.get(usize::from(self.arg))?.operand)
    }

    /// The operand, given its whole `Arg`.
    #[inline]
    pub(crate) fn within(self, whole: &Operand) -> Option<&Operand> {
        match (self.element, whole) {
            (None, operand) => Some(operand),
            (Some((index, count)), Operand::Vector(vector))
                if vector.elements.len() == usize::from(count) =>
            {
                vector.elements.get(usize::from(index))
            }
            _ => None,
        }
    }
}

/// One operand of a form.
pub struct Place {
    pub piece: &'static Piece,
    pub position: Position,
    /// That of its `Arg`.
    pub punctuation: Punctuation,
    pub spec: Spec,
    pub(crate) filter: Option<&'static Filter>,
    pub(super) takes_name: bool,
}

impl Place {
    /// The place of a register within the operand, which has a role and a type of its own.
    pub(crate) fn of_part(&self, role: Role, ty: Type) -> Self {
        let mut spec = Spec::plain(role);
        spec.types.push(ty);
        Self { spec, ..*self }
    }

    pub(crate) fn has_own_syntax(&self) -> bool {
        self.filter.is_some_and(|filter| filter.own_syntax)
    }

    /// What the declaration says of the field that holds the operand.
    pub(crate) fn declared(&self, declaration: &Declaration) -> Option<&'static OperandField> {
        Some(&declaration.operands[usize::from(self.field()?)])
    }

    pub fn field(&self) -> Option<u8> {
        match self.piece.holds {
            Holds::Field(field) => Some(field),
            Holds::Sink | Holds::Integer(_) => None,
        }
    }
}

/// Why an operand does not fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Misfit {
    /// The place holds another kind of operand altogether.
    Kind,
    /// The type of a written field cannot hold it.
    FieldType,
    ConstantType,
    Range,
    Length,
    Special,
    Selector,
    Unified,
    Absolute,
}

type Fit = Result<(), Misfit>;

fn unless(fits: bool, misfit: Misfit) -> Fit {
    if fits { Ok(()) } else { Err(misfit) }
}

impl Place {
    /// With `by_spelling`, a name that is spelled like a special register is taken to be one.
    pub(crate) fn fit(&self, operand: &Operand, by_spelling: bool) -> Fit {
        match operand {
            Operand::Name(name) if self.takes_name && special::find(name).is_none() => Ok(()),
            _ => self.fit_slowly(operand, by_spelling),
        }
    }

    /// Whether any plain name fits, which is the common case.
    pub(crate) fn takes_any_name(&self) -> bool {
        matches!(self.piece.holds, Holds::Field(_))
            && self.piece.shape == Shape::Value
            && self.filter.is_none()
            && self.bare_name().is_ok()
    }

    /// Whether any integer literal fits.
    pub(crate) fn takes_any_integer(&self) -> bool {
        matches!(self.piece.holds, Holds::Field(_))
            && self.filter.is_none()
            && self.spec.ranges.is_empty()
            && self.fit(&0.into(), true).is_ok()
    }

    fn fit_slowly(&self, operand: &Operand, by_spelling: bool) -> Fit {
        match (self.piece.holds, self.piece.shape, operand) {
            _ if self.has_own_syntax() => Ok(()),
            (Holds::Sink, ..) => unless(matches!(operand, Operand::Sink(_)), Misfit::Kind),
            (Holds::Integer(value), _, Operand::Constant(Expr::Integer(found))) => {
                unless(found.value() == value, Misfit::Kind)
            }
            (Holds::Integer(_), ..) => Err(Misfit::Kind),
            (_, Shape::Address, Operand::Address(address)) => self.address(address),
            (_, Shape::List, Operand::List(list)) if self.spec.is_destination() => {
                let is_constant = |element: &Operand| matches!(element, Operand::Constant(_));
                unless(!list.elements.iter().any(is_constant), Misfit::Kind)
            }
            (_, Shape::List, Operand::List(_)) => Ok(()),
            (_, Shape::Value, _) => self.value(operand, by_spelling),
            _ => Err(Misfit::Kind),
        }?;
        unless(self.filter.is_none_or(|filter| (filter.accepts)(operand)), Misfit::FieldType)
    }

    pub(crate) fn address(&self, address: &Address) -> Fit {
        unless(!address.unified || self.piece.unified, Misfit::Unified)?;
        let named = address.base.is_some() || address.array.is_some();
        let numbered = matches!(self.spec.memory, None | Some(Memory::Space(Space::Local)));
        unless(named || numbered, Misfit::Absolute)
    }

    fn bare_name(&self) -> Fit {
        let spec = &self.spec;
        unless(!spec.has(Keyword::Const), Misfit::Kind)?;
        unless(!self.piece.needs_selector, Misfit::Selector)?;
        // A name may be a vector register, and those have two or four elements.
        let can_be_register =
            |length: &u32| matches!(length, 2 | 4) || (*length == 1 && !spec.has(Keyword::Vector));
        let whole = spec.lengths.is_empty() || spec.lengths.iter().any(can_be_register);
        unless(whole && !spec.has(Keyword::Braced), Misfit::Length)
    }

    fn value(&self, operand: &Operand, by_spelling: bool) -> Fit {
        let spec = &self.spec;
        let may_be_special = !by_spelling
            || spec.is_free()
            || (spec.has(Keyword::Special) && !spec.is_destination());
        let source = !spec.is_destination() && !spec.has(Keyword::Const);
        match operand {
            Operand::Name(name) => {
                self.bare_name()?;
                return unless(may_be_special || special::find(name).is_none(), Misfit::Special);
            }
            _ if spec.is_reference() => return Err(Misfit::Kind),
            Operand::Vector(vector) => return self.vector(&vector.elements),
            Operand::Sink(_) => {
                let whole = spec.lengths.iter().all(|length| *length == 1) || spec.is_destination();
                return unless(spec.is_free() || (spec.has(Keyword::Sink) && whole), Misfit::Kind);
            }
            _ => {}
        }
        unless(spec.takes_scalar() && !spec.has(Keyword::Braced), Misfit::Length)?;
        match operand {
            Operand::Constant(expr) => self.constant(expr, &spec.types),
            Operand::Component(part) => {
                unless(!spec.has(Keyword::Const), Misfit::Kind)?;
                unless(may_be_special || special::find(&part.register).is_none(), Misfit::Special)?;
                let selected =
                    self.piece.selectors.iter().any(|pattern| selects(pattern, &part.selector));
                let is_lane = part.lane().is_some() && !self.piece.needs_selector;
                unless(selected || is_lane, Misfit::Selector)
            }
            Operand::Offset(_) => unless(source && !spec.has(Keyword::Reg), Misfit::Kind),
            Operand::Not(negated) => {
                let reads_predicate = source && spec.types.contains(&Type::Pred);
                unless(self.piece.not || reads_predicate, Misfit::Kind)?;
                self.value(&negated.operand, by_spelling)
            }
            Operand::Minus(negated) if self.piece.minus => {
                self.value(&negated.operand, by_spelling)
            }
            Operand::Address(address) if address.array.is_some() && !address.unified => {
                unless(source && (spec.has(Keyword::Symbol) || spec.is_free()), Misfit::Kind)
            }
            _ => Err(Misfit::Kind),
        }
    }

    fn vector(&self, elements: &[Operand]) -> Fit {
        let spec = &self.spec;
        let length = u32::try_from(elements.len()).unwrap_or(u32::MAX);
        let listed = spec.lengths.contains(&length);
        if !listed && !spec.is_free() {
            unless(spec.has(Keyword::Packed) || !spec.lengths.is_empty(), Misfit::Kind)?;
            let divides = spec.types.iter().any(|ty| ty.bits() >= 8 * length.min(4));
            let packs = spec.has(Keyword::Packed) && matches!(length, 1 | 2 | 4);
            unless(packs && divides, Misfit::Length)?;
        }
        // A register gives the vector its type, and the constants beside it need only go with that.
        let has_register =
            elements.iter().any(|each| matches!(each, Operand::Name(_) | Operand::Component(_)));
        for element in elements {
            match element {
                Operand::Name(_) => unless(!spec.has(Keyword::Const), Misfit::Kind),
                Operand::Component(part) => unless(part.lane().is_some(), Misfit::Selector),
                Operand::Sink(_) => unless(spec.has(Keyword::Sink) || spec.is_free(), Misfit::Kind),
                Operand::Constant(expr) if listed && !has_register => {
                    self.constant(expr, &spec.types)
                }
                Operand::Constant(expr) => self.constant(expr, &[]),
                _ => Err(Misfit::Kind),
            }?;
        }
        // ptxas takes a vector's type from its elements, so one must be more than a sink.
        unless(elements.iter().any(|element| !matches!(element, Operand::Sink(_))), Misfit::Kind)
    }

    fn constant(&self, expr: &Expr, types: &[Type]) -> Fit {
        let spec = &self.spec;
        unless(!spec.is_destination() && !spec.has(Keyword::Reg), Misfit::Kind)?;
        unless(!self.piece.needs_selector, Misfit::Selector)?;
        let (untyped, mut types) = (types.is_empty(), types.iter().copied());
        match expr.evaluate().map(Value::as_integer) {
            Ok(Some(value)) => {
                unless(untyped || types.any(|ty| spec.takes_integer(ty)), Misfit::ConstantType)?;
                let is_in_range = spec.ranges.is_empty() || Range::any_holds(spec.ranges, value);
                unless(is_in_range, Misfit::Range)
            }
            Ok(None) => {
                let single = expr.single().is_some();
                let suits = untyped || types.any(|ty| spec.takes_float(ty, single));
                unless(suits, Misfit::ConstantType)?;
                unless(spec.ranges.is_empty(), Misfit::Range)
            }
            Err(_) => Err(Misfit::ConstantType),
        }
    }
}

/// Whether a selector matches a pattern such as `h[0-3][0-3]`.
fn selects(pattern: &str, selector: &str) -> bool {
    let mut pattern = pattern.as_bytes();
    for byte in selector.bytes() {
        pattern = match pattern {
            [b'[', first, b'-', last, b']', rest @ ..] if (*first..=*last).contains(&byte) => rest,
            [literal, rest @ ..] if *literal == byte => rest,
            _ => return false,
        };
    }
    pattern.is_empty()
}
