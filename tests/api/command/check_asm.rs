//! `ptx-tools check-asm`.

use crate::harness::{Run, tool};

fn run(file: &str, flags: &[&str], source: impl AsRef<[u8]>) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), source).unwrap();
    tool(
        &[&["check-asm", "--message-format", "json", folder.path().to_str().unwrap()], flags]
            .concat(),
        "",
    )
}

/// Each fault as its code and the next characters of the source, and then the counts.
fn report(file: &str, flags: &[&str], source: &str) -> String {
    let run = run(file, flags, source);
    let mut objects = run.json();
    let counts = objects.pop().unwrap();
    assert_eq!(run.status, i32::from(!objects.is_empty()), "{run:?}");
    let faults = objects.iter().map(|fault| {
        let [line, column] =
            ["line", "column"].map(|key| fault[key].as_u64().unwrap() as usize - 1);
        let rest = source.lines().nth(line).unwrap().chars().skip(column).take(4);
        format!("{} at {}; ", fault["code"].as_str().unwrap(), String::from_iter(rest))
    });
    format!("{}{}/{}", String::from_iter(faults), counts["checked"], counts["skipped"])
}

#[track_caller]
fn expect(file: &str, cases: &[(&str, &str)]) {
    let wrong = cases
        .iter()
        .map(|(source, wanted)| (source, wanted, report(file, &[], source)))
        .filter(|(_, wanted, got)| *wanted != got);
    let wrong = Vec::from_iter(
        wrong.map(|(source, wanted, got)| format!("{source}\n  wanted {wanted}\n     got {got}\n")),
    );
    assert!(wrong.is_empty(), "{}", wrong.concat());
}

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
fn what_macros_build_and_other_processors_run_is_skipped() {
    let skipped = [
        r#"asm("add." TYPE " %0, %0, 1;" : "+r"(x));"#,
        r#"asm("mov.u32 %0, %1;" : OUTPUTS);"#,
        "asm(\"mov.u32 %0, \"\n#if A\n\"1;\"\n#else\n\"2;\"\n#endif\n: \"=r\"(x));",
        "#if 0\nit's \"broken\nasm(\"mov.u33 a;\");\n#endif",
        r#"asm("%0 a, b;" :: "C"(opcode));"#,
        r#"asm volatile("rdtsc" : "=a"(lo), "=d"(hi));"#,
        r#"asm volatile("pause;");"#,
        r#"asm("mov %1, %0; add $1, %0;" : "=r"(x) : "r"(y));"#,
        r#"asm("add %0, %1, %2" : "=r"(x) : "r"(y), "r"(z));"#,
        r#"asm("fence.i" ::: "memory");"#,
        r#"asm("vadd.f32 %0, %1, %1" : "=w"(x) : "w"(y));"#,
        r#"int f() asm("other_name");"#,
    ];
    expect("a.h", &skipped.map(|source| (source, "0/1")));
}

#[test]
fn rust_is_read_as_rustc_reads_it() {
    expect(
        "a.rs",
        &[
            (
                r#"fn f<'a>() { asm!("mov.u32 {}, %tid.x;", out(reg32) x, options(nostack)); }"#,
                "1/0",
            ),
            (
                r##"asm!("{{", r#"add.u64 {d}, {0}, {n};"#, "}}", in(reg64) f::<A, B>(), d = out(reg64) x, n = const 4,);"##,
                "1/0",
            ),
            (r#"core::arch::asm!("{ trap; }", options(raw)); /* /* */ asm!("no") */"#, "1/0"),
            (r#"asm!("call {f};", f = sym g);"#, "1/0"),
            (r#"global_asm!(".visible .func f() {{ ret; }}");"#, "1/0"),
            (
                "asm!(\"add.u32 \\\n   {0}, {0},\\u{20}{1};\", inout(reg32) x, in(reg64) y);",
                "operand-type at {1};; 1/0",
            ),
            (r#"asm!("mov.u32 {}, 1;", in(reg32) x);"#, "written-input at {}, ; 1/0"),
            (r#"asm!("mov.u32 {}, {};", out(reg32) x);"#, "asm-operand at {};\"; 1/0"),
            (r#"asm!("mov.u32 {}, 1;", out(reg) x);"#, "asm-constraint at reg); 1/0"),
            (r#"asm!("frob {}", out(reg32) x);"#, "unknown-opcode at frob; 1/0"),
            (r#"asm!(concat!("add.", $ty, " {0}, {0}, 1;"), inout(reg32) x);"#, "0/1"),
            (r#"asm!("mov {}, 5", out(reg) x);"#, "0/1"),
            (r#"asm!("cpuid", out("eax") x);"#, "0/1"),
        ],
    );
}

#[test]
fn an_architecture_holds_where_the_preprocessor_does_not_ask_for_one() {
    let statement = r#"asm("redux.sync.add.u32 %0, %0, -1;" : "+r"(x));"#;
    let guarded = format!("#if __CUDA_ARCH__ < 800\n#else\n{statement}\n#endif\n");
    assert_eq!(report("a.cu", &["--arch", "sm_80"], statement), "1/0");
    assert_eq!(report("a.cu", &["--arch", "sm_75"], &guarded), "1/0");
    assert_eq!(
        report("a.cu", &["--arch", "sm_75"], &(guarded + statement)),
        "needs-target at redu; 2/0"
    );
    assert_eq!(run("a.cu", &["--arch", "sm_1"], statement).status, 2);
}

#[test]
fn people_see_their_own_line() {
    let run = tool(
        &["check-asm", "-"],
        "void f() {\n  asm(\"add.u32 %0, %0, %1;\" : \"+r\"(x) : \"l\"(y));\n}\n",
    );
    insta::assert_snapshot!(run.stderr + &run.stdout);
}

#[test]
fn a_damaged_source_never_panics() {
    let source = "asm(R\"é(a.b %[x)é\" \"\\u12\\xé\\\" : [x] \"=r\"(y)); asm!(r#\"{é}\"#, \"\\u{é\", é = in(é) x); '\\é' #if";
    for end in (0..=source.len()).filter(|end| source.is_char_boundary(*end)) {
        for file in ["a.cu", "a.rs"] {
            assert!(run(file, &[], &source[..end]).status < 2);
        }
    }
}

#[test]
fn braces_after_asm_start_no_statement() {
    let nested = "asm {".repeat(50_000) + "asm(\"exit;\");" + &"}".repeat(50_000);
    assert_eq!(tool(&["check-asm", "-"], nested).stdout, "asm statements: 1 checked, 0 skipped\n");
}
