//! The native part of reading and writing arrays. `stdlib/numpy/_files.arr` has the rest.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::rc::Rc;

use super::prelude::*;
use crate::budget::Charge;
use crate::formats::npy::{self, Failure};
use crate::formats::npz;
use crate::formats::packed::{self, Packing};
use crate::library::python::BytesLike;
use crate::runtime::{Sink, Stoppable, read_all};

static ARCHIVE: Type = Type::new("numpy.lib.npyio.Archive");

pub struct Archive {
    path: Str,
    contents: RefCell<npz::Archive<Box<dyn Source>>>,
    /// That of the file which it keeps open.
    _ticket: Option<Ticket>,
    /// That of its bytes, if they are in memory.
    _charge: Option<Charge>,
}

trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// Where arrays are saved or loaded: a path, or a binary file that the script has open.
pub(in crate::library) enum Place<'a> {
    Path(Str),
    Open(&'a Value),
}

from_arg! {
    Place<'a>: |vm, value| match value {
        Value::Object(_) | Value::Instance(_) if vm.special(value, Special::FsPath)?.is_none() => Ok(Place::Open(value)),
        _ => FilePath::from_arg(vm, value).map(|path| Place::Path(path.0)),
    };
}

const UNNAMED: &str = "<file>";

impl Native for Archive {}

pub(super) fn failed(failure: Failure, path: &str) -> Error {
    match failure {
        Failure::Io(error) => Error::io(&error, path),
        Failure::Content(reason) => fault!(Value, "cannot use '{path}': {reason}").into(),
        Failure::Fault(fault) => fault.into(),
    }
}

/// A file, and its length if that is known. A pipe, a device and much of `/proc` have none.
fn open(vm: &Vm, path: &str) -> Result<(BufReader<Stoppable>, Option<u64>)> {
    let file = vm.files.open(vm, Path::new(path))?;
    let about = file.file().metadata().map_err(|error| Error::io(&error, path))?;
    let has_length = about.is_file() && about.len() > 0;
    Ok((BufReader::new(file), has_length.then_some(about.len())))
}

/// The bytes of a file of text, which may be compressed.
pub(super) fn read_unpacked(vm: &Vm, path: &str) -> Result<Vec<u8>> {
    packed::unpack(&vm.budget, vm.files.read(vm, Path::new(path))?).map_err(|failure| match failure {
        Failure::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Error::new(&types::EOF_ERROR, format!("the gzip data in '{path}' ends too early"))
        }
        failure => failed(failure, path),
    })
}

/// Reads and drops `count` bytes, or all that are left. It goes in pieces, so that it can be stopped.
fn skip(vm: &Vm, source: &mut impl Read, path: &str, count: usize) -> Result<()> {
    const PIECE: u64 = 1 << 20;
    let mut unskipped = count as u64;
    while unskipped > 0 {
        vm.budget.poll()?;
        let mut piece = source.by_ref().take(unskipped.min(PIECE));
        match io::copy(&mut piece, &mut io::sink()).map_err(|error| Error::io(&error, path))? {
            0 => break,
            skipped => unskipped -= skipped,
        }
    }
    Ok(())
}

/// Raw elements from a source whose length shows only at its end.
fn read_stream(vm: &Vm, mut source: impl Read, path: &str, dtype: DType, most: usize, offset: usize) -> Result<Array> {
    skip(vm, &mut source, path, offset)?;
    let most_bytes = most.saturating_mul(dtype.item_size()) as u64;
    let bytes = read_all(vm, source.take(most_bytes), Path::new(path))?;
    let _bytes = vm.budget.charge(bytes.len())?;
    let layout = Layout::contiguous(dtype, &[bytes.len() / dtype.item_size()])?;
    npy::read_elements(&vm.context, &mut &bytes[..], layout, false).map_err(|failure| failed(failure, path))
}

/// Replaces a file by what `write` writes. The path gets the `ending` if it lacks it.
fn replacing(vm: &Vm, path: &str, ending: &str, write: impl FnOnce(&mut Sink) -> npy::Result<()>) -> Result<()> {
    let path = if path.ends_with(ending) { path.to_owned() } else { format!("{path}{ending}") };
    vm.save(Path::new(&path), |sink| write(sink).map_err(|failure| failed(failure, &path)))
}

/// Gives an open file what `write` writes, which is at most about `size` bytes.
fn write_to_open(
    vm: &Vm,
    file: &Value,
    size: usize,
    write: impl FnOnce(&mut io::Cursor<Vec<u8>>) -> npy::Result<()>,
) -> Result<()> {
    let _bytes = vm.budget.charge(size)?;
    let mut sink = io::Cursor::new(vm.budget.try_vec(size)?);
    write(&mut sink).map_err(|failure| failed(failure, UNNAMED))?;
    vm.call(&ops::get_attribute(vm, file, &vm.intern("write")?)?, &[vm.bytes(sink.get_ref())?]).map(drop)
}

