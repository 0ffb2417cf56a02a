//! The refusals that need no search for the nearest line.

use super::repair::Faulty;
use crate::declaration::set::Index;
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::isa::gate::GateOption;
use crate::matcher::Form;
use crate::matcher::head::HeadWords;
use crate::text::Span;

/// Says only that no form fits, which costs no search for the nearest.
#[cold]
pub(crate) fn briefly(index: &Index, head: &HeadWords<'_>, span: Span) -> Diagnostic {
    let opcode = clipped(head.words[0]);
    if index.lines(head.words[0]).next().is_none() {
        let message = format!("unknown instruction {opcode}");
        return Diagnostic::error(Code::UnknownOpcode, span, message);
    }
    let message = format!("no form of {opcode} has these modifiers and operands");
    Diagnostic::error(Code::IllegalCombination, span, message)
}

/// The error for a form that only versions before the module's have.
#[cold]
pub(crate) fn removed(faulty: &Faulty<'_>, form: &Form, span: Span) -> Diagnostic {
    let until = GateOption { version: form.until, targets: &[] };
    let error = faulty.platform.removal(&until, &form.head(), span);
    faulty.advise(error, &faulty.repairs(), true)
}

/// The error for a name such as `table.1`, which compilers of other languages let slip.
pub(crate) fn dot_in_name(name: &str, span: Span) -> Diagnostic {
    let message = format!("a name cannot hold a dot, as `{}` does", clipped(name));
    let error = Diagnostic::error(Code::Syntax, span, message);
    error.with_help(format!("write {} wherever it stands", clipped(&name.replace('.', "_$_"))))
}
