//! Reads a file in UTF-16 or UTF-32 as UTF-8, in which the end of a line is one byte.

use std::io::SeekFrom;
use std::rc::Rc;

use super::channel::{Access, Channel, Device};
use super::unsupported;
use crate::budget::Charge;
use crate::library::prelude::*;
use crate::library::python::text::encoding::{ByteOrder, Encoding, OnError};

/// It is a whole number of units in either encoding.
const PIECE: usize = 1 << 12;

struct Transcoder {
    source: Rc<Channel>,
    /// Once the byte-order mark has been read, this has the order.
    encoding: Encoding,
    on_error: OnError,
    decoded: String,
    consumed: usize,
    _charge: Charge,
}

pub fn as_utf8(vm: &Vm, source: &Rc<Channel>, encoding: Encoding, on_error: OnError) -> Result<Rc<Channel>> {
    let transcoder = Transcoder {
        source: Rc::clone(source),
        encoding,
        on_error,
        decoded: String::new(),
        consumed: 0,
        _charge: vm.budget.charge(2 * PIECE)?,
    };
    source.layered(transcoder, Access { reads: true, writes: false })
}

impl Transcoder {
    /// The next piece of the text, which is empty only at the end.
    fn decode_more(&mut self, vm: &Vm) -> Result<String> {
        loop {
            let mut piece = self.source.read(vm, PIECE, false)?;
            let (mark, encoding) = self.encoding.after_mark(&piece);
            if mark == 0 && encoding != self.encoding && !piece.is_empty() {
                return Err(Error::new(&types::UNICODE_ERROR, "the file does not start with a byte-order mark"));
            }
            self.encoding = encoding;
            let high_byte_of_last = match (encoding, &piece[..]) {
                (Encoding::Wide(2, Some(ByteOrder::Little)), [.., high]) => *high,
                (Encoding::Wide(2, Some(ByteOrder::Big)), [.., high, _]) => *high,
                _ => 0,
            };
            let ends_within_pair = (0xd8..0xdc).contains(&high_byte_of_last);
            if ends_within_pair {
                piece.extend(self.source.read(vm, 2, false)?);
            }
            let text = encoding.decode(vm, &piece[mark..], self.on_error)?;
            if piece.is_empty() || !text.is_empty() {
                return Ok(text);
            }
        }
    }
}

impl Device for Transcoder {
    fn fill(&mut self, vm: &Vm) -> Result<&[u8]> {
        if self.consumed == self.decoded.len() {
            self.decoded = self.decode_more(vm)?;
            self.consumed = 0;
        }
        Ok(&self.decoded.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, count: usize) {
        self.consumed += count;
    }

    fn seek(&mut self, _vm: &Vm, _target: SeekFrom) -> Result<u64> {
        Err(unsupported("tell() is not supported while a file in UTF-16 or UTF-32 is being read"))
    }
}
