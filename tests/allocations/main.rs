//! A warm call on a block of samples leaves the heap alone, as an audio loop needs.

mod counter;

use arrlang::{Engine, Result};

#[test]
fn a_warm_formula_on_lent_samples_allocates_nothing() -> Result<()> {
    let bodies = [
        "out[:] = tanh(gain * x) * 0.5 + x * 0.25",
        "multiply(x, gain, out=out); out += state",
        "out[1:] = x[1:] - 0.9 * x[:-1]; out[0] = state[-1]; state[:] = x",
        "out[:] = clip(where(x > 0, x, -x) * gain, -1, 1)",
        "out[...] = x / max(sqrt(mean(x * x)), abs(x).max(), 1e-9)",
        "out[::2] = out[1::2] = half(gain) * (x[::2] + x[1::2])",
        "for i in range(len(x)): out[i] = state[0] = 0.9 * state[0] + x[i]",
    ];
    let (input, mut output) = ([0.25_f32; 128], [0.0_f32; 128]);
    for body in bodies {
        let source = format!("state = zeros(128, float32)\ndef process(x, out, gain):\n    {body}");
        let mut engine = Engine::builder().module("effect", source).jit(false).max_memory(1 << 20).build();
        engine.define("half(x, by=2)", "", |x: f64, by: f64| x / by)?;
        engine.reload("effect")?;
        let mut play = || (0..40).try_for_each(|_| engine.call("effect.process", (&input[..], &mut output[..], 3.0)));
        play()?;
        let (outcome, allocations) = counter::allocations_in(play);
        outcome?;
        assert_eq!(allocations, 0, "{body}");
    }
    Ok(())
}
