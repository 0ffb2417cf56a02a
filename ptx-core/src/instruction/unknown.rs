//! Instructions that no declaration knows.

use std::fmt;

use crate::declaration::set::Contents;
use crate::declaration::{Arg, Match, Member, Node, NodeMut, Set};
use crate::print::print_instruction;
use crate::{Operand, Printer, Span, Spanned, Unparse};

/// An instruction whose opcode or modifiers no declaration of the set has.
///
/// No set has it unless you add it. A known head with wrong operands is still an error.
///
/// ```
/// use ptx_core::{Unknown, ptx};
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
/// # Ok::<(), ptx_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Unknown {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "checked_head"))]
    head: String,
    #[cfg_attr(feature = "serde", serde(rename = "operands"))]
    pub(crate) args: Vec<Arg>,
    span: Span,
}

impl Unknown {
    pub(super) fn new(head: &str, args: Vec<Arg>) -> Self {
        Self { head: head.to_owned(), args, span: Span::default() }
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

impl Member for Unknown {
    fn __set() -> &'static Set {
        static SET: Set = Set::new(Contents::Unknown);
        &SET
    }

    fn __build(_: &[u16], found: &mut Match<'_>) -> Self {
        let args = found
            .args
            .iter_mut()
            .map(|arg| Arg { operand: arg.take(), punctuation: arg.punctuation });
        Self { head: found.head.to_owned(), args: args.collect(), span: found.span }
    }

    fn __node(&self) -> Node<'_> {
        Node::Unknown(self)
    }

    fn __node_mut(&mut self) -> NodeMut<'_> {
        NodeMut::Unknown(self)
    }
}

impl Unparse for Unknown {
    fn unparse(&self, out: &mut Printer) {
        print_instruction(self, out);
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_text())
    }
}

#[cfg(feature = "serde")]
fn checked_head<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    use crate::lexer::{Kind, is_token};
    let head: String = serde::Deserialize::deserialize(deserializer)?;
    let joined = head.replacen(" .", ".", 1);
    if is_token(&joined, Kind::Dotted) || is_token(&joined, Kind::Name) {
        return Ok(head);
    }
    Err(serde::de::Error::custom(format!("{head:?} is not an opcode with modifiers")))
}
