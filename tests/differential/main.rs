//! Statements generated from the declarations themselves: they round-trip, and ptxas agrees about them
//! and about their near misses.
//!
//! ```sh
//! PTXAS=path/to/ptxas cargo test --test differential -- --ignored --nocapture
//! ```
//!
//! `ONLY='^(Ld|St)$'` narrows the run to the structs that match, `SEED=7` draws other samples, and
//! `PART=forms` or `PART=gates` runs one half. Deliberate differences are listed in `known/`.

mod generate;
mod known;
mod mutate;
mod operands;
mod oracle;
mod statement;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::env;

use fastrand::Rng;
use ptx_instructions::__private::{Declaration, Member, Node};
use ptx_instructions::{Instruction, InstructionSet, Spanned, Unparse};
use regex_lite::Regex;

use oracle::{Case, Setting};
use statement::Statement;

fn declarations() -> impl Iterator<Item = &'static Declaration> {
    let only = Regex::new(&env::var("ONLY").unwrap_or_default()).unwrap();
    let all = Instruction::__set().index().entries.iter().map(|entry| entry.declaration);
    all.filter(move |declaration| only.is_match(declaration.name))
}

/// A generator for each declaration, so that a change to one leaves the others' samples alone.
fn rng(declaration: &Declaration) -> Rng {
    let seed = env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    Rng::with_seed(
        declaration
            .name
            .bytes()
            .fold(seed, |seed: u64, byte| seed.wrapping_mul(31) ^ u64::from(byte)),
    )
}

#[test]
fn every_line_and_value_round_trips() {
    let mut unreached = Vec::new();
    for declaration in declarations() {
        let mut rng = rng(declaration);
        let (mut statements, gaps) = generate::covering(declaration, &mut rng);
        unreached.extend(gaps);
        statements.extend(generate::sample(declaration, 20, &mut rng));
        for text in statements.iter().map(Statement::to_string) {
            let parsed: Instruction = text.parse().unwrap();
            assert!(
                matches!(parsed.__node(), Node::Declared(node) if node.declaration().name == declaration.name),
                "`{text}` of {} was read as {parsed:?}",
                declaration.name
            );
            assert_eq!(parsed.span().range(), 0..text.len());
            let words = |text: &str| {
                let mut words: Vec<String> =
                    text.split(['.', ' ', ';']).map(str::to_owned).collect();
                words.sort();
                words
            };
            assert_eq!(words(&parsed.to_text()), words(&text), "printing changed `{text}`");
            assert_eq!(parsed.validate().map_err(|error| error.to_string()), Ok(()), "{text}");
            let json = serde_json::to_string(&parsed).unwrap();
            assert_eq!(serde_json::from_str::<Instruction>(&json).unwrap(), parsed, "{json}");
        }
    }
    assert!(unreached.is_empty(), "declared, but in no legal statement: {unreached:#?}");
}

#[test]
fn every_declaration_has_an_example_of_itself() {
    for syntax in Instruction::syntax() {
        assert!(!syntax.examples().is_empty(), "{} has no example", syntax.type_name());
        for example in syntax.examples() {
            let parsed: Instruction =
                example.parse().unwrap_or_else(|error| panic!("{example} {error}"));
            assert!(
                format!("{parsed:?}").starts_with(&format!("{}(", syntax.type_name())),
                "{example}"
            );
        }
    }
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_agrees() {
    let runs = |part: &str| env::var("PART").map_or(true, |chosen| chosen == part);
    let mut batches: BTreeMap<Setting, Vec<Case>> = BTreeMap::new();
    let mut distinct = HashSet::new();
    for declaration in declarations() {
        let mut rng = rng(declaration);
        let (mut statements, _) = generate::covering(declaration, &mut rng);
        let case =
            |statement: &Statement| Case { owner: declaration.name, text: statement.to_string() };
        if runs("gates") {
            for setting in Setting::grid() {
                batches.entry(setting).or_default().extend(statements.iter().map(case));
            }
        }
        statements.extend(generate::sample(
            declaration,
            30 + 5 * declaration.lines.len(),
            &mut rng,
        ));
        for statement in statements.iter().filter(|_| runs("forms")) {
            let batch = batches.entry(Setting::home_of(&statement.to_string())).or_default();
            let misses = (0..8).map(|_| mutate::near_miss(statement, declaration, &mut rng));
            let cases = misses.map(|miss| case(&miss)).chain([case(statement)]);
            batch.extend(cases.filter(|case| distinct.insert(case.text.clone())));
        }
    }

    let verdicts: usize = batches.values().map(Vec::len).sum();
    let outcome = oracle::compare(&batches, &known::load());
    println!(
        "{} distinct statements, {verdicts} verdicts under {} settings",
        distinct.len(),
        batches.len()
    );
    for (reason, count) in &outcome.known {
        println!("known difference {reason}: {count}");
    }
    let mut kinds: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for disagreement in &outcome.unknown {
        kinds.entry(disagreement.kind()).or_default().insert(disagreement.to_string());
    }
    for (kind, examples) in &kinds {
        println!("{kind} ({})", examples.len());
        examples
            .iter()
            .step_by(examples.len().div_ceil(3))
            .for_each(|example| println!("    {example}"));
    }
    assert!(kinds.is_empty(), "{} disagreements of {} kinds", outcome.unknown.len(), kinds.len());
    if env::var("ONLY").is_err() && runs("forms") {
        assert!(distinct.len() >= 50_000);
    }
}
