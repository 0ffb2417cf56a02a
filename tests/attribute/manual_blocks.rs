//! Five blocks of the ISA manual, pasted unchanged: as a whole, and each line with the sets of its block.

use ptx_instructions::{Spanned, ptx};

use crate::{read, refusal};

/// Declares the whole block as one struct, and each line as another.
macro_rules! block {
    ($whole:ident; $($single:ident $line:literal)*; $sets:literal) => {
        #[ptx($($line,)* $sets)]
        struct $whole;
        $(
            #[ptx($line, $sets)]
            #[allow(deprecated, reason = "a line need not use every set of its block")]
            struct $single;
        )*
    };
}

block! {
    Wait;
    TestWait "mbarrier.test_wait{.sem}{.scope}{.state}.b64        waitComplete, [addr], state;"
    TestWaitParity "mbarrier.test_wait.parity{.sem}{.scope}{.state}.b64 waitComplete, [addr], phaseParity;"
    TryWait "mbarrier.try_wait{.sem}{.scope}{.state}.b64         waitComplete, [addr], state {, suspendTimeHint};"
    TryWaitParity "mbarrier.try_wait.parity{.sem}{.scope}{.state}.b64  waitComplete, [addr], phaseParity {, suspendTimeHint};"
    ;
    ".sem   = { .acquire, .relaxed };
     .scope = { .cta, .cluster };
     .state = { .shared, .shared::cta}"
}

block! {
    QueryCancel;
    IsCanceled "clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 pred, try_cancel_response;"
    FirstCtaid "clusterlaunchcontrol.query_cancel.get_first_ctaid.v4.b32.b128 {xdim, ydim, zdim, _},  try_cancel_response;"
    FirstCtaidPart "clusterlaunchcontrol.query_cancel{.get_first_ctaid::dimension}.b32.b128 reg, try_cancel_response;"
    ;
    ".get_first_ctaid::dimension = { .get_first_ctaid::x, .get_first_ctaid::y, .get_first_ctaid::z };"
}

block! {
    Barrier;
    BarrierSync "barrier{.cta}.sync{.aligned}      a{, b};"
    BarrierArrive "barrier{.cta}.arrive{.aligned}    a, b;"
    BarrierPopc "barrier{.cta}.red.popc{.aligned}.u32  d, a{, b}, {!}c;"
    BarrierRed "barrier{.cta}.red.op{.aligned}.pred   p, a{, b}, {!}c;"
    BarSync "bar{.cta}.sync      a{, b};"
    BarArrive "bar{.cta}.arrive    a, b;"
    BarPopc "bar{.cta}.red.popc.u32  d, a{, b}, {!}c;"
    BarRed "bar{.cta}.red.op.pred   p, a{, b}, {!}c;"
    ;
    ".op = { .and, .or };"
}

block! {
    Ex2;
    Ex2Single "ex2.approx{.ftz}.f32  d, a;"
    Ex2Half "ex2.approx.atype     d, a;"
    Ex2Brain "ex2.approx.ftz.btype d, a;"
    ;
    ".atype = { .f16,  .f16x2};
     .btype = { .bf16, .bf16x2};"
}

block! {
    Sust;
    SustBits "sust.b.dim{.cop}.vec.ctype{.mode} [a, b], c;  // unformatted"
    SustFormatted "sust.p.dim.vec.b32{.mode}       [a, b], c;  // formatted"
    SustArray "sust.b.adim{.cop}.vec.ctype{.mode}   [a, b], c;  // unformatted"
    ;
    ".cop   = { .wb, .cg, .cs, .wt };                     // cache operation
     .vec   = { none, .v2, .v4 };
     .ctype = { .b8 , .b16, .b32, .b64 };
     .mode  = { .trap, .clamp, .zero };
     .dim   = { .1d, .2d, .3d };
     .adim  = { .a1d, .a2d };"
}

fn text(node: &impl ToString) -> String {
    node.to_string()
}

#[test]
fn mbarrier_waits() {
    let line = "mbarrier.test_wait.acquire.cta.shared::cta.b64 %p1, [%r1+8], %rd2;";
    let wait: TestWait = read(line);
    assert_eq!((wait.sem, wait.scope), (Some(TestWaitSem::Acquire), Some(TestWaitScope::Cta)));
    assert_eq!(wait.state_modifier, Some(TestWaitState::SharedCta));
    assert_eq!(
        [text(&wait.wait_complete), text(&wait.addr), text(&wait.state)],
        ["%p1", "[%r1+8]", "%rd2"]
    );
    let parsed: TestWait = line.parse().unwrap();
    assert_eq!(
        (&line[parsed.addr.span().range()], &line[parsed.state.span().range()]),
        ("[%r1+8]", "%rd2")
    );
    assert!(read::<Wait>(line).test_wait);

    let line = "mbarrier.test_wait.parity.b64 %p1, [%rd1], 1;";
    let parity: TestWaitParity = read(line);
    assert_eq!((parity.sem, parity.phase_parity.as_integer()), (None, Some(1)));
    assert!(read::<Wait>(line).parity);

    let line = "mbarrier.try_wait.relaxed.cluster.b64 %p1, [%rd1], %rd2, 100;";
    assert_eq!(read::<TryWait>(line).suspend_time_hint, Some(100.into()));
    assert!(read::<Wait>(line).try_wait);

    let line = "mbarrier.try_wait.parity.shared.b64 %p1, [%r1], %r2;";
    let parity: TryWaitParity = read(line);
    assert_eq!((parity.state, parity.suspend_time_hint), (Some(TryWaitParityState::Shared), None));
    assert_eq!(read::<Wait>(line).state, None);
}

