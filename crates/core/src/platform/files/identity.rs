//! What a file is besides its contents: which file it is, its other names, its owner and its attributes.

pub use system::*;

use super::{File, Metadata};

/// Tells a file from all others, whatever its names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Identity {
    device: u64,
    number: u64,
}

pub fn is_standard_stream(file: &File) -> bool {
    Metadata::from_file(file).is_ok_and(|about| standard_stream(&about).is_some())
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::fd::{AsFd, BorrowedFd};
    use std::os::unix::fs::{MetadataExt, fchown};

    use cap_std::fs::MetadataExt as _;

    use super::{File, Identity, Metadata};

    impl Identity {
        pub fn of(file: &File) -> Option<Self> {
            file.metadata().ok().map(|about| Self { device: about.dev(), number: about.ino() })
        }
    }

    pub fn is_same_file(named: &Metadata, open: &File) -> bool {
        Identity::of(open) == Some(Identity { device: named.dev(), number: named.ino() })
    }

    /// A second handle to the process's standard output or error, if that is the file described.
    pub fn standard_stream(named: &Metadata) -> Option<File> {
        let duplicate = |stream: BorrowedFd| stream.try_clone_to_owned().ok().map(File::from);
        let output = io::stdout();
        let error = io::stderr();
        [output.as_fd(), error.as_fd()].into_iter().filter_map(duplicate).find(|stream| is_same_file(named, stream))
    }

    /// Gives `new` the owner and the mode of `old`. Tells whether it can then take its place with nothing lost.
    pub fn dress_as(new: &File, old: &File) -> io::Result<bool> {
        let own = new.metadata()?;
        let wanted = old.metadata()?;
        let has_owner = own.uid() == wanted.uid() && own.gid() == wanted.gid();
        let has_owner = has_owner || fchown(new, Some(wanted.uid()), Some(wanted.gid())).is_ok();
        new.set_permissions(wanted.permissions())?;
        // A new file may inherit an access list from its folder.
        Ok(has_owner && wanted.nlink() == 1 && !has_attributes(old) && !has_attributes(new))
    }

    /// Whether it has an access list or other extended attributes, apart from the label that every file may get.
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    fn has_attributes(file: &File) -> bool {
        let mut names = [0; 256];
        match rustix::fs::flistxattr(file, &mut names) {
            Ok(length) => !matches!(&names[..length], b"" | b"security.selinux\0" | b"com.apple.provenance\0"),
            // The names did not fit, so there are some.
            Err(error) => error == rustix::io::Errno::RANGE,
        }
    }

    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    fn has_attributes(_: &File) -> bool {
        false
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;

    use super::{File, Identity, Metadata};

    impl Identity {
        /// Files cannot be told apart here, so each may be one that is held open.
        pub fn of(_: &File) -> Option<Self> {
            Some(Self { device: 0, number: 0 })
        }
    }

    pub fn is_same_file(named: &Metadata, _: &File) -> bool {
        named.is_file()
    }

    pub fn standard_stream(_: &Metadata) -> Option<File> {
        None
    }

    pub fn dress_as(new: &File, old: &File) -> io::Result<bool> {
        new.set_permissions(old.metadata()?.permissions()).map(|()| true)
    }
}
