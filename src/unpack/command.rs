//! `ptx-tools unpack`.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::binary::{read, read_stream};
use super::fatbin::{Contents, Entry};
use crate::files::batch::in_order;
use crate::files::output::{create, replace, unwritten};
use crate::report::status::{Failure, Outcome, output, refuse, tell};

#[derive(clap::Args)]
pub struct Args {
    /// A fatbin, an ELF or PE file, or a static archive; - is standard input
    binary: PathBuf,
    /// Write each module to a .ptx file in this directory, instead of only listing them
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace the files of that directory that have other contents
    #[arg(long, requires = "output")]
    force: bool,
}

pub fn run(args: &Args) -> Outcome {
    let name = args.binary.display();
    let Contents { entries, machine_code, nvvm_ir, other_code, damage } = open(&args.binary)
        .map_err(|error| {
            tell(&format!("error: cannot unpack {name}: {error}\n"));
            if error.kind() == io::ErrorKind::InvalidData { Failure::Faults } else { Failure::Call }
        })?;
    damage.iter().for_each(|error| tell(&format!("error: in {name}, {error}\n")));
    let mut worst = (!damage.is_empty() || entries.is_empty()).then_some(Failure::Faults);
    if entries.is_empty() && damage.is_empty() {
        let kinds = [
            (machine_code, "machine code", "cubin(s)"),
            (nvvm_ir, "NVVM IR for link-time optimisation", "module(s)"),
            (other_code, "code of an unknown kind", "module(s)"),
        ];
        let present = kinds.iter().filter(|(count, ..)| *count > 0);
        let held: Vec<_> =
            present.map(|(count, kind, unit)| format!("{kind}, in {count} {unit}")).collect();
        let held = match held[..] {
            [] => "no code for GPUs in a fatbin".to_owned(),
            _ => format!("only {}", held.join(", and ")),
        };
        tell(&format!("error: {name} has no PTX; it holds {held}\n"));
    }
    if let Some(directory) = args.output.as_ref().filter(|_| !entries.is_empty()) {
        fs::create_dir_all(directory).map_err(|error| {
            refuse(format_args!("cannot create {}: {error}", directory.display()))
        })?;
    }
    let work = |(number, entry)| unpack(args, number, entry);
    in_order((1..).zip(entries).collect(), work, |result| match result {
        Ok(line) => worst = worst.max(output(|out| out.write_all(line.as_bytes())).err()),
        Err((failure, message)) => {
            tell(&message);
            worst = worst.max(Some(failure));
        }
    });
    worst.map_or(Ok(()), Err)
}

fn open(path: &Path) -> io::Result<Contents> {
    if path == Path::new("-") {
        return read_stream(io::stdin().lock());
    }
    let file = File::open(path)?;
    if path.is_file() { read(file) } else { read_stream(file) }
}

/// The binary's name without its extension. A version, as in `libx.so.12.4`, is no extension.
fn stem(binary: &Path) -> Cow<'_, str> {
    let extension = binary.extension().unwrap_or_default().as_encoded_bytes();
    let is_version = extension.first().is_some_and(u8::is_ascii_digit);
    let stem = if is_version { binary.file_name() } else { binary.file_stem() };
    stem.filter(|stem| *stem != "-").map_or("stdin".into(), |stem| stem.to_string_lossy())
}

/// Gives its line of the list. The file's name is the binary's, a number and the architecture, so nothing in the binary
/// can choose a path.
fn unpack(args: &Args, number: usize, entry: Entry) -> Result<String, (Failure, String)> {
    let name = format!("{}.{number}.{}.ptx", stem(&args.binary), entry.arch);
    let version = entry.version;
    let faulty = |error| (Failure::Faults, format!("error: cannot unpack {name}: {error}\n"));
    let Some(directory) = &args.output else {
        return Ok(format!("{name}  ISA {version}  {} bytes\n", entry.size().map_err(faulty)?));
    };
    let (path, text) = (directory.join(&name), entry.into_text().map_err(faulty)?);
    let written = if args.force { replace(&path, &text) } else { create(&path, &text) };
    written.map_err(|mut error| {
        if error.kind() == io::ErrorKind::AlreadyExists {
            error = io::Error::other("it exists with other contents; --force replaces it");
        }
        (Failure::Call, unwritten(&path, &error))
    })?;
    Ok(format!("{}  ISA {version}  {} bytes\n", path.display(), text.len()))
}
