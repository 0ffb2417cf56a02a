//! The conditions and the macros of C++.

use super::{expect, expect_with, report, run};

const WRONG: &str = r#"asm("neg.s64 %0, %0;" : "+r"(a));"#;

#[test]
fn a_branch_that_no_build_takes_is_skipped() {
    let dropped = [
        "#if 0\nit's \"broken",
        "#if true\n#else",
        "/* off */ # if (false)",
        "#if 0 && UNKNOWN",
        "#if 2 * 3 != 6 ? 1 : 1 >> 1 // never",
        "#if 1\n#elif UNKNOWN",
        "#define LEVEL 2\n#if LEVEL > 2",
        "#define AT_LEAST(n) (3 >= n)\n#if !AT_LEAST(3)",
        "#undef FAST\n#ifdef FAST",
    ];
    for lines in dropped {
        assert_eq!(report("a.cu", &[], &format!("{lines}\n{WRONG}\n#endif\n")), "0/1", "{lines}");
    }
    let kept = [
        "#ifdef UNKNOWN",
        "#if UNKNOWN\n#else",
        "#if 0\n#elif F(1)",
        "#ifndef N\n#define N 0\n#endif\n#if N",
        "#if -1 > 0u",
    ];
    for lines in kept {
        let source = format!("{lines}\n{WRONG}\n#endif\n");
        assert_eq!(report("a.cu", &[], &source), "operand-type at %0, ; 1/0", "{lines}");
    }
    let source = format!("#if defined A && B == 2\n{WRONG}\n#endif\n");
    assert_eq!(report("a.cu", &["-DA", "-D", "B=2"], &source), "operand-type at %0, ; 1/0");
    assert_eq!(report("a.cu", &["-DB=3"], &source), "0/1");
    assert_eq!(report("a.cu", &["-UA"], &source), "0/1");
    assert_eq!(run("a.cu", &["-D", "1x"], &source).status, 2);
}

#[test]
fn an_architecture_holds_for_what_is_compiled_for_it() {
    let under = |lines: &str| {
        format!("{lines}\nasm(\"redux.sync.add.u32 %0, %0, -1;\" : \"+r\"(x));\n#endif\n")
    };
    let (too_low, right) = ("needs-target at redu; 1/0", "1/0");
    expect_with(
        "a.cu",
        &["--arch", "sm_75", "-DGIVEN"],
        &[
            (&under("#if 1"), too_low),
            (&under("#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700"), too_low),
            (&under("#if __CUDA_ARCH__ >= 750 && CUDART_VERSION >= 11000"), too_low),
            (&under("#if __CUDA_ARCH__ >= 700\n#define HAS_IT\n#endif\n#ifdef HAS_IT"), too_low),
            (&under("#ifndef GUARD_H\n#define GUARD_H"), too_low),
            (&under("#ifdef GIVEN"), too_low),
            (&under("#if __CUDA_ARCH__ >= 800"), right),
            (&under("#if __CUDA_ARCH__ < 800\n#else"), right),
            (&under("#if __CUDA_ARCH__ >= 800\n#define HAS_IT\n#endif\n#ifdef HAS_IT"), right),
            (&under("#if COMPILER(OTHER) || __CUDA_ARCH__ >= 800"), right),
            (&under("#ifdef NOT_GIVEN"), right),
            (
                "#define WAIT asm(\"griddepcontrol.wait;\")\n#if __CUDA_ARCH__ >= 900\nWAIT;\n#endif",
                right,
            ),
            ("#define WAIT asm(\"griddepcontrol.wait;\")\nWAIT;", "needs-target at grid; 1/0"),
            ("NV_IF_TARGET(NV_PROVIDES_SM_90, (asm(\"griddepcontrol.wait;\");))", right),
        ],
    );
    let specific =
        "#ifdef __CUDA_ARCH_FEAT_SM90_ALL\nasm(\"tcgen05.wait::st.sync.aligned;\");\n#endif";
    assert_eq!(report("a.cu", &["--arch", "sm_90"], specific), right);
    assert_eq!(report("a.cu", &["--arch", "sm_90a"], specific), "needs-target at tcge; 1/0");
    assert_eq!(run("a.cu", &["--arch", "sm_1"], specific).status, 2);
}

