//! Formatting changes only white space, keeps the tree, and is idempotent.

#![no_main]

use ptx_instructions::{format, parse};

/// To ptxas, Ctrl-Z is white space.
fn visible(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_whitespace() || c == '\x1a', "")
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (formatted, module) = (format(text), parse(text));
    assert_eq!(formatted.is_ok(), module.is_ok(), "{formatted:?}");
    let (Ok(formatted), Ok(module)) = (formatted, module) else { return };
    assert_eq!(visible(&formatted), visible(text));
    assert!(parse(&formatted).is_ok_and(|again| again == module), "another tree:\n{formatted}");
    assert_eq!(format(&formatted).unwrap(), formatted, "it is not idempotent");
});
