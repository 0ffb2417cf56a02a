//! The throughput benchmark, with ptx-syntax beside it in the same run.

#[path = "../throughput/stages.rs"]
mod stages;

use stages::{File, files, measure};

/// It cannot read every module, and timing a refusal would flatter it.
fn readable() -> Vec<File> {
    let reads = |file: &File| ptx_syntax::parse_ptx(&file.text).is_ok();
    let (readable, refused): (Vec<File>, Vec<File>) = files().into_iter().partition(reads);
    refused.iter().for_each(|file| eprintln!("ptx-syntax refuses {file}"));
    readable
}

#[divan::bench(args = readable(), sample_count = 10)]
fn ptx_syntax_parse_and_drop(bencher: divan::Bencher<'_, '_>, file: &File) {
    measure(bencher, file, |text| ptx_syntax::parse_ptx(text).unwrap());
}

fn main() {
    divan::main();
}
