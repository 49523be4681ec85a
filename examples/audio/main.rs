//! An audio loop that runs an effect on each block of samples, and picks up edits to the effect as it plays.
//!
//!     cargo run --release --example audio -- examples/audio/effect.arr 30
//!
//! It plays for that many seconds, to a level meter. Edit the file meanwhile: a version with a mistake is reported, and
//! the last good one goes on.

use std::f32::consts::TAU;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use arrlang::{Engine, Script};

const RATE: usize = 48_000;
const BLOCK: usize = 128;
const BLOCKS_PER_SECOND: usize = RATE / BLOCK;
/// A block's work is bounded by steps and not by the clock, so that a busy machine does not fail it.
const STEPS_PER_BLOCK: u64 = 10_000;

fn main() -> miette::Result<()> {
    let path = env::args().nth(1).unwrap_or_else(|| "examples/audio/effect.arr".to_owned());
    let seconds: usize = env::args().nth(2).and_then(|text| text.parse().ok()).unwrap_or(2);
    let file = path.clone();
    let modified = || fs::metadata(&path).and_then(|about| about.modified()).ok();
    let find = move |name: &str| {
        let source = fs::read_to_string(&file).ok().filter(|_| name == "effect");
        source.map(|source| Script::compile(&file, &source)).transpose()
    };

    // Nothing may pause a block: no collection of cycles, no compiling and no wait for another thread.
    let builder = Engine::builder().collect_only_on_trim().jit(false).threads(1);
    let mut engine = builder.max_memory(16 << 20).max_steps(STEPS_PER_BLOCK).on_import(find).build();
    let mut version = modified();
    engine.reload("effect")?;

    let (mut input, mut output) = ([0.0_f32; BLOCK], [0.0_f32; BLOCK]);
    for second in 0..seconds {
        let start = Instant::now();
        let mut peak = 0.0_f32;
        for first in (0..BLOCKS_PER_SECOND).map(|block| block * BLOCK) {
            (first..).zip(&mut input).for_each(|(n, sample)| *sample = (TAU * 440.0 * n as f32 / RATE as f32).sin());
            if let Err(error) = engine.call::<()>("effect.process", (&input[..], &mut output[..])) {
                eprintln!("silent until the next edit: {error:?}");
                break;
            }
            peak = output.iter().fold(peak, |peak, sample| peak.max(sample.abs()));
        }
        println!("{second:>3} s  peak {peak:.3}  {:?} for each block", start.elapsed() / BLOCKS_PER_SECOND as u32);

        // The slack before the next second's samples are due is the time for chores.
        if std::mem::replace(&mut version, modified()) != version
            && let Err(error) = engine.reload("effect")
        {
            eprintln!("keeping the last version: {error:?}");
        }
        engine.trim();
        thread::sleep(Duration::from_secs(1).saturating_sub(start.elapsed()));
    }
    Ok(())
}
