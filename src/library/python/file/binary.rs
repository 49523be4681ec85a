//! Files that are read and written as bytes.

use std::io::SeekFrom;
use std::rc::Rc;

use super::channel::{Access, Channel};
use super::{FILE, at_most};
use crate::library::prelude::*;
use crate::library::python::bytes::{BytesLike, write_into};

pub static BINARY_FILE: Type = Type { path: "_io._BufferedIOBase", parents: &[&FILE], fields: &[] };
pub static BYTES_IO: Type = Type { path: "_io.BytesIO", parents: &[&BINARY_FILE], fields: &[] };
pub static READER: Type = Type { path: "_io.BufferedReader", parents: &[&BINARY_FILE], fields: &[] };
pub static WRITER: Type = Type { path: "_io.BufferedWriter", parents: &[&BINARY_FILE], fields: &[] };
pub static RANDOM: Type = Type { path: "_io.BufferedRandom", parents: &[&BINARY_FILE], fields: &[] };

pub struct BinaryFile {
    pub(super) channel: Rc<Channel>,
    pub(super) mode: Option<&'static str>,
}

impl BinaryFile {
    /// The file for a standard stream or a path.
    pub(super) fn buffered(vm: &Vm, channel: Rc<Channel>, mode: &'static str) -> Result<Value> {
        let native_type = match channel.access()? {
            Access { reads: true, writes: true } => &RANDOM,
            Access { reads: true, .. } => &READER,
            _ => &WRITER,
        };
        vm.object(native_type, Self { channel, mode: Some(mode) })
    }
}

impl Native for BinaryFile {
    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &Vm) -> Result<Option<Value>> {
        let line = self.channel.read(vm, usize::MAX, true)?;
        if line.is_empty() { Ok(None) } else { vm.bytes(&line).map(Some) }
    }

    fn attribute(&self, vm: &Vm, name: &Str) -> Result<Option<Value>> {
        match &**name {
            "name" => Ok(self.channel.name.clone().map(Value::Str)),
            "mode" => self.mode.map(|mode| vm.str(mode)).transpose(),
            _ => Ok(None),
        }
    }
}

builtins!(
    /// The rest of the bytes, or the next `size`.
    #[signature("_io._BufferedIOBase.read(self, size=None, /)")]
    fn read(vm: &Vm, file: This<BinaryFile>, size: Option<isize>) -> Result<Value> {
        vm.bytes(&file.0.channel.read(vm, at_most(size), false)?)
    }

    /// The next line with its `\n`, or `b''` at the end of the file.
    #[signature("_io._BufferedIOBase.readline(self, size=None, /)")]
    fn readline(vm: &Vm, file: This<BinaryFile>, size: Option<isize>) -> Result<Value> {
        vm.bytes(&file.0.channel.read(vm, at_most(size), true)?)
    }

    /// Fills a `bytearray` or an array with the next bytes, and returns how many there were.
    #[signature("_io._BufferedIOBase.readinto(self, buffer, /)")]
    fn read_into(vm: &Vm, file: This<BinaryFile>, buffer: &Value) -> Result<usize> {
        write_into(vm, buffer, |room| {
            let bytes = file.0.channel.read(vm, room.len(), false)?;
            room[..bytes.len()].copy_from_slice(&bytes);
            Ok(bytes.len())
        })
    }

    /// Writes bytes, or those of an array, and returns how many there are.
    #[signature("_io._BufferedIOBase.write(self, data, /)")]
    fn write(vm: &Vm, file: This<BinaryFile>, data: BytesLike) -> Result<usize> {
        file.0.channel.write(vm, &data)?;
        Ok(data.len())
    }

    /// Goes to an offset from the start (`whence` 0), the position (1) or the end (2), and returns the new position.
    #[signature("_io._BufferedIOBase.seek(self, offset, whence=0, /)")]
    fn seek(vm: &Vm, file: This<BinaryFile>, offset: isize, whence: isize) -> Result<i128> {
        let channel = &file.0.channel;
        let target = match whence {
            0 if offset >= 0 => SeekFrom::Start(offset as u64),
            // As in Python, the system refuses this for a file of its own.
            0 if channel.name.is_some() => return Err(Error::new(&types::OS_ERROR, "a position cannot be negative")),
            0 => bail!(Value, "a position cannot be negative"),
            1 => SeekFrom::Current(offset as i64),
            2 => SeekFrom::End(offset as i64),
            _ => bail!(Value, "whence must be 0, 1 or 2"),
        };
        channel.seek(vm, target).map(i128::from)
    }

    /// The file's type and name.
    #[signature("_io.BufferedReader.__repr__(self, /)")]
    #[also("_io.BufferedWriter.__repr__", "_io.BufferedRandom.__repr__")]
    fn repr(vm: &Vm, file: &Value) -> Result<String> {
        let name = This::<BinaryFile>::from_arg(vm, file)?.0.channel.name.as_deref().unwrap_or_default();
        Ok(format!("<{} name='{name}'>", file.type_name()))
    }
);
