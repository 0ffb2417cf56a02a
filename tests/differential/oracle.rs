//! Our verdict and ptxas's on the same statements, in the same module.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs, thread};

use ptx_instructions::{Instruction, Modifier, Type, parse_recovering};
use regex_lite::Regex;

use crate::known::Known;
use crate::operands::REGISTERS;

/// Each target, with the first version that has it.
const TARGETS: [(&str, u32); 36] = [
    ("sm_20", 23),
    ("sm_30", 30),
    ("sm_32", 40),
    ("sm_35", 31),
    ("sm_50", 40),
    ("sm_52", 41),
    ("sm_53", 42),
    ("sm_60", 50),
    ("sm_61", 50),
    ("sm_70", 60),
    ("sm_72", 61),
    ("sm_75", 63),
    ("sm_80", 70),
    ("sm_86", 71),
    ("sm_87", 74),
    ("sm_89", 78),
    ("sm_90", 78),
    ("sm_90a", 80),
    ("sm_100", 86),
    ("sm_100f", 88),
    ("sm_100a", 86),
    ("sm_103", 88),
    ("sm_103f", 88),
    ("sm_103a", 88),
    ("sm_107", 94),
    ("sm_107f", 94),
    ("sm_107a", 94),
    ("sm_110", 90),
    ("sm_110f", 90),
    ("sm_110a", 90),
    ("sm_120", 87),
    ("sm_120f", 88),
    ("sm_120a", 87),
    ("sm_121", 88),
    ("sm_121f", 88),
    ("sm_121a", 88),
];

/// Versions are written without the dot.
const VERSIONS: [u32; 39] = [
    23, 30, 31, 32, 40, 41, 42, 43, 50, 60, 61, 62, 63, 64, 65, 70, 71, 72, 73, 74, 75, 76, 77, 78,
    80, 81, 82, 83, 84, 85, 86, 87, 88, 90, 91, 92, 93, 94, 95,
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Setting {
    version: u32,
    target: &'static str,
}

pub struct Case {
    /// The struct that the statement was generated from.
    pub owner: &'static str,
    pub text: String,
}

impl Setting {
    /// Every target at the newest version, and every version with the most capable targets that it has.
    pub fn grid() -> Vec<Self> {
        let mut grid: Vec<Self> =
            TARGETS.iter().map(|(target, _)| Self { version: 95, target }).collect();
        for version in VERSIONS.into_iter().filter(|version| *version < 95) {
            let known =
                TARGETS.iter().filter(|(_, since)| *since <= version).map(|(target, _)| *target);
            let mut targets: Vec<&str> = known
                .clone()
                .filter(|target| {
                    ["sm_89", "sm_90a", "sm_100a", "sm_107a", "sm_120a"].contains(target)
                })
                .collect();
            targets.extend(known.clone().next_back().filter(|_| version < 80));
            grid.extend(targets.into_iter().map(|target| Self { version, target }));
        }
        grid
    }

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
        let homes = homes.map(|(version, target)| Self { version, target });
        homes.into_iter().find(|home| home.ours(&[text])[0].is_none()).unwrap_or(homes[0])
    }

    fn sm(self) -> u32 {
        self.target[3..].trim_end_matches(['a', 'f']).parse().unwrap()
    }

    /// A module with a statement on each line, and the line of the first.
    fn module(self, statements: &[&str]) -> (String, usize) {
        let Self { version, target } = self;
        let mut text = format!(
            ".version {}.{}\n.target {target}\n.address_size 64\n",
            version / 10,
            version % 10
        );
        text += ".global .align 128 .b8 gvar[1024]; .const .align 128 .b8 cvar[1024]; .shared .align 128 .b8 svar[1024];
            .global .texref tex0; .global .surfref surf0;
            .func fn0() { ret; } .func fn1(.reg .b32 a) { ret; }
            .func (.reg .b32 r) fn2(.reg .b32 a, .reg .b32 b) { add.u32 r, a, b; ret; }\n";
        if version >= 95
            && ["sm_107f", "sm_107a"].contains(&target)
            && statements.iter().any(|text| text.contains("event_label"))
        {
            text += ".metadata_section { .metadata_domain 1 .metadata 1 { \"event\", .b32 0, .metadata_label \"event_label\" } }\n";
        }
        text += ".visible .entry test(.param .align 16 .b8 kparam[128]) .maxnreg 128 {
            .reg .v2 .b32 %v2; .reg .v4 .b32 %v4; .local .align 32 .b8 lvar[256]; .param .align 32 .b8 arg0[64];
            flist: .calltargets fn0; proto0: .callprototype _ ();
            proto2: .callprototype (.reg .b32 _) _ (.reg .b32 _, .reg .b32 _);\n";
        if version >= 60 && self.sm() >= 30 {
            text += "tlist: .branchtargets L0; ";
        }
        for (prefix, ty) in REGISTERS {
            if (ty != Type::B128 || (version >= 83 && self.sm() >= 70))
                && (ty != Type::F16x2 || (version >= 42 && self.sm() >= 53))
            {
                write!(text, ".reg {} {prefix}<260>; ", ty.word()).unwrap();
            }
        }
        text += "\n";
        let first = text.lines().count() + 1;
        (text + &statements.join("\n") + "\nL0: ret; }\n", first)
    }

    /// Our first error for each statement.
    fn ours(self, statements: &[&str]) -> Vec<Option<String>> {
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
            let verdict =
                fault.line().unwrap().checked_sub(first).and_then(|index| verdicts.get_mut(index));
            verdict
                .unwrap_or_else(|| panic!("{self}: an error outside the statements: {fault}"))
                .get_or_insert(fault.message().to_owned());
        }
        verdicts
    }

    /// ptxas's complaints as (line, message), and whether it succeeded.
    fn assemble(self, text: &str) -> (Vec<(usize, String)>, bool) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("m.ptx"), text).unwrap();
        let arch = if self.sm() < 75 { "sm_75" } else { self.target };
        let ptxas = env::var("PTXAS").expect("set PTXAS to the path of ptxas 13.5");
        let run = Command::new(ptxas)
            .args(["-w", "-O0", "-arch", arch, "m.ptx", "-o", "m.cubin"])
            .current_dir(&folder)
            .output()
            .unwrap();
        let complaint = |line: &str| {
            let (place, message) =
                line.split_once(" : ").filter(|(_, message)| !message.starts_with("Advisory"))?;
            let number = place
                .split_once("line ")
                .and_then(|(_, rest)| rest.split(';').next()?.parse().ok());
            Some((number.unwrap_or(0), message.to_owned()))
        };
        (
            String::from_utf8_lossy(&run.stderr).lines().filter_map(complaint).collect(),
            run.status.success(),
        )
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

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{} {}", self.version / 10, self.version % 10, self.target)
    }
}

