//! Statements from the declarations, and near misses of them.

use std::collections::{BTreeMap, HashSet};
use std::env;

use crate::judgement::assert_all_known;
use differential::generate::{self, declarations, rng};
use differential::oracle::{self, Case};
use differential::setting::Setting;
use differential::statement::Statement;
use differential::{mutate, operands};
use support::{draw, one_in, seed};

/// The statements to judge under each setting, and how many distinct ones the half about forms has.
fn batches(forms: bool, gates: bool) -> (BTreeMap<Setting, Vec<Case>>, usize) {
    let mut batches: BTreeMap<Setting, Vec<Case>> = BTreeMap::new();
    let mut distinct = HashSet::new();
    for declaration in declarations() {
        let mut rng = rng(declaration);
        let (mut statements, _) = generate::covering(declaration, &mut rng);
        let case =
            |statement: &Statement| Case { owner: declaration.name, text: statement.to_string() };
        let modes = if operands::has_handles(declaration) { &[false, true][..] } else { &[false] };
        let mut add = |setting: Setting, cases: &[Case]| {
            for &independent in modes {
                batches.entry(setting.in_mode(independent)).or_default().extend_from_slice(cases);
            }
        };
        let covering: Vec<Case> = statements.iter().map(case).collect();
        for (column, setting) in Setting::grid().into_iter().enumerate().filter(|_| gates) {
            let first = column + seed() as usize % one_in();
            let share = covering.iter().cycle().skip(first).step_by(one_in());
            add(setting, &Vec::from_iter(share.take(covering.len().div_ceil(one_in())).cloned()));
        }
        statements.extend(generate::sample(
            declaration,
            30 + 5 * declaration.lines.len(),
            &mut rng,
        ));
        for statement in statements.iter().filter(|_| forms) {
            let misses = (0..8).map(|_| mutate::near_miss(statement, declaration, &mut rng));
            let cases = misses.map(|miss| case(&miss)).chain([case(statement)]);
            let cases: Vec<Case> =
                cases.filter(|case| distinct.insert(case.text.clone())).collect();
            add(Setting::home_of(&statement.to_string()), &cases);
        }
    }
    (batches, distinct.len())
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_agrees() {
    let (forms, gates) = match env::var("PART").as_deref() {
        Err(_) => (true, true),
        Ok("forms") => (true, false),
        Ok("gates") => (false, true),
        Ok(other) => panic!("PART is `forms` or `gates`, not `{other}`"),
    };
    let (batches, distinct) = batches(forms, gates);
    let verdicts: usize = batches.values().map(Vec::len).sum();
    println!(
        "{distinct} distinct statements, {verdicts} verdicts under {} settings, with DRAW={}",
        batches.len(),
        draw()
    );
    assert!(verdicts > 0);
    assert!(distinct >= 50_000 || !forms || env::var("ONLY").is_ok());

    assert_all_known(oracle::compare(&batches));
}
