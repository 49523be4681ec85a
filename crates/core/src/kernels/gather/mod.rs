//! Reads and writes elements at listed places.

mod places;
mod scatter;
pub mod short;

use std::rc::Rc;

use bytemuck::Pod;
pub use scatter::{scatter, scatter_add, scatter_with};

use self::places::{Axis, Places, Plane, with_places};
use super::parallel::{self, TASK};
use super::simd::vectorized;
use crate::array::rules::{Gathered, Selection, gathered_layout};
use crate::array::{Array, Bool, Context, Readable};
use crate::budget::Result;

/// Threads share a copy of runs only if it has more bytes than this.
const SHARED_BYTES: usize = 16 * TASK;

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

/// A new array of the elements of `array` that `selection` names.
pub fn gather(array: &Array, selection: &Selection, order: Gathered) -> Result<Array> {
    let context = array.context();
    let result = match order.is_c_order(selection) {
        true => Array::dirty(context, array.dtype(), &selection.shape())?,
        false => Array::allocate(context, gathered_layout(selection, order)?, false)?,
    };
    with_places(context, selection, order, None, &mut |places| {
        with_size!(array.dtype().size(), T => {
            let out = &mut result.elements_mut::<T>()?[..places.size];
            read_into(context, places, &array.scattered()?, out, |_, element| element)
        })
    })?;
    Ok(result)
}

/// Replaces each of `out` by `combine` of it and the element at its place.
fn read_into<T: Pod + Send + Sync>(
    context: &Context,
    places: &Places,
    elements: &Readable<T>,
    out: &mut [T],
    combine: impl Fn(T, T) -> T + Sync + Copy,
) -> Result<()> {
    // Copying runs is several times quicker, so a thread needs more of it.
    let piece = if places.line().is_long_run() { SHARED_BYTES / size_of::<T>() } else { TASK / 2 };
    parallel::for_each_piece(context, out, parallel::evened(piece, out.len()), |first, out| {
        for (number, plane) in places.planes(first..first + out.len()) {
            read_plane(plane, elements, &mut out[number - first..][..plane.size()], combine);
        }
    })
}

/// On their own, these loops have registers enough.
#[inline(never)]
fn read_plane<T: Pod>(plane: Plane, elements: &Readable<T>, mut out: &mut [T], combine: impl Fn(T, T) -> T) {
    let Axis { len, stride, indices } = plane.line;
    match len {
        2 => return read_short_lines::<T, 2>(plane, elements, out, combine),
        3 => return read_short_lines::<T, 3>(plane, elements, out, combine),
        4 => return read_short_lines::<T, 4>(plane, elements, out, combine),
        _ => {}
    }
    let elements = elements.positions();
    let read = |out: &mut T, position: isize| *out = combine(*out, elements[position as usize]);
    for start in plane.starts() {
        let out = out.split_off_mut(..len).unwrap_or_default();
        match indices {
            // With fewer instructions for each element, more of them wait for memory at once.
            Some(indices) if stride == 1 => unrolled(out, indices, |out, &index| read(out, start + index as isize)),
            Some(indices) => unrolled(out, indices, |out, &index| read(out, start + index as isize * stride)),
            None if plane.line.is_long_run() => {
                let run = &elements[start as usize..start as usize + len];
                out.iter_mut().zip(run).for_each(|(out, &element)| *out = combine(*out, element));
            }
            None => {
                let mut position = start;
                unrolled(out, &[(); usize::MAX][..len], |out, ()| {
                    read(out, position);
                    position = position.wrapping_add(stride);
                });
            }
        }
    }
}

/// For lines as short as points and pixels are. With their length known, each is a move or two.
#[inline(always)]
fn read_short_lines<T: Pod, const LEN: usize>(
    plane: Plane,
    elements: &Readable<T>,
    out: &mut [T],
    combine: impl Fn(T, T) -> T,
) {
    let elements = elements.positions();
    let lines = out.as_chunks_mut::<LEN>().0.iter_mut().zip(plane.starts());
    if plane.line.stride == 1 && plane.line.indices.is_none() {
        for (out, start) in lines {
            let run = &elements[start as usize..start as usize + LEN];
            *out = std::array::from_fn(|at| combine(out[at], run[at]));
        }
        return;
    }
    let offsets: [isize; LEN] = std::array::from_fn(|at| plane.line.offset(at));
    for (out, start) in lines {
        for (out, offset) in out.iter_mut().zip(offsets) {
            *out = combine(*out, elements[(start + offset) as usize]);
        }
    }
}

/// Calls `visit` with each pair of two slices of one length. The compiler does not unroll a loop that checks bounds.
#[inline(always)]
fn unrolled<T, U>(out: &mut [T], others: &[U], mut visit: impl FnMut(&mut T, &U)) {
    let (fours, rest) = out.as_chunks_mut::<4>();
    let (other_fours, other_rest) = others.as_chunks::<4>();
    for ([a, b, c, d], [first, second, third, fourth]) in fours.iter_mut().zip(other_fours) {
        visit(a, first);
        visit(b, second);
        visit(c, third);
        visit(d, fourth);
    }
    rest.iter_mut().zip(other_rest).for_each(|(out, other)| visit(out, other));
}

/// The position in its buffer of each selected element.
pub fn selected_positions(context: &Rc<Context>, selection: &Selection) -> Result<Array> {
    Array::build(context, &selection.shape(), |out: &mut [i64]| {
        with_places(context, selection, Gathered::InCOrder, None, &mut |places| {
            places.for_each(context, |number, position| out[number] = position as i64)
        })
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
