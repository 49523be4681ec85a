//! `open`, and text files. Writes are not buffered, so the call that fails is the one that reports
//! it, and a file that is never closed loses nothing.

mod codec;

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use self::codec::{BYTE_ORDER_MARK, Codec, Encoding};
use crate::budget::Charge;
use crate::library::prelude::*;
use crate::runtime::Stoppable;

static TEXT_FILE: Type = Type { path: "_io.TextIOWrapper", parents: &[&types::ITERATOR], fields: &[] };
static UNSUPPORTED: Type =
    Type { path: "io.UnsupportedOperation", parents: &[&types::OS_ERROR, &types::VALUE_ERROR], fields: &[] };

const READ_BUFFER: usize = 1 << 13;

enum Handle {
    Disk { file: BufReader<Stoppable>, _held: (Charge, Ticket) },
    Input,
    Output(Stream),
    Closed,
}

pub struct TextFile {
    handle: RefCell<Handle>,
    name: Str,
    mode: Str,
    encoding: Str,
    codec: Codec,
}

/// Standard output or error, or with no stream standard input.
pub fn standard(vm: &Vm, name: &str, stream: Option<Stream>) -> Result<Value> {
    let file = TextFile {
        handle: RefCell::new(stream.map_or(Handle::Input, Handle::Output)),
        name: vm.intern(name)?,
        mode: vm.intern(if stream.is_some() { "w" } else { "r" })?,
        encoding: vm.intern("utf-8")?,
        codec: Codec::STANDARD_STREAM,
    };
    vm.object(&TEXT_FILE, file)
}

fn parse_mode(mode: &str) -> Result<Mode> {
    ensure!(!mode.contains('b'), NotImplemented, "binary files are not supported; np.load and np.fromfile read arrays");
    let plain = Mode { read: mode.contains(['r', '+']), write: true, ..Mode::default() };
    let main_letter = mode.replacen('t', "", 1).replacen('+', "", 1);
    Ok(match &*main_letter {
        "r" => Mode { write: mode.contains('+'), ..plain },
        "w" => Mode { create: true, truncate: true, ..plain },
        "a" => Mode { create: true, append: true, ..plain },
        "x" => Mode { create_new: true, ..plain },
        _ => bail!(Value, "invalid mode: '{mode}'"),
    })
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

impl TextFile {
    fn is_closed(&self) -> bool {
        matches!(*self.handle.borrow(), Handle::Closed)
    }

    fn check_open(&self) -> Result<()> {
        ensure!(!self.is_closed(), Value, "I/O operation on closed file");
        Ok(())
    }

    fn can_read(&self) -> Result<bool> {
        self.check_open()?;
        Ok(self.mode.contains(['r', '+']))
    }

    fn can_write(&self) -> Result<bool> {
        self.check_open()?;
        Ok(self.mode.contains(['w', 'a', 'x', '+']))
    }

    fn failed(&self, error: io::Error) -> Error {
        Error::io(&error, &self.name)
    }

    /// Whether a byte-order mark belongs at the file's position.
    fn is_at_mark(&self, file: &mut BufReader<Stoppable>) -> io::Result<bool> {
        Ok(self.codec.encoding == Encoding::MarkedUtf8 && file.stream_position()? == 0)
    }

    fn skip_mark(&self, file: &mut BufReader<Stoppable>) -> io::Result<()> {
        if self.is_at_mark(file)? && file.fill_buf()?.starts_with(BYTE_ORDER_MARK.as_bytes()) {
            file.consume(BYTE_ORDER_MARK.len());
        }
        Ok(())
    }

    fn write_bytes(&self, file: &mut BufReader<Stoppable>, bytes: &[u8]) -> io::Result<()> {
        // As in CPython, a write after a read lands behind what was read ahead.
        file.consume(file.buffer().len());
        if self.is_at_mark(file)? {
            file.get_mut().write_all(BYTE_ORDER_MARK.as_bytes())?;
        }
        file.get_mut().write_all(bytes)
    }

    /// A negative size, or none, is no limit.
    fn read(&self, vm: &Vm, size: Option<isize>, one_line: bool) -> Result<String> {
        let most = size.and_then(|size| usize::try_from(size).ok()).unwrap_or(usize::MAX);
        let read = |source: &mut dyn BufRead| self.codec.read(vm, source, &self.name, most, one_line);
        match (self.can_read()?, &mut *self.handle.borrow_mut()) {
            (true, Handle::Input) => {
                let mut input = vm.streams.input.borrow_mut();
                let text = vm.budget.interrupt().while_waiting(|| match input.as_mut() {
                    Some(input) => read(input),
                    None => Ok(String::new()),
                });
                // Ctrl-C also ends a program that feeds the input, and that must not pass for the input's end.
                vm.budget.poll()?;
                text
            }
            (true, Handle::Disk { file, .. }) => {
                self.skip_mark(file).map_err(|error| self.failed(error))?;
                read(file)
            }
            _ => Err(Error::new(&UNSUPPORTED, "not readable")),
        }
    }

    pub fn write(&self, vm: &Vm, text: &str) -> Result<()> {
        match (self.can_write()?, &mut *self.handle.borrow_mut()) {
            (true, Handle::Output(stream)) => vm.write(*stream, text),
            (true, Handle::Disk { file, .. }) => {
                let bytes = self.codec.encode(text)?;
                self.write_bytes(file, &bytes).map_err(|error| self.failed(error))
            }
            _ => Err(Error::new(&UNSUPPORTED, "not writable")),
        }
    }

    fn position(&self, find: impl FnOnce(&mut BufReader<Stoppable>) -> io::Result<u64>) -> Result<i128> {
        self.check_open()?;
        match &mut *self.handle.borrow_mut() {
            Handle::Disk { file, .. } => find(file).map(i128::from).map_err(|error| self.failed(error)),
            _ => Err(Error::new(&UNSUPPORTED, "a standard stream has no position")),
        }
    }
}

impl Native for TextFile {
    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &Vm) -> Result<Option<Value>> {
        let line = self.read(vm, None, true)?;
        if line.is_empty() { Ok(None) } else { vm.str(line).map(Some) }
    }

    fn attribute(&self, _: &Vm, name: &Str) -> Result<Option<Value>> {
        Ok(match &**name {
            "name" => Some(Value::Str(self.name.clone())),
            "mode" => Some(Value::Str(self.mode.clone())),
            "encoding" => Some(Value::Str(self.encoding.clone())),
            "closed" => Some(self.is_closed().into()),
            _ => None,
        })
    }
}

