//! `ptx-tools ast`.

use std::io::Write;
use std::path::PathBuf;

use ptx_instructions::Versioned;

use super::outline::TreeView;
use crate::files::input::Input;
use crate::report::status::{Outcome, output};
use crate::set::Set;

#[derive(clap::Args)]
pub struct Args {
    /// Write JSON with a format version, instead of an outline for people
    #[arg(long)]
    json: bool,
    /// The PTX file, or - for standard input
    file: PathBuf,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let input = Input::open(&args.file)?;
    let module = input.parse::<I>()?;
    output(|out| {
        if args.json {
            serde_json::to_writer(&mut *out, &Versioned::new(&module))?;
            return writeln!(out);
        }
        TreeView::new(out, &input.text).module(&module)
    })
}