#[test]
fn query_cancel() {
    let line = "clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 %p1, %q1;";
    let canceled: IsCanceled = read(line);
    assert_eq!([text(&canceled.pred), text(&canceled.try_cancel_response)], ["%p1", "%q1"]);
    assert!(read::<QueryCancel>(line).is_canceled);

    let line =
        "clusterlaunchcontrol.query_cancel.get_first_ctaid.v4.b32.b128 {%r1, %r2, %r3, _}, %q1;";
    let first: FirstCtaid = read(line);
    assert_eq!([text(&first.xdim), text(&first.ydim), text(&first.zdim)], ["%r1", "%r2", "%r3"]);
    assert!(read::<QueryCancel>(line).zdim.is_some());
    assert!(refusal::<FirstCtaid>(&line.replace("_}", "%r4}")).contains("the sink _"));

    let line = "clusterlaunchcontrol.query_cancel.get_first_ctaid::y.b32.b128 %r1, %q1;";
    let part: FirstCtaidPart = read(line);
    assert_eq!(
        part.get_first_ctaid_dimension,
        Some(FirstCtaidPartGetFirstCtaidDimension::GetFirstCtaidY)
    );
    assert!(read::<QueryCancel>(line).reg.is_some());
}

#[test]
fn barriers() {
    fn both<
        I: ptx_instructions::InstructionSet + std::str::FromStr<Err = ptx_instructions::Diagnostic>,
    >(
        line: &str,
    ) -> I {
        let opcode =
            if line.starts_with("barrier") { BarrierOpcode::Barrier } else { BarrierOpcode::Bar };
        assert_eq!(read::<Barrier>(line).opcode, opcode);
        read(line)
    }
    let sync: BarrierSync = both("barrier.cta.sync.aligned 0;");
    assert_eq!((sync.cta, sync.aligned, sync.a, sync.b), (true, true, 0.into(), None));
    assert_eq!(both::<BarrierArrive>("barrier.arrive 1, 64;").b, 64.into());
    let popc: BarrierPopc = both("barrier.red.popc.u32 %r1, 1, !%p1;");
    assert_eq!((popc.b, text(&popc.c)), (None, "!%p1".to_owned()));
    let red: BarrierRed = both("barrier.red.or.aligned.pred %p1, 1, 32, %p2;");
    assert_eq!((red.op, red.b), (BarrierRedOp::Or, Some(32.into())));
    assert_eq!(both::<BarSync>("bar.sync 0, 128;").b, Some(128.into()));
    assert!(both::<BarArrive>("bar.cta.arrive %r1, %r2;").cta);
    assert_eq!(text(&both::<BarPopc>("bar.red.popc.u32 %r1, 0, 64, %p1;").d), "%r1");
    assert_eq!(both::<BarRed>("bar.red.and.pred %p1, 0, !%p2;").op, BarRedOp::And);
    assert_eq!(refusal::<BarArrive>("bar.arrive 1;"), "bar.arrive takes 2 operands, found 1");
}

#[test]
fn ex2() {
    let lines = [
        "ex2.approx.ftz.f32 %f1, 0f3F800000;",
        "ex2.approx.f16x2 %r1, %r2;",
        "ex2.approx.ftz.bf16 %h1, %h2;",
    ];
    let single: Ex2Single = read(lines[0]);
    assert_eq!((single.ftz, single.a), (true, 1.0_f32.into()));
    assert_eq!(read::<Ex2Half>(lines[1]).atype, Ex2HalfAtype::F16x2);
    assert_eq!(read::<Ex2Brain>(lines[2]).btype, Ex2BrainBtype::Bf16);
    let whole = lines.map(read::<Ex2>).map(|ex2| (ex2.f32, ex2.atype, ex2.btype));
    assert_eq!(
        whole,
        [
            (true, None, None),
            (false, Some(Ex2Atype::F16x2), None),
            (false, None, Some(Ex2Btype::Bf16))
        ]
    );
    assert_eq!(refusal::<Ex2>("ex2.approx.bf16 %h1, %h2;"), "ex2.approx.bf16 needs .ftz");
    assert_eq!(
        "ex2.f32.ftz.approx %f1, 0f3F800000;".parse::<Ex2Single>().unwrap().to_string(),
        lines[0]
    );
}

#[test]
fn sust() {
    let line = "sust.b.2d.wb.v2.b16.trap [surf, {%r1, %r2}], {%h1, %h2};";
    let bits: SustBits = read(line);
    assert_eq!(
        (bits.dim, bits.cop, bits.vec),
        (SustBitsDim::_2d, Some(SustBitsCop::Wb), Some(SustBitsVec::V2))
    );
    assert_eq!((bits.ctype, bits.mode), (SustBitsCtype::B16, Some(SustBitsMode::Trap)));
    assert_eq!([text(&bits.a), text(&bits.b), text(&bits.c)], ["surf", "{%r1, %r2}", "{%h1, %h2}"]);
    assert!(read::<Sust>(line).b_modifier);

    let line = "sust.p.1d.b32 [%rd1, {%r1}], %r2;";
    let formatted: SustFormatted = read(line);
    assert_eq!((formatted.vec, formatted.mode), (None, None));
    assert!(read::<Sust>(line).p);

    let line = "sust.b.a1d.v4.b8.zero [%rd1, {%r1, %r2}], {%b1, %b2, %b3, %b4};";
    assert_eq!(read::<SustArray>(line).adim, SustArrayAdim::A1d);
    assert_eq!(read::<Sust>(line).dim, None);
}
