//! The calls of Triton, CuTe DSL and MLIR.

use super::expect;

#[test]
fn the_text_and_the_constraints_are_found_by_position_or_by_name() {
    expect(
        "a.py",
        &[
            (
                r#"tl.inline_asm_elementwise("neg.s32 $0, $1;", "=r,r", [x], tl.int32, True, 1)"#,
                "1/0",
            ),
            (
                r#"tl.inline_asm_elementwise("neg.s3 $0, $1;", "=r,r", [x])"#,
                "unknown-modifier at .s3 ; 1/0",
            ),
            (
                "inline_asm_elementwise(constraints=('=r,' 'l'), asm='''\n neg.s32 $0, $1;''')",
                "operand-type at $1;'; 1/0",
            ),
            (
                r#"llvm.inline_asm(T.i32(), [a, f(b, "c")], "neg.s32 ${0}, $2;", "=r,r")"#,
                "asm-operand at $2;\"; 1/0",
            ),
            (
                r#"llvm.inline_asm(res=None, operands_=[], asm_string="trap;", constraints="~{memory}")"#,
                "1/0",
            ),
            (r#"llvm.inline_asm(t, o, "add.s32 $0, $0, $1;", "=r,r,0")"#, "1/0"),
            (r#"llvm.inline_asm(t, o, "$$L${:uid}: mov.u32 $0, %laneid;", "=r")"#, "1/0"),
            (r#"llvm.inline_asm(t, o, "bra $L;", "")"#, "asm-operand at $L;\"; 1/0"),
            (
                r#"cute.arch.inline_ptx("st.v2.b32 [{$r0}], {{$r1}, {$r2}};", read_only_args=a)"#,
                "1/0",
            ),
            (r#"cute.arch.inline_ptx("neg.s32 {$w0};")"#, "operand-count at neg.; 1/0"),
            (r#"tl.inline_asm_elementwise("v_mov_b32 $0, $1", "=v,v", [x])"#, "0/1"),
            ("# inline_asm(a, b, 'x', '')\ns = f'{d['#']}\"'\ndef inline_asm(a): pass", "0/0"),
            ("source = '''asm volatile(\"trap;\");'''", "0/1"),
        ],
    );
}

#[test]
fn a_name_has_a_value_if_it_is_assigned_once() {
    let call = r#"inline_asm(t, o, f"{{ neg.{kind} $0, $1; }}", "=l" + ",l" * 1)"#;
    let with = |before: &str| format!("{before}{call}");
    expect(
        "a.py",
        &[
            (&with("kind = 's64'\n"), "1/0"),
            (&with("kind: str = 's' '32'\ndef f():\n    "), "operand-type at $0, ; 1/0"),
            (&with("bits = 64\nkind = tl.constexpr(f's{bits}')\n"), "1/0"),
            (&with("kind = 's32'\ndef f():\n    kind = 's64'\n    "), "1/0"),
            (&with("def g():\n    kind = 's32'\ndef f():\n    "), "0/1"),
            (&with("kind = 's32'\ndef f(kind):\n    "), "0/1"),
            (&with("kind = 's32'\nif wide: kind = 's64'\n"), "0/1"),
            (&with("kind = 's'\nkind += '64'\n"), "0/1"),
            (&with("kind = 's32'\nfor kind in kinds:\n    "), "0/1"),
            (&with("kind = 's32' if narrow else 's64'\n"), "0/1"),
            (&with("kind = kind + kind\n"), "0/1"),
        ],
    );
}

#[test]
fn purity_is_what_volatile_is_not() {
    let atom = r#""atom.add.u32 $0, [$1], 1;", "=r,l""#;
    expect(
        "a.py",
        &[
            (
                &format!("inline_asm_elementwise({atom}, [p], is_pure=True)"),
                "missing-volatile at atom; 1/0",
            ),
            (&format!("inline_asm_elementwise({atom}, [p], tl.int32, False, 1)"), "1/0"),
            (&format!("inline_asm(t, o, {atom})"), "missing-volatile at atom; 1/0"),
            (&format!("inline_asm(t, o, {atom}, has_side_effects=True)"), "1/0"),
            (&format!("inline_asm(t, o, {atom}, **options)"), "1/0"),
            (
                r#"inline_asm_elementwise("neg.s32 $0, $1;", "=r,r,r", [x], pack=1)"#,
                "unused-operand at r\", ; 1/0",
            ),
            (r#"inline_asm_elementwise("neg.s32 $0, $1;", "=r,r,r", [x], pack=2)"#, "1/0"),
        ],
    );
}
