//! Householder reductions to the forms that the iterations start from: tridiagonal, Hessenberg and bidiagonal.
//!
//! Each polls at every column. The matrix must be padded, and brought into range.

mod pass;

use self::pass::{Pass, Share, Weights};
use super::batch::Outcome;
use super::dense::Dense;
use super::field::Field;
use super::gemm::Crew;
use super::householder::{Reflectors, make_reflector};
use super::lanes::{add_scaled, dot};
use super::scratch::{Scratch, padded_height, padded_room};

/// The elements of scratch that a reduction needs, if the longer side is `side`.
pub fn room(side: usize, threads: usize) -> usize {
    // The vectors of a `Reduction`, whose `sums` has one for each thread.
    (6 + threads) * padded_room(side, 1)
}

/// A real band of two diagonals: a symmetric tridiagonal matrix, or a bidiagonal one.
pub struct Band<'a> {
    pub diagonal: &'a mut [f64],
    /// As long as the diagonal. In a square, the last is zero.
    pub beside: &'a mut [f64],
}

impl Band<'_> {
    pub fn len(&self) -> usize {
        self.diagonal.len()
    }

    pub fn part(&mut self, range: std::ops::Range<usize>) -> Band<'_> {
        Band { diagonal: &mut self.diagonal[range.clone()], beside: &mut self.beside[range] }
    }

    /// Numbers the rows and columns of a square from the other end.
    pub fn reverse(&mut self) {
        let last = self.len() - 1;
        self.diagonal.reverse();
        self.beside[..last].reverse();
    }

    /// Where the block that begins at `start` ends, at the first entry beside the diagonal that can be dropped.
    pub fn end_of_block(&mut self, start: usize, can_drop: impl Fn(f64, [f64; 2]) -> bool) -> usize {
        let neighbours = |at: usize| [self.diagonal[at].abs(), self.diagonal[at + 1].abs()];
        let last = (start..self.len() - 1).find(|&at| can_drop(self.beside[at].abs(), neighbours(at)));
        let Some(last) = last else { return self.len() };
        self.beside[last] = 0.0;
        last + 1
    }
}

/// The vectors of a reduction. The matrix still lacks the change `previous ⊗ from_left + image ⊗ from_right`.
struct Reduction<'a, T> {
    previous: &'a mut [T],
    from_left: &'a mut [T],
    image: &'a mut [T],
    from_right: &'a mut [T],
    is_behind: bool,
    reflector: &'a mut [T],
    dots: &'a mut [T],
    sums: &'a mut [T],
}

impl<'a, T: Field> Reduction<'a, T> {
    fn new(a: &Dense<T>, mut scratch: Scratch<'a>, crew: Crew) -> Outcome<Self> {
        let height = padded_height(a.rows);
        Ok(Self {
            previous: scratch.lines(height)?,
            from_left: scratch.vector(a.columns)?,
            image: scratch.lines(height)?,
            from_right: scratch.vector(a.columns)?,
            is_behind: false,
            reflector: scratch.lines(height)?,
            dots: scratch.vector(a.columns)?,
            sums: scratch.lines(height * crew.threads)?,
        })
    }

    /// Brings `column` up to date from row `top`, and clears it below row `head`. Gives the reflector's scale.
    fn reflect_column(&mut self, a: &mut Dense<T>, column: usize, top: usize, head: usize) -> T {
        let height = a.rows;
        let entries = a.column_mut(column);
        if self.is_behind {
            add_scaled(&mut entries[top..], self.from_left[column], &self.previous[top..height]);
            add_scaled(&mut entries[top..], self.from_right[column], &self.image[top..height]);
        }
        if head == height {
            return T::default();
        }
        let scale = make_reflector(&mut entries[head..]);
        self.reflector[..head].fill(T::default());
        self.reflector[head] = T::of(1.0);
        self.reflector[head + 1..height].copy_from_slice(&entries[head + 1..]);
        scale
    }

    /// Brings the columns from `first` on up to date. Their products with the reflector go in `dots` and `sums`.
    fn pass(&mut self, a: &mut Dense<T>, first: usize, top: usize, weights: Weights<T>) {
        let change = [(&*self.previous, &*self.from_left), (&*self.image, &*self.from_right)];
        let bottom = a.rows;
        let (_, columns) = a.with_padding().split_at_column(first);
        let share = Share { columns, first, dots: &mut self.dots[first..], sums: self.sums };
        Pass { change, reflector: self.reflector, weights, top, bottom }.run(share);
        std::mem::swap(&mut self.previous, &mut self.reflector);
    }

    /// Sets the left half of the change: the adjoint of a reflector of this scale acts on the columns from `first` on.
    fn act_from_left(&mut self, first: usize, scale: T) {
        let factors = self.from_left[first..].iter_mut().zip(&self.dots[first..]);
        factors.for_each(|(factor, &dot)| *factor = -scale.conjugate() * dot);
    }

    /// Sets the right half, for a reflector whose conjugate vector is in `from_right` and whose product with the
    /// matrix is in `sums`.
    fn act_from_right(&mut self, first: usize, scale: T) {
        let overlap = dot(&self.from_right[first..], &self.from_left[first..]);
        for ((image, &sum), &previous) in self.image.iter_mut().zip(&*self.sums).zip(&*self.previous) {
            *image = -scale * (sum + previous * overlap);
        }
    }
}

