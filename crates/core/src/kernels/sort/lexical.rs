//! Sorts by several keys. Each key after the first orders only the runs that still tie.

use super::key::{self, Placed};
use super::{Extent, SORTED_IN_TASK, buckets, order_rows, row_len};
use crate::array::{Array, Context, DType};
use crate::budget::Result;
use crate::kernels::elementwise::contiguous;
use crate::kernels::parallel;

/// For each row, the positions that would put it in order. The keys are real and have one shape, and the first decides.
pub fn positions(first: &Array, others: &[Array]) -> Result<Array> {
    let context = first.context();
    let len = row_len(first);
    let items = Array::dirty(context, DType::U64, &[first.size(), 2])?;
    let items = &mut *items.slice_mut::<u64>()?;
    let items: &mut [Placed] = bytemuck::cast_slice_mut(items);
    let dtype = key::widest(first.dtype());
    let item = move |bits, position| Placed::new(dtype, bits, position);
    order_rows(context, (&contiguous(first, dtype)?.slice::<u64>()?, len), items, Extent::Whole, item, &|_| ())?;

    // A run has at least two items, and two lists of runs are alive at once.
    let _scratch = context.budget.charge(items.len() * size_of::<Run>())?;
    let mut runs = Vec::new();
    for (row, items) in items.chunks_mut(len).enumerate() {
        runs.extend(ties(Run { row_start: row * len, items }));
    }
    for (number, next) in others.iter().enumerate() {
        if runs.is_empty() {
            break;
        }
        let dtype = key::widest(next.dtype());
        break_ties(context, &mut runs, &contiguous(next, dtype)?.slice()?, dtype)?;
        if number + 1 < others.len() {
            runs = runs.into_iter().flat_map(ties).collect();
        }
    }
    drop(runs);
    Array::build(context, first.shape(), |out: &mut [i64]| {
        out.iter_mut().zip(&*items).for_each(|(out, item)| *out = item.position as i64);
        Ok(())
    })
}

/// Neighbouring items of the row whose first element is number `row_start`.
struct Run<'a> {
    row_start: usize,
    items: &'a mut [Placed],
}

fn ties(Run { row_start, items }: Run<'_>) -> impl Iterator<Item = Run<'_>> {
    items.chunk_by_mut(|a, b| a.key == b.key).filter(|run| run.len() > 1).map(move |items| Run { row_start, items })
}

/// Sorts each run by the elements of another key.
fn break_ties(context: &Context, runs: &mut [Run], elements: &[u64], dtype: DType) -> Result<()> {
    let signal = context.budget.signal();
    let tied = runs.iter().map(|run| run.items.len()).sum::<usize>();
    let _scratch = context.budget.charge(tied * (size_of::<Placed>() + size_of::<u32>()))?;
    let runs_in_task = runs.len().div_ceil(tied.div_ceil(SORTED_IN_TASK));
    parallel::for_each(context, runs.chunks_mut(runs_in_task), Vec::new, |spare, runs| {
        runs.iter_mut().try_for_each(|Run { row_start, items }| {
            for item in items.iter_mut() {
                item.key = key::rank(dtype, elements[*row_start + item.position as usize]);
            }
            buckets::sort(items, spare, signal)
        })
    })
}
