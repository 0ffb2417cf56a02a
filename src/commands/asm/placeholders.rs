//! The `%0` of nvcc and cuda-oxide.

use std::collections::HashMap;

use ptx_instructions::{Code, Diagnostic, Span};

use super::statement::{Dialect, Statement};
use super::text::literal::{Letter, place, text};

/// Where the run of letters that starts at `from` ends.
pub fn run_end(letters: &[Letter], from: usize, test: impl Fn(char) -> bool) -> usize {
    from + letters.iter().skip(from).take_while(|letter| test(letter.value)).count()
}

/// Adds a template to a statement that has its operands. `names` has the number of each `[name]`.
pub fn expand_percents(
    statement: &mut Statement,
    mut rest: &[Letter],
    names: &HashMap<String, usize>,
) {
    while let Some(first) = rest.first() {
        if first.value == '%' {
            rest = &rest[percent(statement, rest, names)..];
        } else {
            statement.push_letter(first);
            rest = &rest[1..];
        }
    }
}

/// Adds what the `%` at the start stands for, and gives its length.
fn percent(statement: &mut Statement, rest: &[Letter], names: &HashMap<String, usize>) -> usize {
    let value = |at: usize| rest.get(at).map_or('\0', |letter| letter.value);
    let is_in_name = |c: char| c.is_alphanumeric() || "_$".contains(c);
    let is_cpp = statement.dialect == Dialect::Cpp;
    match value(1) {
        '0'..='9' => {
            let written = &rest[..run_end(rest, 1, |c| c.is_ascii_digit())];
            statement.push_operand(text(&written[1..]).parse().ok(), written);
            written.len()
        }
        '[' if is_cpp => {
            let end = run_end(rest, 2, is_in_name);
            let written = &rest[..rest.len().min(end + 1)];
            statement.push_operand(names.get(&text(&rest[2..end])).copied(), written);
            written.len()
        }
        '=' if is_cpp => {
            statement.push_unique(&rest[..2]);
            2
        }
        escaped @ ('%' | '{' | '|' | '}') if is_cpp || escaped == '%' => {
            statement.push_escaped(escaped, &rest[..2]);
            2
        }
        next => {
            // nvcc takes `%laneid` as it stands, but `%r1` as operand 1 with a modifier.
            let is_modifier = next.is_ascii_alphabetic() && value(2).is_ascii_digit();
            if !is_cpp || is_modifier || !is_in_name(next) {
                let written = &rest[..run_end(rest, 1, is_in_name)];
                statement.faults.push(unescaped(written, is_cpp && is_modifier));
            }
            statement.push_letter(&rest[0]);
            1
        }
    }
}

fn unescaped(written: &[Letter], is_modifier: bool) -> Diagnostic {
    let shown = text(written);
    let message = match is_modifier {
        true => format!("nvcc takes {shown} for an operand with a modifier, which PTX has none of"),
        false => format!("{shown} is no operand"),
    };
    let fault = Diagnostic::error(Code::AsmOperand, Span::new(place(written)), message);
    let fault = fault.with_help(format!("a % of PTX is written twice here, as in %{shown}"));
    // `%r1` may as well be a slip for `%1`.
    match &written[0].place {
        percent if percent.len() == 1 && !is_modifier => {
            fault.with_fix(Span::new(percent.clone()), "%%")
        }
        _ => fault,
    }
}
