//! Sorts and partitions the rows along an array's last axis, and searches sorted arrays.

#[cfg(target_arch = "x86_64")]
mod bitonic;
mod buckets;
mod key;
pub mod lexical;
mod network;
mod search;
mod tally;

use bytemuck::Pod;
use key::{Item, Placed};
pub use search::{LANES as SEARCH_LANES, counts_before, search};

use super::elementwise::{contiguous, copy};
use super::gather::with_size;
use super::parallel::{self, Progress, TASK, for_each_piece};
use super::simd::vectorized;
use crate::array::{Array, Context, DType, Order};
use crate::budget::{Result, Signal};

/// Other processors lack its instructions.
#[cfg(not(target_arch = "x86_64"))]
mod bitonic {
    pub fn is_available() -> bool {
        false
    }

    pub fn sort_rows<K>(_rows: &mut [K], _len: usize, _lanes: &mut Vec<u64>) -> bool {
        false
    }
}

/// Rows of these lengths are sorted in 32-bit keys, if their elements fit.
const NARROW_ROWS: std::ops::RangeInclusive<usize> = 12..=4096;
/// A row of this length is shared among threads.
const LONG_ROW: usize = TASK / 2;
/// About this many elements of shorter rows make a task, since each takes several steps to sort.
const SORTED_IN_TASK: usize = TASK / 8;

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
    signal.poll()?;
    // A median asks for the last of a stretch twice over, which one pass in vectors finds.
    if pivot - first + 1 == items.len()
        && let Some(keys) = T::as_keys(items)
    {
        let largest = vectorized!(keys.iter().fold(0, |largest, &key| key.max(largest)));
        let last = keys.len() - 1;
        keys.swap(keys.iter().position(|&key| key == largest).unwrap_or(last), last);
        return partition(&mut items[..last], first, before, signal);
    }
    let (lower, _, upper) = items.select_nth_unstable(pivot - first);
    partition(lower, first, before, signal)?;
    partition(upper, pivot + 1, after, signal)
}

/// Fills `items` with `item` of each element and its position in its row, orders each row, and has `finish` see it.
fn order_rows<E: Copy + Sync, T: Item>(
    context: &Context,
    (elements, len): (&[E], usize),
    items: &mut [T],
    extent: Extent,
    item: impl Fn(E, usize) -> T + Sync + Copy,
    finish: &(dyn Fn(&mut [T]) + Sync),
) -> Result<()> {
    if len >= LONG_ROW && matches!(extent, Extent::Whole) {
        let mut rows = elements.chunks(len).zip(items.chunks_mut(len));
        return rows.try_for_each(|(row, items)| buckets::sort_shared(context, row, items, item, finish));
    }
    let rows_in_task = SORTED_IN_TASK.div_ceil(len);
    let task = len * if len <= network::LONGEST { rows_in_task.next_multiple_of(network::LANES) } else { rows_in_task };
    let signal = context.budget.signal();
    let order = |(spare, scratch): &mut (Vec<T>, network::Scratch), (rows, items): (&[E], &mut [T])| {
        vectorized!({
            // Bare keys have no positions, so their rows need not be told apart.
            let run = if T::as_keys(items).is_some() { items.len() } else { len };
            for (row, items) in rows.chunks(run).zip(items.chunks_mut(run)) {
                items.iter_mut().zip(row).enumerate().for_each(move |(at, (slot, &element))| *slot = item(element, at));
            }
        });
        // A network sorts whole rows, which for short ones is the quickest way to partition them too.
        match network::suits::<T>(items.len(), len, extent) {
            true => network::sort(items, len, spare, scratch),
            false => items.chunks_mut(len).try_for_each(|items| match extent {
                Extent::Whole => buckets::sort(items, spare, signal),
                Extent::Pivots(pivots) => partition(items, 0, pivots, signal),
            })?,
        }
        finish(items);
        Ok(())
    };
    if (1..=task).contains(&items.len()) {
        return order(&mut Default::default(), (elements, items)).map_err(|stop| context.budget.stop(stop));
    }
    parallel::for_each(context, elements.chunks(task).zip(items.chunks_mut(task)), Default::default, order)
}

/// The length of a row, or 1 where there is nothing to sort.
fn row_len(array: &Array) -> usize {
    array.shape().last().map_or(1, |&len| len.max(1))
}

