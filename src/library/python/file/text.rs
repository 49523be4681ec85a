//! Files that are read and written as text.

use std::cell::{Cell, RefCell};
use std::io::SeekFrom;
use std::rc::Rc;

use super::binary::BinaryFile;
use super::channel::Channel;
use super::codec::{Codec, Newline};
use super::{FILE, at_most, unsupported, wide};
use crate::library::prelude::*;
use crate::library::python::text::encoding::{Encoding, OnError};

pub static TEXT_FILE: Type = Type { path: "_io.TextIOWrapper", parents: &[&FILE], fields: &[] };

pub struct TextFile {
    /// The binary file underneath, which holds no value.
    buffer: Value,
    pub(super) channel: Rc<Channel>,
    /// What is read in place of the channel, once a file in UTF-16 or UTF-32 is being read.
    transcoded: RefCell<Option<Rc<Channel>>>,
    mode: Option<Str>,
    encoding_name: RefCell<Str>,
    codec: Cell<Codec>,
    /// Whether a byte-order mark belongs at the position, if the encoding has one.
    is_at_start: Cell<bool>,
}

impl TextFile {
    pub(super) fn wrap(vm: &Vm, buffer: Value, mode: Option<Str>, encoding: &str, codec: Codec) -> Result<Value> {
        let Some(BinaryFile { channel, .. }) = buffer.downcast() else { return expected("a binary file", &buffer) };
        let has_mark = codec.encoding != codec.encoding.unmarked();
        // What has no position is taken to be at its start.
        let is_at_start = !has_mark || channel.position(vm).unwrap_or(0) == 0;
        let file = Self {
            channel: Rc::clone(channel),
            buffer,
            transcoded: RefCell::new(None),
            mode,
            encoding_name: RefCell::new(vm.intern(encoding)?),
            codec: Cell::new(codec),
            is_at_start: Cell::new(is_at_start),
        };
        vm.object(&TEXT_FILE, file)
    }

    /// The channel that the next read comes from.
    pub(super) fn source(&self) -> Rc<Channel> {
        Rc::clone(self.transcoded.borrow().as_ref().unwrap_or(&self.channel))
    }

    fn read(&self, vm: &Vm, most: usize, one_line: bool) -> Result<String> {
        let codec = self.codec.get();
        let is_at_start = self.is_at_start.take();
        let is_wide = matches!(codec.encoding, Encoding::Wide(..));
        if is_wide && self.transcoded.borrow().is_none() {
            let encoding = if is_at_start { codec.encoding } else { codec.encoding.unmarked() };
            self.transcoded.replace(Some(wide::as_utf8(vm, &self.channel, encoding, codec.on_error)?));
        } else if is_at_start && codec.encoding == Encoding::MarkedUtf8 {
            self.channel.offer(vm, |available| Ok(codec.encoding.after_mark(available).0))?;
        }
        self.channel.access()?;
        let encoding = if is_wide { Encoding::Utf8 } else { codec.encoding.unmarked() };
        Codec { encoding, ..codec }.read(vm, &self.source(), most, one_line)
    }

    pub fn write(&self, vm: &Vm, text: &str) -> Result<()> {
        let mut codec = self.codec.get();
        if !self.is_at_start.take() {
            codec.encoding = codec.encoding.unmarked();
        }
        // As in CPython, a write after a read lands behind what was read ahead.
        self.channel.skip_read_ahead()?;
        codec.write(vm, &self.channel, text)
    }
}

impl Native for TextFile {
    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &Vm) -> Result<Option<Value>> {
        let line = self.read(vm, usize::MAX, true)?;
        if line.is_empty() { Ok(None) } else { vm.str(line).map(Some) }
    }

    fn attribute(&self, _: &Vm, name: &Str) -> Result<Option<Value>> {
        Ok(match &**name {
            "name" => self.channel.name.clone().map(Value::Str),
            "mode" => self.mode.clone().map(Value::Str),
            "encoding" => Some(Value::Str(self.encoding_name.borrow().clone())),
            "buffer" => Some(self.buffer.clone()),
            _ => None,
        })
    }
}

