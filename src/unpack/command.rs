//! `ptx-tools unpack`.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use super::binary::read;
use super::fatbin::{Contents, Entry};
use crate::outcome::{Failure, Outcome, output, refuse, tell};
use crate::output::{replace, unwritten};
use crate::parallel;

#[derive(clap::Args)]
pub struct Args {
    /// A fatbin, an ELF or PE file, or a static archive; - is standard input
    binary: PathBuf,
    /// Write each module to a .ptx file in this directory, instead of only listing them
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Outcome {
    let name = args.binary.display();
    let Contents { entries, machine_code, damage } = open(&args.binary).map_err(|error| {
        tell(&format!("error: cannot unpack {name}: {error}\n"));
        if error.kind() == io::ErrorKind::InvalidData { Failure::Faults } else { Failure::Call }
    })?;
    damage.iter().for_each(|error| tell(&format!("error: in {name}, {error}\n")));
    let mut worst = (!damage.is_empty() || entries.is_empty()).then_some(Failure::Faults);
    if entries.is_empty() && damage.is_empty() {
        let held = if machine_code > 0 {
            format!("only machine code, in {machine_code} cubin(s)")
        } else {
            "no code for GPUs".to_owned()
        };
        tell(&format!("error: {name} has no PTX; it holds {held}\n"));
    }
    if let Some(directory) = args.output.as_ref().filter(|_| !entries.is_empty()) {
        fs::create_dir_all(directory).map_err(|error| {
            refuse(format_args!("cannot create {}: {error}", directory.display()))
        })?;
    }
    let jobs = Vec::from_iter((1..).zip(entries));
    parallel::in_order(
        jobs,
        |(number, entry)| unpack(args, number, entry),
        |result| {
            let outcome = match result {
                Ok(line) => output(|out| out.write_all(line.as_bytes())),
                Err((failure, message)) => {
                    tell(&message);
                    Err(failure)
                }
            };
            worst = worst.max(outcome.err());
        },
    );
    worst.map_or(Ok(()), Err)
}

fn open(path: &Path) -> io::Result<Contents> {
    let mut source: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin().lock()),
        false if path.is_file() => return read(File::open(path)?),
        false => Box::new(File::open(path)?),
    };
    // A pipe cannot seek.
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    read(Cursor::new(bytes))
}

/// Gives its line of the list. The file's name is the binary's, a number and the architecture, so nothing in the binary
/// can choose a path.
fn unpack(args: &Args, number: usize, entry: Entry) -> Result<String, (Failure, String)> {
    let stem = args
        .binary
        .file_stem()
        .filter(|stem| *stem != "-")
        .map_or("stdin".into(), |stem| stem.to_string_lossy());
    let (name, version) = (format!("{stem}.{number}.{}.ptx", entry.arch), entry.version);
    let text = entry
        .into_text()
        .map_err(|error| (Failure::Faults, format!("error: cannot unpack {name}: {error}\n")))?;
    let path = args.output.as_deref().unwrap_or(Path::new("")).join(name);
    if args.output.is_some() {
        replace(&path, &text).map_err(|error| (Failure::Call, unwritten(&path, &error)))?;
    }
    Ok(format!("{}  ISA {version}  {} bytes\n", path.display(), text.len()))
}
