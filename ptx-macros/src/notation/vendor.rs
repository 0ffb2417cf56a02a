//! What a vendor declares besides instructions.

use super::condition::{Gate, gates};
use super::directive::{Value, values};
use super::mistake::{Mistake, Result};
use super::patterns::choices;
use super::scanner::{Scanner, each_statement, without_comments};
use super::set::{self, Set};
use super::word::{Word, is_word_character};

/// What an instruction set says about itself.
#[derive(Default)]
pub(crate) struct Vendor {
    /// Each target, with those whose features it has.
    pub(crate) targets: Vec<(Word, Vec<Word>)>,
    pub(crate) registers: Vec<Register>,
    pub(crate) words: Vec<VendorWord>,
    /// The paths of their structs.
    pub(crate) directives: Vec<Word>,
}

pub(crate) struct Register {
    pub(crate) name: String,
    pub(crate) count: Option<u32>,
    pub(crate) vector: bool,
    pub(crate) ty: Word,
    /// `uniform` and `steady`.
    pub(crate) qualities: Vec<&'static str>,
    pub(crate) gates: Vec<Gate>,
}

/// `type .fp6 = .b8` or `space .scratch = .shared`.
pub(crate) struct VendorWord {
    pub(crate) is_type: bool,
    pub(crate) word: Word,
    pub(crate) stand_in: Word,
    pub(crate) gates: Vec<Gate>,
}

/// `with .stream`, or `.acme_bank name, number`, and the statements after it.
#[derive(Default)]
pub(crate) struct Addition {
    pub(crate) word: Word,
    /// The first statement.
    pub(crate) line: String,
    pub(crate) values: Vec<Value>,
    /// The values of an added modifier that has several.
    pub(crate) set: Option<Set>,
    pub(crate) is_volatile: bool,
    pub(crate) places: Vec<Word>,
    pub(crate) gates: Vec<Gate>,
    pub(crate) examples: Vec<String>,
}

const TYPES: [&str; 18] = [
    ".pred", ".b8", ".b16", ".b32", ".b64", ".b128", ".u8", ".u16", ".u32", ".u64", ".s8", ".s16",
    ".s32", ".s64", ".f16", ".f16x2", ".f32", ".f64",
];
const SPACES: [&str; 4] = [".const", ".global", ".local", ".shared"];
const PLACES: [&str; 4] = ["module", "kernel", "func", "body"];

pub(crate) fn vendor(text: &str) -> (Vendor, Vec<Mistake>) {
    let mut vendor = Vendor::default();
    let mistakes = each_statement(text, |scanner| {
        if scanner.keyword("target") {
            let name = target(scanner)?;
            let includes = if scanner.eat("=") { scanner.list(target)? } else { Vec::new() };
            vendor.targets.push((name, includes));
            vendor.no_circle()?;
        } else if scanner.keyword("special") {
            vendor.registers.push(register(scanner)?);
        } else if scanner.keyword("directive") {
            vendor.directives.extend(scanner.list(|scanner| Ok(scanner.path()))?);
        } else if let Some(word) = vendor_word(scanner) {
            vendor.words.push(word?);
        } else {
            return Err(scanner.expected(
                "`target`, `special`, `type`, `space` or `directive`; syntax lines go on a struct",
            ));
        }
        scanner.end_statement()
    });
    (vendor, mistakes)
}

impl Vendor {
    /// Whether the last target does not come to have its own features.
    fn no_circle(&self) -> Result<()> {
        let Some((last, includes)) = self.targets.last() else { return Ok(()) };
        let mut reached: Vec<&Word> = includes.iter().collect();
        for _ in &self.targets {
            let further = self
                .targets
                .iter()
                .filter(|(name, _)| reached.contains(&name))
                .flat_map(|(_, includes)| includes);
            reached.extend(further.filter(|name| !reached.contains(name)).collect::<Vec<_>>());
        }
        if reached.contains(&last) {
            return Err(last.mistake(format!(
                "`{last}` is defined by way of itself; base it on an earlier target"
            )));
        }
        Ok(())
    }
}

fn target(scanner: &mut Scanner<'_>) -> Result<Word> {
    scanner.blanks();
    scanner.word()
}

fn register(scanner: &mut Scanner<'_>) -> Result<Register> {
    scanner.expect("%")?;
    let name = format!("%{}", scanner.take_while(is_word_character));
    let mut count = None;
    if scanner.eat("<") {
        count = Some(scanner.count()?);
        scanner.expect(">")?;
    }
    scanner.expect(":")?;
    let vector = scanner.eat(".v4");
    let (ty, mut qualities) = (scanner.dotted()?, Vec::new());
    if !TYPES.contains(&ty.as_str()) {
        return Err(ty.mistake(format!(
            "no register has the type `{ty}`; expected one of {}",
            TYPES.join(" ")
        )));
    }
    while let Some(quality) = ["uniform", "steady"].into_iter().find(|each| scanner.keyword(each)) {
        qualities.push(quality);
    }
    let gates = plain_gates(scanner)?;
    if !scanner.at_end() {
        return Err(scanner.expected("`uniform`, `steady`, a gate or `;`"));
    }
    Ok(Register { name, count, vector, ty, qualities, gates })
}