builtins!(
    /// Opens a text file to read (`'r'`), write (`'w'`), append to (`'a'`) or create (`'x'`); `'+'` allows both
    /// reading and writing. The encoding is UTF-8 unless another is named.
    #[signature("open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None)")]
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
        let FilePath(name) = file;
        ensure!(buffering != 0, Value, "a text file cannot have buffering=0");
        let encoding = Str::new(vm, encoding.unwrap_or("UTF-8"))?;
        let options = parse_mode(mode)?;
        let codec = Codec::new(&encoding, errors, newline)?;
        let path = Path::new(&*name);
        if vm.files.is_folder(path) && !mode.contains('x') {
            return Err(Error::io(&io::ErrorKind::IsADirectory.into(), &name));
        }
        let charge = vm.budget.charge(READ_BUFFER)?;
        let ticket = vm.files.ticket(vm)?;
        let file = open_path(vm, path, options)?;
        ticket.pin(file.file());
        let mut file = BufReader::with_capacity(READ_BUFFER, file);
        if mode.contains('a') && file.get_ref().file().metadata().is_ok_and(|about| about.is_file()) {
            file.seek(SeekFrom::End(0)).map_err(|error| Error::io(&error, &name))?;
        }
        let handle = RefCell::new(Handle::Disk { file, _held: (charge, ticket) });
        vm.object(&TEXT_FILE, TextFile { handle, name, mode: mode.clone(), encoding, codec })
    }

    /// The rest of the text, or its next `size` characters.
    #[signature("_io.TextIOWrapper.read(self, size=None, /)")]
    fn read(vm: &Vm, file: This<TextFile>, size: Option<isize>) -> Result<String> {
        file.0.read(vm, size, false)
    }

    /// The next line with its line end, or `''` at the end of the file.
    #[signature("_io.TextIOWrapper.readline(self, size=None, /)")]
    fn readline(vm: &Vm, file: This<TextFile>, size: Option<isize>) -> Result<String> {
        file.0.read(vm, size, true)
    }

    /// A list of the lines that are left.
    #[signature("_io.TextIOWrapper.readlines(self, /)")]
    fn readlines(vm: &Vm, file: &Value) -> Result<Value> {
        vm.list(vm.collect(file)?)
    }

    /// Writes the text, and returns its length.
    #[signature("_io.TextIOWrapper.write(self, text, /)")]
    fn write(vm: &Vm, file: This<TextFile>, text: &Str) -> Result<usize> {
        file.0.write(vm, text)?;
        Ok(text.char_count())
    }

    /// Writes each string of an iterable. It adds no line ends.
    #[signature("_io.TextIOWrapper.writelines(self, lines, /)")]
    fn writelines(vm: &Vm, file: This<TextFile>, lines: &Value) -> Result<()> {
        file.0.check_open()?;
        vm.for_each(lines, |line| file.0.write(vm, FromArg::from_arg(vm, &line)?))
    }

    /// Passes on whatever is waiting to be written.
    #[signature("_io.TextIOWrapper.flush(self, /)")]
    fn flush(vm: &Vm, file: This<TextFile>) -> Result<()> {
        match *file.0.handle.borrow() {
            Handle::Output(stream) => vm.flush(stream),
            _ => file.0.check_open(),
        }
    }

    /// Closes the file. Closing it again does nothing.
    #[signature("_io.TextIOWrapper.close(self, /)")]
    fn close(vm: &Vm, file: This<TextFile>) -> Result<()> {
        if let Handle::Output(stream) = file.0.handle.replace(Handle::Closed) { vm.flush(stream) } else { Ok(()) }
    }

    /// The position, for `seek`.
    #[signature("_io.TextIOWrapper.tell(self, /)")]
    fn tell(_vm: &Vm, file: This<TextFile>) -> Result<i128> {
        file.0.position(Seek::stream_position)
    }

    /// Goes to a position that `tell` gave, or with `seek(0, 2)` to the end.
    #[signature("_io.TextIOWrapper.seek(self, position, whence=0, /)")]
    fn seek(_vm: &Vm, file: This<TextFile>, position: usize, whence: isize) -> Result<i128> {
        let target = match (whence, position) {
            (0, _) => SeekFrom::Start(position as u64),
            (1, 0) => SeekFrom::Current(0),
            (2, 0) => SeekFrom::End(0),
            (1 | 2, _) => return Err(Error::new(&UNSUPPORTED, "a text file can only be offset from its start")),
            _ => bail!(Value, "whence must be 0, 1 or 2"),
        };
        file.0.position(|file| file.seek(target))
    }

    /// Whether the file was opened for reading.
    #[signature("_io.TextIOWrapper.readable(self, /)")]
    fn readable(_vm: &Vm, file: This<TextFile>) -> Result<bool> {
        file.0.can_read()
    }

    /// Whether the file was opened for writing.
    #[signature("_io.TextIOWrapper.writable(self, /)")]
    fn writable(_vm: &Vm, file: This<TextFile>) -> Result<bool> {
        file.0.can_write()
    }

    /// The file itself, for `with`.
    #[signature("_io.TextIOWrapper.__enter__(self, /)")]
    fn enter(vm: &Vm, file: &Value) -> Result<Value> {
        This::<TextFile>::from_arg(vm, file)?.0.check_open()?;
        Ok(file.clone())
    }

    /// Closes the file at the end of a `with`.
    #[signature("_io.TextIOWrapper.__exit__(self, /, *exception)")]
    fn exit(vm: &Vm, file: This<TextFile>, _exception: Rest) -> Result<()> {
        close(vm, file)
    }

    /// The file's name, mode and encoding.
    #[signature("_io.TextIOWrapper.__repr__(self, /)")]
    fn repr(_vm: &Vm, file: This<TextFile>) -> Result<String> {
        let TextFile { name, mode, encoding, .. } = file.0;
        Ok(format!("<{} name='{name}' mode='{mode}' encoding='{encoding}'>", TEXT_FILE.path))
    }
);
