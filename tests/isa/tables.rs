//! The statements of `tests/data/isa`, each with the verdict that ptxas gave it.

use ptx_instructions::{Diagnostic, Instruction, Statements, parse};

struct Row {
    version: &'static str,
    target: &'static str,
    statement: &'static str,
    /// The class of a refusal, or the canonical spelling of a reordering.
    note: &'static str,
}

fn rows(table: &'static str) -> impl Iterator<Item = Row> {
    table.lines().skip(1).map(|line| {
        let cells: Vec<&str> = line.split('\t').collect();
        Row {
            version: cells[1],
            target: cells[2],
            statement: cells[3],
            note: cells.get(4).unwrap_or(&""),
        }
    })
}

impl Row {
    fn read(&self) -> Result<Statements<Instruction>, Diagnostic> {
        self.statement.parse()
    }

    /// The statement in a module of its version and target, and its line there.
    fn module(&self) -> (String, Option<usize>) {
        let is_needed = |line: &&str| {
            line.rsplit_once("// if ").is_none_or(|(_, word)| self.statement.contains(word))
        };
        let lines: Vec<&str> =
            include_str!("../data/isa/prelude.ptx").lines().filter(is_needed).collect();
        let line = lines.iter().position(|line| *line == "{STATEMENT}").map(|index| index + 1);
        let text = lines
            .join("\n")
            .replace("{VERSION}", self.version)
            .replace("{TARGET}", self.target)
            .replace("{STATEMENT}", self.statement);
        (text, line)
    }

    /// The first error of the full check, and whether it is on the statement's line.
    fn checked(&self) -> Option<(String, bool)> {
        let (text, line) = self.module();
        let mut faults = parse(&text).map_or_else(|error| vec![error], |module| module.check());
        Diagnostic::locate(&mut faults, &text);
        faults
            .into_iter()
            .find(Diagnostic::is_error)
            .map(|error| (error.to_string(), error.line() == line))
    }

    /// Printing may reorder modifiers and respell numbers, but keeps the tree and every word.
    fn round_trip_fault(&self) -> Option<String> {
        let words = |text: &str| {
            let words = text.split(|c: char| !c.is_alphanumeric() && !"%_:".contains(c));
            let mut words: Vec<String> = words
                .filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
                .map(str::to_owned)
                .collect();
            words.sort();
            words
        };
        let tree = match self.read() {
            Ok(tree) => tree,
            Err(error) => return Some(error.to_string()),
        };
        let printed = tree.to_string();
        (words(&printed) != words(self.statement) || printed.parse().ok() != Some(tree))
            .then_some(printed)
    }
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

const ACCEPT: &str = include_str!("../data/isa/accept.tsv");
const REJECT: &str = include_str!("../data/isa/reject.tsv");

#[test]
fn accepted_statements_round_trip() {
    let legacy = include_str!("../data/isa/accept-legacy.tsv");
    all_pass(rows(ACCEPT).chain(rows(legacy)), 11_798, Row::round_trip_fault);
}

#[test]
fn accepted_statements_pass_the_check() {
    all_pass(rows(ACCEPT), 11_749, |row| row.checked().map(|(error, _)| error));
}

#[test]
fn reordered_modifiers_give_the_same_tree() {
    all_pass(rows(include_str!("../data/isa/reorder.tsv")), 846, |row| match row.read() {
        Ok(tree) => {
            (row.note.parse().ok() != Some(tree)).then(|| format!("differs from {}", row.note))
        }
        Err(error) => Some(error.to_string()),
    });
}

#[test]
fn malformed_statements_are_refused() {
    let malformed = rows(REJECT).filter(|row| row.note == "form");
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
    all_pass(rows(REJECT).filter(|row| row.note != "form"), 389 + 298, |row| match row.checked() {
        Some((error, is_on_line)) => (!is_on_line).then_some(error),
        None => Some("accepted".to_owned()),
    });
}

#[test]
fn undocumented_statements_are_read_faithfully_or_refused() {
    all_pass(rows(include_str!("../data/isa/accept-undocumented.tsv")), 464, |row| {
        let must_read = row.note == "register-plus-offset";
        row.round_trip_fault().filter(|_| must_read || row.read().is_ok())
    });
}
