//! Effects: `effects: reads(carry) orders(.sem, .scope|.gpu) if condition`.

use super::condition::{Condition, proviso};
use super::mistake::Result;
use super::scanner::Scanner;
use super::word::Word;

pub(crate) struct Effects {
    pub(crate) items: Vec<Effect>,
    pub(crate) when: Option<Condition>,
}

pub(crate) struct Effect {
    pub(crate) name: Word,
    /// Each with the words that `|` joins.
    pub(crate) arguments: Vec<Vec<Word>>,
}

pub(super) fn follows(scanner: &Scanner<'_>) -> bool {
    let mut ahead = scanner.clone();
    ahead.keyword("effects") && ahead.sees(":")
}

pub(super) fn effects(scanner: &mut Scanner<'_>) -> Result<Effects> {
    scanner.keyword("effects");
    scanner.expect(":")?;
    let mut items = vec![effect(scanner)?];
    while !scanner.at_end() && !scanner.sees_keyword(&["if"]) {
        items.push(effect(scanner)?);
    }
    Ok(Effects { items, when: proviso(scanner)? })
}

fn effect(scanner: &mut Scanner<'_>) -> Result<Effect> {
    let name = scanner.expect_name("an effect such as `writes(carry)`, or `none`")?;
    let mut arguments = Vec::new();
    if scanner.eat("(") {
        arguments = scanner.list(|scanner| scanner.separated("|", argument))?;
        scanner.expect(")")?;
    }
    Ok(Effect { name, arguments })
}

fn argument(scanner: &mut Scanner<'_>) -> Result<Word> {
    scanner.blanks();
    if scanner.sees(".") { scanner.dotted() } else { scanner.word() }
}
