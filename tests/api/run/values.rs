//! What single instructions compute.

use ptx_instructions::{Instruction, InstructionSet, Name};
use ptx_run::{Meanings, Quality};

fn bits(text: &str) -> u128 {
    u128::from_str_radix(text.trim_start_matches("0x"), 16).unwrap()
}

fn fold(statement: &str, value: u128) -> (u128, Quality) {
    let folded = Meanings::new()
        .evaluate(&statement.parse::<Instruction>().unwrap(), |_| Some(value))
        .unwrap();
    (folded.results[0].1, folded.quality)
}

/// The scripts in `tests/judges` wrote the table, from ptxas, MPFR and NVIDIA's headers.
#[test]
fn results_are_those_of_the_outside_judges() {
    let (meanings, rows) =
        (Meanings::new(), include_str!("../../data/run/judged.tsv").lines().skip(1));
    assert!(rows.clone().count() > 500);
    for row in rows {
        let [statement, inputs, results, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let find = |all: &'static str, name: &Name| {
            all.split(' ').find_map(|each| each.strip_prefix(name.as_str())?.strip_prefix('='))
        };
        let instruction: Instruction = statement.parse().unwrap();
        let folded =
            meanings.evaluate(&instruction, |name| find(inputs, name).map(bits)).expect(row);
        assert_eq!(folded.results.len(), results.split(' ').count(), "{row}");
        for (name, value) in folded.results {
            match (find(results, &name).expect(row), instruction.result_type().unwrap()) {
                ("nan", ty) => {
                    let (exponent, mantissa) =
                        (ty.exponent_bits().unwrap(), ty.mantissa_bits().unwrap());
                    let magnitude = (value
                        >> if ty.bits() == 32 { 23 - mantissa.min(23) } else { 0 })
                        & ((1 << (exponent + mantissa)) - 1);
                    assert!(magnitude > ((1 << exponent) - 1) << mantissa, "{row}: {value:#x}");
                }
                (expected, _) => assert_eq!(value, bits(expected), "{row}"),
            }
        }
    }
}

#[test]
fn every_pure_statement_evaluates_on_edge_values() {
    const EDGES: [u128; 8] =
        [0, 1, 33, 0x7F80_0000, 0x8000_0000, 0x7FFF_FFFF_FFFF_FFFF, 1 << 63, u128::MAX];
    let (meanings, mut count) = (Meanings::new(), 0);
    for row in ["accept", "accept-undocumented"].into_iter().flat_map(support::rows) {
        // The other rows are labels and directives, or have a guard.
        let Ok(instruction) = row.statement.parse::<Instruction>() else { continue };
        let evaluates = |turn: &usize| {
            let value = |name: &Name| {
                Some(EDGES[(turn + turn / 8 * name.bytes().map(usize::from).sum::<usize>()) % 8])
            };
            meanings.evaluate_with_carry(&instruction, Some(turn % 2 == 1), value).is_ok()
        };
        count += usize::from((0..24).take_while(evaluates).count() == 24);
    }
    assert!(count > 3000, "{count}");
}

#[test]
fn every_half_float_widens_and_narrows_to_itself() {
    let meanings = Meanings::new();
    for (ty, infinity) in [("f16", 0x7C00), ("bf16", 0x7F80)] {
        let [widen, narrow] = [format!("cvt.f32.{ty} d, a;"), format!("cvt.rz.{ty}.f32 d, a;")]
            .map(|text| text.parse::<Instruction>().unwrap());
        let apply = |instruction, value| {
            meanings.evaluate(instruction, |_| Some(value)).unwrap().results[0].1
        };
        for half in 0..=0xFFFF {
            assert_eq!(
                apply(&narrow, apply(&widen, half)),
                if half & 0x7FFF > infinity { 0x7FFF } else { half },
                "{ty} {half:#x}"
            );
        }
    }
}

#[test]
fn a_result_says_how_sure_it_is() {
    assert_eq!(fold("div.u32 d, 7, a;", 2), (3, Quality::Exact));
    assert_eq!(fold("div.u32 d, 7, a;", 0).1, Quality::Unspecified);
    assert_eq!(fold("ex2.approx.f32 d, a;", 0), (0x3F80_0000, Quality::Approximate));
    for impure in ["ld.u32 d, [a];", "addc.u32 d, a, a;", "activemask.b32 d;"] {
        assert!(
            Meanings::new().evaluate(&impure.parse::<Instruction>().unwrap(), |_| Some(0)).is_err(),
            "{impure}"
        );
    }
}
