//! What it costs a host to make an engine and to cross into it: `cargo bench --bench embedding`.
//!
//! A word after `--` picks the lines that have it.

#[path = "../tests/allocations/counter.rs"]
mod counter;

use std::hint::black_box;
use std::time::Instant;

use arrlang::ndarray::Array1;
use arrlang::{Context, Engine, Handle, Object, Result, Script, Serde};
use serde_json::{Value, json};

const BATCHES: usize = 30;

fn is_wanted(name: &str) -> bool {
    std::env::args().skip(1).filter(|word| !word.starts_with("--")).all(|word| name.contains(&word))
}

/// The mean seconds of `work` in one batch.
fn time<T>(batch: u32, work: &mut impl FnMut() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    (0..batch).try_for_each(|_| black_box(work()).map(drop))?;
    Ok(start.elapsed().as_secs_f64() / f64::from(batch))
}

/// Prints the mean time of `work` in the quickest batch.
fn report<T>(name: &str, batch: u32, mut work: impl FnMut() -> Result<T>) -> Result<()> {
    if is_wanted(name) {
        let best = (0..BATCHES).try_fold(f64::INFINITY, |best, _| time(batch, &mut work).map(|time| best.min(time)))?;
        println!("{name:<52}{:>10.0} ns", best * 1e9);
    }
    Ok(())
}

/// As [`report`], with the ratio to a peer that takes turns with it.
fn compare<T, U>(
    (name, mut work): (&str, impl FnMut() -> Result<T>),
    (peers_name, mut peer): (&str, impl FnMut() -> Result<U>),
    batch: u32,
) -> Result<()> {
    if is_wanted(name) {
        let (mut own, mut peers) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..BATCHES {
            own = own.min(time(batch, &mut work)?);
            peers = peers.min(time(batch, &mut peer)?);
        }
        println!("{name:<52}{:>10.0} ns  {:.1} times {peers_name} ({:.0} ns)", own * 1e9, own / peers, peers * 1e9);
    }
    Ok(())
}

fn calls() -> Result<()> {
    report("a new engine and eval(\"1 + 1\")", 1000, || Engine::new().eval::<f64>("1 + 1"))?;
    let mut engine = Engine::new();
    let samples = Array1::<f64>::ones(1_000_000);
    engine.register_fn("half", |x: f64| x / 2.0);
    engine.register_fn("apply", |context: Context, f: Handle, x: f64| context.call_handle::<f64>(&f, (x,)));
    engine.define("scale(x, by=0.5)", "", |x: f64, by: f64| x * by)?;
    engine.register_type::<f64>("Gauge").method("scale(self, x)", "", |by: &Object<f64>, x: f64| x * by.0)?;
    engine.set("gauge", Object(0.5))?;
    engine.eval::<()>(
        "def line(x): return 2 * x + 1\ndef first(x): return x[0]\ndef back(x): return half(x)\n\
         def named(x): return scale(x, by=2)\ndef method(x): return gauge.scale(x)\ndef twice(x): return apply(line, x)",
    )?;
    report("call of a one-line function", 20_000, || engine.call::<f64>("line", (1.5,)))?;
    report("call that lends a million elements", 20_000, || engine.call::<f64>("first", (samples.view(),)))?;
    report("call that calls a host function", 20_000, || engine.call::<f64>("back", (1.5,)))?;
    report("call that calls a host function by keyword", 20_000, || engine.call::<f64>("named", (1.5,)))?;
    report("call that calls a host object's method", 20_000, || engine.call::<f64>("method", (1.5,)))?;
    report("call that calls a host function that calls back", 20_000, || engine.call::<f64>("twice", (1.5,)))
}

/// Orders with numbers, text, lists and maps in them, as a service gets.
fn document(bytes: usize) -> Value {
    let order = |n: usize| {
        let prices: Vec<f64> = (0..n % 7).map(|k| (n * 37 + k * 11) as f64 / 4.0).collect();
        let customer = json!({"name": format!("customer {}", n * 7919 % 1000), "is_new": n.is_multiple_of(3)});
        json!({"id": n, "customer": customer, "prices": prices, "tags": ["retail", "web"], "note": null})
    };
    let mut size = 0;
    let fits = |order: &Value| {
        size += order.to_string().len() + 1;
        size <= bytes
    };
    (0..).map(order).take_while(fits).collect()
}

fn data() -> Result<()> {
    let mut engine = Engine::new();
    engine.eval::<()>("def same(x): return x\nsamples = arange(4e6, dtype=float32)")?;
    let request = document(100_000);
    let text = request.to_string();
    let through = || engine.call::<Serde<Value>>("same", (Serde(&request),));
    let parse = || Ok(serde_json::from_str::<Value>(&text));
    compare(("100 KB through Serde, in and out", through), ("serde_json's parse", parse), 20)?;

    let own: Vec<f32> = engine.get("samples")?;
    let widen = || Ok(own.iter().map(|&x| f64::from(x)).collect::<Vec<_>>());
    compare(("4 million float32 out as f64", || engine.get::<Vec<f64>>("samples")), ("a loop in Rust", widen), 2)
}

fn first_median() -> Result<()> {
    let numbers = Array1::from_shape_fn(100, |n| (n * 37 % 101) as f64);
    let script = Script::compile("middle.arr", "def middle(x): return median(x)")?;
    let prepared = || {
        let mut engine = Engine::new();
        engine.run(&script).map(|()| engine)
    };
    let median = |engine: &mut Engine| engine.call::<f64>("middle", (numbers.view(),));
    let mut warm = prepared()?;
    let fresh = ("a new engine and its first median of 100 numbers", || median(&mut prepared()?));
    compare(fresh, ("a warm engine's", || median(&mut warm)), 300)
}

fn audio_block() -> Result<()> {
    const NAME: &str = "call of a formula on 128 lent f32";
    const CALLS: u32 = 20_000;
    let mut engine = Engine::new();
    engine.eval::<()>("def process(x, out, gain): out[:] = tanh(gain * x) * 0.5 + x * 0.25")?;
    let (input, mut output) = ([0.25_f32; 128], [0.0_f32; 128]);
    let mut process = || engine.call::<()>("process", (&input[..], &mut output[..], 3.0));
    report(NAME, CALLS, &mut process)?;
    if is_wanted(NAME) {
        let (outcome, allocations) = counter::allocations_in(|| time(CALLS, &mut process));
        println!("{:<52}{allocations:>10}", format!("  heap allocations in {CALLS} more"));
        outcome?;
    }
    Ok(())
}

fn main() -> Result<()> {
    [calls, data, first_median, audio_block].iter().try_for_each(|group| group())
}
