//! What compiles and is wrong.

use super::{expect, expect_with, report, run};

#[test]
fn an_operand_is_used() {
    expect(
        "a.cu",
        &[
            (
                r#"asm("min.u32 %0, %0, %1;" : "+r"(a) : "r"(a), "l"(b));"#,
                "unused-operand at \"l\"(; 1/0",
            ),
            (r#"asm("neg.s32 %0, %0;" : "+r"(a), "+h"(b));"#, "unused-operand at \"+h\"; 1/0"),
            (r#"asm("neg.s32 %0, %0; // %1" : "+r"(a) : "r"(b));"#, "1/0"),
            (r#"asm volatile("" : "+f"(a) : "r"(b));"#, "1/0"),
            (r#"asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(a));"#, "1/0"),
        ],
    );
}

#[test]
fn an_output_gets_a_value() {
    let with = |text: &str, outputs: &str| {
        format!(r#"asm("{{ .reg .pred p; setp.ne.u32 p, %1, 0; {text} }}" : {outputs} : "r"(b));"#)
    };
    let (out, both) = (r#""=r"(a)"#, r#""+r"(a)"#);
    expect(
        "a.cu",
        &[
            (&with("xor.b32 %0, %1, %0;", out), "unset-output at %0; ; 1/0"),
            (&with("@!p mov.b32 %0, 1;", out), "unset-output at %0, ; 1/0"),
            (&with("@p bra END; mov.b32 %0, 1; END:", out), "unset-output at %0, ; 1/0"),
            (&with("", out), "unset-output at \"=r\"; 1/0"),
            (&with("@p mov.b32 %0, 1;", both), "1/0"),
            (&with("@p mov.b32 %0, 1; @!p mov.b32 %0, 2;", out), "1/0"),
            (&with("mov.b32 %0, 0; @p add.u32 %0, %0, 1;", out), "1/0"),
            (&with("@p bra B; mov.b32 %0, 1; bra END; B: mov.b32 %0, 2; END:", out), "1/0"),
            (&with("AGAIN: mov.b32 %0, 1; @p bra AGAIN;", out), "1/0"),
            (
                r#"asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; selp.b32 %1, 1, 0, p; @p mov.b32 %0, 1; }" : "=r"(a), "=r"(ok) : "r"(b));"#,
                "1/0",
            ),
        ],
    );
    expect("a.rs", &[(r#"asm!("neg.s32 {0}, {0};", out(reg32) a);"#, "unset-output at {0};; 1/0")]);
}

#[test]
fn a_side_effect_needs_volatile() {
    let exchange = r#"("atom.exch.b32 %0, [%1], 0;" : "=r"(a) : "l"(p)"#;
    let either = "#undef asm\n#ifdef __GNUC__\n#define asm __asm__ __volatile__\n#else\n#define asm asm volatile\n#endif\n";
    expect(
        "a.cu",
        &[
            (&format!("asm{exchange});"), "missing-volatile at atom; 1/0"),
            (&format!("asm volatile{exchange});"), "1/0"),
            (&format!("asm{exchange} : \"memory\");"), "1/0"),
            (&format!("{either}asm{exchange}); asm{exchange});"), "2/0"),
            (&format!("{either}#undef asm\nasm{exchange});"), "missing-volatile at atom; 1/0"),
            (
                r#"asm("mbarrier.arrive.b64 %0, [%1];" : "=l"(a) : "l"(p));"#,
                "missing-volatile at mbar; 1/0",
            ),
            (
                r#"asm("ld.acquire.sys.u32 %0, [%1];" : "=r"(a) : "l"(p));"#,
                "missing-volatile at ld.a; 1/0",
            ),
            (r#"asm("mov.u64 %0, %%globaltimer;" : "=l"(a));"#, "missing-volatile at mov.; 1/0"),
            (r#"asm("mov.u32 %0, %%smid;" : "=r"(a));"#, "1/0"),
            (r#"asm("ld.u32 %0, [%1];" : "=r"(a) : "l"(p));"#, "1/0"),
            (r#"asm("shfl.sync.bfly.b32 %0, %0, 1, 31, -1;" : "+r"(a));"#, "1/0"),
            (r#"asm("st.u32 [%0], 0;" :: "l"(p));"#, "1/0"),
        ],
    );
}

#[test]
fn a_carry_comes_from_a_statement_that_stays() {
    let (low, high) =
        (r#"("sub.cc.u32 %0, %0, 1;" : "+r"(a));"#, r#"("subc.u32 %0, %0, 0;" : "+r"(b));"#);
    expect(
        "a.cu",
        &[
            (&format!("asm{low} asm volatile{high}"), "lost-carry at subc; 2/0"),
            (&format!("asm volatile{low} asm volatile{high}"), "2/0"),
            (&format!("#define asm asm volatile\nasm{low} asm{high}"), "2/0"),
            (
                &format!(r#"asm{low} asm("add.cc.u32 %0, %0, 1; addc.u32 %0, %0, 0;" : "+r"(b));"#),
                "2/0",
            ),
        ],
    );
}

#[test]
fn names_stay_within_braces() {
    expect(
        "a.cu",
        &[
            (
                r#"asm(".reg .pred q, r; WAIT: @q bra WAIT;");"#,
                "unscoped-name at q, r; unscoped-name at WAIT; 1/0",
            ),
            (r#"asm("{"); asm(".reg .pred q;"); asm("}");"#, "3/0"),
            (r#"asm("WAIT%=: bra WAIT%=; // %0" :: "r"(a));"#, "1/0"),
            (r#"asm(".global .u32 count;");"#, "1/0"),
        ],
    );
}

#[test]
fn a_name_one_slip_from_a_declared_one_is_an_error() {
    let slip = r#"asm("{ .reg .b32 total; mov.b32 totla, 0; }");"#;
    expect(
        "a.cu",
        &[
            (slip, "undeclared at totl; 1/0"),
            (&format!(r#"asm("{{ .reg .b32 totla;"); {slip} asm("}}");"#), "3/0"),
            (r#"asm("{ bra EXITT; EXIT: }");"#, "undeclared at EXIT; 1/0"),
            (r#"asm("{ .reg .b32 t<2>; mov.b32 t2, 0; }");"#, "undeclared at t2, ; 1/0"),
            (r#"asm("mov.u32 %0, %%warpidx;" : "=r"(a));"#, "undeclared at %%wa; 1/0"),
            (r#"asm("{ .reg .b32 total; mov.b32 total, elsewhere; @%p1 trap; }");"#, "1/0"),
        ],
    );
}

#[test]
fn the_noisy_warnings_are_given_on_request() {
    let acquire = r#"asm volatile("ld.acquire.cta.u32 %0, [%1];" : "=r"(a) : "l"(p)"#;
    let twice = |constraint| {
        format!(r#"asm("neg.s32 %0, %1; add.s32 %0, %0, %1;" : "{constraint}"(a) : "r"(b));"#)
    };
    assert_eq!(report("a.cu", &[], &format!("{acquire}); {}", twice("=r"))), "2/0");
    expect_with(
        "a.cu",
        &["--warn", "missing-clobber,early-write"],
        &[
            (&format!("{acquire});"), "missing-clobber at ld.a; 1/0"),
            (&format!("{acquire} : \"memory\");"), "1/0"),
            (&twice("=r"), "early-write at %0, ; 1/0"),
            (&twice("=&r"), "1/0"),
            (r#"asm("neg.s32 %0, %1;" : "=r"(a) : "r"(b));"#, "1/0"),
        ],
    );
}

#[test]
fn a_fix_leaves_nothing_to_report() {
    let faulty = [
        r#"asm("atom.exch.b32 %0, [%1], 0;" : "=r"(a) : "l"(p));"#,
        r#"asm("neg.s32 %0, %0;" : "=r"(a));"#,
        r#"asm("add.cc.u32 %0, %0, 1;" : "+r"(a)); asm("addc.u32 %0, %0, 0;" : "+r"(b));"#,
        r#"asm("mov.u32 %0, %%laneidd;" : "=r"(a));"#,
        r#"asm("mov.u32 %0, 7 % 2;" : "=r"(a));"#,
        r#"/* é */ asm("mov.u32 %0, 1;\n" "cvt.rn.f64.f32 %1, %2;" : "=r"(a), "=d"(b) : "f"(c));"#,
    ];
    for source in faulty {
        let fix = run("a.cu", &[], source).json().remove(0)["fix"].take();
        let [start, end]: [usize; 2] = serde_json::from_value(fix["span"].clone()).expect(source);
        let fixed =
            [&source[..start], fix["replacement"].as_str().unwrap(), &source[end..]].concat();
        assert!(!report("a.cu", &[], &fixed).contains(" at "), "{fixed}");
    }
}

#[test]
fn a_comment_allows_a_code_in_its_statement() {
    let statement = "asm(\"neg.s32 %0, %0;\"\n    : \"+r\"(a)\n    : \"r\"(b));";
    let unused = "unused-operand at \"r\"(; ";
    expect(
        "a.cu",
        &[
            (
                &format!(
                    "// ptx-tools: allow(unused-operand) for the order\n{statement}\n{statement}"
                ),
                &format!("{unused}2/0"),
            ),
            (&format!("{statement} /* ptx-tools: allow(lost-carry, unused-operand) */"), "1/0"),
            (&format!("// ptx-tools: allow(lost-carry)\n{statement}"), &format!("{unused}1/0")),
        ],
    );
    expect(
        "a.py",
        &[("# ptx-tools: allow(unused-operand)\ninline_asm(t, o,\n 'trap;', 'r')", "1/0")],
    );
}
