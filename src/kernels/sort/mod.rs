//! Sorts and partitions the rows along an array's last axis, and searches sorted arrays.

mod buckets;
mod key;
mod search;

use std::rc::Rc;

use key::{Item, Placed};
pub use search::search;

use super::elementwise::contiguous;
use super::gather::with_size;
use super::parallel::{self, Progress, TASK, for_each_piece};
use super::simd::vectorized;
use crate::array::{Array, Context, DType};
use crate::budget::{Result, Signal};

/// How much of a row must be in its sorted place.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Whole,
    /// These rising, distinct positions, with nothing larger before one and nothing smaller after it.
    Pivots(&'a [usize]),
}

/// `items` starts at position `first` of its row.
fn partition<T: Item>(items: &mut [T], first: usize, pivots: &[usize], signal: Signal) -> Progress {
    let (before, rest) = pivots.split_at(pivots.len() / 2);
    let Some((&pivot, after)) = rest.split_first() else { return Ok(()) };
    signal.stop().map_or(Ok(()), Err)?;
    let (lower, _, upper) = items.select_nth_unstable(pivot - first);
    partition(lower, first, before, signal)?;
    partition(upper, pivot + 1, after, signal)
}

/// Room for `count` items, from the pool of buffers.
fn room_for<T>(context: &Rc<Context>, count: usize) -> Result<Array> {
    Array::dirty(context, DType::U64, &[count, size_of::<T>() / 8])
}

fn order_rows<T: Item>(context: &Rc<Context>, items: &mut [T], len: usize, extent: Extent) -> Result<()> {
    let (task, signal) = (len * (TASK / 4).div_ceil(len), context.budget.signal());
    let in_place = |order: &(dyn Fn(&mut [T]) -> Progress + Sync), items: &mut [T]| {
        parallel::for_each(context, items.chunks_mut(task), || (), |(), rows| rows.chunks_mut(len).try_for_each(order))
    };
    if len <= buckets::SHORT {
        return in_place(&|row| buckets::sort(row, &mut [], signal), items);
    }
    if let Extent::Pivots(pivots) = extent {
        return in_place(&|row| partition(row, 0, pivots, signal), items);
    }
    let is_long = len >= 2 * TASK;
    let spare = room_for::<T>(context, if is_long { len } else { items.len() })?;
    let spare = &mut *spare.slice_mut::<u64>()?;
    let spare: &mut [T] = bytemuck::cast_slice_mut(spare);
    if is_long {
        return items.chunks_mut(len).try_for_each(|row| buckets::sort_shared(context, row, spare));
    }
    parallel::for_each(
        context,
        items.chunks_mut(task).zip(spare.chunks_mut(task)),
        || (),
        |(), (rows, spare)| rows.chunks_mut(len).try_for_each(|row| buckets::sort(row, &mut spare[..len], signal)),
    )
}

/// The length of a row, or 1 where there is nothing to sort.
fn row_len(array: &Array) -> usize {
    array.shape().last().map_or(1, |&len| len.max(1))
}

/// A new array in C order, with each row in order. If `stable`, even 0.0 and -0.0 stay as they came.
pub fn values(array: &Array, extent: Extent, stable: bool) -> Result<Array> {
    let (context, dtype) = (array.context(), key::widest(array.dtype()));
    if dtype == DType::C128 || (stable && dtype == DType::F64) {
        return take_in_rows(array, &positions(array, extent)?);
    }
    let (wide, result) = (contiguous(array, dtype)?, Array::dirty(context, dtype, array.shape())?);
    {
        let (bits, keys) = (&*wide.slice::<u64>()?, &mut *result.slice_mut::<u64>()?);
        for_each_piece(context, keys, 4 * TASK, |first, keys| {
            vectorized!(keys.iter_mut().zip(&bits[first..]).for_each(|(key, &bits)| *key = key::encode(dtype, bits)));
        })?;
        order_rows(context, keys, row_len(array), extent)?;
        for_each_piece(context, keys, 4 * TASK, |_, keys| {
            vectorized!(keys.iter_mut().for_each(|key| *key = key::decode(dtype, *key)));
        })?;
    }
    contiguous(&result, array.dtype())
}

/// For each row, the positions that would put it in order. Ties stay in the order that they came in.
pub fn positions(array: &Array, extent: Extent) -> Result<Array> {
    let dtype = key::widest(array.dtype());
    let wide = contiguous(array, dtype)?;
    if dtype == DType::C128 {
        let parts = &*wide.slice::<[u64; 2]>()?;
        let item = |flat: usize, position| {
            let [nans, real, imaginary] = key::complex_rank(parts[flat]);
            [nans, real, imaginary, position]
        };
        return positions_by(array, extent, item, |item| item[3]);
    }
    let bits = &*wide.slice::<u64>()?;
    positions_by(
        array,
        extent,
        |flat, position| Placed { key: key::rank(dtype, bits[flat]), position },
        |item| item.position,
    )
}

fn positions_by<T: Item>(
    array: &Array,
    extent: Extent,
    item: impl Fn(usize, u64) -> T + Sync,
    position: impl Fn(T) -> u64 + Sync,
) -> Result<Array> {
    let (context, len) = (array.context(), row_len(array));
    let items = room_for::<T>(context, array.size())?;
    let items = &mut *items.slice_mut::<u64>()?;
    let items: &mut [T] = bytemuck::cast_slice_mut(items);
    for_each_piece(context, items, 2 * TASK, |first, items| {
        let mut position = first % len;
        for (slot, flat) in items.iter_mut().zip(first..) {
            *slot = item(flat, position as u64);
            position = if position + 1 == len { 0 } else { position + 1 };
        }
    })?;
    order_rows(context, items, len, extent)?;
    Array::build(context, array.shape(), |out: &mut [i64]| {
        for_each_piece(context, out, 4 * TASK, |first, out| {
            out.iter_mut().zip(&items[first..]).for_each(|(out, &item)| *out = position(item) as i64);
        })
    })
}

fn take_in_rows(array: &Array, positions: &Array) -> Result<Array> {
    let (context, len, rows) = (array.context(), row_len(array), contiguous(array, array.dtype())?);
    let (result, positions) = (Array::dirty(context, array.dtype(), array.shape())?, positions.slice::<i64>()?);
    with_size!(array.dtype().size(), T => {
        let (rows, out) = (rows.slice::<T>()?, &mut *result.slice_mut::<T>()?);
        for ((out, row), positions) in out.chunks_mut(len).zip(rows.chunks(len)).zip(positions.chunks(len)) {
            out.iter_mut().zip(positions).for_each(|(out, &position)| *out = row[position as usize]);
        }
    });
    Ok(result)
}
