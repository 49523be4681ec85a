//! `open`, and the methods that all files have. A text file is a codec on a binary one, and that is a [`Channel`].

pub mod binary;
mod channel;
mod codec;
mod disk;
pub mod gzip;
pub mod memory;
pub mod text;
mod wide;

use std::rc::Rc;

use self::binary::BinaryFile;
use self::channel::{Access, Channel, Handle};
use self::codec::Codec;
pub use self::text::TextFile;
use crate::library::prelude::*;

static FILE: Type = Type { path: "_io._IOBase", parents: &[&types::ITERATOR], fields: &[] };
static UNSUPPORTED: Type =
    Type { path: "io.UnsupportedOperation", parents: &[&types::OS_ERROR, &types::VALUE_ERROR], fields: &[] };

pub static TYPES: &[&Type] = &[
    &FILE,
    &UNSUPPORTED,
    &binary::BINARY_FILE,
    &binary::BYTES_IO,
    &binary::READER,
    &binary::WRITER,
    &gzip::BAD_GZIP_FILE,
    &gzip::GZIP_FILE,
    &text::TEXT_FILE,
];

from_arg! {
    &'a Rc<Channel>: |_, value| match (value.downcast::<TextFile>(), value.downcast::<BinaryFile>()) {
        (Some(text), _) => Ok(&text.channel),
        (_, Some(binary)) => Ok(&binary.channel),
        _ => expected("a file", value),
    };
}

fn unsupported(message: &str) -> Error {
    Error::new(&UNSUPPORTED, message)
}

/// A negative size, or none, is no limit.
fn at_most(size: Option<isize>) -> usize {
    size.and_then(|size| usize::try_from(size).ok()).unwrap_or(usize::MAX)
}

/// Standard output or error, or with no stream standard input.
pub fn standard(vm: &Vm, name: &str, stream: Option<Stream>) -> Result<Value> {
    let access = Access { reads: stream.is_none(), writes: stream.is_some() };
    let channel = Channel::new(stream.map_or(Handle::Input, Handle::Output), Some(vm.intern(name)?), access);
    let (mode, binary_mode) = if access.writes { ("w", "wb") } else { ("r", "rb") };
    let buffer = BinaryFile::buffered(vm, channel, binary_mode)?;
    TextFile::wrap(vm, buffer, Some(vm.intern(mode)?), "utf-8", Codec::STANDARD_STREAM)
}

fn parse_mode(mode: &str) -> Result<Mode> {
    let plain = Mode { read: mode.contains(['r', '+']), write: true, ..Mode::default() };
    let main_letter = mode.replacen(['t', 'b'], "", 1).replacen('+', "", 1);
    Ok(match &*main_letter {
        "r" => Mode { write: mode.contains('+'), ..plain },
        "w" => Mode { create: true, truncate: true, ..plain },
        "a" => Mode { create: true, append: true, ..plain },
        "x" => Mode { create_new: true, ..plain },
        _ => bail!(Value, "invalid mode: '{mode}'"),
    })
}

/// The mode that a binary file reports.
fn binary_mode(mode: Mode) -> &'static str {
    match mode {
        Mode { create_new: true, read: true, .. } => "xb+",
        Mode { create_new: true, .. } => "xb",
        Mode { append: true, read: true, .. } => "ab+",
        Mode { append: true, .. } => "ab",
        Mode { read: true, write: true, .. } => "rb+",
        Mode { read: true, .. } => "rb",
        _ => "wb",
    }
}