/// A new array in C order, with each row in order. If `stable`, even 0.0 and -0.0 stay as they came.
pub fn values(array: &Array, extent: Extent, stable: bool) -> Result<Array> {
    let context = array.context();
    let dtype = key::widest(array.dtype());
    // A complex number is too wide for one key, and the keys of the two zeros do not tie.
    let needs_positions = dtype == DType::C128 || (stable && dtype == DType::F64);
    if needs_positions {
        return take_in_rows(array, &positions(array, extent)?);
    }
    let is_sorted_whole =
        matches!(extent, Extent::Whole) || network::suits::<u64>(array.size(), row_len(array), extent);
    if array.dtype().size() <= 4 && NARROW_ROWS.contains(&row_len(array)) && is_sorted_whole && bitonic::is_available()
    {
        return narrow_values(array);
    }
    let wide = contiguous(array, dtype)?;
    let result = Array::dirty(context, dtype, array.shape())?;
    order_rows(
        context,
        (&wide.slice::<u64>()?, row_len(array)),
        &mut result.slice_mut::<u64>()?,
        extent,
        move |bits, _| key::encode(dtype, bits),
        &|keys| vectorized!(keys.iter_mut().for_each(|key| *key = key::decode(dtype, *key))),
    )?;
    contiguous(&result, array.dtype())
}

/// [`values`] with twice as many keys in a register.
fn narrow_values(array: &Array) -> Result<Array> {
    let dtype = match array.dtype() {
        DType::F16 | DType::F32 => DType::F32,
        DType::U32 => DType::U32,
        _ => DType::I32,
    };
    let len = row_len(array);
    let result = copy(array, dtype, Order::C)?;
    for_each_piece(
        array.context(),
        &mut result.slice_mut::<u32>()?,
        len * (2 * SORTED_IN_TASK).div_ceil(len),
        |_, keys| {
            vectorized!(keys.iter_mut().for_each(move |key| *key = key::encode_narrow(dtype, *key)));
            if !bitonic::sort_rows(keys, len, &mut Vec::new()) {
                keys.chunks_mut(len).for_each(<[u32]>::sort_unstable);
            }
            vectorized!(keys.iter_mut().for_each(move |key| *key = key::decode_narrow(dtype, *key)));
        },
    )?;
    contiguous(&result, array.dtype())
}

/// For each row, the positions that would put it in order. Ties stay in the order that they came in.
pub fn positions(array: &Array, extent: Extent) -> Result<Array> {
    let dtype = key::widest(array.dtype());
    let wide = contiguous(array, dtype)?;
    if dtype == DType::C128 {
        let item = |parts, position| {
            let [nans, real, imaginary] = key::complex_rank(parts);
            [nans, real, imaginary, position as u64]
        };
        return positions_by(&wide, extent, item, |item| item[3]);
    }
    if dtype == DType::I64
        && matches!(extent, Extent::Whole)
        && let Some(positions) = tally::positions(&wide, row_len(array))?
    {
        return Ok(positions);
    }
    let item = move |bits, position| Placed::new(dtype, bits, position);
    positions_by(&wide, extent, item, |item| item.position)
}

fn positions_by<E: Pod + Sync, T: Item>(
    array: &Array,
    extent: Extent,
    item: impl Fn(E, usize) -> T + Sync + Copy,
    position: impl Fn(T) -> u64 + Sync,
) -> Result<Array> {
    let context = array.context();
    let elements = &*array.slice::<E>()?;
    let is_one_long_row = elements.len() >= LONG_ROW && elements.len() == row_len(array);
    if is_one_long_row && elements.iter().enumerate().map(|(at, &element)| item(element, at)).is_sorted() {
        return Array::build(context, array.shape(), |out: &mut [i64]| {
            for_each_piece(context, out, 4 * TASK, |first, out| {
                out.iter_mut().zip(first as i64..).for_each(|(out, position)| *out = position);
            })
        });
    }
    let items = Array::dirty(context, DType::U64, &[array.size(), size_of::<T>() / size_of::<u64>()])?;
    let items = &mut *items.slice_mut::<u64>()?;
    let items: &mut [T] = bytemuck::cast_slice_mut(items);
    order_rows(context, (elements, row_len(array)), items, extent, item, &|_| ())?;
    Array::build(context, array.shape(), |out: &mut [i64]| {
        for_each_piece(context, out, 4 * TASK, |first, out| {
            out.iter_mut().zip(&items[first..]).for_each(|(out, &item)| *out = position(item) as i64);
        })
    })
}

fn take_in_rows(array: &Array, positions: &Array) -> Result<Array> {
    let context = array.context();
    let len = row_len(array);
    let rows = contiguous(array, array.dtype())?;
    let result = Array::dirty(context, array.dtype(), array.shape())?;
    let positions = positions.slice::<i64>()?;
    with_size!(array.dtype().size(), T => {
        let rows = rows.slice::<T>()?;
        let out = &mut *result.slice_mut::<T>()?;
        for ((out, row), positions) in out.chunks_mut(len).zip(rows.chunks(len)).zip(positions.chunks(len)) {
            out.iter_mut().zip(positions).for_each(|(out, &position)| *out = row[position as usize]);
        }
    });
    Ok(result)
}
