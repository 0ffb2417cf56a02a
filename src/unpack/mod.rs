//! The PTX inside a fatbin, an ELF or PE file, or a static archive.
//!
//! ```no_run
//! let contents = ptx_tools::unpack::read(std::fs::File::open("libcurand.so")?)?;
//! for entry in contents.entries {
//!     println!("{}: {} bytes", entry.arch.clone(), entry.into_text()?.len());
//! }
//! # Ok::<(), std::io::Error>(())
//! ```

mod binary;
pub(crate) mod command;
mod fatbin;
mod payload;

pub use binary::read;
pub use fatbin::{Contents, Entry};