/// What an array takes in a file, with room for its header.
fn file_size(array: &Array) -> usize {
    const HEADERS: usize = 2048;
    array.size().saturating_mul(array.dtype().item_size()).saturating_add(HEADERS)
}

/// Reads from a script's open file no more than is asked for, so that another array can follow.
struct OpenFile<'a> {
    vm: &'a Vm,
    read: Value,
    /// What the file raised, which an `io::Error` cannot carry.
    raised: Option<Error>,
}

impl Read for OpenFile<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let vm = self.vm;
        let piece = vm.call(&self.read, &[Value::Int(out.len() as i64)]);
        let copied = piece.and_then(|piece| Ok((&*BytesLike::from_arg(vm, &piece)?).read(out).unwrap_or(0)));
        copied.map_err(|error| {
            self.raised = Some(error);
            io::ErrorKind::Other.into()
        })
    }
}

fn load_from_open(vm: &Vm, file: &Value) -> Result<Value> {
    let read = ops::get_attribute(vm, file, &vm.intern("read")?)?;
    let start = vm.call(&read, &[vm.int(npy::MAGIC.len())?])?;
    let start = BytesLike::from_arg(vm, &start)?.to_vec();
    if start.is_empty() {
        return Err(Error::new(&types::EOF_ERROR, "no data is left in the file"));
    }
    if start.starts_with(npz::MAGIC) {
        let rest = vm.call(&read, &[])?;
        let rest = BytesLike::from_arg(vm, &rest)?;
        let charge = vm.budget.charge(rest.len())?;
        let bytes = [&start[..], &rest].concat();
        let length = bytes.len() as u64;
        let contents = npz::Archive::open(&vm.context, Box::new(io::Cursor::new(bytes)) as Box<dyn Source>, length);
        let contents = contents.map_err(|failure| failed(failure, UNNAMED))?.into();
        return vm.object(
            &ARCHIVE,
            Archive { path: Str::new(vm, UNNAMED)?, contents, _ticket: None, _charge: Some(charge) },
        );
    }
    let mut source = OpenFile { vm, read, raised: None };
    let array = npy::read(&vm.context, &mut start.chain(&mut source), u64::MAX);
    array.map(Value::Array).map_err(|failure| source.raised.unwrap_or_else(|| failed(failure, UNNAMED)))
}

fn save_archive(vm: &Vm, place: Place, unnamed: Rest, named: &Dict, compressed: bool) -> Result<()> {
    let mut arrays = Vec::new();
    // `allow_pickle` is an option of NumPy's `savez`, and names no array.
    for (name, value) in named.entries().filter(|(name, _)| name.as_str() != Some("allow_pickle")) {
        arrays.push((ops::str(vm, &name)?, np::to_array(vm, &value, None)?));
    }
    for (number, value) in unnamed.0.iter().enumerate() {
        let name = format!("arr_{number}");
        ensure!(named.get_text(&name).is_none(), Value, "the name {name} is also that of an array passed by position");
        arrays.push((name, np::to_array(vm, value, None)?));
    }
    match place {
        Place::Path(path) => replacing(vm, &path, ".npz", |sink| npz::write(&arrays, compressed, sink)),
        Place::Open(file) => {
            let size = arrays.iter().map(|(_, array)| file_size(array)).fold(0, usize::saturating_add);
            write_to_open(vm, file, size, |sink| npz::write(&arrays, compressed, sink))
        }
    }
}

