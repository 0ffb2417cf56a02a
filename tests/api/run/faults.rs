//! Each kind of fault, with its line, and the repair that makes the run clean.

use ptx_instructions::Code;
use ptx_run::Launch;

use super::{outcome, program};

const ITEMS: &str =
    ".shared .align 16 .u32 tile[64]; .shared .align 8 .u64 gate; .const .u32 table[2];
    .func endless() { call endless; }";
const OWN_WORD: &str = "mov.u32 c, tile; mad.lo.u32 c, t, 4, c;";

/// The fault must be on the line that ends in `//`. `[[...]]` is the repair, without which it is there.
fn assert_fault(code: Code, launch: Launch, body: &str, words: &str) {
    let (before, rest) = body.split_once("[[").unwrap_or((body, "]]"));
    let (repair, after) = rest.split_once("]]").unwrap();
    let faulty = format!("{OWN_WORD} {before}{after}");
    let error = outcome(ITEMS, &faulty, launch).expect_err(body);
    let line =
        program(ITEMS, &faulty).lines().position(|line| line.ends_with("//")).map(|at| at + 1);
    assert_eq!((error.kind(), error.line()), (code, line), "{error}");
    assert!(
        format!("{} {}", error.message(), error.help().unwrap_or("")).contains(words),
        "{error}"
    );
    if !repair.is_empty() {
        outcome(ITEMS, &format!("{OWN_WORD} {before}{repair}{after}"), launch).expect(body);
    }
}

#[test]
fn stray_addresses_name_what_is_nearest() {
    for (code, body, words) in [
        (Code::OutOfBounds, "st.u32 [own+36], 1; //", "byte 36 of buffer 0, which has 36 bytes"),
        (Code::OutOfBounds, "ld.u32 a, [own+-4]; //", "byte -4 of buffer 0"),
        (Code::OutOfBounds, "st.shared.u32 [c+256], 1; //", "byte 256 of `tile`"),
        (Code::OutOfBounds, "ld.const.u32 a, [table+8]; //", "byte 8 of `table`"),
        (Code::OutOfBounds, "cvta.const.u64 x, table; st.u32 [x], 1; //", "can only be read"),
        (Code::OutOfBounds, "mov.u64 x, 0; ld.u32 a, [x]; //", "address 0x0"),
        (Code::OutOfBounds, "mov.u64 x, -4; ld.u32 a, [x]; //", "near nothing"),
        (Code::OutOfBounds, ".local .u32 few[2]; st.local.u32 [few+8], 1; //", "byte 8 of `few`"),
        (Code::Misaligned, "ld.v2.u32 {a, b}, [own+4]; //", "multiple of 8"),
        (Code::Trap, "trap; //", "thread (0, 0, 0) of block (0, 0, 0)"),
    ] {
        assert_fault(code, Launch::new(1, 1), body, words);
    }
}

#[test]
fn races_in_a_warp_a_block_and_a_grid() {
    let exchange = |flip, repair| {
        format!(
            "st.shared.u32 [c], id; [[{repair}]] xor.b32 c, c, {flip};\nld.shared.u32 a, [c]; //"
        )
    };
    assert_fault(
        Code::Race,
        Launch::new(1, 32),
        &exchange(4, "bar.warp.sync -1;"),
        "bar.warp.sync",
    );
    assert_fault(
        Code::Race,
        Launch::new(2, 1),
        "[[mov.u64 out, own;]] st.u32 [out], id; //",
        "block (1, 0, 0)",
    );
    let message = "setp.eq.u32 p, t, 0; @p st.u32 [out+4], 7; @p membar.cta; @p st.volatile.u32 [out], 1; @p ret;
        setp.ne.u32 p, t, 32; @p ret; again: ld.volatile.u32 a, [out]; setp.eq.u32 p, a, 0; @p bra again; [[membar.cta;]]
        ld.u32 a, [out+4]; //";
    assert_fault(Code::Race, Launch::new(1, 64), message, "a write by thread (0, 0, 0)");
}

