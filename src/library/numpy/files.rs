//! The native part of reading and writing arrays. `stdlib/numpy/files.arr` has the rest.

use std::cell::RefCell;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;
use std::rc::Rc;

use super::prelude::*;
use crate::formats::npy::{self, Failure};
use crate::formats::npz;

static ARCHIVE: Type = Type::new("numpy.lib.npyio.Archive");

pub struct Archive {
    path: Str,
    contents: RefCell<npz::Archive<BufReader<File>>>,
    _ticket: Ticket,
}

impl Native for Archive {}

fn failed(failure: Failure, path: &str) -> Error {
    match failure {
        Failure::Io(error) => Error::io(&error, path),
        Failure::Content(reason) => fault!(Value, "cannot use '{path}': {reason}").into(),
        Failure::Fault(fault) => fault.into(),
    }
}

/// Calls `read` with the file and its length.
fn reading<T>(vm: &Vm, path: &str, read: impl FnOnce(BufReader<File>, u64) -> npy::Result<T>) -> Result<T> {
    let file = vm.files.open(Path::new(path))?;
    let length = file.metadata().map_err(|error| Error::io(&error, path))?.len();
    read(BufReader::new(file), length).map_err(|failure| failed(failure, path))
}

fn replacing(vm: &Vm, path: &str, ending: &str, write: impl FnOnce(&mut dyn Write) -> npy::Result<()>) -> Result<()> {
    let path = if path.ends_with(ending) { path.to_owned() } else { format!("{path}{ending}") };
    vm.files.replace(Path::new(&path), |sink| write(sink).map_err(|failure| failed(failure, &path)))
}

fn save_archive(vm: &Vm, path: &str, unnamed: Rest, named: &Dict, compressed: bool) -> Result<()> {
    let mut arrays = Vec::new();
    for (name, value) in named.entries().filter(|(name, _)| name.as_str() != Some("allow_pickle")) {
        arrays.push((ops::str(vm, &name)?, np::to_array(vm, &value, None)?));
    }
    for (number, value) in unnamed.0.iter().enumerate() {
        let name = format!("arr_{number}");
        ensure!(named.get_text(&name).is_none(), Value, "the name {name} is also that of an array passed by position");
        arrays.push((name, np::to_array(vm, value, None)?));
    }
    replacing(vm, path, ".npz", |sink| npz::write(&arrays, compressed, sink))
}

builtins! {
    /// Writes an array to a `.npy` file, and adds that ending if it is missing. A failed save leaves the old file.
    ///
    /// >>> save('squares', arange(3) ** 2); load('squares.npy')
    /// array([0, 1, 4])
    "numpy.save(file, arr, allow_pickle=True)"
    fn save(vm, file: FilePath, array: Array, _allow_pickle: bool) -> Result<()> {
        replacing(vm, &file.0, ".npy", |sink| npy::write(&array, sink))
    }

    /// Writes arrays to one `.npz` file, under their keywords or as `arr_0`, `arr_1` and so on.
    ///
    /// >>> savez('pair', x=[1], y=[2]); load('pair.npz')['y']
    /// array([2])
    "numpy.savez(file, *args, **kwds)"
    fn savez(vm, file: FilePath, unnamed: Rest, named: &Rc<Dict>) -> Result<()> {
        save_archive(vm, &file.0, unnamed, named, false)
    }

    /// `savez`, with each array compressed.
    ///
    /// >>> savez_compressed('big', zeros(1000)); load('big.npz').files
    /// ['arr_0']
    "numpy.savez_compressed(file, *args, **kwds)"
    fn savez_compressed(vm, file: FilePath, unnamed: Rest, named: &Rc<Dict>) -> Result<()> {
        save_archive(vm, &file.0, unnamed, named, true)
    }

    /// For `load`: the array in a `.npy` file, or the open archive of a `.npz` file.
    "numpy._open_arrays(file)"
    fn open_arrays(vm, file: FilePath) -> Result<Value> {
        let opened = reading(vm, &file.0, |mut source, length| match source.fill_buf()? {
            [] => Ok(Err(Error::new(&types::EOF_ERROR, format!("the file '{}' is empty", file.0)))),
            start if start.starts_with(npz::MAGIC) => {
                let contents = npz::Archive::open(source, length)?.into();
                let archive = |_ticket| vm.object(&ARCHIVE, Archive { path: file.0.clone(), contents, _ticket });
                Ok(vm.files.ticket(vm).and_then(archive))
            }
            _ => Ok(Ok(Value::Array(npy::read(&vm.context, &mut source, length)?))),
        });
        opened?
    }

    /// For `load`: the names of the arrays in an archive.
    "numpy._archive_names(archive)"
    fn archive_names(_vm, archive: This<Archive>) -> Result<Vec<String>> {
        archive.0.contents.borrow().names().map_err(|failure| failed(failure, &archive.0.path))
    }

    /// For `load`: one array of an archive, by the place of its name.
    "numpy._archive_array(archive, number)"
    fn archive_array(vm, archive: This<Archive>, number: usize) -> Result<Array> {
        archive.0.contents.borrow_mut().read(&vm.context, number).map_err(|failure| failed(failure, &archive.0.path))
    }

    /// For `fromfile`: raw elements from an offset in bytes. A negative count is all of them.
    "numpy._read_raw(file, dtype, count, offset)"
    fn read_raw(vm, file: FilePath, dtype: DType, count: isize, offset: usize) -> Result<Array> {
        reading(vm, &file.0, |mut source, length| {
            let start = source.seek(SeekFrom::Start(offset as u64))?;
            let count = (length.saturating_sub(start) as usize / dtype.size()).min(usize::try_from(count).unwrap_or(usize::MAX));
            npy::read_elements(&vm.context, &mut source, Layout::contiguous(dtype, &[count])?, false)
        })
    }

    /// For `tofile`: replaces a file by an array's raw elements.
    "numpy._write_raw(file, array)"
    fn write_raw(vm, file: FilePath, array: Array) -> Result<()> {
        replacing(vm, &file.0, "", |sink| npy::write_elements(&array, sink))
    }

    /// For `savetxt`: replaces a file by some pieces of text, as UTF-8.
    "numpy._write_text(file, pieces)"
    fn write_text(vm, file: FilePath, pieces: &Value) -> Result<()> {
        vm.files.replace(Path::new(&*file.0), |sink| {
            vm.for_each(pieces, |piece| sink.write_all(<&str>::from_arg(vm, &piece)?.as_bytes()).map_err(|error| Error::io(&error, &file.0)))
        })
    }
}
