//! Cuts lines into fields for `csv.reader`, with `csv-core`. The rest of the module is in `stdlib/csv.arr`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::budget::Charge;
use crate::library::prelude::*;
use crate::library::python::bytes::append;

static ERROR: Type = Type { path: "csv.Error", parents: &[&types::EXCEPTION], fields: &[] };
static SPLITTER: Type = Type::new("_csv.Splitter");

pub static TYPES: &[&Type] = &[&ERROR, &SPLITTER];

const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// The most characters in a field.
struct FieldLimit(Cell<isize>);

impl Default for FieldLimit {
    fn default() -> Self {
        Self(Cell::new(128 << 10))
    }
}

/// A character with a meaning in a dialect.
pub struct Mark(u8);

from_arg! {
    Mark: |vm, value| match *<&str>::from_arg(vm, value)?.as_bytes() {
        [byte] => Ok(Mark(byte)),
        _ => bail!(NotImplemented, "csv.reader supports only ASCII for a delimiter, a quotechar or an escapechar"),
    };
}

pub struct Splitter {
    reader: Reader,
    quote: Option<u8>,
    escape: Option<u8>,
    skips_spaces: bool,
    reads_numbers: bool,
    is_strict: bool,
    /// The row so far, once it has begun.
    row: Option<Rc<List>>,
    field: Vec<u8>,
    /// Whether the field began with a quote, once it has begun.
    is_quoted: Option<bool>,
    charge: Charge,
}

impl Native for RefCell<Splitter> {}

impl Splitter {
    /// Readies it for a new row.
    fn restart(&mut self) {
        self.reader.reset();
        // The reader would drop a byte-order mark from its first input, which Python keeps.
        self.reader.read_field(b"\n", &mut [0]);
        self.row = None;
        self.field.clear();
        self.is_quoted = None;
    }

    /// The row, if it ends with this line.
    fn take_line(&mut self, vm: &Vm, mut rest: &str) -> Result<Option<Rc<List>>> {
        let is_blank = |rest: &str| rest.is_empty() || rest.starts_with(LINE_ENDS);
        let mut is_complete = self.row.is_none() && is_blank(rest);
        let row = self.row.take().map_or_else(|| vm.new_list(Vec::new()), Ok)?;
        while !is_complete {
            vm.budget.step()?;
            if self.is_quoted.is_none() && self.skips_spaces {
                rest = rest.trim_start_matches(' ');
            }
            let is_last_and_empty = self.is_quoted.is_none() && is_blank(rest);
            self.is_quoted.get_or_insert(self.quote.is_some() && rest.bytes().next() == self.quote);
            let ends_row = if is_last_and_empty { Some(true) } else { self.read_field(vm, &mut rest)? };
            let Some(ends_row) = ends_row else {
                self.row = Some(row);
                return Ok(None);
            };
            row.push(self.finish_field(vm)?)?;
            is_complete = ends_row;
        }
        if !rest.trim_start_matches(LINE_ENDS).is_empty() {
            return Err(Error::new(&ERROR, "new-line character seen in unquoted field; open the file with newline=''"));
        }
        self.restart();
        Ok(Some(row))
    }

    /// Reads on to the end of the field, and says whether the row ends there. It is `None` if the line ends in quotes.
    fn read_field(&mut self, vm: &Vm, rest: &mut &str) -> Result<Option<bool>> {
        let mut piece = [0; 256];
        let mut used = 0;
        let ends_row = loop {
            if used == rest.len() {
                // A line need not have a line end, and one that is added here ends the row unless it is in quotes.
                let (result, ..) = self.reader.read_field(b"\n", &mut piece);
                break matches!(result, ReadFieldResult::Field { .. }).then_some(true);
            }
            let (result, read, written) = self.reader.read_field(&rest.as_bytes()[used..], &mut piece);
            append(vm, &mut self.field, &piece[..written])?;
            used += read;
            if let ReadFieldResult::Field { record_end } = result {
                *rest = self.check_spelling(rest, used - 1).map(|()| &rest[used..])?;
                return Ok(Some(record_end));
            }
        };
        match ends_row {
            Some(_) => self.check_spelling(rest, used)?,
            None => self.check_length(vm).and_then(|()| Ok(self.charge.resize(self.field.capacity())?))?,
        }
        *rest = "";
        Ok(ends_row)
    }

    /// Checks a field that takes up `line[..end]`.
    fn check_spelling(&self, line: &str, end: usize) -> Result<()> {
        let spelling = &line.as_bytes()[..end];
        if self.is_quoted == Some(false) {
            let has_escape = self.escape.is_some_and(|escape| spelling.contains(&escape));
            ensure!(!has_escape, NotImplemented, "csv.reader supports an escapechar only inside quotes");
        } else if self.is_strict && !self.is_all_in_quotes(spelling) {
            return Err(Error::new(&ERROR, "a delimiter must follow a closing quote"));
        }
        Ok(())
    }

