//! `gzip.GzipFile`, which compresses into another file or out of one. The rest of the module is in `stdlib/gzip.arr`.

use std::io::{self, SeekFrom, Write};
use std::rc::Rc;

use flate2::write::GzEncoder;
use flate2::{Compression, Decompress, FlushDecompress, GzBuilder, Status};

use super::binary::{BINARY_FILE, BinaryFile};
use super::channel::{Access, Channel, Device};
use super::{disk, parse_mode};
use crate::budget::Charge;
use crate::library::prelude::*;

pub static GZIP_FILE: Type = Type { path: "gzip.GzipFile", parents: &[&BINARY_FILE], fields: &[] };
pub static BAD_GZIP_FILE: Type = Type { path: "gzip.BadGzipFile", parents: &[&types::OS_ERROR], fields: &[] };

const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// The base-2 logarithm of how far back the format may refer.
const WINDOW_BITS: u8 = 15;
/// This many bytes are compressed, or produced, between two polls.
const PIECE: usize = 1 << 16;
/// About what the tables of a decompressor and of a compressor take.
const INFLATER_BYTES: usize = 48 << 10;
const DEFLATER_BYTES: usize = 400 << 10;

struct Inflater {
    source: Rc<Channel>,
    /// A file is any number of members. Between two there is none.
    member: Option<Decompress>,
    has_begun: bool,
    piece: Vec<u8>,
    consumed: usize,
    position: u64,
    _charge: Charge,
}

impl Inflater {
    /// Replaces the piece with what a little more of the source gives, and says whether there may be more.
    fn advance(&mut self, vm: &Vm) -> Result<bool> {
        self.piece.clear();
        self.consumed = 0;
        let mut has_ended = false;
        Rc::clone(&self.source).offer(vm, |input| {
            has_ended = input.is_empty() && self.member.is_none();
            if has_ended { Ok(0) } else { self.inflate(input) }
        })?;
        Ok(!has_ended)
    }

    /// Says how much of the input it has used.
    fn inflate(&mut self, input: &[u8]) -> Result<usize> {
        let Some(member) = &mut self.member else { return self.begin_member(input) };
        let used_before = member.total_in();
        let status = member.decompress_vec(input, &mut self.piece, FlushDecompress::None);
        let used = (member.total_in() - used_before) as usize;
        match status.map_err(|error| Error::new(&BAD_GZIP_FILE, format!("the gzip data is damaged: {error}")))? {
            Status::StreamEnd => self.member = None,
            _ if input.is_empty() && self.piece.is_empty() => {
                let message = "Compressed file ended before the end-of-stream marker was reached";
                return Err(Error::new(&types::EOF_ERROR, message));
            }
            _ => {}
        }
        Ok(used)
    }

    /// Zeros may follow a member, as they do on a tape.
    fn begin_member(&mut self, input: &[u8]) -> Result<usize> {
        let padding = input.iter().take_while(|&&byte| byte == 0 && self.has_begun).count();
        if padding == 0 {
            let start = &input[..input.len().min(MAGIC.len())];
            if !MAGIC.starts_with(start) {
                return Err(Error::new(&BAD_GZIP_FILE, format!("Not a gzipped file (b'{}')", start.escape_ascii())));
            }
            self.member = Some(Decompress::new_gzip(WINDOW_BITS));
            self.has_begun = true;
        }
        Ok(padding)
    }

    /// Reads on to a position, or to the end if that comes first.
    fn skip_to(&mut self, vm: &Vm, position: u64) -> Result<()> {
        while self.position < position {
            match (self.fill(vm)?.len() as u64).min(position - self.position) {
                0 => break,
                count => self.consume(count as usize),
            }
        }
        Ok(())
    }
}

impl Device for Inflater {
    fn fill(&mut self, vm: &Vm) -> Result<&[u8]> {
        while self.consumed == self.piece.len() && self.advance(vm)? {}
        Ok(&self.piece[self.consumed..])
    }

    fn consume(&mut self, count: usize) {
        self.consumed += count;
        self.position += count as u64;
    }

    fn seek(&mut self, vm: &Vm, target: SeekFrom) -> Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => {
                self.skip_to(vm, u64::MAX).map(|()| self.position.saturating_add_signed(offset))?
            }
        };
        // The only way back is to start again.
        if position < self.position {
            self.source.seek(vm, SeekFrom::Start(0))?;
            self.member = None;
            self.consumed = self.piece.len();
            self.position = 0;
        }
        self.skip_to(vm, position)?;
        Ok(self.position)
    }
}

