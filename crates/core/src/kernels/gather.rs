//! Reads and writes elements at listed places.

use std::rc::Rc;

use bytemuck::Pod;

use super::elementwise::{Kernel, contiguous};
use super::math::Arithmetic;
use super::parallel::{self, TASK};
use super::simd::vectorized;
use crate::array::rules::{Pick, Selection, gathered_layout, resolve_index};
use crate::array::{Array, Bool, Context, DType, Layout, Order, Readable, Scalar, Writable, same_shape, with_element};
use crate::budget::Result;

/// A packed run of this many elements repays a call of `memcpy`.
const LONG_RUN: usize = 8;

/// Evaluates `$body` with `$T` as a plain type of `$size` bytes. Moving elements needs no more.
macro_rules! with_size {
    ($size:expr, $T:ident => $body:expr) => {
        $crate::kernels::gather::with_size!(@match $size, $T, $body, 1: u8, 2: u16, 4: u32, 8: u64, _: [u64; 2])
    };
    (@match $size:expr, $T:ident, $body:expr, $($bytes:tt: $type:ty),+) => {
        match $size {
            $($bytes => {
                type $T = $type;
                $body
            })+
        }
    };
}

pub(crate) use with_size;

/// The positions of a selection's elements: each is the sum of one entry from each list.
struct Places {
    /// For the axes before the picked ones. It includes the layout's offset.
    outer: Array,
    picked: Array,
    scale: Scale,
    inner: Array,
    /// Whether `inner` is 0, 1, 2 and so on.
    is_inner_packed: bool,
}

/// Turns an index into an offset, so that one index array needs no array of offsets beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Scale {
    /// What is added to a negative index.
    len: i64,
    stride: i64,
}

impl Scale {
    const OF_OFFSETS: Self = Self { len: 0, stride: 1 };

    #[inline(always)]
    fn offset(self, index: i64) -> i64 {
        // The sign, spread over the word, selects `len` with no branch.
        let wrap = (index >> 63) & self.len;
        (index + wrap) * self.stride
    }
}

/// The least and the greatest of some integers.
pub fn bounds(context: &Context, integers: &[i64]) -> Result<(i64, i64)> {
    const NONE: (i64, i64) = (i64::MAX, i64::MIN);
    let of =
        |integers: &[i64]| vectorized!(integers.iter().fold(NONE, |(least, most), &x| (least.min(x), most.max(x))));
    if integers.len() <= 2 * TASK {
        return Ok(of(integers));
    }
    let mut found = vec![NONE; integers.len().div_ceil(TASK)];
    parallel::for_each_piece(context, &mut found, 1, |piece, found| {
        found[0] = of(&integers[piece * TASK..integers.len().min((piece + 1) * TASK)]);
    })?;
    Ok(found.into_iter().fold(NONE, |all, piece| (all.0.min(piece.0), all.1.max(piece.1))))
}

/// The position of each element of a layout with these axes, in C order.
fn positions(context: &Rc<Context>, offset: usize, shape: &[usize], strides: &[isize]) -> Result<Array> {
    Array::build(context, shape, |out: &mut [i64]| {
        let Some(first) = out.first_mut() else { return Ok(()) };
        *first = offset as i64;
        // Each slower axis repeats all that is done so far, one stride further on each time.
        let mut done = 1;
        for (&size, &stride) in shape.iter().zip(strides).rev() {
            (done..done * size).for_each(|at| out[at] = out[at - done].wrapping_add(stride as i64));
            done *= size;
        }
        Ok(())
    })
}

/// A pick's indices, packed in `shape`. Fails if any is out of bounds.
fn checked_indices(context: &Context, pick: &Pick, shape: &[usize]) -> Result<(Array, Scale)> {
    let Pick { indices, axis, size, stride } = pick;
    let spread = if same_shape(indices.shape(), shape) { indices } else { &indices.broadcast_to(shape)? };
    let indices = contiguous(spread, DType::I64)?;
    let (least, most) = bounds(context, &indices.slice()?)?;
    let len = *size as i64;
    if least < -len || most >= len {
        // The error names the first index that is out of bounds.
        indices.slice::<i64>()?.iter().try_for_each(|&index| resolve_index(index as isize, *axis, *size).map(drop))?;
    }
    Ok((indices, Scale { len: if least < 0 { len } else { 0 }, stride: *stride as i64 }))
}

/// Where each combination of indices leads.
fn picked_offsets(context: &Rc<Context>, picks: &[Pick], shape: &[usize]) -> Result<Array> {
    Array::build(context, shape, |offsets: &mut [i64]| {
        picks.iter().enumerate().try_for_each(|(number, pick)| {
            let (indices, scale) = checked_indices(context, pick, shape)?;
            let indices = &*indices.slice::<i64>()?;
            parallel::for_each_piece(context, offsets, TASK, |first, offsets| {
                vectorized!(for (offset, &index) in offsets.iter_mut().zip(&indices[first..]) {
                    *offset = scale.offset(index) + if number == 0 { 0 } else { *offset };
                });
            })
        })
    })
}

