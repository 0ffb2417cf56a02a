//! Trying out the repairs that the parser offers. It knows no declarations, so `add.sat.u64` on 32-bit
//! registers looks to it as if `.sat` were the fault.

use crate::diagnostic::Diagnostic;
use crate::text::Spanned;

/// Withdraws each fix after which `check` still finds an error in the statement.
pub(super) fn keep_working_fixes(
    found: &mut [Diagnostic],
    source: &str,
    check: &dyn Fn(&str) -> Vec<Diagnostic>,
) {
    let (mut fixed, mut copied, mut tried) = (String::new(), 0, Vec::new());
    for fault in found {
        let Some(fix) = fault.fix() else { continue };
        let Some(before) = source.get(copied..fix.span.range().start) else { continue };
        fixed += before;
        let start = fixed.len();
        fixed += &fix.replacement;
        copied = fix.span.range().end;
        tried.push((start, fault));
    }
    let Some(rest) = source.get(copied..).filter(|_| !tried.is_empty()) else { return };
    fixed += rest;
    let errors = check(&fixed).into_iter().filter(Diagnostic::is_error);
    let errors: Vec<_> = errors.map(|error| error.span().range().start).collect();
    for (start, fault) in tried {
        let next = errors.get(errors.partition_point(|error| *error < start));
        if next.is_some_and(|error| !fixed[start..*error].contains(';')) {
            fault.withdraw_fix();
        }
    }
}
