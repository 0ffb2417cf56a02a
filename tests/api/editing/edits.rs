//! Edits to the source through spans.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ptx_instructions::{Edits, Guarded, Instruction, Span, Spanned, Statement, parse};

const OPEN: &str = ".version 8.0\n.target sm_80\n.entry k() {\n";

/// Edits a kernel with this body, and gives the new body. The result must still parse.
fn edited(body: &str, edit: impl FnOnce(&mut Edits<'_>, &[&Statement<Instruction>])) -> String {
    let source = format!("{OPEN}{body}}}");
    let module = parse(&source).unwrap();
    let mut edits = Edits::new(&source);
    edit(&mut edits, &module.walk().collect::<Vec<_>>());
    let result = edits.apply().unwrap();
    parse(&result).unwrap();
    result.strip_prefix(OPEN).unwrap().strip_suffix('}').unwrap().to_owned()
}

#[test]
fn insertion_before() {
    for (body, index, expected) in [
        ("\t@p ret;\n", 0, "\texit;\n\t@p ret;\n"),
        ("  L: @!p ret;\n", 1, "  L: exit;\n  @!p ret;\n"),
        ("  ret; trap;\n", 1, "  ret; exit;\n  trap;\n"),
        ("  /* a\n b */ ret;\n", 0, "  /* a\n b */ exit;\n ret;\n"),
        ("L:\n\n    ret;\n", 0, "    exit;\nL:\n\n    ret;\n"),
        ("  ret;\r\n", 0, "  exit;\r\n  ret;\r\n"),
    ] {
        assert_eq!(
            edited(body, |edits, all| _ = edits.insert_before(all[index], "exit;")),
            expected
        );
    }
}

#[test]
fn insertion_after() {
    for (body, expected) in [
        ("  ret; // why\n", "  ret; // why\n  exit;\n"),
        ("  ret; /* a\n // b */ // c\r\n", "  ret; /* a\n // b */ // c\r\n  exit;\n"),
        ("  ret; /* a */ trap; // b\n", "  ret; /* a */ exit;\n  trap; // b\n"),
        ("L: // loop\n\tret;\n", "L: // loop\n\texit;\n\tret;\n"),
        ("  L: ret;\n", "  L: exit;\n  ret;\n"),
        ("  ret;", "  ret;exit;\n  "),
    ] {
        assert_eq!(edited(body, |edits, all| _ = edits.insert_after(all[0], "exit;")), expected);
    }
}

#[test]
fn insertion_after_the_last_line_of_the_text() {
    let source = format!("{OPEN}}} // end");
    let module = parse(&source).unwrap();
    let result =
        Edits::new(&source).insert_after(module.items.last().unwrap(), ".global .u32 g;").apply();
    assert_eq!(result.unwrap(), format!("{source}\n.global .u32 g;"));
}

#[test]
fn each_new_line_is_indented_and_ended_like_its_neighbour() {
    let result = edited("\tret;\r\n", |edits, all| {
        _ = edits.insert_before(all[0], "{\n  trap;\n\n  exit;\r\n}\n")
    });
    assert_eq!(result, "\t{\r\n\t  trap;\r\n\r\n\t  exit;\r\n\t}\r\n\tret;\r\n");
}

#[test]
fn a_string_that_spans_lines_is_not_indented() {
    let result =
        edited("  ret;\n", |edits, all| _ = edits.replace(all[0], ".pragma \"a\nb\";\nexit;"));
    assert_eq!(result, "  .pragma \"a\nb\";\n  exit;\n");
}

#[test]
fn a_new_comment_swallows_no_code() {
    assert_eq!(
        edited("  ret; trap;\n", |edits, all| _ = edits.replace(all[0], "// gone")),
        "  // gone\n   trap;\n"
    );
    assert_eq!(
        edited("  ret;\n", |edits, all| _ = edits.replace(all[0], "// gone")),
        "  // gone\n"
    );
    assert_eq!(
        edited("  ret; trap;\n", |edits, all| _ = edits.replace(all[0], "/* // */")),
        "  /* // */ trap;\n"
    );
}

#[test]
fn removal_takes_the_guard_and_an_emptied_line_but_no_comment() {
    for (body, expected) in [
        ("  @p ret;  \r\n  trap;\n", "  trap;\n"),
        ("  ret; // why\n", "   // why\n"),
        ("  ret; trap;\n", "   trap;\n"),
    ] {
        assert_eq!(edited(body, |edits, all| _ = edits.remove(all[0])), expected);
    }
}

#[test]
fn an_operand_is_replaced_in_place() {
    let result = edited("  add.s32  a,/* x */b ,1; // y\n", |edits, all| {
        edits.replace(&all[0].as_instruction().unwrap().operands().nth(1).unwrap(), 7);
    });
    assert_eq!(result, "  add.s32  a,/* x */7 ,1; // y\n");
}

#[test]
fn edits_at_one_place_keep_their_meaning_and_order() {
    for (body, expected) in
        [("ret;\ntrap;\n", "a:\nb:\nc:\nd:\nexit;\n"), ("ret; trap;\n", " a:\nb:\nc:\nd:\nexit;\n")]
    {
        let result = edited(body, |edits, all| {
            edits.replace(all[1], "exit;").insert_before(all[1], "c:").insert_before(all[1], "d:");
            edits.insert_after(all[0], "a:").insert_after(all[0], "b:").remove(all[0]);
        });
        assert_eq!(result, expected);
    }
}

#[test]
fn overlapping_edits_are_an_error() {
    let source = format!("{OPEN}  {{\n  ret;\n  }}\n}}");
    let module = parse(&source).unwrap();
    let [block, ret] = module.walk().collect::<Vec<_>>()[..] else { panic!() };
    for result in [
        Edits::new(&source).replace(ret, "exit;").replace(ret, "trap;").apply(),
        Edits::new(&source).remove(ret).remove(ret).apply(),
        Edits::new(&source).replace(ret, "exit;").remove(block).apply(),
        Edits::new(&source).replace(block, "").insert_after(ret, "exit;").apply(),
    ] {
        let error = result.unwrap_err();
        assert_eq!((error.code(), error.line()), ("bad-edit", Some(5)));
    }
}

#[test]
fn a_span_outside_the_text_is_an_error() {
    let built = Guarded::<Instruction>::new(ptx_instructions::isa::Exit::new());
    assert_eq!(
        Edits::new("ret;").insert_before(&built, "exit;").apply().unwrap_err().code(),
        "bad-edit"
    );
    for bytes in [2..9, 9..10, 3..4] {
        assert_eq!(
            Edits::new("// é").replace(&Span::new(bytes), "").apply().unwrap_err().code(),
            "bad-edit"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    /// Whatever the layout, editing the text is editing the tree, and no comment is lost.
    #[test]
    fn text_edits_equal_tree_edits(steps in prop::collection::vec((0..5_usize, 0..8_usize, 0..32_u8), 1..8)) {
        const STATEMENTS: [&str; 5] = ["ret;", "@!p\ntrap;", "L:", "{ .reg .b32 a; }", ".loc 1 2 3 "];
        const GAPS: [&str; 8] = ["", " ", "\n", "\r\n\t", " // é\n  ", "/* é */", "/* é\n*/\n", "\n\n"];
        let body: String = steps.iter().flat_map(|&(statement, gap, _)| [STATEMENTS[statement], GAPS[gap]]).collect();
        let source = format!("{OPEN}{body}}}");
        let module = parse(&source).unwrap();
        let (mut edits, mut expected) = (Edits::new(&source), Vec::new());
        let statements = &module.functions().next().unwrap().body.as_ref().unwrap().statements;
        for (statement, &(.., actions)) in statements.iter().zip(&steps).rev() {
            if actions & 1 != 0 {
                edits.insert_after(statement, "after: // new");
                expected.push("after:".parse().unwrap());
            }
            match actions >> 2 {
                0 | 1 => _ = edits.remove(statement),
                2 | 3 => {
                    edits.replace(&statement.span(), "exit; // new");
                    expected.push("exit;".parse().unwrap());
                }
                _ => expected.push(statement.clone()),
            }
            if actions & 2 != 0 {
                edits.insert_before(statement, "before: // new");
                expected.push("before:".parse().unwrap());
            }
        }
        expected.reverse();
        let result = edits.apply().unwrap();
        let read = parse(&result).unwrap();
        prop_assert_eq!(&read.functions().next().unwrap().body.as_ref().unwrap().statements, &expected);
        prop_assert_eq!(result.matches('é').count(), source.matches('é').count());
    }
}

#[test]
fn nothing_is_inserted_inside_the_statement_that_holds_a_line_marker() {
    let source = format!("{OPEN}.reg .b32 r;\nmov.u32 r,\n# 1 \"x\"\n1;\nret;\n}}");
    let module = parse(&source).unwrap();
    let marker = module.walk().find(|statement| matches!(statement, Statement::LineMarker(_)));
    for after in [true, false] {
        let mut edits = Edits::new(&source);
        match after {
            true => edits.insert_after(marker.unwrap(), "exit;"),
            false => edits.insert_before(marker.unwrap(), "exit;"),
        };
        let edited = edits.apply().unwrap();
        assert!(edited.contains("mov.u32 r,\n# 1 \"x\"\n1;"), "{edited}");
        assert_eq!(parse(&edited).unwrap().walk().count(), module.walk().count() + 1);
    }
}
