//! F-strings.

use std::cell::Cell;

use super::operator::Operand;
use super::{Compiler, Locate, node};
use crate::ops::{self, format::append};
use crate::runtime::{Eval, Frame, Node, Result, Site, Value, Vm};
use crate::syntax::ast::Piece;

/// Each f-string keeps its buffer for the next time, unless that has grown beyond this.
const MOST_SPARE_BYTES: usize = 256;

enum Part {
    Text(Box<str>),
    Field { value: Operand, conversion: Option<char>, spec: Box<[Part]>, site: Site },
}

/// Adds the text of `parts`.
fn write(frame: &mut Frame, parts: &[Part], text: &mut String, whole: &Site) -> Eval<()> {
    let vm = frame.vm;
    for part in parts {
        match part {
            Part::Text(piece) => append(vm, text, piece).at(vm, whole)?,
            Part::Field { value, conversion, spec, site } => {
                let value = value.eval(frame)?;
                let mut computed = String::new();
                let spec = match &spec[..] {
                    [] => "",
                    [Part::Text(fixed)] => fixed,
                    _ => write(frame, spec, &mut computed, whole).map(|()| &*computed)?,
                };
                match conversion {
                    None => ops::format::append_formatted(vm, text, &value, spec),
                    Some(_) => field_text(vm, &value, *conversion, spec).and_then(|piece| append(vm, text, &piece)),
                }
                .at(vm, site)?;
                value.release();
            }
        }
    }
    Ok(())
}

impl Compiler<'_> {
    pub(super) fn template(&self, pieces: &[Piece], site: Site) -> Result<Node<Value>> {
        let parts = self.parts(pieces)?;
        let spare = Cell::new(String::new());
        node(move |frame| {
            let mut text = spare.take();
            write(frame, &parts, &mut text, &site)?;
            if text.capacity() > MOST_SPARE_BYTES {
                return frame.vm.str(text).at(frame.vm, &site);
            }
            let made = frame.vm.str(&*text).at(frame.vm, &site);
            text.clear();
            spare.set(text);
            made
        })
    }

    fn parts(&self, pieces: &[Piece]) -> Result<Box<[Part]>> {
        let part = |piece: &Piece| {
            Ok(match piece {
                Piece::Text(text) => Part::Text(text.as_str().into()),
                Piece::Field { value, conversion, spec } => Part::Field {
                    value: self.operand(value)?,
                    conversion: *conversion,
                    spec: self.parts(spec)?,
                    site: self.site(value.span),
                },
            })
        };
        pieces.iter().map(part).collect()
    }
}

/// What `{value!conversion:spec}` gives in an f-string.
pub fn field_text(vm: &Vm, value: &Value, conversion: Option<char>, spec: &str) -> Result<String> {
    let converted = match conversion {
        None => return ops::format::format(vm, value, spec),
        Some('r') => ops::repr(vm, value),
        Some('a') => ops::ascii(vm, value),
        Some(_) => ops::str(vm, value),
    };
    ops::format::format(vm, &vm.str(converted?)?, spec)
}
