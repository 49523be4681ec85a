//! Files whose waits end when the script is stopped. The standard library would resume a wait after any signal.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::rc::Rc;

use super::Mode;
use crate::budget::Budget;

/// An open file, which may be a pipe or a device.
pub struct Stoppable {
    file: File,
    budget: Rc<Budget>,
}

impl Stoppable {
    pub fn new(budget: &Rc<Budget>, file: File) -> Self {
        Self { file, budget: Rc::clone(budget) }
    }

    /// For what does not wait.
    pub fn file(&self) -> &File {
        &self.file
    }
}

impl Read for Stoppable {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.budget.wait_for(|| self.file.read(bytes))
    }
}

impl Write for Stoppable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.wait_for(|| self.file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Stoppable {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.file.seek(target)
    }
}

/// Opens `path` if it is a named pipe, which waits for its other end.
#[cfg(unix)]
pub fn open_pipe(budget: &Budget, path: &Path, mode: Mode) -> Option<io::Result<File>> {
    use rustix::fs::OFlags;
    use std::os::unix::fs::FileTypeExt;

    let access = match (mode.read, mode.write || mode.append) {
        (true, true) => OFlags::RDWR,
        (true, false) => OFlags::RDONLY,
        (false, _) => OFlags::WRONLY,
    };
    let open = || Ok(rustix::fs::open(path, access | OFlags::CLOEXEC, rustix::fs::Mode::empty())?.into());
    (!mode.create_new && path.metadata().ok()?.file_type().is_fifo()).then(|| budget.wait_for(open))
}

#[cfg(not(unix))]
pub fn open_pipe(_: &Budget, _: &Path, _: Mode) -> Option<io::Result<File>> {
    None
}
