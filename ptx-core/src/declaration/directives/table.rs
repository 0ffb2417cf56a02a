//! The table of a directive.

use crate::declaration::table::Gate;
use crate::diagnostic::{Code, Diagnostic, Result, one_of};
use crate::text::Span;
use crate::tree::{DirectiveValue, VendorDirective};

pub struct DirectiveTable {
    pub word: &'static str,
    /// What follows the word, with the names of its fields.
    pub values: &'static str,
    pub notation: &'static str,
    pub places: &'static [Standing],
    pub gates: &'static [Gate],
    /// Whether each value is read as tokens.
    pub has_own_syntax: bool,
    /// Whether the values suit the fields. If they are tokens, it gives them with their keywords told from their names.
    pub judge: fn(&VendorDirective) -> Result<Vec<DirectiveValue>>,
}

/// Where a directive stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Module,
    Kernel,
    Func,
    Body,
    /// In a body, after a label.
    Labelled,
    /// After the parameters of a kernel or a function. The parser knows which.
    Signature,
    /// Within a declaration or another directive.
    Declaration,
}

impl DirectiveTable {
    /// The directive as it is written.
    pub(crate) fn line(&self) -> String {
        let label = if self.places.contains(&Standing::Labelled) { "label: " } else { "" };
        let blank = if matches!(self.values, "" | ";") { "" } else { " " };
        format!("{label}{}{blank}{}", self.word, self.values)
    }

    pub(crate) fn allows(&self, place: Standing, span: Span) -> Result<()> {
        if self.places.contains(&place) { Ok(()) } else { Err(self.misplaced(span)) }
    }

    pub(crate) fn misplaced(&self, span: Span) -> Diagnostic {
        let places = one_of(self.places.iter().map(|place| match place {
            Standing::Module => "at the top level of a module",
            Standing::Kernel => "between a kernel's parameters and its body",
            Standing::Func => "between the parameters of a .func and its body",
            Standing::Body => "in the body of a function",
            Standing::Labelled => "in the body of a function, after a label",
            Standing::Signature => "between a function's parameters and its body",
            Standing::Declaration => "within a declaration",
        }));
        Diagnostic::error(Code::Misplaced, span, format!("`{}` can only stand {places}", self.word))
    }
}
