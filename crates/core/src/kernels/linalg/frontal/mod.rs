//! The LU factors of a sparse matrix, by the multifrontal method of Duff and Reid (SIAM J. Sci. Stat. Comput. 5, 1984).
//!
//! Rows are scaled, and a column that has no good pivot in its front is delayed to the next. Only the order of
//! elimination is faer's: its own sparse LU can be neither stopped nor held to a limit on memory.

mod analysis;
mod front;

use std::ops::Range;
use std::rc::Rc;

use num_complex::Complex64;

use self::analysis::{Analysis, Buckets, filled};
use self::front::Front;
use super::field::Field;
use super::lanes::{add_scaled, dot};
use crate::array::{Array, Context, DType};
use crate::budget::{Charge, Result, ensure};
use crate::kernels::parallel::{TASK, for_each};
use crate::kernels::sparse::Matrix;

/// Bounds on the working memory that does not depend on the fill.
const BYTES_FOR_A_ROW: usize = 224;
const BYTES_FOR_AN_ENTRY: usize = 48;

pub struct SparseLu {
    factors: Typed,
    elements: Elements,
    /// Whether some pivot was so small beside its column that a solution is worth refining.
    pub has_weak_pivot: bool,
    _charge: Charge,
}

enum Typed {
    Real(Factors<f64>),
    Complex(Factors<Complex64>),
}

impl SparseLu {
    /// `None` if the matrix is singular.
    pub fn of_real(context: &Rc<Context>, matrix: Matrix<i64, f64>) -> Result<Option<Self>> {
        factor(context, matrix, Typed::Real)
    }

    pub fn of_complex(context: &Rc<Context>, matrix: Matrix<i64, Complex64>) -> Result<Option<Self>> {
        factor(context, matrix, Typed::Complex)
    }

    pub fn dtype(&self) -> DType {
        if matches!(self.factors, Typed::Real(_)) { DType::F64 } else { DType::C128 }
    }

    /// Replaces each row of a contiguous array, of this dtype, by the solution for it.
    pub fn solve(&self, rows: &Array, is_transposed: bool) -> Result<()> {
        match &self.factors {
            Typed::Real(factors) => factors.solve_each(&self.elements, rows, is_transposed),
            Typed::Complex(factors) => factors.solve_each(&self.elements, rows, is_transposed),
        }
    }
}

/// The factors but for the elements off their diagonals. Of each pair, the first is L's and the second U's.
#[derive(Default)]
struct Factors<T> {
    row_scales: Vec<f64>,
    /// The side of each front, and its number of pivots.
    fronts: Vec<[usize; 2]>,
    /// The diagonal of U. That of L is 1.
    pivots: Vec<T>,
    /// Front by front, the matrix's rows and its columns.
    indices: [Vec<usize>; 2],
    /// How many elements each has off its diagonal.
    stored: usize,
}

/// A row for each factor, with what each pivot's front has below it, or to its right. It is an array so that its memory
/// comes from the pool: for a small matrix, touching fresh pages is much of the work.
struct Elements(Array);

impl Elements {
    /// Makes room for `needed` in each row, and keeps the first `stored`.
    fn grow<T: Field>(&mut self, stored: usize, needed: usize) -> Result<()> {
        let room = self.0.shape()[1];
        if needed <= room {
            return Ok(());
        }
        let wider = needed.max(room + room / 2);
        let grown = Array::dirty(self.0.context(), T::DTYPE, &[2, wider])?;
        for row in 0..2 {
            grown.slice_mut::<T>()?[row * wider..][..stored].copy_from_slice(&self.0.slice()?[row * room..][..stored]);
        }
        self.0 = grown;
        Ok(())
    }
}

/// What elimination leaves of a front, for a later one to add up.
struct Remainder<T> {
    elements: Vec<T>,
    /// The rows, and then the columns. They differ only in the first `delayed`, which found no pivot.
    indices: Vec<usize>,
    delayed: usize,
}

