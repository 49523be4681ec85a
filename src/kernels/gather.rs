//! Reads and writes elements at listed places.

use std::rc::Rc;

use bytemuck::Pod;

use super::elementwise::{Kernel, contiguous};
use super::math::Arithmetic;
use super::parallel::{self, TASK};
use crate::array::rules::{Pick, Selection, gathered_layout, resolve_index};
use crate::array::{Array, Bool, Context, DType, Layout, Order, Readable, Scalar, with_element};
use crate::budget::Result;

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
    inner: Array,
    /// Whether `inner` is 0, 1, 2 and so on.
    is_inner_packed: bool,
}

/// The position of each element of a layout with these axes, in C order.
fn positions(context: &Rc<Context>, offset: usize, shape: &[usize], strides: &[isize]) -> Result<Array> {
    Array::build(context, shape, |out: &mut [i64]| {
        let Some(first) = out.first_mut() else { return Ok(()) };
        *first = offset as i64;
        let mut done = 1;
        for (&size, &stride) in shape.iter().zip(strides).rev() {
            (done..done * size).for_each(|at| out[at] = out[at - done].wrapping_add(stride as i64));
            done *= size;
        }
        Ok(())
    })
}

/// Where each combination of indices leads. Fails if any index is out of bounds.
fn picked_offsets(context: &Rc<Context>, picks: &[Pick], shape: &[usize]) -> Result<Array> {
    Array::build(context, shape, |offsets: &mut [i64]| {
        for (number, &Pick { ref indices, axis, size, stride }) in picks.iter().enumerate() {
            let indices = contiguous(
                &if indices.shape() == shape { indices.clone() } else { indices.broadcast_to(shape)? },
                DType::I64,
            )?;
            let (indices, len) = (&*indices.slice::<i64>()?, size as i64);
            let all_inside = std::sync::atomic::AtomicBool::new(true);
            parallel::for_each_piece(context, offsets, 4 * TASK, |first, offsets| {
                let mut inside = true;
                super::simd::vectorized!(for (offset, &index) in offsets.iter_mut().zip(&indices[first..]) {
                    let index = if index < 0 { index + len } else { index };
                    inside &= (index as u64) < len as u64;
                    *offset = index.wrapping_mul(stride as i64).wrapping_add(if number == 0 { 0 } else { *offset });
                });
                all_inside.fetch_and(inside, std::sync::atomic::Ordering::Relaxed);
            })?;
            if !all_inside.into_inner() {
                indices.iter().try_for_each(|&index| resolve_index(index as isize, axis, size).map(drop))?;
            }
        }
        Ok(())
    })
}

impl Places {
    fn new(context: &Rc<Context>, selection: &Selection) -> Result<Self> {
        let (Layout { offset, shape, strides, dtype }, place) = (&selection.rest, selection.place);
        let inner = Layout { dtype: *dtype, offset: 0, shape: shape[place..].into(), strides: strides[place..].into() };
        Ok(Self {
            picked: picked_offsets(context, &selection.picks, &selection.picked_shape)?,
            outer: positions(context, *offset, &shape[..place], &strides[..place])?,
            inner: positions(context, 0, &inner.shape, &inner.strides)?,
            is_inner_packed: inner.is_c_contiguous(),
        })
    }

