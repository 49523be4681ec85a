//! A column-major matrix that a decomposition changes in place, or a block of one.

use std::ops::{Index, IndexMut, Range};

use faer::{Conj, MatMut, MatRef};

use super::field::Field;
use super::gemm::{Crew, Update, gemm};
use super::matrix::Matrix;
use super::rotation::Rotation;
use crate::kernels::parallel::Progress;
use crate::kernels::simd::vectorized;

pub struct Dense<'a, T> {
    data: &'a mut [T],
    pub rows: usize,
    pub columns: usize,
    stride: usize,
}

impl<'a, T: Field> Dense<'a, T> {
    pub fn new(data: &'a mut [T], rows: usize, columns: usize) -> Self {
        Self { data, rows, columns, stride: rows }
    }

    /// The columns are `stride` apart, with zeros between them.
    pub fn padded(data: &'a mut [T], rows: usize, columns: usize, stride: usize) -> Self {
        Self { data, rows, columns, stride }
    }

    /// The matrix with its padding as more rows. It must not be a block.
    pub fn with_padding(&mut self) -> Dense<'_, T> {
        Dense::new(self.data, self.stride, self.columns)
    }

    /// Lets `write` fill the columns as if there were no padding. The matrix must not be a block.
    pub fn fill_packed(&mut self, write: impl FnOnce(&mut [T])) {
        let Self { rows, columns, stride, .. } = *self;
        write(&mut self.data[..rows * columns]);
        if stride == rows {
            return;
        }
        // Spreading them from the last one overwrites only what has been moved already.
        for column in (0..columns).rev() {
            self.data.copy_within(column * rows..(column + 1) * rows, column * stride);
            self.data[column * stride..][rows..stride].fill(T::default());
        }
    }

    /// False for a basis that nobody asked for.
    pub fn is_wanted(&self) -> bool {
        self.rows > 0
    }

    #[inline]
    pub fn block(&mut self, rows: Range<usize>, columns: Range<usize>) -> Dense<'_, T> {
        if !self.is_wanted() || rows.is_empty() {
            return Dense::new(&mut [], 0, columns.len());
        }
        let start = self.data.len().min(columns.start * self.stride + rows.start);
        Dense { data: &mut self.data[start..], rows: rows.len(), columns: columns.len(), stride: self.stride }
    }

    #[inline]
    pub fn column_range(&mut self, columns: Range<usize>) -> Dense<'_, T> {
        self.block(0..self.rows, columns)
    }

    /// The columns before `column`, and the others.
    #[inline]
    pub fn split_at_column(self, column: usize) -> (Self, Self) {
        let Self { data, rows, columns, stride } = self;
        let (left, right) = data.split_at_mut(data.len().min(column * stride));
        (
            Self { data: left, rows, columns: column, stride },
            Self { data: right, rows, columns: columns - column, stride },
        )
    }

    #[inline(always)]
    pub fn column(&self, column: usize) -> &[T] {
        &self.data[column * self.stride..][..self.rows]
    }

    #[inline(always)]
    pub fn column_mut(&mut self, column: usize) -> &mut [T] {
        &mut self.data[column * self.stride..][..self.rows]
    }

    /// Some rows of `N` neighbouring columns.
    #[inline(always)]
    pub fn neighbours<const N: usize>(&mut self, first: usize, rows: Range<usize>) -> [&mut [T]; N] {
        let mut columns: [&mut [T]; N] = std::array::from_fn(|_| Default::default());
        let mut rest = &mut self.data[first * self.stride..];
        for column in &mut columns {
            let whole;
            (whole, rest) = rest.split_at_mut(self.stride.min(rest.len()));
            *column = &mut whole[rows.clone()];
        }
        columns
    }

    /// Two different columns.
    #[inline(always)]
    pub fn pair(&mut self, first: usize, second: usize) -> [&mut [T]; 2] {
        let (early, late) = self.data.split_at_mut(first.max(second) * self.stride);
        let early = &mut early[first.min(second) * self.stride..][..self.rows];
        let late = &mut late[..self.rows];
        if first < second { [early, late] } else { [late, early] }
    }

    pub fn swap_columns(&mut self, first: usize, second: usize) {
        if first != second {
            let [first, second] = self.pair(first, second);
            first.swap_with_slice(second);
        }
    }

    pub fn reverse_columns(&mut self) {
        (0..self.columns / 2).for_each(|column| self.swap_columns(column, self.columns - 1 - column));
    }

    pub fn reverse_rows(&mut self) {
        (0..self.columns).for_each(|column| self.column_mut(column).reverse());
    }

    pub fn scale_column(&mut self, column: usize, factor: T) {
        self.column_mut(column).iter_mut().for_each(|x| *x = x.times(factor));
    }

    /// Multiplies two columns by the adjoint of `rotation`, from the right.
    #[inline]
    pub fn rotate_columns(&mut self, first: usize, second: usize, rotation: Rotation<T>) {
        /// Fewer rows do not repay the choice of an instruction set.
        const LONG: usize = 8;
        let [first, second] = self.pair(first, second);
        if first.len() < LONG {
            rotation.conj().apply_to_each(first, second);
        } else {
            vectorized!(rotation.conj().apply_to_each(first, second));
        }
    }

    /// Multiplies the row `first` and the next by `rotation`, from the left.
    #[inline]
    pub fn rotate_rows(&mut self, first: usize, columns: Range<usize>, rotation: Rotation<T>) {
        for column in columns {
            let pair = &mut self.data[column * self.stride + first..][..2];
            [pair[0], pair[1]] = rotation.apply(pair[0], pair[1]);
        }
    }

    /// Replaces a square by its adjoint with rows and columns in reverse order, which keeps it upper triangular.
    pub fn mirror(&mut self) {
        let last = self.rows - 1;
        for column in 0..=last {
            for row in 0..=last - column {
                let image = (last - column, last - row);
                let own = self[(row, column)];
                self[(row, column)] = self[image].conjugate();
                self[image] = own.conjugate();
            }
        }
    }

    /// All the elements, and any padding. The matrix must not be a block.
    pub fn elements(&mut self) -> &mut [T] {
        &mut self.data[..self.stride * self.columns]
    }

    /// Overwrites the corner that is as large as `source`.
    pub fn copy_from(&mut self, source: &Dense<T>) {
        for column in 0..source.columns {
            self.column_mut(column)[..source.rows].copy_from_slice(source.column(column));
        }
    }

    pub fn copy_from_real(&mut self, source: &Dense<f64>) {
        for column in 0..source.columns {
            self.column_mut(column).iter_mut().zip(source.column(column)).for_each(|(out, &x)| *out = T::of(x));
        }
    }

    /// Copies the elements row by row. The matrix must be neither a block nor padded.
    pub fn write_rows(&mut self, out: &mut [T]) {
        let Self { rows, columns, .. } = *self;
        Matrix::column_major(self.elements(), rows, columns).write_rows(out);
    }

    pub fn view(&self) -> MatRef<'_, T> {
        MatRef::from_column_major_slice_with_stride(self.data, self.rows, self.columns, self.stride)
    }

    pub fn view_mut(&mut self) -> MatMut<'_, T> {
        MatMut::from_column_major_slice_with_stride_mut(self.data, self.rows, self.columns, self.stride)
    }

    /// Overwrites the matrix with `a @ b`.
    pub fn set_product(&mut self, a: MatRef<T>, b: MatRef<T>, crew: Crew) -> Progress {
        gemm(self.view_mut(), Update::Replace, (a, Conj::No), b, crew)
    }
}

impl<T> Index<(usize, usize)> for Dense<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (row, column): (usize, usize)) -> &T {
        &self.data[column * self.stride + row]
    }
}

impl<T> IndexMut<(usize, usize)> for Dense<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut T {
        &mut self.data[column * self.stride + row]
    }
}
