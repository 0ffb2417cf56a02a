//! Renaming, in the tree and in the source, and fresh names.

use std::collections::HashSet;

use ptx_instructions::{Diagnostic, Edits, FreshNames, Spanned, Symbol, parse};

const HEADER: &str = ".version 8.0 .target sm_80 ";

/// Renames both ways, which must agree.
fn renamed_by(
    items: &str,
    new_name: impl Fn(Symbol<'_>) -> Option<String>,
) -> Result<String, Diagnostic> {
    let source = format!("{HEADER}{items}");
    let module = parse(&source).unwrap();
    let resolution = module.resolve();
    let mut edits = Edits::new(&source);
    let failed = edits.rename(&resolution, &new_name).is_err();
    let (text, tree) = (edits.apply().unwrap(), resolution.rename(&new_name));
    assert_eq!(failed, tree.is_err());
    assert_eq!(&parse(&text).unwrap(), tree.as_ref().unwrap_or(&module));
    tree.map(|_| text[HEADER.len()..].to_owned())
}

fn renamed(items: &str, pairs: &[(&str, &str)]) -> Result<String, Diagnostic> {
    renamed_by(items, |symbol| {
        Some(pairs.iter().find(|(old, _)| *old == symbol.to_string())?.1.to_owned())
    })
}

fn kernel(body: &str) -> String {
    format!(".entry k() {{ {body} }}")
}

#[test]
fn every_kind_of_mention_changes() {
    let template = r"
        .func (.param .b32 RESULT) FUNCTION(.param .b32 INPUT);
        .func (.param .b32 r) ALIAS(.param .b32 i);
        .global .u32 GLOBAL[4];
        .global .u64 table[3] = {FUNCTION, 0, generic(GLOBAL)+4};
        .global .u8 byte = 0xFF(GLOBAL);
        .func (.param .b32 RESULT) FUNCTION(.param .b32 INPUT) { ld.param.b32 r, [INPUT]; st.param.b32 [RESULT], r; }
        .alias ALIAS, FUNCTION;
        .entry KERNEL() {
            .reg .pred PREDICATE; .reg .b32 SCALAR; .reg .v2 .b32 VECTOR; .local .b32 LOCAL;
            LIST: .branchtargets LABEL; CALLEES: .calltargets FUNCTION; PROTOTYPE: .callprototype _ ();
            @!PREDICATE ld.v2.u32 {SCALAR, _}, GLOBAL[SCALAR+1];
            setp.eq.and.s32 PREDICATE|_, VECTOR.x, SCALAR, !PREDICATE;
            mov.u64 a, GLOBAL+4;
            call (SCALAR), a, (SCALAR), CALLEES; call a, PROTOTYPE;
            brx.idx SCALAR, LIST;
            LABEL: bra LABEL; END:
        }
        .section .debug_info { .b64 LABEL+1 .b32 END-LABEL .b64 KERNEL .b64 LOCAL }
        @@DWARF .quad GLOBAL
    ";
    let is_marked = |word: &str| {
        word.len() > 2 && word != "DWARF" && word.chars().all(|c| c.is_ascii_uppercase())
    };
    let words = template.split_inclusive(|c: char| !c.is_ascii_alphanumeric());
    let expected: String =
        words
            .map(|word| {
                if is_marked(&word[..word.len() - 1]) { format!("new_{word}") } else { word.into() }
            })
            .collect();
    let result = renamed_by(template, |symbol| {
        is_marked(&symbol.to_string()).then(|| format!("new_{symbol}"))
    });
    assert_eq!(result.unwrap(), expected);
}

#[test]
fn only_the_chosen_scope_changes() {
    let source =
        kernel(".reg .b32 a; { neg.s32 a, a; .reg .f32 a; neg.f32 a, a; } /* a */ abs.s32 a, a;");
    let outer = HEADER.len() + source.find("a;").unwrap();
    assert_eq!(
        renamed_by(&source, |symbol| (symbol.span().range().start == outer).then(|| "z".into()))
            .unwrap(),
        kernel(".reg .b32 z; { neg.s32 z, z; .reg .f32 a; neg.f32 a, a; } /* a */ abs.s32 z, z;")
    );
}

#[test]
fn members_of_a_range() {
    let source = kernel(".reg .b32 %r<4000000000> /* all */, %s0; add.s32 %r1, %r01, %r2;");
    for (pairs, expected) in [
        (&[("%r1", "x")][..], ".reg .b32 %r<4000000000>, x /* all */, %s0; add.s32 x, x, %r2;"),
        (
            &[("%r1", "%t1"), ("%r2", "%t2")],
            ".reg .b32 %t<4000000000> /* all */, %s0; add.s32 %t1, %t1, %t2;",
        ),
        (
            &[("%r1", "%r2"), ("%r2", "%r1")],
            ".reg .b32 %r<4000000000> /* all */, %s0; add.s32 %r2, %r2, %r1;",
        ),
        (&[("%r2", "%r9")], ".reg .b32 %r<4000000000> /* all */, %s0; add.s32 %r1, %r01, %r9;"),
        (
            &[("%r1", "%s1"), ("%r2", "%s2")],
            ".reg .b32 %r<4000000000>, %s1, %s2 /* all */, %s0; add.s32 %s1, %s1, %s2;",
        ),
    ] {
        assert_eq!(renamed(&source, pairs).unwrap(), kernel(expected));
    }
}

#[test]
fn a_range_of_labels_is_written_out() {
    let source = kernel("list: .branchtargets L<2>, M<1>; L0: L1: M0: ret;");
    let expected = kernel("list: .branchtargets L0, last, M<1>; L0: last: M0: ret;");
    assert_eq!(renamed(&source, &[("L1", "last")]).unwrap(), expected);
    let error = renamed(&kernel("list: .branchtargets L<4000000000>; L0: ret;"), &[("L0", "x")])
        .unwrap_err();
    assert_eq!(error.code(), "bad-rename");
}

#[test]
fn a_name_that_changes_a_meaning_is_refused() {
    for (body, old, new) in [
        (".reg .b32 a, b;", "a", "b"),
        (".reg .b32 a, r<4>;", "a", "r3"),
        (".reg .b32 r<4>; neg.s32 r1, r2;", "r1", "r2"),
        (".reg .b32 a; { .reg .b32 b; neg.s32 b, a; }", "a", "b"),
        (".reg .b32 a; { .reg .b32 b; neg.s32 b, a; }", "b", "a"),
        (".reg .b32 a; { .reg .b32 r<4>; neg.s32 r0, a; }", "a", "r1"),
        (".reg .b32 a; mov.u32 a, %laneid;", "a", "%laneid"),
        (".reg .b32 a; mov.u32 a, undeclared;", "a", "undeclared"),
        (".reg .b32 a; L: ret;", "L", "a"),
        ("A: { bra A; B: ret; }", "B", "A"),
    ] {
        let error = renamed(&kernel(body), &[(old, new)]).expect_err(body);
        assert_eq!(error.code(), "bad-rename", "{body}");
        assert!(error.message().contains(&format!("`{new}`")), "{error}");
    }
    assert!(renamed(".global .u32 g; .section .debug_str { s: .b8 0 }", &[("g", "s")]).is_err());
    assert_eq!(
        renamed(&kernel(".reg .b32 a;"), &[("a", "b; exit")]).unwrap_err().code(),
        "bad-name"
    );
}

#[test]
fn a_swap_and_harmless_hiding_are_allowed() {
    let source = kernel(".reg .b32 a, b; neg.s32 a, b; { .reg .b32 c; neg.s32 c, c; }");
    let expected = kernel(".reg .b32 b, a; neg.s32 b, a; { .reg .b32 a; neg.s32 a, a; }");
    assert_eq!(renamed(&source, &[("a", "b"), ("b", "a"), ("c", "a")]).unwrap(), expected);
}

/// Two functions with a `%r1` each. The first has a variable in that register, and one in a location list.
fn with_dwarf(declared: &str, name: &str) -> String {
    let number = name.bytes().fold(0, |number, byte| number << 8 | u64::from(byte));
    let size = (64 - number.leading_zeros()).div_ceil(7);
    let bytes = (0..size)
        .map(|index| (number >> (7 * index) & 127 | u64::from(index + 1 < size) << 7).to_string());
    let register = format!(".b8 144 .b8 {}", bytes.collect::<Vec<_>>().join(" .b8 "));
    let (block, second_list, length, int) = (size + 1, size + 35, size + 57, size + 59);
    format!(
        ".func f() {{ .reg .b32 {declared}; F: neg.s32 {name}, %r0; }}
         .func g() {{ .reg .b32 %r1; G: neg.s32 %r1, 1; }}
         .section .debug_abbrev {{ .b8 1,17,1,0,0, 2,46,1,17,1,0,0, 3,52,0,2,10,73,19,0,0, 4,52,0,2,6,0,0, 5,36,0,0,0, 0 }}
         .section .debug_loc {{
             .b64 F .b64 F .b8 {block}, 0 {register} .b64 0, 0
             .b64 G .b64 G .b8 5 .b8 144, 177, 228, 149, 1 .b64 0, 0 }}
         .section .debug_info {{ .b32 {length} .b8 2, 0 .b32 .debug_abbrev .b8 8, 1
             .b8 2 .b64 F .b8 3, {block} {register} .b32 {int} .b8 4 .b32 .debug_loc .b8 4 .b32 0 .b8 0
             .b8 2 .b64 G .b8 4 .b32 .debug_loc+{second_list} .b8 4 .b32 {second_list} .b8 0
             .b8 5, 0 }}
         .section .debug_pubnames {{ .b32 20 .b8 2, 0 .b32 .debug_info .b32 {} .b32 {int} .b8 105, 0 .b32 0 }}",
        length + 4
    )
}

#[test]
fn dwarf_follows_a_renamed_register() {
    let source = with_dwarf("%r<2>", "%r1");
    let rename =
        |new: &str| renamed_by(&source, |symbol| (symbol.member() == Some(1)).then(|| new.into()));
    let tokens = |text: String| {
        text.replace(',', " ").replace(".b8", "").split_whitespace().collect::<Vec<_>>().join(" ")
    };
    for new in ["x", "sum", "%counter"] {
        assert_eq!(tokens(rename(new).unwrap()), tokens(with_dwarf(&format!("%r<2>, {new}"), new)));
    }
    assert_eq!(rename("%nine_chr").unwrap_err().code(), "bad-rename");
}

#[test]
fn damaged_dwarf_is_no_panic() {
    let source = with_dwarf("%r<2>", "%r1");
    let sections = source.find(".section").unwrap();
    let numbers = source.match_indices(' ').map(|(at, _)| at + 1).filter(|at| *at > sections);
    let numbers: Vec<usize> =
        numbers.filter(|at| source[*at..].starts_with(|c: char| c.is_ascii_digit())).collect();
    assert!(numbers.len() > 20);
    for at in numbers {
        for damage in ["0", "9", "127", "255"] {
            let rest = source[at..].trim_start_matches(|c: char| c.is_ascii_digit());
            let damaged = format!("{}{damage}{rest}", &source[..at]);
            match renamed(&damaged, &[("%r1", "%sum")]) {
                Ok(text) => assert!(text.contains("neg.s32 %sum, %r0;")),
                Err(error) => assert_eq!(error.code(), "bad-rename"),
            }
        }
    }
}

#[test]
fn registers_are_not_renamed_over_dwarf_that_cannot_be_read() {
    // The block's length takes it to the last address, and a reference follows it.
    let sections = ".section .debug_abbrev { .b8 1,52,0,2,9,73,19,0,0, 0 }
        .section .debug_info { .b32 22 .b8 2, 0 .b32 .debug_abbrev .b8 8, 1
            .b8 233,255,255,255,255,255,255,255,255,1 .b32 0 }";
    let source = format!("{} {sections}", kernel(".reg .b32 a; neg.s32 a, a;"));
    assert_eq!(renamed(&source, &[("a", "sum")]).unwrap_err().code(), "bad-rename");
    assert!(renamed(&source, &[("k", "j")]).unwrap().starts_with(".entry j()"));
    let old_lines = format!("{}\n@@DWARF .byte 0x61\n", kernel(".reg .b32 a;"));
    assert_eq!(renamed(&old_lines, &[("a", "sum")]).unwrap_err().code(), "bad-rename");
}

#[test]
fn embedded_source_hides_no_name_from_fresh_names() {
    let embedded = ".nv_intermediate_source_section { .code_block {
        .ir_name: \"tile\" .sourceFileName: 1 .source_begin
        a lone \" and an open /*
        .source_end
    } }";
    let module = parse(&format!("{HEADER}{embedded} .global .u32 g; .file 1 \"a\"")).unwrap();
    assert_eq!(FreshNames::new(&module).name("g").unwrap(), "g_a");
}