    /// Calls `visit` with the position of each element, in the result's C order.
    #[inline(always)]
    fn for_each(&self, context: &Context, mut visit: impl FnMut(usize)) -> Result<()> {
        let (picked, inner) = (self.picked.slice::<i64>()?, self.inner.slice::<i64>()?);
        for outer in self.outer.slice::<i64>()?.iter() {
            for picked in picked.chunks(TASK.div_ceil(inner.len().max(1))) {
                context.budget.poll()?;
                match inner.len() {
                    1 => picked.iter().for_each(|picked| visit((outer + picked) as usize)),
                    _ => picked
                        .iter()
                        .for_each(|picked| inner.iter().for_each(|inner| visit((outer + picked + inner) as usize))),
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
    let places = Places::new(context, &Selection { place: 0, ..selection.clone() })?;
    if result.size() > 0 {
        with_size!(array.dtype().size(), T => gather_as::<T>(context, &places, &array.scattered()?, &mut result.elements_mut()?[..result.size()]))?;
    }
    Ok(result)
}

fn gather_as<T: Pod + Send + Sync>(
    context: &Context,
    places: &Places,
    elements: &Readable<T>,
    out: &mut [T],
) -> Result<()> {
    let (picked, inner) = (&*places.picked.slice::<i64>()?, &*places.inner.slice::<i64>()?);
    let (offset, width, is_packed) = (places.outer.item(0)?.get::<i64>(), inner.len(), places.is_inner_packed);
    parallel::for_each_piece(context, out, width * TASK.div_ceil(width), |first, out| {
        let starts = picked[first / width..].iter().map(|picked| offset + picked);
        match width {
            1 => out.iter_mut().zip(starts).for_each(|(out, start)| *out = elements[start as usize]),
            8.. if is_packed => {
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
    let spread = values.view(values.layout().broadcast(&selection.shape())?)?;
    let values = if values.size() == 1 { values } else { &spread };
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
    let (values, context) = (prepared(target, selection, values, target.dtype())?, target.context());
    let places = Places::new(context, selection)?;
    let (values, elements) = (&*values.slice::<T>()?, &mut target.scattered_mut::<T>()?);
    let (step, mut next) = (usize::from(values.len() > 1), 0);
    places.for_each(context, |at| {
        elements[at] = combine(elements[at], values[next]);
        next += step;
    })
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
    let (values, context, dtype) = (prepared(target, selection, values, inputs[1])?, target.context(), target.dtype());
    let (places, size, value_size) = (Places::new(context, selection)?, dtype.size(), inputs[1].size());
    let (all_values, elements) = (values.packed_bytes()?, &mut target.scattered_mut::<u8>()?);
    let (step, mut next) = (if values.size() > 1 { value_size } else { 0 }, 0);
    places.for_each(context, |at| {
        let (element, mut result) = (&mut elements[at * size..(at + 1) * size], Scalar::zero(output));
        kernel(
            &[Scalar::from_bytes(dtype, element).cast(inputs[0]).bytes(), &all_values[next..][..value_size], &[]],
            result.bytes_mut(),
        );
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
    let places = Places::new(context, selection)?;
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

/// The flat indices, in C order, of the elements that are true.
pub fn flat_nonzero(array: &Array) -> Result<Array> {
    let (context, mask) = (array.context(), contiguous(array, DType::Bool)?);
    let mask = &*mask.slice::<u8>()?;
    let count =
        |piece: &[u8]| super::simd::vectorized!(piece.iter().map(|&flag| u32::from(flag != 0)).sum::<u32>()) as usize;
    let counts: Vec<usize> = mask.chunks(4 * TASK).map(count).collect();
    Array::build(context, &[counts.iter().sum()], |mut out: &mut [i64]| {
        let pieces = counts.iter().map(|&count| out.split_off_mut(..count).unwrap_or_default());
        parallel::for_each(
            context,
            pieces.zip(mask.chunks(4 * TASK)).enumerate(),
            || (),
            |(), (number, (out, mask))| {
                // Writing every index and moving on only past the true ones needs no branch on the data.
                let mut next = 0;
                for (at, &flag) in mask.iter().enumerate() {
                    let Some(slot) = out.get_mut(next) else { break };
                    *slot = (number * 4 * TASK + at) as i64;
                    next += usize::from(flag != 0);
                }
                Ok(())
            },
        )
    })
}

/// For each axis, the indices of the elements that are true.
pub fn nonzero(array: &Array) -> Result<Vec<Array>> {
    let flat = flat_nonzero(array)?;
    if array.ndim() == 1 {
        return Ok(vec![flat]);
    }
    let along = |axis: usize| {
        let (size, inner) = (array.shape()[axis] as u64, array.shape()[axis + 1..].iter().product::<usize>() as u64);
        Array::build(array.context(), flat.shape(), |out: &mut [i64]| {
            out.iter_mut().zip(&*flat.slice::<u64>()?).for_each(|(out, flat)| *out = (flat / inner % size) as i64);
            Ok(())
        })
    };
    (0..array.ndim()).map(along).collect()
}