builtins!(
    /// Reads and writes a binary file as text. The arguments are those of `open`.
    ///
    /// >>> import io; io.TextIOWrapper(io.BytesIO(b'caf\xe9'), 'latin-1').read()
    /// 'café'
    #[signature(
        "_io.TextIOWrapper.__new__(buffer, encoding=None, errors=None, newline=None, line_buffering=False, \
         write_through=False)"
    )]
    #[effects(Outside, NeverSwallows)]
    fn new(
        vm: &Vm,
        buffer: &Value,
        encoding: Option<&str>,
        errors: Option<&str>,
        newline: Option<&str>,
        _line_buffering: bool,
        _write_through: bool,
    ) -> Result<Value> {
        let encoding = encoding.unwrap_or(Codec::DEFAULT_ENCODING);
        TextFile::wrap(vm, buffer.clone(), None, encoding, Codec::new(encoding, errors, newline)?)
    }

    /// The rest of the text, or its next `size` characters.
    #[signature("_io.TextIOWrapper.read(self, size=None, /)")]
    fn read(vm: &Vm, file: This<TextFile>, size: Option<isize>) -> Result<String> {
        file.0.read(vm, at_most(size), false)
    }

    /// The next line with its line end, or `''` at the end of the file.
    #[signature("_io.TextIOWrapper.readline(self, size=None, /)")]
    fn readline(vm: &Vm, file: This<TextFile>, size: Option<isize>) -> Result<String> {
        file.0.read(vm, at_most(size), true)
    }

    /// Writes the text, and returns its length.
    #[signature("_io.TextIOWrapper.write(self, text, /)")]
    fn write(vm: &Vm, file: This<TextFile>, text: &Str) -> Result<usize> {
        file.0.write(vm, text)?;
        Ok(text.char_count())
    }

    /// Goes to a position that `tell` gave, or with `seek(0, 2)` to the end.
    #[signature("_io.TextIOWrapper.seek(self, position, whence=0, /)")]
    fn seek(vm: &Vm, file: This<TextFile>, position: usize, whence: isize) -> Result<i128> {
        let target = match (whence, position) {
            (0, _) => SeekFrom::Start(position as u64),
            (1, 0) => return file.0.source().position(vm).map(i128::from),
            (2, 0) => SeekFrom::End(0),
            (1 | 2, _) => return Err(unsupported("a text file can only be offset from its start")),
            _ => bail!(Value, "whence must be 0, 1 or 2"),
        };
        let reached = file.0.channel.seek(vm, target)?;
        file.0.is_at_start.set(reached == 0);
        file.0.transcoded.take();
        Ok(reached.into())
    }

    /// Changes those of the settings that are given.
    #[signature(
        "_io.TextIOWrapper.reconfigure(self, /, *, encoding=None, errors=None, newline=..., line_buffering=None, \
         write_through=None)"
    )]
    fn reconfigure(
        vm: &Vm,
        file: This<TextFile>,
        encoding: Option<&Str>,
        errors: Option<&str>,
        newline: Given<Option<&str>>,
        _line_buffering: bool,
        _write_through: bool,
    ) -> Result<()> {
        file.0.channel.flush(vm)?;
        let mut codec = file.0.codec.get();
        if let Some(newline) = newline.0 {
            codec.newline = Newline::named(newline)?;
        }
        if let Some(name) = encoding {
            codec.encoding = Encoding::named(name)?;
            codec.on_error = OnError::Fail;
            file.0.encoding_name.replace(name.clone());
        }
        codec.on_error = errors.map_or(codec.on_error, OnError::named);
        file.0.codec.set(codec);
        Ok(())
    }

    /// The file's name, mode and encoding.
    #[signature("_io.TextIOWrapper.__repr__(self, /)")]
    fn repr(_vm: &Vm, file: This<TextFile>) -> Result<String> {
        let TextFile { channel, mode, encoding_name, .. } = file.0;
        let name = channel.name.as_ref().map(|name| format!(" name='{name}'")).unwrap_or_default();
        let mode = mode.as_ref().map(|mode| format!(" mode='{mode}'")).unwrap_or_default();
        Ok(format!("<{}{name}{mode} encoding='{}'>", TEXT_FILE.path, encoding_name.borrow()))
    }
);
