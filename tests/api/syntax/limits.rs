//! Within the stated limits nothing overflows a small stack, and beyond them the refusal is clear.

use std::hash::{BuildHasher, RandomState};

use ptx_instructions::{Parser, parse, parse_recovering};

use crate::harness::{kernel, module, read};

const BLOCKS: usize = 256;
const OPERATORS: usize = 256;
const INITIALISER_BRACES: usize = 64;

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

/// Each way in which an expression gets deep, with this many operators.
fn expressions(operators: usize) -> [String; 4] {
    [
        nest("(", "1", ")", operators),
        nest("~", "1", "", operators),
        nest("", "1", "+1", operators),
        nest("0?1:", "1", "", operators),
    ]
}

fn deep(blocks: usize, braces: usize, expression: &str) -> String {
    let variable =
        format!(".global .u64 a{} = {};", "[1]".repeat(braces), nest("{", expression, "}", braces));
    let statements = format!("{variable} .reg .b64 r; mov.b64 r, {expression};");
    kernel(&nest("{", &statements, "}", blocks - 1))
}

#[test]
fn everything_works_at_all_limits_at_once_on_a_small_stack() {
    let work = || {
        for expression in expressions(OPERATORS) {
            let text = deep(BLOCKS, INITIALISER_BRACES, &expression);
            let tree = read(&text);
            let (copy, hasher) = (tree.clone(), RandomState::new());
            assert_eq!(hasher.hash_one(&copy), hasher.hash_one(&tree));
            assert!(format!("{tree:?}").contains("Initializer"));
            assert!(parse_recovering(&text).module == tree);
            assert_eq!(tree.check().len(), 0, "{:?}", tree.check());
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn one_step_beyond_a_limit_is_one_error() {
    let mut texts = vec![deep(BLOCKS + 1, 1, "1"), deep(1, INITIALISER_BRACES + 1, "1")];
    texts.extend(
        expressions(OPERATORS + 1)
            .map(|expression| module(&format!(".global .u64 a = {expression};"))),
    );
    for text in texts {
        assert_eq!(parse(&text).unwrap_err().code(), "limit");
        assert_eq!(
            parse_recovering(&text)
                .diagnostics
                .iter()
                .map(|error| error.code())
                .collect::<Vec<_>>(),
            ["limit"]
        );
    }
}

#[test]
fn a_text_beyond_the_size_limit_is_refused() {
    // Zeroed memory that is only read costs none.
    let text = String::from_utf8(vec![0; Parser::MAX_BYTES + 1]).unwrap();
    assert_eq!(parse(&text).unwrap_err().code(), "limit");
    assert_eq!(parse_recovering(&text).diagnostics[0].code(), "limit");
}

/// The real command, within 2 GiB of address space.
#[cfg(target_os = "linux")]
mod command {
    use std::process::{Command, Stdio};

    use super::nest;
    use crate::harness::{TOOL, kernel, module};

    const MANY: usize = 300_000;

    #[track_caller]
    fn assert_status(text: &str, status: i32) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        for command in ["print", "check", "info"] {
            let mut shell = Command::new("sh");
            shell
                .args(["-c", "ulimit -v 2097152 && exec \"$@\"", "sh", TOOL, command])
                .arg(file.path());
            let run = shell.stdout(Stdio::null()).output().unwrap();
            assert_eq!(
                run.status.code(),
                Some(status),
                "{command}: {}",
                String::from_utf8_lossy(&run.stderr)
            );
            assert!(
                run.stderr.len() < 50_000,
                "{command} wrote {} bytes of errors",
                run.stderr.len()
            );
        }
    }

    #[test]
    fn refuses_deep_nesting_and_long_chains() {
        assert_status(&kernel(&nest("{", "", "}", MANY)), 1);
        assert_status(&module(&nest("{", "", "}", MANY)), 1);
        assert_status(&module(&format!(".global .u32 a[1] = {};", nest("{", "1", "}", MANY))), 1);
        for operand in super::expressions(MANY)
            .into_iter()
            .chain([nest("{", "a", "}", MANY), nest("!", "p", "", MANY)])
        {
            assert_status(&kernel(&format!("mov.u32 %r1, {operand};")), 1);
        }
    }

    #[test]
    fn refuses_long_runs_of_modifiers() {
        assert_status(&kernel(&format!("add{} a, b, c;", ".s32".repeat(MANY))), 1);
        assert_status(&kernel(&format!("add{} a, b, c;", " .s32".repeat(MANY))), 1);
    }

    #[test]
    fn reports_any_number_of_errors() {
        assert_status(&kernel(&"rte;\n".repeat(MANY)), 1);
        assert_status(&kernel(&"/* ".repeat(MANY)), 1);
        assert_status(&module(&".global a;\n".repeat(MANY)), 1);
    }

    #[test]
    fn reads_any_number_of_comments() {
        assert_status(&kernel(&"// note\n/* note */\n".repeat(MANY)), 0);
    }

    #[test]
    fn expands_nothing() {
        assert_status(&kernel(".reg .b32 %r<4000000000>;"), 0);
        assert_status(&module(".global .u8 a[1000000000] = {1};"), 0);
    }

    #[test]
    fn refuses_division_by_zero() {
        assert_status(&module(".global .u32 a = 1/0;"), 1);
    }

    #[test]
    #[ignore = "slow without optimisation"]
    fn reads_ten_million_initial_values() {
        assert_status(&module(&format!(".global .u8 a[] = {{{}1}};", "1,".repeat(9_999_999))), 0);
    }
}
