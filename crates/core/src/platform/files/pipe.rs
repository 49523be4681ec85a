//! Named pipes, whose opening waits for the other end. The standard library would resume that wait after any signal.

use std::io;
use std::path::Path;

use super::{File, Mode};

#[cfg(unix)]
pub fn is_named_pipe(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;

    path.metadata().is_ok_and(|about| about.file_type().is_fifo())
}

/// A signal ends the wait, with [`io::ErrorKind::Interrupted`].
#[cfg(unix)]
pub fn open_pipe(path: &Path, mode: Mode) -> io::Result<File> {
    use rustix::fs::OFlags;

    let access = match (mode.read, mode.changes_file()) {
        (true, true) => OFlags::RDWR,
        (true, false) => OFlags::RDONLY,
        (false, _) => OFlags::WRONLY,
    };
    Ok(rustix::fs::open(path, access | OFlags::CLOEXEC, rustix::fs::Mode::empty())?.into())
}

#[cfg(not(unix))]
pub fn is_named_pipe(_: &Path) -> bool {
    false
}

#[cfg(not(unix))]
pub fn open_pipe(_: &Path, _: Mode) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}