pub struct Disagreement {
    setting: Setting,
    owner: &'static str,
    pub text: String,
    pub we_refuse: bool,
    /// From the side that refuses.
    pub message: String,
}

impl Disagreement {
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
        let middle = self.text.len().min(130)..self.text.len().saturating_sub(60);
        let mut text = self.text.clone();
        if !middle.is_empty() {
            text.replace_range(middle, " ... ");
        }
        write!(f, "[{}] {text}", self.setting)
    }
}

#[derive(Default)]
pub struct Outcome {
    pub known: BTreeMap<String, usize>,
    pub unknown: Vec<Disagreement>,
    /// For each kind, how often compiling to the end has confirmed it.
    confirmed: BTreeMap<String, usize>,
}

pub fn compare(batches: &BTreeMap<Setting, Vec<Case>>, known: &[Known]) -> Outcome {
    let work = Mutex::new(
        batches
            .iter()
            .flat_map(|(setting, cases)| cases.chunks(1500).map(|cases| (*setting, cases))),
    );
    let outcome = Mutex::new(Outcome::default());
    let next = || work.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some((setting, cases)) = next() {
                    compare_batch(setting, cases, known, &outcome);
                }
            });
        }
    });
    outcome.into_inner().unwrap()
}

fn compare_batch(setting: Setting, cases: &[Case], known: &[Known], outcome: &Mutex<Outcome>) {
    let texts: Vec<&str> = cases.iter().map(|case| case.text.as_str()).collect();
    for ((case, ours), theirs) in cases.iter().zip(setting.ours(&texts)).zip(setting.theirs(&texts))
    {
        let we_refuse = ours.is_some();
        let Some(message) = ours.xor(theirs) else { continue };
        let disagreement = Disagreement {
            setting,
            owner: case.owner,
            text: case.text.clone(),
            we_refuse,
            message,
        };
        if let Some(known) = known.iter().find(|known| known.covers(&disagreement)) {
            *outcome.lock().unwrap().known.entry(known.reason.clone()).or_default() += 1;
            continue;
        }
        // ptxas finds some faults only while it generates code, and one statement of a batch can upset another.
        let is_established = outcome
            .lock()
            .unwrap()
            .confirmed
            .get(&disagreement.kind())
            .is_some_and(|count| *count >= 2);
        if is_established
            || setting.compiled(&case.text).is_some() != setting.ours(&[&case.text])[0].is_some()
        {
            let mut outcome = outcome.lock().unwrap();
            *outcome.confirmed.entry(disagreement.kind()).or_default() += 1;
            outcome.unknown.push(disagreement);
        }
    }
}
