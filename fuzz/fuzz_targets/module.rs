//! Any bytes through the parser, its byte reader, its recovery, the check and the round trip.

#![no_main]

use ptx_instructions::__private::{parse_both_ways, parse_in_pieces};
use ptx_instructions::{Instruction, Spanned, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (by_tokens, recovered, _) = parse_both_ways::<Instruction>(&text);
    // Equality ignores spans, and the stored form has them all.
    let [whole, judge, shared] =
        [&recovered, &by_tokens, &parse_in_pieces(&text, 0).0].map(|read| {
            serde_json::to_string(&read.module).unwrap() + &format!("{:?}", read.diagnostics)
        });
    assert_eq!(whole, judge, "the byte reader differs from the parser proper");
    assert_eq!(whole, shared, "the pieces differ from the whole");
    match parse(&text) {
        Ok(module) => {
            assert!(!recovered.has_errors() && recovered.module == module);
            let printed = module.to_string();
            let again = parse(&printed).unwrap_or_else(|error| panic!("{error}\n{printed}"));
            assert!(again == module, "this reads back as another tree:\n{printed}");
        }
        Err(_) => assert!(recovered.has_errors()),
    }
    for diagnostic in recovered.check(&text) {
        assert!(
            text.get(diagnostic.span().range()).is_some(),
            "{diagnostic:?} is outside the text"
        );
        assert!(diagnostic.line().is_some(), "{diagnostic:?} has no line");
    }
});
