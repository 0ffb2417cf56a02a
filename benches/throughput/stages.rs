//! The stages, on the files in `PTX_FILES` or else on the three benchmark files of `PTX_SHARED`.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use divan::Bencher;
use divan::counter::BytesCount;
use logos::Logos;
use ptx_instructions::{Instruction, Unparse, parse, parse_as, ptx};
use ptx_passes::flow::{Dominators, Graph, Liveness, Registers};

pub struct File {
    name: String,
    pub text: String,
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

pub fn files() -> Vec<File> {
    let standard = [
        "nvcc-13.5/cub_dense.sm_80.ptx",
        "nvcc-13.5/coop.debug.sm_90a.ptx",
        "triton/attention_bf16.sm_90a.ptx",
    ];
    let paths: Vec<PathBuf> = match (env::var_os("PTX_FILES"), env::var_os("PTX_SHARED")) {
        (Some(list), _) => env::split_paths(&list).collect(),
        (_, Some(shared)) => {
            standard.iter().map(|file| Path::new(&shared).join("corpus").join(file)).collect()
        }
        _ => panic!("set PTX_FILES to the files to measure, separated like PATH"),
    };
    let read = |path: &PathBuf| File {
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        text: fs::read_to_string(path)
            .unwrap_or_else(|error| panic!("{}: {error}", path.display())),
    };
    paths.iter().map(read).collect()
}

pub fn measure<T>(bencher: Bencher<'_, '_>, file: &File, mut stage: impl FnMut(&str) -> T) {
    // The result is dropped inside the measurement.
    bencher
        .counter(BytesCount::of_str(&file.text))
        .bench_local(|| drop(divan::black_box(stage(&file.text))));
}

/// The least that a PTX lexer can do: it tells words, numbers and strings from punctuation.
#[derive(Logos)]
#[logos(skip r"[ \t\r\n]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
enum Bare {
    #[regex(r"[a-zA-Z_$%.][a-zA-Z0-9_$.:]*")]
    Word,
    #[regex(r"[0-9][0-9a-zA-Z.]*")]
    Number,
    #[regex(r#""[^"]*""#)]
    String,
    #[regex(r"[-+*/,;:@!|<>=(){}\[\]]")]
    Punctuation,
}

#[ptx("acme.dot{.sat}.width d, a, b; .width = { .x4, .x8 };")]
struct Dot;

#[ptx]
enum Vendor {
    Dot(Box<Dot>),
    #[ptx(flatten)]
    Standard(Instruction),
}

#[divan::bench(args = files())]
fn bare_logos(bencher: Bencher<'_, '_>, file: &File) {
    measure(bencher, file, |text| Bare::lexer(text).count());
}

#[divan::bench(args = files())]
fn lex(bencher: Bencher<'_, '_>, file: &File) {
    measure(bencher, file, ptx_instructions::__private::count_tokens);
}

#[divan::bench(args = files())]
fn parse_and_drop(bencher: Bencher<'_, '_>, file: &File) {
    measure(bencher, file, |text| parse(text).unwrap());
}

#[divan::bench(args = files())]
fn parse_and_drop_vendor_set(bencher: Bencher<'_, '_>, file: &File) {
    measure(bencher, file, |text| parse_as::<Vendor>(text).unwrap());
}

#[divan::bench(args = files())]
fn parse_check_and_drop(bencher: Bencher<'_, '_>, file: &File) {
    measure(bencher, file, |text| parse(text).unwrap().check());
}

#[divan::bench(args = files())]
fn print(bencher: Bencher<'_, '_>, file: &File) {
    let module = parse(&file.text).unwrap();
    measure(bencher, file, |_| module.to_text());
}

#[divan::bench(args = files())]
fn graph_dominators_liveness(bencher: Bencher<'_, '_>, file: &File) {
    let module = parse(&file.text).unwrap();
    measure(bencher, file, |_| {
        let resolution = module.resolve();
        for function in module.functions() {
            let graph = Graph::new(function, &resolution);
            divan::black_box((
                Dominators::new(&graph),
                Liveness::new(&graph, &Registers::new(&graph)),
            ));
        }
    });
}
