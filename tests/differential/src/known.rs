//! The deliberate differences from ptxas, read from `known/*.tsv`.
//!
//! A row has the reason, which `docs/isa.md` explains; who refuses (`we` or `ptxas`); the most verdicts that
//! it may excuse in one test; a regex for the statement; a regex for the message of the side that refuses;
//! and a setting and a statement that show it, or `module` and a whole module.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

use crate::oracle::Disagreement;
use crate::setting::Setting;

pub struct Known {
    pub reason: String,
    we_refuse: bool,
    pub most: usize,
    statement: Regex,
    message: Regex,
    pub setting: Option<Setting>,
    pub example: String,
}

impl Known {
    pub fn covers(&self, disagreement: &Disagreement) -> bool {
        self.we_refuse == disagreement.we_refuse
            && (self.setting.is_some() || disagreement.setting.is_none())
            && (disagreement.setting.is_none_or(Setting::is_unified)
                || !self.reason.ends_with("unified-mode"))
            && self.message.is_match(&disagreement.message)
            && self.statement.is_match(&disagreement.text)
    }
}

pub fn load() -> Vec<Known> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("known");
    let mut files: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let text: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let rows = text.lines().filter(|row| !row.is_empty() && !row.starts_with('#'));
    let known: Vec<Known> = rows
        .map(|row| match row.split('\t').collect::<Vec<_>>()[..] {
            [reason, side @ ("we" | "ptxas"), most, statement, message, setting, example] => {
                Known {
                    setting: (setting != "module").then(|| Setting::parse(setting)),
                    example: example.to_owned(),
                    reason: reason.to_owned(),
                    we_refuse: side == "we",
                    most: most.parse().unwrap(),
                    statement: Regex::new(statement).unwrap(),
                    message: Regex::new(message).unwrap(),
                }
            }
            _ => panic!("malformed row: {row}"),
        })
        .collect();
    assert!(!known.is_empty());
    for row in &known {
        assert!(!row.message.is_match("any other fault"), "{} names no message", row.reason);
    }
    known
}