impl<T> Remainder<T> {
    fn rows_and_columns(&self) -> (&[usize], &[usize]) {
        self.indices.split_at(self.indices.len() / 2)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.elements[..]) + size_of_val(&self.indices[..]) + 4 * size_of::<Self>()
    }
}

/// Makes room for `more` items, and adds what that takes to `charge`.
fn reserve<T>(charge: &Charge, items: &mut Vec<T>, more: usize) -> Result<()> {
    let before = items.capacity();
    charge.budget().reserve(items, more)?;
    charge.resize(charge.bytes() + (items.capacity() - before) * size_of::<T>())
}

/// A row, a column and a value. While it factors, this module numbers rows and columns by their turns.
type Entry<T> = (usize, usize, T);

fn factor<T: Field>(
    context: &Rc<Context>,
    matrix: Matrix<i64, T>,
    typed: fn(Factors<T>) -> Typed,
) -> Result<Option<SparseLu>> {
    let side = matrix.rows();
    ensure!(side == matrix.columns() && matrix.is_canonical(), Value, "the matrix must be square and canonical");
    let working = context.budget.charge(side * BYTES_FOR_A_ROW + matrix.entries() * BYTES_FOR_AN_ENTRY)?;
    let kept = context.budget.charge(0)?;
    let Analysis { turns, order, starts, entries } = Analysis::new(context, matrix)?;
    let mut factors = Factors::with_room(&kept, side, starts.len())?;
    let mut elements = Elements(Array::dirty(context, T::DTYPE, &[2, entries - side])?);
    factors.row_scales.extend((0..side).map(|row| row_scale(matrix.values(row))));

    // An entry joins the front that eliminates its row or its column, whichever is first.
    let scaled = (0..side).flat_map(|row| {
        let (turns, scale) = (&turns, factors.row_scales[row]);
        let entries = matrix.indices(row).iter().zip(matrix.values(row));
        entries.map(move |(&column, value)| (turns[row], turns[column as usize], value.scaled(scale)))
    });
    let entries = Buckets::new(context, side, scaled.map(|entry: Entry<T>| (entry.0.min(entry.1), entry)))?;

    let mut waiting: Vec<Vec<Remainder<T>>> = context.budget.try_vec(starts.len())?;
    waiting.resize_with(starts.len(), Vec::new);
    let mut assembler = Assembler::new(context, side)?;
    let mut front = Front::default();
    for (number, bounds) in starts.windows(2).enumerate() {
        if number % 64 == 0 || front.elements.len() > TASK {
            context.budget.poll()?;
        }
        let own = bounds[0]..bounds[1];
        let children = std::mem::take(&mut waiting[number]);
        assembler.assemble(&working, &mut front, own.clone(), entries.of(own), &children)?;
        working.resize(working.bytes() - children.into_iter().map(|child| child.bytes()).sum::<usize>())?;
        let done = front.eliminate(context)?;
        factors.keep(&kept, &mut elements, &front, done, &order)?;
        match front.rows[front.summed..].iter().min() {
            Some(next) => {
                let parent = starts.partition_point(|start| start <= next) - 1;
                waiting[parent].push(remainder(&working, &front, done)?);
            }
            None if done < front.summed => return Ok(None),
            None => (),
        }
    }
    let has_weak_pivot = front.weakest_pivot.is_some_and(|share| share < 0.4);
    Ok(Some(SparseLu { factors: typed(factors), elements, has_weak_pivot, _charge: kept }))
}

/// The power of two that brings a row's largest element near 1.
fn row_scale<T: Field>(row: &[T]) -> f64 {
    let largest = row.iter().fold(0.0, |largest: f64, x| largest.max(x.l1_norm()));
    if largest.is_normal() { libm::scalbn(1.0, -libm::ilogb(largest)) } else { 1.0 }
}

