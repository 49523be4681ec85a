//! Applies a user's formula to the host's own buffers, with no copy.
//!
//!     cargo run --example formula -- "clip(gain() * (left - right), -1, 1)"

use arrlang::Engine;
use arrlang::ndarray::{Array1, Array2};

const RATE: f32 = 48_000.0;

fn main() -> miette::Result<()> {
    let formula = std::env::args().nth(1).unwrap_or_else(|| "tanh(gain() * (left + right) / 2)".to_owned());

    // A second of interleaved stereo. Each channel is a strided view of it.
    let tone = |(frame, channel): (usize, usize)| {
        ([440.0, 554.0][channel] * frame as f32 / RATE * std::f32::consts::TAU).sin()
    };
    let stereo = Array2::from_shape_fn((RATE as usize, 2), tone);
    let mut mono = Array1::<f32>::zeros(stereo.nrows());

    let mut engine = Engine::builder().max_memory(16 << 20).timeout(std::time::Duration::from_secs(1)).build();
    engine.register_fn("gain", || 3.0);
    engine.eval::<()>(&format!("def mix(left, right, out):\n    out[:] = {formula}"))?;
    engine.call::<()>("mix", (stereo.column(0), stereo.column(1), mono.view_mut()))?;

    println!("peak {:.3}", mono.fold(0.0, |peak, sample| sample.abs().max(peak)));
    Ok(())
}
