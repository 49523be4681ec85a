//! Strided views of one matrix and of a stack of them, which a worker thread may hold.

use faer::MatRef;
use smallvec::SmallVec;

use super::stepped::Stepped;
use crate::array::Layout;

#[derive(Clone, Copy)]
pub struct Matrix<'a, T> {
    data: &'a [T],
    offset: usize,
    pub rows: usize,
    pub columns: usize,
    row_stride: isize,
    column_stride: isize,
}

impl<'a, T: Copy> Matrix<'a, T> {
    /// The first matrix along the last two axes of `layout`.
    #[inline(always)]
    pub fn new(data: &'a [T], layout: &Layout, vector: Vector) -> Self {
        const ABSENT: (usize, isize) = (1, 0);
        let mut axes = layout.axes().rev();
        let last = axes.next().unwrap_or(ABSENT);
        let [(rows, row_stride), (columns, column_stride)] = match axes.next() {
            Some(before) => [before, last],
            None if vector == Vector::Row => [ABSENT, last],
            None => [last, ABSENT],
        };
        Self { data, offset: layout.offset, rows, columns, row_stride, column_stride }
    }

    #[inline(always)]
    pub fn strided(data: &'a [T], offset: usize, [rows, columns]: [usize; 2], strides: [isize; 2]) -> Self {
        Self { data, offset, rows, columns, row_stride: strides[0], column_stride: strides[1] }
    }

    pub fn column_major(data: &'a [T], rows: usize, columns: usize) -> Self {
        Self { data, offset: 0, rows, columns, row_stride: 1, column_stride: rows as isize }
    }

    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> T {
        self.data[self.position(row, column)]
    }

    #[inline(always)]
    fn position(&self, row: usize, column: usize) -> usize {
        self.offset.wrapping_add_signed(row as isize * self.row_stride + column as isize * self.column_stride)
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        let Self { rows, columns, row_stride, column_stride, .. } = self;
        Self { rows: columns, columns: rows, row_stride: column_stride, column_stride: row_stride, ..self }
    }

    #[inline(always)]
    pub fn row_range(self, first: usize, rows: usize) -> Self {
        Self { offset: self.position(first, 0), rows, ..self }
    }

    #[inline(always)]
    pub fn column_range(self, first: usize, columns: usize) -> Self {
        Self { offset: self.position(0, first), columns, ..self }
    }

    /// Whether both show the very same elements.
    pub fn is(self, other: Self) -> bool {
        let layout = |m: Self| (m.offset, m.rows, m.columns, m.row_stride, m.column_stride);
        std::ptr::eq(self.data, other.data) && layout(self) == layout(other)
    }

    #[inline(always)]
    pub fn has_packed_rows(&self) -> bool {
        self.column_stride == 1 || self.columns == 1
    }

    /// Whether all the elements lie side by side in C order.
    #[inline(always)]
    pub fn is_packed(&self) -> bool {
        self.column_stride == 1 && self.row_stride == self.columns as isize
    }

    /// The matrix must have packed rows.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &'a [T] {
        &self.data[self.position(row, 0)..][..self.columns]
    }

    /// All the rows, if they have `LEN` elements and lie side by side.
    #[inline(always)]
    pub fn as_short_rows<const LEN: usize>(&self) -> Option<&'a [[T; LEN]]> {
        let is_packed = LEN > 0 && self.columns == LEN && self.is_packed();
        is_packed.then(|| self.data[self.offset..][..self.rows * LEN].as_chunks().0)
    }

    /// The first row, which is not empty.
    #[inline(always)]
    pub fn first_row(&self) -> Stepped<'a, T> {
        Stepped::new(self.data, self.offset, self.column_stride, self.columns)
    }

    /// All of the data from one element on, which may be more than its row.
    #[inline(always)]
    pub fn onward(&self, row: usize, column: usize) -> &'a [T] {
        &self.data[self.position(row, column)..]
    }

    /// The same elements for faer, if its rows or its columns are packed and follow one another.
    /// The matrix must exist, which the first of an empty stack does not.
    pub fn to_faer(self) -> Option<MatRef<'a, T>> {
        let by_rows = |matrix: Self| {
            let stride = if matrix.rows == 1 { matrix.columns } else { usize::try_from(matrix.row_stride).ok()? };
            (matrix.has_packed_rows() && stride >= matrix.columns).then(|| {
                let data = &matrix.data[matrix.offset..];
                MatRef::from_column_major_slice_with_stride(data, matrix.columns, matrix.rows, stride).transpose()
            })
        };
        by_rows(self).or_else(|| by_rows(self.transposed()).map(MatRef::transpose))
    }

    /// Copies the elements column by column.
    #[inline(always)]
    pub fn write_columns(self, out: &mut [T]) {
        self.transposed().write_rows(out);
    }

    /// Copies the elements row by row.
    #[inline(always)]
    pub fn write_rows(self, out: &mut [T]) {
        /// A transposition goes by strips, so that each cache line is read once.
        const STRIP: usize = 16;
        if self.rows == 0 || self.columns == 0 {
            return;
        }
        if self.has_packed_rows() && self.columns > STRIP {
            let rows = out.chunks_exact_mut(self.columns).enumerate();
            return rows.for_each(|(row, out)| out.copy_from_slice(self.row(row)));
        }
        for first in (0..self.columns).step_by(STRIP) {
            for row in 0..self.rows {
                let strip = &mut out[row * self.columns + first..][..STRIP.min(self.columns - first)];
                strip.iter_mut().enumerate().for_each(|(at, out)| *out = self.at(row, first + at));
            }
        }
    }
}

