//! Declarations and directives.

use std::collections::BTreeSet;

use differential::modules::{compare, module, mutant, originals};
use fastrand::Rng;
use support::{draw, in_parallel, sampled};

use crate::judgement::assert_all_known;

fn assert_agreement(modules: &[String]) {
    assert_all_known(in_parallel(modules, |text| compare(text)).into_iter().flatten().collect());
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_agrees_about_mutants() {
    let (originals, mut rng) = (originals(), Rng::with_seed(draw()));
    assert!(originals.len() >= 300, "{}", originals.len());
    let mut mutants = BTreeSet::new();
    while mutants.len() < 3000 {
        mutants.insert(mutant(&originals[rng.usize(..originals.len())], &mut rng));
    }
    assert_agreement(&sampled(mutants.into_iter().collect()));
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_agrees_about_each_directive_under_each_version_and_target() {
    // Each version with the newest target that it has, and each target with the newest version.
    let by_version = "1.3 sm_13,1.4 sm_13,1.5 sm_13,2.0 sm_20,2.1 sm_20,2.2 sm_20,2.3 sm_20,3.0 sm_30,3.1 sm_35,3.2 sm_35,\
        4.0 sm_50,4.1 sm_52,4.2 sm_53,4.3 sm_53,5.0 sm_60,6.0 sm_70,6.1 sm_72,6.2 sm_72,6.3 sm_75,6.4 sm_75,6.5 sm_75,\
        7.0 sm_80,7.1 sm_86,7.2 sm_86,7.3 sm_86,7.4 sm_87,7.5 sm_87,7.6 sm_87,7.7 sm_87,7.8 sm_90,8.0 sm_90,8.1 sm_90,\
        8.2 sm_90,8.3 sm_90,8.4 sm_90,8.5 sm_90,8.6 sm_100,8.7 sm_120,8.8 sm_120,9.0 sm_120,9.1 sm_120,9.2 sm_120,\
        9.3 sm_120,9.4 sm_107f";
    let targets = "sm_13 sm_20 sm_30 sm_35 sm_50 sm_53 sm_60 sm_70 sm_75 sm_80 sm_89 sm_90 sm_100 sm_107 sm_107f sm_120";
    let headers = by_version.split(',').map(|header| header.split_once(' ').unwrap());
    let headers = Vec::from_iter(headers.chain(targets.split(' ').map(|target| ("9.5", target))));
    let directives = include_str!("../../../data/gated-directives.txt").lines();
    let modules = directives
        .flat_map(|items| headers.iter().map(|(version, target)| module(version, target, items)));
    let modules = Vec::from_iter(modules);
    assert!(modules.len() >= 3600);
    assert_agreement(&sampled(modules));
}
