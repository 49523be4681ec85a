//! Lays an array's words out in brackets and lines.

use crate::array::{Array, Scalar};
use crate::budget::{Budget, Result};

/// What a shown element takes in all the lists on its way to a word, apart from what the options lengthen.
const BYTES_FOR_A_WORD: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FloatMode {
    Fixed,
    Unique,
    MaxPrecision,
    MaxPrecisionEqual,
}

#[derive(Clone)]
pub struct PrintOptions {
    pub precision: usize,
    /// An array with more elements than this is shown by its edges.
    pub threshold: usize,
    pub edge_items: usize,
    pub line_width: usize,
    pub suppress: bool,
    pub nan: String,
    pub infinity: String,
    /// What stands before a number that is not negative: `+`, a space, or with `-` nothing.
    pub sign: char,
    pub float_mode: FloatMode,
}

impl Default for PrintOptions {
    fn default() -> Self {
        Self {
            precision: 8,
            threshold: 1000,
            edge_items: 3,
            line_width: 75,
            suppress: false,
            nan: "nan".to_owned(),
            infinity: "inf".to_owned(),
            sign: '-',
            float_mode: FloatMode::MaxPrecision,
        }
    }
}

impl PrintOptions {
    /// The indices that are shown along an axis of `size`, with `None` for the gap.
    fn shown(&self, size: usize, total: usize) -> impl Iterator<Item = Option<usize>> + use<> {
        let has_gap = total > self.threshold && size > self.edge_items.saturating_mul(2);
        let head = if has_gap { self.edge_items } else { size };
        // NumPy shows the last item even with no edge items.
        let tail = if has_gap { size - self.edge_items.max(1) } else { size };
        (0..head).map(Some).chain(has_gap.then_some(None)).chain((tail..size).map(Some))
    }

    /// The elements that are shown, in C order.
    pub fn shown_elements(&self, array: &Array) -> Result<Vec<Scalar>> {
        let budget = &array.context().budget;
        let total = array.size();
        let most_along_axis =
            if total > self.threshold { self.edge_items.max(1).saturating_mul(2) } else { usize::MAX };
        let count: usize = array.shape().iter().map(|&size| size.min(most_along_axis)).product();
        let bytes_each = BYTES_FOR_A_WORD + self.precision + self.nan.len() + self.infinity.len();
        budget.admit(count.saturating_mul(bytes_each))?;
        let mut positions = vec![array.layout().offset; count.min(1)];
        for (size, stride) in array.layout().axes() {
            let along = |start: usize| {
                self.shown(size, total).flatten().map(move |index| start.wrapping_add_signed(index as isize * stride))
            };
            positions = positions.into_iter().flat_map(along).collect();
        }
        positions.into_iter().map(|position| budget.step().and_then(|()| array.get(position))).collect()
    }
}

pub struct Arrangement<'a> {
    pub options: &'a PrintOptions,
    pub separator: &'a str,
    /// The widths of the text before and after the array, which later lines leave room for.
    pub margins: (usize, usize),
}

impl Arrangement<'_> {
    /// `words` has one entry for each shown element of an array that is not empty.
    pub fn arrange(&self, budget: &Budget, shape: &[usize], words: Vec<String>) -> Result<String> {
        let (before, after) = self.margins;
        // At worst each word has a line of its own, indented, and a bracket or a blank line for each axis.
        let around_word = self.separator.len() + (before + shape.len()).saturating_mul(2);
        budget.admit(words.len().saturating_mul(around_word))?;
        let width = self.options.line_width.min(isize::MAX as usize) as isize - after as isize;
        Ok(self.block(shape, shape.iter().product(), &mut words.into_iter(), before + 1, width))
    }

    fn block(
        &self,
        shape: &[usize],
        total: usize,
        words: &mut dyn Iterator<Item = String>,
        indent: usize,
        width: isize,
    ) -> String {
        let [size, inner @ ..] = shape else { return words.next().unwrap_or_default() };
        let mut text = String::from("[");
        let tight_separator = self.separator.trim_end();
        // A word must leave room for the separator or the bracket after it.
        let last_column = width - tight_separator.chars().count().max(1) as isize;
        let mut entries = self.options.shown(*size, total).peekable();
        let mut column = indent;
        while let Some(entry) = entries.next() {
            let entry =
                entry.map_or_else(|| "...".to_owned(), |_| self.block(inner, total, words, indent + 1, width - 1));
            let length = entry.chars().count();
            let overflows = column > indent && (column + length) as isize > last_column;
            if inner.is_empty() && overflows {
                text.truncate(text.trim_end().len());
                text.extend(["\n", &" ".repeat(indent)]);
                column = indent;
            }
            text.push_str(&entry);
            column += length + self.separator.chars().count();
            match entries.peek() {
                None => text.push(']'),
                Some(_) if inner.is_empty() => text.push_str(self.separator),
                Some(_) => text.extend([tight_separator, &"\n".repeat(inner.len()), &" ".repeat(indent)]),
            }
        }
        text
    }
}