/// Reduces the Hermitian matrix in the lower triangle of `a`. The reflectors stay there, with a scale for all columns
/// but the last.
pub fn tridiagonal<T: Field>(
    a: &mut Dense<T>,
    band: &mut Band,
    scales: &mut [T],
    scratch: Scratch,
    crew: Crew,
) -> Outcome {
    let mut work = Reduction::new(a, scratch, crew)?;
    for step in 0..a.rows {
        let next = step + 1;
        let scale = work.reflect_column(a, step, step, next);
        band.diagonal[step] = a[(step, step)].re();
        if next == a.rows {
            break;
        }
        band.beside[step] = a[(next, step)].re();
        scales[step] = scale;
        if scale.is_zero() && !work.is_behind {
            continue;
        }
        work.pass(a, next, next, Weights::Hermitian);
        work.is_behind = !scale.is_zero();
        work.image[..next].fill(T::default());
        for row in next..a.rows {
            // The dot is the part of the row's product that lies in the triangle that is not kept. Both have the
            // diagonal.
            let lower = work.sums[row] - a[(row, row)] * work.previous[row];
            work.image[row] = -scale * (lower + work.dots[row].conjugate());
        }
        let shared = (scale * dot(&work.image[next..], &work.previous[next..])).scaled(-0.5);
        add_scaled(&mut work.image[next..], shared, &work.previous[next..]);
        for column in next..a.rows {
            work.from_left[column] = work.image[column].conjugate();
            work.from_right[column] = work.previous[column].conjugate();
        }
        crew.poll()?;
    }
    Ok(())
}

/// Reduces a square to one with zeros below the subdiagonal, and gathers the similarity in an identity if it is wanted.
pub fn hessenberg<T: Field>(a: &mut Dense<T>, basis: &mut Dense<T>, mut scratch: Scratch, crew: Crew) -> Outcome {
    let scales = scratch.vector(a.rows - 1)?;
    let mut work = Reduction::new(a, scratch.lend(), crew)?;
    for step in 0..a.rows {
        let next = step + 1;
        let scale = work.reflect_column(a, step, 0, next);
        // The last column only catches up.
        let Some(kept) = scales.get_mut(step) else { break };
        *kept = scale;
        if scale.is_zero() && !work.is_behind {
            continue;
        }
        work.pass(a, next, 0, Weights::Reflector);
        work.is_behind = !scale.is_zero();
        work.act_from_left(next, scale);
        (next..a.rows).for_each(|column| work.from_right[column] = work.previous[column].conjugate());
        work.act_from_right(next, scale);
        crew.poll()?;
    }
    if basis.is_wanted() {
        Reflectors::below_subdiagonal(a, scales).expand(basis, scratch, crew)?;
    }
    (2..a.rows).for_each(|row| a.column_mut(row - 2)[row..].fill(T::default()));
    Ok(())
}

/// The reflectors of [`bidiagonal`] that act from the right. Their tails lie below the subdiagonal.
pub struct RightReflectors<'a, T> {
    /// It may be unwanted.
    pub tails: Dense<'a, T>,
    pub scales: &'a mut [T],
}

/// Reduces a matrix that is not wide to an upper bidiagonal one. The left reflectors stay in it.
pub fn bidiagonal<T: Field>(
    a: &mut Dense<T>,
    band: &mut Band,
    scales: &mut [T],
    right: &mut RightReflectors<T>,
    scratch: Scratch,
    crew: Crew,
) -> Outcome {
    /// The products with a shorter row may have underflowed.
    const SHORTEST_ROW: f64 = 1e-100;
    let mut work = Reduction::new(a, scratch, crew)?;
    work.is_behind = true;
    for step in 0..a.columns {
        let next = step + 1;
        scales[step] = work.reflect_column(a, step, step, step);
        band.diagonal[step] = a[(step, step)].re();
        if next == a.columns {
            break;
        }
        work.pass(a, next, step, Weights::TopRow(scales[step].conjugate()));
        work.act_from_left(next, scales[step]);
        let vector = &mut work.from_right[next..];
        for (column, entry) in (next..).zip(vector.iter_mut()) {
            *entry = (a[(step, column)] + work.from_left[column]).conjugate();
        }
        let head = vector[0];
        let scale = make_reflector(vector);
        let image = std::mem::replace(&mut vector[0], T::of(1.0));
        band.beside[step] = image.re();
        right.scales[step] = scale;
        if right.tails.is_wanted() {
            right.tails.column_mut(step)[next..].copy_from_slice(vector);
        }
        let sums = &mut work.sums[next..a.rows];
        if !scale.is_zero() && image.magnitude() >= SHORTEST_ROW {
            // The pass multiplied by the row, of which the vector is a multiple but for its first entry.
            let inverse = T::of(1.0).over(head - image);
            sums.iter_mut().zip(&a.column(next)[next..]).for_each(|(sum, &x)| *sum = (*sum - image * x) * inverse);
        } else if !scale.is_zero() {
            sums.fill(T::default());
            (next..).zip(&*vector).for_each(|(column, &weight)| add_scaled(sums, weight, &a.column(column)[next..]));
        }
        vector.iter_mut().for_each(|x| *x = x.conjugate());
        work.act_from_right(next, scale);
        work.image[..next].fill(T::default());
        crew.poll()?;
    }
    Ok(())
}
