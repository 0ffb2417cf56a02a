//! Instructions that no declaration knows.

use super::arg::Arg;
use crate::text::{Span, Spanned};
use crate::tree::Operand;

/// An instruction whose opcode or modifiers no declaration of the set has.
///
/// No set has it unless you add it. A known head with wrong operands is still an error.
///
/// ```
/// use ptx_instructions::{Unknown, ptx};
///
/// #[ptx("acme.nop;")]
/// pub struct Nop;
///
/// #[ptx]
/// pub enum Tolerant {
///     Nop(Nop),
///     #[ptx(unknown)]
///     Other(Unknown),
/// }
///
/// let Tolerant::Other(next_year) = "warp.fold.b32 %r1|%p1, [%rd1];".parse()? else { panic!() };
/// assert_eq!((next_year.head(), next_year.operands().count()), ("warp.fold.b32", 3));
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone, Debug, ptx_macros::NodeEq, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Unknown {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "checked_head"))]
    head: String,
    #[cfg_attr(feature = "serde", serde(rename = "operands"))]
    pub(crate) args: Vec<Arg>,
    pub(crate) span: Span,
}

impl Unknown {
    pub(crate) fn new(head: &str, args: Vec<Arg>, span: Span) -> Self {
        Self { head: head.to_owned(), args, span }
    }

    /// The opcode and the modifiers, in the order written.
    pub fn head(&self) -> &str {
        &self.head
    }

    /// The operands. `d|p` and `[a, b]` give two each.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.args.iter().map(|arg| &arg.operand)
    }
}

#[cfg(feature = "serde")]
fn checked_head<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    use crate::text::{Kind, is_token};
    let head: String = serde::Deserialize::deserialize(deserializer)?;
    let joined = head.replacen(" .", ".", 1);
    if is_token(&joined, Kind::Dotted) || is_token(&joined, Kind::Name) {
        return Ok(head);
    }
    Err(serde::de::Error::custom(format!("{head:?} is not an opcode with modifiers")))
}
