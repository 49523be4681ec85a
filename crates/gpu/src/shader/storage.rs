//! Loads and stores. They hide that memory comes in pages, and that narrow elements share words.
//!
//! A shader binds each memory once, however many views it has of it, since no binding may alias a written one.

use std::ops::Range;
use std::rc::Rc;

use super::Shader;
use crate::device::{Binding, Memory};
use crate::element::{decoded, encoded};
use crate::view::View;

pub(super) struct Slot {
    memory: Rc<Memory>,
    /// What the shader may touch. Only the pages that these lie in are bound.
    bytes: Range<usize>,
    /// The sizes of the elements that it loads and that it stores, each as its own bit.
    loads: usize,
    stores: usize,
}

const NARROW: usize = 1 | 2;

impl Shader<'_> {
    fn slot(&mut self, view: &View) -> (usize, &mut Slot) {
        let bytes = view.bytes();
        let number = self.slots.iter().position(|slot| Rc::ptr_eq(&slot.memory, &view.memory)).unwrap_or_else(|| {
            self.slots.push(Slot { memory: Rc::clone(&view.memory), bytes: bytes.clone(), loads: 0, stores: 0 });
            self.slots.len() - 1
        });
        let slot = &mut self.slots[number];
        slot.bytes = slot.bytes.start.min(bytes.start)..slot.bytes.end.max(bytes.end);
        (number, slot)
    }

    /// Code for the element at a position that `view` spans.
    pub fn load(&mut self, view: &View, position: &str) -> String {
        let size = view.dtype().size();
        let (number, slot) = self.slot(view);
        slot.loads |= size;
        decoded(&format!("load{size}_{number}({position})"), view.dtype())
    }

    /// A statement that stores an element at a position that `view` spans.
    pub fn store(&mut self, view: &View, position: &str, value: &str) -> String {
        let size = view.dtype().size();
        let (number, slot) = self.slot(view);
        slot.stores |= size;
        format!("store{size}_{number}({position}, {});\n", encoded(value, view.dtype()))
    }

    /// A statement that stores several narrow elements at once, as the word with this number.
    pub fn store_word(&mut self, view: &View, word: &str, bits: &str) -> String {
        let (number, slot) = self.slot(view);
        slot.stores |= 4;
        format!("store4_{number}({word}, {bits});\n")
    }

    /// The declarations of the bindings and of the functions that reach them.
    pub(super) fn bind(&mut self) -> (String, Vec<Binding>) {
        let page_bytes = self.device.page_bytes;
        let (mut code, mut bindings) = (String::new(), Vec::new());
        for (number, slot) in std::mem::take(&mut self.slots).into_iter().enumerate() {
            let first = slot.bytes.start / page_bytes;
            let pages = &slot.memory.pages()[first..slot.bytes.end.div_ceil(page_bytes).max(first + 1)];
            let access = Access {
                number,
                cell: Cell::of(&slot),
                bindings: bindings.len() + 1..bindings.len() + 1 + pages.len(),
                page_bytes,
                first_page: self.word(first),
            };
            code += &access.declarations(&slot);
            bindings.extend(pages.iter().map(|page| Binding { page: page.clone(), is_written: slot.stores != 0 }));
        }
        (code, bindings)
    }
}

/// What a binding is an array of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cell {
    Word,
    Wide,
    /// Threads store different parts of one word.
    Atomic,
}

impl Cell {
    fn of(slot: &Slot) -> Self {
        match slot.loads | slot.stores {
            8 => Self::Wide,
            _ if slot.stores & NARROW != 0 => Self::Atomic,
            _ => Self::Word,
        }
    }
}

struct Access {
    number: usize,
    cell: Cell,
    bindings: Range<usize>,
    page_bytes: usize,
    first_page: String,
}

impl Access {
    fn declarations(&self, slot: &Slot) -> String {
        let mode = if slot.stores == 0 { "read" } else { "read_write" };
        let cell = match self.cell {
            Cell::Word => "u32",
            Cell::Wide => "u64",
            Cell::Atomic => "atomic<u32>",
        };
        let declare = |own| format!("@group(0) @binding({own}) var<storage, {mode}> m{own}: array<{cell}>;\n");
        let sizes = |used: usize| [1, 2, 4, 8].into_iter().filter(move |size| used & size != 0);
        let loaders = sizes(slot.loads).map(|size| self.loader(size));
        let storers = sizes(slot.stores).map(|size| self.storer(size));
        self.bindings.clone().map(declare).chain(loaders).chain(storers).collect()
    }

    /// Runs `statement` on the cell with this index, in whichever page that lies.
    fn on_cell(&self, index: &str, statement: impl Fn(&str) -> String) -> String {
        let cells = self.page_bytes / if self.cell == Cell::Wide { 8 } else { 4 };
        let in_page = |binding| statement(&format!("m{binding}[({index}) & {}u]", cells - 1));
        if self.bindings.len() == 1 {
            return in_page(self.bindings.start);
        }
        let case = |(page, binding)| match page {
            0 => format!("default: {{ {} }}\n", in_page(binding)),
            _ => format!("case {page}u: {{ {} }}\n", in_page(binding)),
        };
        let cases: String = self.bindings.clone().enumerate().map(case).collect();
        format!("switch (({index}) >> {}u) - {} {{\n{cases}}}", cells.ilog2(), self.first_page)
    }

    fn read(&self, index: &str, into: &str) -> String {
        self.on_cell(index, |cell| match self.cell {
            Cell::Atomic => format!("{into} = atomicLoad(&{cell});"),
            _ => format!("{into} = {cell};"),
        })
    }

    fn write(&self, index: &str, bits: &str) -> String {
        self.on_cell(index, |cell| match self.cell {
            Cell::Atomic => format!("atomicStore(&{cell}, {bits});"),
            _ => format!("{cell} = {bits};"),
        })
    }

    fn loader(&self, size: usize) -> String {
        let body = match size {
            8 if self.cell != Cell::Wide => {
                let (low, high) = (self.read("2u * at", "low"), self.read("2u * at + 1u", "high"));
                format!("var low: u32; var high: u32; {low} {high} bits = u64(low) | (u64(high) << 32u);")
            }
            4 | 8 => self.read("at", "bits"),
            _ => self.read(&word_of(size), "bits") + &format!(" bits >>= {};", shift_of(size)),
        };
        let (number, bits) = (self.number, bits_of(size));
        format!("fn load{size}_{number}(at: u32) -> {bits} {{ var bits: {bits}; {body} return bits; }}\n")
    }

    fn storer(&self, size: usize) -> String {
        let body = match size {
            8 if self.cell != Cell::Wide => {
                self.write("2u * at", "u32(bits)") + &self.write("2u * at + 1u", "u32(bits >> 32u)")
            }
            4 | 8 => self.write("at", "bits"),
            _ => self.on_cell(&word_of(size), |cell| {
                let (mask, shift) = ((1 << (8 * size)) - 1, shift_of(size));
                format!("atomicAnd(&{cell}, ~({mask}u << {shift})); atomicOr(&{cell}, bits << {shift});")
            }),
        };
        format!("fn store{size}_{}(at: u32, bits: {}) {{ {body} }}\n", self.number, bits_of(size))
    }
}

fn bits_of(size: usize) -> &'static str {
    if size == 8 { "u64" } else { "u32" }
}

/// The word of the narrow element at position `at`.
fn word_of(size: usize) -> String {
    format!("at >> {}u", (4 / size).ilog2())
}

/// How far up that word it lies.
fn shift_of(size: usize) -> String {
    format!("((at * {}u) & 31u)", 8 * size)
}
