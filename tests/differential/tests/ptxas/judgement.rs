//! Holding disagreements to the list of known differences.

use std::collections::BTreeMap;

use differential::known::{self, Known};
use differential::oracle::{self, Case, Disagreement};
use support::in_parallel;

/// The most verdicts of one test that may differ in a batch and agree once compiled alone.
const MOST_SETTLED: usize = 650;

pub fn assert_all_known(found: Vec<Disagreement>) {
    let known = known::load();
    let mut counts = vec![0; known.len()];
    let mut unknown: BTreeMap<String, Vec<Disagreement>> = BTreeMap::new();
    for disagreement in found {
        match known.iter().position(|row| row.covers(&disagreement)) {
            Some(row) => counts[row] += 1,
            None => unknown.entry(disagreement.kind()).or_default().push(disagreement),
        }
    }
    let mut too_wide = Vec::new();
    for (row, count) in known.iter().zip(counts).filter(|(_, count)| *count > 0) {
        let Known { reason, most, example, .. } = row;
        let line = format!("{reason}: {count} of at most {most}, as in {example}");
        println!("known difference {line}");
        if count > *most {
            too_wide.push(line);
        }
    }
    let (standing, settled) = confirmed(unknown);
    println!("{settled} verdicts differed in a batch, and agreed once compiled alone");
    assert_eq!(standing, 0, "kinds of disagreement");
    assert!(too_wide.is_empty(), "these rows excuse more than they may: {too_wide:#?}");
    assert!(settled <= MOST_SETTLED, "only {MOST_SETTLED} verdicts may depend on their batch");
}

/// Reports each kind of disagreement. Counts the kinds that stand when ptxas compiles a statement alone
/// and to the end, and the verdicts of the others. ptxas finds some faults only then, and one statement
/// of a batch can upset another.
fn confirmed(kinds: BTreeMap<String, Vec<Disagreement>>) -> (usize, usize) {
    let kinds = Vec::from_iter(kinds);
    let standing = in_parallel(&kinds, |(_, found)| {
        found
            .iter()
            .filter(|each| each.stands_alone())
            .take(2)
            .map(ToString::to_string)
            .collect::<Vec<_>>()
    });
    let mut settled = 0;
    for ((kind, found), standing) in kinds.iter().zip(&standing) {
        if standing.is_empty() {
            settled += found.len();
            println!("agreed once compiled alone: {kind} ({})\n    {}", found.len(), found[0]);
        } else {
            println!("DISAGREED: {kind} ({})\n    {}", found.len(), standing.join("\n    "));
        }
    }
    (standing.iter().filter(|examples| !examples.is_empty()).count(), settled)
}

#[test]
#[ignore = "needs ptxas"]
fn every_exception_excuses_its_example() {
    let known = known::load();
    let is_idle = |row: &Known| {
        let case = Case { owner: "", text: row.example.clone() };
        let found = match row.setting {
            Some(setting) => oracle::compare_batch(setting, &[case]),
            None => Vec::from_iter(differential::modules::compare(&row.example)),
        };
        !found.iter().any(|found| row.covers(found) && found.stands_alone())
    };
    let idle = known.iter().zip(in_parallel(&known, is_idle)).filter(|(_, is_idle)| *is_idle);
    assert_eq!(idle.map(|(row, _)| row.example.as_str()).collect::<Vec<_>>(), [""; 0]);
}
