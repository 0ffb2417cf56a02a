//! The statements of C++, as nvcc reads them.

use super::{expect, report};

#[test]
fn legal_statements_of_cpp_pass() {
    let legal = [
        r#"asm("mov.u32 %0, %%laneid;" : "=r"(x));"#,
        r#"__asm__ __volatile__("mov.u32 %0, %laneid;" : "=r"(a[i ? 0 : 1]) :: "memory");"#,
        r#"asm("add.f32 %0, %1, %2;" : "=f"(ns::x) : "r"(f<1, 2>(y)), "f"(z));"#,
        r#"asm("add.u32 %[d], %[d], %2;" : [d] "=r"(x) : "0"(x), "n"(4));"#,
        r#"asm("mad.lo.u32 %1, %1, %0, %0;" : "+r"(x) : "0"(x));"#,
        r#"asm("{ .reg .pred p; L%=: setp.ne.u32 p, %0, 0; @p bra L%=; }" :: "r"(x));"#,
        r#"asm("add%1.f32 %0, %0, %0;" : "+f"(x) : "C"(mode));"#,
        r#"asm("ld.global.L2::%2B.u32 %0, [%1+%3];" : "=r"(x) : "l"(p), "n"(128), "n"(4));"#,
        r#"asm("ld.shared.u32 %0, [%1];" : "=r"(x) : "r"(p));"#,
        r#"asm("@elsewhere add.u32 t, t, %0;" :: "r"(x));"#,
        r#"asm(".visible .func f() { ret; }");"#,
        r#"asm volatile("" ::: "memory");"#,
        "asm(R\"x(mov.u32 %0, 1; // )\"\n)x\" : \"=r\"(x));",
        "#define ID(x) \\\n  asm(\"mov.u32 %0, \\\n%%smid;\" \\\r\n : \"=r\"(x))",
        "int n = 1'000; char c = '\"'; /* asm(\"no\") */ asm(\"trap;\"); // asm(\"no\") \\\n asm(\"no\")",
    ];
    expect("a.cu", &legal.map(|source| (source, "1/0")));
    expect("a.cu", &[(r#"asm("{ .reg .b32 t;"); f(); asm("mov.b32 %0, t; }" : "=r"(x));"#, "2/0")]);
}

#[test]
fn faults_in_cpp_are_found_at_their_place() {
    expect(
        "a.cuh",
        &[
            (
                r#"asm("mov.u32 %0, 1;\n\t" /* é */ "ld.glboal.u32 %0, [a];" : "=r"(x));"#,
                "unknown-modifier at .glb; 1/0",
            ),
            (r#"asm("\x6dov.u32\040%0, %2;" : "=r"(x) : "r"(y));"#, "asm-operand at %2;\"; 1/0"),
            (
                "asm(R\"(\n  add.u32 %0, %0, %1;\n)\" : \"+r\"(x) : \"l\"(y));",
                "operand-type at %1;; 1/0",
            ),
            (r#"asm("add.u32 %0, %0, 1;" : "+f"(x));"#, "operand-type at %0, ; 1/0"),
            (r#"asm("add.u32 %1, %0, 1;" : "+r"(x) : "r"(y));"#, "written-input at %1, ; 1/0"),
            (r#"asm("cp.async.wait_group %0;" :: "r"(n));"#, "operand-kind at %0;\"; 1/0"),
            (r#"asm("ld.global.u32 %0, [%1];" : "=r"(x) : "r"(p));"#, "operand-type at %1];; 1/0"),
            (
                r#"asm("ld.global.u32 %0, [%1];" : "=r"(x) : "m"(p));"#,
                "asm-constraint at \"m\"(; 1/0",
            ),
            (r#"asm("mov.u32 %0, 1;" : "r"(x));"#, "asm-constraint at \"r\"(; 1/0"),
            (r#"asm("mvo.u32 %0, 1;" : "=r"(x));"#, "unknown-opcode at mvo.; 1/0"),
            (r#"asm("mov %0, 1;" : "=r"(x));"#, "missing-modifier at mov ; 1/0"),
            (r#"asm("mov.u32 %0, %%clock" : "=r"(x));"#, "syntax at %%cl; 1/0"),
            (r#"asm("{ .reg .f32 t; add.u32 t, t, 1; }");"#, "operand-type at t, t; 1/0"),
        ],
    );
}

#[test]
fn percent_signs_count_only_with_operands() {
    expect(
        "a.cu",
        &[
            (r#"asm("{ .reg .b16 %7; mov.b16 %7, 0; }");"#, "1/0"),
            (r#"asm("{ .reg .b32 %r1; mov.b32 %r1, %smid; }" ::: "memory");"#, "1/0"),
            (r#"asm("{ .reg .b32 n; mov.b32 n, %%smid; }");"#, "syntax at %%sm; 1/0"),
            (r#"asm("{ .reg .b32 n; mov.b32 n, %%smid; }" ::: "memory");"#, "syntax at %%sm; 1/0"),
            (r#"asm("neg.s32 %000, %01;" : "=r"(a) : "r"(b));"#, "1/0"),
            (r#"asm("neg.s32 %0, %w1;" : "=r"(a) : "r"(b));"#, "asm-operand at %w1;; 1/0"),
            (r#"asm("{ .reg .b32 %t1; mov.b32 %0, 1; }" : "=r"(a));"#, "asm-operand at %t1;; 1/0"),
            (r#"asm("{ .reg .b32 %%t1, %rd1; mov.b32 %0, 1; }" : "=r"(a));"#, "1/0"),
            (r#"asm("mov.b32 %0, 7 % 4;" : "=r"(a));"#, "asm-operand at % 4;; 1/0"),
            (r#"asm("mov.b32 %0, 7 %% 4;" : "=r"(a));"#, "1/0"),
        ],
    );
}

#[test]
fn operands_and_clobbers_follow_nvcc() {
    expect(
        "a.cu",
        &[
            (r#"asm("neg.s32 %0, %0;" : "+r"(a) :: "cc");"#, "asm-constraint at \"cc\"; 1/0"),
            (r#"asm("add.u32 %0, %1, %2;" : "=r"(a) : "r"(b) "r"(c));"#, "1/0"),
            (r#"asm("bar.arrive %0, 64;" :: "n"(15));"#, "1/0"),
            (r#"asm("bar.arrive %0, 64;" :: "n"(N));"#, "1/0"),
            (r#"asm("bar.arrive %0, 64;" :: "n"(017));"#, "1/0"),
            (r#"asm("bar.arrive %0, 64;" :: "n"(0x11u));"#, "operand-range at %0, ; 1/0"),
            (
                "#define ID 4\nasm(\"bar.arrive %0, 64;\" :: \"n\"(ID << 2));",
                "operand-range at %0, ; 1/0",
            ),
            (
                r#"asm("cp.async.cg.shared.global [%0], [%1], %2;" :: "r"(s), "l"(g), "n"(8));"#,
                "operand-range at %2;\"; 1/0",
            ),
            (r#"asm("ld.u32 %0, [%1+%2];" : "=r"(a) : "l"(p), "n"(-4));"#, "1/0"),
            (r#"asm("max.f16x2 %0, %0, %1;" : "+r"(a) : "n"(0));"#, "operand-kind at %1;\"; 1/0"),
        ],
    );
}

#[test]
fn a_text_operand_is_followed_only_as_whole_modifiers() {
    expect(
        "a.cu",
        &[
            (r#"asm("@p mul%1.f32 %0, %0;" : "+f"(a) : "C"(m));"#, "operand-count at mul%; 1/0"),
            (r#"asm("mul.r%1.f32 %0, %0, %0;" : "+f"(a) : "C"(m));"#, "0/1"),
            (r#"asm("mul.%1.f32 %0, %0, %0;" : "+f"(a) : "C"(m));"#, "0/1"),
            (r#"asm("mul.f16%1x2 %0, %0, %0;" : "+r"(a) : "C"(m));"#, "0/1"),
            (r#"asm("mov.u32 %0, %%ctaid%1;" : "=r"(a) : "C"(m));"#, "0/1"),
            (r#"asm("%0 a, b;" :: "C"(opcode));"#, "0/1"),
        ],
    );
}

#[test]
fn literals_of_every_kind_are_passed_or_read() {
    let wrong = r#"asm("neg.s64 %0, %0;" : "+r"(a));"#;
    for before in [
        r#"f('\177', '"');"#,
        r#"f('\x7f', '\'', U'\u00e9', '"');"#,
        "f(0x1'F, 1.5'0);",
        "\u{feff}",
    ] {
        assert_eq!(report("a.cu", &[], &format!("{before}\n{wrong}")), "operand-type at %0, ; 1/0");
    }
    expect(
        "a.cu",
        &[
            (r#"asm("add.u32 %0, %1, %2;" : "=r"(a) : "n"('\x30'), "n"('\060'));"#, "1/0"),
            (r#"asm(u8"neg.s64 " u8R"(%0, %0;)" : "+r"(a));"#, "operand-type at %0, ; 1/0"),
            (r#"asm("{ .reg .b32 v; /* }} */"); asm("mov.b32 v, 0; // {\n}");"#, "2/0"),
            (r#"asm("{ .reg .b32 v;"); asm("}"); asm("trap; }");"#, "syntax at }\");; 3/0"),
        ],
    );
}

#[test]
fn a_fault_is_shown_where_its_text_is() {
    let source =
        "asm(\"ld.v4.b32 {\\n\"\n\"  %0, %1\\n\"\n\"}, [%2];\" : \"=r\"(a), \"=r\"(b) : \"l\"(p));";
    assert_eq!(report("a.cu", &[], source), "vector-length at %0, ; 1/0");
}

#[test]
fn what_other_processors_run_is_skipped() {
    let foreign = [
        r#"asm volatile("rdtsc" : "=a"(lo), "=d"(hi));"#,
        r#"asm volatile("pause;");"#,
        r#"asm("mov %1, %0; add $1, %0;" : "=r"(x) : "r"(y));"#,
        r#"asm("mov %1, %0;" : "=r"(x) : "r"(y));"#,
        r#"asm("add %0, %1, %2" : "=r"(x) : "r"(y), "r"(z));"#,
        r#"asm("fence.i" ::: "memory");"#,
        r#"asm("fence.tso;" ::: "memory");"#,
        r#"asm("mov.m.x m2, x0, 1");"#,
        r#"asm("fmul.s %0, %1, %1\n" : "=&f"(x) : "f"(y));"#,
        r#"asm("ld.d %0, %1, 0;" : "=r"(x) : "r"(y));"#,
        r#"asm("cvt.s.w %0, %1;" : "=f"(x) : "f"(y));"#,
        r#"asm("vadd.f32 %0, %1, %1" : "=w"(x) : "w"(y));"#,
        r#"asm("vmax.s32 q0, q1, q2;");"#,
        r#"asm("" : "+x"(x) :: "cc");"#,
        r#"int f() asm("other_name");"#,
    ];
    for file in ["a.c", "a.cu"] {
        for statement in foreign {
            assert_eq!(
                report(file, &[], &format!("void f() {{ {statement} }}")),
                "0/1",
                "{statement}"
            );
        }
    }
    expect(
        "a.h",
        &[
            (r#"__device__ void f() { asm("s_waitcnt vmcnt(0);"); }"#, "0/1"),
            (
                r#"__device__ void f() { asm("mov %0, 1;" : "=r"(x)); }"#,
                "missing-modifier at mov ; 1/0",
            ),
            (r#"__device__ void f() { asm("trap"); }"#, "syntax at trap; 1/0"),
            (
                r#"INLINE void f() { asm("bar.sync 0;"); asm("membar.gpu;"); }"#,
                "unknown-modifier at .gpu; 2/0",
            ),
        ],
    );
}

#[test]
fn a_comment_that_takes_the_code_is_noticed() {
    let kernel = |text: &str| {
        report(
            "a.cu",
            &[],
            &format!(r#"__global__ void k() {{ asm({text} : "=r"(x) : "r"(y)); }}"#),
        )
    };
    assert_eq!(kernel(r#""// add one" "add.u32 %0, %1, 1;""#), r#"unset-output at "=r"; 1/0"#);
    assert!(kernel(r#""{ // add one" "add.u32 %0, %1, 1; }""#).starts_with("unclosed-block at "));
    assert_eq!(kernel(r#""// hides %0 and %1""#), "1/0");
}

#[test]
fn a_typo_in_a_kernel_is_no_other_processor() {
    let kernel = |code: &str| report("a.cu", &[], &format!("__global__ void k() {{\n{code}\n}}"));
    for word in ["syncthreads", "exitt", "addu32"] {
        let wanted = format!("unknown-opcode at {}; 1/0", &word[..4]);
        assert_eq!(kernel(&format!("asm(\"{word};\");")), wanted);
    }
    for foreign in [
        r#"asm("s_nop 0;");"#,
        r#"asm("v_mov_b32 %0, 0 ; clear it;" : "=v"(x));"#,
        r#"asm("; a marker;");"#,
        r#"asm(".p2align 4;");"#,
        "#ifdef EMULATED\nasm(\"nop;\");\n#endif",
    ] {
        assert_eq!(kernel(foreign), "0/1", "{foreign}");
    }
}
