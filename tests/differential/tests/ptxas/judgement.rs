//! Holding disagreements to the list of known differences.

use std::collections::BTreeMap;

use differential::known::{self, Known};
use differential::oracle::{self, Case, Disagreement};
use support::in_parallel;

pub fn assert_all_known(found: Vec<Disagreement>) {
    let known = known::load();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let mut unknown: BTreeMap<String, Vec<Disagreement>> = BTreeMap::new();
    for disagreement in found {
        match known.iter().find(|row| row.covers(&disagreement)) {
            Some(row) => *counts.entry(&row.reason).or_default() += 1,
            None => unknown.entry(disagreement.kind()).or_default().push(disagreement),
        }
    }
    for (reason, count) in counts {
        println!("known difference {reason}: {count}");
    }
    assert_eq!(confirmed(unknown), 0, "kinds of disagreement");
}

/// Reports each kind of disagreement, and counts those that stand when ptxas compiles a statement alone
/// and to the end. It finds some faults only then, and one statement of a batch can upset another.
fn confirmed(kinds: BTreeMap<String, Vec<Disagreement>>) -> usize {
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
    println!("{settled} verdicts differed in a batch, and agreed once compiled alone");
    standing.iter().filter(|examples| !examples.is_empty()).count()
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
