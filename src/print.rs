//! `ptx-tools print`.

use std::io::Write;
use std::path::PathBuf;

use ptx_instructions::Unparse;

use crate::input::Input;
use crate::outcome::{Outcome, output};
use crate::set::Set;

#[derive(clap::Args)]
pub struct Args {
    /// The PTX file, or - for standard input
    file: PathBuf,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let text = Input::open(&args.file)?.parse::<I>()?.to_text();
    output(|out| out.write_all(text.as_bytes()))
}
