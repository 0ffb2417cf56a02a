//! Our verdict and ptxas's on the same statements, in the same module.

use std::collections::BTreeMap;
use std::fmt;

use ptx_instructions::{Instruction, parse_recovering};
use regex_lite::Regex;
use support::{in_parallel, ptxas};

use crate::setting::Setting;

#[derive(Clone)]
pub struct Case {
    /// The struct that the statement was generated from.
    pub owner: &'static str,
    pub text: String,
}

impl Setting {
    /// A setting under which the statement passes its gates, so that its near misses fail for their own faults.
    pub fn home_of(text: &str) -> Self {
        let homes = [
            (95, "sm_107a"),
            (95, "sm_100a"),
            (95, "sm_90a"),
            (95, "sm_120a"),
            (95, "sm_103a"),
            (63, "sm_75"),
            (60, "sm_70"),
            (30, "sm_20"),
        ];
        let homes = homes.map(|(version, target)| Self::new(version, target));
        let passes = |home: &Self| {
            [*home, home.in_mode(true)].iter().any(|home| home.ours(&[text])[0].is_none())
        };
        homes.into_iter().find(passes).unwrap_or(homes[0])
    }

    /// Our first error for each statement.
    pub fn ours(self, statements: &[&str]) -> Vec<Option<String>> {
        let read =
            |text: &&str| text.parse::<Instruction>().err().map(|error| error.message().to_owned());
        let mut verdicts: Vec<Option<String>> = statements.iter().map(read).collect();
        let readable: Vec<&str> = statements
            .iter()
            .zip(&verdicts)
            .map(|(text, error)| if error.is_none() { *text } else { "" })
            .collect();
        let (text, first) = self.module(&readable);
        let faults = parse_recovering(&text).check(&text);
        for fault in faults.iter().filter(|fault| fault.is_error()) {
            let index = fault.line().unwrap().checked_sub(first);
            let index = index
                .filter(|index| *index < statements.len())
                .unwrap_or_else(|| panic!("{self}: an error outside the statements: {fault}"));
            if verdicts[index].is_some() {
                continue;
            }
            // What does not combine may be two statements of the batch, such as those with different
            // CTA groups. ptxas looks for that only when it generates code.
            verdicts[index] = if fault.code() == "illegal-combination" && statements.len() > 1 {
                self.ours(&[statements[index]]).remove(0)
            } else {
                Some(fault.message().to_owned())
            };
        }
        verdicts
    }

    /// ptxas's complaints as (line, message), and whether it succeeded.
    fn assemble(self, text: &str) -> (Vec<(usize, String)>, bool) {
        let run = ptxas("13.5", &format!("-w -O0 -arch {}", self.arch()), text);
        let complaint = |line: &str| {
            let (place, message) =
                line.split_once(" : ").filter(|(_, message)| !message.starts_with("Advisory"))?;
            // Lines of another text are those of a routine by which ptxas emulates an instruction.
            let number = place
                .split_once("m.ptx, line ")
                .and_then(|(_, rest)| rest.split(';').next()?.parse().ok());
            Some((number.unwrap_or(0), message.to_owned()))
        };
        (run.log.lines().filter_map(complaint).collect(), run.cubin.is_some())
    }

    /// The first error of ptxas's front end for each statement.
    fn theirs(self, statements: &[&str]) -> Vec<Option<String>> {
        // A last statement that is always wrong stops ptxas before it generates code, and shows that it read on.
        let (text, first) = self.module(&[statements, &["mov.b32 %r1, undeclared;"]].concat());
        let mut verdicts = vec![None; statements.len() + 1];
        for (line, message) in self.assemble(&text).0 {
            assert!(line == 0 || line >= first, "{self}: ptxas refuses line {line}: {message}");
            if let Some(verdict) = line.checked_sub(first).and_then(|index| verdicts.get_mut(index))
            {
                verdict.get_or_insert(message);
            }
        }
        if verdicts.pop().flatten().is_none() {
            // It gave up early: at its last complaint, or else somewhere that halving will find.
            let read = verdicts.iter().rposition(Option::is_some).map(|last| last + 1);
            let split = read.unwrap_or(statements.len() / 2);
            verdicts.truncate(split);
            match (read, statements) {
                (None, [_]) => return vec![Some(CRASH.to_owned())],
                (None, _) => verdicts = self.theirs(&statements[..split]),
                _ => {}
            }
            if split < statements.len() {
                verdicts.extend(self.theirs(&statements[split..]));
            }
        }
        verdicts
    }

    /// ptxas's verdict when it compiles the statement alone, to the end.
    fn compiled(self, statement: &str) -> Option<String> {
        let (complaints, success) = self.assemble(&self.module(&[statement]).0);
        (!success)
            .then(|| complaints.into_iter().next().map_or(CRASH.to_owned(), |(_, message)| message))
    }
}

const CRASH: &str = "ptxas crashes";

pub struct Disagreement {
    /// `None` for a whole module.
    pub setting: Option<Setting>,
    pub owner: &'static str,
    pub text: String,
    pub we_refuse: bool,
    /// From the side that refuses.
    pub message: String,
}

impl Disagreement {
    /// Whether the verdicts still differ when ptxas compiles the statement alone, to the end.
    pub fn stands_alone(&self) -> bool {
        self.setting.is_none_or(|setting| {
            setting.compiled(&self.text).is_some() != setting.ours(&[&self.text])[0].is_some()
        })
    }

    /// The same for disagreements that likely have one cause.
    pub fn kind(&self) -> String {
        thread_local!(static DETAIL: Regex = Regex::new(r"\b[a-z]\w*(\.[\w:]+)+|found .*|%\w+|(targets|declares|target) .*").unwrap());
        let side = if self.we_refuse { "only we refuse" } else { "only ptxas refuses" };
        format!(
            "{}: {side}: {}",
            self.owner,
            DETAIL.with(|detail| detail.replace_all(&self.message, "_").into_owned())
        )
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(setting) = self.setting else { return f.write_str(&self.text) };
        let middle = self.text.len().min(130)..self.text.len().saturating_sub(60);
        let mut text = self.text.clone();
        if !middle.is_empty() {
            text.replace_range(middle, " ... ");
        }
        write!(f, "[{setting}] {text}")
    }
}

pub fn compare(batches: &BTreeMap<Setting, Vec<Case>>) -> Vec<Disagreement> {
    let work = batches
        .iter()
        .flat_map(|(setting, cases)| cases.chunks(1500).map(|cases| (*setting, cases)));
    let found =
        in_parallel(&Vec::from_iter(work), |(setting, cases)| compare_batch(*setting, cases));
    found.into_iter().flatten().collect()
}

pub fn compare_batch(setting: Setting, cases: &[Case]) -> Vec<Disagreement> {
    let texts: Vec<&str> = cases.iter().map(|case| case.text.as_str()).collect();
    let verdicts = cases.iter().zip(setting.ours(&texts)).zip(setting.theirs(&texts));
    let differing = verdicts.filter_map(|((case, ours), theirs)| {
        let (we_refuse, message) = (ours.is_some(), ours.xor(theirs)?);
        Some(Disagreement {
            setting: Some(setting),
            owner: case.owner,
            text: case.text.clone(),
            we_refuse,
            message,
        })
    });
    differing.collect()
}
