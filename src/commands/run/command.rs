//! One launch from the command line.

use std::cell::LazyCell;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use ptx_instructions::vendor::Erased;
use ptx_instructions::{Code, Diagnostic};
use ptx_run::{Buffer, Device, Dimensions, Kernel, Launch, Meanings, Value};

use super::argument::{self, Argument};
use super::array::Array;
use super::usage::{self, Usage};
use crate::commands::function_name::Chooser;
use crate::files::input::Input;
use crate::files::output::save;
use crate::report::options::Format;
use crate::report::status::{Failure, Outcome, output, refuse};

const ARGUMENTS: &str = "\
Each ARG is for one parameter:
  100, -3, 0x10    an integer, or a float if the parameter's type is one
  2.0, 1e-3        a float of the parameter's width
  hex:0a0b         the bytes of a struct
  x.npy            a buffer with the contents of the file, which is never written
  zeros:f32:1024   a buffer of zeros

Exit status: 0 for a clean run, 1 for an error or a hazard, 2 for a wrong call or an instruction that cannot run.";

#[derive(clap::Args)]
#[command(after_help = ARGUMENTS)]
pub struct Args {
    /// The PTX file, or - for standard input
    file: PathBuf,
    /// The kernel, by its mangled or its demangled name [default: the only one]
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The number of blocks, also with clusters
    #[arg(long, value_name = "X[,Y,Z]", value_parser = dimensions)]
    grid: Dimensions,
    /// The threads of a block
    #[arg(long, value_name = "X[,Y,Z]", value_parser = dimensions)]
    block: Dimensions,
    /// The blocks of a cluster
    #[arg(long, value_name = "X[,Y,Z]", value_parser = dimensions)]
    cluster: Option<Dimensions>,
    /// The dynamic shared memory of a block
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    shared: u64,
    /// Do not look for races and undefined values, which is faster
    #[arg(long)]
    unchecked: bool,
    /// Give the warps of a block their turns from the last to the first
    #[arg(long)]
    backwards: bool,
    /// How many threads of the host run blocks [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// End the run after this long, and show where it was
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Write each buffer to DIR/N.npy, where N is the position of its parameter, instead of showing those that changed
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// How to write the diagnostics
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t = Format::Human)]
    message_format: Format,
    /// One for each of the kernel's parameters
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
}

