//! Compile errors. `TRYBUILD=overwrite` rewrites the expected messages.

#[test]
fn one_mistake_gives_one_message() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/attribute/*.rs");
    cases.compile_fail("tests/templates/*.rs");
}

#[rustversion::attr(before(1.95), ignore = "an older rustc words these errors differently")]
#[test]
fn a_wrong_rust_type_gives_the_message_of_rustc() {
    trybuild::TestCases::new().compile_fail("tests/rustc/*.rs");
}
