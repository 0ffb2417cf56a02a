//! Running a program with the library of `ptx-driver` in the place of NVIDIA's, and what the two tell each other.

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};

use ptx_instructions::vendor::Erased;
use ptx_instructions::{Diagnostic, Instruction, Target};

use crate::files::input::Input;
use crate::report::status::{Outcome, refuse, tell};

const LIBRARY: &str = "libptx_driver.so";
const DEFAULT_ARCH: &str = "sm_90";

/// The files beside the library's link. Test runners filter the environment, but must pass the library's path on.
const ARCH: &str = "ptx-tools-arch";
const UNCHECKED: &str = "ptx-tools-unchecked";
const FAULTS: &str = "ptx-tools-faults";
const PATHS: &str = "LD_LIBRARY_PATH";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The architecture that the device says it has
    #[arg(long, value_name = "sm_XX", default_value = DEFAULT_ARCH)]
    arch: String,
    /// Do not look for races and undefined values, which is faster
    #[arg(long)]
    unchecked: bool,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
}

/// What `exec` asks of the library.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Of the device.
    pub arch: Target,
    /// Whether races and undefined values are left out.
    pub unchecked: bool,
    /// The file that is there once a kernel has had a fault.
    faults: Option<PathBuf>,
}

impl Settings {
    /// Those that `exec` has given this process, or else its defaults.
    pub fn inherited() -> Self {
        let paths = env::var_os(PATHS).unwrap_or_default();
        let given = env::split_paths(&paths).find_map(|folder| {
            let arch = std::fs::read_to_string(folder.join(ARCH)).ok()?.parse().ok()?;
            Some(Self {
                arch,
                unchecked: folder.join(UNCHECKED).exists(),
                faults: Some(folder.join(FAULTS)),
            })
        });
        given.unwrap_or_else(|| Self {
            arch: DEFAULT_ARCH.parse().expect("it is a target"),
            unchecked: false,
            faults: None,
        })
    }

    /// Shows a fault in a module on standard error, and records it.
    #[inline] // So only the driver compiles the standard set for it.
    pub fn report(&self, name: &str, text: &str, fault: &Diagnostic) {
        Erased::choose::<Instruction>();
        Input { name: name.to_owned(), text: text.to_owned(), encoding: None }
            .tell(std::slice::from_ref(fault));
        self.record_fault();
    }

    /// Makes `exec` fail, whatever the program's own status is.
    pub fn record_fault(&self) {
        // If the folder is gone, so is the `exec` that would look.
        self.faults.iter().for_each(|file| drop(std::fs::write(file, "")));
    }
}

pub(crate) fn run(args: &Args) -> Outcome<ExitCode> {
    args.arch.parse::<Target>().map_err(|error| refuse(format_args!("--arch: {error}")))?;
    let own = env::current_exe().and_then(|path| path.canonicalize()).map_err(refuse)?;
    let library = own.with_file_name(LIBRARY);
    if !library.is_file() {
        return Err(refuse(format_args!(
            "{} is missing\nhelp: on Linux, `cargo build --release` in the repository makes it beside the command, and so does `pip install`; \
             after `cargo install`, copy it from target/release",
            library.display()
        )));
    }
    let folder = stand_in(&library).map_err(|error| {
        refuse(format_args!("cannot make a temporary folder for the library: {error}"))
    })?;
    let inherited = env::var_os(PATHS).filter(|paths| !paths.is_empty());
    let paths = std::iter::once(folder.path().to_owned())
        .chain(inherited.iter().flat_map(env::split_paths));
    let (mut command, faults) = (Command::new(&args.program[0]), folder.path().join(FAULTS));
    command.args(&args.program[1..]).env(PATHS, env::join_paths(paths).map_err(refuse)?);
    let mut settings = [ARCH].into_iter().chain(args.unchecked.then_some(UNCHECKED));
    settings
        .try_for_each(|name| std::fs::write(folder.path().join(name), &args.arch))
        .map_err(refuse)?;
    let status = command.status().map_err(|error| {
        refuse(format_args!("cannot start {}: {error}", args.program[0].display()))
    })?;
    if status.success() && faults.exists() {
        tell(
            "error: the program ended without an error, but a kernel or a module of it had an error or a hazard\n",
        );
        return Ok(ExitCode::FAILURE);
    }
    Ok(code_of(status).into())
}

/// A folder in which the library has the driver's names.
#[cfg(unix)]
fn stand_in(library: &Path) -> io::Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("ptx-tools-").tempdir()?;
    ["libcuda.so", "libcuda.so.1"]
        .iter()
        .try_for_each(|name| std::os::unix::fs::symlink(library, folder.path().join(name)))?;
    Ok(folder)
}

#[cfg(not(unix))]
fn stand_in(_: &Path) -> io::Result<tempfile::TempDir> {
    Err(io::ErrorKind::Unsupported.into())
}

/// As a shell gives it: 128 and the signal, for a program that one has ended.
fn code_of(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().map_or(1, |code| code as u8)
}