builtins!(
    /// Writes an array to a `.npy` file, and adds that ending if it is missing. A failed save leaves the old file.
    ///
    /// >>> save('squares', arange(3) ** 2); load('squares.npy')
    /// array([0, 1, 4])
    #[signature("numpy.save(file, arr, allow_pickle=True)")]
    #[effects(Outside)]
    fn save(vm: &Vm, file: Place, array: Array, _allow_pickle: bool) -> Result<()> {
        match file {
            Place::Path(path) => replacing(vm, &path, ".npy", |sink| npy::write(&array, sink)),
            Place::Open(file) => write_to_open(vm, file, file_size(&array), |sink| npy::write(&array, sink)),
        }
    }

    /// Writes arrays to one `.npz` file, under their keywords or as `arr_0`, `arr_1` and so on.
    ///
    /// >>> savez('pair', x=[1], y=[2]); load('pair.npz')['y']
    /// array([2])
    #[signature("numpy.savez(file, *args, **kwds)")]
    #[effects(Outside)]
    fn savez(vm: &Vm, file: Place, unnamed: Rest, named: &Rc<Dict>) -> Result<()> {
        save_archive(vm, file, unnamed, named, false)
    }

    /// `savez`, with each array compressed.
    ///
    /// >>> savez_compressed('big', zeros(1000)); load('big.npz').files
    /// ['arr_0']
    #[signature("numpy.savez_compressed(file, *args, **kwds)")]
    #[effects(Outside)]
    fn savez_compressed(vm: &Vm, file: Place, unnamed: Rest, named: &Rc<Dict>) -> Result<()> {
        save_archive(vm, file, unnamed, named, true)
    }

    /// For `load`: the array in a `.npy` file, or the open archive of a `.npz` file.
    #[signature("numpy._native.open_arrays(file)")]
    #[effects(Outside)]
    fn open_arrays(vm: &Vm, file: Place) -> Result<Value> {
        let path = match file {
            Place::Path(path) => path,
            Place::Open(file) => return load_from_open(vm, file),
        };
        let (mut source, length) = open(vm, &path)?;
        let length = length.unwrap_or(u64::MAX);
        match source.fill_buf().map_err(|error| Error::io(&error, &path))? {
            [] => Err(Error::new(&types::EOF_ERROR, format!("the file '{path}' is empty"))),
            start if start.starts_with(npz::MAGIC) => {
                let contents = npz::Archive::open(&vm.context, Box::new(source) as Box<dyn Source>, length)
                    .map_err(|failure| failed(failure, &path))?;
                vm.object(
                    &ARCHIVE,
                    Archive { path, contents: contents.into(), _ticket: Some(vm.files.ticket(vm)?), _charge: None },
                )
            }
            _ => {
                npy::read(&vm.context, &mut source, length).map(Value::Array).map_err(|failure| failed(failure, &path))
            }
        }
    }

    /// For `load`: the names of the arrays in an archive.
    #[signature("numpy._native.archive_names(archive)")]
    fn archive_names(_vm: &Vm, archive: This<Archive>) -> Result<Vec<String>> {
        archive.0.contents.borrow().names().map_err(|failure| failed(failure, &archive.0.path))
    }

    /// For `load`: one array of an archive, by the place of its name.
    #[signature("numpy._native.archive_array(archive, number)")]
    fn archive_array(vm: &Vm, archive: This<Archive>, number: usize) -> Result<Array> {
        archive.0.contents.borrow_mut().read(&vm.context, number).map_err(|failure| failed(failure, &archive.0.path))
    }

    /// For `fromfile`: raw elements from an offset in bytes. A negative count is all of them.
    #[signature("numpy._native.read_raw(file, dtype, count, offset)")]
    #[effects(Outside)]
    fn read_raw(vm: &Vm, file: FilePath, dtype: DType, count: isize, offset: usize) -> Result<Array> {
        ensure!(dtype.item_size() > 0, Value, "text needs a width here, as in 'U8'");
        let most = usize::try_from(count).unwrap_or(usize::MAX);
        let (mut source, length) = open(vm, &file.0)?;
        let Some(length) = length else { return read_stream(vm, source.into_inner(), &file.0, dtype, most, offset) };
        let start = source.seek(SeekFrom::Start(offset as u64)).map_err(|error| failed(error.into(), &file.0))?;
        let available = length.saturating_sub(start) as usize / dtype.item_size();
        let layout = Layout::contiguous(dtype, &[most.min(available)])?;
        npy::read_elements(&vm.context, &mut source, layout, false).map_err(|failure| failed(failure, &file.0))
    }

    /// For `tofile`: replaces a file by an array's raw elements.
    #[signature("numpy._native.write_raw(file, array)")]
    #[effects(Outside)]
    fn write_raw(vm: &Vm, file: FilePath, array: Array) -> Result<()> {
        replacing(vm, &file.0, "", |sink| npy::write_elements(&array, sink))
    }

    /// For `savetxt`: replaces a file by some pieces of text, as UTF-8. With `packs`, its name may ask for compression.
    #[signature("numpy._native.write_text(file, pieces, packs=False)")]
    #[effects(Outside)]
    fn write_text(vm: &Vm, file: FilePath, pieces: &Value, packs: bool) -> Result<()> {
        let path = Path::new(&*file.0);
        let failed = |error| Error::io(&error, &file.0);
        let write = |sink: &mut dyn Write| {
            vm.for_each(pieces, |piece| sink.write_all(<&str>::from_arg(vm, &piece)?.as_bytes()).map_err(failed))
        };
        let packing = if packs { Packing::of_name(path) } else { None };
        match packing {
            None => vm.save(path, |sink| write(sink)),
            Some(Packing::Gzip) => vm.save(path, |sink| {
                let mut sink = packed::gzip(sink);
                write(&mut sink)?;
                packed::finish_gzip(sink).map_err(failed)
            }),
            Some(other) => bail!(
                NotImplemented,
                "cannot write '{}': {} is not supported; use a name that ends in .gz",
                file.0,
                other.name()
            ),
        }
    }
);