#[test]
fn fresh_names_are_new() {
    let body = kernel(".reg .b32 %r<9>, t, t_a7; { inner: mov.u32 undeclared, v.x; }");
    let module = parse(&format!("{HEADER}{body} .section .debug_str {{ text: }}")).unwrap();
    let mut fresh = FreshNames::new(&module);
    let used =
        ["%r", "%r3", "t", "t_a", "k", "inner", "undeclared", "v", "text", "%tid", "%envreg"];
    let mut seen: HashSet<String> = used.map(String::from).into();
    for hint in used.iter().cycle().skip(2).take(800) {
        let name = fresh.name(hint).unwrap();
        assert!(name.starts_with(hint) && seen.insert(name.to_string()), "{name}");
    }
    assert_eq!(fresh.name("free").unwrap(), "free");
    assert!(fresh.name("not a name").is_err());
}

#[test]
fn a_new_name_does_not_run_into_the_word_before_it() {
    let source = kernel(".reg .b32%r1; mov.u32%r1, 1;");
    let expected = kernel(".reg .b32 sum; mov.u32 sum, 1;");
    assert_eq!(renamed(&source, &[("%r1", "sum")]).unwrap(), expected);
}

#[test]
fn the_resolution_of_another_text_is_refused() {
    let source = format!("{HEADER}{}", kernel(".reg .b32 a; neg.s32 a, a;"));
    let (module, shifted) = (parse(&source).unwrap(), format!("  {source}"));
    let failure = Edits::new(&shifted)
        .rename(&module.resolve(), |symbol| symbol.is_register().then_some("b"))
        .map(drop);
    assert_eq!(failure.unwrap_err().code(), "bad-edit");
}