fn dimensions(text: &str) -> Result<Dimensions, &'static str> {
    match text
        .split(',')
        .map(|each| each.trim().parse())
        .collect::<Result<Vec<u32>, _>>()
        .as_deref()
    {
        Ok(&[x]) => Ok(x.into()),
        Ok(&[x, y]) => Ok([x, y].into()),
        Ok(&[x, y, z]) => Ok([x, y, z].into()),
        _ => Err("give one to three numbers with commas between them"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds")
}

pub fn run(args: &Args, meanings: Meanings) -> Outcome {
    let input =
        Input::read(&args.file).map_err(|unread| args.message_format.tell_unread(&unread))?;
    let fail = |errors: &[Diagnostic]| {
        args.message_format.tell(&input, errors, Input::reports);
        if errors.iter().any(|error| matches!(error.kind(), Code::BadLaunch | Code::CannotRun)) {
            Failure::Call
        } else {
            Failure::Faults
        }
    };
    let module =
        ptx_instructions::parse_as::<Erased>(&input.text).map_err(|error| fail(&[error]))?;
    let names = Chooser::new(module.kernels()).choose(&[args.kernel.as_deref().unwrap_or("*")]);
    let mut device = Device::with(meanings);
    let program = device.load(module).map_err(|error| fail(&[error]))?;
    let kernel = match &names?[..] {
        [name] => program.kernel(name).map_err(|error| fail(&[error]))?,
        names => {
            return Err(refuse(format_args!(
                "choose one kernel with --kernel: {}",
                names[..names.len().min(10)].join(", ")
            )));
        }
    };
    let usages = LazyCell::new(|| usage::of_parameters(program.module(), kernel.name()));
    let usage = |position: usize| usages.get(position).cloned().unwrap_or_default();
    launch(args, &mut device, &kernel, &usage, &|error| fail(&[error]))
}

fn launch(
    args: &Args,
    device: &mut Device,
    kernel: &Kernel,
    usage: &dyn Fn(usize) -> Usage,
    fail: &dyn Fn(Diagnostic) -> Failure,
) -> Outcome {
    if args.arguments.len() != kernel.params().len() {
        return Err(refuse(format_args!(
            "the number of arguments after `--` is {}, but {}",
            args.arguments.len(),
            kernel.signature()
        )));
    }
    let (mut values, mut buffers) = (Vec::<Value>::new(), Vec::<(usize, Buffer, Array)>::new());
    for (position, (word, layout)) in args.arguments.iter().zip(kernel.params()).enumerate() {
        match argument::read(word, layout, &|| usage(position)).map_err(|why| {
            refuse(format_args!("argument {position}, {word}: {why}\nhelp: {}", kernel.signature()))
        })? {
            Argument::Bytes(bytes) => values.push(bytes[..].into()),
            Argument::Buffer(mut array) => {
                let buffer = device
                    .allocate_named(array.bytes.len() as u64, &format!("argument {position}"))
                    .map_err(fail)?;
                device.write(buffer, &array.bytes).map_err(fail)?;
                // The old contents are needed only to tell whether they have changed.
                args.output.iter().for_each(|_| array.bytes = Vec::new());
                values.push(buffer.into());
                buffers.push((position, buffer, array));
            }
        }
    }
    args.output.iter().try_for_each(|folder| prepare(folder, args, &buffers))?;
    let mut shape = Launch::new(args.grid, args.block).shared(args.shared);
    shape.cluster = args.cluster;
    let options = &mut device.options;
    (options.checks, options.threads, options.timeout, options.backwards) =
        (!args.unchecked, args.threads.unwrap_or(0), args.timeout, args.backwards);
    options.progress = std::io::stderr().is_terminal().then(Arc::default);
    let result = with_progress(options.progress.clone(), args.grid.count(), || {
        device.launch(kernel, shape, &values)
    });
    let printed = device.take_output();
    // What follows starts on a line of its own.
    let is_open = printed.last().is_some_and(|last| *last != b'\n')
        && (result.is_err() || args.output.is_none());
    output(|out| {
        out.write_all(&printed).and_then(|()| out.write_all(if is_open { b"\n" } else { b"" }))
    })?;
    result.map_err(fail)?;
    buffers.into_iter().try_for_each(|(position, buffer, before)| {
        let bytes = device.read(buffer).map_err(fail)?;
        match &args.output {
            Some(folder) => save(&file_of(folder, position), &[before.header, bytes].concat()),
            None if bytes == before.bytes => Ok(()),
            None => {
                output(|out| writeln!(out, "{position}: {}", Array { bytes, ..before }.shown()))
            }
        }
    })
}

fn file_of(folder: &Path, position: usize) -> PathBuf {
    folder.join(format!("{position}.npy"))
}

/// Makes the folder for the results, unless one of them would replace an input.
fn prepare(folder: &Path, args: &Args, buffers: &[(usize, Buffer, Array)]) -> Outcome {
    let inputs: Vec<_> = buffers
        .iter()
        .filter_map(|(position, ..)| Path::new(&args.arguments[*position]).canonicalize().ok())
        .collect();
    let mut results = buffers.iter().map(|(position, ..)| file_of(folder, *position));
    if let Some(file) =
        results.find(|file| file.canonicalize().is_ok_and(|file| inputs.contains(&file)))
    {
        return Err(refuse(format_args!(
            "a result would replace the input {}; choose another folder",
            file.display()
        )));
    }
    std::fs::create_dir_all(folder)
        .map_err(|error| refuse(format_args!("cannot make {}: {error}", folder.display())))
}

/// Shows a bar once `work` has taken a while.
fn with_progress<T>(done: Option<Arc<AtomicU64>>, blocks: u64, work: impl FnOnce() -> T) -> T {
    let Some(done) = done else { return work() };
    let (working, ended) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style =
                indicatif::ProgressStyle::with_template("{wide_bar} {pos}/{len} blocks, {elapsed}")
                    .expect("the template is right");
            let bar = indicatif::ProgressBar::new(blocks).with_style(style);
            while ended.recv_timeout(Duration::from_millis(500)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position(done.load(Ordering::Relaxed));
                bar.tick();
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work()
    })
}
