//! The file system, and the process's working folder and environment. Nothing here asks what a script may do.

mod folder;
mod identity;
mod location;
mod pipe;

use std::ffi::OsString;
pub use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

pub use cap_std::fs::Metadata;
pub use folder::{Folder, Staged};
pub use identity::{Identity, dress_as, is_same_file, is_standard_stream, standard_stream};
pub use location::Location;
pub use pipe::{is_named_pipe, open_pipe};

/// How a file is opened, as in `std::fs::OpenOptions`.
#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub read: bool,
    pub write: bool,
    pub append: bool,
    pub truncate: bool,
    pub create: bool,
    pub create_new: bool,
}

impl Mode {
    pub fn changes_file(self) -> bool {
        self.write || self.append
    }
}

pub fn working_folder() -> io::Result<PathBuf> {
    std::env::current_dir()
}

/// The absolute path with every link resolved.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// The name and the value of each environment variable.
pub fn environment() -> impl Iterator<Item = (OsString, OsString)> {
    std::env::vars_os()
}

/// Whether the path ends in `/` or `/.`, which `Path`'s own methods overlook.
pub fn names_a_folder(path: &Path) -> bool {
    matches!(path.as_os_str().as_encoded_bytes(), [.., b'/'] | [.., b'/', b'.'])
}
