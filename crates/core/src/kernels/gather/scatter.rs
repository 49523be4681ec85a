//! Writes elements at listed places, in order, so that the last write to a place stays.

use std::borrow::Cow;

use bytemuck::Pod;

use super::places::{Axis, Places, Plane, with_places};
use super::{SHARED_BYTES, unrolled, with_size};
use crate::array::rules::{Gathered, Selection, gathered_layout};
use crate::array::{Array, Context, DType, Layout, Order, Scalar, Writable, same_shape, with_element};
use crate::budget::Result;
use crate::kernels::elementwise::{Kernel, copy};
use crate::kernels::math::Arithmetic;
use crate::kernels::parallel;

/// Threads share a store only if its runs have this many bytes.
const SHARED_RUN_BYTES: usize = 128;

/// `values` packed and apart from `target`: one element, or one for each that is selected. With it comes the order
/// that they are in.
#[inline]
fn prepared<'a>(
    target: &Array,
    selection: &Selection,
    values: &'a Array,
    dtype: DType,
) -> Result<(Cow<'a, Array>, Gathered)> {
    let is_usable = values.dtype() == dtype && !values.shares_buffer(target);
    if is_usable && values.ndim() == 0 {
        // Any order will do, and one that follows the target's memory is the quickest.
        let finest = selection.rest.axes().filter(|axis| axis.0 > 1).map(|axis| axis.1.unsigned_abs()).min();
        let picks_are_slower = selection.picks.iter().all(|pick| Some(pick.stride.unsigned_abs()) > finest);
        return Ok((Cow::Borrowed(values), if picks_are_slower { Gathered::PickedFirst } else { Gathered::InCOrder }));
    }
    let shape = selection.shape();
    if is_usable && same_shape(values.shape(), &shape) {
        if values.packed_size() > 0 {
            return Ok((Cow::Borrowed(values), Gathered::InCOrder));
        }
        // What a like subscript gave is used as it lies.
        if values.layout().strides == gathered_layout(selection, Gathered::PickedFirst)?.strides {
            let flat = Layout { offset: values.layout().offset, ..Layout::contiguous(dtype, &[values.size()])? };
            return Ok((Cow::Owned(values.view(flat)?), Gathered::PickedFirst));
        }
    }
    let spread = values.view(values.layout().broadcast(&shape)?)?;
    Ok((Cow::Owned(copy(if values.size() == 1 { values } else { &spread }, dtype, Order::C)?), Gathered::InCOrder))
}

/// Stores `values`, broadcast and cast, at the selected places. Where one repeats, the last value stays.
pub fn scatter(target: &Array, selection: &Selection, values: &Array) -> Result<()> {
    with_values(target, selection, values, target.dtype(), &|places, values| {
        with_size!(target.dtype().size(), T => {
            let values = &*values.slice::<T>()?;
            let line = places.line();
            let has_long_runs = line.is_long_run() && line.len * size_of::<T>() >= SHARED_RUN_BYTES;
            if has_long_runs && places.size >= 2 * SHARED_BYTES / size_of::<T>() && !target.has_gaps() {
                return store_runs(target.context(), places, &mut target.elements_mut()?, values);
            }
            write_all(target, places, values, |_, new| new)
        })
    })
}

/// [`scatter_with`] for sums in the target's own dtype, which are common enough for a loop of their own.
pub fn scatter_add(target: &Array, selection: &Selection, values: &Array) -> Result<()> {
    crate::budget::ensure!(target.dtype().is_plain(), Type, "sums cannot be gathered in {}", target.dtype());
    with_values(
        target,
        selection,
        values,
        target.dtype(),
        &|places, values| with_element!(target.dtype(), T => write_all(target, places, &values.slice::<T>()?, T::plus)),
    )
}

/// Calls `work` with the places and their values, which are packed in the same order and have `dtype`.
fn with_values(
    target: &Array,
    selection: &Selection,
    values: &Array,
    dtype: DType,
    work: &dyn Fn(&Places, &Array) -> Result<()>,
) -> Result<()> {
    let (values, order) = prepared(target, selection, values, dtype)?;
    with_places(target.context(), selection, order, Some(target), &mut |places| work(places, &values))
}

