//! An open folder, and new files that are staged in one.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use cap_tempfile::TempFile;

use super::{File, Metadata};

/// A path that is followed from this handle cannot leave it, by `..` or by a link.
pub struct Folder(pub(super) Dir);

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Dir::open_ambient_dir(path, ambient_authority()).map(Self)
    }

    /// What has this name. A link is not followed.
    pub fn entry(&self, name: &OsStr) -> io::Result<Metadata> {
        self.0.symlink_metadata(name)
    }

    pub fn remove_file(&self, name: &OsStr) -> io::Result<()> {
        self.0.remove_file(name)
    }

    pub fn stage(&self) -> io::Result<Staged<'_>> {
        TempFile::new(&self.0).map(Staged)
    }
}

/// A new file that leaves no trace in its folder unless it is given a name.
pub struct Staged<'a>(TempFile<'a>);

impl Staged<'_> {
    /// A handle through which the contents stay within reach, even once this is dropped.
    pub fn handle(&self) -> io::Result<File> {
        Ok(self.0.as_file().try_clone()?.into_std())
    }

    /// Takes the place of whatever has this name, in one step. It fails on Linux without `/proc`, and for a file that
    /// is mounted by itself.
    pub fn replace(self, name: &OsStr) -> io::Result<()> {
        self.0.replace(name)
    }
}
