//! Files of text, and the native part of `loadtxt` and `genfromtxt`.

use std::borrow::Cow;
use std::rc::Rc;

use super::prelude::*;

use crate::formats::{table, text};
use crate::library::python::BytesLike;
use crate::library::terminal;

/// Calls `read` with a file's text, and with where to report the share of it that has been read.
fn with_text<T>(
    vm: &Vm,
    path: &str,
    encoding: &str,
    read: impl FnOnce(&str, &mut dyn FnMut(f64)) -> Result<T>,
) -> Result<T> {
    let mut progress = terminal::progress(vm, path);
    let bytes = super::files::read_unpacked(vm, path)?;
    let _bytes = vm.budget.charge(bytes.len())?;
    with_decoded(vm, path, &bytes, encoding, |text| read(text, &mut *progress))
}

fn with_decoded<T>(
    vm: &Vm,
    name: &str,
    bytes: &[u8],
    encoding: &str,
    read: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    let unknown = || Error::new(&types::LOOKUP_ERROR, format!("the encoding {encoding:?} is not supported"));
    let decoder = text::encoding_named(encoding).ok_or_else(unknown)?;
    let text = text::decode(&vm.budget, bytes, decoder)?.map_err(|line| {
        let advice = "pass the encoding= that it was saved in, such as 'cp1252'";
        Error::new(&types::UNICODE_DECODE_ERROR, format!("line {line} of '{name}' is not {encoding} text; {advice}"))
    })?;
    let _text = vm.budget.charge(if let Cow::Owned(text) = &text { text.capacity() } else { 0 })?;
    read(&text)
}

/// [`with_text`] for a path or for an open file, such as `sys.stdin`. `read` also gets a name for its errors.
pub(super) fn with_source<T>(
    vm: &Vm,
    source: &Value,
    encoding: &str,
    read: impl FnOnce(&str, &str, &mut dyn FnMut(f64)) -> Result<T>,
) -> Result<T> {
    let Some(read_rest) = ops::try_attribute(vm, source, &vm.intern("read")?)? else {
        let FilePath(path) = FilePath::from_arg(vm, source)?;
        return with_text(vm, &path, encoding, |text, progress| read(&path, text, progress));
    };
    let name = ops::try_attribute(vm, source, &vm.intern("name")?)?.unwrap_or_default();
    let contents = vm.call(&read_rest, &[])?;
    let name = name.as_str().unwrap_or("<file>");
    let Some(contents) = contents.as_str() else {
        return with_decoded(vm, name, &BytesLike::from_arg(vm, &contents)?, encoding, |text| {
            read(name, text, &mut |_| ())
        });
    };
    // This drops a byte-order mark and evens out line ends. It cannot fail on what is text already.
    let decoded = text::decode(&vm.budget, contents.as_bytes(), text::Charset::Other(encoding_rs::UTF_8))?;
    let text = decoded.unwrap_or(contents.into());
    read(name, &text, &mut |_| ())
}

/// `path`, or where only the compressed file is there, that one's.
fn or_packed<'a>(vm: &Vm, path: &'a str) -> Cow<'a, str> {
    let packed = format!("{path}.gz");
    let is_missing = matches!(vm.files.inspect(path.as_ref()), Ok(None));
    if is_missing && vm.files.is_file(packed.as_ref()) { packed.into() } else { path.into() }
}

/// The cells as they stand, with any spaces around them.
fn texts(vm: &Vm, shape: &table::Shape, text: &str, dtype: DType) -> Result<Array> {
    let counts = shape.walk::<Error>(&vm.context, text, |_, _| Ok(()))?;
    Ok(Array::of_texts(&vm.context, dtype, &counts, |out| {
        shape.walk(&vm.context, text, |_, cell| out.push(cell)).map(drop)
    })?)
}

fn check_marks(delimiter: Option<&str>, comments: &[&str]) -> Result<()> {
    const MOST_BYTES: usize = 256;
    let marks = || comments.iter().chain(&delimiter);
    ensure!(marks().all(|mark| !mark.is_empty()), Value, "a delimiter or a comment mark cannot be empty");
    let length: usize = marks().map(|mark| mark.len()).sum();
    ensure!(
        length <= MOST_BYTES,
        Value,
        "the delimiter and the comment marks cannot be longer than {MOST_BYTES} bytes in all"
    );
    Ok(())
}

builtins!(
    /// For `genfromtxt` and `fromfile`: a file's text. With `packs`, its name may lack a `.gz`.
    #[signature("numpy._native.read_text(file, encoding, packs=False)")]
    #[effects(Outside)]
    fn read_text(vm: &Vm, file: FilePath, encoding: &str, packs: bool) -> Result<Value> {
        let path = if packs { or_packed(vm, &file.0) } else { Cow::from(&*file.0) };
        with_text(vm, &path, encoding, |text, _| {
            vm.budget.admit(text.len())?;
            vm.str(text)
        })
    }

    /// For `loadtxt`: a table as a matrix. `source` is its text or, with an `encoding`, its path. `convert`,
    /// if given, gets each cell's column, the width of its row, and its text.
    #[signature(
        "numpy._native.parse_table(source, dtype, delimiter=None, comments=None, quote=None, skip=0, rows=None, \
         columns=None, fill=None, convert=None, encoding=None)"
    )]
    fn parse_table(
        vm: &Vm,
        source: &Value,
        dtype: DType,
        delimiter: Option<&str>,
        comments: Option<&Rc<Tuple>>,
        quote: Option<&str>,
        skip: usize,
        rows: Option<usize>,
        columns: Option<Ints>,
        fill: Option<&Value>,
        convert: Option<&Value>,
        encoding: Option<&str>,
    ) -> Result<Array> {
        let comments: &[Value] = comments.map_or(&[], |comments| comments);
        let comments = comments.iter().map(|comment| <&str>::from_arg(vm, comment)).collect::<Result<Vec<_>>>()?;
        check_marks(delimiter, &comments)?;
        let Ok(quote) = quote.map(str::parse).transpose() else { bail!(Type, "quotechar must be one character") };
        let columns = columns.as_ref().map(|columns| &columns.0[..]);
        let shape = table::Shape { delimiter, comments, quote, skipped_lines: skip, most_rows: rows, columns };
        let read = |text: &str, progress: &mut dyn FnMut(f64)| {
            if dtype.is_text() && convert.is_none() {
                return texts(vm, &shape, text, dtype);
            }
            let Some(convert) = convert else {
                ensure!(!dtype.is_open(), Value, "a table of {dtype} needs a unit, as in 'datetime64[s]'");
                let fill = fill.map(|fill| np::to_scalar(vm, fill, dtype)).transpose()?;
                return Ok(shape.read(&vm.context, text, dtype, fill, progress)?);
            };
            let cells = vm.new_list(Vec::new())?;
            let counts = shape.walk(&vm.context, text, |[column, width], cell| {
                cells.push(vm.call(convert, &[vm.int(column)?, vm.int(width)?, vm.str(cell)?])?)
            })?;
            np::reshape(vm, &np::to_array(vm, &Value::List(cells), Some(dtype))?, &counts)
        };
        match encoding {
            Some(encoding) => with_text(vm, &or_packed(vm, &FilePath::from_arg(vm, source)?.0), encoding, read),
            None => read(FromArg::from_arg(vm, source)?, &mut |_| ()),
        }
    }
);