/// A type or a state space, if one follows.
pub(super) fn vendor_word(scanner: &mut Scanner<'_>) -> Option<Result<VendorWord>> {
    let mut ahead = scanner.clone();
    let is_type = ahead.keyword("type");
    if !is_type && !ahead.keyword("space") {
        return None;
    }
    let word = ahead.dotted().ok().filter(|_| ahead.eat("="))?;
    *scanner = ahead;
    Some(scanner.dotted().and_then(|stand_in| {
        let known = if is_type { &TYPES[..] } else { &SPACES };
        if known.contains(&word.as_str()) {
            return Err(word.mistake(format!(
                "`{word}` is NVIDIA's already; remove this, or choose another word"
            )));
        }
        if !known.contains(&stand_in.as_str()) {
            let known = known.join(" ");
            let message = format!("`{stand_in}` cannot stand in; expected one of {known}");
            return Err(stand_in.mistake(message));
        }
        Ok(VendorWord { is_type, word, stand_in, gates: plain_gates(scanner)? })
    }))
}

/// All the gates that follow, none of which may have a condition.
fn plain_gates(scanner: &mut Scanner<'_>) -> Result<Vec<Gate>> {
    let gates = gates(scanner)?;
    if gates.iter().any(|gate| gate.when.is_some()) {
        return Err(scanner.fault("`if` has no modifiers to test here; remove it"));
    }
    Ok(gates)
}

/// Whether the notation starts with a dotted word that it does not define as a set.
pub(crate) fn is_directive(text: &str) -> bool {
    let text = without_comments(text);
    let mut scanner = Scanner::new(&text);
    scanner.dotted().is_ok() && !["=", ":", ".", "{.", "<"].iter().any(|next| scanner.sees(next))
}

/// Whether the notation starts with `with .word`.
pub(crate) fn is_extension(text: &str) -> bool {
    Scanner::new(&without_comments(text)).keyword("with")
}

/// A directive, or else an added modifier.
pub(crate) fn addition(text: &str, is_directive: bool) -> (Addition, Vec<Mistake>) {
    let (mut addition, mut is_first) = (Addition::default(), true);
    let mut mistakes = each_statement(text, |scanner| {
        if std::mem::take(&mut is_first) {
            addition.first_statement(scanner, is_directive)?;
        } else if scanner.sees_keyword(&["since", "until"]) {
            addition.gates.extend(plain_gates(scanner)?);
        } else if is_directive && scanner.keyword("in") {
            addition.places.extend(scanner.list(place)?);
        } else if !is_directive && scanner.eat("effects:") {
            addition.is_volatile = scanner.keyword("volatile");
            if !addition.is_volatile {
                return Err(
                    scanner.expected("`volatile`, the one effect that an added modifier can have")
                );
            }
        } else if !is_directive && addition.set.is_none() && set::follows(scanner) {
            return addition.define_set(scanner);
        } else if !is_directive && scanner.keyword("example") {
            addition.examples.push(format!("{};", scanner.through_statement()));
        } else {
            return Err(scanner.expected(if is_directive {
                "`in` or a gate"
            } else {
                "a gate, an example or the values of the modifier"
            }));
        }
        scanner.end_statement()
    });
    if is_directive && mistakes.is_empty() && addition.places.is_empty() {
        mistakes.push(Mistake::new(
            "a directive needs its place; add `in module;`, `in kernel;`, `in func;` or `in body;`",
        ));
    }
    (addition, mistakes)
}

impl Addition {
    fn first_statement(&mut self, scanner: &mut Scanner<'_>, is_directive: bool) -> Result<()> {
        if is_directive {
            self.word = scanner.dotted()?;
            self.values = values(scanner)?;
        } else {
            scanner.keyword("with");
            let words = choices(scanner)?;
            self.word = words[0].clone();
            if words.len() > 1 {
                self.set = Some(Set {
                    names: vec![Word::implied(".value")],
                    path: None,
                    values: Some(words),
                    after_lines: 0,
                });
            }
        }
        self.line = scanner.read();
        self.gates = plain_gates(scanner)?;
        Ok(())
    }

    fn define_set(&mut self, scanner: &mut Scanner<'_>) -> Result<()> {
        let (set, gates) = set::definition(scanner, 0)?;
        let name = &set.names[0];
        if set.names != [self.word.clone()] {
            return Err(name
                .mistake(format!("the only set here is the added one; name it `{}`", self.word)));
        }
        if !gates.is_empty() || set.values.iter().flatten().any(|value| value == "none") {
            return Err(name.mistake("an added modifier has plain values; for one with its own gate, write another struct"));
        }
        self.set = Some(set);
        Ok(())
    }
}

fn place(scanner: &mut Scanner<'_>) -> Result<Word> {
    let before = scanner.clone();
    let place = scanner.name().filter(|place| PLACES.contains(&place.as_str()));
    place.ok_or_else(|| before.expected("`module`, `kernel`, `func` or `body`"))
}
