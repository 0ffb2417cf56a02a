#![deny(warnings)]

#[test]
fn runs() {
    use ptx_instructions::{Fields, Instruction, ptx};

    fn two(_: &Fields<'_>) -> u32 {
        2
    }

    #[ptx("acme.pair.mode d; .mode = { .a, .b }; d: .b32[two()];")]
    struct Pair;

    #[ptx]
    enum Local {
        Pair(Pair),
        #[ptx(flatten)]
        Standard(Instruction),
    }

    assert!(matches!(
        "acme.pair.b {x, y};".parse(),
        Ok(Local::Pair(Pair { mode: PairMode::B, .. }))
    ));
}
