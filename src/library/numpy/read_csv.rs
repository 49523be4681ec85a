//! `read_csv`: its keywords as wishes for the reader, and the reader's columns as arrays and lists.

use std::rc::Rc;

use super::prelude::*;
use super::tables::with_source;
use crate::array::Bool;
use crate::budget::Fault;
use crate::formats::spreadsheet::{self, Cells, DateOrder, Decimal, NamedColumn, Notation, Reading, Which, Wish};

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
    let list = vm.text_column(Vec::new())?;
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

/// A name or a position.
fn which(vm: &Vm, column: &Value) -> Result<Which> {
    match column {
        Value::Str(name) => Ok(Which::Named(name.to_string())),
        Value::True | Value::False => expected("the names or the positions of columns", column),
        _ => usize::from_arg(vm, column).map(Which::At),
    }
}

/// The items of a collection, or a lone text or number.
fn one_or_more(vm: &Vm, value: &Value) -> Result<Vec<Value>> {
    let is_one = value.as_str().is_some() || ops::arithmetic::is_number(value) || value.as_scalar().is_some();
    if is_one { Ok(vec![value.clone()]) } else { vm.collect(value) }
}

/// A keyword that holds for all columns, or is a dict by column.
fn by_column(vm: &Vm, keyword: Option<&Value>) -> Result<Vec<(Which, Value)>> {
    match keyword {
        Some(keyword) if let Some(dict) = keyword.as_dict() => {
            dict.entries().map(|(column, value)| Ok((which(vm, &column)?, value))).collect()
        }
        _ => Ok(keyword.map(|value| (Which::All, value.clone())).into_iter().collect()),
    }
}

/// As in pandas, `object` asks for text.
fn column_dtype(value: &Value) -> Result<DType> {
    let is_object = value.is(&Value::Type(&types::OBJECT)) || matches!(value.as_str(), Some("object" | "string"));
    if is_object { Ok(DType::TEXT) } else { np::to_dtype(value) }
}

/// What the reader must give for a column to get a dtype. Its numbers are `int64` and `float64`.
fn reading_for(dtype: DType) -> Reading {
    match dtype.kind() {
        Kind::Date => Reading::Dates,
        Kind::Signed | Kind::Unsigned | Kind::Float if dtype != DType::U64 => Reading::Numbers,
        _ => Reading::Text,
    }
}

fn flags(vm: &Vm, cells: &List) -> Result<Array> {
    let flag = |cell: &Value| match cell.as_str().unwrap_or_default() {
        "True" | "TRUE" | "true" | "1" => Ok(Bool::from(true)),
        "False" | "FALSE" | "false" | "0" => Ok(Bool::from(false)),
        other => Err(fault!(Value, "{other:?} is neither true nor false")),
    };
    Ok(Array::build(&vm.context, &[cells.len()], |out| {
        cells.read(|cells| out.iter_mut().zip(cells).try_for_each(|(out, cell)| flag(cell).map(|flag| *out = flag)))
    })?)
}

/// Marks the cells that lose more than rounding in a cast, if any can.
fn losses(vm: &Vm, column: &Value, cast: &Array) -> Result<Option<Operand>> {
    let (own, dtype) = (np::to_array(vm, column, None)?, cast.dtype());
    let test = |ufunc, array: &Array| np::apply(vm, ufunc, &[array.into()]);
    let differ = |a: Operand, b: Operand| np::apply(vm, &ufuncs::NOT_EQUAL, &[a, b]).map(Some);
    match dtype.kind() {
        Kind::Float => differ(test(&ufuncs::ISINF, &own)?, test(&ufuncs::ISINF, cast)?),
        Kind::Date if dtype.unit() > own.dtype().unit() => {
            let [own, back] =
                [own.clone(), np::convert(vm, cast, own.dtype(), Order::C)?].map(|dates| dates.relabelled(DType::I64));
            differ(Operand::Array(own?), Operand::Array(back?))
        }
        Kind::Signed | Kind::Unsigned | Kind::Text if own.dtype().is_text() == dtype.is_text() => {
            differ(Operand::Array(own), cast.into())
        }
        _ => Ok(None),
    }
}

/// A column as the dtype that was asked for, which must hold each cell.
fn fitted(vm: &Vm, column: Value, dtype: DType) -> Result<Value> {
    let cast = match &column {
        _ if dtype == DType::TEXT => return Ok(column),
        Value::List(cells) if dtype == DType::Bool => return flags(vm, cells).map(Value::Array),
        _ => np::to_array(vm, &column, Some(dtype))?,
    };
    if let Some(is_lost) = losses(vm, &column, &cast)?
        && let Ok(row) = super::indexing::true_positions(vm, &is_lost.into_array(vm)?)?.item(0)
    {
        let cell = ops::str(vm, &ops::get_item(vm, &column, &row.into())?)?;
        bail!(Value, "row {} has {}", row.get::<i64>() + 1, if cell == "nan" { "a gap" } else { &cell });
    }
    Ok(Value::Array(cast))
}

