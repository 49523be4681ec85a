//! The loops that look at the characters of arrays of text. Equality needs none, since equal texts have one id.

use super::elementwise::contiguous;
use super::parallel::{TASK, for_each_piece};
use super::sort::{self, Extent};
use crate::array::{Array, DType, TextId, Texts};
use crate::budget::Result;

/// The different elements of an array, as a vector, and each element's place in that, as `uint32`.
pub struct Factors {
    pub distinct: Array,
    pub codes: Array,
}

/// The different elements come in the order in which the array first has them.
pub fn factors(array: &Array) -> Result<Factors> {
    let packed = contiguous(array, array.dtype())?;
    let codes = Array::dirty(array.context(), DType::U32, array.shape())?;
    let ids = packed.distinct_texts(&mut codes.slice_mut()?)?;
    let distinct = Array::dirty(array.context(), array.dtype(), &[ids.len()])?;
    distinct.slice_mut()?.copy_from_slice(&ids);
    Ok(Factors { distinct, codes })
}

/// As [`factors`], where the different elements rise, so that the codes are in the order of the texts.
pub fn ranks(array: &Array) -> Result<Factors> {
    let Factors { distinct, codes } = factors(array)?;
    let context = array.context();
    let mut ids = distinct.slice_mut::<TextId>()?;
    let order = rising_order(&ids, &distinct)?;
    let mut rank_of = context.budget.try_vec(order.len())?;
    rank_of.resize(order.len(), 0u32);
    order.iter().zip(0..).for_each(|(&code, rank)| rank_of[code as usize] = rank);
    for_each_piece(context, &mut codes.slice_mut::<u32>()?, TASK, |_, codes| {
        codes.iter_mut().for_each(|code| *code = rank_of[*code as usize]);
    })?;
    let mut sorted = rank_of;
    sorted.iter_mut().zip(order).for_each(|(id, code)| *id = ids[code as usize]);
    ids.copy_from_slice(&sorted);
    drop(ids);
    Ok(Factors { distinct, codes })
}

/// Eight bytes of a text, as a number that rises with them. UTF-8 keeps the order of code points.
#[inline]
fn key(text: &str, skipped: usize) -> u64 {
    let rest = text.as_bytes().get(skipped..).unwrap_or_default();
    let mut bytes = [0; 8];
    let count = rest.len().min(bytes.len());
    bytes[..count].copy_from_slice(&rest[..count]);
    u64::from_be_bytes(bytes)
}

/// The places in `ids`, which differ, from the lowest text to the highest. Eight bytes at a time are sorted as numbers,
/// and only the runs that tie go on to the next eight.
fn rising_order(ids: &[TextId], owner: &Array) -> Result<Vec<u32>> {
    /// A shorter run is quicker to sort by its whole texts.
    const LONG_RUN: usize = 256;
    let context = owner.context();
    let texts = &*context.texts();
    let text = |code: u32| texts.get(ids[code as usize]);
    let mut order = context.budget.try_vec(ids.len())?;
    order.extend(0..ids.len() as u32);
    let mut runs = vec![(0..ids.len(), 0)];
    while let Some((run, skipped)) = runs.pop() {
        context.budget.step()?;
        let (start, codes) = (run.start, &mut order[run]);
        if codes.len() < LONG_RUN || codes.iter().all(|&code| text(code).len() <= skipped) {
            codes.sort_unstable_by_key(|&code| text(code));
            continue;
        }
        let keys = Array::build(context, &[codes.len()], |keys: &mut [u64]| {
            for_each_piece(context, keys, TASK / 4, |first, keys| {
                keys.iter_mut().zip(&codes[first..]).for_each(|(out, &code)| *out = key(text(code), skipped));
            })
        })?;
        let positions = sort::positions(&keys, Extent::Whole)?;
        let (keys, positions) = (keys.slice::<u64>()?, &mut *positions.slice_mut::<u64>()?);
        let mut end = start;
        for tied in positions.chunk_by(|&a, &b| keys[a as usize] == keys[b as usize]) {
            end += tied.len();
            if tied.len() > 1 {
                context.budget.reserve(&mut runs, 1)?;
                runs.push((end - tied.len()..end, skipped + size_of::<u64>()));
            }
        }
        positions.iter_mut().for_each(|position| *position = codes[*position as usize].into());
        codes.iter_mut().zip(positions).for_each(|(code, moved)| *code = *moved as u32);
    }
    Ok(order)
}

/// The elements of an array as they are seen in `shape`, in C order. One that has a single element keeps just that.
fn spread(array: &Array, shape: &[usize]) -> Result<Array> {
    if array.size() == 1 {
        contiguous(array, array.dtype())
    } else {
        contiguous(&array.broadcast_to(shape)?, array.dtype())
    }
}

/// The text at a place of what [`spread`] gave.
#[inline(always)]
fn text_at<'a>(texts: &'a Texts, ids: &[TextId], place: usize) -> &'a str {
    texts.get(ids[place.min(ids.len() - 1)])
}

/// For each pair, -1, 0 or 1 as the first is below, equal to or above the second. Both broadcast to `shape`.
pub fn compare([a, b]: [&Array; 2], shape: &[usize]) -> Result<Array> {
    let context = a.context();
    let (a, b) = (spread(a, shape)?, spread(b, shape)?);
    let (a, b) = (&*a.slice::<TextId>()?, &*b.slice::<TextId>()?);
    Array::build(context, shape, |out: &mut [i8]| {
        let texts = &*context.texts();
        for_each_piece(context, out, TASK / 4, |first, out| {
            for (out, place) in out.iter_mut().zip(first..) {
                // Most texts differ early, so this beats a call of `memcmp`.
                *out = text_at(texts, a, place).bytes().cmp(text_at(texts, b, place).bytes()) as i8;
            }
        })
    })
}

/// Each pair joined. Both broadcast to `shape`.
pub fn join([a, b]: [&Array; 2], dtype: DType, shape: &[usize]) -> Result<Array> {
    let context = a.context();
    let (a, b) = (spread(a, shape)?, spread(b, shape)?);
    let (a, b) = (&*a.slice::<TextId>()?, &*b.slice::<TextId>()?);
    let mut joined = String::new();
    Array::of_texts(context, dtype, shape, |out| {
        (0..shape.iter().product()).try_for_each(|place| {
            joined.clear();
            for ids in [a, b] {
                let texts = context.texts();
                let part = text_at(&texts, ids, place);
                context.budget.reserve_text(&mut joined, part.len())?;
                joined.push_str(part);
            }
            out.push(&joined)
        })
    })
}

/// As [`sort::search`].
pub fn search(sorted: &Array, values: &Array, after_ties: bool) -> Result<Array> {
    let context = sorted.context();
    let (sorted, wanted) = (contiguous(sorted, sorted.dtype())?, contiguous(values, values.dtype())?);
    let (sorted, wanted) = (&*sorted.slice::<TextId>()?, &*wanted.slice::<TextId>()?);
    Array::build(context, values.shape(), |out: &mut [i64]| {
        let texts = &*context.texts();
        for_each_piece(context, out, TASK / 32, |first, out| {
            for (out, &value) in out.iter_mut().zip(&wanted[first..]) {
                let comes_before =
                    |&id: &TextId| if id == value { after_ties } else { texts.get(id) < texts.get(value) };
                *out = sorted.partition_point(comes_before) as i64;
            }
        })
    })
}
