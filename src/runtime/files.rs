//! The one way from a script to the file system. It is closed until the host opens it.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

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

    /// Replaces a file by what `write` writes, all at once, so that a failure leaves the old one. The
    /// file keeps its mode, and a symbolic link to it stays a link.
    pub fn replace(self, path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.check(path)?;
        let failed = |error: io::Error| Error::io(&error, &path.to_string_lossy());
        let write_to = |file: &File| {
            let mut sink = BufWriter::new(file);
            write(&mut sink).and_then(|()| sink.flush().map_err(failed))
        };
        // Opening the old file shows whether it may be written at all.
        let old = match OpenOptions::new().write(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened.and_then(|file| Ok((file.metadata()?, file))).map_err(failed)?),
        };
        if let Some((_, device)) = old.as_ref().filter(|(about, _)| !about.is_file()) {
            return write_to(device);
        }
        let target = link_target(path);
        let create = |name: &Path| OpenOptions::new().write(true).create_new(true).open(name);
        let new = tempfile::Builder::new().make_in(target.parent().unwrap_or(path), create).map_err(failed)?;
        old.map_or(Ok(()), |(about, _)| new.as_file().set_permissions(about.permissions())).map_err(failed)?;
        write_to(new.as_file())?;
        new.as_file().sync_all().map_err(failed)?;
        new.persist(&target).map(drop).map_err(|error| failed(error.error))
    }

    /// Runs `look`, which reads what is at `path` and changes nothing.
    pub fn inspect<T>(self, path: &Path, look: impl FnOnce(&Path) -> io::Result<T>) -> Result<T> {
        self.check(path)?;
        look(path).map_err(|error| Error::io(&error, &path.to_string_lossy()))
    }

    /// Runs `act`, which creates or removes what is at `path`.
    pub fn change(self, path: &Path, act: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        self.check(path)?;
        act(path).map_err(|error| Error::io(&error, &path.to_string_lossy()))
    }

    /// The process's environment variables, which only a script with full access may see.
    pub fn environment(self) -> Result<std::env::VarsOs> {
        ensure!(self == Self::Unrestricted, Permission, "this script has no access to the environment");
        Ok(std::env::vars_os())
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
        let (file, mut bytes) = (self.open(path, OpenOptions::new().read(true))?, Vec::new());
        loop {
            vm.budget.reserve(&mut bytes, PIECE)?;
            let count = (&file).take(PIECE as u64).read_to_end(&mut bytes);
            if count.map_err(|error| Error::io(&error, &path.to_string_lossy()))? == 0 {
                return Ok(bytes);
            }
        }
    }
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fn link_target(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| link.read_link().ok().map(|target| link.parent().unwrap_or(link).join(target));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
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
