//! Times the four kernels of the conformance material beside the same jobs in C.
//!
//! `PTX_SHARED=../shared cargo run --release -p running-bench`, with a C compiler as `cc`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use ptx_run::{Device, Launch, Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const JOBS: [(&str, u32); 4] =
    [("saxpy", 1 << 24), ("sgemm", 512), ("mandelbrot", 1024), ("reduce", 1 << 24)];

/// Doubles a buffer, in the few instructions that ptoxide has.
const DOUBLE: &str = "\
.version 8.3
.target sm_89
.address_size 64
.visible .entry double(.param .u64 data)
{
    .reg .f32 %f<3>;
    .reg .b32 %r<5>;
    .reg .b64 %rd<5>;
    ld.param.u64 %rd1, [data];
    mov.u32 %r1, %ctaid.x;
    mov.u32 %r2, %ntid.x;
    mov.u32 %r3, %tid.x;
    mad.lo.s32 %r4, %r1, %r2, %r3;
    mul.wide.u32 %rd2, %r4, 4;
    add.s64 %rd3, %rd1, %rd2;
    ld.global.f32 %f1, [%rd3];
    add.f32 %f2, %f1, %f1;
    st.global.f32 [%rd3], %f2;
    ret;
}
";

/// The least of three times, and the checksum.
fn best(mut run: impl FnMut() -> Result<(f64, f64)>) -> Result<(f64, f64)> {
    Ok([run()?, run()?, run()?]
        .into_iter()
        .fold((f64::MAX, 0.0), |best, each| (best.0.min(each.0), each.1)))
}

fn in_c(program: &Path, job: &str, n: u32) -> Result<(f64, f64)> {
    let said =
        String::from_utf8(Command::new(program).args([job, &n.to_string()]).output()?.stdout)?;
    let [_, _, seconds, _, _, checksum] = said.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(said.into());
    };
    Ok((seconds.parse()?, checksum.parse()?))
}

/// The time of the launch alone, as the C program times its loop alone.
fn ours(text: &str, job: &str, n: u32, checks: bool, threads: usize) -> Result<(f64, f64)> {
    let mut device = Device::new();
    (device.options.checks, device.options.threads) = (checks, threads);
    let size = if matches!(job, "sgemm" | "mandelbrot") { n * n } else { n };
    let mut input =
        |period: u32| device.upload(&Vec::from_iter((0..size).map(|at| (at % period) as f32)));
    let (x, y) = (input(7)?, input(5)?);
    let z = device.allocate(4 * u64::from(if job == "reduce" { n / 256 } else { size }))?;
    let (row, square) = (Launch::new(n / 256, 256), Launch::new([n / 16; 2], [16; 2]));
    let (launch, arguments, result): (_, Vec<Value>, _) = match job {
        "saxpy" => (row, vec![n.into(), 2_f32.into(), x.into(), y.into()], y),
        "sgemm" => (square, vec![n.into(), x.into(), y.into(), z.into()], z),
        "mandelbrot" => (square, vec![n.into(), 256.into(), z.into()], z),
        _ => (row, vec![n.into(), x.into(), z.into()], z),
    };
    let kernel = device.load(ptx_instructions::parse(text)?)?.kernel(job)?;
    let start = Instant::now();
    device.launch(&kernel, launch, &arguments)?;
    let seconds = start.elapsed().as_secs_f64();
    let value =
        |bits: u32| if job == "mandelbrot" { bits.into() } else { f64::from(f32::from_bits(bits)) };
    Ok((seconds, device.read(result)?.into_iter().map(value).sum()))
}

fn beside_ptoxide() -> Result<f64> {
    const BLOCKS: u32 = 1024;
    let ones = vec![1_f32; 256 * BLOCKS as usize];
    let theirs = best(|| {
        let mut context = ptoxide::Context::new_with_module(DOUBLE)?;
        let (data, mut result) = (context.alloc(ones.len()), vec![0_f32; ones.len()]);
        context.write(data, &ones);
        let start = Instant::now();
        context.run(
            ptoxide::LaunchParams::func_id(0).grid1d(BLOCKS).block1d(256),
            &[ptoxide::Argument::ptr(data)],
        )?;
        let seconds = start.elapsed().as_secs_f64();
        context.read(data, &mut result);
        Ok((seconds, result.iter().sum::<f32>().into()))
    })?;
    let own = best(|| {
        let mut device = Device::new();
        (device.options.checks, device.options.threads) = (false, 1);
        let (kernel, data) = (
            device.load(ptx_instructions::parse(DOUBLE)?)?.kernel("double")?,
            device.upload(&ones)?,
        );
        let start = Instant::now();
        device.launch(&kernel, Launch::new(BLOCKS, 256), &[data.into()])?;
        Ok((start.elapsed().as_secs_f64(), device.read::<f32>(data)?.iter().sum::<f32>().into()))
    })?;
    assert_eq!(own.1, theirs.1, "both compute the same");
    Ok(theirs.0 / own.0)
}

fn main() -> Result<()> {
    let runs = PathBuf::from(std::env::var_os("PTX_SHARED").ok_or("set PTX_SHARED")?).join("runs");
    let (text, program) = (
        std::fs::read_to_string(runs.join("ptx/bench.ptx"))?,
        std::env::current_exe()?.with_file_name("running-bench-c"),
    );
    let compiled = Command::new("cc")
        .args(["-O2", "-ffp-contract=off", "-o"])
        .args([&program, &runs.join("source/bench.c")])
        .status()?;
    assert!(compiled.success(), "the C program compiles");
    println!("job         unchecked/C  checked/unchecked  one thread/two");
    let mut means = [1.0; 3];
    for (job, n) in JOBS {
        let (c, checksum) = best(|| in_c(&program, job, n))?;
        let time = |checks, threads| {
            best(|| ours(&text, job, n, checks, threads))
                .inspect(|(_, own)| assert_eq!(*own, checksum, "{job}"))
        };
        let (plain, checked, two) = (time(false, 1)?.0, time(true, 1)?.0, time(false, 2)?.0);
        let ratios = [plain / c, checked / plain, plain / two];
        means.iter_mut().zip(ratios).for_each(|(mean, ratio)| *mean *= ratio.powf(0.25));
        println!("{job:<11} {:>11.1} {:>18.1} {:>15.2}", ratios[0], ratios[1], ratios[2]);
    }
    println!("mean        {:>11.1} {:>18.1} {:>15.2}", means[0], means[1], means[2]);
    let checked_saxpy = |n| best(|| ours(&text, "saxpy", n, true, 1)).map(|(seconds, _)| seconds);
    println!(
        "ten times the grid, checked: {:.1} times the time",
        checked_saxpy(10 << 20)? / checked_saxpy(1 << 20)?
    );
    println!("ptoxide takes {:.0} times as long", beside_ptoxide()?);
    Ok(())
}