fn remainder<T: Field>(charge: &Charge, front: &Front<T>, done: usize) -> Result<Remainder<T>> {
    let side = front.rows.len();
    let mut elements = charge.budget().try_vec((side - done) * (side - done))?;
    front.elements.chunks_exact(side).skip(done).for_each(|column| elements.extend_from_slice(&column[done..]));
    let indices = [&front.rows[done..], &front.columns[done..]].concat();
    let remainder = Remainder { elements, indices, delayed: front.summed - done };
    charge.resize(charge.bytes() + remainder.bytes())?;
    Ok(remainder)
}

/// Knows where each row and column lies in the front that is being made.
struct Assembler {
    row_places: Vec<usize>,
    column_places: Vec<usize>,
    child_places: Vec<usize>,
}

impl Assembler {
    fn new(context: &Context, side: usize) -> Result<Self> {
        let row_places = filled(context, side, 0)?;
        Ok(Self { row_places, column_places: filled(context, side, 0)?, child_places: Vec::new() })
    }

    fn assemble<T: Field>(
        &mut self,
        charge: &Charge,
        front: &mut Front<T>,
        own: Range<usize>,
        entries: &[Entry<T>],
        children: &[Remainder<T>],
    ) -> Result<()> {
        self.lay_out(front, own, entries, children);
        let side = front.rows.len();
        front.elements.clear();
        reserve(charge, &mut front.elements, side.saturating_mul(side))?;
        front.elements.resize(side * side, T::default());
        for &(row, column, value) in entries {
            front.elements[self.column_places[column] * side + self.row_places[row]] = value;
        }
        for child in children {
            let (rows, columns) = child.rows_and_columns();
            self.child_places.clear();
            self.child_places.extend(rows.iter().map(|&row| self.row_places[row]));
            for (&column, values) in columns.iter().zip(child.elements.chunks_exact(rows.len())) {
                let sums = &mut front.elements[self.column_places[column] * side..][..side];
                self.child_places.iter().zip(values).for_each(|(&place, &value)| sums[place] += value);
            }
        }
        Ok(())
    }

    /// First come the front's own turns, then what its children delayed, then whatever else those reach.
    fn lay_out<T>(&mut self, front: &mut Front<T>, own: Range<usize>, entries: &[Entry<T>], children: &[Remainder<T>]) {
        front.rows.clear();
        front.rows.extend(own.clone());
        front.columns.clone_from(&front.rows);
        for child in children {
            let (rows, columns) = child.rows_and_columns();
            front.rows.extend(&rows[..child.delayed]);
            front.columns.extend(&columns[..child.delayed]);
        }
        front.summed = front.rows.len();
        let inherited = children.iter().flat_map(|child| &child.rows_and_columns().0[child.delayed..]).copied();
        let reached = inherited.chain(entries.iter().map(|entry| entry.0.max(entry.1)));
        reached.filter(|&index| index >= own.end).for_each(|index| {
            // A place that an earlier front left does not lead back to its index.
            if front.rows.get(self.row_places[index]) != Some(&index) {
                self.row_places[index] = front.rows.len();
                front.rows.push(index);
                front.columns.push(index);
            }
        });
        front.rows.iter().enumerate().for_each(|(place, &row)| self.row_places[row] = place);
        front.columns.iter().enumerate().for_each(|(place, &column)| self.column_places[column] = place);
    }
}

impl<T: Field> Factors<T> {
    fn with_room(charge: &Charge, side: usize, fronts: usize) -> Result<Self> {
        let mut factors = Self::default();
        reserve(charge, &mut factors.row_scales, side)?;
        reserve(charge, &mut factors.pivots, side)?;
        reserve(charge, &mut factors.fronts, fronts)?;
        Ok(factors)
    }

