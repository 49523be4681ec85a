//! A table's bytes as text, and that text in pieces for several threads to read.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;

use crate::array::Context;
use crate::budget::{Budget, Result};
use crate::kernels::parallel;

/// About this many bytes of text make one task.
pub const PIECE: usize = 1 << 17;
/// A message shows at most this many characters of a cell.
pub const LONGEST_SHOWN_CELL: usize = 60;

/// The web's standard, which `encoding_rs` follows, takes the names of ASCII and Latin-1 for Windows-1252.
#[derive(Clone, Copy, PartialEq)]
pub enum Charset {
    Ascii,
    Latin1,
    Other(&'static Encoding),
}

/// The encoding with a name of Python's or of the web's.
pub fn encoding_named(name: &str) -> Option<Charset> {
    let name = name.to_ascii_lowercase().replace('_', "-");
    let label = match name.trim_end_matches("-sig") {
        "latin-1" | "latin" => "latin1",
        "utf16" | "utf-16-le" => "utf-16le",
        "utf-16-be" => "utf-16be",
        "mac-roman" | "macroman" => "macintosh",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        label => label,
    };
    Some(match Encoding::for_label_no_replacement(label.as_bytes())? {
        encoding if encoding != encoding_rs::WINDOWS_1252 || label.contains("1252") => Charset::Other(encoding),
        _ if label.contains("ascii") => Charset::Ascii,
        _ => Charset::Latin1,
    })
}

/// The text, in which every line ends in `\n` or `\r\n`, or else the first line that is not text.
/// A byte-order mark overrules `encoding`.
pub fn decode<'a>(
    budget: &Budget,
    bytes: &'a [u8],
    encoding: Charset,
) -> Result<std::result::Result<Cow<'a, str>, usize>> {
    /// A byte may become three in UTF-8. Text that is UTF-8 already is not copied.
    const GROWTH: usize = 3;
    let mark = Encoding::for_bom(bytes);
    let encoding = mark.map_or(encoding, |(marked, _)| Charset::Other(marked));
    let bytes = &bytes[mark.map_or(0, |(_, length)| length)..];
    budget.admit(if encoding == Charset::Other(encoding_rs::UTF_8) { 0 } else { GROWTH * bytes.len() })?;
    let (mut text, is_malformed) = match encoding {
        Charset::Ascii => (encoding_rs::mem::decode_latin1(bytes), !bytes.is_ascii()),
        Charset::Latin1 => (encoding_rs::mem::decode_latin1(bytes), false),
        Charset::Other(encoding) => encoding.decode_without_bom_handling(bytes),
    };
    let mut returns = memchr::memchr_iter(b'\r', text.as_bytes());
    let has_lone_return = returns.any(|at| text.as_bytes().get(at + 1) != Some(&b'\n'));
    if has_lone_return {
        // Each replacement makes a copy.
        budget.admit(2 * text.len())?;
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    let is_mistake =
        |c: char| if encoding == Charset::Ascii { !c.is_ascii() } else { c == char::REPLACEMENT_CHARACTER };
    Ok(match is_malformed {
        true => Err(line_at(&text, text.find(is_mistake).unwrap_or(0))),
        false => Ok(text),
    })
}

/// The number of the line that holds a byte, from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count()
}

/// Where the first line that starts after `offset` does, or the end.
pub fn next_line(text: &str, offset: usize) -> usize {
    let end = text.as_bytes().get(offset..).and_then(|rest| memchr::memchr(b'\n', rest));
    end.map_or(text.len(), |end| offset + end + 1)
}

/// Where the text goes on after some lines.
pub fn after_lines(text: &str, count: usize) -> usize {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
    std::iter::once(0).chain(ends).nth(count).unwrap_or(text.len())
}

/// Runs `read` on the pieces between `cuts` on all threads, and hands the results to `keep` in order.
/// `read` may allocate `growth` bytes for each byte of its piece.
pub fn read_pieces<T: Send>(
    context: &Context,
    cuts: &[usize],
    growth: usize,
    progress: &mut dyn FnMut(f64),
    read: impl Fn(Range<usize>) -> T + Sync,
    mut keep: impl FnMut(Range<usize>, T) -> Result<()>,
) -> Result<()> {
    const PIECES_FOR_A_THREAD: usize = 16;
    let mut rest = cuts;
    while let [start, _, ..] = *rest {
        let scratch = |count: usize| (rest[count] - start).saturating_mul(growth);
        let most = (PIECES_FOR_A_THREAD * context.threads()).min(rest.len() - 1);
        // As much again is left for what `keep` holds on to.
        let is_affordable = |&count: &usize| context.budget.has_room(scratch(count).saturating_mul(2));
        let count = (1..=most).rev().find(is_affordable).unwrap_or(1);
        let _scratch = context.budget.charge(scratch(count))?;
        let mut results: Vec<_> = rest[..=count].array_windows().map(|&[start, end]| (start..end, None)).collect();
        let read_one = |(): &mut (), (range, result): &mut (Range<usize>, Option<T>)| {
            *result = Some(read(range.clone()));
            Ok(())
        };
        parallel::for_each(context, results.iter_mut(), || (), read_one)?;
        for (range, result) in results {
            result.map_or(Ok(()), |result| keep(range, result))?;
        }
        rest = &rest[count..];
        progress(rest[0] as f64 / cuts[cuts.len() - 1] as f64);
    }
    Ok(())
}
