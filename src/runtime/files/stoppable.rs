//! Files whose waits end when the script is stopped. The standard library would resume a wait after any signal.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::rc::Rc;

use crate::budget::Budget;
use crate::platform::files::{File, Location, Mode, is_named_pipe, open_pipe};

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

/// Opens a file in such a way that the script cannot be kept waiting past a stop.
pub(super) fn open(budget: &Budget, location: &Location, mode: Mode) -> io::Result<File> {
    let is_special = || location.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir());
    match location.unconfined() {
        // A pipe or a device could keep the host's thread waiting for ever.
        None if is_special() => Err(io::Error::new(io::ErrorKind::PermissionDenied, "Not an ordinary file")),
        Some(path) if !mode.create_new && is_named_pipe(path) => budget.wait_for(|| open_pipe(path, mode)),
        _ => location.open(mode),
    }
}
