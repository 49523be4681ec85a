//! Tables of text: `read_csv`, and the native part of `loadtxt` and `genfromtxt`.

use std::borrow::Cow;
use std::rc::Rc;

use super::prelude::*;
use crate::budget::Fault;
use crate::formats::spreadsheet::{self, Cells, Decimal};
use crate::formats::{table, text};
use crate::library::terminal;

/// Calls `read` with a file's text, and with where to report the share of it that has been read.
fn with_text<T>(
    vm: &Vm,
    path: &str,
    encoding: &str,
    read: impl FnOnce(&str, &mut dyn FnMut(f64)) -> Result<T>,
) -> Result<T> {
    let unknown = || Error::new(&types::LOOKUP_ERROR, format!("the encoding {encoding:?} is not supported"));
    let decoder = text::encoding_named(encoding).ok_or_else(unknown)?;
    let mut progress = terminal::progress(vm, path);
    let bytes = super::files::read_unpacked(vm, path)?;
    let _bytes = vm.budget.charge(bytes.len())?;
    let text = text::decode(&vm.budget, &bytes, decoder)?.map_err(|line| {
        let advice = "pass the encoding= that it was saved in, such as 'cp1252'";
        Error::new(&types::UNICODE_DECODE_ERROR, format!("line {line} of '{path}' is not {encoding} text; {advice}"))
    })?;
    let _text = vm.budget.charge(if let Cow::Owned(text) = &text { text.capacity() } else { 0 })?;
    read(&text, &mut *progress)
}

/// [`with_text`] for a path or for an open file, such as `sys.stdin`. `read` also gets a name for its errors.
fn with_source<T>(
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
    let contents = <&str>::from_arg(vm, &contents)?;
    // This drops a byte-order mark and evens out line ends. It cannot fail on what is text already.
    let decoded = text::decode(&vm.budget, contents.as_bytes(), text::Charset::Other(encoding_rs::UTF_8))?;
    let text = decoded.unwrap_or(contents.into());
    read(name.as_str().unwrap_or("<file>"), &text, &mut |_| ())
}

/// `path`, or where only the compressed file is there, that one's.
fn or_packed<'a>(vm: &Vm, path: &'a str) -> Cow<'a, str> {
    let packed = format!("{path}.gz");
    let is_missing = matches!(vm.files.inspect(path.as_ref()), Ok(None));
    if is_missing && vm.files.is_file(packed.as_ref()) { packed.into() } else { path.into() }
}

fn one_byte(argument: &str, mark: &str) -> Result<u8> {
    match *mark.as_bytes() {
        [byte] if !b"\r\n".contains(&byte) => Ok(byte),
        _ => bail!(Value, "{argument} must be one ASCII character that does not end a line, not {mark:?}"),
    }
}

/// One array from the pieces of a column, which hold the bits of eight-byte numbers.
fn number_column(vm: &Vm, dtype: DType, pieces: &[Vec<u64>]) -> Result<Array> {
    let array = Array::dirty(&vm.context, dtype, &[pieces.iter().map(Vec::len).sum()])?;
    let mut elements = array.slice_mut::<u64>()?;
    let mut start = 0;
    for piece in pieces {
        elements[start..][..piece.len()].copy_from_slice(piece);
        start += piece.len();
    }
    drop(elements);
    Ok(array)
}

fn text_column<'a>(vm: &Vm, cells: impl Iterator<Item = &'a str>) -> Result<Rc<List>> {
    const HASHED_BYTES: usize = 16;
    // Categories repeat, and one string serves for all the cells that are alike. Each one-byte hash has a slot.
    let mut recent: [Value; 256] = std::array::from_fn(|_| Value::None);
    let list = vm.new_list(Vec::new())?;
    for cell in cells {
        vm.budget.step()?;
        let hash = cell.bytes().take(HASHED_BYTES).fold(0u8, |hash, byte| hash.rotate_left(3) ^ byte);
        let slot = &mut recent[usize::from(hash)];
        if slot.as_str() != Some(cell) {
            *slot = vm.str(cell)?;
        }
        list.push(slot.clone())?;
    }
    Ok(list)
}

/// Puts the name of the source into an error about its contents.
fn naming_source(fault: Fault, name: &str) -> Error {
    match fault.into_parts() {
        (kind @ crate::budget::Kind::Value, cause) => Fault::new(kind, format!("cannot read '{name}': {cause}")).into(),
        (kind, message) => Fault::new(kind, message).into(),
    }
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
    /// Reads a table with a header, as people and spreadsheets save it, into a dict from name to column.
    ///
    /// A column is an `int64` array, a `float64` array with NaN for empty and `NA` cells, or a list of `str` where
    /// numbers would lose something, as for `007`. The delimiter, the decimal mark and any title rows are found
    /// from the file. Where they are in doubt, the error names the argument that settles it: `skiprows` counts the
    /// lines before the header, `skipfooter` those after the table, and `names` stands in for a missing header.
    ///
    /// >>> _ = open('sales.csv', 'w').write('Sales in March\n\nshop;price\n007;1,5\n120;\n')
    /// >>> read_csv('sales.csv')
    /// {'shop': ['007', '120'], 'price': array([1.5, nan])}
    #[signature(
        "read_csv(path, encoding=None, delimiter=None, \
         *, decimal=None, quotechar=..., skiprows=None, skipfooter=0, names=None)"
    )]
    #[effects(Outside)]
    fn read_csv(
        vm: &Vm,
        source: &Value,
        encoding: Option<&str>,
        delimiter: Option<&str>,
        decimal: Option<&str>,
        quotechar: Given<Option<&str>>,
        skiprows: Option<usize>,
        skipfooter: usize,
        names: Option<&Value>,
    ) -> Result<Dict> {
        let to_names = |names: &Value| match names {
            Value::Str(_) => expected("a list of names", names),
            _ => vm.collect(names)?.iter().map(|name| <&str>::from_arg(vm, name).map(str::to_owned)).collect(),
        };
        let options = spreadsheet::Options {
            delimiter: delimiter.map(|mark| one_byte("delimiter", mark)).transpose()?,
            quote: quotechar.0.unwrap_or(Some("\"")).map(|mark| one_byte("quotechar", mark)).transpose()?,
            decimal: match decimal {
                None => None,
                Some(".") => Some(Decimal::Point),
                Some(",") => Some(Decimal::Comma),
                Some(other) => bail!(Value, "decimal must be '.' or ',', not {other:?}"),
            },
            skipped_lines: skiprows,
            footer_lines: skipfooter,
            names: names.map(to_names).transpose()?,
        };
        let table = with_source(vm, source, encoding.unwrap_or("UTF-8"), |name, text, progress| {
            spreadsheet::read(&vm.context, text, options, progress).map_err(|fault| naming_source(fault, name))
        })?;
        let columns = Dict::new(vm)?;
        for (name, column) in table.columns {
            let name = vm.str(name)?;
            let values = match column.cells() {
                Cells::Numbers(dtype, pieces) => Value::Array(number_column(vm, dtype, pieces)?),
                Cells::Text(cells) => Value::List(text_column(vm, cells)?),
            };
            columns.insert(vm, name, values)?;
        }
        Ok(columns)
    }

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
            let Some(convert) = convert else {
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
