//! Gives syntax to a sequence of statements and to a choice, through the derives.
//!
//! `cargo run --example spin_wait`

use ptx_instructions::isa::{Bra, MbarrierTestWait, MbarrierTryWait, Nanosleep};
use ptx_instructions::{Diagnostic, Guarded, Label, Parse, Span, Spanned, Unparse, parse_whole};

/// Either way to ask a barrier.
#[derive(Debug, Parse, Unparse)]
pub enum Poll {
    /// It answers at once.
    Test(MbarrierTestWait),
    /// It may wait for a while.
    Try(MbarrierTryWait),
}

/// A loop that waits for a barrier.
#[derive(Debug, Parse, Unparse, Spanned)]
pub struct SpinWait {
    /// Where each round starts.
    pub top: Label,
    /// Whether the phase is over.
    pub poll: Poll,
    /// A pause between rounds.
    pub pause: Option<Guarded<Nanosleep>>,
    /// The branch back to the top.
    pub again: Guarded<Bra>,
    /// The whole loop.
    pub span: Span,
}

pub fn main() -> Result<(), Diagnostic> {
    let text = "wait: mbarrier.try_wait.shared.b64 done, [bar], state; @!done bra wait;";
    let mut spin: SpinWait = parse_whole(text)?;
    spin.pause = Some("@!done nanosleep.u32 20;".parse()?);
    println!("{}", spin.to_text());

    let wrong = parse_whole::<SpinWait>("wait: mbarrier.test_wait.b64 done, [bar]; bra wait;");
    println!("refused: {}", wrong.unwrap_err());
    Ok(())
}
