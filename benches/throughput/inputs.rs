//! The files in `PTX_FILES`, or else the three benchmark files and the whole corpus of `PTX_SHARED`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use ptx_instructions::{Instruction, Module, parse};

pub struct File {
    pub text: String,
    pub module: Module<Instruction>,
}

/// Files that are measured together.
pub struct Input {
    pub name: String,
    pub files: Vec<File>,
}

fn input(name: &str, paths: &[PathBuf]) -> Input {
    let read = |path: &PathBuf| {
        let text =
            fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        File { module: parse(&text).unwrap(), text }
    };
    Input { name: name.to_owned(), files: paths.iter().map(read).collect() }
}

pub fn all() -> impl Iterator<Item = Input> {
    let lists: Vec<(String, Vec<PathBuf>)> =
        match (env::var_os("PTX_FILES"), env::var_os("PTX_SHARED")) {
            (Some(list), _) => env::split_paths(&list)
                .map(|path| (path.display().to_string(), vec![path]))
                .collect(),
            (_, Some(shared)) => {
                let corpus = Path::new(&shared).join("corpus");
                let manifest = fs::read_to_string(corpus.join("MANIFEST.tsv")).unwrap();
                let lists = [
                    ("dense", vec!["nvcc-13.5/cub_dense.sm_80.ptx"]),
                    ("debug", vec!["nvcc-13.5/coop.debug.sm_90a.ptx"]),
                    ("triton", vec!["triton/attention_bf16.sm_90a.ptx"]),
                    (
                        "corpus",
                        manifest.lines().skip(1).filter_map(|row| row.split('\t').next()).collect(),
                    ),
                ];
                lists
                    .map(|(name, files)| {
                        (name.to_owned(), files.iter().map(|file| corpus.join(file)).collect())
                    })
                    .into()
            }
            _ => panic!("set PTX_FILES to the files to measure, separated like PATH"),
        };
    lists.into_iter().map(|(name, paths)| input(&name, &paths))
}
