//! What is wrong with the operands of a known head.

use std::collections::BTreeSet;

use super::head::dot_in_name;
use super::phrases::{ranges, rule, syntax, with_syntax};
use super::repair::{Faulty, additions};
use super::successor::is_removed;
use crate::declaration::table::{Holds, Keyword, Shape};
use crate::declaration::{Arg, Punctuation};
use crate::diagnostic::{Code, Diagnostic, clipped, count, one_of};
use crate::isa::Modifier;
use crate::matcher::{Form, Misfit, Place};
use crate::print::Unparse;
use crate::text::{Span, Spanned};
use crate::tree::Operand;

/// The error for an instruction whose head some line takes, but which no form accepts.
#[cold]
pub(crate) fn operands(faulty: &Faulty<'_>, args: &[Arg], span: Span) -> Diagnostic {
    let Faulty { index, head, by_spelling, .. } = *faulty;
    let mut forms = Vec::new();
    for (entry, line, values) in index.matches(head) {
        forms.append(&mut Form::all(entry.declaration, line, &values, &|_, _| true));
    }
    let written = faulty.with_holes.map_or_else(|| head.words.concat(), str::to_owned);
    let found = top_level(args.iter().map(|arg| arg.punctuation));
    let legal = || forms.iter().filter(|form| form.broken.is_none());
    let fitting =
        |form: &&Form| form.args == args.len() && form.misfit(args, by_spelling).is_none();
    // The further a form gets before an operand fails, the nearer it is.
    let progress = |form: &&Form| {
        let failure = form.misfit(args, by_spelling);
        let reached = failure.map(|(place, reason)| (place.position.arg, reason.is_some()));
        (form.args == args.len(), reached)
    };

    let (form, error) =
        if let Some(form) = legal().find(fitting).or_else(|| forms.iter().find(fitting)) {
            (form, broken_rule(form, args, span))
        } else if let Some(form) =
            legal().filter(|form| operand_count(form) == found).rev().max_by_key(progress)
        {
            (form, misfit(form, &written, args, span, by_spelling))
        } else if let Some(form) = legal().min_by_key(|form| operand_count(form).abs_diff(found)) {
            let mut counts: BTreeSet<usize> = legal().map(operand_count).collect();
            let most = count(counts.pop_last().unwrap_or(0), "operand");
            let counts = one_of(counts.iter().map(usize::to_string).chain([most]));
            let message = format!("{written} takes {counts}, found {found}");
            (form, Diagnostic::error(Code::OperandCount, span, message).expecting(counts))
        } else {
            let form = forms.iter().find(|form| operand_count(form) == found).unwrap_or(&forms[0]);
            (form, broken_rule(form, args, span))
        };
    // A head that is itself wrong is no example.
    let is_example = |form: &Form| form.broken.is_none() && !is_removed(form, faulty.platform);
    let example = std::iter::once(form).chain(&forms).find(|form| is_example(form));
    let error = with_syntax(error, example.map(|form| syntax(&written, form.syntax())));
    let mut repairs = faulty.repairs();
    if error.kind() != Code::IllegalCombination {
        if example.is_some() {
            repairs.retain(|repair| faulty.only_regroups(repair.change));
        }
        return faulty.advise(error, &repairs, false);
    }
    // The rule of one line only tells that line from the others. What the head lacks says more.
    let is_of_one_line = form.broken.is_some_and(|rule| rule.line.is_some());
    let error = match additions(&repairs).filter(|_| is_of_one_line) {
        Some(wanted) => {
            Diagnostic::error(Code::IllegalCombination, span, format!("{written} needs {wanted}"))
        }
        None => error,
    };
    faulty.advise(error, &repairs, legal().next().is_none())
}

fn broken_rule(form: &Form, args: &[Arg], span: Span) -> Diagnostic {
    let message = form
        .with_args(args, |fields| Some(rule(&form.name(), form.rule_broken_by(fields)?, fields)));
    Diagnostic::error(Code::IllegalCombination, span, message.unwrap_or_default())
}

/// The number of operands as a reader counts them.
fn top_level(punctuation: impl Iterator<Item = Punctuation>) -> usize {
    Punctuation::starts(punctuation).filter(|starts| *starts).count()
}

fn operand_count(form: &Form) -> usize {
    let starts_arg = |place: &&Place| place.position.element.is_none_or(|(index, _)| index == 0);
    let args = form.places.iter().filter(starts_arg);
    top_level(args.map(|place| place.punctuation))
}

