//! A source of random bits, and the uniform numbers that are made straight from them.

use super::{Pcg, Twister, seed};
use crate::array::Context;
use crate::budget::Result;
use crate::kernels::parallel::{TASK, for_each_piece};

#[derive(Clone)]
enum Bits {
    Pcg(Pcg),
    Twister(Box<Twister>),
}

#[derive(Clone)]
pub struct Stream {
    bits: Bits,
    /// The polar method makes normal numbers in pairs.
    pub(super) spare_normal: Option<f64>,
}

/// Fewer draws than this do not repay skipping ahead.
const WORTH_SKIPPING: usize = 64;

/// The top bits of a word, as many as a float holds, as a fraction.
#[inline(always)]
fn unit_of(word: u64) -> f64 {
    let top = word >> (u64::BITS - f64::MANTISSA_DIGITS);
    // A signed integer becomes a float in one instruction.
    top as i64 as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64
}

impl Stream {
    /// The stream of a `Generator`.
    pub fn pcg(entropy: &[u32]) -> Self {
        let [state, sequence] = seed::expand(entropy);
        Self::resumed_pcg(Pcg::new(state, sequence))
    }

    /// The stream of a `RandomState` that was seeded with one number.
    pub fn twister(seed: u32) -> Self {
        Self::resumed_twister(Twister::new(seed), None)
    }

    /// The stream of a `RandomState` that was seeded with a sequence, which is not empty.
    pub fn keyed_twister(key: &[u32]) -> Self {
        Self::resumed_twister(Twister::keyed(key), None)
    }

    pub fn resumed_twister(twister: Twister, spare_normal: Option<f64>) -> Self {
        Self { bits: Bits::Twister(Box::new(twister)), spare_normal }
    }

    pub fn resumed_pcg(pcg: Pcg) -> Self {
        Self { bits: Bits::Pcg(pcg), spare_normal: None }
    }

    /// The arguments of [`Self::resumed_twister`], if this is a legacy stream.
    pub fn twister_state(&self) -> Option<(&Twister, Option<f64>)> {
        if let Bits::Twister(twister) = &self.bits { Some((twister, self.spare_normal)) } else { None }
    }

    /// `None` for a legacy stream.
    pub fn pcg_state(&self) -> Option<Pcg> {
        if let Bits::Pcg(pcg) = self.bits { Some(pcg) } else { None }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + if self.is_legacy() { size_of::<Twister>() } else { 0 }
    }

    /// Whether this is a `RandomState`'s stream, for which some samplers use older methods.
    #[inline(always)]
    pub fn is_legacy(&self) -> bool {
        matches!(self.bits, Bits::Twister(_))
    }

    #[inline(always)]
    pub(super) fn next_u64(&mut self) -> u64 {
        match &mut self.bits {
            Bits::Pcg(pcg) => pcg.next_u64(),
            Bits::Twister(twister) => (u64::from(twister.next_u32()) << 32) | u64::from(twister.next_u32()),
        }
    }

    #[inline(always)]
    pub fn next_u32(&mut self) -> u32 {
        match &mut self.bits {
            Bits::Pcg(pcg) => pcg.next_u32(),
            Bits::Twister(twister) => twister.next_u32(),
        }
    }

    /// Uniform on [0, 1).
    #[inline(always)]
    pub fn unit(&mut self) -> f64 {
        unit_of(match &mut self.bits {
            Bits::Pcg(pcg) => pcg.next_u64(),
            Bits::Twister(twister) => {
                // The top 27 bits of one word and the top 26 of the next, as in the Twister's reference code.
                let high = u64::from(twister.next_u32() >> 5);
                let low = u64::from(twister.next_u32() >> 6);
                (high << 37) | (low << 11)
            }
        })
    }

    #[inline(always)]
    pub(super) fn unit_f32(&mut self) -> f32 {
        let top = self.next_u32() >> (u32::BITS - f32::MANTISSA_DIGITS);
        top as f32 / (1 << f32::MANTISSA_DIGITS) as f32
    }

    /// Uniform on (0, 1).
    pub(super) fn positive_unit(&mut self) -> f64 {
        loop {
            let u = self.unit();
            if u > 0.0 {
                return u;
            }
        }
    }

    /// Fills `out` with one draw after another.
    #[inline(always)]
    pub(super) fn fill<T>(
        &mut self,
        context: &Context,
        out: &mut [T],
        mut draw: impl FnMut(&mut Self) -> T,
    ) -> Result<()> {
        for piece in out.chunks_mut(TASK) {
            context.budget.poll()?;
            for out in piece {
                *out = draw(self);
            }
        }
        Ok(())
    }

    /// Fills `out` with `low + width * unit()`. PCG can skip ahead, so threads can share the work.
    pub(super) fn fill_uniform(&mut self, context: &Context, out: &mut [f64], low: f64, width: f64) -> Result<()> {
        match &mut self.bits {
            Bits::Pcg(start) if out.len() > WORTH_SKIPPING => {
                for_each_piece(context, out, TASK, |first, out| {
                    let mut pcg = *start;
                    pcg.skip(first);
                    out.fill_with(|| low + width * unit_of(pcg.next_u64()));
                })?;
                start.skip(out.len());
                Ok(())
            }
            _ => self.fill(context, out, |stream| low + width * stream.unit()),
        }
    }
}
