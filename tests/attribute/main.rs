//! The `#[ptx]` attribute, on structs of a user's own.

mod manual_blocks;
mod notation;
mod written;

use std::str::FromStr;

use ptx_instructions::{Diagnostic, InstructionSet};

/// Parses canonical text, and holds it to its span and to the round trip through text and tokens.
#[track_caller]
fn read<I: InstructionSet + FromStr<Err = Diagnostic>>(text: &str) -> I {
    let padded = format!("  {text} // note");
    let parsed: I = padded.parse().unwrap();
    assert_eq!(&padded[parsed.span().range()], text);
    assert_eq!(parsed.to_string(), text);
    let tokens: String = parsed.to_tokens().iter().map(ToString::to_string).collect();
    assert_eq!(tokens, text.replace(' ', ""));
    parsed.validate().unwrap();
    parsed
}

/// The message with which this text is refused.
#[track_caller]
fn refusal<I: InstructionSet + FromStr<Err = Diagnostic>>(text: &str) -> String {
    text.parse::<I>().unwrap_err().message().to_owned()
}