struct Deflater {
    sink: Rc<Channel>,
    encoder: GzEncoder<Vec<u8>>,
    position: u64,
    charge: Charge,
}

impl Deflater {
    /// Has the encoder do something, and passes on what that gives.
    fn encode(&mut self, act: impl FnOnce(&mut GzEncoder<Vec<u8>>) -> io::Result<()>) -> Result<()> {
        act(&mut self.encoder).map_err(|error| Error::io(&error, self.sink.name.as_deref().unwrap_or_default()))?;
        let output = std::mem::take(self.encoder.get_mut());
        if output.is_empty() { Ok(()) } else { self.sink.with_device(|device| device.write(&output)) }
    }
}

impl Device for Deflater {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        for piece in bytes.chunks(PIECE) {
            self.charge.budget().poll()?;
            self.encode(|encoder| encoder.write_all(piece))?;
            self.position += piece.len() as u64;
        }
        Ok(())
    }

    fn seek(&mut self, _vm: &Vm, target: SeekFrom) -> Result<u64> {
        let stays = target == SeekFrom::Current(0) || target == SeekFrom::Start(self.position);
        if stays { Ok(self.position) } else { Err(super::unsupported("a gzip file is written in order")) }
    }

    fn flush(&mut self) -> Result<()> {
        self.encode(Write::flush)
    }

    fn finish(&mut self) -> Result<()> {
        self.encode(GzEncoder::try_finish)
    }
}

impl Drop for Deflater {
    fn drop(&mut self) {
        // Only `close` has a caller to tell of a failure.
        let _ = self.finish();
    }
}

fn inflating(vm: &Vm, source: &Rc<Channel>) -> Result<Rc<Channel>> {
    let inflater = Inflater {
        _charge: vm.budget.charge(INFLATER_BYTES + PIECE)?,
        source: Rc::clone(source),
        member: None,
        has_begun: false,
        piece: Vec::with_capacity(PIECE),
        consumed: 0,
        position: 0,
    };
    source.layered(inflater, Access { reads: true, writes: false })
}

fn deflating(vm: &Vm, sink: &Rc<Channel>, level: isize, mtime: Option<f64>) -> Result<Rc<Channel>> {
    let level = match level {
        -1 => Compression::default(),
        0..=9 => Compression::new(level as u32),
        _ => bail!(Value, "compresslevel must be from 0 to 9"),
    };
    ensure!(!sink.is_standard_stream(), NotImplemented, "gzip cannot write to a standard stream; use gzip.compress");
    if !sink.access()?.writes {
        return Err(super::unsupported("not writable"));
    }
    let charge = vm.budget.charge(DEFLATER_BYTES)?;
    let encoder = GzBuilder::new().mtime(mtime.unwrap_or(0.0) as u32).write(Vec::new(), level);
    let deflater = Deflater { sink: Rc::clone(sink), encoder, position: 0, charge };
    sink.layered(deflater, Access { reads: false, writes: true })
}

builtins!(
    /// A binary file that is compressed into, or out of, a path or the open binary file `fileobj`.
    #[signature("gzip.GzipFile.__new__(filename=None, mode=None, compresslevel=9, fileobj=None, mtime=None)")]
    #[effects(Outside, NeverSwallows)]
    fn new(
        vm: &Vm,
        filename: Option<FilePath>,
        mode: Option<&str>,
        compresslevel: isize,
        fileobj: Option<&Value>,
        mtime: Option<f64>,
    ) -> Result<Value> {
        let given =
            fileobj.map(|file| file.downcast::<BinaryFile>().map_or_else(|| expected("a binary file", file), Ok));
        let given = given.transpose()?;
        let mode = mode.or_else(|| given?.mode).unwrap_or("rb");
        ensure!(!mode.contains('t'), Value, "invalid mode: '{mode}'");
        let options = parse_mode(mode)?;
        let file = match (given, filename) {
            (Some(given), _) => Rc::clone(&given.channel),
            (None, Some(FilePath(name))) => disk::open(vm, &name, options)?,
            (None, None) => bail!(Type, "GzipFile() needs a filename or a fileobj"),
        };
        let channel =
            if mode.contains('r') { inflating(vm, &file) } else { deflating(vm, &file, compresslevel, mtime) }?;
        vm.object(&GZIP_FILE, BinaryFile { channel, mode: None })
    }
);
