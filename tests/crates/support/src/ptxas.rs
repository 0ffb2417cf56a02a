//! Running NVIDIA's assembler.

use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::corpus::required;

/// The slowest module of the corpus takes a few seconds. On some faulty statements ptxas never ends.
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Assembly {
    /// `None` if ptxas failed.
    pub cubin: Option<Vec<u8>>,
    /// Its standard error.
    pub log: String,
}

/// Runs this release of ptxas, such as `13.5`. It panics if ptxas does not end.
pub fn ptxas(release: &str, flags: &str, text: &str) -> Assembly {
    let variable = match release {
        "13.5" => "PTXAS".to_owned(),
        _ => format!("PTXAS_{}", release.replace('.', "_")),
    };
    let program = std::env::var_os(&variable).unwrap_or_else(|| panic!("{variable} is not set"));
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("m.ptx"), text).unwrap();
    let mut child = Command::new(program)
        .args(flags.split_whitespace())
        .args(["m.ptx", "-o", "m.cubin"])
        .current_dir(&folder)
        .stderr(File::create(path("log")).unwrap())
        .spawn()
        .unwrap();
    let Some(status) = child.wait_timeout(TIMEOUT).unwrap() else {
        child.kill().and_then(|()| child.wait()).unwrap();
        panic!("ptxas {flags} ran for {TIMEOUT:?} on {}", folder.keep().join("m.ptx").display());
    };
    Assembly {
        cubin: status.success().then(|| fs::read(path("m.cubin")).unwrap()),
        log: String::from_utf8_lossy(&fs::read(path("log")).unwrap()).into_owned(),
    }
}

/// The cubin that ptxas 13.5 makes, or its first complaints.
pub fn assemble(flags: &str, text: &str) -> Result<Vec<u8>, String> {
    ptxas("13.5", &format!("-w {flags}"), text).verdict()
}

/// What nvlink, which stands beside ptxas 13.5, says against these cubins. `None` if it links them.
pub fn nvlink(arch: &str, cubins: &[&[u8]]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(required("PTXAS").with_file_name("nvlink"));
    for (number, cubin) in cubins.iter().enumerate() {
        let name = format!("{number}.cubin");
        fs::write(folder.path().join(&name), cubin).unwrap();
        command.arg(name);
    }
    let run = command.args(["-arch", arch, "-o", "out"]).current_dir(&folder).output().unwrap();
    (!run.status.success()).then(|| String::from_utf8_lossy(&run.stderr).into_owned())
}

impl Assembly {
    pub fn verdict(self) -> Result<Vec<u8>, String> {
        self.cubin.ok_or_else(|| self.log.lines().take(3).collect())
    }
}
