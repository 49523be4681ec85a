//! NumPy's `.npz` format: a zip archive with a `.npy` file for each array.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::rc::Rc;

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::npy::{self, Failure, Result};
use crate::array::{Array, Context};
use crate::budget::{Charge, Fault};

pub const MAGIC: &[u8] = b"PK";
const ENDING: &str = ".npy";
/// Deflate cannot shrink data by more than this factor.
const BEST_COMPRESSION: u64 = 1032;
/// A byte of an archive's directory becomes at most about this many in memory.
const DIRECTORY_GROWTH: usize = 8;

impl From<ZipError> for Failure {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            other => Self::Content(other.to_string()),
        }
    }
}

pub struct Archive<R> {
    zip: ZipArchive<Metered<R>>,
    length: u64,
    _directory: Rc<Meter>,
}

/// Pays for a directory while it is read, since its size is not known before.
struct Meter {
    charge: Charge,
    is_running: Cell<bool>,
    refusal: Cell<Option<Fault>>,
}

struct Metered<R> {
    source: R,
    meter: Rc<Meter>,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(bytes)?;
        let Meter { charge, is_running, refusal } = &*self.meter;
        if is_running.get()
            && let Err(fault) = charge.resize(charge.bytes() + DIRECTORY_GROWTH * count).and(charge.budget().poll())
        {
            refusal.set(Some(fault));
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        Ok(count)
    }
}

impl<R: Seek> Seek for Metered<R> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.source.seek(target)
    }
}

impl<R: Read + Seek> Archive<R> {
    /// `length` is that of `source`.
    pub fn open(context: &Context, source: R, length: u64) -> Result<Self> {
        let charge = context.budget.charge(0)?;
        let meter = Rc::new(Meter { charge, is_running: Cell::new(true), refusal: Cell::new(None) });
        let opened = ZipArchive::new(Metered { source, meter: Rc::clone(&meter) });
        meter.is_running.set(false);
        if let Some(fault) = meter.refusal.take() {
            return Err(fault.into());
        }
        let zip = opened?;
        // What was read in search of the directory is not kept.
        let kept = length.saturating_sub(zip.central_directory_start()) as usize;
        meter.charge.resize(kept.saturating_mul(DIRECTORY_GROWTH).min(meter.charge.bytes()))?;
        Ok(Self { zip, length, _directory: meter })
    }

    pub fn names(&self) -> Result<Vec<String>> {
        self.zip
            .file_names()
            .map(|name| Ok(name?).map(|name| name.strip_suffix(ENDING).unwrap_or(&name).to_owned()))
            .collect()
    }

    /// The array whose name has this place among [`Self::names`].
    pub fn read(&mut self, context: &Rc<Context>, number: usize) -> Result<Array> {
        let mut member = self.zip.by_index(number)?;
        let factor = if member.compression() == CompressionMethod::Stored { 1 } else { BEST_COMPRESSION };
        // The sizes in the directory may lie, but the archive's own length cannot.
        let stored = member.compressed_size().min(self.length);
        let available = member.size().min(stored.saturating_mul(factor));
        let array = npy::read(context, &mut member, available)?;
        // The checksum is verified at the member's end.
        match io::copy(&mut member.take(1), &mut io::sink())? {
            0 => Ok(array),
            _ => Err(Failure::Content("an array in it is longer than its header says".to_owned())),
        }
    }
}

/// Where `sink` can seek, each member's header is completed in place. Otherwise its size and checksum have to follow
/// its data, which a reader that cannot seek either refuses.
pub fn write(arrays: &[(String, Array)], compressed: bool, sink: &mut (impl Write + Seek)) -> Result<()> {
    let can_seek = sink.stream_position().is_ok();
    let mut sink = FirstError { sink, error: None, position: 0, end: 0 };
    let written = match can_seek {
        true => write_members(ZipWriter::new(&mut sink), arrays, compressed),
        false => write_members(ZipWriter::new_stream(&mut sink), arrays, compressed),
    };
    sink.error.map_or(written, |error| Err(error.into()))
}

fn write_members(mut zip: ZipWriter<impl Write + Seek>, arrays: &[(String, Array)], compressed: bool) -> Result<()> {
    let method = if compressed { CompressionMethod::Deflated } else { CompressionMethod::Stored };
    for (name, array) in arrays {
        let is_large = array.size() * array.dtype().size() >= i32::MAX as usize;
        let options = SimpleFileOptions::default().compression_method(method).large_file(is_large);
        zip.start_file(format!("{name}{ENDING}"), options)?;
        npy::write(array, &mut zip)?;
    }
    zip.finish()?;
    Ok(())
}

/// Keeps the first error for later, and only pretends to work after it. A zip writer that is dropped after a failure
/// tries to finish, and would print an error of its own.
struct FirstError<'a, W> {
    sink: &'a mut W,
    error: Option<io::Error>,
    position: u64,
    /// The end of what was written here. The file may be an older one, and longer.
    end: u64,
}

impl<W: Write> Write for FirstError<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.error.is_none() {
            self.error = self.sink.write_all(bytes).err();
        }
        self.position += bytes.len() as u64;
        self.end = self.end.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<W: Seek> Seek for FirstError<'_, W> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.end.saturating_add_signed(offset),
        };
        // Asking for the position must work on a sink that cannot seek.
        if position != self.position && self.error.is_none() {
            self.error = self.sink.seek(SeekFrom::Start(position)).err();
        }
        self.position = position;
        Ok(position)
    }
}
