//! Marsaglia and Tsang's ziggurat method, for the normal and the exponential distribution.
//!
//! A falling density is covered by 256 layers of equal area. Layer 0 is the base with the tail, and
//! layers 1 to 255 run from the top down. Most points of a layer lie under the curve for certain.

use std::iter::successors;
use std::sync::LazyLock;

use super::Stream;
use super::precise::Precise;

const LAYERS: usize = 256;

/// Where the tails must start for the layers to end exactly at the peak.
const NORMAL_TAIL: f64 = 3.654_152_885_361_009;
const EXPONENTIAL_TAIL: Precise = Precise(7.69711747013105, -3.6248703662397484e-16);

/// The area of the base layer with its tail, with the rounding that NumPy's stream has.
const NORMAL_AREA: f64 = 0.004_928_673_233_974_652;

/// NumPy's width for this normal layer is 2 ULP below what the recurrence gives, and the layers above
/// follow from it. Without that, one draw in seven would differ in its last digits.
const NARROWER_LAYER: usize = 37;

struct Ziggurat {
    /// A layer's width for each unit of a random integer.
    steps: [f64; LAYERS],
    /// The integers below this give a point that is certainly under the curve.
    certain: [u64; LAYERS],
    /// The density at a layer's right edge.
    heights: [f64; LAYERS],
}

impl Ziggurat {
    /// For random integers of `bits` bits. `edges` has the width and the height of each layer from 255 up.
    fn new(bits: u32, base_width: f64, edges: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut widths = [base_width; LAYERS];
        let mut heights = [1.0; LAYERS];
        for (layer, (width, height)) in (1..LAYERS).rev().zip(edges) {
            widths[layer] = width;
            heights[layer] = height;
        }
        let count = (1u64 << bits) as f64;
        let width_above = |layer: usize| if layer == 1 { 0.0 } else { widths[(layer + LAYERS - 1) % LAYERS] };
        Self {
            steps: widths.map(|width| width / count),
            certain: std::array::from_fn(|layer| (width_above(layer) / widths[layer] * count) as u64),
            heights,
        }
    }

    fn normal(bits: u32) -> Self {
        let widths = successors(Some((LAYERS - 1, NORMAL_TAIL)), |&(layer, width)| {
            let above = (-2.0 * (NORMAL_AREA / width + bell(width)).ln()).sqrt();
            Some((layer - 1, if layer - 1 == NARROWER_LAYER { above.next_down().next_down() } else { above }))
        });
        let edges = widths.take(LAYERS - 1).map(|(_, width)| (width, bell(width)));
        Self::new(bits, NORMAL_AREA / bell(NORMAL_TAIL), edges)
    }

    /// NumPy's stream has these layers correctly rounded, and the normal ones as plain floats give them.
    fn exponential(bits: u32) -> Self {
        let one = Precise::from(1.0);
        let tail = EXPONENTIAL_TAIL;
        let area = (tail + one) / tail.exp();
        let edges = successors(Some((tail, one / tail.exp())), |&(width, height)| {
            let above = height + area / width;
            Some((width - above.ln_over(height), above))
        });
        Self::new(bits, (tail + one).0, edges.map(|(width, height)| (width.0, height.0)))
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
static EXPONENTIAL: LazyLock<Ziggurat> = LazyLock::new(|| Ziggurat::exponential(53));
static EXPONENTIAL_F32: LazyLock<Ziggurat> = LazyLock::new(|| Ziggurat::exponential(23));

/// Settles a point that is not certain: keeps it, drops it, or replaces it by one from the tail.
#[cold]
fn doubtful_normal(table: &Ziggurat, layer: usize, integer: u64, x: f64, mut unit: impl FnMut() -> f64) -> Option<f64> {
    if layer > 0 {
        return table.is_under(layer, unit(), bell(x)).then_some(x);
    }
    loop {
        let beyond = -NORMAL_TAIL.recip() * (-unit()).ln_1p();
        let height = -(-unit()).ln_1p();
        if height + height > beyond * beyond {
            // NumPy takes the tail's sign from this bit of the integer, and not from the draw's own sign.
            let is_positive = integer & 0x100 == 0;
            return Some(if is_positive { NORMAL_TAIL + beyond } else { -NORMAL_TAIL - beyond });
        }
    }
}

#[inline(always)]
pub fn normal(stream: &mut Stream) -> f64 {
    let table = &*NORMAL;
    loop {
        let word = stream.next_u64();
        let layer = word as usize % LAYERS;
        let integer = (word >> 9) & ((1 << 52) - 1);
        let size = integer as i64 as f64 * table.steps[layer];
        // Bit 8 is the sign. A branch on it would be mispredicted half of the time.
        let x = f64::from_bits(size.to_bits() | ((word >> 8) << 63));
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
        let layer = word as usize % LAYERS;
        let integer = word >> 9;
        let size = integer as f32 * table.steps[layer] as f32;
        let x = f32::from_bits(size.to_bits() | ((word >> 8) << 31));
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
        // The layer and the integer need 8 and 53 bits.
        let word = stream.next_u64() >> 3;
        let layer = word as usize % LAYERS;
        let integer = word >> 8;
        let x = integer as i64 as f64 * table.steps[layer];
        if integer < table.certain[layer] {
            return x;
        }
        if let Some(x) = doubtful_exponential(table, layer, x, stream.unit()) {
            return x;
        }
    }
}

#[inline(always)]
pub fn exponential_f32(stream: &mut Stream) -> f32 {
    let table = &*EXPONENTIAL_F32;
    loop {
        let word = stream.next_u32() >> 1;
        let layer = word as usize % LAYERS;
        let integer = word >> 8;
        let x = integer as f32 * table.steps[layer] as f32;
        if u64::from(integer) < table.certain[layer] {
            return x;
        }
        if let Some(x) = doubtful_exponential(table, layer, x.into(), stream.unit_f32().into()) {
            return x as f32;
        }
    }
}

/// As [`doubtful_normal`], given one more uniform number.
#[cold]
fn doubtful_exponential(table: &Ziggurat, layer: usize, x: f64, unit: f64) -> Option<f64> {
    if layer == 0 {
        return Some(EXPONENTIAL_TAIL.0 - (-unit).ln_1p());
    }
    table.is_under(layer, unit, (-x).exp()).then_some(x)
}