    fn keep(
        &mut self,
        charge: &Charge,
        elements: &mut Elements,
        front: &Front<T>,
        done: usize,
        order: &[usize],
    ) -> Result<()> {
        let side = front.rows.len();
        self.fronts.push([side, done]);
        for (indices, turns) in self.indices.iter_mut().zip([&front.rows, &front.columns]) {
            reserve(charge, indices, side)?;
            indices.extend(turns.iter().map(|&turn| order[turn]));
        }
        elements.grow::<T>(self.stored, self.stored + done * side - done * (done + 1) / 2)?;
        let mut both = elements.0.slice_mut::<T>()?;
        let (lower, upper) = both.split_at_mut(elements.0.shape()[1]);
        for pivot in 0..done {
            let column = &front.elements[pivot * side..][..side];
            self.pivots.push(column[pivot]);
            let span = self.stored..self.stored + side - pivot - 1;
            self.stored = span.end;
            lower[span.clone()].copy_from_slice(&column[pivot + 1..]);
            let later_columns = front.elements[(pivot + 1) * side..].chunks_exact(side);
            upper[span].iter_mut().zip(later_columns).for_each(|(element, column)| *element = column[pivot]);
        }
        Ok(())
    }

    fn solve_each(&self, elements: &Elements, rows: &Array, is_transposed: bool) -> Result<()> {
        let context = rows.context();
        let side = self.pivots.len();
        ensure!(rows.shape().last() == Some(&side), Value, "the right side does not fit the matrix");
        if rows.size() == 0 {
            return Ok(());
        }
        let _scratch = context.budget.charge(2 * side * size_of::<T>() * context.threads())?;
        let rows_in_task = TASK.div_ceil(side + self.stored);
        let both = elements.0.slice::<T>()?;
        let elements = both.split_at(both.len() / 2).into();
        let start = || (vec![T::default(); side], Vec::new());
        for_each(context, rows.slice_mut::<T>()?.chunks_mut(rows_in_task * side), start, |(between, near), rows| {
            rows.chunks_mut(side).for_each(|row| self.solve(elements, row, is_transposed, between, near));
            Ok(())
        })
    }

    /// `between` gets the solution of the first triangular system, and `near` holds the unknowns of one front.
    fn solve(&self, elements: [&[T]; 2], x: &mut [T], is_transposed: bool, between: &mut [T], near: &mut Vec<T>) {
        let scale = |x: &mut [T]| x.iter_mut().zip(&self.row_scales).for_each(|(x, &scale)| *x = x.scaled(scale));
        let [first, second] = if is_transposed { [1, 0] } else { [0, 1] };
        if !is_transposed {
            scale(x);
        }
        let (mut index_at, mut element_at, mut pivot_at) = (0, 0, 0);
        for &[side, done] in &self.fronts {
            let indices = &self.indices[first][index_at..][..side];
            near.clear();
            near.extend(indices.iter().map(|&index| x[index]));
            for pivot in 0..done {
                let known = if is_transposed { near[pivot].over(self.pivots[pivot_at]) } else { near[pivot] };
                let later = &mut near[pivot + 1..];
                add_scaled(later, -known, &elements[first][element_at..][..later.len()]);
                between[pivot_at] = known;
                element_at += later.len();
                pivot_at += 1;
            }
            indices[done..].iter().zip(&near[done..]).for_each(|(&index, &value)| x[index] = value);
            index_at += side;
        }
        for &[side, done] in self.fronts.iter().rev() {
            index_at -= side;
            let indices = &self.indices[second][index_at..][..side];
            near.clear();
            near.extend(indices.iter().map(|&index| x[index]));
            for pivot in (0..done).rev() {
                let later = &near[pivot + 1..];
                element_at -= later.len();
                pivot_at -= 1;
                let rest = between[pivot_at] - plain_dot(&elements[second][element_at..][..later.len()], later);
                near[pivot] = if is_transposed { rest } else { rest.over(self.pivots[pivot_at]) };
                x[indices[pivot]] = near[pivot];
            }
        }
        if is_transposed {
            scale(x);
        }
    }
}

/// Nothing is conjugated.
#[inline(always)]
fn plain_dot<T: Field>(a: &[T], b: &[T]) -> T {
    if T::IS_COMPLEX { a.iter().zip(b).fold(T::default(), |sum, (&a, &b)| sum + a * b) } else { dot(a, b) }
}
