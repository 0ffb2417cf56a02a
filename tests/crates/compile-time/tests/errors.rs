//! Compile errors. `TRYBUILD=overwrite` rewrites the expected messages.

#[test]
fn one_mistake_gives_one_message() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/attribute/*.rs");
    cases.compile_fail("tests/templates/*.rs");
}