impl Places {
    /// The first `place` axes of the rest come before the picked ones. `target` is about to be written to.
    fn new(context: &Rc<Context>, selection: &Selection, place: usize, target: Option<&Array>) -> Result<Self> {
        let Selection { rest: Layout { offset, shape, strides, .. }, picks, picked_shape, .. } = selection;
        let (picked, scale) = match &picks[..] {
            // A lone array of indices is used where it lies, unless the writes could change it.
            [only] if target.is_none_or(|target| !target.shares_buffer(&only.indices)) => {
                checked_indices(context, only, picked_shape)?
            }
            several => (picked_offsets(context, several, picked_shape)?, Scale::OF_OFFSETS),
        };
        let inner = positions(context, 0, &shape[place..], &strides[place..])?;
        let is_inner_packed = inner.slice::<i64>()?.iter().zip(0..).all(|(&position, number)| position == number);
        let outer = positions(context, *offset, &shape[..place], &strides[..place])?;
        Ok(Self { outer, picked, scale, inner, is_inner_packed })
    }

    /// Calls `visit` with the position of each element, in the result's C order.
    #[inline(always)]
    fn for_each(&self, context: &Context, mut visit: impl FnMut(usize)) -> Result<()> {
        let picked = self.picked.slice::<i64>()?;
        let inner = self.inner.slice::<i64>()?;
        let scale = self.scale;
        for &outer in self.outer.slice::<i64>()?.iter() {
            for picked in picked.chunks(TASK.div_ceil(inner.len().max(1))) {
                context.budget.poll()?;
                let starts = picked.iter().map(|&index| outer + scale.offset(index));
                match inner.len() {
                    1 => starts.for_each(|start| visit(start as usize)),
                    _ => starts.for_each(|start| inner.iter().for_each(|inner| visit((start + inner) as usize))),
                }
            }
        }
        Ok(())
    }
}

/// A new array of the elements of `array` that `selection` names.
pub fn gather(array: &Array, selection: &Selection) -> Result<Array> {
    let context = array.context();
    let result = Array::allocate(context, gathered_layout(selection)?, false)?;
    let places = Places::new(context, selection, 0, None)?;
    if result.size() > 0 {
        with_size!(array.dtype().size(), T => {
            gather_as::<T>(context, &places, &array.scattered()?, &mut result.elements_mut()?[..result.size()])
        })?;
    }
    Ok(result)
}

fn gather_as<T: Pod + Send + Sync>(
    context: &Context,
    places: &Places,
    elements: &Readable<T>,
    out: &mut [T],
) -> Result<()> {
    let picked = &*places.picked.slice::<i64>()?;
    let inner = &*places.inner.slice::<i64>()?;
    let offset = places.outer.item(0)?.get::<i64>();
    let width = inner.len();
    let is_packed = places.is_inner_packed;
    let scale = places.scale;
    let picks_in_task = (TASK / 2).div_ceil(width);
    parallel::for_each_piece(context, out, picks_in_task * width, |first, out| {
        let starts = picked[first / width..].iter().map(move |&index| offset + scale.offset(index));
        let elements = elements.positions();
        match width {
            // With fewer instructions for each element, more of them wait for memory at once.
            1 if offset == 0 && scale == Scale::OF_OFFSETS => {
                out.iter_mut().zip(&picked[first..]).for_each(|(out, &position)| *out = elements[position as usize]);
            }
            1 => out.iter_mut().zip(starts).for_each(|(out, start)| *out = elements[start as usize]),
            LONG_RUN.. if is_packed => {
                out.chunks_exact_mut(width)
                    .zip(starts)
                    .for_each(|(out, start)| out.copy_from_slice(&elements[start as usize..start as usize + width]));
            }
            _ => out.chunks_exact_mut(width).zip(starts).for_each(|(out, start)| {
                out.iter_mut().zip(inner).for_each(|(out, inner)| *out = elements[(start + inner) as usize]);
            }),
        }
    })
}

/// `values` in C order, apart from `target`: one element, or one for each that is selected.
fn prepared(target: &Array, selection: &Selection, values: &Array, dtype: DType) -> Result<Array> {
    let shape = selection.shape();
    let is_ready = values.ndim() == 0 || same_shape(values.shape(), &shape);
    let spread = if is_ready { values } else { &values.view(values.layout().broadcast(&shape)?)? };
    let values = if values.size() == 1 { values } else { spread };
    if values.shares_buffer(target) {
        super::elementwise::copy(values, dtype, Order::C)
    } else {
        contiguous(values, dtype)
    }
}

