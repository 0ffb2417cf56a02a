//! Kernels without a fault, and what they leave in memory.

use ptx_run::Launch;

use super::outcome;

fn words(items: &str, body: &str, launch: Launch) -> Vec<u32> {
    outcome(items, body, launch).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_lock_is_taken_in_turn_within_a_warp_and_across_blocks() {
    let body = "spin: atom.acquire.gpu.cas.b32 a, [out], 0, 1; setp.ne.u32 p, a, 0; @p bra spin;
        ld.u32 b, [out+4]; add.u32 b, b, 1; st.u32 [out+4], b; st.release.gpu.u32 [out], 0;";
    assert_eq!(words("", body, Launch::new(3, 40))[..2], [0, 120]);
}

#[test]
fn a_block_can_wait_for_one_that_starts_after_it() {
    let body = "setp.eq.u32 p, id, 5; mov.u32 a, 0; @p bra go;
        wait: ld.acquire.gpu.u32 a, [own+4]; setp.eq.u32 p, a, 0; @p bra wait;
        go: add.u32 a, a, 1; st.release.gpu.u32 [own], a;";
    assert_eq!(words("", body, Launch::new(6, 1))[..6], [6, 5, 4, 3, 2, 1]);
}

#[test]
fn a_loop_that_gives_up_after_many_tries_is_no_deadlock() {
    let body = "mov.u32 b, 0; again: ld.volatile.u32 a, [out+4]; add.u32 b, b, 1;
        setp.eq.u32 p, a, 0; setp.lt.and.u32 p, b, 3000, p; @p bra again; st.u32 [out], b;";
    assert_eq!(words("", body, Launch::new(1, 1))[0], 3000);
}

#[test]
fn recursion_keeps_each_lanes_registers_and_frames() {
    let items = ".func (.reg .u32 r) sum(.reg .u32 n) { .local .u32 kept; .reg .pred p; .reg .u32 m;
        mov.u32 r, 0; setp.eq.u32 p, n, 0; @p ret; st.local.u32 [kept], n; sub.u32 m, n, 1; call (r), sum, (m);
        ld.local.u32 m, [kept]; add.u32 r, r, m; add.u32 r, r, n; }
        .global .u64 table = sum;";
    let body = "shape: .callprototype (.reg .u32 _) _ (.reg .u32 _);
        ld.global.u64 x, [table]; call (a), x, (t), shape; st.u32 [own], a;";
    assert!(
        words(items, body, Launch::new(1, 40))[..40]
            .iter()
            .copied()
            .eq((0..40).map(|n| n * (n + 1)))
    );
}

#[test]
fn tables_and_the_stack() {
    let body = "cases: .branchtargets even, odd; stacksave.u64 y; alloca.u64 x, 8; and.b32 a, t, 1; brx.idx a, cases;
        even: st.local.u32 [x+4], 10; bra done; odd: st.local.u32 [x+4], 11;
        done: ld.local.u32 a, [x+4]; stackrestore.u64 y; st.u32 [own], a;";
    assert_eq!(words("", body, Launch::new(1, 3))[..3], [10, 11, 10]);
}

#[test]
fn exchanges_meet_across_the_arms_of_a_branch() {
    let body = "setp.lt.u32 p, t, 2; @p bra low; shfl.sync.bfly.b32 a, t, 2, 31, 15; bra done;
        low: add.u32 b, t, 10; shfl.sync.bfly.b32 a, b, 2, 31, 15; done: st.u32 [own], a;";
    assert_eq!(words("", body, Launch::new(1, 4))[..4], [2, 3, 10, 11]);
}

#[test]
fn votes_matches_and_reductions() {
    for (statement, expected) in [
        ("vote.sync.ballot.b32 a, p, 15;", [0b0101; 4]),
        ("and.b32 b, t, 2; match.any.sync.b32 a, b, 15;", [3, 3, 12, 12]),
        ("redux.sync.add.u32 a, t, 15;", [6; 4]),
        ("elect.sync _|q, 15; selp.u32 a, 1, 0, q;", [1, 0, 0, 0]),
        ("bar.red.popc.u32 a, 0, !p;", [2; 4]),
        ("mov.u32 a, 0; @p activemask.b32 a;", [5, 0, 5, 0]),
        ("shfl.sync.up.b32 a, t, 1, 0, 15;", [0, 0, 1, 2]),
    ] {
        let body = format!("and.b32 a, t, 1; setp.eq.u32 p, a, 0; {statement} st.u32 [own], a;");
        assert_eq!(words("", &body, Launch::new(1, 4))[..4], expected, "{statement}");
    }
}

