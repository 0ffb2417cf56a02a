//! Time and peak memory from 13 MB to 130 MB. Each case runs in a process of its own, on Linux, whose
//! peak resident size covers the text and the tree.
//!
//! The `real` case repeats the items of the module in `PTX_FILES`, or of the dense benchmark file.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use ptx_instructions::{Instruction, Item, Spanned, items, parse};

pub const HEADER: &str = ".version 9.0\n.target sm_90\n.address_size 64\n";
const CASES: [&str; 5] =
    ["real", "real-streamed", "tiny-functions", "initialiser", "debug-section"];

fn real_items() -> String {
    let dense = |shared| Path::new(&shared).join("corpus/nvcc-13.5/cub_dense.sm_80.ptx");
    let path = env::var_os("PTX_FILES").map(PathBuf::from).or(env::var_os("PTX_SHARED").map(dense));
    let text = fs::read_to_string(path.expect("set PTX_FILES to a module")).unwrap();
    let is_header = |item: &Item<Instruction>| {
        matches!(item, Item::Version(_) | Item::Target(_) | Item::AddressSize(_))
    };
    let first = items(&text).map(Result::unwrap).find(|item| !is_header(item)).unwrap();
    text[first.span().range().start..].to_owned()
}

fn module(case: &str, bytes: usize) -> String {
    let (open, unit, close) = match case {
        "tiny-functions" => ("", String::new(), ""),
        "initialiser" => (".global .u32 table[] = {", "1234, ".to_owned(), "0};\n"),
        "debug-section" => (".section .debug_info {\n", ".b8 95\n".to_owned(), "}\n"),
        _ => ("", real_items(), ""),
    };
    let mut text = String::with_capacity(bytes + unit.len() + 1024) + HEADER + open;
    while text.len() < bytes {
        match unit.as_str() {
            "" => text += &format!(".visible .func f{}()\n{{\n\tret;\n}}\n", text.len()),
            unit => text += unit,
        }
    }
    text + close
}

/// In bytes.
pub fn peak_memory() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    1024.0 * peak.trim_end_matches("kB").trim().parse::<f64>().unwrap()
}

pub fn run(case: &str, megabytes: usize) {
    let text = module(case, megabytes * 1_000_000);
    let start = Instant::now();
    match case {
        "real-streamed" => items(&text).for_each(|item| drop(item.unwrap())),
        _ => drop(parse(&text).unwrap()),
    }
    let nanoseconds = start.elapsed().as_nanos() as f64 / text.len() as f64;
    let memory = peak_memory() / text.len() as f64;
    println!(
        "{case:<16}{megabytes:>4} MB {nanoseconds:>7.2} ns a byte {memory:>7.2} times the text in memory"
    );
}

pub fn run_all() {
    for (case, megabytes) in CASES.into_iter().flat_map(|case| [(case, "13"), (case, "130")]) {
        assert!(
            Command::new(env::current_exe().unwrap())
                .args([case, megabytes])
                .status()
                .unwrap()
                .success()
        );
    }
}