fn column_value(vm: &Vm, column: &NamedColumn, dtypes: &[(Which, DType)]) -> Result<Value> {
    let value = match column.cells() {
        Cells::Numbers(dtype, pieces) => Value::Array(number_column(vm, dtype, pieces)?),
        Cells::Text(cells) => Value::List(text_column(vm, cells)?),
    };
    let wanted = dtypes.iter().rfind(|(which, _)| which.covers(column.place, &column.name));
    let is_dates = matches!(&value, Value::Array(array) if array.dtype().is_time());
    // `parse_dates` comes before a dtype for all.
    let Some(&(_, dtype)) = wanted.filter(|(_, dtype)| dtype.is_time() || !is_dates) else { return Ok(value) };
    fitted(vm, value, dtype).map_err(|error| match error.plain_message() {
        Some(cause) if error.is(&types::VALUE_ERROR) || error.is(&types::OVERFLOW_ERROR) => {
            fault!(Value, "column {:?} cannot be {dtype}: {cause}", column.name).into()
        }
        _ => error,
    })
}

builtins!(
    /// Reads a table with a header, as people and spreadsheets save it, into a dict from name to column.
    ///
    /// A column is an `int64` array, a `float64` array with NaN for empty and `NA` cells, or a list of `str` where
    /// numbers would lose something, as for `007`. The delimiter, the decimal mark and any title rows are found
    /// from the file. Where they are in doubt, the error names the argument that settles it: `skiprows` counts the
    /// lines before the header, `skipfooter` those after the table, and `names` stands in for a missing header.
    ///
    /// Compared with a `str`, a text column gives a mask, and it takes a mask or an index array. The keywords from
    /// `usecols` on mean what they mean in pandas, but a day is never taken for a month without a word.
    ///
    /// >>> _ = open('sales.csv', 'w').write('Sales in March\n\nshop;price\n007;1,5\n120;\n')
    /// >>> read_csv('sales.csv')
    /// {'shop': ['007', '120'], 'price': array([1.5, nan])}
    #[signature(
        "read_csv(path, encoding=None, delimiter=None, \
         *, decimal=None, quotechar=..., skiprows=None, skipfooter=0, names=None, usecols=None, dtype=None, \
         na_values=None, parse_dates=None, dayfirst=None, comment=None, on_bad_lines='error', sep=None)"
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
        usecols: Option<&Value>,
        dtype: Option<&Value>,
        na_values: Option<&Value>,
        parse_dates: Option<&Value>,
        dayfirst: Option<bool>,
        comment: Option<&str>,
        on_bad_lines: &str,
        sep: Option<&str>,
    ) -> Result<Dict> {
        ensure!(delimiter.is_none() || sep.is_none(), Value, "sep is another name for delimiter; give only one");
        let dtypes = by_column(vm, dtype)?.into_iter().map(|(which, dtype)| Ok((which, column_dtype(&dtype)?)));
        let dtypes = dtypes.collect::<Result<Vec<_>>>()?;
        let mut wishes: Vec<_> =
            dtypes.iter().map(|(which, dtype)| (which.clone(), Wish::Reading(reading_for(*dtype)))).collect();
        let listed = |columns: Option<&Value>| columns.map_or(Ok(Vec::new()), |columns| one_or_more(vm, columns));
        for column in listed(usecols)? {
            wishes.push((which(vm, &column)?, Wish::Used));
        }
        for column in listed(parse_dates.filter(|dates| !matches!(dates, Value::False)))? {
            let column = which(vm, &column)?;
            wishes.push((
                if let Which::At(number) = column { Which::AmongUsed(number) } else { column },
                Wish::Reading(Reading::Dates),
            ));
        }
        for (column, gaps) in by_column(vm, na_values)? {
            for gap in one_or_more(vm, &gaps)? {
                wishes.push((column.clone(), Wish::Gap(ops::str(vm, &gap)?)));
            }
        }
        let to_names = |names: &Value| match names {
            Value::Str(_) => expected("a list of names", names),
            _ => vm.collect(names)?.iter().map(|name| <&str>::from_arg(vm, name).map(str::to_owned)).collect(),
        };
        let options = spreadsheet::Options {
            delimiter: delimiter.or(sep).map(|mark| one_byte("delimiter", mark)).transpose()?,
            quote: quotechar.0.unwrap_or(Some("\"")).map(|mark| one_byte("quotechar", mark)).transpose()?,
            comment: comment.map(|mark| one_byte("comment", mark)).transpose()?,
            notation: Notation {
                decimal: match decimal {
                    None => None,
                    Some(".") => Some(Decimal::Point),
                    Some(",") => Some(Decimal::Comma),
                    Some(other) => bail!(Value, "decimal must be '.' or ',', not {other:?}"),
                },
                date_order: dayfirst.map(|dayfirst| if dayfirst { DateOrder::DayFirst } else { DateOrder::MonthFirst }),
            },
            wishes,
            skips_bad_lines: match on_bad_lines {
                "error" => false,
                "skip" => true,
                other => bail!(Value, "on_bad_lines must be 'error' or 'skip', not {other:?}"),
            },
            skipped_lines: skiprows,
            footer_lines: skipfooter,
            names: names.map(to_names).transpose()?,
        };
        let table = with_source(vm, source, encoding.unwrap_or("UTF-8"), |name, text, progress| {
            spreadsheet::read(&vm.context, text, options, progress).map_err(|fault| naming_source(fault, name))
        })?;
        let columns = Dict::new(vm)?;
        for column in table.columns {
            columns.insert(vm, vm.str(&*column.name)?, column_value(vm, &column, &dtypes)?)?;
        }
        Ok(columns)
    }
);
