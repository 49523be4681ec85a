//! Marsaglia and Tsang's ziggurat method, for the normal and the exponential distribution.
//!
//! A falling density is covered by 256 layers of equal area. Layer 0 is the base with the tail, and
//! layers 1 to 255 run from the top down. Most points of a layer lie under the curve for certain.

use std::f64::consts::{FRAC_PI_2, SQRT_2};
use std::sync::LazyLock;

use super::Stream;

const LAYERS: usize = 256;

/// Where the tails must start for the layers to end exactly at the peak.
const NORMAL_TAIL: f64 = 3.654_152_885_361_009;
const EXPONENTIAL_TAIL: f64 = 7.697_117_470_131_05;

struct Ziggurat {
    /// A layer's width for each unit of a random integer.
    steps: [f64; LAYERS],
    /// The integers below this give a point that is certainly under the curve.
    certain: [u64; LAYERS],
    /// The density at a layer's right edge.
    heights: [f64; LAYERS],
}

impl Ziggurat {
    /// For random integers of `bits` bits, and layers of the given `area`.
    fn new(bits: u32, tail: f64, area: f64, density: fn(f64) -> f64, inverse: fn(f64) -> f64) -> Self {
        let (mut widths, mut heights) = ([tail; LAYERS], [density(tail); LAYERS]);
        for layer in (1..LAYERS - 1).rev() {
            widths[layer] = inverse(area / widths[layer + 1] + heights[layer + 1]);
            heights[layer] = density(widths[layer]);
        }
        (widths[0], heights[0]) = (area / density(tail), 1.0);
        let count = (1u64 << bits) as f64;
        let width_above = |layer: usize| if layer == 1 { 0.0 } else { widths[(layer + LAYERS - 1) % LAYERS] };
        Self {
            steps: widths.map(|width| width / count),
            certain: std::array::from_fn(|layer| (width_above(layer) / widths[layer] * count) as u64),
            heights,
        }
    }

    fn normal(bits: u32) -> Self {
        let area = NORMAL_TAIL * bell(NORMAL_TAIL) + FRAC_PI_2.sqrt() * libm::erfc(NORMAL_TAIL / SQRT_2);
        Self::new(bits, NORMAL_TAIL, area, bell, |height| (-2.0 * height.ln()).sqrt())
    }

    /// Whether the point that is `share` of the way up a layer lies below `density`.
    fn is_under(&self, layer: usize, share: f64, density: f64) -> bool {
        (self.heights[layer - 1] - self.heights[layer]) * share + self.heights[layer] < density
    }
}

fn bell(x: f64) -> f64 {
    (-0.5 * x * x).exp()
}

static NORMAL: LazyLock<Ziggurat> = LazyLock::new(|| Ziggurat::normal(52));
static NORMAL_F32: LazyLock<Ziggurat> = LazyLock::new(|| Ziggurat::normal(23));
static EXPONENTIAL: LazyLock<Ziggurat> = LazyLock::new(|| {
    let area = (EXPONENTIAL_TAIL + 1.0) * (-EXPONENTIAL_TAIL).exp();
    Ziggurat::new(53, EXPONENTIAL_TAIL, area, |x| (-x).exp(), |height| -height.ln())
});

/// Settles a point that is not certain: keeps it, drops it, or replaces it by one from the tail.
#[cold]
fn doubtful_normal(table: &Ziggurat, layer: usize, integer: u64, x: f64, mut unit: impl FnMut() -> f64) -> Option<f64> {
    if layer > 0 {
        return table.is_under(layer, unit(), bell(x)).then_some(x);
    }
    loop {
        let (beyond, height) = (-NORMAL_TAIL.recip() * (-unit()).ln_1p(), -(-unit()).ln_1p());
        if height + height > beyond * beyond {
            return Some(if integer & 0x100 == 0 { NORMAL_TAIL + beyond } else { -NORMAL_TAIL - beyond });
        }
    }
}

#[inline(always)]
pub fn normal(stream: &mut Stream) -> f64 {
    let table = &*NORMAL;
    loop {
        let word = stream.next_u64();
        let (layer, integer) = (word as usize % LAYERS, (word >> 9) & ((1 << 52) - 1));
        // Bit 8 is the sign. A branch on it would be mispredicted half of the time.
        let x = f64::from_bits((integer as i64 as f64 * table.steps[layer]).to_bits() | ((word >> 8) << 63));
        if integer < table.certain[layer] {
            return x;
        }
        if let Some(x) = doubtful_normal(table, layer, integer, x, || stream.unit()) {
            return x;
        }
    }
}

#[inline(always)]
pub fn normal_f32(stream: &mut Stream) -> f32 {
    let table = &*NORMAL_F32;
    loop {
        let word = stream.next_u32();
        let (layer, integer) = (word as usize % LAYERS, word >> 9);
        let x = f32::from_bits((integer as f32 * table.steps[layer] as f32).to_bits() | ((word >> 8) << 31));
        if u64::from(integer) < table.certain[layer] {
            return x;
        }
        if let Some(x) = doubtful_normal(table, layer, integer.into(), x.into(), || stream.unit_f32().into()) {
            return x as f32;
        }
    }
}

#[inline(always)]
pub fn exponential(stream: &mut Stream) -> f64 {
    let table = &*EXPONENTIAL;
    loop {
        let word = stream.next_u64() >> 3;
        let (layer, integer) = (word as usize % LAYERS, word >> 8);
        let x = integer as i64 as f64 * table.steps[layer];
        if integer < table.certain[layer] {
            return x;
        }
        if layer == 0 {
            return EXPONENTIAL_TAIL - (-stream.unit()).ln_1p();
        }
        if table.is_under(layer, stream.unit(), (-x).exp()) {
            return x;
        }
    }
}