    /// Between the outer quotes, any others must come in pairs, unless they can be escaped.
    fn is_all_in_quotes(&self, spelling: &[u8]) -> bool {
        let is_quote = |byte: &u8| Some(*byte) == self.quote;
        let mut inner_runs = spelling.split(|byte| !is_quote(byte));
        inner_runs.next();
        inner_runs.next_back();
        spelling.last().is_some_and(is_quote) && (self.escape.is_some() || inner_runs.all(|run| run.len() % 2 == 0))
    }

    fn check_length(&self, vm: &Vm) -> Result<()> {
        let limit = vm.state::<FieldLimit>().0.get();
        let is_within = |length: usize| length as isize <= limit;
        if is_within(self.field.len()) || is_within(String::from_utf8_lossy(&self.field).chars().count()) {
            return Ok(());
        }
        Err(Error::new(&ERROR, format!("field larger than field limit ({limit})")))
    }

    fn finish_field(&mut self, vm: &Vm) -> Result<Value> {
        self.check_length(vm)?;
        let text = vm.str(String::from_utf8_lossy(&self.field))?;
        let is_number = self.is_quoted.take() == Some(false) && self.reads_numbers && !self.field.is_empty();
        self.field.clear();
        if is_number { vm.call(&Value::Type(&types::FLOAT), &[text]) } else { Ok(text) }
    }
}

builtins!(
    /// What turns the lines of a file into rows. With no `quotechar`, nothing is quoted.
    #[signature(
        "_csv.Splitter.__new__(delimiter, quotechar, escapechar, doublequote, skipinitialspace, reads_numbers, strict)"
    )]
    // A check cannot take back a line that it has been given, so it makes none.
    #[effects(Outside)]
    fn new(
        vm: &Vm,
        delimiter: Mark,
        quotechar: Option<Mark>,
        escapechar: Option<Mark>,
        doublequote: bool,
        skipinitialspace: bool,
        reads_numbers: bool,
        strict: bool,
    ) -> Result<Value> {
        let quote = quotechar.map(|mark| mark.0);
        let escape = escapechar.map(|mark| mark.0);
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter.0).escape(escape).double_quote(doublequote);
        builder.quoting(quote.is_some()).quote(quote.unwrap_or_default());
        let mut splitter = Splitter {
            reader: builder.build(),
            quote,
            escape,
            skips_spaces: skipinitialspace,
            reads_numbers,
            is_strict: strict,
            row: None,
            field: Vec::new(),
            is_quoted: None,
            charge: vm.budget.charge(0)?,
        };
        splitter.restart();
        vm.object(&SPLITTER, RefCell::new(splitter))
    }

    /// The row that ends with this line, or `None` if it goes on.
    #[signature("_csv.Splitter.take(self, line, /)")]
    #[effects(Changes)]
    fn take(vm: &Vm, splitter: This<RefCell<Splitter>>, line: &Value) -> Result<Option<Value>> {
        let Some(line) = line.as_str() else {
            return Err(Error::new(&ERROR, format!("the lines must be strings, not '{}'", line.type_name())));
        };
        let mut splitter = splitter.0.borrow_mut();
        let row = splitter.take_line(vm, line).inspect_err(|_| splitter.restart())?;
        Ok(row.map(Value::List))
    }

    /// The row whose quotes the last line left open, or `None`.
    #[signature("_csv.Splitter.finish(self, /)")]
    #[effects(Changes)]
    fn finish(vm: &Vm, splitter: This<RefCell<Splitter>>) -> Result<Option<Value>> {
        let mut splitter = splitter.0.borrow_mut();
        let Some(row) = splitter.row.take() else { return Ok(None) };
        let last = splitter.finish_field(vm);
        splitter.restart();
        if splitter.is_strict {
            return Err(Error::new(&ERROR, "unexpected end of data"));
        }
        row.push(last?)?;
        Ok(Some(Value::List(row)))
    }

    /// The most characters that a field may have when it is read. With an argument, it also sets a new limit.
    #[signature("csv.field_size_limit(new_limit=...)")]
    #[effects(SetsOptions)]
    fn field_size_limit(vm: &Vm, new_limit: Given<isize>) -> Result<isize> {
        let limit = &vm.state::<FieldLimit>().0;
        Ok(limit.replace(new_limit.0.unwrap_or(limit.get())))
    }
);
