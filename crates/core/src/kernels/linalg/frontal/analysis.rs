//! What the pattern alone decides: the order of elimination, and which pivots share a front.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;

use crate::array::Context;
use crate::budget::{Result, out_of_memory};
use crate::kernels::sparse::Matrix;

const NONE: usize = usize::MAX;

/// Items in the order of their keys.
pub struct Buckets<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    pub fn new(context: &Context, keys: usize, keyed: impl Iterator<Item = (usize, T)> + Clone) -> Result<Self> {
        let mut starts = filled(context, keys + 2, 0)?;
        keyed.clone().for_each(|(key, _)| starts[key + 2] += 1);
        (2..keys + 2).for_each(|key| starts[key] += starts[key - 1]);
        let mut items = filled(context, starts[keys + 1], T::default())?;
        keyed.for_each(|(key, item)| {
            items[starts[key + 1]] = item;
            starts[key + 1] += 1;
        });
        Ok(Self { starts, items })
    }

    pub fn of(&self, keys: std::ops::Range<usize>) -> &[T] {
        &self.items[self.starts[keys.start]..self.starts[keys.end]]
    }
}

pub fn filled<T: Clone>(context: &Context, len: usize, item: T) -> Result<Vec<T>> {
    let mut items = context.budget.try_vec(len)?;
    items.resize(len, item);
    Ok(items)
}

pub struct Analysis {
    /// For each row and column, when it is due to be eliminated.
    pub turns: Vec<usize>,
    /// The inverse of that.
    pub order: Vec<usize>,
    /// The first turn of each front, and then the number of turns.
    pub starts: Vec<usize>,
    /// The entries that either factor has if no pivot is delayed.
    pub entries: usize,
}

impl Analysis {
    /// The matrix is square and canonical.
    pub fn new<T: Copy>(context: &Context, matrix: Matrix<i64, T>) -> Result<Self> {
        let side = matrix.rows();
        let [order, turns] = minimum_degree(context, matrix)?;
        let pairs = (0..side).flat_map(|row| matrix.indices(row).iter().map(move |&column| [row, column as usize]));
        let pairs = pairs.map(|pair| pair.map(|index| turns[index])).filter(|[a, b]| a != b);
        let earlier = Buckets::new(context, side, pairs.map(|[a, b]| (a.max(b), a.min(b))))?;

        // The elimination tree, and each column's entries in the factor of `A + A.T` (Liu, SIAM J. Matrix Anal. 11,
        // 1990). Row `turn` has an entry in each column on the way up from those that it has in the matrix.
        let mut parents = filled(context, side, NONE)?;
        let mut counts = filled(context, side, 1)?;
        let mut visitors = filled(context, side, NONE)?;
        for turn in 0..side {
            if turn % 256 == 0 {
                context.budget.poll()?;
            }
            visitors[turn] = turn;
            for mut column in earlier.of(turn..turn + 1).iter().copied() {
                while visitors[column] != turn {
                    visitors[column] = turn;
                    counts[column] += 1;
                    parents[column] = parents[column].min(turn);
                    column = parents[column];
                }
            }
        }
        let (starts, entries) = fronts(context, &parents, &counts)?;
        Ok(Self { turns, order, starts, entries })
    }
}

/// The approximate minimum degree order of Amestoy, Davis and Duff (SIAM J. Matrix Anal. 17, 1996), and its inverse.
fn minimum_degree<T>(context: &Context, matrix: Matrix<i64, T>) -> Result<[Vec<usize>; 2]> {
    let side = matrix.rows();
    let mut pointers = context.budget.try_vec(side + 1)?;
    let mut indices = context.budget.try_vec(matrix.entries())?;
    pointers.push(0);
    for row in 0..side {
        indices.extend(matrix.indices(row).iter().map(|&column| column as usize));
        pointers.push(indices.len());
    }
    let transpose = SymbolicSparseColMatRef::new_checked(side, side, &pointers, None, &indices);
    let room = amd::order_scratch::<usize>(side, indices.len());
    let mut scratch = MemBuffer::try_new(room).map_err(|_| out_of_memory(room.size_bytes()))?;
    let mut order = filled(context, side, 0)?;
    let mut turns = filled(context, side, 0)?;
    amd::order(&mut order, &mut turns, transpose, amd::Control::default(), MemStack::new(&mut scratch))
        .map_err(|_| out_of_memory(room.size_bytes()))?;
    Ok([order, turns])
}

/// Joins each column to its child's front while that stores few zeros (Ashcraft and Grimes, ACM TOMS 15, 1989).
fn fronts(context: &Context, parents: &[usize], counts: &[usize]) -> Result<(Vec<usize>, usize)> {
    /// Below this many zeros, one more front would cost more.
    const FEW_ZEROS: usize = 48;
    let mut starts = context.budget.try_vec(parents.len() + 1)?;
    let mut closed = 0;
    let mut width = 0;
    let mut stored = 0;
    let mut needed = 0;
    for (column, &count) in counts.iter().enumerate() {
        let stored_if_joined = (width + 1) * count + width * (width + 1) / 2;
        let is_parent = column > 0 && parents[column - 1] == column;
        if is_parent && stored_if_joined <= needed + count + FEW_ZEROS + stored_if_joined / 16 {
            width += 1;
            stored = stored_if_joined;
            needed += count;
        } else {
            starts.push(column);
            closed += stored;
            width = 1;
            stored = count;
            needed = count;
        }
    }
    starts.push(parents.len());
    Ok((starts, closed + stored))
}
