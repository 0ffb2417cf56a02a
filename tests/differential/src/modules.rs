//! Whole modules: mutants of valid ones, and each directive under every version and target.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use ptx_instructions::{Statement, parse, parse_recovering};
use regex_lite::Regex;
use support::ptxas;

use crate::oracle::Disagreement;

/// Words that can take each other's place.
const ALIKE: [&str; 9] = [
    ".pred .b8 .u8 .s8 .b16 .u16 .f16 .f16x2 .b32 .u32 .s32 .f32 .b64 .u64 .f64 .b128 .texref .samplerref .surfref",
    ".reg .param .local .shared .global .const",
    ".visible .extern .weak .common",
    ".entry .func",
    ".v2 .v4",
    ".branchtargets .calltargets",
    ".maxnreg .local_maxnreg .maxntid .reqntid .minnctapersm .reqnctapercluster .maxclusterrank .abi_preserve .abi_preserve_control",
    ".noreturn .explicitcluster .blocksareclusters",
    "0 1 2 3 8 64 128 256 1.5 -1",
];

/// What can be added in front of a dotted word, and in front of punctuation.
const QUALIFIERS: [&str; 10] = [
    ".extern",
    ".visible",
    ".weak",
    ".common",
    ".v2",
    ".v4",
    ".align 8",
    ".align 256",
    ".hidden",
    ".attribute(.managed)",
];
const ENDINGS: [&str; 10] = [
    "[]",
    "[2]",
    "[2][2]",
    "<2>",
    "= 1",
    "= {}",
    "= {1, 2}",
    ".noreturn",
    ".maxntid 32",
    ".abi_preserve 4",
];

const HEADERS: [&str; 12] = [
    "3.1 sm_20",
    "3.2 sm_35",
    "4.3 sm_52",
    "6.0 sm_70",
    "6.5 sm_75",
    "7.0 sm_80",
    "7.2 sm_80",
    "8.0 sm_90",
    "8.7 sm_90",
    "9.0 sm_90,texmode_independent",
    "9.0 sm_100",
    "9.5 sm_107f",
];

/// The valid modules of `tests/data`, as lines of tokens.
pub fn originals() -> Vec<Vec<Vec<String>>> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../data");
    let mut files: Vec<_> = ["syntax/accept", "verdicts/accept"]
        .iter()
        .flat_map(|folder| fs::read_dir(data.join(folder)).unwrap())
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    let table = fs::read_to_string(data.join("check.tsv")).unwrap();
    let rows = table.lines().filter_map(|row| match row.split('\t').collect::<Vec<_>>()[..] {
        ["valid", version, target, text] if version >= "3.1" && !text.contains(".address_size") => {
            Some(module(version, target, text))
        }
        _ => None,
    });
    let texts = files
        .iter()
        .map(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned())
        .chain(rows);
    let token = Regex::new(r#""[^"]*"|[\w$%.:]*[\w$%]|\S"#).unwrap();
    let modules =
        texts.map(|text| parse(&text).unwrap()).filter(|module| module.check().is_empty());
    let printed = modules
        .map(|module| module.to_string())
        .filter(|text| !text.contains(['#', '@']) && !text.contains(".source_begin"));
    let tokens = |line: &str| {
        token.find_iter(line).map(|found| found.as_str().to_owned()).collect::<Vec<_>>()
    };
    printed.map(|text| text.lines().map(tokens).filter(|line| !line.is_empty()).collect()).collect()
}

