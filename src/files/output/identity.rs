//! What a file has besides its contents: its names, owner, mode and extended attributes.

pub use system::{is_transferable, transfer};

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::OsString;
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    /// The other names of a file would keep the old contents.
    pub fn is_transferable(old: &Metadata) -> bool {
        old.nlink() == 1
    }

    /// Gives the new file all that the old one has. An access control list is one of the extended attributes.
    pub fn transfer(old: &File, new: &File) -> io::Result<()> {
        let metadata = old.metadata()?;
        fchown(new, Some(metadata.uid()), Some(metadata.gid()))?;
        // The new file may have inherited some from its directory.
        for name in attributes(new)?.into_iter().chain(attributes(old)?) {
            match (old.get_xattr(&name)?, new.get_xattr(&name)?) {
                (wanted, present) if wanted == present => {}
                (Some(wanted), _) => new.set_xattr(&name, &wanted)?,
                (None, _) => new.remove_xattr(&name)?,
            }
        }
        new.set_permissions(metadata.permissions())
    }

    fn attributes(file: &File) -> io::Result<Vec<OsString>> {
        match file.list_xattr() {
            Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
            names => Ok(names?.collect()),
        }
    }
}

/// Other systems keep access control lists where we cannot copy them.
#[cfg(not(target_os = "linux"))]
mod system {
    use std::fs::{File, Metadata};
    use std::io;

    pub fn is_transferable(_: &Metadata) -> bool {
        false
    }

    pub fn transfer(_: &File, _: &File) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
