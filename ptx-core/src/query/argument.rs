//! An operand together with its place in an instruction.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use super::profile::{Facts, Profile};
use crate::declaration::{Node, NodeMut, Punctuation, Role};
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::span::{Span, Spanned};
use crate::tree::Operand;

/// An operand of an instruction, with what the declaration says about it. It derefs to [`Operand`].
#[derive(Clone)]
pub struct Argument<'a> {
    operand: Cow<'a, Operand>,
    field: Option<&'static str>,
    pub(super) facts: Facts,
}

impl<'a> Argument<'a> {
    fn new(operand: Cow<'a, Operand>, field: Option<&'static str>, mut facts: Facts) -> Self {
        if !can_be_written(&operand) {
            facts.role = Role::Read;
        }
        Self { operand, field, facts }
    }

    /// The name of the struct's field that holds it. An [`Unknown`](crate::Unknown) has no fields.
    pub fn field(&self) -> Option<&'static str> {
        self.field
    }

    /// Whether the instruction reads it, writes it or both. A constant, an address and a label are read.
    pub fn role(&self) -> Role {
        self.facts.role
    }

    /// The operand itself.
    pub fn operand(&self) -> &Operand {
        &self.operand
    }
}

fn can_be_written(operand: &Operand) -> bool {
    match operand {
        Operand::Name(_) | Operand::Component(_) | Operand::Sink(_) => true,
        Operand::Vector(vector) => vector.elements.iter().any(can_be_written),
        Operand::List(list) => list.elements.iter().all(can_be_written),
        Operand::Constant(_) | Operand::Offset(_) | Operand::Address(_) => false,
        Operand::Not(_) | Operand::Minus(_) => false,
    }
}

/// The operands in the order written.
pub(super) fn arguments(node: Node<'_>) -> impl Iterator<Item = Argument<'_>> {
    let (declared, unknown) = match node {
        Node::Declared(node) => (Some((node, Profile::of(node))), &[][..]),
        Node::Unknown(unknown) => (None, &unknown.args[..]),
    };
    let count = declared.as_ref().map_or(unknown.len(), |(_, profile)| profile.operands.len());
    (0..count).filter_map(move |position| {
        let Some((node, profile)) = &declared else {
            let arg = &unknown[position];
            let is_address = matches!(arg.operand, Operand::Address(_))
                || arg.punctuation == Punctuation::OpenBracket;
            return Some(Argument::new(
                Cow::Borrowed(&arg.operand),
                None,
                Facts::unknown(position, is_address),
            ));
        };
        let facts = profile.operands[position];
        let field = node.declaration().operands[facts.index].name;
        Some(Argument::new(node.get(facts.index as u8)?, Some(field), facts))
    })
}

/// Stores the operand of [`Facts::index`]. If the field's type cannot hold it, the field stays as it was.
pub(super) fn store(
    node: NodeMut<'_>,
    index: usize,
    operand: Operand,
    span: Span,
) -> Result<(), Diagnostic> {
    match node {
        NodeMut::Unknown(unknown) => unknown.args[index].operand = operand,
        NodeMut::Declared(node) => {
            let field = node.declaration().operands[index].name;
            let stored = node.operand_mut(index as u8).expect("an argument's field is present");
            stored.set(operand.clone()).map_err(|expected| {
                let message =
                    format!("`{field}` holds {expected}, not `{}`", clipped(&operand.to_string()));
                Diagnostic::error(Code::OperandKind, span, message)
            })?;
        }
    }
    Ok(())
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
