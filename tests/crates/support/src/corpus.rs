//! The corpus of real modules, which is not ours to publish.

use std::fs;
use std::path::PathBuf;

use crate::ptxas::ptxas;

/// A path from the environment, for an ignored test.
pub fn required(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}

pub struct Sample {
    pub path: String,
    pub producer: String,
    /// The release of ptxas that assembles it, if one does.
    pub release: Option<String>,
    pub flags: String,
    pub text: String,
}

impl Sample {
    /// Assembles a text in the way that this module is assembled.
    pub fn assemble(&self, text: &str) -> Result<Vec<u8>, String> {
        ptxas(self.release.as_ref().unwrap(), &format!("-w {}", self.flags), text).verdict()
    }
}

pub fn corpus() -> Vec<Sample> {
    let folder = required("PTX_SHARED").join("corpus");
    let read = |path: &str| fs::read_to_string(folder.join(path)).unwrap();
    let sample = |row: &str| {
        let [path, producer, .., release, flags] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad row {row}")
        };
        Sample {
            path: path.to_owned(),
            producer: producer.to_owned(),
            release: release.starts_with(|c: char| c.is_ascii_digit()).then(|| release.to_owned()),
            flags: flags.to_owned(),
            text: read(path),
        }
    };
    let samples: Vec<Sample> = read("MANIFEST.tsv").lines().skip(1).map(sample).collect();
    assert!(samples.len() >= 398, "the corpus has only {} modules", samples.len());
    samples
}
