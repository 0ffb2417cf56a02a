//! Any bytes through the reader of binaries, which stays within libFuzzer's limits on time and memory.

#![no_main]

use std::io::Cursor;

use ptx_instructions::Parser;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(contents) = ptx_tools::unpack::read(Cursor::new(bytes)) else { return };
    for entry in contents.entries {
        // It becomes a part of a file's name.
        assert!(entry.arch.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'), "{entry:?}");
        assert!(entry.into_text().map_or(0, |text| text.len()) <= Parser::MAX_BYTES);
    }
});
