//! Sums and products of two sparse matrices.

use std::rc::Rc;

use super::{Index, Matrix, Pace, Parts, build};
use crate::array::{Array, Context, DType, Element};
use crate::budget::{Result, ensure};
use crate::kernels::math::Arithmetic;

/// What is made of two elements where either matrix has an entry.
#[derive(Clone, Copy)]
pub enum Merge {
    Sum,
    Difference,
    Product,
    /// The first matrix's element. Unlike the others, it is kept even if it is zero.
    First,
}

impl<I: Index, T: Arithmetic> Matrix<'_, I, T> {
    /// Both are canonical, or else the result is not.
    pub fn merged(&self, context: &Rc<Context>, other: &Self, merge: Merge) -> Result<Parts> {
        ensure!(self.rows() == other.rows(), Value, "the sparse matrices differ in shape");
        let unless_zero = |x: T| (x, x != T::default());
        match merge {
            Merge::Sum => self.merged_by(context, other, |a, b| unless_zero(a.plus(b))),
            Merge::Difference => self.merged_by(context, other, |a, b| unless_zero(a.plus(b.times((-1_i64).cast())))),
            Merge::Product => self.merged_by(context, other, |a, b| unless_zero(a.times(b))),
            Merge::First => self.merged_by(context, other, |a, _| (a, true)),
        }
    }

    /// `combine` gives a value, and whether to keep it.
    fn merged_by(&self, context: &Rc<Context>, other: &Self, combine: impl Fn(T, T) -> (T, bool)) -> Result<Parts> {
        build(context, self.rows(), self.entries() + other.entries(), |pointers, indices: &mut [I], values| {
            let mut pace = Pace::new(context);
            let mut count = 0;
            let [left, right] = [self.0, other.0];
            for row in 0..self.rows() {
                let mut a = self.span(row);
                let mut b = other.span(row);
                pace.add(a.len() + b.len())?;
                let mut put = |index: I, x: T, y: T| {
                    let (value, is_kept) = combine(x, y);
                    indices[count] = index;
                    values[count] = value;
                    count += usize::from(is_kept);
                };
                while !a.is_empty() && !b.is_empty() {
                    let [own, others] = [left.indices[a.start], right.indices[b.start]];
                    let x = [T::default(), left.values[a.start]][usize::from(own <= others)];
                    let y = [T::default(), right.values[b.start]][usize::from(others <= own)];
                    put(own.min(others), x, y);
                    a.start += usize::from(own <= others);
                    b.start += usize::from(others <= own);
                }
                a.for_each(|at| put(left.indices[at], left.values[at], T::default()));
                b.for_each(|at| put(right.indices[at], T::default(), right.values[at]));
                pointers[row + 1] = I::of(count);
            }
            Ok(())
        })
    }

    /// The product, by Gustavson's method (ACM TOMS 4, 1978). It has no zeros, and its rows are not sorted.
    pub fn times(&self, context: &Rc<Context>, other: &Self) -> Result<Parts> {
        ensure!(self.columns() == other.rows(), Value, "matmul: dimension mismatch");
        let mut pace = Pace::new(context);
        // For each column, a stamp of the last row that had it.
        let stamps = Array::zeros(context, DType::U64, &[other.columns()])?;
        let stamps = &mut *stamps.slice_mut::<u64>()?;
        let mut is_new = |column: I, stamp: u64| std::mem::replace(&mut stamps[column.get()], stamp) != stamp;
        let mut room = 0;
        for row in 0..self.rows() {
            for middle in self.indices(row) {
                let columns = other.indices(middle.get());
                room += columns.iter().filter(|&&column| is_new(column, row as u64 + 1)).count();
                pace.add(columns.len())?;
            }
        }

        let sums = Array::zeros(context, T::DTYPE, &[other.columns()])?;
        let sums = &mut *sums.slice_mut::<T>()?;
        let met = Array::dirty(context, I::DTYPE, &[other.columns().min(room) + 1])?;
        let met = &mut *met.slice_mut::<I>()?;
        build(context, self.rows(), room, |pointers, indices, values| {
            let mut count = 0;
            for row in 0..self.rows() {
                let mut found = 0;
                for (middle, &factor) in self.indices(row).iter().zip(self.values(row)) {
                    let columns = other.indices(middle.get());
                    for (&column, &value) in columns.iter().zip(other.values(middle.get())) {
                        sums[column.get()] = sums[column.get()].plus(factor.times(value));
                        met[found] = column;
                        found += usize::from(is_new(column, (self.rows() + row) as u64 + 1));
                    }
                    pace.add(columns.len())?;
                }
                // The last comes first, as in SciPy, where it shows in print.
                for &column in met[..found].iter().rev() {
                    let sum = std::mem::take(&mut sums[column.get()]);
                    indices[count] = column;
                    values[count] = sum;
                    count += usize::from(sum != T::default());
                }
                pointers[row + 1] = I::of(count);
            }
            Ok(())
        })
    }
}
