//! What it costs a host to make an engine and to cross into it: `cargo bench --bench embedding`.

use std::hint::black_box;
use std::time::Instant;

use arrlang::ndarray::Array1;
use arrlang::{Engine, Result};

/// The mean time of `work` in the quickest of 30 batches.
fn report(name: &str, batch: u32, mut work: impl FnMut() -> Result<f64>) -> Result<()> {
    let mut best = f64::INFINITY;
    for _ in 0..30 {
        let start = Instant::now();
        (0..batch).try_for_each(|_| black_box(work()).map(drop))?;
        best = best.min(start.elapsed().as_secs_f64() / f64::from(batch));
    }
    println!("{name:<44}{:>8.0} ns", best * 1e9);
    Ok(())
}

fn main() -> Result<()> {
    report("a new engine and eval(\"1 + 1\")", 1000, || Engine::new().eval("1 + 1"))?;
    let mut engine = Engine::new();
    let samples = Array1::<f64>::ones(1_000_000);
    engine.register_fn("half", |x: f64| x / 2.0);
    engine.eval::<()>("def line(x): return 2 * x + 1\ndef first(x): return x[0]\ndef back(x): return half(x)")?;
    report("call of a one-line function", 20_000, || engine.call("line", (1.5,)))?;
    report("call that lends a million elements", 20_000, || engine.call("first", (samples.view(),)))?;
    report("call that calls a host function", 20_000, || engine.call("back", (1.5,)))
}
