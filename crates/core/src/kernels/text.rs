//! The loops that look at the characters of arrays of text. Equality needs none, since equal texts have one id.

use std::array;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::elementwise::contiguous;
use super::parallel::{TASK, for_each_piece};
use super::sort;
use crate::array::{Array, Context, DType, TextId};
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
    let order = rising_order(context, &ids)?;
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

/// How many words of a text are compared as numbers, before its characters are.
const MOST_WORDS: usize = 4;

/// Eight bytes of a text, as a number that rises with them. UTF-8 keeps the order of code points.
#[inline]
fn word_at(text: &[u8], start: usize) -> u64 {
    let rest = text.get(start..).unwrap_or_default();
    let short = || (0..).zip(rest).fold(0, |word, (at, &byte)| word | u64::from(byte) << (56 - 8 * at));
    rest.first_chunk().map_or_else(short, |&bytes| u64::from_be_bytes(bytes))
}

/// The places in `ids`, which differ, from the lowest text to the highest. A few words after the beginning that all
/// share are sorted as numbers, and only the texts that still tie are compared.
fn rising_order(context: &Rc<Context>, ids: &[TextId]) -> Result<Vec<u32>> {
    /// Fewer texts are quicker to compare.
    const MANY: usize = 256;
    let texts = &*context.texts();
    let text = |code: u32| texts.bytes(ids[code as usize]);
    let mut order = context.budget.try_vec(ids.len())?;
    order.extend(0..ids.len() as u32);
    if ids.len() < MANY {
        order.sort_unstable_by_key(|&code| text(code));
        return Ok(order);
    }
    let (shared, longest) = ids.iter().map(|&id| texts.bytes(id)).fold((text(0), 0), |(shared, longest), own| {
        (&shared[..shared.iter().zip(own).take_while(|(a, b)| a == b).count()], own.len().max(longest))
    });
    let count = (longest - shared.len()).div_ceil(size_of::<u64>()).clamp(1, MOST_WORDS);
    let words = Array::build(context, &[ids.len(), count], |words: &mut [u64]| {
        for_each_piece(context, words, count * TASK / 8, |first, words| {
            for (words, &id) in words.chunks_exact_mut(count).zip(&ids[first / count..]) {
                let starts = (shared.len()..).step_by(size_of::<u64>());
                words.iter_mut().zip(starts).for_each(|(word, start)| *word = word_at(texts.bytes(id), start));
            }
        })
    })?;
    let keys = (0..count).map(|column| words.select(1, column)).collect::<Result<Vec<_>>>()?;
    let positions = sort::lexical::positions(&keys[0], &keys[1..])?;
    order.iter_mut().zip(&*positions.slice::<u64>()?).for_each(|(code, &position)| *code = position as u32);
    if longest > shared.len() + count * size_of::<u64>() {
        let words = words.slice::<u64>()?;
        let words_of = |code: u32| &words[code as usize * count..][..count];
        for tied in order.chunk_by_mut(|&a, &b| words_of(a) == words_of(b)) {
            context.budget.step()?;
            tied.sort_unstable_by_key(|&code| text(code));
        }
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

/// The element at a place of what [`spread`] gave.
#[inline(always)]
fn id_at(ids: &[TextId], place: usize) -> TextId {
    ids[place.min(ids.len() - 1)]
}

/// For each id, the word of its text at `start`.
fn words_by_id(context: &Rc<Context>, start: usize) -> Result<Array> {
    let count = context.texts().id_count();
    Array::build(context, &[count], |words: &mut [u64]| {
        let texts = &*context.texts();
        for_each_piece(context, words, TASK / 2, |first, words| {
            words.iter_mut().zip(first as TextId..).for_each(|(word, id)| *word = word_at(texts.bytes(id), start));
        })
    })
}

/// Sets each 0 in `order` to how the words of that pair compare, and gives the number of different texts that still tie.
fn order_by_word(context: &Rc<Context>, [a, b]: [&[TextId]; 2], start: usize, order: &mut [i8]) -> Result<usize> {
    const BATCH: usize = 256;
    let words = words_by_id(context, start)?;
    let words = &*words.slice::<u64>()?;
    let ties = AtomicUsize::new(0);
    for_each_piece(context, order, TASK / 4, |first, order| {
        let mut tied = 0;
        for (order, first) in order.chunks_mut(BATCH).zip((first..).step_by(BATCH)) {
            // In a loop this short, many loads wait for memory together.
            let fetch =
                |ids| array::from_fn::<_, BATCH, _>(|at| words.get(id_at(ids, first + at) as usize).map_or(0, |&w| w));
            let (of_a, of_b) = (fetch(a), fetch(b));
            for (at, (order, (of_a, of_b))) in order.iter_mut().zip(of_a.iter().zip(&of_b)).enumerate() {
                *order = if *order == 0 { of_a.cmp(of_b) as i8 } else { *order };
                tied += usize::from((*order == 0) & (id_at(a, first + at) != id_at(b, first + at)));
            }
        }
        ties.fetch_add(tied, Ordering::Relaxed);
    })?;
    Ok(ties.into_inner())
}

/// For each pair, -1, 0 or 1 as the first is below, equal to or above the second. Both broadcast to `shape`.
pub fn compare([a, b]: [&Array; 2], shape: &[usize]) -> Result<Array> {
    let context = a.context();
    let (a, b) = (spread(a, shape)?, spread(b, shape)?);
    let (a, b) = (&*a.slice::<TextId>()?, &*b.slice::<TextId>()?);
    Array::build(context, shape, |order: &mut [i8]| {
        order.fill(0);
        // A text lies anywhere, behind two waits for memory. While many pairs tie, a table of one word of each is cheaper.
        let mut ties = order.len();
        for start in (0..MOST_WORDS).map(|word| word * size_of::<u64>()) {
            if 4 * ties > context.texts().id_count().max(order.len()) {
                ties = order_by_word(context, [a, b], start, order)?;
            }
        }
        let texts = &*context.texts();
        for_each_piece(context, order, TASK / 4, |first, order| {
            for (order, place) in order.iter_mut().zip(first..).filter(|(order, _)| **order == 0) {
                let (a, b) = (id_at(a, place), id_at(b, place));
                *order = if a == b { 0 } else { texts.bytes(a).cmp(texts.bytes(b)) as i8 };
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
                let part = texts.get(id_at(ids, place));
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
                    |&id: &TextId| if id == value { after_ties } else { texts.bytes(id) < texts.bytes(value) };
                *out = sorted.partition_point(comes_before) as i64;
            }
        })
    })
}