builtins!(
    /// Opens a file to read (`'r'`), write (`'w'`), append to (`'a'`) or create (`'x'`); `'+'` allows both reading and
    /// writing. With `'b'` it holds bytes, and else text, in UTF-8 unless another encoding is named.
    #[signature("open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None)")]
    #[also("io.open")]
    #[effects(Outside, NeverSwallows)]
    fn open(
        vm: &Vm,
        file: FilePath,
        mode: &Str,
        buffering: isize,
        encoding: Option<&str>,
        errors: Option<&str>,
        newline: Option<&str>,
    ) -> Result<Value> {
        let options = parse_mode(mode)?;
        let open_binary = || BinaryFile::buffered(vm, disk::open(vm, &file.0, options)?, binary_mode(options));
        if mode.contains('b') {
            let is_plain = encoding.or(errors).or(newline).is_none();
            ensure!(is_plain, Value, "a binary file takes no encoding, errors or newline");
            return open_binary();
        }
        ensure!(buffering != 0, Value, "a text file cannot have buffering=0");
        let encoding = encoding.unwrap_or(Codec::DEFAULT_ENCODING);
        let codec = Codec::new(encoding, errors, newline)?;
        TextFile::wrap(vm, open_binary()?, Some(mode.clone()), encoding, codec)
    }

    /// A list of the lines that are left.
    #[signature("_io._IOBase.readlines(self, /)")]
    fn readlines(vm: &Vm, file: &Value) -> Result<Value> {
        vm.list(vm.collect(file)?)
    }

    /// Writes each item of an iterable. It adds no line ends.
    #[signature("_io._IOBase.writelines(self, lines, /)")]
    fn writelines(vm: &Vm, file: &Value, lines: &Value) -> Result<()> {
        <&Rc<Channel>>::from_arg(vm, file)?.access()?;
        let write = ops::get_attribute(vm, file, &vm.intern("write")?)?;
        vm.for_each(lines, |line| vm.call(&write, &[line]).map(drop))
    }

    /// Passes on whatever is waiting to be written.
    #[signature("_io._IOBase.flush(self, /)")]
    fn flush(vm: &Vm, file: &Rc<Channel>) -> Result<()> {
        file.flush(vm)
    }

    /// Closes the file. Closing it again does nothing.
    #[signature("_io._IOBase.close(self, /)")]
    fn close(vm: &Vm, file: &Rc<Channel>) -> Result<()> {
        file.close(vm)
    }

    /// Whether the file has been closed.
    #[signature("_io._IOBase.closed")]
    fn closed(_vm: &Vm, file: &Rc<Channel>) -> Result<bool> {
        Ok(file.is_closed())
    }

    /// The position, for `seek`.
    #[signature("_io._IOBase.tell(self, /)")]
    fn tell(vm: &Vm, file: &Value) -> Result<i128> {
        let position = match file.downcast::<TextFile>() {
            Some(text) => text.source().position(vm),
            None => <&Rc<Channel>>::from_arg(vm, file)?.position(vm),
        };
        position.map(i128::from)
    }

    /// Ends the file after `size` bytes, or at the position, and returns that size.
    #[signature("_io._IOBase.truncate(self, size=None, /)")]
    fn truncate(vm: &Vm, file: &Rc<Channel>, size: Option<usize>) -> Result<i128> {
        if !file.access()?.writes {
            return Err(unsupported("not writable"));
        }
        let size = size.map_or_else(|| file.position(vm), |size| Ok(size as u64))?;
        file.with_device(|device| device.truncate(size))?;
        Ok(size.into())
    }

    /// Whether the file was opened for reading.
    #[signature("_io._IOBase.readable(self, /)")]
    fn readable(_vm: &Vm, file: &Rc<Channel>) -> Result<bool> {
        Ok(file.access()?.reads)
    }

    /// Whether the file was opened for writing.
    #[signature("_io._IOBase.writable(self, /)")]
    fn writable(_vm: &Vm, file: &Rc<Channel>) -> Result<bool> {
        Ok(file.access()?.writes)
    }

    /// Whether the file has a position.
    #[signature("_io._IOBase.seekable(self, /)")]
    fn seekable(vm: &Vm, file: &Rc<Channel>) -> Result<bool> {
        file.access().map(|_| file.position(vm).is_ok())
    }

    /// The file itself, for `with`.
    #[signature("_io._IOBase.__enter__(self, /)")]
    fn enter(vm: &Vm, file: &Value) -> Result<Value> {
        <&Rc<Channel>>::from_arg(vm, file)?.access()?;
        Ok(file.clone())
    }

    /// Closes the file at the end of a `with`.
    #[signature("_io._IOBase.__exit__(self, /, *exception)")]
    fn exit(vm: &Vm, file: &Rc<Channel>, _exception: Rest) -> Result<()> {
        file.close(vm)
    }
);