/// The module with one change to a declaration, a directive or its header.
pub fn mutant(original: &[Vec<String>], rng: &mut Rng) -> String {
    let mut lines = original.to_vec();
    let is_directive = |at: &usize| {
        lines[*at].iter().take(3).any(|token| token.starts_with('.') || token.starts_with("call"))
    };
    let at = rng.choice(Vec::from_iter((3..lines.len()).filter(is_directive))).unwrap_or(0);
    let names = Vec::from_iter(
        lines[2..]
            .concat()
            .into_iter()
            .filter(|token| token.starts_with(char::is_alphabetic) && !token.contains('.')),
    );
    match rng.u8(..12) {
        0 => drop(lines.remove(at)),
        1 => lines.insert(at, lines[at].clone()),
        2 => {
            let line = lines.remove(at);
            lines.insert(rng.usize(lines.len().min(3)..=lines.len()), line);
        }
        3 => {
            let mut again = lines[at].clone();
            change_token(&mut again, &names, rng);
            lines.insert(at, again);
        }
        4 => {
            let (version, target) = HEADERS[rng.usize(..HEADERS.len())].split_once(' ').unwrap();
            lines.splice(
                ..2,
                [vec![format!(".version {version}")], vec![format!(".target {target}")]],
            );
        }
        _ => change_token(&mut lines[at], &names, rng),
    }
    // The parts of a two-character operator must stay together.
    let text = Vec::from_iter(lines.iter().map(|line| line.join(" ") + "\n")).concat();
    ["< <", "> >", "< =", "> =", "= =", "! =", "& &", "| |"]
        .iter()
        .fold(text, |text, pair| text.replace(pair, &pair.replace(' ', "")))
}

fn change_token(line: &mut Vec<String>, names: &[String], rng: &mut Rng) {
    let at = rng.usize(..line.len());
    let alike = ALIKE
        .iter()
        .map(|words| words.split(' ').collect::<Vec<_>>())
        .find(|words| words.contains(&line[at].as_str()));
    match (rng.u8(..8), alike) {
        (0, _) => drop(line.remove(at)),
        (1..=5, Some(words)) => line[at] = words[rng.usize(..words.len())].to_owned(),
        _ if line[at].starts_with('.') => {
            line.insert(at, QUALIFIERS[rng.usize(..QUALIFIERS.len())].to_owned())
        }
        _ if names.contains(&line[at]) => line[at].clone_from(&names[rng.usize(..names.len())]),
        _ => line.insert(at, ENDINGS[rng.usize(..ENDINGS.len())].to_owned()),
    }
}

pub fn module(version: &str, target: &str, items: &str) -> String {
    let size = if version < "2.3" { "" } else { ".address_size 64" };
    format!(".version {version}\n.target {target}\n{size}\n{items}\n")
}

/// How our verdict on a module differs from that of ptxas, if it does.
pub fn compare(text: &str) -> Option<Disagreement> {
    let read = parse_recovering(text);
    let ours = read.check(text).into_iter().find(|fault| fault.is_error());
    let in_bodies = read.module.walk().filter_map(|statement| match statement {
        Statement::Target(directive) => Some(directive),
        _ => None,
    });
    let number =
        |name: &str| name.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u32>().unwrap_or(0);
    let targets = read.module.targets().chain(in_bodies).flat_map(|each| each.architectures());
    let target = targets.max_by_key(|name| number(name));
    // ptxas 13 knows sm_101 only by its new name.
    let arch = target
        .filter(|name| number(name) >= 75)
        .map_or("sm_75".to_owned(), |name| name.replace("compute", "sm").replace("101", "110"));
    let can_link =
        read.module.version().is_none_or(|version| (version.major, version.minor) >= (3, 1));
    let run =
        ptxas("13.5", &format!("-w -O0 -arch {arch} {}", if can_link { "-c" } else { "" }), text);
    let theirs = run.cubin.is_none().then(|| {
        let complaint = run
            .log
            .lines()
            .find(|line| line.contains("error") || line.contains("fatal"))
            .and_then(|line| line.split_once(" : "));
        complaint.map_or("ptxas crashes", |(_, message)| message).to_owned()
    });
    let we_refuse = ours.is_some();
    let message = ours.map(|fault| fault.message().to_owned()).xor(theirs)?;
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    Some(Disagreement { setting: None, owner: "module", text, we_refuse, message })
}
