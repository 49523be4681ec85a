//! NumPy's `.npy` format: a magic string, a version, a Python dict as text, and the raw elements.
//! Versions 1 to 3 are read. Version 1 is written, since no header of these dtypes outgrows it.

use std::io::{self, Read, Write};
use std::rc::Rc;

use crate::array::{Array, Context, DType, Dims, Layout, Order, TextId, show_shape};
use crate::budget::Fault;
use crate::kernels::elementwise::contiguous;

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// The magic string is followed by a major and a minor version.
const WRITTEN_VERSION: [u8; 2] = [1, 0];
const LONGEST_HEADER: usize = 10_000;
/// The elements start at a multiple of this.
const ALIGNMENT: usize = 64;
/// Bytes between two polls of the budget.
const PIECE: usize = 1 << 22;
const CODES_AT_ONCE: usize = 1 << 14;

/// Why a file could not be read or written.
pub enum Failure {
    Io(io::Error),
    /// What is wrong with the file's contents.
    Content(String),
    Fault(Fault),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Content("it ends too early".to_owned()),
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => Self::Content(error.to_string()),
            _ => Self::Io(error),
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

struct Header {
    dtype: DType,
    is_swapped: bool,
    is_fortran: bool,
    shape: Dims,
}

/// The text after `'key':` in the header's dict.
fn field<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest) = header.split_once(&format!("'{key}'"))?;
    Some(rest.trim_start().strip_prefix(':')?.trim_start())
}

fn parse_header(text: &str) -> Result<Header> {
    let text = text.replace('"', "'");
    let malformed = || Failure::Content("its header is malformed".to_owned());
    // Python 2 wrote `u` before a text, and `L` after a length.
    let descr = field(&text, "descr").ok_or_else(malformed)?.trim_start_matches(['u', 'U']);
    let code = descr.strip_prefix('\'').and_then(|rest| rest.split('\'').next());
    let parsed = code.and_then(DType::parse_as_native);
    let Some((dtype, is_swapped)) = parsed else {
        return Err(Failure::Content(match code {
            Some(code) if code.contains('O') => "it holds pickled objects, which are never loaded".to_owned(),
            Some(code) => format!("its dtype {code:?} is not supported"),
            None => "structured arrays are not supported".to_owned(),
        }));
    };
    let order = field(&text, "fortran_order").filter(|rest| rest.starts_with("True") || rest.starts_with("False"));
    let sizes = field(&text, "shape").and_then(|rest| rest.strip_prefix('(')?.split_once(')')).ok_or_else(malformed)?.0;
    let sizes = sizes.trim().split_terminator(',').map(|size| size.trim().trim_end_matches(['L', 'l']).parse().ok());
    Ok(Header {
        dtype,
        is_swapped,
        is_fortran: order.ok_or_else(malformed)?.starts_with('T'),
        shape: sizes.collect::<Option<_>>().ok_or_else(malformed)?,
    })
}

/// Reads one array. `source` has at most `available` bytes, so a header cannot ask for more memory than that.
pub fn read(context: &Rc<Context>, source: &mut dyn Read, available: u64) -> Result<Array> {
    let mut start = [0; MAGIC.len() + WRITTEN_VERSION.len()];
    let mut length = [0; 4];
    source.read_exact(&mut start)?;
    match (start.starts_with(MAGIC), start[MAGIC.len()]) {
        (true, 1) => source.read_exact(&mut length[..2])?,
        (true, 2 | 3) => source.read_exact(&mut length)?,
        (true, version) => {
            return Err(Failure::Content(format!("version {version} of the .npy format is not supported")));
        }
        (false, _) => {
            return Err(Failure::Content("it is not a .npy or .npz file, and pickles are never loaded".to_owned()));
        }
    }
    let length = u32::from_le_bytes(length) as usize;
    if length > LONGEST_HEADER {
        return Err(Failure::Content("its header is too long".to_owned()));
    }
    let mut text = vec![0; length];
    source.read_exact(&mut text)?;
    let Header { dtype, is_swapped, is_fortran, shape } = parse_header(&String::from_utf8_lossy(&text))?;
    let order = if is_fortran { Order::Fortran } else { Order::C };
    let axes = Layout::contiguous(dtype, &shape)?.axis_order(order);
    let layout = Layout::dense(dtype, &shape, axes.into_iter())?;
    if layout.size() as u128 * dtype.item_size() as u128 > available.into() {
        return Err(Failure::Content(format!("it is too short for the shape {} in its header", show_shape(&shape))));
    }
    read_elements(context, source, layout, is_swapped)
}

