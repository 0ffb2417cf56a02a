//! An operand together with its place in an instruction.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use super::facts::{Facts, Purpose};
use super::profile::Profile;
use crate::declaration::{Flow, Node, OperandType, Role};
use crate::isa::Type;
use crate::text::{Span, Spanned};
use crate::tree::{Name, Operand};

/// An operand of an instruction, with what the declaration says about it. It derefs to [`Operand`].
#[derive(Clone)]
pub struct Argument<'a> {
    operand: Cow<'a, Operand>,
    field: Option<&'static str>,
    pub(super) facts: Facts,
    /// For a list in a call, the name that gives the signature.
    pub(super) signature: Option<Name>,
    /// Where its field lies in memory.
    address: usize,
}

impl<'a> Argument<'a> {
    fn new(operand: Cow<'a, Operand>, field: Option<&'static str>, mut facts: Facts) -> Self {
        if !can_be_written(&operand) {
            facts.role = Role::Read;
        }
        Self { operand, field, facts, signature: None, address: 0 }
    }

    /// The name of the struct's field that holds it. An [`Unknown`](crate::Unknown) has no fields.
    pub fn field(&self) -> Option<&'static str> {
        self.field
    }

    /// Whether it is held in this field, which is borrowed from the same instruction.
    pub fn is<T: OperandType>(&self, field: &T) -> bool {
        std::ptr::from_ref(field).addr() == self.address
    }

    /// Whether the instruction reads it, writes it or both. A constant, an address and a label are read.
    pub fn role(&self) -> Role {
        self.facts.role
    }

    /// The type at which the instruction takes it, or each element of it. For an address, that of the value
    /// in memory.
    ///
    /// It is `None` if no fact gives one, and for a register that may have several widths. The register
    /// itself may have another type that suits this one, or be wider, as for `ld.u8`.
    pub fn ty(&self) -> Option<Type> {
        let ty = self.facts.ty?;
        match self.operand() {
            Operand::Constant(_) => Some(ty),
            Operand::Vector(vector) if self.facts.packed => {
                let fills = |part: &Type| {
                    part.bits() as usize * vector.elements.len() == ty.bits() as usize
                };
                [ty, Type::B64, Type::B32, Type::B16, Type::B8].into_iter().find(fills)
            }
            _ => self.facts.one_width.then_some(ty),
        }
    }

    /// How many values of that [type](Self::ty) it stands for: 1 for a scalar. It is `None` if that depends
    /// on how a register is declared, or no fact says.
    pub fn length(&self) -> Option<u32> {
        match self.operand() {
            Operand::Vector(vector) => vector.elements.len().try_into().ok(),
            _ => self.facts.length,
        }
    }

    /// The bits of a constant as that [type](Self::ty). [`Expr::to_bits`](crate::Expr::to_bits) tells how it
    /// is converted, and serves the elements of a vector.
    ///
    /// ```
    /// use ptx_instructions::{Instruction, InstructionSet, Type};
    ///
    /// let mov: Instruction = "mov.f32 %f1, 0.5;".parse()?;
    /// let a = mov.operands().last().unwrap();
    /// assert_eq!((a.ty(), a.length(), a.bits()), (Some(Type::F32), Some(1), Some(0x3F00_0000)));
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    pub fn bits(&self) -> Option<u128> {
        match self.operand() {
            Operand::Constant(constant) => constant.to_bits(self.ty()?),
            _ => None,
        }
    }

    /// The operand itself.
    pub fn operand(&self) -> &Operand {
        &self.operand
    }
}

fn can_be_written(operand: &Operand) -> bool {
    match operand {
        Operand::Name(_) | Operand::Component(_) | Operand::Sink(_) | Operand::Tokens(_) => true,
        Operand::Vector(vector) => vector.elements.iter().any(can_be_written),
        Operand::List(list) => list.elements.iter().all(can_be_written),
        Operand::Constant(_) | Operand::Offset(_) | Operand::Address(_) => false,
        Operand::Not(_) | Operand::Minus(_) => false,
    }
}

/// The operands in the order written.
pub(super) fn arguments(node: Node<'_>) -> impl Iterator<Item = Argument<'_>> {
    arguments_where(node, |_| true)
}

/// Those whose facts are wanted.
pub(super) fn arguments_where(
    node: Node<'_>,
    wanted: impl Fn(&Facts) -> bool,
) -> impl Iterator<Item = Argument<'_>> {
    let (declared, unknown) = match node {
        Node::Declared(node) => (Some((node, Profile::of(node))), &[][..]),
        Node::Unknown(unknown) => (None, &unknown.args[..]),
    };
    let count = declared.as_ref().map_or(unknown.len(), |(_, profile)| profile.operands.len());
    (0..count).filter_map(move |position| {
        let Some((fields, profile)) = &declared else {
            let arg = &unknown[position];
            let facts = Facts::of_unknown(position, arg);
            return wanted(&facts).then(|| Argument::new(Cow::Borrowed(&arg.operand), None, facts));
        };
        let facts = profile.operands.get(position).filter(|facts| wanted(facts))?;
        let field = fields.declaration().operands[facts.index].name;
        let mut argument = Argument::new(fields.get(facts.index as u8)?, Some(field), *facts);
        argument.address = std::ptr::from_ref(fields.operand(facts.index as u8)?).addr();
        if matches!(argument.operand(), Operand::List(_)) && fields.declaration().flow == Flow::Call
        {
            let named = |purpose| {
                let facts = profile.operands.iter().find(|facts| facts.purpose == purpose)?;
                fields.get(facts.index as u8)?.as_name().cloned()
            };
            argument.signature = named(Purpose::Reference).or_else(|| named(Purpose::Callee));
        }
        Some(argument)
    })
}

impl Deref for Argument<'_> {
    type Target = Operand;

    fn deref(&self) -> &Operand {
        &self.operand
    }
}

impl Spanned for Argument<'_> {
    fn span(&self) -> Span {
        self.operand.span()
    }
}

impl fmt::Display for Argument<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.operand.fmt(f)
    }
}

impl fmt::Debug for Argument<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Argument");
        out.field("operand", &self.operand)
            .field("field", &self.field)
            .field("role", &self.role())
            .finish()
    }
}
