//! Saves a whole file so that nothing is lost: not the old contents on a failure, nor its owner, mode, links or the
//! script's handles to it.
//!
//! New contents are staged beside the file and renamed over it. Where a rename would change more than the contents,
//! they are copied into it instead. Where nothing can be staged, the file is written directly.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::{Mode, Right, failed, stoppable};
use crate::budget::{Budget, Stop};
use crate::platform::files::{File, dress_as, is_same_file};
use crate::runtime::{Result, Stream, Vm, types};

const BUFFER: usize = 1 << 16;

/// How a save reaches its file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    /// A pipe, a device or a standard stream.
    Stream,
    Empty,
    /// The old contents are dropped just before the first write, so that an early failure leaves them.
    Occupied,
}

/// Where a save puts its bytes. Only in an ordinary file can it seek.
pub type Sink<'a> = BufWriter<Outlet<'a>>;

pub struct Outlet<'a> {
    file: &'a File,
    route: Route,
    budget: &'a Budget,
}

impl Outlet<'_> {
    /// Drops the file's old contents, if they are still there.
    fn vacate(&mut self) -> io::Result<()> {
        if self.route == Route::Occupied {
            self.file.set_len(0)?;
            self.route = Route::Empty;
        }
        Ok(())
    }
}

impl Write for Outlet<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.vacate()?;
        if self.route == Route::Stream {
            self.budget.wait_for(|| self.file.write(bytes))
        } else {
            self.file.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.vacate()
    }
}

impl Seek for Outlet<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        if self.route == Route::Stream { Err(io::ErrorKind::NotSeekable.into()) } else { self.file.seek(target) }
    }
}

impl Vm {
    /// Gives the file at `path` the contents that `write` writes.
    pub fn save(&self, path: &Path, write: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
        let location = self.files.locate(path, Some(Right::Write))?;
        let failed = failed(path);
        let fill = |file: &File, route| {
            let mut sink = Sink::with_capacity(BUFFER, Outlet { file, route, budget: &self.budget });
            let written = write(&mut sink).and_then(|()| sink.flush().map_err(failed));
            // After a failure, what is still in the buffer must not reach the file.
            drop(sink.into_parts());
            written
        };
        if let Some(stream) = self.files.standard_stream(path) {
            self.flush(Stream::Output)?;
            return match fill(&stream, Route::Stream) {
                Err(error) if error.is(&types::BROKEN_PIPE_ERROR) => Err(self.budget.stop(Stop::OutputClosed).into()),
                outcome => outcome,
            };
        }
        // Opening the old file shows whether it may be written at all.
        let writing = Mode { write: true, ..Mode::default() };
        let old = match stoppable::open(&self.budget, &location, writing) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened.map_err(failed)?),
        };
        if let Some(device) = &old
            && !device.metadata().is_ok_and(|about| about.is_file())
        {
            return fill(device, Route::Stream);
        }
        let create = || stoppable::open(&self.budget, &location, Mode { create: true, ..writing });
        let open = |old: Option<File>| old.map_or_else(create, Ok);
        let target = location.link_target();
        let staged = match &target {
            Ok((folder, name)) => folder.stage().map(|staged| (staged, folder, name)),
            Err(error) => Err(error.kind().into()),
        };
        let (staged, folder, name) = match staged {
            Ok(staged) => staged,
            // Writing directly would fail too, and destroy the old contents first.
            Err(error) if is_full(&error) => return Err(failed(error)),
            Err(_) => return fill(&open(old).map_err(failed)?, Route::Occupied),
        };
        let new = staged.handle().map_err(failed)?;
        let can_pass_for_old = old.as_ref().is_none_or(|old| {
            let is_named = folder.entry(name).is_ok_and(|named| is_same_file(&named, old));
            // The mode is set in any case, since the staged file may have a name that others could open.
            dress_as(&new, old).unwrap_or(false) && is_named
        });
        fill(&new, Route::Empty)?;
        let can_rename = can_pass_for_old && !old.as_ref().is_some_and(|old| self.files.is_pinned(old));
        let commit = || {
            if can_rename {
                new.sync_all()?;
                if staged.replace(name).is_ok() {
                    return Ok(());
                }
            } else {
                // Its contents stay within reach through `new`.
                drop(staged);
            }
            let is_first_save = old.is_none();
            let copied = copy_over(&new, &open(old)?);
            if copied.is_err() && is_first_save {
                // The error that matters is the copy's.
                let _ = folder.remove_file(name);
            }
            copied
        };
        self.budget.interrupt().guard(commit).map_err(failed)
    }
}

fn is_full(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

/// Makes `old` hold what `new` does. What lies past its end goes first, so that a full disk leaves it as it was.
fn copy_over(mut new: &File, mut old: &File) -> io::Result<()> {
    let old_length = old.metadata()?.len();
    let new_length = new.metadata()?.len();
    let mut copy = |start: u64, end: u64| {
        new.seek(SeekFrom::Start(start))?;
        old.seek(SeekFrom::Start(start))?;
        io::copy(&mut new.take(end - start), &mut old)
    };
    let shared = old_length.min(new_length);
    if let Err(error) = copy(shared, new_length) {
        old.set_len(old_length)?;
        return Err(error);
    }
    copy(0, shared)?;
    old.set_len(new_length)?;
    old.sync_all()
}
