//! `ptx-tools completions`.

use std::io::Write;
use std::path::PathBuf;

use clap_complete::Shell;

use crate::report::status::{Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> Outcome {
    // A vendor's tool has a name of its own.
    let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    output(|out| out.write_all(&script))
}
