//! The statements of `tests/data/isa`, each with the verdict that ptxas gave it.

use ptx_instructions::{Diagnostic, Instruction, Statements, parse};
use support::{Row, rows};

fn read(row: &Row) -> Result<Statements<Instruction>, Diagnostic> {
    row.statement.parse()
}

/// The first error of the full check, and whether it is on the statement's line.
fn checked(row: &Row) -> Option<(String, bool)> {
    let (text, line) = row.module();
    let mut faults = parse(&text).map_or_else(|error| vec![error], |module| module.check());
    Diagnostic::locate(&mut faults, &text);
    faults
        .into_iter()
        .find(Diagnostic::is_error)
        .map(|error| (error.to_string(), error.line() == line))
}

/// Printing may reorder modifiers and respell numbers, but keeps the tree and every word.
fn round_trip_fault(row: &Row) -> Option<String> {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"%_:".contains(c));
        let mut words: Vec<String> = words
            .filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
            .map(str::to_owned)
            .collect();
        words.sort();
        words
    };
    let tree = match read(row) {
        Ok(tree) => tree,
        Err(error) => return Some(error.to_string()),
    };
    let printed = tree.to_string();
    (words(&printed) != words(row.statement) || printed.parse().ok() != Some(tree))
        .then_some(printed)
}
/// The count is stated so that a table cannot shrink unseen.
#[track_caller]
fn all_pass(rows: impl Iterator<Item = Row>, count: usize, fault: impl Fn(&Row) -> Option<String>) {
    let rows: Vec<Row> = rows.collect();
    assert_eq!(rows.len(), count);
    let faults: Vec<String> =
        rows.iter().filter_map(|row| Some(format!("{}  {}", row.statement, fault(row)?))).collect();
    assert!(
        faults.is_empty(),
        "{} of {count} fail:\n{}",
        faults.len(),
        faults[..faults.len().min(20)].join("\n")
    );
}

#[test]
fn accepted_statements_round_trip() {
    all_pass(rows("accept").chain(rows("accept-legacy")), 11_798, round_trip_fault);
}

#[test]
fn accepted_statements_pass_the_check() {
    all_pass(rows("accept"), 11_749, |row| checked(row).map(|(error, _)| error));
}

#[test]
fn reordered_modifiers_give_the_same_tree() {
    all_pass(rows("reorder"), 846, |row| match read(row) {
        Ok(tree) => {
            (row.note.parse().ok() != Some(tree)).then(|| format!("differs from {}", row.note))
        }
        Err(error) => Some(error.to_string()),
    });
}

#[test]
fn malformed_statements_are_refused() {
    let malformed = rows("reject").filter(|row| row.note == "form");
    all_pass(malformed, 2_050, |row| {
        let (text, line) = row.module();
        match parse(&text) {
            Ok(_) => Some("accepted".to_owned()),
            Err(error) => (error.line() != line).then(|| error.to_string()),
        }
    });
}

#[test]
fn gates_and_operand_types_fail_on_their_line() {
    all_pass(rows("reject").filter(|row| row.note != "form"), 389 + 298, |row| {
        match checked(row) {
            Some((error, is_on_line)) => (!is_on_line).then_some(error),
            None => Some("accepted".to_owned()),
        }
    });
}

#[test]
fn undocumented_statements_are_read_faithfully_or_refused() {
    let (taken, refused): (Vec<Row>, Vec<Row>) =
        rows("accept-undocumented").partition(|row| read(row).is_ok());
    all_pass(taken.into_iter(), 60, round_trip_fault);
    all_pass(refused.into_iter(), 404, |row| {
        (row.note == "register-plus-offset").then(|| "refused".to_owned())
    });
}