/// A new array whose buffer is the next bytes of `source`.
pub fn read_elements(context: &Rc<Context>, source: &mut dyn Read, layout: Layout, is_swapped: bool) -> Result<Array> {
    let dtype = layout.dtype;
    let size = layout.size();
    if dtype.is_text() {
        return Ok(read_texts(context, source, dtype, size, is_swapped)?.with_layout(layout)?);
    }
    let array = Array::allocate(context, layout, false)?;
    for piece in array.bytes_mut()?[..size * dtype.size()].chunks_mut(PIECE) {
        context.budget.poll()?;
        source.read_exact(piece)?;
        if is_swapped {
            // Each part of a complex number is swapped by itself.
            piece.chunks_exact_mut(dtype.real().size()).for_each(<[u8]>::reverse);
        }
    }
    Ok(array)
}

/// NumPy stores a text as UTF-32, with zeros up to the array's width.
fn read_texts(
    context: &Rc<Context>,
    source: &mut dyn Read,
    dtype: DType,
    size: usize,
    is_swapped: bool,
) -> Result<Array> {
    let mut source = io::BufReader::new(source.take((size as u64).saturating_mul(dtype.item_size() as u64)));
    let mut text = String::new();
    let mut codes = vec![0u32; dtype.width().min(CODES_AT_ONCE)];
    Array::of_texts(context, dtype, &[size], |out| {
        for _ in 0..size {
            text.clear();
            for first in (0..dtype.width()).step_by(CODES_AT_ONCE) {
                let codes = &mut codes[..CODES_AT_ONCE.min(dtype.width() - first)];
                source.read_exact(bytemuck::cast_slice_mut(codes))?;
                context.budget.step()?;
                context.budget.reserve_text(&mut text, size_of_val(codes))?;
                for &code in &*codes {
                    let code = if is_swapped { code.swap_bytes() } else { code };
                    let no_character = || Failure::Content(format!("its text has {code:#x}, which is no character"));
                    text.push(char::from_u32(code).ok_or_else(no_character)?);
                }
            }
            out.push(&text)?;
        }
        Ok(())
    })
}

fn write_texts(array: &Array, sink: &mut dyn Write) -> Result<()> {
    let context = array.context();
    let mut codes = Vec::with_capacity(CODES_AT_ONCE);
    for &id in contiguous(array, array.dtype())?.slice::<TextId>()?.iter() {
        let texts = context.texts();
        for c in texts.get(id).chars().chain(std::iter::repeat('\0')).take(array.dtype().width()) {
            codes.push(u32::from(c));
            if codes.len() == CODES_AT_ONCE {
                context.budget.poll()?;
                sink.write_all(bytemuck::cast_slice(&codes))?;
                codes.clear();
            }
        }
    }
    Ok(sink.write_all(bytemuck::cast_slice(&codes))?)
}

pub fn write(array: &Array, sink: &mut dyn Write) -> Result<()> {
    let is_fortran = array.layout().is_f_contiguous() && !array.layout().is_c_contiguous();
    let code = array.dtype().code();
    let order = if is_fortran { "True" } else { "False" };
    let shape = show_shape(array.shape());
    let header = format!("{{'descr': '{code}', 'fortran_order': {order}, 'shape': {shape}, }}");
    let before = MAGIC.len() + WRITTEN_VERSION.len() + size_of::<u16>();
    // Spaces and a line end fill the header up to where the elements start.
    let length = (before + header.len() + 1).next_multiple_of(ALIGNMENT) - before;
    let padded = format!("{header:<0$}\n", length - 1);
    sink.write_all(&[MAGIC, &WRITTEN_VERSION, &(length as u16).to_le_bytes(), padded.as_bytes()].concat())?;
    let in_file_order = if is_fortran { array.transpose()? } else { array.clone() };
    write_elements(&in_file_order, sink)
}

/// Writes the elements in C order, with nothing around them.
pub fn write_elements(array: &Array, sink: &mut dyn Write) -> Result<()> {
    if array.dtype().is_text() {
        return write_texts(array, sink);
    }
    for piece in contiguous(array, array.dtype())?.packed_bytes()?.chunks(PIECE) {
        array.context().budget.poll()?;
        sink.write_all(piece)?;
    }
    Ok(())
}
