//! The tables of `tests/data/isa`: single statements, each with the verdict that ptxas gave it.

pub struct Row {
    /// The family and the instruction, such as `int/add`.
    pub section: &'static str,
    pub version: &'static str,
    pub target: &'static str,
    pub statement: &'static str,
    /// The class of a refusal, or the canonical spelling of a reordering.
    pub note: &'static str,
}

/// The rows of the table of this name, such as `accept`.
pub fn rows(table: &str) -> impl Iterator<Item = Row> + use<> {
    let text = match table {
        "accept" => include_str!("../../../data/isa/accept.tsv"),
        "accept-legacy" => include_str!("../../../data/isa/accept-legacy.tsv"),
        "accept-undocumented" => include_str!("../../../data/isa/accept-undocumented.tsv"),
        "reorder" => include_str!("../../../data/isa/reorder.tsv"),
        "reject" => include_str!("../../../data/isa/reject.tsv"),
        _ => panic!("there is no table {table}"),
    };
    text.lines().skip(1).map(|line| {
        let cells: Vec<&str> = line.split('\t').collect();
        Row {
            section: cells[0],
            version: cells[1],
            target: cells[2],
            statement: cells[3],
            note: cells.get(4).unwrap_or(&""),
        }
    })
}

impl Row {
    /// The statement in a module of its version and target, and its line there.
    pub fn module(&self) -> (String, Option<usize>) {
        let is_needed = |line: &&str| {
            line.rsplit_once("// if ").is_none_or(|(_, word)| self.statement.contains(word))
        };
        let lines: Vec<&str> =
            include_str!("../../../data/isa/prelude.ptx").lines().filter(is_needed).collect();
        let line = lines.iter().position(|line| *line == "{STATEMENT}").map(|index| index + 1);
        let text = lines
            .join("\n")
            .replace("{VERSION}", self.version)
            .replace("{TARGET}", self.target)
            .replace("{STATEMENT}", self.statement);
        (text, line)
    }
}
