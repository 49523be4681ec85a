//! The one way from a script to the file system. It is closed until the host opens it.

use std::fs::{File, OpenOptions};
use std::io::{self, Read};
use std::path::Path;

use super::{Error, Result, Vm, types};
use crate::budget::ensure;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Files {
    #[default]
    Closed,
    /// Whatever the process may reach.
    Unrestricted,
}

impl Files {
    fn check(self, path: &Path) -> Result<()> {
        ensure!(self == Self::Unrestricted, Permission, "this script has no access to files: '{}'", path.display());
        Ok(())
    }

    pub fn open(self, path: &Path, options: &OpenOptions) -> Result<File> {
        self.check(path)?;
        options.open(path).map_err(|error| Error::io(&error, &path.to_string_lossy()))
    }

    /// What may not be reached is no file.
    pub fn is_file(self, path: &Path) -> bool {
        self.check(path).is_ok() && path.is_file()
    }

    pub fn is_folder(self, path: &Path) -> bool {
        self.check(path).is_ok() && path.is_dir()
    }

    /// A whole file, read in pieces so that an endless one meets the budget.
    pub fn read(self, vm: &Vm, path: &Path) -> Result<Vec<u8>> {
        const PIECE: usize = 1 << 16;
        let (mut file, mut bytes) = (self.open(path, OpenOptions::new().read(true))?, Vec::new());
        loop {
            vm.budget.reserve(&mut bytes, PIECE)?;
            let count = file.by_ref().take(PIECE as u64).read_to_end(&mut bytes);
            if count.map_err(|error| Error::io(&error, &path.to_string_lossy()))? == 0 {
                return Ok(bytes);
            }
        }
    }
}

impl Error {
    /// The `OSError` for a failure on `path`, worded as Python's is.
    pub fn io(error: &io::Error, path: &str) -> Self {
        let class = match error.kind() {
            io::ErrorKind::NotFound => &types::FILE_NOT_FOUND_ERROR,
            io::ErrorKind::AlreadyExists => &types::FILE_EXISTS_ERROR,
            io::ErrorKind::PermissionDenied => &types::PERMISSION_ERROR,
            io::ErrorKind::IsADirectory => &types::IS_A_DIRECTORY_ERROR,
            io::ErrorKind::NotADirectory => &types::NOT_A_DIRECTORY_ERROR,
            io::ErrorKind::BrokenPipe => &types::BROKEN_PIPE_ERROR,
            _ => &types::OS_ERROR,
        };
        let text = error.to_string();
        let reason = text.split(" (os error").next().unwrap_or_default();
        let number = error.raw_os_error().map(|number| format!("[Errno {number}] ")).unwrap_or_default();
        Self::new(class, format!("{number}{reason}: '{path}'"))
    }
}
