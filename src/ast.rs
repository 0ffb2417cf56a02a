//! `ptx-tools ast`.

use std::io::Write;
use std::path::PathBuf;

use ptx_instructions::Versioned;

use crate::input::Input;
use crate::outcome::{Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    /// Write JSON with a format version, instead of an indented tree for people
    #[arg(long)]
    json: bool,
    /// The PTX file, or - for standard input
    file: PathBuf,
}

pub fn run(args: &Args) -> Outcome {
    let module = Input::open(&args.file)?.parse()?;
    output(|out| {
        if args.json {
            serde_json::to_writer(&mut *out, &Versioned::new(&module))?;
        } else {
            write!(out, "{module:#?}")?;
        }
        writeln!(out)
    })
}