#[test]
fn blocks_of_a_cluster_read_each_others_shared_memory() {
    let body = "add.u32 a, id, 5; st.shared.u32 [cell], a; barrier.cluster.arrive; barrier.cluster.wait;
        mov.u32 b, %cluster_ctarank; xor.b32 b, b, 1; mapa.shared::cluster.u32 c, cell, b; ld.shared::cluster.u32 a, [c];
        barrier.cluster.arrive; barrier.cluster.wait; st.u32 [own], a;";
    assert_eq!(words(".shared .u32 cell;", body, Launch::new(4, 1).cluster(2))[..4], [6, 5, 8, 7]);
}

#[test]
fn a_product_of_ones_and_row_numbers() {
    // A has its row's number in every place, and B is all ones.
    let body = ".reg .b16 h; .reg .f32 f<4>; shr.u32 a, t, 2; cvt.rn.f16.u32 h, a; mov.b32 b, {h, h}; add.u32 a, a, 8;
        cvt.rn.f16.u32 h, a; mov.b32 c, {h, h}; mov.b32 d, 0x3C003C00;
        mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {f0, f1, f2, f3}, {b, c}, {d}, {0.0, 0.0, 0.0, 1.0};
        cvt.rzi.u32.f32 a, f3; st.u32 [own], a;";
    assert!(
        words("", body, Launch::new(1, 32))[..32]
            .iter()
            .copied()
            .eq((0..32).map(|lane| 8 * (lane / 4 + 8) + 1))
    );
}

#[test]
fn padding_may_be_loaded_and_one_value_stored_by_many() {
    let body =
        "st.shared.u32 [pair], 9; bar.sync 0; ld.shared.v2.u32 {a, b}, [pair]; add.u32 b, b, 1;
        mov.b64 x, {a, b}; mov.b64 {c, d}, x; st.u32 [own], c;";
    assert_eq!(words(".shared .align 8 .u32 pair[2];", body, Launch::new(1, 64))[63], 9);
}

#[test]
fn the_padding_of_a_vector_may_be_stored() {
    assert_eq!(
        words("", "mov.b32 c, d; st.v4.u32 [out], {1, 2, 3, c};", Launch::new(1, 1))[..3],
        [1, 2, 3]
    );
}

#[test]
fn cooperative_groups_find_the_memory_that_a_driver_gives_them() {
    let body = "mov.u32 a, %envreg2; mov.u32 b, %envreg1; mov.b64 x, {a, b}; atom.add.u32 c, [x+4], 1; red.max.u32 [out], c;
        mov.u32 d, %reserved_smem_offset_1; st.shared.u32 [d+64], c;";
    assert_eq!(words("", body, Launch::new(5, 1))[0], 4);
}

#[test]
fn values_of_128_bits_move_and_swap_whole() {
    let body = ".reg .b128 old, new; mov.b128 new, 5; st.b128 [out], new; mov.u64 x, 7; mov.b128 old, {x, x};
        atom.cas.b128 new, [out], new, old; st.b128 [out+16], new;";
    assert_eq!(words("", body, Launch::new(1, 1))[..8], [7, 0, 7, 0, 5, 0, 0, 0]);
}

#[test]
fn a_load_is_over_once_its_warp_has_shuffled() {
    let body = "st.shared.u32 [cell], 4; bar.sync 0; ld.shared.u32 a, [cell]; shfl.sync.idx.b32 b, a, 0, 31, -1;
        setp.eq.u32 p, t, 31; @p st.shared.u32 [cell], 5; st.u32 [own], b;";
    assert_eq!(words(".shared .u32 cell;", body, Launch::new(1, 32))[..32], [4; 32]);
}
