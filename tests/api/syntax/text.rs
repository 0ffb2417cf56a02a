//! The public lexer and the line index.

use ptx_instructions::Spanned;
use ptx_instructions::text::{Lexer, LineIndex, TokenKind};

#[test]
fn lexemes_account_for_every_byte_of_any_text() {
    let parts = [
        "/",
        "*",
        "\"",
        "\r",
        "\n",
        " ",
        "#",
        ".",
        "a",
        "0f",
        "é",
        "\0",
        "\x1a",
        "@",
        ".source_begin",
        "\n.source_end\n",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let text: String = (0..rng.usize(..12)).map(|_| rng.choice(parts).unwrap()).collect();
        assert_eq!(Lexer::new(&text).map(|each| each.as_str()).collect::<String>(), text);
        assert!(
            Lexer::new(&text)
                .all(|each| !each.span().is_empty() && text[each.span().range()] == *each.as_str())
        );
    }
}

#[test]
fn comments_are_only_where_ptxas_sees_them() {
    let text = "a /* 1 */ \"// no\" // 2\r\n.source_begin\n/* no\n.source_end\n# 1 \"//\"\n/* open";
    let comments = Lexer::new(text).filter(|each| each.kind() == TokenKind::Comment);
    assert_eq!(comments.map(|each| each.as_str()).collect::<Vec<_>>(), ["/* 1 */", "// 2"]);
}

#[test]
fn columns_count_characters_after_a_byte_order_mark() {
    let lines = LineIndex::new("\u{feff}a\r\n€b\n");
    assert_eq!(
        [3, 4, 6, 9, 11].map(|at| (lines.line(at), lines.column(at))),
        [(1, 1), (1, 2), (2, 1), (2, 2), (3, 1)]
    );
    assert_eq!([0, 1, 3, 4].map(|line| lines.start(line)), [None, Some(0), Some(11), None]);
}