fn misfit(form: &Form, head: &str, args: &[Arg], span: Span, by_spelling: bool) -> Diagnostic {
    let failure = form.misfit(args, by_spelling);
    let Some((place, reason, operand)) =
        failure.and_then(|(place, reason)| Some((place, reason?, place.position.find(args)?)))
    else {
        let arg = args.get(failure.map_or(form.args, |(place, _)| place.position.arg.into()));
        let message = match (arg.map(|arg| arg.punctuation), failure) {
            (Some(Punctuation::Pipe), _) => format!("{head} has no second destination after `|`"),
            (_, Some((place, _))) if place.punctuation == Punctuation::Pipe => {
                format!("{head} needs two destinations joined by `|`")
            }
            _ => format!("these operands of {head} are not grouped as its syntax shows"),
        };
        let span = arg.map_or(span, |arg| arg.operand.span());
        return Diagnostic::error(Code::OperandKind, span, message);
    };
    misplaced(form, head, place, reason, operand)
}

/// The error for an operand that does not fit its place.
pub(crate) fn misplaced(
    form: &Form,
    head: &str,
    place: &Place,
    reason: Misfit,
    operand: &Operand,
) -> Diagnostic {
    let subject = match place.declared(form.declaration) {
        Some(field) => format!("`{}` of {head}", field.label),
        None => format!("this operand of {head}"),
    };
    let text = operand.to_text();
    if let Operand::Component(part) = operand
        && place.piece.selectors.is_empty()
        && part.lane().is_none()
        && !part.register.starts_with('%')
    {
        return dot_in_name(&text, part.span);
    }
    let (spec, found) = (&place.spec, clipped(&text));
    let must_be = |what: &str| format!("must be {what}, found {found}");
    let complaint = match reason {
        Misfit::Kind => must_be(&expected(place)),
        Misfit::FieldType => match place.filter.and_then(|filter| (filter.fault)(operand)) {
            Some(own) => return own,
            None => must_be(place.filter.map_or("", |filter| filter.expected)),
        },
        Misfit::ConstantType => {
            let types = one_of(spec.types.iter().map(Modifier::word));
            format!("has the type {types}, so it {}", must_be(&expected(place)))
        }
        Misfit::Range => must_be(&ranges(spec.ranges)),
        Misfit::Length => {
            let found = match operand {
                Operand::Vector(vector) => vector.elements.len().to_string().into(),
                _ => found,
            };
            let lengths = if spec.lengths.is_empty() { &[2, 4][..] } else { &spec.lengths };
            format!("must be a vector of length {}, found {found}", one_of(lengths))
        }
        Misfit::Special => {
            format!("cannot be the special register {found}; mov it to a register first")
        }
        Misfit::Selector if place.piece.selectors.is_empty() => {
            format!("takes no selector other than a vector's .x, .y, .z or .w, found {found}")
        }
        Misfit::Selector => {
            let selectors = place.piece.selectors.iter().map(|selector| format!(".{selector}"));
            format!("takes the selector {}, found {found}", one_of(selectors))
        }
        Misfit::Unified => "cannot be .unified".to_owned(),
        Misfit::Absolute => {
            "needs a register or a variable; only .local has constant addresses".to_owned()
        }
    };
    let code = match reason {
        Misfit::Range => Code::OperandRange,
        Misfit::Length => Code::VectorLength,
        _ => Code::OperandKind,
    };
    let error = Diagnostic::error(code, operand.span(), format!("{subject} {complaint}"));
    let error = error.with_quote(&clipped(&text));
    match reason {
        Misfit::Kind | Misfit::ConstantType => error.expecting(expected(place)),
        Misfit::Range => error.expecting(ranges(spec.ranges)),
        _ => error,
    }
}

/// What a place holds, with its article.
fn expected(place: &Place) -> String {
    let spec = &place.spec;
    let integer = spec.types.is_empty() || spec.types.iter().any(|ty| spec.takes_integer(*ty));
    let float =
        spec.types.iter().any(|ty| spec.takes_float(*ty, true) && spec.takes_float(*ty, false));
    let text = match (place.piece.holds, place.piece.shape) {
        (Holds::Sink, _) => "the sink _",
        (Holds::Integer(value), _) => return value.to_string(),
        (_, Shape::Address) => "an address in brackets",
        (_, Shape::List) if spec.is_destination() => {
            "a list of registers or parameters in parentheses"
        }
        (_, Shape::List) => "a list in parentheses",
        _ if spec.has(Keyword::Label) => "a label",
        _ if spec.is_reference() => "a name",
        _ if spec.has(Keyword::Const) => "a constant",
        _ if spec.lengths.iter().any(|length| *length > 1) => "a vector of registers",
        _ if spec.is_destination() || spec.has(Keyword::Reg) || !(integer || float) => "a register",
        _ if integer && float => "a register or a constant",
        _ if integer => "a register or an integer",
        _ => "a register or a float such as 1.0",
    };
    text.to_owned()
}
