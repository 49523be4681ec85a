//! A file of the system's. Writes are not buffered, so the call that fails is the one that reports it, and a file that
//! is never closed loses nothing.

use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;
use std::rc::Rc;

use super::channel::{Access, Channel, Device, Handle};
use crate::budget::Charge;
use crate::library::prelude::*;

const READ_BUFFER: usize = 1 << 13;

struct Disk {
    file: BufReader<Stoppable>,
    name: Str,
    _held: (Charge, Ticket),
}

pub fn open(vm: &Vm, name: &Str, mode: Mode) -> Result<Rc<Channel>> {
    let path = Path::new(&**name);
    if vm.files.is_folder(path) && !mode.create_new {
        return Err(Error::io(&io::ErrorKind::IsADirectory.into(), name));
    }
    let charge = vm.budget.charge(READ_BUFFER)?;
    let ticket = vm.files.ticket(vm)?;
    let file = open_path(vm, path, mode)?;
    ticket.pin(file.file());
    let starts_at_end = mode.append && file.file().metadata().is_ok_and(|about| about.is_file());
    let file = BufReader::with_capacity(READ_BUFFER, file);
    let mut disk = Disk { file, name: name.clone(), _held: (charge, ticket) };
    if starts_at_end {
        disk.seek(vm, SeekFrom::End(0))?;
    }
    let access = Access { reads: mode.read, writes: mode.write };
    Ok(Channel::new(Handle::Device(Box::new(disk)), Some(name.clone()), access))
}

/// A path that names a standard stream is written through that stream, after what has been printed so far.
fn open_path(vm: &Vm, path: &Path, mode: Mode) -> Result<Stoppable> {
    let only_writes = !mode.read && !mode.create_new;
    if only_writes && let Some(stream) = vm.files.standard_stream(path) {
        vm.flush(Stream::Output)?;
        return Ok(Stoppable::new(&vm.budget, stream));
    }
    vm.files.open_as(vm, path, mode)
}

impl Disk {
    /// Puts the system's position back where the script believes it is.
    fn drop_read_ahead(&mut self) -> io::Result<()> {
        if !self.file.buffer().is_empty() {
            let position = self.file.stream_position()?;
            self.file.seek(SeekFrom::Start(position))?;
        }
        Ok(())
    }
}

impl Device for Disk {
    fn fill(&mut self, _vm: &Vm) -> Result<&[u8]> {
        self.file.fill_buf().map_err(|error| Error::io(&error, &self.name))
    }

    fn consume(&mut self, count: usize) {
        self.file.consume(count);
    }

    fn skip_read_ahead(&mut self) {
        self.file.consume(self.file.buffer().len());
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.drop_read_ahead().and_then(|()| self.file.get_mut().write_all(bytes));
        written.map_err(|error| Error::io(&error, &self.name))
    }

    fn seek(&mut self, _vm: &Vm, target: SeekFrom) -> Result<u64> {
        // Asking for the position keeps what has been read ahead.
        let reached = if target == SeekFrom::Current(0) { self.file.stream_position() } else { self.file.seek(target) };
        reached.map_err(|error| Error::io(&error, &self.name))
    }

    fn truncate(&mut self, size: u64) -> Result<()> {
        let cut = self.drop_read_ahead().and_then(|()| self.file.get_ref().file().set_len(size));
        cut.map_err(|error| Error::io(&error, &self.name))
    }
}