fn write_all<T: Pod>(target: &Array, places: &Places, values: &[T], combine: impl Fn(T, T) -> T + Copy) -> Result<()> {
    places.short_planes().try_for_each(|(first, plane)| {
        let values = if values.len() == 1 { values } else { &values[first..][..plane.size()] };
        write_plane(plane, target.scattered_mut()?, values, combine);
        target.context().budget.poll()
    })
}

/// There is one value, or one for each place. On their own, these loops have registers enough.
#[inline(never)]
fn write_plane<T: Pod>(plane: Plane, elements: Writable<T>, mut values: &[T], combine: impl Fn(T, T) -> T) {
    // As a local, it stays in registers while elements are written.
    let mut elements = elements;
    let Axis { len, stride, indices } = plane.line;
    let is_long_run = plane.line.is_long_run();
    let update = |element: &mut T, value: T| *element = combine(*element, value);
    if let [value] = *values {
        for start in plane.starts() {
            if let Some(indices) = indices {
                for &index in indices {
                    update(&mut elements[(start + index as isize * stride) as usize], value);
                }
            } else if is_long_run {
                elements[start as usize..start as usize + len].iter_mut().for_each(|element| update(element, value));
            } else {
                for entry in 0..len as isize {
                    update(&mut elements[(start + entry * stride) as usize], value);
                }
            }
        }
        return;
    }
    for start in plane.starts() {
        let values = values.split_off(..len).unwrap_or_default();
        if let Some(indices) = indices {
            for (&index, &value) in indices.iter().zip(values) {
                update(&mut elements[(start + index as isize * stride) as usize], value);
            }
        } else if is_long_run {
            let run = &mut elements[start as usize..start as usize + len];
            run.iter_mut().zip(values).for_each(|(element, &value)| update(element, value));
        } else {
            let mut position = start;
            unrolled(&mut [(); usize::MAX][..len], values, |(), &value| {
                update(&mut elements[position as usize], value);
                position = position.wrapping_add(stride);
            });
        }
    }
}

/// For places that lie in runs. Each thread goes through all of them, and stores what falls in its own part of the buffer.
fn store_runs<T: Pod + Send + Sync>(context: &Context, places: &Places, buffer: &mut [T], values: &[T]) -> Result<()> {
    let signal = context.budget.signal();
    let part_len = buffer.len().div_ceil(context.threads());
    let store_part = |(): &mut (), (number, part): (usize, &mut [T])| {
        let own = number * part_len..number * part_len + part.len();
        places.short_planes().try_for_each(|(first, plane)| {
            for (row, start) in plane.starts().enumerate() {
                let start = start as usize;
                let shared = start.max(own.start)..(start + plane.line.len).min(own.end);
                if shared.is_empty() {
                    continue;
                }
                let run = &mut part[shared.start - own.start..][..shared.len()];
                let first_value = first + row * plane.line.len + shared.start - start;
                match *values {
                    [value] => run.fill(value),
                    _ => run.copy_from_slice(&values[first_value..][..run.len()]),
                }
            }
            signal.poll()
        })
    };
    parallel::for_each(context, buffer.chunks_mut(part_len).enumerate(), || (), store_part)
}

/// Replaces each selected element by `kernel` of it and its value, one after another, so that a
/// place which repeats is updated each time. The kernel takes `inputs` and gives `output`.
pub fn scatter_with(
    target: &Array,
    selection: &Selection,
    values: &Array,
    kernel: Kernel,
    inputs: [DType; 2],
    output: DType,
) -> Result<()> {
    let dtype = target.dtype();
    let size = dtype.size();
    let value_size = inputs[1].size();
    with_values(target, selection, values, inputs[1], &|places, values| {
        let step = if values.size() > 1 { value_size } else { 0 };
        let values = values.packed_bytes()?;
        let elements = &mut target.scattered_mut::<u8>()?;
        places.for_each(target.context(), |number, at| {
            let element = &mut elements[at * size..(at + 1) * size];
            let old = Scalar::from_bytes(dtype, element).cast(inputs[0]);
            let mut result = Scalar::zero(output);
            kernel(&[old.bytes(), &values[number * step..][..value_size], &[]], result.bytes_mut());
            element.copy_from_slice(result.cast(dtype).bytes());
        })
    })
}