#[test]
fn macros_are_expanded() {
    let load = "#define LOAD(type, letter) asm(\"ld.\" #type \" %0, [%1];\" : \"=\" #letter (v) : \"l\"(p))\n";
    expect(
        "a.cu",
        &[
            (
                "#define OP \"neg\"\nasm(OP \".s64 %0, %0;\" : \"+r\"(a));",
                "operand-type at %0, ; 1/0",
            ),
            (
                "#define OUT \"=r\"(a), \"=l\"(b)\nasm(\"mov.b64 {%0, %1}, 0;\" : OUT);",
                "operand-type at %1},; 1/0",
            ),
            (
                "#define S(x) #x\n#define T(x) S(x)\n#define N 16\nasm(\"bar.sync \" T(N) \";\");",
                "operand-range at 16; 1/0",
            ),
            (
                "#define J(a, ...) a##__VA_ARGS__ __VA_OPT__(\";\")\n#define END \"exit\"\nasm(J(E, ND));",
                "1/0",
            ),
            (load, "0/1"),
            ("#define S(x) #x\n#define OP(op) asm(S(op) \".s32 t, t;\")", "0/1"),
            ("#define S(x) #x\n#define OP(op) asm(S(op) \".s32 t, t;\")\nOP(neg);", "1/0"),
            (
                "#define S(x) #x\n#define T(x) S(x)\nasm(\"cp.async.wait_group \" T(DEPTH) \";\");",
                "0/1",
            ),
            (&format!("{load}LOAD(u32, r); LOAD(f64, d);"), "1/0"),
            (&format!("{load}LOAD(u32, r); LOAD(u64, h);"), "operand-type at %0, ; 1/0"),
            (
                &format!("{load}#define EACH(f) f(u32, r); f(u33, r)\nEACH(LOAD);"),
                "unknown-modifier at .\" #; 1/0",
            ),
            ("#define A B\n#define B A\nasm(A);", "0/1"),
            (r#"asm("add." TYPE " %0, %0, 1;" : "+r"(x));"#, "0/1"),
            (r#"asm("mov.u32 %0, %1;" : OUTPUTS);"#, "0/1"),
        ],
    );
}

#[test]
fn each_way_of_a_condition_is_read_and_no_mixture() {
    let pair = |letter| {
        format!(
            "#ifdef WIDE\n#define T \"s64\"\n#else\n#define T \"s32\"\n#endif\n#if !defined(WIDE)\n#define C \"+r\"\n#else\n#define C \"+{letter}\"\n#endif\nasm(\"neg.\" T \" %0, %0;\" : C(a));"
        )
    };
    let inner = |value| {
        format!("asm(\"mov.u32 %0, \"\n#if A\n\"1;\"\n#else\n\"{value};\"\n#endif\n: \"=r\"(x));")
    };
    let replaced = "#define T \"s32\"\n#define C \"+r\"\n#if WIDE\n#undef T\n#undef C\n#define T \"s64\"\n#define C \"+l\"\n#endif\nasm(\"neg.\" T \" %0, %0;\" : C(a));";
    expect(
        "a.cu",
        &[
            (&pair("l"), "1/0"),
            (&pair("h"), "operand-type at %0, ; 1/0"),
            (&inner("2"), "1/0"),
            (&inner("2, 3"), "operand-count at mov.; 1/0"),
            (replaced, "1/0"),
            (
                "#if IS_64\n#define P \"l\"\n#else\n#define P \"r\"\n#endif\nasm(\"st.global.u8 [%0], 0;\" :: P(p));",
                "1/0",
            ),
            (
                "#if !defined(_WIN64) && !__LP64__\nasm(\"st.global.u8 [%0], 0;\" :: \"r\"(p));\n#endif",
                "0/1",
            ),
            (
                "#if A\nasm(\"{ .reg .b32 t;\");\n#else\nasm(\"{ .reg .b64 t;\");\n#endif\nasm(\"}\");",
                "3/0",
            ),
        ],
    );
}

#[test]
fn a_fault_in_a_macro_stays_there_and_names_the_use() {
    let source = "#define FENCE(scope) asm(\"fence.sc.\" #scope \";\")\n\nFENCE(gl);";
    let fault = run("a.cu", &[], source).json().remove(0);
    assert_eq!([&fault["line"], &fault["end_line"], &fault["related"][0]["line"]], [1, 1, 3]);
}