/// Stores `values`, broadcast and cast, at the selected places. Where one repeats, the last value stays.
pub fn scatter(target: &Array, selection: &Selection, values: &Array) -> Result<()> {
    with_size!(target.dtype().size(), T => scatter_as::<T>(target, selection, values, |_, new| new))
}

fn scatter_as<T: Pod>(
    target: &Array,
    selection: &Selection,
    values: &Array,
    combine: impl Fn(T, T) -> T,
) -> Result<()> {
    let values = prepared(target, selection, values, target.dtype())?;
    let context = target.context();
    let places = Places::new(context, selection, selection.place, Some(target))?;
    let values = &*values.slice::<T>()?;
    let mut elements = target.scattered_mut::<T>()?;
    let picks_single_elements = places.inner.size() * places.outer.size() == 1;
    let has_value_for_each_pick = values.len() > 1 && values.len() == places.picked.size();
    if places.scale == Scale::OF_OFFSETS && picks_single_elements && has_value_for_each_pick {
        let offset = places.outer.item(0)?.get::<i64>();
        let picked = places.picked.slice::<i64>()?;
        for (picked, values) in picked.chunks(TASK).zip(values.chunks(TASK)) {
            scatter_run(&mut elements, offset, picked, values, &combine);
            context.budget.poll()?;
        }
        return Ok(());
    }
    // A single value is used again and again.
    let step = usize::from(values.len() > 1);
    let mut next = 0;
    places.for_each(context, move |at| {
        elements[at] = combine(elements[at], values[next]);
        next += step;
    })
}

/// On its own, this loop has registers enough.
#[inline(never)]
fn scatter_run<T: Pod>(
    elements: &mut Writable<T>,
    offset: i64,
    picked: &[i64],
    values: &[T],
    combine: impl Fn(T, T) -> T,
) {
    for (&picked, &value) in picked.iter().zip(values) {
        let element = &mut elements[(offset + picked) as usize];
        *element = combine(*element, value);
    }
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
    let values = prepared(target, selection, values, inputs[1])?;
    let context = target.context();
    let dtype = target.dtype();
    let places = Places::new(context, selection, selection.place, Some(target))?;
    let size = dtype.size();
    let value_size = inputs[1].size();
    let all_values = values.packed_bytes()?;
    let elements = &mut target.scattered_mut::<u8>()?;
    let step = if values.size() > 1 { value_size } else { 0 };
    let mut next = 0;
    places.for_each(context, |at| {
        let element = &mut elements[at * size..(at + 1) * size];
        let old = Scalar::from_bytes(dtype, element).cast(inputs[0]);
        let value = &all_values[next..][..value_size];
        let mut result = Scalar::zero(output);
        kernel(&[old.bytes(), value, &[]], result.bytes_mut());
        element.copy_from_slice(result.cast(dtype).bytes());
        next += step;
    })
}

/// [`scatter_with`] for sums in the target's own dtype, which are common enough for a loop of their own.
pub fn scatter_add(target: &Array, selection: &Selection, values: &Array) -> Result<()> {
    with_element!(target.dtype(), T => scatter_as::<T>(target, selection, values, T::plus))
}

/// The position in its buffer of each selected element.
pub fn selected_positions(context: &Rc<Context>, selection: &Selection) -> Result<Array> {
    let places = Places::new(context, selection, selection.place, None)?;
    Array::build(context, &selection.shape(), |out: &mut [i64]| {
        let mut slots = out.iter_mut();
        places.for_each(context, |at| slots.next().into_iter().for_each(|slot| *slot = at as i64))
    })
}

/// For each selected element, whether no later one has its place. `None` if the places just rise.
pub fn last_writes(context: &Rc<Context>, selection: &Selection) -> Result<Option<Array>> {
    let positions = selected_positions(context, selection)?;
    let places = positions.slice::<i64>()?;
    if places.is_sorted_by(|a, b| a < b) {
        return Ok(None);
    }
    // A hash table may have over twice as many slots as entries, and a control byte for each.
    let _scratch = context.budget.charge(3 * size_of_val(&*places))?;
    let mut seen = foldhash::HashSet::with_capacity_and_hasher(places.len(), Default::default());
    let fill = |out: &mut [Bool]| {
        for (out, places) in out.rchunks_mut(TASK).zip(places.rchunks(TASK)) {
            context.budget.poll()?;
            out.iter_mut().zip(places).rev().for_each(|(out, &place)| *out = seen.insert(place).into());
        }
        Ok(())
    };
    Array::build(context, positions.shape(), fill).map(Some)
}
