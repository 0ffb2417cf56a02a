//! Where a path leads.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Place {
    /// A name in a directory that is no symbolic link. Nothing need have that name yet.
    Entry(PathBuf),
    /// An open descriptor of some process, such as `/dev/fd/1`. Whoever opened it decides where the bytes go.
    Descriptor(PathBuf),
}

impl Place {
    /// Follows symbolic links, also one that leads to nothing.
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..=MOST_LINKS {
            if lists_descriptors(directory(&path)) {
                return Ok(Self::Descriptor(path));
            }
            if !path.is_symlink() {
                return Ok(Self::Entry(path));
            }
            path = directory(&path).join(fs::read_link(&path)?);
        }
        Err(io::Error::other("it leads through too many symbolic links"))
    }
}

/// Whether the path leads to a pipe, a device or an open descriptor, whose contents cannot be replaced.
pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file())
        || matches!(Place::of(path), Ok(Place::Descriptor(_)))
}

/// The directory that holds the path.
pub fn directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn lists_descriptors(directory: &Path) -> bool {
    directory.canonicalize().is_ok_and(|real| {
        real == Path::new("/dev/fd") || real.starts_with("/proc") && real.ends_with("fd")
    })
}

/// Opens a [`Place::Descriptor`] so that what it holds already is kept.
pub fn open_descriptor(path: &Path) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Some(copy) = duplicate(path) {
        return Ok(copy.into());
    }
    File::options().append(true).open(path)
}

/// On Linux, opening a descriptor's path gives a position of its own, and the next writer would overwrite our bytes.
/// A duplicate shares the position. `None` if the descriptor is another process's, or the system forbids it.
#[cfg(target_os = "linux")]
fn duplicate(path: &Path) -> Option<std::os::fd::OwnedFd> {
    use rustix::process::{PidfdFlags, PidfdGetfdFlags, getpid, pidfd_getfd, pidfd_open};

    if !directory(path).canonicalize().ok()?.starts_with(fs::canonicalize("/proc/self").ok()?) {
        return None;
    }
    match path.file_name()?.to_str()?.parse().ok()? {
        0 => rustix::io::dup(io::stdin()).ok(),
        1 => rustix::io::dup(io::stdout()).ok(),
        2 => rustix::io::dup(io::stderr()).ok(),
        number => {
            let process = pidfd_open(getpid(), PidfdFlags::empty()).ok()?;
            pidfd_getfd(process, number, PidfdGetfdFlags::empty()).ok()
        }
    }
}
