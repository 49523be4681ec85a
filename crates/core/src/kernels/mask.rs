//! Counts, finds, reads and writes the elements that a mask marks. Any byte but 0 is true.

use std::ops::Range;

use smallvec::SmallVec;

use super::elementwise::contiguous;
use super::gather::with_size;
use super::parallel::{self, TASK};
use super::simd::vectorized;
use crate::array::{Array, Context, DType, Layout};
use crate::budget::Result;

/// A search looks at this many flags before it sees whether it can stop.
const STRETCH: usize = 1024;
/// The flags that fit in one word, as bits.
const GROUP: usize = u64::BITS as usize;
/// A group with no more false flags than this is taken in runs.
const FEW_GAPS: u32 = 4;

#[inline]
pub fn any(flags: &[u8]) -> bool {
    vectorized!(flags.chunks(STRETCH).any(|flags| flags.iter().fold(0, |any, flag| any | flag) != 0))
}

#[inline]
pub fn all(flags: &[u8]) -> bool {
    vectorized!(flags.chunks(STRETCH).all(|flags| flags.iter().fold(1, |least, &flag| flag.min(least)) != 0))
}

/// For at most [`TASK`] flags, whose count fits in 16 bits. Narrow sums put more lanes in a register.
pub(super) fn count_piece(flags: &[u8]) -> usize {
    vectorized!(flags.iter().map(|&flag| u16::from(flag.min(1))).fold(0, u16::wrapping_add)).into()
}

pub fn count(context: &Context, flags: &[u8]) -> Result<usize> {
    flags.chunks(TASK).try_fold(0, |count, piece| context.budget.poll().map(|()| count + count_piece(piece)))
}

/// Calls `visit` with stretches that cover the true flags, in order. Where runs are short, each stretch is one flag,
/// and it branches on the data about once in 64 flags.
#[inline(always)]
pub(super) fn for_each_stretch(flags: &[u8], mut visit: impl FnMut(Range<usize>)) {
    let mut first = 0;
    while first < flags.len() {
        let rest = &flags[first..];
        let (mut bits, len) = match rest.first_chunk::<GROUP>() {
            Some(group) if *group == [0; GROUP] => (0, GROUP),
            Some(group) => (group_as_bits(group), GROUP),
            None => (group_as_bits(rest), rest.len()),
        };
        if len >= GROUP / 4 && bits.count_ones() + FEW_GAPS >= len as u32 {
            while bits != 0 {
                let start = first + bits.trailing_zeros() as usize;
                // Adding the lowest bit that is set carries through its run, to the bit just past it.
                let carried = bits.wrapping_add(bits & bits.wrapping_neg());
                visit(start..first + carried.trailing_zeros() as usize);
                bits &= carried;
            }
        }
        while bits != 0 {
            let at = first + bits.trailing_zeros() as usize;
            visit(at..at + 1);
            // Clears the lowest bit that is set.
            bits &= bits - 1;
        }
        first += len;
    }
}

/// [`as_bits`] for up to a group of flags.
#[inline(always)]
fn group_as_bits(flags: &[u8]) -> u64 {
    let (eights, rest) = flags.as_chunks();
    let last = rest.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag != 0));
    eights.iter().rev().fold(last, |bits, eight| bits << 8 | as_bits(*eight))
}

/// One bit for each flag, the first lowest.
#[inline(always)]
fn as_bits(flags: [u8; 8]) -> u64 {
    const LOW: u64 = u64::from_ne_bytes([0x7f; 8]);
    /// Every seventh bit. Its term `2^(49 - 7k)` moves the high bit of byte `k` to bit `56 + k`, and no two collide.
    const COLLECTOR: u64 = 0x0002_0408_1020_4081;
    let bytes = u64::from_le_bytes(flags);
    // Adding 0x7f carries into a byte's high bit just if one of its low bits is set, and never into the next byte.
    let high_bits = (((bytes & LOW) + LOW) | bytes) & !LOW;
    high_bits.wrapping_mul(COLLECTOR) >> 56
}

/// A new vector with an element for each true flag. `write` makes those of a stretch, from its first flag's index.
fn collect<T: bytemuck::Pod + Send>(
    mask: &Array,
    dtype: DType,
    write: impl Fn(&mut [T], usize) + Sync + Copy,
) -> Result<Array> {
    let context = mask.context();
    let flags = &*mask.slice::<u8>()?;
    let fill = |first: usize, flags: &[u8], out: &mut [T]| {
        if out.is_empty() {
            return;
        }
        vectorized!({
            let out = &mut *out;
            let mut next = 0;
            for_each_stretch(
                flags,
                #[inline(always)]
                move |stretch| {
                    let len = stretch.end - stretch.start;
                    write(&mut out[next..][..len], first + stretch.start);
                    next += len;
                },
            )
        });
    };
    if flags.len() <= TASK {
        let result = Array::dirty(context, dtype, &[count_piece(flags)])?;
        fill(0, flags, &mut result.slice_mut()?);
        return Ok(result);
    }
    let counts: Vec<usize> = flags.chunks(TASK).map(count_piece).collect();
    let result = Array::dirty(context, dtype, &[counts.iter().sum()])?;
    let mut out = result.slice_mut()?;
    let pieces = parallel::cut(&mut out, counts).into_iter().zip(flags.chunks(TASK));
    let fill_piece = |(): &mut (), (number, (out, flags)): (usize, (&mut [T], &[u8]))| {
        fill(number * TASK, flags, out);
        Ok(())
    };
    parallel::for_each(context, pieces.enumerate(), || (), fill_piece)?;
    drop(out);
    Ok(result)
}

