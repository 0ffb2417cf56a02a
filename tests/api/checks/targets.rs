//! Targets as values.

use ptx_instructions::{Instruction, Target, ptx};

#[ptx("target acme_2 = sm_80;")]
enum Acme {
    #[ptx(flatten)]
    Standard(Instruction),
}

#[test]
fn targets_are_ordered_by_their_chips() {
    let names =
        ["sm_90", "sm_90a", "sm_100f", "sm_100a", "sm_103", "sm_101", "sm_110", "sm_120", "acme_2"];
    assert!(names.map(|name| Target::of::<Acme>(name).unwrap()).is_sorted_by(|a, b| a < b));
    assert_eq!("compute_90a".parse::<Target>().unwrap(), "sm_90a".parse().unwrap());
    assert_eq!(Target::all::<Acme>().count(), Target::all::<Instruction>().count() + 1);
    assert_eq!(Target::of::<Instruction>("sm_9O").unwrap_err().suggestion(), Some("sm_90"));
    assert!("acme_2".parse::<Target>().is_err());
}

#[test]
fn an_unknown_architecture_is_a_wrong_call_in_every_subcommand() {
    for command in ["check", "info", "retarget", "check-asm"] {
        let run = crate::harness::tool(&[command, "--arch", "sm_999", "examples/saxpy.ptx"], "");
        assert_eq!(run.status, 2, "{command}");
        assert!(
            run.stderr.contains("\"sm_999\" is not an architecture"),
            "{command}: {}",
            run.stderr
        );
    }
}
