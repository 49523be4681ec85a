//! Uniform integers, permutations and samples without replacement.

use super::Stream;
use crate::array::{Context, DType};
use crate::budget::Result;
use crate::kernels::parallel::TASK;

/// Draws the integers of one call. Dtypes of under 32 bits share a word, whose rest the call drops.
pub struct Integers {
    dtype_bits: u32,
    word: u32,
    bits_left: u32,
}

impl Integers {
    #[inline]
    pub fn new(dtype: DType) -> Self {
        Self { dtype_bits: if dtype == DType::Bool { 1 } else { 8 * dtype.size() as u32 }, word: 0, bits_left: 0 }
    }

    #[inline(always)]
    fn bits(&mut self, stream: &mut Stream, count: u32) -> u64 {
        match count {
            64 => stream.next_u64(),
            32 => stream.next_u32().into(),
            _ => {
                if self.bits_left == 0 {
                    self.word = stream.next_u32();
                    self.bits_left = u32::BITS;
                }
                let bits = self.word & ((1 << count) - 1);
                self.word >>= count;
                self.bits_left -= count;
                bits.into()
            }
        }
    }

    /// From 0 to `most`, by trying numbers of as many bits as it has.
    #[inline(always)]
    fn masked(&mut self, stream: &mut Stream, most: u64, width: u32) -> u64 {
        loop {
            let tried = self.bits(stream, width) & (u64::MAX >> most.leading_zeros());
            if tried <= most {
                return tried;
            }
        }
    }

    /// From 0 to `most`, by Lemire's multiplication, which seldom needs a second try.
    #[inline(always)]
    fn scaled(&mut self, stream: &mut Stream, most: u64, width: u32) -> u64 {
        let all = u64::MAX >> (64 - width);
        if most == all {
            return self.bits(stream, width);
        }
        loop {
            let product = u128::from(self.bits(stream, width)) * u128::from(most + 1);
            let fraction = product as u64 & all;
            // The lowest `2^width % (most + 1)` fractions would bias the result. The first test spares the division.
            if fraction > most || fraction >= (all - most) % (most + 1) {
                return (product >> width) as u64;
            }
        }
    }

    /// From 0 to `most`, which fits in the dtype's bits.
    #[inline(always)]
    pub fn up_to(&mut self, stream: &mut Stream, most: u64) -> u64 {
        match (most, stream.is_legacy()) {
            (0, _) => 0,
            (0x1_0000_0000.., true) => self.masked(stream, most, 64),
            (0x1_0000_0000.., false) => self.scaled(stream, most, 64),
            (_, true) => self.masked(stream, most, self.dtype_bits.min(32)),
            (_, false) if self.dtype_bits >= 32 => self.scaled(stream, most, 32),
            (_, false) => self.scaled(stream, most, self.dtype_bits),
        }
    }

    /// Fills `out` with numbers from `low` to `low + most`, in two's complement.
    pub fn fill(&mut self, stream: &mut Stream, context: &Context, low: u64, most: u64, out: &mut [u64]) -> Result<()> {
        // The usual case gets a loop with no choice in it.
        let scales_whole_words = (1..u32::MAX.into()).contains(&most) && self.dtype_bits >= 32 && !stream.is_legacy();
        if scales_whole_words {
            return stream.fill(context, out, |stream| low.wrapping_add(self.scaled(stream, most, 32)));
        }
        if (8..32).contains(&self.dtype_bits) && most > 0 && !stream.is_legacy() {
            // With so few bits, `scaled` would often have to divide, so its threshold is worked out once.
            let width = self.dtype_bits;
            let all = (1 << width) - 1;
            let biased = (all - most) % (most + 1);
            return stream.fill(context, out, |stream| {
                loop {
                    let product = self.bits(stream, width) * (most + 1);
                    if product & all >= biased {
                        break low.wrapping_add(product >> width);
                    }
                }
            });
        }
        stream.fill(context, out, |stream| low.wrapping_add(self.up_to(stream, most)))
    }
}

fn count_up(items: &mut [u64]) {
    items.iter_mut().zip(0..).for_each(|(item, number)| *item = number);
}

/// Fisher and Yates's shuffle, from the end down to position `first`, which is at least 1.
fn shuffle(context: &Context, items: &mut [u64], first: usize, mut up_to: impl FnMut(u64) -> u64) -> Result<()> {
    for last in (first..items.len()).rev() {
        if last % TASK == 1 {
            context.budget.poll()?;
        }
        items.swap(last, up_to(last as u64) as usize);
    }
    Ok(())
}

/// Fills `out` with its own indices in random order.
pub fn permutation(stream: &mut Stream, context: &Context, out: &mut [u64]) -> Result<()> {
    const BATCH: usize = 64;
    count_up(out);
    let mut last = out.len().saturating_sub(1);
    let mut partners = [0; BATCH];
    while last > 0 {
        context.budget.poll()?;
        // Drawing apart from swapping lets a rejected try cost no branch, and the swaps wait for memory together.
        let count = last.min(BATCH);
        let mut drawn = 0;
        while drawn < count {
            let most = (last - drawn) as u64;
            let word = if most >> 32 == 0 { stream.next_u32().into() } else { stream.next_u64() };
            partners[drawn] = word & (u64::MAX >> most.leading_zeros());
            drawn += usize::from(partners[drawn] <= most);
        }
        partners[..count].iter().enumerate().for_each(|(number, &partner)| out.swap(last - number, partner as usize));
        last -= count;
    }
    Ok(())
}

/// Fills `out` with distinct numbers below `population`. Unless `shuffled`, their order may be biased.
pub fn sample(
    stream: &mut Stream,
    context: &Context,
    population: usize,
    shuffled: bool,
    out: &mut [u64],
) -> Result<()> {
    let mut integers = Integers::new(DType::U64);
    let skipped = population - out.len();
    let mut up_to = |most| integers.up_to(stream, most);
    // NumPy's choice between the methods is part of the stream.
    let large_share = population / if shuffled { 50 } else { 20 };
    if population > 10_000 && out.len() > large_share {
        let mut all = context.budget.try_vec(population)?;
        all.extend(0..population as u64);
        shuffle(context, &mut all, skipped.max(1), up_to)?;
        out.copy_from_slice(&all[skipped..]);
        return Ok(());
    }
    // Floyd's method.
    const BYTES_IN_A_SET: usize = 20;
    let mut taken = foldhash::HashSet::default();
    let room = out.len().saturating_mul(BYTES_IN_A_SET);
    context.budget.admit(room)?;
    taken.try_reserve(out.len()).map_err(|_| crate::budget::out_of_memory(room))?;
    for (out, most) in out.iter_mut().zip(skipped as u64..) {
        context.budget.poll()?;
        let tried = up_to(most);
        *out = if taken.contains(&tried) { most } else { tried };
        taken.insert(*out);
    }
    if shuffled { shuffle(context, out, 1, up_to) } else { Ok(()) }
}
