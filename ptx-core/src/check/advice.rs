//! Trying the parser's advice on the module. The parser knows no declarations, so to it `mul.wide.s32` looks like a
//! repair for `mul.s32` whatever the registers are.

use crate::diagnostic::{Code, Diagnostic};
use crate::text::{Kind, Lexer, Spanned};

/// Withdraws each fix after which `check` still finds an error in the statement, and each head that is offered and
/// that the operands do not suit. All are tried in one text, which has a statement for each.
pub(super) fn keep_what_works(
    found: &mut [Diagnostic],
    source: &str,
    check: &dyn Fn(&str) -> Vec<Diagnostic>,
) {
    let (mut trial, mut copied, mut tried) = (String::new(), 0, Vec::new());
    for fault in found {
        let (span, replacements) = match (fault.heads(), fault.fix()) {
            (Some((span, heads)), _) => (span, heads),
            (None, Some(fix)) => (fix.span, std::slice::from_ref(&fix.replacement)),
            (None, None) => continue,
        };
        let Some(before) = source.get(copied..span.range().start) else { continue };
        let Some(after) = source.get(span.range().end..) else { continue };
        let operands = if replacements.len() > 1 { through_semicolon(after) } else { Some("") };
        let Some(operands) = operands else { continue };
        trial += before;
        let mut starts = Vec::new();
        for replacement in replacements {
            trial += if starts.is_empty() { "" } else { operands };
            starts.push(trial.len());
            trial += replacement;
        }
        copied = span.range().end;
        tried.push((starts, fault));
    }
    if tried.is_empty() {
        return;
    }
    trial += &source[copied..];
    let errors: Vec<_> = check(&trial).into_iter().filter(Diagnostic::is_error).collect();
    let error_at = |start: usize| {
        let next =
            errors.get(errors.partition_point(|error| error.span().range().start < start))?;
        (!trial[start..next.span().range().start].contains(';')).then(|| next.kind())
    };
    for (starts, fault) in tried {
        if error_at(starts[0]).is_some() {
            fault.withdraw_fix();
        }
        let mut verdicts = starts.into_iter().map(error_at);
        // Any other error is one of its own, which no head would mend.
        fault.retain_heads(&mut |_| {
            !matches!(verdicts.next().flatten(), Some(Code::OperandType | Code::StateSpace))
        });
    }
}

/// The operands of an instruction with its `;`. Those of more than a few lines' length are not copied.
fn through_semicolon(text: &str) -> Option<&str> {
    const MOST_BYTES: usize = 4096;
    let mut near = Lexer::new(text).take_while(|token| token.span().range().end <= MOST_BYTES);
    let end = near.find(|token| token.token == Some(Kind::Semicolon))?;
    Some(&text[..end.span().range().end])
}
