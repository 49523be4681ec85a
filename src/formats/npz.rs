//! NumPy's `.npz` format: a zip archive with a `.npy` file for each array.

use std::io::{self, Read, Seek, Write};
use std::rc::Rc;

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::npy::{self, Failure, Result};
use crate::array::{Array, Context};

pub const MAGIC: &[u8] = b"PK";
const ENDING: &str = ".npy";
/// Deflate cannot shrink data by more than this factor.
const BEST_COMPRESSION: u64 = 1032;

impl From<ZipError> for Failure {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            other => Self::Content(other.to_string()),
        }
    }
}

pub struct Archive<R> {
    zip: ZipArchive<R>,
    length: u64,
}

impl<R: Read + Seek> Archive<R> {
    /// `length` is that of `source`.
    pub fn open(source: R, length: u64) -> Result<Self> {
        Ok(Self { zip: ZipArchive::new(source)?, length })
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
        let available = member.size().min(member.compressed_size().min(self.length).saturating_mul(factor));
        let array = npy::read(context, &mut member, available)?;
        // The checksum is verified at the member's end.
        match io::copy(&mut member.take(1), &mut io::sink())? {
            0 => Ok(array),
            _ => Err(Failure::Content("an array in it is longer than its header says".to_owned())),
        }
    }
}

pub fn write(arrays: &[(String, Array)], compressed: bool, sink: &mut dyn Write) -> Result<()> {
    let method = if compressed { CompressionMethod::Deflated } else { CompressionMethod::Stored };
    // A zip writer that is dropped after a failure tries to finish, and prints its own error.
    let mut sink = FirstError { sink, error: None };
    let mut zip = ZipWriter::new_stream(&mut sink);
    for (name, array) in arrays {
        let is_large = array.size() * array.dtype().size() >= i32::MAX as usize;
        zip.start_file(
            format!("{name}{ENDING}"),
            SimpleFileOptions::default().compression_method(method).large_file(is_large),
        )?;
        npy::write(array, &mut zip)?;
    }
    zip.finish()?;
    sink.error.map_or(Ok(()), |error| Err(error.into()))
}

/// Keeps the first write error for later, and drops what is written after it.
struct FirstError<'a> {
    sink: &'a mut dyn Write,
    error: Option<io::Error>,
}

impl Write for FirstError<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.error = self.error.take().or_else(|| self.sink.write_all(bytes).err());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
