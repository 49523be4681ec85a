//! Compressed text: gzip is read and written, and other formats are recognised so that they can be refused.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

use super::npy::{Failure, Result};
use crate::budget::Budget;

/// Bytes between two polls of the budget.
const PIECE: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Gzip,
    Bzip2,
    Xz,
}

impl Packing {
    /// What a file of this name is expected to hold.
    pub fn of_name(path: &std::path::Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "gz" => Some(Self::Gzip),
            "bz2" => Some(Self::Bzip2),
            "xz" | "lzma" => Some(Self::Xz),
            _ => None,
        }
    }

    /// What a file does hold, whatever its name.
    fn of_contents(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // Text may start with "BZh", so the mark of the first block, or of the end, is needed too.
            [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] => {
                (rest.starts_with(b"1AY&SY") || rest.starts_with(b"\x17rE8P\x90")).then_some(Self::Bzip2)
            }
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
        }
    }
}

/// What `bytes` hold if they are compressed, and else themselves.
pub fn unpack(budget: &std::rc::Rc<Budget>, bytes: Vec<u8>) -> Result<Vec<u8>> {
    match Packing::of_contents(&bytes) {
        None => Ok(bytes),
        Some(Packing::Gzip) => {
            let _packed = budget.charge(bytes.len())?;
            gunzip(budget, &bytes)
        }
        Some(other) => Err(Failure::Content(format!(
            "it is compressed with {}, which is not supported; unpack it, or compress it with gzip",
            other.name()
        ))),
    }
}

/// A file may be several streams in a row, with zeros after each.
fn gunzip(budget: &Budget, mut rest: &[u8]) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    while !rest.is_empty() {
        if Packing::of_contents(rest) != Some(Packing::Gzip) {
            return Err(Failure::Content("its gzip data is followed by something that is not gzip".to_owned()));
        }
        let mut stream = GzDecoder::new(&mut rest);
        loop {
            budget.poll()?;
            budget.reserve(&mut text, PIECE)?;
            if stream.by_ref().take(PIECE as u64).read_to_end(&mut text).map_err(Failure::Io)? == 0 {
                break;
            }
        }
        let zeros = rest.iter().take_while(|&&byte| byte == 0).count();
        rest = &rest[zeros..];
    }
    Ok(text)
}

/// Compresses what is written to it, until it is finished.
pub fn gzip<W: Write>(sink: W) -> io::BufWriter<GzEncoder<W>> {
    io::BufWriter::with_capacity(PIECE, GzEncoder::new(sink, Compression::default()))
}

pub fn finish_gzip<W: Write>(sink: io::BufWriter<GzEncoder<W>>) -> io::Result<()> {
    sink.into_inner()?.finish().map(drop)
}