/// The marked elements. Both arrays are packed, and have one shape.
pub fn compress(array: &Array, mask: &Array) -> Result<Array> {
    with_size!(array.dtype().size(), T => {
        let elements = &*array.slice::<T>()?;
        collect(mask, array.dtype(), #[inline(always)] move |out: &mut [T], first| out.copy_from_slice(&elements[first..][..out.len()]))
    })
}

/// The reverse of [`compress`]. It stores, and says so, if there is one value or a vector of one for each true flag.
pub fn place(target: &Array, mask: &Array, values: &Array) -> Result<bool> {
    let context = target.context();
    let flags = &*mask.slice::<u8>()?;
    let is_repeated = values.size() == 1;
    // Where each piece's values begin.
    let mut starts = SmallVec::<[usize; 4]>::new();
    let mut count = 0;
    for piece in flags.chunks(TASK).filter(|_| !is_repeated) {
        starts.push(count);
        count += count_piece(piece);
    }
    if values.ndim() > 1 || !(is_repeated || values.size() == count) {
        return Ok(false);
    }
    if values.size() == 0 {
        return Ok(true);
    }
    let values = contiguous(values, target.dtype())?;
    with_size!(target.dtype().size(), T => {
        let values = &*values.slice::<T>()?;
        parallel::for_each_piece(context, &mut target.slice_mut::<T>()?, TASK, |first, out| {
            let flags = &flags[first..][..out.len()];
            if let [value] = *values {
                return vectorized!(for (out, &flag) in out.iter_mut().zip(flags) {
                    *out = std::hint::select_unpredictable(flag != 0, value, *out);
                });
            }
            vectorized!({
                let out = &mut *out;
                let mut next = starts[first / TASK];
                for_each_stretch(flags, #[inline(always)] move |stretch| {
                    let len = stretch.end - stretch.start;
                    out[stretch.start..][..len].copy_from_slice(&values[next..][..len]);
                    next += len;
                })
            });
        })?;
    });
    Ok(true)
}

/// The flat indices, in C order, of the elements that are true.
pub fn flat_nonzero(array: &Array) -> Result<Array> {
    collect(
        &contiguous(array, DType::Bool)?,
        DType::I64,
        #[inline(always)]
        |out: &mut [i64], first| {
            out.iter_mut().enumerate().for_each(|(at, out)| *out = (first + at) as i64);
        },
    )
}

/// Where the marked elements of a layout are in its buffer. It has the mask's shape, and at least one axis.
pub fn positions(layout: &Layout, mask: &Array) -> Result<Array> {
    let positions = flat_nonzero(mask)?;
    let (len, stride) = layout.axes().last().unwrap_or((1, 0));
    parallel::for_each_piece(mask.context(), &mut positions.slice_mut::<u64>()?, TASK, |_, piece| {
        // The flat indices rise, so a row's start is sought only once.
        let mut row = 0..0;
        let mut start = 0;
        for slot in piece {
            let flat = *slot as usize;
            if flat >= row.end {
                row.start = flat - flat % len;
                row.end = row.start + len;
                start = layout.position(row.start);
            }
            *slot = start.wrapping_add_signed((flat - row.start) as isize * stride) as u64;
        }
    })?;
    Ok(positions)
}

/// For each axis, the indices of the elements that are true.
pub fn nonzero(array: &Array) -> Result<Vec<Array>> {
    if array.ndim() == 0 {
        return Ok(Vec::new());
    }
    let flat = flat_nonzero(array)?;
    let mut indices = Vec::new();
    // Each axis but the first is divided out of the flat indices, which rise, so a row's start is rarely sought.
    for &size in array.shape()[1..].iter().rev() {
        indices.push(Array::build(array.context(), flat.shape(), |out: &mut [i64]| {
            let size = size as i64;
            let mut row = 0;
            let mut start = 0;
            for (out, flat) in out.iter_mut().zip(&mut *flat.slice_mut::<i64>()?) {
                if *flat - start >= size {
                    row = *flat / size;
                    start = row * size;
                }
                *out = *flat - start;
                *flat = row;
            }
            Ok(())
        })?);
    }
    Ok([flat].into_iter().chain(indices.into_iter().rev()).collect())
}