pub fn transpose_square<T>(matrix: &mut [T], side: usize) {
    for_each_below_diagonal(side, |row, column| matrix.swap(row * side + column, column * side + row));
}

/// Calls `visit` with each row and column. It goes by tiles, so that each cache line of the mirror image is read once.
#[inline(always)]
pub fn for_each_below_diagonal(side: usize, mut visit: impl FnMut(usize, usize)) {
    const TILE: usize = 16;
    for top in (0..side).step_by(TILE) {
        for left in (0..=top).step_by(TILE) {
            for row in top..side.min(top + TILE) {
                (left..row.min(left + TILE)).for_each(|column| visit(row, column));
            }
        }
    }
}

/// What an array with one axis stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vector {
    Row,
    Column,
}

pub struct Stack<'a, T> {
    pub first: Matrix<'a, T>,
    /// The size and the stride of each batch axis, fastest first, merged where they step evenly.
    batch: SmallVec<[(usize, isize); 2]>,
}

impl<'a, T: Copy> Stack<'a, T> {
    /// The matrices of `layout`, whose leading axes must broadcast to `batch`.
    #[inline]
    pub fn new(data: &'a [T], layout: &Layout, batch: &[usize], vector: Vector) -> Self {
        let mut axes = layout.axes().rev().skip(2);
        let mut merged = SmallVec::<[(usize, isize); 2]>::new();
        for &size in batch.iter().rev() {
            // Along an axis that the layout lacks or stretches, it stands still.
            let stride = axes.next().filter(|axis| axis.0 != 1).map_or(0, |axis| axis.1);
            match merged.last_mut() {
                _ if size == 1 => {}
                Some((count, step)) if step.checked_mul(*count as isize) == Some(stride) => *count *= size,
                _ => merged.push((size, stride)),
            }
        }
        Self { first: Matrix::new(data, layout, vector), batch: merged }
    }

    /// The matrix that is `number` in C order.
    #[inline(always)]
    pub fn get(&self, mut number: usize) -> Matrix<'a, T> {
        let mut matrix = self.first;
        if let [faster @ .., (_, slowest)] = &self.batch[..] {
            for &(size, stride) in faster {
                matrix.offset = matrix.offset.wrapping_add_signed((number % size) as isize * stride);
                number /= size;
            }
            matrix.offset = matrix.offset.wrapping_add_signed(number as isize * slowest);
        }
        matrix
    }

    /// Whether it is one matrix over and over.
    pub fn is_repeated(&self) -> bool {
        self.batch.iter().all(|axis| axis.1 == 0)
    }

    /// All the rows as one tall matrix, if they step evenly.
    pub fn joined(&self) -> Option<Matrix<'a, T>> {
        let Matrix { rows, row_stride, .. } = self.first;
        match self.batch[..] {
            [] => Some(self.first),
            [(count, stride)] if rows == 1 => Some(Matrix { rows: count, row_stride: stride, ..self.first }),
            [(count, stride)] if stride == row_stride * rows as isize => {
                Some(Matrix { rows: count * rows, ..self.first })
            }
            _ => None,
        }
    }
}

impl<'a, T> From<Matrix<'a, T>> for Stack<'a, T> {
    fn from(first: Matrix<'a, T>) -> Self {
        Self { first, batch: SmallVec::new() }
    }
}
