//! The calls of Rust, and the macros that make them.

use super::expect;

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
fn the_tokens_and_placeholders_are_rustcs() {
    expect(
        "a.rs",
        &[
            (
                r#"let c = ['\u{22}', '"', b'"']; asm!("neg.s64 {0}, {0};", inout(reg32) a);"#,
                "operand-type at {0},; 1/0",
            ),
            (r#"/* /*/ asm!("neg.s64;"); */ asm!("neg.s64;"); */"#, "0/0"),
            (r#"asm!("neg.s32 {fn}, {maß};", r#fn = out(reg32) a, maß = in(reg32) b);"#, "1/0"),
            (r#"asm!("neg.s32\u{0_0_20}{00}, {0};", inout(reg32) a);"#, "1/0"),
            (r#"asm!("neg.s32 {0:x}, {0};", inout(reg32) a);"#, "asm-operand at {0:x; 1/0"),
            (r#"asm!("bar.sync {};", const 99);"#, "operand-range at {};\"; 1/0"),
        ],
    );
}

#[test]
fn each_macro_has_its_scope() {
    expect(
        "a.rs",
        &[
            (r#"global_asm!(".global .u32 limit = {};", const N);"#, "1/0"),
            (
                r#"global_asm!(".func (.reg .b32 r) one() {{", "mov.b32 r, {};", "}}", const 1);"#,
                "1/0",
            ),
            (r#"global_asm!("bar.warp.sync 1;");"#, "misplaced at bar.; 1/0"),
            (r#"asm!(".entry inner() {{ exit; }}");"#, "misplaced at inne; 1/0"),
            (r#"naked_asm!("again: bra again;");"#, "1/0"),
            (r#"global_asm!(".globl f", "f:", "ret");"#, "0/1"),
        ],
    );
}

#[test]
fn text_comes_from_the_macros_of_the_file() {
    let fence = r#"macro_rules! fence { ($s:ident) => { asm!(concat!("fence.sc.", stringify!($s), ";")) } }"#;
    let loads = r#"
        macro_rules! order { (plain) => { "" }; ($o:ident) => { concat!(".", stringify!($o), ".gpu") }; }
        macro_rules! loads { ($($o:ident: $($bits:literal)|+),* $(,)?) => { $($( paste! {
            asm!(concat!("ld", order!($o), ".b", $bits, " {}, [{}];"), out([<reg $bits>]) v, in(reg64) p);
        } )+)* } }"#;
    expect(
        "a.rs",
        &[
            (
                r#"asm!(concat!("neg.s", 64, " {0}, {0};"), inout(reg32) a);"#,
                "operand-type at {0},; 1/0",
            ),
            (fence, "0/1"),
            (r#"seq!(N in 0..4 { asm!(concat!("pmevent ", stringify!(N), ";")); });"#, "0/1"),
            (&format!("{fence} fence!(gpu); fence!(sys);"), "1/0"),
            (&format!("{fence} fence!(gpu); fence!(device);"), "unknown-modifier at .\", ; 1/0"),
            (&format!("{fence} fence!(gpu); fence!(1);"), "1/1"),
            (&format!("{loads} loads!(plain: 16 | 32, acquire: 64,);"), "1/0"),
            (
                &format!("{loads} loads!(plain: 32, release: 32 | 64);"),
                "unknown-modifier at .\", ; 1/0",
            ),
            (r#"asm!(other_crate::text!(), in(reg32) a);"#, "0/1"),
        ],
    );
}

#[test]
fn cuda_oxide_has_the_constraints_of_nvcc() {
    expect(
        "a.rs",
        &[
            (r#"ptx_asm!("mov.u32 %0, %%laneid;", out("=r") a, options(register_only));"#, "1/0"),
            (r#"ptx_asm!("mov.u32 %0, %laneid;", out("=r") a);"#, "asm-operand at %lan; 1/0"),
            (r#"ptx_asm!("negg.s32 %0, %0;", inout("+r") a);"#, "unknown-opcode at negg; 1/0"),
            (
                r#"ptx_asm!("mov.u32 %0, %%clock;", out("=r") a, options(register_only));"#,
                "missing-volatile at mov.; 1/0",
            ),
            (r#"ptx_asm!("st.u32 [%0], %1;", in("l") p, in("r") a, clobber("memory"));"#, "1/0"),
        ],
    );
}