#[test]
fn asynchronous_work_must_be_waited_for_and_fenced() {
    let copy = "cp.async.ca.shared.global [c], [own], 4; cp.async.commit_group; [[cp.async.wait_group 0;]]\nld.shared.u32 a, [c]; //";
    assert_fault(Code::Race, Launch::new(1, 32), copy, "asynchronous write");
    let other = "cp.async.ca.shared.global [c], [own], 4; cp.async.wait_all; [[bar.warp.sync -1;]] xor.b32 c, c, 4;\nld.shared.u32 a, [c]; //";
    assert_fault(Code::Race, Launch::new(1, 32), other, "asynchronous write");
    let bulk = "st.shared.v4.u32 [c], {1, 2, 3, 4}; [[fence.proxy.async;]]
        cp.async.bulk.global.shared::cta.bulk_group [out], [c], 16; //";
    assert_fault(Code::Race, Launch::new(1, 1), bulk, "fence.proxy.async");
}

#[test]
fn undefined_values_are_found_at_their_use() {
    for (body, words) in [
        ("[[mov.u32 d, 0;]] add.u32 a, d, 1;\nst.u32 [own], a; //", "stored to global memory"),
        (
            "[[st.shared.u32 [c], 0;]] ld.shared.u32 a, [c]; setp.eq.u32 p, a, 0;\n@p bra end; //\nend: ret;",
            "decides",
        ),
        (
            "[[mov.u32 d, 0;]] add.u32 a, d, 1; mad.wide.u32 x, t, 8, out;\nst.v2.u32 [x], {t, a}; //",
            "stored to global memory",
        ),
        ("[[mov.u64 x, own;]] ld.u32 a, [x]; //", "address"),
    ] {
        assert_fault(Code::Uninitialized, Launch::new(1, 2), body, words);
    }
}

#[test]
fn a_product_of_undefined_factors_is_undefined() {
    let body = "[[mov.b32 d, 0;]] mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {a, b}, {d}, {t}, {0, 0};\nst.u32 [own], a; //";
    assert_fault(Code::Uninitialized, Launch::new(1, 32), body, "stored to global memory");
}

#[test]
fn threads_that_wait_in_vain() {
    let launch = Launch::new(2, 32);
    assert_fault(Code::Deadlock, launch, "bar.sync 1, 64; //", "waits for 64 threads, and only 32");
    let counting = "mov.u32 b, 0; again: add.u32 b, b, 1;\nld.acquire.gpu.u32 a, [out]; //\nsetp.eq.u32 p, a, 0; @p bra again; st.u32 [own], b;";
    assert_fault(Code::Deadlock, launch, counting, "a change at byte 0 of buffer 0");
    let gate = "mbarrier.init.shared.b64 [gate], 1; [[mbarrier.arrive.shared.b64 _, [gate];]]
        again: mbarrier.try_wait.parity.shared.b64 p, [gate], 0; //\n@!p bra again;";
    assert_fault(
        Code::Deadlock,
        Launch::new(1, 1),
        gate,
        "1 of 1 arrivals and 0 bytes at the mbarrier at byte 0 of `gate`",
    );
    let halves = "setp.lt.u32 p, t, 16; [[setp.lt.u32 p, t, 32;]]\n@p vote.sync.any.pred q, p, -1; //\nbarrier.sync 0;";
    assert_fault(Code::Divergence, launch, halves, "lanes 0xffff0000 never join");
}

#[test]
fn endless_recursion_overflows_the_stack() {
    let error = outcome(ITEMS, "call endless;", Launch::new(1, 1)).unwrap_err();
    assert_eq!((error.kind(), error.related().len()), (Code::StackOverflow, 8));
}

#[test]
fn what_is_not_implemented_stops_only_a_run_that_reaches_it() {
    let body = "setp.eq.u32 p, t, 0; [[setp.eq.u32 p, t, 1;]]\n@p multimem.st.u32 [own], t; //";
    assert_fault(Code::CannotRun, Launch::new(1, 1), body, "multimem.st.u32 cannot run");
}
